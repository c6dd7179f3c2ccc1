## A hash table that iterates in insertion order. Removing an entry moves the last one to its index.
Dict(k, v) :: { entries : List((k, v)), index : HashIndex }.{
	# Making dictionaries.

	empty : () -> Dict(_k, _v)
	empty = || { entries: [], index: HashIndex.empty() }

	with_capacity : U64 -> Dict(_k, _v)
	with_capacity = |count| { entries: List.with_capacity(count), index: HashIndex.with_capacity(count) }

	single : k, v -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	single = |key, value| Dict.empty().insert(key, value)

	from_list : List((k, v)) -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	from_list = |pairs| Dict._insert_each(Dict.with_capacity(pairs.len()), pairs)

	from_iter : Iter((k, v)) -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	from_iter = |pairs|
		pairs.fold(Dict.with_capacity(pairs.len_if_known() ?? 0), |dict, (key, value)| Dict.insert(dict, key, value))

	_of_distinct : List((k, v)) -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	_of_distinct = |entries| { entries, index: HashIndex.of_hashes(entries.map(|(key, _)| Dict._hash(key))) }

	# Size.

	len : Dict(_k, _v) -> U64
	len = |dict| dict.entries.len()

	is_empty : Dict(_k, _v) -> Bool
	is_empty = |dict| dict.entries.is_empty()

	capacity : Dict(_k, _v) -> U64
	capacity = |dict| dict.entries.capacity()

	reserve : Dict(k, v), U64 -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	reserve = |{ entries, index }, spare| {
		count = entries.len() + spare
		{ entries: entries.reserve(spare), index: index.reserve(count) }
	}

	release_excess_capacity : Dict(k, v) -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	release_excess_capacity = |dict| Dict._of_distinct(dict.entries.release_excess_capacity())

	## Takes time in proportion to the length. An index far larger than that is dropped, and regrows on demand.
	clear : Dict(k, v) -> Dict(k, v)
	clear = |{ entries, index }| {
		is_dense = index.capacity() <= entries.len() * 8 + 64
		cleared = Primitive.raw_list_clear(entries)
		{ entries: cleared, index: if is_dense and Primitive.list_capacity(cleared) > 0 index.clear() else HashIndex.empty() }
	}

	# One key at a time.

	_hash : k -> U64 where [k.to_hash : k, Hasher -> Hasher]
	_hash = |key| Hasher._finish(key.to_hash(Hasher._new()))

	# Hashing and probing are one call, so that a read and a write of one key can share it.
	_find : List((k, v)), HashIndex, k -> [Found(U64, U64), Vacant(U64, U64)]
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	_find = |entries, index, key| index.find(Dict._hash(key), |position| Primitive.list_item(entries, position).0 == key)

	get : Dict(k, v), k -> Try(v, [KeyNotFound]) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	get = |{ entries, index }, key| match Dict._find(entries, index, key) {
		Found(_, position) => Ok(Primitive.list_get(entries, position).1)
		Vacant(_, _) => Err(KeyNotFound)
	}

	subscript : Dict(k, v), k -> Try(v, [KeyNotFound])
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	subscript = |dict, key| dict.get(key)

	contains : Dict(k, _v), k -> Bool where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	contains = |{ entries, index }, key| match Dict._find(entries, index, key) {
		Found(_, _) => True
		Vacant(_, _) => False
	}

	insert : Dict(k, v), k, v -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	insert = |{ entries, index }, key, value| match Dict._find(entries, index, key) {
		Found(_, position) => { entries: Primitive.list_set(entries, position, (key, value)), index }
		Vacant(slot, hash) => Dict._add(entries, index, slot, hash, (key, value))
	}

	# Adds an absent key with the value `initial`. A key that is present stays, and `change` updates its value.
	_upsert : Dict(k, v), k, v, (v -> v) -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	_upsert = |{ entries, index }, key, initial, change| match Dict._find(entries, index, key) {
		Found(_, position) => {
			(present, value) = Primitive.list_get(entries, position)
			{ entries: Primitive.list_set(entries, position, (present, change(value))), index }
		}
		Vacant(slot, hash) => Dict._add(entries, index, slot, hash, (key, initial))
	}

	_insert_if_absent : Dict(k, v), k, v -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	_insert_if_absent = |{ entries, index }, key, value| match Dict._find(entries, index, key) {
		Found(_, _) => { entries, index }
		Vacant(slot, hash) => Dict._add(entries, index, slot, hash, (key, value))
	}

	remove : Dict(k, v), k -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	remove = |{ entries, index }, key| match Dict._find(entries, index, key) {
		Found(slot, position) => Dict._forget(List._swap_out(entries, position), index, slot, position)
		Vacant(_, _) => { entries, index }
	}

	update : Dict(k, v), k, (Try(v, [Missing]) -> Try(v, [Missing])) -> Dict(k, v)
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	update = |{ entries, index }, key, alter| match Dict._find(entries, index, key) {
		Found(slot, position) => {
			old = Primitive.list_get(entries, position).1
			if Primitive.holds_only_numbers(old) {
				match alter(Ok(old)) {
					Ok(value) => { entries: Primitive.list_set(entries, position, (key, value)), index }
					Err(Missing) => Dict._forget(List._swap_out(entries, position), index, slot, position)
				}
			} else {
				# The table releases its reference first, so that `alter` can work in place.
				others = List._swap_out(entries, position)
				match alter(Ok(old)) {
					Ok(value) => { entries: List._swap_in(others, position, (key, value)), index }
					Err(Missing) => Dict._forget(others, index, slot, position)
				}
			}
		}
		Vacant(slot, hash) => match alter(Err(Missing)) {
			Ok(value) => Dict._add(entries, index, slot, hash, (key, value))
			Err(Missing) => { entries, index }
		}
	}

	_add : List((k, v)), HashIndex, U64, U64, (k, v) -> Dict(k, v)
	_add = |entries, index, slot, hash, entry| {
		count = entries.len()
		{ entries: entries.append(entry), index: index.add(count, slot, hash, count) }
	}

	# Brings the index up to date after the entry at `position` was swapped out.
	_forget : List((k, v)), HashIndex, U64, U64 -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	_forget = |entries, index, slot, position| match entries.get(position) {
		Ok((moved, _)) => { entries, index: index.remove(slot).move(Dict._hash(moved), entries.len(), position) }
		Err(_) => { entries, index: index.remove(slot) }
	}

	# Every entry.

	to_list : Dict(k, v) -> List((k, v))
	to_list = |dict| dict.entries

	keys : Dict(k, _v) -> List(k)
	keys = |dict| dict.entries.map(|(key, _)| key)

	values : Dict(_k, v) -> List(v)
	values = |dict| dict.entries.map(|(_, value)| value)

	iter : Dict(k, v) -> Iter((k, v))
	iter = |dict| dict.entries.iter()

	iter_rev : Dict(k, v) -> Iter((k, v))
	iter_rev = |dict| dict.entries.iter_rev()

	fold : Dict(k, v), state, (state, k, v -> state) -> state
	fold = |dict, initial, step| dict.entries.fold(initial, |state, (key, value)| step(state, key, value))

	fold_until : Dict(k, v), state, (state, k, v -> [Continue(state), Break(state)]) -> state
	fold_until = |dict, initial, step| dict.entries.fold_until(initial, |state, (key, value)| step(state, key, value))

	map : Dict(k, a), (k, a -> b) -> Dict(k, b)
	map = |{ entries, index }, transform| { entries: entries.map(|(key, value)| (key, transform(key, value))), index }

	keep_if : Dict(k, v), ((k, v) -> Bool) -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	keep_if = |{ entries, index }, keep| {
		count = entries.len()
		kept = entries.keep_if(keep)
		if kept.len() == count { entries: kept, index } else Dict._of_distinct(kept)
	}

	drop_if : Dict(k, v), ((k, v) -> Bool) -> Dict(k, v) where [k.to_hash : k, Hasher -> Hasher]
	drop_if = |dict, drop| dict.keep_if(|entry| !drop(entry))

	join_map : Dict(a, b), (a, b -> Dict(x, y)) -> Dict(x, y)
		where [x.is_eq : x, x -> Bool, x.to_hash : x, Hasher -> Hasher]
	join_map = |dict, expand| dict.fold(Dict.empty(), |out, key, value| Dict.insert_all(out, expand(key, value)))

	# Two dictionaries.

	insert_all : Dict(k, v), Dict(k, v) -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	insert_all = |dict, other| Dict._insert_each(dict, other.entries)

	_insert_each : Dict(k, v), List((k, v)) -> Dict(k, v)
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	_insert_each = |dict, pairs| pairs.fold(dict, |out, (key, value)| Dict.insert(out, key, value))

	remove_all : Dict(k, v), Dict(k, _w) -> Dict(k, v) where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher]
	remove_all = |dict, other| other.fold(dict, |out, key, _| Dict.remove(out, key))

	keep_shared : Dict(k, v), Dict(k, v) -> Dict(k, v)
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher, v.is_eq : v, v -> Bool]
	keep_shared = |dict, other| dict.keep_if(|entry| Dict._has_entry(other, entry))

	is_eq : Dict(k, v), Dict(k, v) -> Bool
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher, v.is_eq : v, v -> Bool]
	is_eq = |a, b| a.len() == b.len() and a.entries.all(|entry| Dict._has_entry(b, entry))

	_has_entry : Dict(k, v), (k, v) -> Bool
		where [k.is_eq : k, k -> Bool, k.to_hash : k, Hasher -> Hasher, v.is_eq : v, v -> Bool]
	_has_entry = |dict, (key, value)| match dict.get(key) {
		Ok(found) => value == found
		Err(_) => False
	}

	to_hash : Dict(k, v), Hasher -> Hasher where [k.to_hash : k, Hasher -> Hasher, v.to_hash : v, Hasher -> Hasher]
	to_hash = |dict, hasher|
		Hasher._write_unordered(hasher, dict.entries, |(key, value), start| value.to_hash(key.to_hash(start)))

	to_inspect : Dict(k, v) -> Str
	to_inspect = |dict| Dict._append_inspected(dict, "")

	_append_inspected : Dict(k, v), Str -> Str
	_append_inspected = |dict, text| List._append_inspected(dict.entries, text.concat("Dict.from_list(")).concat(")")

	# Formats.

	parser_for : encoding -> (state -> Try({ value : Dict(k, v), rest : state }, err))
		where [
			k.is_eq : k, k -> Bool,
			k.to_hash : k, Hasher -> Hasher,
			encoding.codec_parse_key : encoding, state -> Codec.Parsed(k, state, err),
			v.parser_for : encoding -> (state -> Try({ value : v, rest : state }, err)),
			encoding.parse_dict_start : encoding, state
				-> Try([Counted({ len : U64, rest : state }), Uncounted(state)], err),
			encoding.parse_dict_next : encoding, state -> Try([Entry(state), Done(state)], err),
			encoding.parse_dict_after_key : encoding, state -> Try(state, err),
			encoding.parse_dict_after_entry : encoding, state -> Try([Continue(state), Done(state)], err),
		]
	parser_for = |encoding| |state| {
		next = |at| match encoding.parse_dict_next(at)? {
			Entry(rest) => Ok(Item(rest))
			Done(rest) => Ok(Done(rest))
		}
		entry = |at| {
			key = encoding.codec_parse_key(at)?
			Codec.map(Codec.parse(encoding, encoding.parse_dict_after_key(key.rest)?), |value| (key.value, value))
		}
		after = |at| encoding.parse_dict_after_entry(at)
		Codec.map(Codec.parse_items(encoding.parse_dict_start(state)?, next, entry, after), Dict.from_list)
	}

	encoder_for : encoding -> (Dict(k, v), state -> Try(state, err))
		where [
			encoding.codec_encode_key : encoding, k, state -> Try(state, err),
			v.encoder_for : encoding -> (v, state -> Try(state, err)),
			encoding.encode_dict : state, U64, Codec.Entries(container, state, err) -> Try(state, err),
		]
	encoder_for = |encoding| |dict, state| {
		Format : encoding
		write_entry = |write, container, (key, value)| write(
			container,
			|at| encoding.codec_encode_key(key, at),
			|at| Codec.encode(encoding, at, value),
		)
		Format.encode_dict(
			state,
			dict.len(),
			|start, write| dict.entries.fold_try(start, |container, entry| write_entry(write, container, entry)),
		)
	}
}
