## Reads and writes any value that has `parser_for` or `encoder_for` as JSON.
Json :: [].{
	a.Parseable(errs) : where [a.parser_for : JsonEncoding -> (JsonState -> Codec.Parsed(a, JsonState, errs))]

	a.Encodable(err) : where [a.encoder_for : JsonEncoding -> (a, JsonEncodeState -> Try(JsonEncodeState, err))]

	parse : Str -> Try(a, [InvalidJson(Str)]) where [a.Parseable([InvalidJson(Str)])]
	parse = |text| _parse_whole(text, _standard)

	parse_trailing_commas : Str -> Try(a, [InvalidJson(Str)]) where [a.Parseable([InvalidJson(Str)])]
	parse_trailing_commas = |text| _parse_whole(text, { camel_case: False, trailing_commas: True })

	## A parser that reads the field `user_id` from the key `userId`.
	parser_camel : () -> (Str -> Try(a, [InvalidJson(Str)])) where [a.Parseable([InvalidJson(Str)])]
	parser_camel = || |text| _parse_whole(text, { camel_case: True, trailing_commas: False })

	_parse_whole : Str, JsonEncoding -> Try(a, [InvalidJson(Str)]) where [a.Parseable([InvalidJson(Str)])]
	_parse_whole = |text, encoding| {
		{ value, rest } = Codec.parse(encoding, JsonState._start(text))?
		if JsonState._is_at_end(rest) Ok(value) else Err(invalid_json({}))
	}

	## Writing a float can fail, so a value that holds one needs `to_str_try`.
	to_str : a -> Str where [a.Encodable([])]
	to_str = |value| {
		Ok(text) = to_str_try(value)
		text
	}

	to_str_try : a -> Try(Str, err) where [a.Encodable(err)]
	to_str_try = |value| Ok(Codec.encode(_standard, JsonEncodeState.{ text: "" }, value)?.text)

	invalid_json : {} -> [InvalidJson(Str)]
	invalid_json = |{}| InvalidJson("Invalid JSON")

	_standard : JsonEncoding
	_standard = { camel_case: False, trailing_commas: False }

	# The methods of JsonEncoding, for a hand-written `parser_for` or `encoder_for`.

	parse_str : JsonEncoding, JsonState -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	parse_str = |encoding, state| encoding.parse_str(state)

	parse_bool : JsonEncoding, JsonState -> Try({ value : Bool, rest : JsonState }, [InvalidJson(Str)])
	parse_bool = |encoding, state| encoding.parse_bool(state)

	parse_u8 : JsonEncoding, JsonState -> Try({ value : U8, rest : JsonState }, [InvalidJson(Str)])
	parse_u8 = |encoding, state| encoding.parse_u8(state)

	parse_i8 : JsonEncoding, JsonState -> Try({ value : I8, rest : JsonState }, [InvalidJson(Str)])
	parse_i8 = |encoding, state| encoding.parse_i8(state)

	parse_u16 : JsonEncoding, JsonState -> Try({ value : U16, rest : JsonState }, [InvalidJson(Str)])
	parse_u16 = |encoding, state| encoding.parse_u16(state)

	parse_i16 : JsonEncoding, JsonState -> Try({ value : I16, rest : JsonState }, [InvalidJson(Str)])
	parse_i16 = |encoding, state| encoding.parse_i16(state)

	parse_u32 : JsonEncoding, JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	parse_u32 = |encoding, state| encoding.parse_u32(state)

	parse_i32 : JsonEncoding, JsonState -> Try({ value : I32, rest : JsonState }, [InvalidJson(Str)])
	parse_i32 = |encoding, state| encoding.parse_i32(state)

	parse_u64 : JsonEncoding, JsonState -> Try({ value : U64, rest : JsonState }, [InvalidJson(Str)])
	parse_u64 = |encoding, state| encoding.parse_u64(state)

	parse_i64 : JsonEncoding, JsonState -> Try({ value : I64, rest : JsonState }, [InvalidJson(Str)])
	parse_i64 = |encoding, state| encoding.parse_i64(state)

	parse_u128 : JsonEncoding, JsonState -> Try({ value : U128, rest : JsonState }, [InvalidJson(Str)])
	parse_u128 = |encoding, state| encoding.parse_u128(state)

	parse_i128 : JsonEncoding, JsonState -> Try({ value : I128, rest : JsonState }, [InvalidJson(Str)])
	parse_i128 = |encoding, state| encoding.parse_i128(state)

	parse_dec : JsonEncoding, JsonState -> Try({ value : Dec, rest : JsonState }, [InvalidJson(Str)])
	parse_dec = |encoding, state| encoding.parse_dec(state)

	parse_f32 : JsonEncoding, JsonState -> Try({ value : F32, rest : JsonState }, [InvalidJson(Str)])
	parse_f32 = |encoding, state| encoding.parse_f32(state)

	parse_f64 : JsonEncoding, JsonState -> Try({ value : F64, rest : JsonState }, [InvalidJson(Str)])
	parse_f64 = |encoding, state| encoding.parse_f64(state)

	parse_null : JsonEncoding, JsonState -> Try(JsonState, [InvalidJson(Str)])
	parse_null = |encoding, state| encoding.parse_null(state)

	parse_list_start : JsonEncoding, JsonState
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_list_start = |encoding, state| encoding.parse_list_start(state)

	parse_list_next : JsonEncoding, JsonState -> Try([Item(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_next = |encoding, state| encoding.parse_list_next(state)

	parse_list_after_item : JsonEncoding, JsonState
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_after_item = |encoding, state| encoding.parse_list_after_item(state)

	parse_tuple_start : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_start = |encoding, state, count| encoding.parse_tuple_start(state, count)

	parse_tuple_next : JsonEncoding, JsonState, U64, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_next = |encoding, state, index, count| encoding.parse_tuple_next(state, index, count)

	parse_tuple_end : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_end = |encoding, state, count| encoding.parse_tuple_end(state, count)

	encode_str : JsonEncoding, Str, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_str = |_, value, state| JsonEncoding.encode_str(value, state)

	encode_bool : JsonEncoding, Bool, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_bool = |_, value, state| JsonEncoding.encode_bool(value, state)

	encode_u8 : JsonEncoding, U8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u8 = |_, value, state| JsonEncoding.encode_u8(value, state)

	encode_i8 : JsonEncoding, I8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i8 = |_, value, state| JsonEncoding.encode_i8(value, state)

	encode_u16 : JsonEncoding, U16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u16 = |_, value, state| JsonEncoding.encode_u16(value, state)

	encode_i16 : JsonEncoding, I16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i16 = |_, value, state| JsonEncoding.encode_i16(value, state)

	encode_u32 : JsonEncoding, U32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u32 = |_, value, state| JsonEncoding.encode_u32(value, state)

	encode_i32 : JsonEncoding, I32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i32 = |_, value, state| JsonEncoding.encode_i32(value, state)

	encode_u64 : JsonEncoding, U64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u64 = |_, value, state| JsonEncoding.encode_u64(value, state)

	encode_i64 : JsonEncoding, I64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i64 = |_, value, state| JsonEncoding.encode_i64(value, state)

	encode_u128 : JsonEncoding, U128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u128 = |_, value, state| JsonEncoding.encode_u128(value, state)

	encode_i128 : JsonEncoding, I128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i128 = |_, value, state| JsonEncoding.encode_i128(value, state)

	encode_dec : JsonEncoding, Dec, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_dec = |_, value, state| JsonEncoding.encode_dec(value, state)

	encode_f32 : JsonEncoding, F32, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_f32 = |_, value, state| JsonEncoding.encode_f32(value, state)

	encode_f64 : JsonEncoding, F64, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_f64 = |_, value, state| JsonEncoding.encode_f64(value, state)

	encode_null : JsonEncoding, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_null = |_, state| JsonEncoding.encode_null(state)

	encode_list : JsonEncoding, JsonEncodeState, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_list = |_, state, count, write_items| JsonEncoding.encode_list(state, count, write_items)

	encode_tuple : JsonEncoding, JsonEncodeState, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_tuple = |_, state, count, write_items| JsonEncoding.encode_tuple(state, count, write_items)

	encode_record : JsonEncoding, JsonEncodeState, U64, Codec.Fields(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_record = |_, state, count, write_fields| JsonEncoding.encode_record(state, count, write_fields)

	encode_dict : JsonEncoding, JsonEncodeState, U64, Codec.Entries(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_dict = |_, state, count, write_entries| JsonEncoding.encode_dict(state, count, write_entries)

	encode_tag : JsonEncoding, JsonEncodeState, Str, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_tag = |_, state, name, count, write_payloads| JsonEncoding.encode_tag(state, name, count, write_payloads)
}
