## JSON as a format for `parser_for` and `encoder_for`.
JsonEncoding :: { camel_case : Bool, trailing_commas : Bool }.{
	rename_field : JsonEncoding, Str -> Str
	rename_field = |encoding, name| if encoding.camel_case Json.snake_to_camel(name) else name

	allows_trailing_commas : JsonEncoding -> Bool
	allows_trailing_commas = |encoding| encoding.trailing_commas

	invalid_value : JsonEncoding, JsonState -> [InvalidJson(Str)]
	invalid_value = |_, _| Json.invalid_json({})

	missing_field : JsonEncoding, Str -> [InvalidJson(Str)]
	missing_field = |_, name| InvalidJson("Missing field: ${name}")

	# Reading scalars.

	parse_str : JsonEncoding, JsonState -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	parse_str = |encoding, state|
		if JsonState._next_byte(state) == '"' {
			JsonState._string(state)
		} else {
			Err(JsonMismatch.wrong_kind(encoding, "a string", state))
		}

	parse_bool : JsonEncoding, JsonState -> Try({ value : Bool, rest : JsonState }, [InvalidJson(Str)])
	parse_bool = |encoding, state|
		Try.map_err(JsonState._bool(state), |_| JsonMismatch.wrong_kind(encoding, "a boolean", state))

	parse_u8 : JsonEncoding, JsonState -> Try({ value : U8, rest : JsonState }, [InvalidJson(Str)])
	parse_u8 = |encoding, state| _read_number(encoding, state, "a U8", JsonState._skip_natural, U8.from_str)

	parse_i8 : JsonEncoding, JsonState -> Try({ value : I8, rest : JsonState }, [InvalidJson(Str)])
	parse_i8 = |encoding, state| _read_number(encoding, state, "an I8", JsonState._skip_integer, I8.from_str)

	parse_u16 : JsonEncoding, JsonState -> Try({ value : U16, rest : JsonState }, [InvalidJson(Str)])
	parse_u16 = |encoding, state| _read_number(encoding, state, "a U16", JsonState._skip_natural, U16.from_str)

	parse_i16 : JsonEncoding, JsonState -> Try({ value : I16, rest : JsonState }, [InvalidJson(Str)])
	parse_i16 = |encoding, state| _read_number(encoding, state, "an I16", JsonState._skip_integer, I16.from_str)

	parse_u32 : JsonEncoding, JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	parse_u32 = |encoding, state| _read_number(encoding, state, "a U32", JsonState._skip_natural, U32.from_str)

	parse_i32 : JsonEncoding, JsonState -> Try({ value : I32, rest : JsonState }, [InvalidJson(Str)])
	parse_i32 = |encoding, state| _read_number(encoding, state, "an I32", JsonState._skip_integer, I32.from_str)

	parse_u64 : JsonEncoding, JsonState -> Try({ value : U64, rest : JsonState }, [InvalidJson(Str)])
	parse_u64 = |encoding, state| _read_number(encoding, state, "a U64", JsonState._skip_natural, U64.from_str)

	parse_i64 : JsonEncoding, JsonState -> Try({ value : I64, rest : JsonState }, [InvalidJson(Str)])
	parse_i64 = |encoding, state| _read_number(encoding, state, "an I64", JsonState._skip_integer, I64.from_str)

	parse_u128 : JsonEncoding, JsonState -> Try({ value : U128, rest : JsonState }, [InvalidJson(Str)])
	parse_u128 = |encoding, state| _read_number(encoding, state, "a U128", JsonState._skip_natural, U128.from_str)

	parse_i128 : JsonEncoding, JsonState -> Try({ value : I128, rest : JsonState }, [InvalidJson(Str)])
	parse_i128 = |encoding, state| _read_number(encoding, state, "an I128", JsonState._skip_integer, I128.from_str)

	parse_dec : JsonEncoding, JsonState -> Try({ value : Dec, rest : JsonState }, [InvalidJson(Str)])
	parse_dec = |encoding, state| _read_number(encoding, state, "a Dec", JsonState._skip_number, Dec.from_str)

	parse_f32 : JsonEncoding, JsonState -> Try({ value : F32, rest : JsonState }, [InvalidJson(Str)])
	parse_f32 = |encoding, state| _read_number(encoding, state, "an F32", JsonState._skip_number, F32.from_str)

	parse_f64 : JsonEncoding, JsonState -> Try({ value : F64, rest : JsonState }, [InvalidJson(Str)])
	parse_f64 = |encoding, state| _read_number(encoding, state, "an F64", JsonState._skip_number, F64.from_str)

	# `skip` finds the end of a number in the syntax that the type accepts.
	_read_number : JsonEncoding, JsonState, Str, (JsonState -> Try(JsonState, [InvalidJson(Str)])), (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	_read_number = |encoding, state, type_name, skip, from_str| {
		start = JsonState._skip_space(state)
		parsed = match skip(start) {
			Ok(rest) if JsonState._is_at_delimiter(rest) =>
				from_str(JsonState._text_between(start, rest)).map_ok(|value| { value, rest })
			_ => Err(BadNumStr)
		}
		parsed.map_err(|_| JsonMismatch.wrong_number(encoding, type_name, start))
	}

	parse_null : JsonEncoding, JsonState -> Try(JsonState, [InvalidJson(Str)])
	parse_null = |_, state| Try.map_err(JsonState._keyword(state, "null"), |_| JsonMismatch.not_null(state))

	# Reading keys, which are always strings.

	parse_key_str : JsonEncoding, JsonState -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	parse_key_str = |_, state| JsonState._string(state)

	parse_key_bool : JsonEncoding, JsonState -> Try({ value : Bool, rest : JsonState }, [InvalidJson(Str)])
	parse_key_bool = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_bool(inner))

	parse_key_u8 : JsonEncoding, JsonState -> Try({ value : U8, rest : JsonState }, [InvalidJson(Str)])
	parse_key_u8 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_u8(inner))

	parse_key_i8 : JsonEncoding, JsonState -> Try({ value : I8, rest : JsonState }, [InvalidJson(Str)])
	parse_key_i8 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_i8(inner))

	parse_key_u16 : JsonEncoding, JsonState -> Try({ value : U16, rest : JsonState }, [InvalidJson(Str)])
	parse_key_u16 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_u16(inner))

	parse_key_i16 : JsonEncoding, JsonState -> Try({ value : I16, rest : JsonState }, [InvalidJson(Str)])
	parse_key_i16 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_i16(inner))

	parse_key_u32 : JsonEncoding, JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	parse_key_u32 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_u32(inner))

	parse_key_i32 : JsonEncoding, JsonState -> Try({ value : I32, rest : JsonState }, [InvalidJson(Str)])
	parse_key_i32 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_i32(inner))

	parse_key_u64 : JsonEncoding, JsonState -> Try({ value : U64, rest : JsonState }, [InvalidJson(Str)])
	parse_key_u64 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_u64(inner))

	parse_key_i64 : JsonEncoding, JsonState -> Try({ value : I64, rest : JsonState }, [InvalidJson(Str)])
	parse_key_i64 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_i64(inner))

	parse_key_u128 : JsonEncoding, JsonState -> Try({ value : U128, rest : JsonState }, [InvalidJson(Str)])
	parse_key_u128 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_u128(inner))

	parse_key_i128 : JsonEncoding, JsonState -> Try({ value : I128, rest : JsonState }, [InvalidJson(Str)])
	parse_key_i128 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_i128(inner))

	parse_key_dec : JsonEncoding, JsonState -> Try({ value : Dec, rest : JsonState }, [InvalidJson(Str)])
	parse_key_dec = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_dec(inner))

	parse_key_f32 : JsonEncoding, JsonState -> Try({ value : F32, rest : JsonState }, [InvalidJson(Str)])
	parse_key_f32 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_f32(inner))

	parse_key_f64 : JsonEncoding, JsonState -> Try({ value : F64, rest : JsonState }, [InvalidJson(Str)])
	parse_key_f64 = |encoding, state| JsonState._quoted(state, |inner| encoding.parse_f64(inner))

	# Reading containers.

	_open : JsonEncoding, JsonState, Str, Str -> Try(JsonState, [InvalidJson(Str)])
	_open = |encoding, state, opener, expected|
		Try.map_err(JsonState._literal(state, opener), |_| JsonMismatch.wrong_kind(encoding, expected, state))

	parse_list_start : JsonEncoding, JsonState
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_list_start = |encoding, state| Ok(Uncounted(_open(encoding, state, "[", "a list")?))

	parse_list_next : JsonEncoding, JsonState -> Try([Item(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_next = |_, state| Ok(Try.catch(JsonState._literal(state, "]"), |_| Item(state), |rest| Done(rest)))

	parse_list_after_item : JsonEncoding, JsonState
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_after_item = |encoding, state| JsonState._separator(state, "]", encoding.trailing_commas)

	parse_tuple_start : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_start = |encoding, state, count| {
		inside = _open(encoding, state, "[", "a list")?
		is_empty = JsonState._next_byte(inside) == ']'
		if is_empty == (count == 0) Ok(inside) else Err(JsonMismatch.wrong_item_count(encoding, count, 0, inside))
	}

	parse_tuple_next : JsonEncoding, JsonState, U64, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_next = |encoding, state, index, count|
		if JsonState._next_byte(state) == ']' {
			Err(JsonMismatch.wrong_item_count(encoding, count, index, state))
		} else {
			JsonState._literal(state, ",")
		}

	parse_tuple_end : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_end = |encoding, state, count| match encoding.parse_list_after_item(state)? {
		Done(rest) => Ok(rest)
		Continue(rest) => Err(JsonMismatch.wrong_item_count(encoding, count, count, rest))
	}

	parse_record_start : JsonEncoding, JsonState
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_record_start = |encoding, state| Ok(Uncounted(_open(encoding, state, "{", "an object")?))

	parse_record_field : JsonEncoding, FieldName.FieldNames(shape), JsonState
		-> Try(Codec.FieldStep(shape, JsonState), [InvalidJson(Str)])
	parse_record_field = |_, _, state| JsonState._field(state)

	parse_record_after_field : JsonEncoding, JsonState
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_record_after_field = |encoding, state| JsonState._separator(state, "}", encoding.trailing_commas)

	skip_record_field : JsonEncoding, JsonState -> Try(JsonState, [InvalidJson(Str)])
	skip_record_field = |encoding, state| JsonState._skip_value(state, encoding.trailing_commas)

	parse_dict_start : JsonEncoding, JsonState
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_dict_start = |encoding, state| encoding.parse_record_start(state)

	parse_dict_next : JsonEncoding, JsonState -> Try([Entry(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_dict_next = |_, state| Ok(Try.catch(JsonState._literal(state, "}"), |_| Entry(state), |rest| Done(rest)))

	parse_dict_after_key : JsonEncoding, JsonState -> Try(JsonState, [InvalidJson(Str)])
	parse_dict_after_key = |_, state| JsonState._literal(state, ":")

	parse_dict_after_entry : JsonEncoding, JsonState
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_dict_after_entry = |encoding, state| encoding.parse_record_after_field(state)

	## A tag is `"Name"`, `{"Name":payload}` or `{"Name":[first,second]}`. `{"Name":{}}` reads as a bare tag too.
	parse_tag_union : JsonEncoding, ParseTagUnionSpec(a, JsonEncoding, JsonState, [InvalidJson(Str)]), JsonState
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_tag_union = |encoding, spec, state| {
		(is_object, name) = match JsonState._next_byte(state) {
			'{' => (Bool.True, JsonState._key(JsonState._literal(state, "{")?)?)
			'"' => (Bool.False, JsonState._string(state)?)
			_ => return Err(JsonMismatch.wrong_kind(encoding, "a string or an object", state))
		}
		parsed = spec.parse({
			tag: name.value,
			encoding,
			state: name.rest,
			start_payloads: |at, count|
				if is_object Json.start_object_tag_payloads(encoding, at, count) else Json.start_string_tag_payloads(at, count),
			next_payload: |at, index, count| encoding.parse_tuple_next(at, index, count),
			finish_payloads: |at, count| Json.finish_object_tag_payloads(encoding, at, count),
			missing: Json.invalid_json({}),
		})
		{ value, rest } = parsed?
		Ok({ value, rest: if is_object JsonState._close(rest, "}", encoding.trailing_commas)? else rest })
	}

	# Writing scalars.

	encode_str : Str, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_str = |text, state| Ok(JsonEncodeState._string(state, text))

	encode_bool : Bool, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_bool = |bool, state| Ok(JsonEncodeState._write(state, if bool "true" else "false"))

	encode_u8 : U8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u8 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_i8 : I8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i8 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_u16 : U16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u16 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_i16 : I16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i16 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_u32 : U32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u32 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_i32 : I32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i32 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_u64 : U64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u64 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_i64 : I64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i64 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_u128 : U128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_u128 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_i128 : I128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_i128 = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_dec : Dec, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_dec = |n, state| Ok(JsonEncodeState._write(state, n.to_str()))

	encode_f32 : F32, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_f32 = |n, state| JsonEncodeState._float(state, n.to_f64(), n.to_str())

	encode_f64 : F64, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_f64 = |n, state| JsonEncodeState._float(state, n.to_f64(), n.to_str())

	encode_null : JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_null = |state| Ok(JsonEncodeState._write(state, "null"))

	# Writing keys.

	encode_key_str : JsonEncoding, Str, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_str = |_, key, state| encode_str(key, state)

	encode_key_bool : JsonEncoding, Bool, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_bool = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_bool(key, inside))

	encode_key_u8 : JsonEncoding, U8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_u8 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_u8(key, inside))

	encode_key_i8 : JsonEncoding, I8, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_i8 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_i8(key, inside))

	encode_key_u16 : JsonEncoding, U16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_u16 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_u16(key, inside))

	encode_key_i16 : JsonEncoding, I16, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_i16 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_i16(key, inside))

	encode_key_u32 : JsonEncoding, U32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_u32 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_u32(key, inside))

	encode_key_i32 : JsonEncoding, I32, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_i32 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_i32(key, inside))

	encode_key_u64 : JsonEncoding, U64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_u64 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_u64(key, inside))

	encode_key_i64 : JsonEncoding, I64, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_i64 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_i64(key, inside))

	encode_key_u128 : JsonEncoding, U128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_u128 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_u128(key, inside))

	encode_key_i128 : JsonEncoding, I128, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_i128 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_i128(key, inside))

	encode_key_dec : JsonEncoding, Dec, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_key_dec = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_dec(key, inside))

	encode_key_f32 : JsonEncoding, F32, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_key_f32 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_f32(key, inside))

	encode_key_f64 : JsonEncoding, F64, JsonEncodeState -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	encode_key_f64 = |_, key, state| JsonEncodeState._enclosed(state, "\"", "\"", |inside| encode_f64(key, inside))

	# Writing containers.

	encode_list : JsonEncodeState, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_list = |state, _, write_items|
		JsonContainerEncodeState._fill(state, "[", "]", write_items, JsonContainerEncodeState._item)

	encode_tuple : JsonEncodeState, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_tuple = |state, count, write_items| encode_list(state, count, write_items)

	encode_record : JsonEncodeState, U64, Codec.Fields(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_record = |state, _, write_fields|
		JsonContainerEncodeState._fill(state, "{", "}", write_fields, JsonContainerEncodeState._field)

	encode_dict : JsonEncodeState, U64, Codec.Entries(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_dict = |state, _, write_entries|
		JsonContainerEncodeState._fill(state, "{", "}", write_entries, JsonContainerEncodeState._entry)

	encode_tag : JsonEncodeState, Str, U64, Codec.Items(JsonContainerEncodeState, JsonEncodeState, err)
		-> Try(JsonEncodeState, err)
	encode_tag = |state, name, count, write_payloads| {
		(opener, closer) = if count == 1 ("", "") else ("[", "]")
		write_value = |at|
			JsonContainerEncodeState._fill(at, opener, closer, write_payloads, JsonContainerEncodeState._item)
		if count == 0 {
			encode_str(name, state)
		} else {
			encode_record(state, 1, |fields, write_field| write_field(fields, name, write_value))
		}
	}
}
