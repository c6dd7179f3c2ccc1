## What `parser_for` and `encoder_for` are made of, both those of the library's types and the derived ones.
##
## The compiler finds what a derived method needs of its format from the `where` clauses here.
Codec :: [].{
	## What to read before a tuple's or a payload's values, between them and after them. Each step gets their count.
	Steps(state, err) : (
		(state, U64 -> Try(state, err)),
		(state, U64, U64 -> Try(state, err)),
		(state, U64 -> Try(state, err)),
	)

	Parsed(a, state, err) : Try({ value : a, rest : state }, err)

	## What a format finds where a record's next field may start.
	FieldStep(shape, state) : [
		Field({ field : FieldName(shape), rest : state }),
		TryField({ name : Str, rest : state }),
		TryFieldCaseless({ name : Str, rest : state }),
		Continue(state),
		Done(state),
	]

	Writer(state, err) : state -> Try(state, err)

	## Each of these fills a container, given the format's function for adding one part to it.
	Items(into, state, err) : into, (into, Writer(state, err) -> Try(into, err)) -> Try(into, err)
	Fields(into, state, err) : into, (into, Str, Writer(state, err) -> Try(into, err)) -> Try(into, err)
	Entries(into, state, err) : into, (into, Writer(state, err), Writer(state, err) -> Try(into, err)) -> Try(into, err)

	parse : encoding, state -> Try({ value : a, rest : state }, err)
		where [a.parser_for : encoding -> (state -> Try({ value : a, rest : state }, err))]
	parse = |encoding, state| {
		Value : a
		Value.parser_for(encoding)(state)
	}

	encode : encoding, state, a -> Try(state, err) where [a.encoder_for : encoding -> (a, state -> Try(state, err))]
	encode = |encoding, state, value| {
		Value : a
		Value.encoder_for(encoding)(value, state)
	}

	map : Try({ value : a, rest : state }, err), (a -> b) -> Try({ value : b, rest : state }, err)
	map = |parsed, change| parsed.map_ok(|{ value, rest }| { value: change(value), rest })

	## Reads as many items as the start announces, or else until `next` or `after` says that there are no more.
	parse_items : [Counted({ len : U64, rest : state }), Uncounted(state)],
		(state -> Try([Item(state), Done(state)], err)),
		(state -> Try({ value : a, rest : state }, err)),
		(state -> Try([Continue(state), Done(state)], err)) -> Try({ value : List(a), rest : state }, err)
	parse_items = |start, next, parse_item, after| {
		append_item = |items, at| {
			{ value, rest } = parse_item(at)?
			Ok(Read(List.append(items, value), rest))
		}
		step = match start {
			Counted(_) => append_item
			Uncounted(_) => |items, at| match next(at)? {
				Item(rest) => append_item(items, rest)
				Done(rest) => Ok(Ended(items, rest))
			}
		}
		repeat(start, [], step, after)
	}

	## Takes steps through a container. `after` follows each item, unless the container is counted.
	repeat : [Counted({ len : U64, rest : state }), Uncounted(state)],
		a,
		(a, state -> Try([Read(a, state), Passed(a, state), Ended(a, state)], err)),
		(state -> Try([Continue(state), Done(state)], err)) -> Try({ value : a, rest : state }, err)
	repeat = |start, initial, step, after| {
		(hint, first) = match start {
			Counted({ len, rest }) => (Ok(len), rest)
			Uncounted(rest) => (Err(Unknown), rest)
		}
		var $left = hint
		var $value = initial
		var $state = first
		while $left != Ok(0) {
			($value, $state) = match step($value, $state)? {
				Ended(value, rest) => return Ok({ value, rest })
				Passed(value, rest) => (value, rest)
				Read(value, at) => match if $left == Err(Unknown) after(at)? else Continue(at) {
					Continue(rest) => (value, rest)
					Done(rest) => return Ok({ value, rest })
				}
			}
			$left = LengthHint.minus($left, 1)
		}
		Ok({ value: $value, rest: $state })
	}

	## `read` fills the slot of the field with the given index.
	parse_record : encoding, state, List(Str), slots, (slots, U64, state -> Try({ value : slots, rest : state }, err))
		-> Try({ value : slots, rest : state }, err)
		where [
			encoding.parse_record_start : encoding, state
				-> Try([Counted({ len : U64, rest : state }), Uncounted(state)], err),
			encoding.parse_record_field : encoding, FieldName.FieldNames(slots), state -> Try(FieldStep(slots, state), err),
			encoding.parse_record_after_field : encoding, state -> Try([Continue(state), Done(state)], err),
			encoding.skip_record_field : encoding, state -> Try(state, err),
		]
	parse_record = |encoding, state, names, empty, read| {
		step = |slots, at| {
			(found, start) = match encoding.parse_record_field({ names: names }, at)? {
				Field({ field, rest }) => (Ok(field.index), rest)
				TryField({ name, rest }) => (names.find_first_index(|known| known == name), rest)
				TryFieldCaseless({ name, rest }) =>
					(names.find_first_index(|known| known.caseless_ascii_equals(name)), rest)
				Continue(rest) => return Ok(Passed(slots, rest))
				Done(rest) => return Ok(Ended(slots, rest))
			}
			match found {
				Ok(index) => read(slots, index, start).map_ok(|{ value, rest }| Read(value, rest))
				Err(NotFound) => Ok(Read(slots, encoding.skip_record_field(start)?))
			}
		}
		repeat(encoding.parse_record_start(state)?, empty, step, |at| encoding.parse_record_after_field(at))
	}

	parse_tuple : encoding, state, (Steps(state, err) -> Try({ value : a, rest : state }, err))
		-> Try({ value : a, rest : state }, err)
		where [
			encoding.parse_tuple_start : encoding, state, U64 -> Try(state, err),
			encoding.parse_tuple_next : encoding, state, U64, U64 -> Try(state, err),
			encoding.parse_tuple_end : encoding, state, U64 -> Try(state, err),
		]
	parse_tuple = |encoding, _, read| read((
		|at, count| encoding.parse_tuple_start(at, count),
		|at, index, count| encoding.parse_tuple_next(at, index, count),
		|at, count| encoding.parse_tuple_end(at, count),
	))

	parse_union : encoding, state -> Try({ value : a, rest : state }, err)
		where [
			encoding.parse_tag_union : encoding, ParseTagUnionSpec(a, encoding, state, err), state -> Parsed(a, state, err),
		]
	parse_union = |encoding, state| encoding.parse_tag_union({}, state)

	# A Dict calls `codec_parse_key` and `codec_encode_key` on its format, which the compiler resolves to one of these.

	parse_key_after_start : encoding, state -> Parsed(key, state, err)
		where [
			encoding.parse_key_start : encoding, state -> Try(state, err),
			key.parser_for : encoding -> (state -> Parsed(key, state, err)),
		]
	parse_key_after_start = |encoding, state| parse(encoding, encoding.parse_key_start(state)?)

	encode_key_after_start : encoding, key, state -> Try(state, err)
		where [
			encoding.encode_key_start : encoding, state -> Try(state, err),
			key.encoder_for : encoding -> (key, state -> Try(state, err)),
		]
	encode_key_after_start = |encoding, key, state| encode(encoding, encoding.encode_key_start(state)?, key)

	parse_key_as_scalar : encoding, state -> Parsed(key, state, err)
		where [key.parser_for : DictKeyFormat(encoding) -> (state -> Parsed(key, state, err))]
	parse_key_as_scalar = |encoding, state| parse(DictKeyFormat.{ encoding: encoding }, state)

	encode_key_as_scalar : encoding, key, state -> Try(state, err)
		where [key.encoder_for : DictKeyFormat(encoding) -> (key, (encoding, state) -> Try((encoding, state), err))]
	encode_key_as_scalar = |encoding, key, state|
		Ok(encode(DictKeyFormat.{ encoding: encoding }, (encoding, state), key)?.1)

	encode_record : encoding, state, List((Str, Writer(state, err))) -> Try(state, err)
		where [
			encoding.encode_record : state, U64, Fields(container, state, err) -> Try(state, err),
		]
	encode_record = |_, state, fields| {
		Format : encoding
		Format.encode_record(
			state,
			fields.len(),
			|start, write| fields.fold_try(start, |container, (name, field)| write(container, name, field)),
		)
	}

	encode_tuple : encoding, state, List(Writer(state, err)) -> Try(state, err)
		where [
			encoding.encode_tuple : state, U64, Items(container, state, err) -> Try(state, err),
		]
	encode_tuple = |_, state, elements| {
		Format : encoding
		Format.encode_tuple(state, elements.len(), |start, write| elements.fold_try(start, write))
	}

	encode_union : encoding, state, Str, List(Writer(state, err)) -> Try(state, err)
		where [
			encoding.encode_tag : state, Str, U64, Items(container, state, err) -> Try(state, err),
		]
	encode_union = |_, state, name, payload| {
		Format : encoding
		Format.encode_tag(state, name, payload.len(), |start, write| payload.fold_try(start, write))
	}
}
