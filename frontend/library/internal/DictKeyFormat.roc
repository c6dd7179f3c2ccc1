## A format as a Dict's keys see it: each scalar method leads to the format's `_key_` method.
##
## Writers get no format, so theirs travels with the state.
DictKeyFormat(encoding) :: { encoding : encoding }.{
	parse_str : DictKeyFormat(encoding), state -> Try({ value : Str, rest : state }, err)
		where [encoding.parse_key_str : encoding, state -> Try({ value : Str, rest : state }, err)]
	parse_str = |{ encoding }, state| encoding.parse_key_str(state)

	encode_str : Str, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_str : encoding, Str, state -> Try(state, err)]
	encode_str = |key, (encoding, state)| Ok((encoding, encoding.encode_key_str(key, state)?))

	parse_bool : DictKeyFormat(encoding), state -> Try({ value : Bool, rest : state }, err)
		where [encoding.parse_key_bool : encoding, state -> Try({ value : Bool, rest : state }, err)]
	parse_bool = |{ encoding }, state| encoding.parse_key_bool(state)

	encode_bool : Bool, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_bool : encoding, Bool, state -> Try(state, err)]
	encode_bool = |key, (encoding, state)| Ok((encoding, encoding.encode_key_bool(key, state)?))

	parse_u8 : DictKeyFormat(encoding), state -> Try({ value : U8, rest : state }, err)
		where [encoding.parse_key_u8 : encoding, state -> Try({ value : U8, rest : state }, err)]
	parse_u8 = |{ encoding }, state| encoding.parse_key_u8(state)

	encode_u8 : U8, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_u8 : encoding, U8, state -> Try(state, err)]
	encode_u8 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_u8(key, state)?))

	parse_i8 : DictKeyFormat(encoding), state -> Try({ value : I8, rest : state }, err)
		where [encoding.parse_key_i8 : encoding, state -> Try({ value : I8, rest : state }, err)]
	parse_i8 = |{ encoding }, state| encoding.parse_key_i8(state)

	encode_i8 : I8, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_i8 : encoding, I8, state -> Try(state, err)]
	encode_i8 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_i8(key, state)?))

	parse_u16 : DictKeyFormat(encoding), state -> Try({ value : U16, rest : state }, err)
		where [encoding.parse_key_u16 : encoding, state -> Try({ value : U16, rest : state }, err)]
	parse_u16 = |{ encoding }, state| encoding.parse_key_u16(state)

	encode_u16 : U16, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_u16 : encoding, U16, state -> Try(state, err)]
	encode_u16 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_u16(key, state)?))

	parse_i16 : DictKeyFormat(encoding), state -> Try({ value : I16, rest : state }, err)
		where [encoding.parse_key_i16 : encoding, state -> Try({ value : I16, rest : state }, err)]
	parse_i16 = |{ encoding }, state| encoding.parse_key_i16(state)

	encode_i16 : I16, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_i16 : encoding, I16, state -> Try(state, err)]
	encode_i16 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_i16(key, state)?))

	parse_u32 : DictKeyFormat(encoding), state -> Try({ value : U32, rest : state }, err)
		where [encoding.parse_key_u32 : encoding, state -> Try({ value : U32, rest : state }, err)]
	parse_u32 = |{ encoding }, state| encoding.parse_key_u32(state)

	encode_u32 : U32, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_u32 : encoding, U32, state -> Try(state, err)]
	encode_u32 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_u32(key, state)?))

	parse_i32 : DictKeyFormat(encoding), state -> Try({ value : I32, rest : state }, err)
		where [encoding.parse_key_i32 : encoding, state -> Try({ value : I32, rest : state }, err)]
	parse_i32 = |{ encoding }, state| encoding.parse_key_i32(state)

	encode_i32 : I32, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_i32 : encoding, I32, state -> Try(state, err)]
	encode_i32 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_i32(key, state)?))

	parse_u64 : DictKeyFormat(encoding), state -> Try({ value : U64, rest : state }, err)
		where [encoding.parse_key_u64 : encoding, state -> Try({ value : U64, rest : state }, err)]
	parse_u64 = |{ encoding }, state| encoding.parse_key_u64(state)

	encode_u64 : U64, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_u64 : encoding, U64, state -> Try(state, err)]
	encode_u64 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_u64(key, state)?))

	parse_i64 : DictKeyFormat(encoding), state -> Try({ value : I64, rest : state }, err)
		where [encoding.parse_key_i64 : encoding, state -> Try({ value : I64, rest : state }, err)]
	parse_i64 = |{ encoding }, state| encoding.parse_key_i64(state)

	encode_i64 : I64, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_i64 : encoding, I64, state -> Try(state, err)]
	encode_i64 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_i64(key, state)?))

	parse_u128 : DictKeyFormat(encoding), state -> Try({ value : U128, rest : state }, err)
		where [encoding.parse_key_u128 : encoding, state -> Try({ value : U128, rest : state }, err)]
	parse_u128 = |{ encoding }, state| encoding.parse_key_u128(state)

	encode_u128 : U128, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_u128 : encoding, U128, state -> Try(state, err)]
	encode_u128 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_u128(key, state)?))

	parse_i128 : DictKeyFormat(encoding), state -> Try({ value : I128, rest : state }, err)
		where [encoding.parse_key_i128 : encoding, state -> Try({ value : I128, rest : state }, err)]
	parse_i128 = |{ encoding }, state| encoding.parse_key_i128(state)

	encode_i128 : I128, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_i128 : encoding, I128, state -> Try(state, err)]
	encode_i128 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_i128(key, state)?))

	parse_dec : DictKeyFormat(encoding), state -> Try({ value : Dec, rest : state }, err)
		where [encoding.parse_key_dec : encoding, state -> Try({ value : Dec, rest : state }, err)]
	parse_dec = |{ encoding }, state| encoding.parse_key_dec(state)

	encode_dec : Dec, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_dec : encoding, Dec, state -> Try(state, err)]
	encode_dec = |key, (encoding, state)| Ok((encoding, encoding.encode_key_dec(key, state)?))

	parse_f32 : DictKeyFormat(encoding), state -> Try({ value : F32, rest : state }, err)
		where [encoding.parse_key_f32 : encoding, state -> Try({ value : F32, rest : state }, err)]
	parse_f32 = |{ encoding }, state| encoding.parse_key_f32(state)

	encode_f32 : F32, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_f32 : encoding, F32, state -> Try(state, err)]
	encode_f32 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_f32(key, state)?))

	parse_f64 : DictKeyFormat(encoding), state -> Try({ value : F64, rest : state }, err)
		where [encoding.parse_key_f64 : encoding, state -> Try({ value : F64, rest : state }, err)]
	parse_f64 = |{ encoding }, state| encoding.parse_key_f64(state)

	encode_f64 : F64, (encoding, state) -> Try((encoding, state), err)
		where [encoding.encode_key_f64 : encoding, F64, state -> Try(state, err)]
	encode_f64 = |key, (encoding, state)| Ok((encoding, encoding.encode_key_f64(key, state)?))

	## Only a tag without a payload can be a key.
	parse_tag_union : DictKeyFormat(encoding), ParseTagUnionSpec(a, DictKeyFormat(encoding), state, err), state
		-> Try({ value : a, rest : state }, err)
		where [
			encoding.parse_key_str : encoding, state -> Try({ value : Str, rest : state }, err),
			encoding.invalid_value : encoding, state -> err,
		]
	parse_tag_union = |format, spec, state| {
		encoding = format.encoding
		name = encoding.parse_key_str(state)?
		missing = encoding.invalid_value(state)
		spec.parse({
			tag: name.value,
			encoding: format,
			state: name.rest,
			start_payloads: |at, count| if count == 0 Ok(at) else Err(missing),
			next_payload: |at, _, _| Ok(at),
			finish_payloads: |at, _| Ok(at),
			missing,
		})
	}

	encode_tag : (encoding, state), Str, U64,
		({}, ({}, ((encoding, state) -> Try((encoding, state), err)) -> Try({}, err)) -> Try({}, err))
		-> Try((encoding, state), err)
		where [encoding.encode_key_str : encoding, Str, state -> Try(state, err)]
	encode_tag = |state, name, count, _|
		if count == 0 encode_str(name, state) else crash "A tag with a payload cannot be encoded as a key"
}
