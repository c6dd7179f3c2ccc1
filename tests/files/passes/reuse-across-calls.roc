# RUN: terrace run %s --check-each --verify-each --counts %t -- 300 | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace lower %s --to rc | FileCheck %s --check-prefix=IR

# Each insertion allocates its new node and no other, although `balance` is too large to inline.
# CHECK: 923 10
# COUNTS: "allocations": 30{{[0-9]}},
# IR: call @balance_reusing({{.*}}%token
Tree := [Leaf, Node(Tree, U64, U64, Tree, U64)]

height = |tree| match tree {
	Leaf => 0
	Node(_, _, _, _, h) => h
}

make : Tree, U64, U64, Tree -> Tree
make = |l, k, v, r| Node(l, k, v, r, height(l).max(height(r)) + 1)

balance : Tree, U64, U64, Tree -> Tree
balance = |l, k, v, r|
	if height(l) > height(r) + 1 {
		match l {
			Node(ll, lk, lv, lr, _) if height(ll) >= height(lr) => make(ll, lk, lv, make(lr, k, v, r))
			Node(ll, lk, lv, Node(a, mk, mv, b, _), _) => make(make(ll, lk, lv, a), mk, mv, make(b, k, v, r))
			_ => crash "unbalanced"
		}
	} else if height(r) > height(l) + 1 {
		match r {
			Node(rl, rk, rv, rr, _) if height(rr) >= height(rl) => make(make(l, k, v, rl), rk, rv, rr)
			Node(Node(a, mk, mv, b, _), rk, rv, rr, _) => make(make(l, k, v, a), mk, mv, make(b, rk, rv, rr))
			_ => crash "unbalanced"
		}
	} else {
		make(l, k, v, r)
	}

insert : Tree, U64, U64 -> Tree
insert = |tree, key, value| match tree {
	Leaf => Node(Leaf, key, value, Leaf, 1)
	Node(l, k, v, r, h) => if key < k balance(insert(l, key, value), k, v, r) else if key > k balance(l, k, v, insert(r, key, value)) else Node(l, k, v + value, r, h)
}

total : Tree -> U64
total = |tree| match tree {
	Leaf => 0
	Node(l, _, v, r, _) => total(l) + v + total(r)
}

main! = |args| {
	var $tree = Tree.Leaf
	var $seed = 1.U64
	for _ in 0..<U64.from_str(args.get(0)?)? {
		$seed = $seed * 48271 % 2147483647
		$tree = insert($tree, $seed % 50000, $seed % 7)
	}
	echo!("${total($tree).to_str()} ${height($tree).to_str()}\n")
	Ok({})
}
