# Each number type calls the methods of a format that bear its name.

# types: U8
Self :: [Builtin].{
	encode : U8, fmt -> Try(encoded, err) where [fmt.encode_u8 : fmt, U8 -> Try(encoded, err)]
	encode = |value, format| format.encode_u8(value)

	decode : src, fmt -> (Try(U8, err), src) where [fmt.decode_u8 : fmt, src -> (Try(U8, err), src)]
	decode = |source, format| format.decode_u8(source)

	parser_for : encoding -> (state -> Try({ value : U8, rest : state }, err))
		where [encoding.parse_u8 : encoding, state -> Try({ value : U8, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_u8(state)

	encoder_for : encoding -> (U8, state -> Try(state, err)) where [encoding.encode_u8 : U8, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_u8
	}
}

# types: I8
Self :: [Builtin].{
	encode : I8, fmt -> Try(encoded, err) where [fmt.encode_i8 : fmt, I8 -> Try(encoded, err)]
	encode = |value, format| format.encode_i8(value)

	decode : src, fmt -> (Try(I8, err), src) where [fmt.decode_i8 : fmt, src -> (Try(I8, err), src)]
	decode = |source, format| format.decode_i8(source)

	parser_for : encoding -> (state -> Try({ value : I8, rest : state }, err))
		where [encoding.parse_i8 : encoding, state -> Try({ value : I8, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_i8(state)

	encoder_for : encoding -> (I8, state -> Try(state, err)) where [encoding.encode_i8 : I8, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_i8
	}
}

# types: U16
Self :: [Builtin].{
	encode : U16, fmt -> Try(encoded, err) where [fmt.encode_u16 : fmt, U16 -> Try(encoded, err)]
	encode = |value, format| format.encode_u16(value)

	decode : src, fmt -> (Try(U16, err), src) where [fmt.decode_u16 : fmt, src -> (Try(U16, err), src)]
	decode = |source, format| format.decode_u16(source)

	parser_for : encoding -> (state -> Try({ value : U16, rest : state }, err))
		where [encoding.parse_u16 : encoding, state -> Try({ value : U16, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_u16(state)

	encoder_for : encoding -> (U16, state -> Try(state, err))
		where [encoding.encode_u16 : U16, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_u16
	}
}

# types: I16
Self :: [Builtin].{
	encode : I16, fmt -> Try(encoded, err) where [fmt.encode_i16 : fmt, I16 -> Try(encoded, err)]
	encode = |value, format| format.encode_i16(value)

	decode : src, fmt -> (Try(I16, err), src) where [fmt.decode_i16 : fmt, src -> (Try(I16, err), src)]
	decode = |source, format| format.decode_i16(source)

	parser_for : encoding -> (state -> Try({ value : I16, rest : state }, err))
		where [encoding.parse_i16 : encoding, state -> Try({ value : I16, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_i16(state)

	encoder_for : encoding -> (I16, state -> Try(state, err))
		where [encoding.encode_i16 : I16, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_i16
	}
}

# types: U32
Self :: [Builtin].{
	encode : U32, fmt -> Try(encoded, err) where [fmt.encode_u32 : fmt, U32 -> Try(encoded, err)]
	encode = |value, format| format.encode_u32(value)

	decode : src, fmt -> (Try(U32, err), src) where [fmt.decode_u32 : fmt, src -> (Try(U32, err), src)]
	decode = |source, format| format.decode_u32(source)

	parser_for : encoding -> (state -> Try({ value : U32, rest : state }, err))
		where [encoding.parse_u32 : encoding, state -> Try({ value : U32, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_u32(state)

	encoder_for : encoding -> (U32, state -> Try(state, err))
		where [encoding.encode_u32 : U32, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_u32
	}
}

# types: I32
Self :: [Builtin].{
	encode : I32, fmt -> Try(encoded, err) where [fmt.encode_i32 : fmt, I32 -> Try(encoded, err)]
	encode = |value, format| format.encode_i32(value)

	decode : src, fmt -> (Try(I32, err), src) where [fmt.decode_i32 : fmt, src -> (Try(I32, err), src)]
	decode = |source, format| format.decode_i32(source)

	parser_for : encoding -> (state -> Try({ value : I32, rest : state }, err))
		where [encoding.parse_i32 : encoding, state -> Try({ value : I32, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_i32(state)

	encoder_for : encoding -> (I32, state -> Try(state, err))
		where [encoding.encode_i32 : I32, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_i32
	}
}

# types: U64
Self :: [Builtin].{
	encode : U64, fmt -> Try(encoded, err) where [fmt.encode_u64 : fmt, U64 -> Try(encoded, err)]
	encode = |value, format| format.encode_u64(value)

	decode : src, fmt -> (Try(U64, err), src) where [fmt.decode_u64 : fmt, src -> (Try(U64, err), src)]
	decode = |source, format| format.decode_u64(source)

	parser_for : encoding -> (state -> Try({ value : U64, rest : state }, err))
		where [encoding.parse_u64 : encoding, state -> Try({ value : U64, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_u64(state)

	encoder_for : encoding -> (U64, state -> Try(state, err))
		where [encoding.encode_u64 : U64, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_u64
	}
}

# types: I64
Self :: [Builtin].{
	encode : I64, fmt -> Try(encoded, err) where [fmt.encode_i64 : fmt, I64 -> Try(encoded, err)]
	encode = |value, format| format.encode_i64(value)

	decode : src, fmt -> (Try(I64, err), src) where [fmt.decode_i64 : fmt, src -> (Try(I64, err), src)]
	decode = |source, format| format.decode_i64(source)

	parser_for : encoding -> (state -> Try({ value : I64, rest : state }, err))
		where [encoding.parse_i64 : encoding, state -> Try({ value : I64, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_i64(state)

	encoder_for : encoding -> (I64, state -> Try(state, err))
		where [encoding.encode_i64 : I64, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_i64
	}
}

# types: U128
Self :: [Builtin].{
	encode : U128, fmt -> Try(encoded, err) where [fmt.encode_u128 : fmt, U128 -> Try(encoded, err)]
	encode = |value, format| format.encode_u128(value)

	decode : src, fmt -> (Try(U128, err), src) where [fmt.decode_u128 : fmt, src -> (Try(U128, err), src)]
	decode = |source, format| format.decode_u128(source)

	parser_for : encoding -> (state -> Try({ value : U128, rest : state }, err))
		where [encoding.parse_u128 : encoding, state -> Try({ value : U128, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_u128(state)

	encoder_for : encoding -> (U128, state -> Try(state, err))
		where [encoding.encode_u128 : U128, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_u128
	}
}

# types: I128
Self :: [Builtin].{
	encode : I128, fmt -> Try(encoded, err) where [fmt.encode_i128 : fmt, I128 -> Try(encoded, err)]
	encode = |value, format| format.encode_i128(value)

	decode : src, fmt -> (Try(I128, err), src) where [fmt.decode_i128 : fmt, src -> (Try(I128, err), src)]
	decode = |source, format| format.decode_i128(source)

	parser_for : encoding -> (state -> Try({ value : I128, rest : state }, err))
		where [encoding.parse_i128 : encoding, state -> Try({ value : I128, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_i128(state)

	encoder_for : encoding -> (I128, state -> Try(state, err))
		where [encoding.encode_i128 : I128, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_i128
	}
}

# types: Dec
Self :: [Builtin].{
	encode : Dec, fmt -> Try(encoded, err) where [fmt.encode_dec : fmt, Dec -> Try(encoded, err)]
	encode = |value, format| format.encode_dec(value)

	decode : src, fmt -> (Try(Dec, err), src) where [fmt.decode_dec : fmt, src -> (Try(Dec, err), src)]
	decode = |source, format| format.decode_dec(source)

	parser_for : encoding -> (state -> Try({ value : Dec, rest : state }, err))
		where [encoding.parse_dec : encoding, state -> Try({ value : Dec, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_dec(state)

	encoder_for : encoding -> (Dec, state -> Try(state, err))
		where [encoding.encode_dec : Dec, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_dec
	}
}

# types: F32
Self :: [Builtin].{
	encode : F32, fmt -> Try(encoded, err) where [fmt.encode_f32 : fmt, F32 -> Try(encoded, err)]
	encode = |value, format| format.encode_f32(value)

	decode : src, fmt -> (Try(F32, err), src) where [fmt.decode_f32 : fmt, src -> (Try(F32, err), src)]
	decode = |source, format| format.decode_f32(source)

	parser_for : encoding -> (state -> Try({ value : F32, rest : state }, err))
		where [encoding.parse_f32 : encoding, state -> Try({ value : F32, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_f32(state)

	encoder_for : encoding -> (F32, state -> Try(state, err))
		where [encoding.encode_f32 : F32, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_f32
	}
}

# types: F64
Self :: [Builtin].{
	encode : F64, fmt -> Try(encoded, err) where [fmt.encode_f64 : fmt, F64 -> Try(encoded, err)]
	encode = |value, format| format.encode_f64(value)

	decode : src, fmt -> (Try(F64, err), src) where [fmt.decode_f64 : fmt, src -> (Try(F64, err), src)]
	decode = |source, format| format.decode_f64(source)

	parser_for : encoding -> (state -> Try({ value : F64, rest : state }, err))
		where [encoding.parse_f64 : encoding, state -> Try({ value : F64, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_f64(state)

	encoder_for : encoding -> (F64, state -> Try(state, err))
		where [encoding.encode_f64 : F64, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_f64
	}
}
