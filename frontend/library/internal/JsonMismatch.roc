## The errors for well-formed JSON that does not fit the type being parsed. A malformed value gets its syntax error.
JsonMismatch :: [].{
	Kind : [String, Number(Str), Boolean, Null, List, Object]

	## Validates the next value, and classifies it.
	read_kind : JsonEncoding, JsonState -> Try(Kind, [InvalidJson(Str)])
	read_kind = |encoding, state| {
		start = JsonState._skip_space(state)
		end = encoding.skip_record_field(start)?
		Ok(
			match JsonState._peek(start) {
				'"' => String
				't' | 'f' => Boolean
				'n' => Null
				'[' => List
				'{' => Object
				_ => Number(JsonState._text_between(start, end))
			},
		)
	}

	wrong_kind : JsonEncoding, Str, JsonState -> [InvalidJson(Str)]
	wrong_kind = |encoding, expected, state| match read_kind(encoding, state) {
		Ok(kind) => InvalidJson("Expected ${expected}, but found ${Json.json_kind_description(kind)}")
		Err(error) => error
	}

	wrong_number : JsonEncoding, Str, JsonState -> [InvalidJson(Str)]
	wrong_number = |encoding, type_name, state| match read_kind(encoding, state) {
		Ok(Number(token)) => InvalidJson("Expected ${type_name}, but found the number ${token}")
		_ => wrong_kind(encoding, "a number", state)
	}

	## Every nullable value is first tried as `null`, so this reads one byte and allocates nothing.
	not_null : JsonState -> [InvalidJson(Str)]
	not_null = |state| match JsonState._next_byte(state) {
		'"' => InvalidJson("Expected null, but found a string")
		't' | 'f' => InvalidJson("Expected null, but found a boolean")
		'[' => InvalidJson("Expected null, but found a list")
		'{' => InvalidJson("Expected null, but found an object")
		byte if byte == '-' or Json.is_json_digit(byte) => InvalidJson("Expected null, but found a number")
		_ => Json.invalid_json({})
	}

	## `state` is at an item or at the closing bracket, after `read_count` items.
	wrong_item_count : JsonEncoding, U64, U64, JsonState -> [InvalidJson(Str)]
	wrong_item_count = |encoding, expected_count, read_count, state| {
		remaining = Codec.parse_items(
			Uncounted(state),
			|at| encoding.parse_list_next(at),
			|at| Ok({ value: {}, rest: encoding.skip_record_field(at)? }),
			|at| encoding.parse_list_after_item(at),
		)
		match remaining {
			Ok({ value, .. }) => {
				found = Json.json_item_count(read_count + value.len())
				InvalidJson("Expected a list of ${Json.json_item_count(expected_count)}, but found a list of ${found}")
			}
			Err(error) => error
		}
	}
}
