# The lower-level JSON functions that Roc makes public. Most are a method of JsonEncoding, applied to raw text.

# types: Json
Self :: [].{
	# Errors.

	wrong_kind : JsonEncoding, Str, Str -> [InvalidJson(Str)]
	wrong_kind = |encoding, expected, text| JsonMismatch.wrong_kind(encoding, expected, JsonState._start(text))

	wrong_number : JsonEncoding, Str, Str -> [InvalidJson(Str)]
	wrong_number = |encoding, type_name, text| JsonMismatch.wrong_number(encoding, type_name, JsonState._start(text))

	wrong_item_count : JsonEncoding, U64, U64, Str -> [InvalidJson(Str)]
	wrong_item_count = |encoding, expected_count, read_count, text|
		JsonMismatch.wrong_item_count(encoding, expected_count, read_count, JsonState._start(text))

	json_value_kind : JsonEncoding, Str
		-> Try([String, Number(Str), Boolean, Null, List, Object], [InvalidJson(Str)])
	json_value_kind = |encoding, text| JsonMismatch.read_kind(encoding, JsonState._start(text))

	json_kind_description : [String, Number(Str), Boolean, Null, List, Object] -> Str
	json_kind_description = |kind| match kind {
		Null => "null"
		Boolean => "a boolean"
		Number(_) => "a number"
		String => "a string"
		List => "a list"
		Object => "an object"
	}

	json_item_count : U64 -> Str
	json_item_count = |count| count.to_str().concat(if count == 1 " item" else " items")

	# Tokens.

	is_json_digit : U8 -> Bool
	is_json_digit = |byte| byte >= '0' and byte <= '9'

	is_json_digit_one_to_nine : U8 -> Bool
	is_json_digit_one_to_nine = |byte| byte != '0' and is_json_digit(byte)

	is_json_exponent_marker : U8 -> Bool
	is_json_exponent_marker = |byte| byte == 'e' or byte == 'E'

	is_json_sign : U8 -> Bool
	is_json_sign = |byte| byte == '+' or byte == '-'

	_is_skipped_whole : Str, (JsonState -> Try(JsonState, [InvalidJson(Str)])) -> Bool
	_is_skipped_whole = |text, skip| skip(JsonState._start(text)).map_ok(|end| end.at) == Ok(text.count_utf8_bytes())

	is_json_number : Str -> Bool
	is_json_number = |text| _is_skipped_whole(text, JsonState._skip_number)

	is_json_signed_int_literal : Str -> Bool
	is_json_signed_int_literal = |text| _is_skipped_whole(text, JsonState._skip_integer)

	is_json_unsigned_int_literal : Str -> Bool
	is_json_unsigned_int_literal = |text| _is_skipped_whole(text, JsonState._skip_natural)

	is_json_u64_literal : Str -> Bool
	is_json_u64_literal = |text| _is_skipped_whole(text, JsonState._skip_natural)

	is_json_scalar : Str -> Bool
	is_json_scalar = |text| ["null", "true", "false"].contains(text) or is_json_number(text)

	split_json_scalar_tail : Str -> Try({ value : Str, after : Str }, [InvalidJson(Str)])
	split_json_scalar_tail = |text| {
		end = JsonState._skip_token(JsonState._start(text)).at
		if end == 0 Err(invalid_json({})) else Ok({ value: Str._until(text, end), after: Str._from(text, end) })
	}

	## `text` starts after the opening quote.
	split_json_string_tail : Str -> Try({ value : Str, after : Str }, [InvalidJson(Str)])
	split_json_string_tail = |text| {
		{ value, rest } = JsonState._string_tail(JsonState._start(text), "")?
		Ok({ value, after: JsonState._remaining_text(rest) })
	}

	# Scalars.

	parse_json_bool : JsonEncoding, Str -> Try({ value : Bool, rest : JsonState }, [InvalidJson(Str)])
	parse_json_bool = |encoding, text| encoding.parse_bool(JsonState._start(text))

	parse_json_null : JsonEncoding, Str -> Try(JsonState, [InvalidJson(Str)])
	parse_json_null = |encoding, text|
		Try.map_err(encoding.parse_null(JsonState._start(text)), |_| wrong_kind(encoding, "null", text))

	parse_json_number : JsonEncoding, Str, Str, (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_json_number = |encoding, type_name, text, from_str|
		JsonEncoding._read_number(encoding, JsonState._start(text), type_name, JsonState._skip_number, from_str)

	## `parse_prefix` reports success with an `err` of 0.
	parse_json_number_prefix : JsonEncoding, Str, Str, (Str -> { err : U8, rest : Str, value : a }), (Str -> Bool)
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_json_number_prefix = |encoding, type_name, text, parse_prefix, is_literal| {
		from_token = |token| {
			{ err, rest, value } = parse_prefix(token)
			if err == 0 and rest.is_empty() and is_literal(token) Ok(value) else Err(BadNumStr)
		}
		skip = |start| Ok(JsonState._skip_token(start))
		JsonEncoding._read_number(encoding, JsonState._start(text), type_name, skip, from_token)
	}

	dec_from_json_number : Str -> Try(Dec, [BadNumStr])
	dec_from_json_number = |text| Dec.from_str(text)

	dec_from_json_exponent_parts : Str, Str -> Try(Dec, [BadNumStr])
	dec_from_json_exponent_parts = |mantissa, exponent| Dec.from_str("${mantissa}e${exponent}")

	split_json_number_exponent : Str -> Try({ mantissa : Str, exponent : Str }, [NotFound])
	split_json_number_exponent = |text| {
		index = text.to_utf8().find_first_index(is_json_exponent_marker)?
		Ok({ mantissa: Str._until(text, index), exponent: Str._from(text, index + 1) })
	}

	json_dec_digits_are_zero : Str -> Bool
	json_dec_digits_are_zero = |digits| trim_json_dec_leading_zeros(digits, 0).digits.is_empty()

	## `point` is the number of digits before the decimal point.
	trim_json_dec_leading_zeros : Str, I64 -> { digits : Str, point : I64 }
	trim_json_dec_leading_zeros = |digits, point| {
		zero_count = JsonState._skip_while(JsonState._start(digits), |byte| byte == '0').at
		{ digits: Str._from(digits, zero_count), point: point.minus_saturated(zero_count.to_i64_wrap()) }
	}

	normalize_json_dec_digits : Bool, Str, I64 -> Try(Str, [BadNumStr])
	normalize_json_dec_digits = |is_negative, digits, point| {
		len = digits.count_utf8_bytes()
		distance = point.abs_diff(0)
		magnitude = if point <= 0 {
			"0.${"0".repeat(distance)}${digits}"
		} else if distance < len {
			after = digits.drop_first_bytes(distance) ? |_| BadNumStr
			"${Str._until(digits, distance)}.${after}"
		} else {
			digits.concat("0".repeat(distance - len))
		}
		Ok(if is_negative "-${magnitude}" else magnitude)
	}

	# Keys.

	take_json_key : Str -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	take_json_key = |text| JsonState._string(JsonState._start(text))

	parse_json_object_key : Str -> Try({ name : Str, rest : JsonState }, [InvalidJson(Str)])
	parse_json_object_key = |text|
		Try.map_ok(JsonState._key(JsonState._start(text)), |{ value, rest }| { name: value, rest })

	## From the byte offset of a key to that of its value.
	skip_json_object_key : Str, U64 -> Try(U64, [InvalidJson(Str)])
	skip_json_object_key = |text, at| Ok(JsonState._skip_space(JsonState._key({ text, at })?.rest).at)

	_parse_key : Str, (Str -> Bool), (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	_parse_key = |text, is_literal, from_str| {
		{ value, rest } = take_json_key(text)?
		number = if is_literal(value) from_str(value) else Err(BadNumStr)
		Try.map_both(number, |key| { value: key, rest }, |_| invalid_json({}))
	}

	parse_json_key_unsigned_int : Str, (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_json_key_unsigned_int = |text, from_str| _parse_key(text, is_json_unsigned_int_literal, from_str)

	parse_json_key_signed_int : Str, (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_json_key_signed_int = |text, from_str| _parse_key(text, is_json_signed_int_literal, from_str)

	parse_json_key_number : Str, (Str -> Try(a, [BadNumStr]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_json_key_number = |text, from_str| _parse_key(text, is_json_number, from_str)

	snake_to_camel : Str -> Str
	snake_to_camel = |name| name.split_on("_").fold_with_index(
		"",
		|out, word, index| Str.concat(out, if index == 0 word else upper_first_ascii(word)),
	)

	upper_first_ascii : Str -> Str
	upper_first_ascii = |text| match text.drop_first_bytes(1) {
		Ok(rest) if !text.is_empty() => Str._until(text, 1).with_ascii_uppercased().concat(rest)
		_ => text
	}

	# Containers.

	skip_json_value : JsonEncoding, JsonState -> Try(JsonState, [InvalidJson(Str)])
	skip_json_value = |encoding, state| encoding.skip_record_field(state)

	parse_list_start_from_json : JsonEncoding, Str
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_list_start_from_json = |encoding, text| encoding.parse_list_start(JsonState._start(text))

	parse_list_after_item_from_json : JsonEncoding, Str
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_after_item_from_json = |encoding, text| encoding.parse_list_after_item(JsonState._start(text))

	parse_record_start_from_json : JsonEncoding, Str
		-> Try([Counted({ len : U64, rest : JsonState }), Uncounted(JsonState)], [InvalidJson(Str)])
	parse_record_start_from_json = |encoding, text| encoding.parse_record_start(JsonState._start(text))

	parse_record_after_field_from_json : JsonEncoding, Str
		-> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_record_after_field_from_json = |encoding, text| encoding.parse_record_after_field(JsonState._start(text))

	parse_list_next_from_json : Str -> Try([Item(JsonState), Done(JsonState)], [InvalidJson(Str)])
	parse_list_next_from_json = |text| _standard.parse_list_next(JsonState._start(text))

	parse_record_field_from_json : Str -> Try(Codec.FieldStep(shape, JsonState), [InvalidJson(Str)])
	parse_record_field_from_json = |text| JsonState._field(JsonState._start(text))

	parse_tuple_start_from_json : JsonEncoding, Str, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_start_from_json = |encoding, text, count| encoding.parse_tuple_start(JsonState._start(text), count)

	parse_tuple_next_from_json : JsonEncoding, Str, U64, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_next_from_json = |encoding, text, index, count|
		encoding.parse_tuple_next(JsonState._start(text), index, count)

	parse_tuple_end_from_json : JsonEncoding, Str, U64 -> Try(JsonState, [InvalidJson(Str)])
	parse_tuple_end_from_json = |encoding, text, count| encoding.parse_tuple_end(JsonState._start(text), count)

	consume_empty_json_object : Str -> Try({ after : Str }, [InvalidJson(Str)])
	consume_empty_json_object = |text|
		Ok({ after: JsonState._remaining_text(start_object_tag_payloads(_standard, JsonState._start(text), 0)?) })

	# Tags, written as a string or as an object with one key.

	parse_tag_union_from_json : Str, JsonEncoding, ParseTagUnionSpec(a, JsonEncoding, JsonState, [InvalidJson(Str)])
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	parse_tag_union_from_json = |text, encoding, spec| encoding.parse_tag_union(spec, JsonState._start(text))

	start_string_tag_payloads : JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	start_string_tag_payloads = |state, count| if count > 0 Err(invalid_json({})) else Ok(state)

	next_string_tag_payload : JsonState, U64, U64 -> Try(JsonState, [InvalidJson(Str)])
	next_string_tag_payload = |_, _, _| Err(invalid_json({}))

	finish_string_tag_payloads : JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	finish_string_tag_payloads = |state, count| start_string_tag_payloads(state, count)

	start_object_tag_payloads : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	start_object_tag_payloads = |encoding, state, count| match count {
		0 => JsonState._literal(JsonState._literal(state, "{")?, "}")
		1 => Ok(state)
		_ => encoding.parse_tuple_start(state, count)
	}

	next_object_tag_payload : JsonEncoding, JsonState, U64, U64 -> Try(JsonState, [InvalidJson(Str)])
	next_object_tag_payload = |encoding, state, index, count| encoding.parse_tuple_next(state, index, count)

	finish_object_tag_payloads : JsonEncoding, JsonState, U64 -> Try(JsonState, [InvalidJson(Str)])
	finish_object_tag_payloads = |encoding, state, count|
		if count > 1 encoding.parse_tuple_end(state, count) else Ok(state)

	finish_tag_payload : JsonEncoding, a, Str -> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	finish_tag_payload = |encoding, value, text|
		Ok({ value, rest: JsonState._close(JsonState._start(text), "}", encoding.trailing_commas)? })

	# Writing.

	encode_json_number : Str, JsonEncodeState -> Try(JsonEncodeState, _never_fails)
	encode_json_number = |token, state| Ok(JsonEncodeState._write(state, token))

	write_sequence_item : JsonContainerEncodeState, Codec.Writer(JsonEncodeState, err)
		-> Try(JsonContainerEncodeState, err)
	write_sequence_item = |container, write| JsonContainerEncodeState._item(container, write)

	write_record_field : JsonContainerEncodeState, Str, Codec.Writer(JsonEncodeState, err)
		-> Try(JsonContainerEncodeState, err)
	write_record_field = |container, name, write| JsonContainerEncodeState._field(container, name, write)

	write_dict_entry : JsonContainerEncodeState, Codec.Writer(JsonEncodeState, err), Codec.Writer(JsonEncodeState, err)
		-> Try(JsonContainerEncodeState, err)
	write_dict_entry = |container, write_key, write_value|
		JsonContainerEncodeState._entry(container, write_key, write_value)

	append_json_string_bytes : List(U8), Str -> List(U8)
	append_json_string_bytes = |bytes, text| bytes.concat(text.to_utf8())

	append_json_string : List(U8), Bool, Str, Bool -> List(U8)
	append_json_string = |bytes, has_comma, text, has_colon| {
		quoted = JsonEncodeState._string({ text: if has_comma "," else "" }, text).text
		append_json_string_bytes(bytes, if has_colon quoted.concat(":") else quoted)
	}

	append_json_escape : List(U8), U8 -> List(U8)
	append_json_escape = |bytes, byte| append_json_string_bytes(bytes, JsonEncodeState._escape(byte))

	hex_digit_byte : U8 -> U8
	hex_digit_byte = |nibble| Digits.to_hex_digit(nibble)
}
