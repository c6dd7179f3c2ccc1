# Small integers, unshared cells, regions and short strings give the same answers as the plain layout, at their edges.
#
# RUN: terrace run %s --verify-each | FileCheck %s
# RUN: terrace run %s --strategy baseline -O0 | FileCheck %s
# RUN: terrace run %s -O0 --counts %t.native | FileCheck %s
# RUN: terrace run %s --interpret rc --counts %t.interpreted | FileCheck %s
# RUN: diff %t.native %t.interpreted
#
# RUN: terrace lower %s --to rc | FileCheck %s --check-prefix=DEFAULT
# RUN: terrace lower %s --to rc --strategy layout=packed | not grep unshared
# RUN: terrace lower %s --to rc --strategy regions=off | not grep -E 'rc.region|rc.abandon'
# DEFAULT-DAG: rc.cell @Expr sizes [{{.*}}] small [
# DEFAULT-DAG: rc.cell @Tree sizes [0, 24] unshared
# DEFAULT-DAG: rc.region_alloc Node
# DEFAULT-DAG: rc.region_end
# DEFAULT-DAG: rc.abandon

Expr := [Num(I64), Add(Expr, Expr), Sub(Expr, Expr)]

Tree := [Leaf, Node(Tree, U64, Tree)]

leaves : Expr -> List(I64)
leaves = |expr| match expr {
	Num(n) => [n]
	Add(l, r) | Sub(l, r) => leaves(l).concat(leaves(r))
}

make : U64, U64 -> Tree
make = |depth, label| if depth == 0 Leaf else Node(make(depth - 1, 2 * label), label, make(depth - 1, 2 * label + 1))

sum : Tree -> U64
sum = |tree| match tree {
	Leaf => 0
	Node(l, label, r) => sum(l) + label + sum(r)
}

main! = |args| {
	zero = args.len()

	# The first two are the widest that fit in a reference.
	# CHECK: [1152921504606846975, -1152921504606846976, 1152921504606846976, -1152921504606846977, -9223372036854775808]
	edge = zero.to_i64_wrap() + 0x1000_0000_0000_0000
	outside = Add(Num(edge), Sub(Num(edge.negate() - 1), Num(I64.lowest)))
	echo!("${Str.inspect(leaves(Add(Sub(Num(edge - 1), Num(edge.negate())), outside)))}\n")

	# A tree of depth d holds the numbers below 2^d. The large ones take several pages of the region.
	# CHECK-NEXT: 0 6 134209536 28 33550336 1
	sums = [0, 2, 14, 3, 13, 1].map(|depth| sum(make(zero + depth, 1)).to_str())
	echo!("${Str.join_with(sums, " ")}\n")

	# The string passes through every short length and several sizes of buffer, and an old one must not change.
	# CHECK-NEXT: 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,
	# CHECK-NEXT: 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,{{$}}
	var $text = ""
	var $earlier = ""
	for n in 0..<(zero + 30) {
		$text = $text.concat(n.to_str()).concat(",")
		if n == 20 {
			$earlier = $text
		}
	}
	echo!("${$text}\n${$earlier}\n")
	Ok({})
}
