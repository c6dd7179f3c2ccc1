# Derived traversals visit elements in declaration order.

Chain(a) := [End, Link(a, Chain(a))].{
	is_eq : _
	fold : _
	map : _
	map_with_index : _
	iter : _
	fold! : _
	map! : _
	map_with_index! : _
	for_each! : _
}

chain : Chain(U64)
chain = Link(5, Link(6, End))

expect chain.fold([], List.append) == [5, 6]
expect chain.map(U64.to_str) == Link("5", Link("6", End))
expect chain.map_with_index(|item, index| item * index) == Link(0, Link(6, End))
expect List.from_iter(chain.iter()) == [5, 6]

expect! {
	chain.for_each!(|_| echo!(""))
	doubled = chain.map!(|item| item * 2).map_with_index!(|item, index| item + index)
	doubled.fold!([], List.append) == [10, 13]
}

Rose(a) := [Rose(List(Rose(a)), a)].{
	fold : _
	map : _
	map_with_index : _
	iter : _
}

rose : Rose(Str)
rose = Rose([Rose([Rose([], "a")], "b"), Rose([], "c")], "d")

expect rose.map(|text| "${text}!").fold("", Str.concat) == "a!b!c!d!"
expect List.from_iter(rose.map_with_index(|text, index| "${text}${index.to_str()}").iter()) == ["a0", "b1", "c2", "d3"]

Row(a) := { z : a, label : Str, extra ?: a, note ?: Str, a : (List(a), a) }.{
	fold : _
	map_with_index : _
	iter : _
}

expect {
	row = Row.{ z: 1, label: "r", extra: 2, note: "n", a: ([3, 4], 5) }
	indexed = row.map_with_index(|_, index| index)
	List.from_iter(row.iter()) == [1, 2, 3, 4, 5] and indexed.fold([], List.append) == [0, 1, 2, 3, 4] and indexed.?note == Ok("n")
}
expect Row.{ z: 1, label: "r", a: ([], 5) }.map_with_index(|_, index| index).a == ([], 1)

Grid(a) := List(List(a)).{
	map : _
	map_with_index : _
	iter : _
}

expect List.from_iter(Grid.([[1], [], [2, 3]]).map(|n| n * 10).map_with_index(|n, index| n + index).iter()) == [10, 21, 32]

# A full signature selects the parameter.
Pair(a, b) := { first : a, second : b }.{
	map : Pair(a, b), (b -> c) -> Pair(a, c)
	fold : Pair(a, b), state, (state, a -> state) -> state
}

expect {
	pair = Pair.{ first: 1, second: "x" }.map(Str.count_utf8_bytes)
	pair.second == 1 and pair.fold(10, |sum, n| sum + n) == 11
}

# `iter` does not recurse, on whichever side a tree is deep.
Tree(a) := [Leaf, Node(Tree(a), a, Tree(a))].{
	iter : _
}

expect {
	var $tree = Tree.Leaf
	for n in 0..<3000.U64 {
		$tree = Node($tree, n, Leaf)
	}
	List.from_iter($tree.iter()) == List.from_iter((0..<3000).iter())
}
