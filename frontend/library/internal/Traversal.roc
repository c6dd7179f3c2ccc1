## What the derived traversals of a nominal type call.
Traversal :: [].{
	## An iterator that is made only when its first item is needed.
	defer : (() -> Iter(item)) -> Iter(item)
	defer = |create| { hint: Err(Unknown), step: |_| Skip({ rest: create() }) }

	## Concatenations regroup as they advance, so this takes constant stack space however deeply it nests.
	join_map : Iter(a), (a -> Iter(b)) -> Iter(b)
	join_map = |items, expand| Traversal.defer(
		|| match items.next() {
			One({ item, rest }) => expand(item).concat(Traversal.join_map(rest, expand))
			Skip({ rest }) => Traversal.join_map(rest, expand)
			Done => Iter.empty()
		},
	)

	append_first : List(a), (a, U64) -> (List(a), U64)
	append_first = |list, (item, index)| (list.append(item), index)

	get : List(a), U64 -> a
	get = |list, index| list.get(index) ?? crash "a container's map_with_index visited more items than its fold"
}
