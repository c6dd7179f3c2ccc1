## What the compiler calls for the primitive `list_NAME` when the items are zero-sized, such as `{}`.
##
## Roc gives such a list the capacity that was reserved for it, or else its length, whether or not it is shared. Here
## its buffer grows geometrically like any other, and spare room is hidden: the capacity of a slice is its length.
ZeroSizedList :: [].{
	append : List(a), a -> List(a)
	append = |list, item| extend(list, 1, |target| Primitive.raw_list_append(target, item))

	concat : List(a), List(a) -> List(a)
	concat = |front, back| extend(front, back.len(), |target| Primitive.raw_list_concat(target, back))

	## All the items are equal, so any slice of this length will do.
	slice : List(a), U64, U64 -> List(a)
	slice = |list, _, count| Primitive.raw_list_slice(list, list.len() - count, count)

	clear : List(a) -> List(a)
	clear = |list| List.with_capacity(Primitive.list_capacity(list))

	extend : List(a), U64, (List(a) -> List(a)) -> List(a)
	extend = |list, count, add_items| {
		spare = Primitive.list_capacity(list) - list.len()
		if count <= spare {
			return add_items(list.reserve(spare))
		}
		extended = add_items(list)
		len = extended.len()
		if Primitive.list_capacity(extended) == len {
			return extended
		}
		item = Primitive.list_get(extended, 0)
		Primitive.raw_list_slice(Primitive.raw_list_append(extended, item), 1, len)
	}
}
