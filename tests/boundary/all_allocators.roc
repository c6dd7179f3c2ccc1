# Uses the pool inline, an arena of many pages, large buffers, a global, and a loop in vectors and threads.
Tree := [Leaf, Node(Tree, Tree)]

offsets : List(U64 -> U64)
offsets = [|n| n + 1, |n| n + 2]

build : U64 -> Tree
build = |depth| if depth == 0 Leaf else Node(build(depth - 1), build(depth - 1))

count_nodes : Tree -> U64
count_nodes = |tree| match tree {
	Leaf => 0
	Node(left, right) => 1 + count_nodes(left) + count_nodes(right)
}

main! = |args| {
	depth = args.len() + 14
	temporary = count_nodes(build(depth))
	forest = List.repeat(depth, 3).map(build)
	numbers = List.repeat(0.U64, depth * 100_000).map_with_index(|_, index| index.plus_wrap(index).bitwise_xor(depth).shr_wrap(1))
	labels = List.repeat(depth, 100).map(|count| Str.repeat("ab", count))
	sizes = (temporary, forest.map(count_nodes), numbers.get(depth) ?? 0, labels.get(depth) ?? "")
	echo!("${Str.inspect(sizes)} ${offsets.fold(depth, |n, add| add(n)).to_str()}\n")
	Ok({})
}
