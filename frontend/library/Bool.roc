Bool := [False, True].{
	not : Bool -> Bool
	not = |bool| if bool False else True

	is_eq : _

	to_hash : _

	# Formats.

	encode : Bool, fmt -> Try(encoded, err) where [fmt.encode_bool : fmt, Bool -> Try(encoded, err)]
	encode = |value, format| format.encode_bool(value)

	decode : src, fmt -> (Try(Bool, err), src) where [fmt.decode_bool : fmt, src -> (Try(Bool, err), src)]
	decode = |source, format| format.decode_bool(source)

	parser_for : encoding -> (state -> Try({ value : Bool, rest : state }, err))
		where [encoding.parse_bool : encoding, state -> Try({ value : Bool, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_bool(state)

	encoder_for : encoding -> (Bool, state -> Try(state, err))
		where [encoding.encode_bool : Bool, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_bool
	}
}
