## A value kept on the heap.
Box(item) :: [Builtin].{
	box : item -> Box(item)
	box = |item| Primitive.box(item)

	unbox : Box(item) -> item
	unbox = |boxed| Primitive.unbox(boxed)

	# Formats.

	parser_for : encoding -> (state -> Try({ value : Box(item), rest : state }, err))
		where [item.parser_for : encoding -> (state -> Try({ value : item, rest : state }, err))]
	parser_for = |encoding| |state| Codec.map(Codec.parse(encoding, state), Box.box)

	encoder_for : encoding -> (Box(item), state -> Try(state, err))
		where [item.encoder_for : encoding -> (item, state -> Try(state, err))]
	encoder_for = |encoding| |boxed, state| Codec.encode(encoding, state, Box.unbox(boxed))
}
