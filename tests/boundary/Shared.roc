# A library whose threads all reach the same literals and globals, and free structures too deep for recursion.
Tree := [Leaf, Node(Tree, Str, Tree)]

# Static data.
literal_tree : Tree
literal_tree = Node(Node(Leaf, "a label that is too long to be inline", Leaf), "b", Leaf)

build_spine : U64, Tree -> Tree
build_spine = |depth, tree| if depth == 0 tree else build_spine(depth - 1, Node(tree, Str.repeat("label ", 5 + depth % 3), Leaf))

# It holds a function, so it is computed on the heap at the first call.
table : { scale : U64 -> U64, names : List(Str), tree : Tree }
table = {
	dbg "initialising"
	{ scale: |n| n * 2, names: [Str.repeat("x", 30), Str.repeat("y", 40)], tree: build_spine(600, literal_tree) }
}

measure : Tree -> U64
measure = |tree| match tree {
	Leaf => 0
	Node(left, label, right) => measure(left) + label.count_utf8_bytes() + measure(right)
}

relabel : Tree, U64 -> Tree
relabel = |tree, depth| match tree {
	Node(left, label, right) if depth > 0 => Node(relabel(left, depth - 1), label.concat("!"), right)
	_ => tree
}

update_copies : U64 -> U64
update_copies = |depth| {
	trees = [relabel(table.tree, depth), relabel(literal_tree, depth), table.tree, literal_tree]
	names = table.names.append("z").map(|name| name.concat("?"))
	(table.scale)(names.fold(0, |sum, name| sum + name.count_utf8_bytes())) + measure(trees.get(depth % 2) ?? Leaf)
}

free_deep_tree : U64 -> U64
free_deep_tree = |depth| [build_spine(depth, literal_tree), Leaf].map(measure).sum()

get_name : U64 -> Str
get_name = |index| table.names.get(index) ?? "a default that is too long to be inline"
