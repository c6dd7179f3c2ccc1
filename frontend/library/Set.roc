## Distinct items, held as the keys of a `Dict` and in the same order.
Set(item) :: { dict : Dict(item, {}) }.{
	# Making sets. Of several equal items, the first is kept.

	empty : () -> Set(_item)
	empty = || { dict: Dict.empty() }

	with_capacity : U64 -> Set(_item)
	with_capacity = |count| { dict: Dict.with_capacity(count) }

	single : a -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	single = |item| Set.empty().insert(item)

	from_list : List(a) -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	from_list = |items| items.fold(Set.with_capacity(items.len()), Set.insert)

	from_iter : Iter(a) -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	from_iter = |items| items.fold(Set.with_capacity(items.len_if_known() ?? 0), Set.insert)

	# Size.

	len : Set(_item) -> U64
	len = |set| set.dict.len()

	is_empty : Set(_item) -> Bool
	is_empty = |set| set.dict.is_empty()

	capacity : Set(_item) -> U64
	capacity = |set| set.dict.capacity()

	reserve : Set(a), U64 -> Set(a) where [a.to_hash : a, Hasher -> Hasher]
	reserve = |set, spare| { dict: set.dict.reserve(spare) }

	release_excess_capacity : Set(a) -> Set(a) where [a.to_hash : a, Hasher -> Hasher]
	release_excess_capacity = |set| { dict: set.dict.release_excess_capacity() }

	clear : Set(a) -> Set(a)
	clear = |set| { dict: set.dict.clear() }

	# One item at a time.

	contains : Set(a), a -> Bool where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	contains = |set, item| set.dict.contains(item)

	subscript : Set(a), a -> Bool where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	subscript = |set, item| set.contains(item)

	insert : Set(a), a -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	insert = |set, item| { dict: Dict._insert_if_absent(set.dict, item, {}) }

	remove : Set(a), a -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	remove = |set, item| { dict: set.dict.remove(item) }

	# Every item.

	to_list : Set(a) -> List(a)
	to_list = |set| set.dict.keys()

	iter : Set(a) -> Iter(a)
	iter = |set| set.dict.iter().map(|(item, _)| item)

	iter_rev : Set(a) -> Iter(a)
	iter_rev = |set| set.dict.iter_rev().map(|(item, _)| item)

	fold : Set(a), state, (state, a -> state) -> state
	fold = |set, initial, step| set.dict.fold(initial, |state, item, _| step(state, item))

	fold_until : Set(a), state, (state, a -> [Continue(state), Break(state)]) -> state
	fold_until = |set, initial, step| set.dict.fold_until(initial, |state, item, _| step(state, item))

	map : Set(a), (a -> b) -> Set(b) where [b.is_eq : b, b -> Bool, b.to_hash : b, Hasher -> Hasher]
	map = |set, transform| set.fold(Set.empty(), |out, item| Set.insert(out, transform(item)))

	join_map : Set(a), (a -> Set(b)) -> Set(b) where [b.is_eq : b, b -> Bool, b.to_hash : b, Hasher -> Hasher]
	join_map = |set, expand| set.fold(Set.empty(), |out, item| Set.union(out, expand(item)))

	keep_if : Set(a), (a -> Bool) -> Set(a) where [a.to_hash : a, Hasher -> Hasher]
	keep_if = |set, keep| { dict: set.dict.keep_if(|(item, _)| keep(item)) }

	drop_if : Set(a), (a -> Bool) -> Set(a) where [a.to_hash : a, Hasher -> Hasher]
	drop_if = |set, drop| set.keep_if(|item| !drop(item))

	# Two sets. The items of the first keep their order.

	union : Set(a), Set(a) -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	union = |set, other| other.fold(set, Set.insert)

	intersection : Set(a), Set(a) -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	intersection = |set, other| set.keep_if(|item| other.contains(item))

	difference : Set(a), Set(a) -> Set(a) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	difference = |set, other| set.drop_if(|item| other.contains(item))

	is_eq : Set(a), Set(a) -> Bool where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	is_eq = |a, b| a.dict == b.dict

	to_hash : Set(a), Hasher -> Hasher where [a.to_hash : a, Hasher -> Hasher]
	to_hash = |set, hasher| set.dict.to_hash(hasher)

	to_inspect : Set(a) -> Str
	to_inspect = |set| Set._append_inspected(set, "")

	_append_inspected : Set(a), Str -> Str
	_append_inspected = |set, text| List._append_inspected(set.to_list(), text.concat("Set.from_list(")).concat(")")

	# Formats.

	parser_for : encoding -> (state -> Try({ value : Set(item), rest : state }, err))
		where [
			item.parser_for : encoding -> (state -> Try({ value : item, rest : state }, err)),
			item.is_eq : item, item -> Bool,
			item.to_hash : item, Hasher -> Hasher,
			encoding.parse_list_start : encoding, state
				-> Try([Counted({ len : U64, rest : state }), Uncounted(state)], err),
			encoding.parse_list_next : encoding, state -> Try([Item(state), Done(state)], err),
			encoding.parse_list_after_item : encoding, state -> Try([Continue(state), Done(state)], err),
		]
	parser_for = |encoding| |state| Codec.map(Codec.parse(encoding, state), Set.from_list)

	encoder_for : encoding -> (Set(item), state -> Try(state, err))
		where [
			item.encoder_for : encoding -> (item, state -> Try(state, err)),
			encoding.encode_list : state, U64, Codec.Items(container, state, err) -> Try(state, err),
		]
	encoder_for = |encoding| |set, state| Codec.encode(encoding, state, set.to_list())
}
