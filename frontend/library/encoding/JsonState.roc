## A position in JSON text. Each reader skips the white space before what it reads.
JsonState :: { text : Str, at : U64 }.{
	_start : Str -> JsonState
	_start = |text| { text, at: 0 }

	# The next byte, or zero at the end.
	_peek : JsonState -> U8
	_peek = |state| if state.at < state.text.count_utf8_bytes() Primitive.str_byte(state.text, state.at) else 0

	_advance : JsonState -> JsonState
	_advance = |state| { ..state, at: state.at + 1 }

	_skip_while : JsonState, (U8 -> Bool) -> JsonState
	_skip_while = |state, skips| if skips(_peek(state)) _skip_while(_advance(state), skips) else state

	_skip_space : JsonState -> JsonState
	_skip_space = |state| _skip_while(state, |byte| byte == ' ' or byte == '\n' or byte == '\r' or byte == '\t')

	_is_at_end : JsonState -> Bool
	_is_at_end = |state| _skip_space(state).at == state.text.count_utf8_bytes()

	_next_byte : JsonState -> U8
	_next_byte = |state| _peek(_skip_space(state))

	# Whether a number or a keyword can end here.
	_is_at_delimiter : JsonState -> Bool
	_is_at_delimiter = |state| match _peek(state) {
		',' | ']' | '}' | ' ' | '\n' | '\r' | '\t' => True
		_ => state.at == state.text.count_utf8_bytes()
	}

	_skip_token : JsonState -> JsonState
	_skip_token = |state| if _is_at_delimiter(state) state else _skip_token(_advance(state))

	_remaining_text : JsonState -> Str
	_remaining_text = |state| Str._from(state.text, state.at)

	_text_between : JsonState, JsonState -> Str
	_text_between = |start, end| Str._between(start.text, start.at, end.at)

	# Punctuation and keywords.

	_literal : JsonState, Str -> Try(JsonState, [InvalidJson(Str)])
	_literal = |state, literal| _exactly(_skip_space(state), literal)

	_exactly : JsonState, Str -> Try(JsonState, [InvalidJson(Str)])
	_exactly = |state, literal| {
		var $state = state
		for index in 0..<literal.count_utf8_bytes() {
			if _peek($state) != Primitive.str_byte(literal, index) {
				return Err(Json.invalid_json({}))
			}
			$state = _advance($state)
		}
		Ok($state)
	}

	_keyword : JsonState, Str -> Try(JsonState, [InvalidJson(Str)])
	_keyword = |state, keyword| _end_token(_literal(state, keyword)?)

	_end_token : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_end_token = |state| if _is_at_delimiter(state) Ok(state) else Err(Json.invalid_json({}))

	_close : JsonState, Str, Bool -> Try(JsonState, [InvalidJson(Str)])
	_close = |state, closer, allows_comma| _literal(if allows_comma (_literal(state, ",") ?? state) else state, closer)

	# What follows an item: the end of its container, or a comma before another item.
	_separator : JsonState, Str, Bool -> Try([Continue(JsonState), Done(JsonState)], [InvalidJson(Str)])
	_separator = |state, closer, allows_comma| match _close(state, closer, allows_comma) {
		Ok(rest) => Ok(Done(rest))
		Err(_) => {
			rest = _literal(state, ",")?
			if Try.is_ok(_literal(rest, closer)) Err(Json.invalid_json({})) else Ok(Continue(rest))
		}
	}

	_bool : JsonState -> Try({ value : Bool, rest : JsonState }, [InvalidJson(Str)])
	_bool = |state| match _keyword(state, "true") {
		Ok(rest) => Ok({ value: True, rest })
		Err(_) => Ok({ value: False, rest: _keyword(state, "false")? })
	}

	# Numbers.

	_skip_digits : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_skip_digits = |state| {
		rest = _skip_while(state, Json.is_json_digit)
		if rest.at > state.at Ok(rest) else Err(Json.invalid_json({}))
	}

	_skip_natural : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_skip_natural = |state| if _peek(state) == '0' Ok(_advance(state)) else _skip_digits(state)

	_skip_integer : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_skip_integer = |state| _skip_natural(_exactly(state, "-") ?? state)

	_skip_number : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_skip_number = |state| {
		whole = _skip_integer(state)?
		mantissa = if _peek(whole) == '.' _skip_digits(_advance(whole))? else whole
		if !Json.is_json_exponent_marker(_peek(mantissa)) {
			return Ok(mantissa)
		}
		sign = _advance(mantissa)
		_skip_digits(if Json.is_json_sign(_peek(sign)) _advance(sign) else sign)
	}

	# Strings.

	_string : JsonState -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	_string = |state| _string_tail(_literal(state, "\"")?, "")

	_string_tail : JsonState, Str -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	_string_tail = |state, so_far| {
		end = _skip_while(state, |byte| byte >= 0x20 and byte != '"' and byte != '\\')
		value = so_far.concat(_text_between(state, end))
		if _peek(end) == '"' {
			return Ok({ value, rest: _advance(end) })
		}
		if _peek(end) != '\\' {
			is_cut_off = end.at == end.text.count_utf8_bytes()
			return Err(InvalidJson(if is_cut_off "unterminated string" else "unescaped control character in string"))
		}
		escape = _escape(_advance(end))?
		_string_tail(escape.rest, value.concat(Utf8.encode(escape.value)))
	}

	# The code point that the text after a backslash stands for.
	_escape : JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	_escape = |state| {
		value = match _peek(state) {
			'"' | '\\' | '/' => _peek(state).to_u32()
			'b' => 0x08
			'f' => 0x0C
			'n' => '\n'
			'r' => '\r'
			't' => '\t'
			'u' => return _unicode_escape(_advance(state))
			_ if state.at == state.text.count_utf8_bytes() => return Err(InvalidJson("truncated escape"))
			_ => return Err(InvalidJson("unknown escape character"))
		}
		Ok({ value, rest: _advance(state) })
	}

	# A surrogate is valid only as half of a pair.
	_unicode_escape : JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	_unicode_escape = |state| {
		high = _hex_unit(state)?
		if high.value < 0xD800 or high.value > 0xDFFF {
			return Ok(high)
		}
		if high.value >= 0xDC00 {
			return Err(InvalidJson("unpaired low surrogate escape"))
		}
		unpaired = InvalidJson("high surrogate escape not followed by a low surrogate escape")
		low = match _exactly(high.rest, "\\u") {
			Ok(digits) if digits.at + 4 <= digits.text.count_utf8_bytes() => _hex_unit(digits)?
			_ => return Err(unpaired)
		}
		if low.value < 0xDC00 or low.value > 0xDFFF {
			return Err(unpaired)
		}
		Ok({ value: (high.value - 0xD800) * 0x400 + (low.value - 0xDC00) + 0x1_0000, rest: low.rest })
	}

	_hex_unit : JsonState -> Try({ value : U32, rest : JsonState }, [InvalidJson(Str)])
	_hex_unit = |state| {
		if state.at + 4 > state.text.count_utf8_bytes() {
			return Err(InvalidJson("truncated \\uXXXX escape"))
		}
		var $value = 0.U32
		var $state = state
		for _ in 0.U8..<4 {
			digit = Digits.from_hex(_peek($state)) ? |_| InvalidJson("invalid hex digit in \\uXXXX escape")
			$value = $value * 16 + digit.to_u32()
			$state = _advance($state)
		}
		Ok({ value: $value, rest: $state })
	}

	# An object's key, with its colon.
	_key : JsonState -> Try({ value : Str, rest : JsonState }, [InvalidJson(Str)])
	_key = |state| {
		{ value, rest } = _string(state)?
		Ok({ value, rest: _literal(rest, ":")? })
	}

	_field : JsonState -> Try(Codec.FieldStep(shape, JsonState), [InvalidJson(Str)])
	_field = |state| match _literal(state, "}") {
		Ok(rest) => Ok(Done(rest))
		Err(_) => Try.map_ok(_key(state), |key| TryField({ name: key.value, rest: key.rest }))
	}

	# A string that holds exactly one value of another kind.
	_quoted : JsonState, (JsonState -> Try({ value : a, rest : JsonState }, [InvalidJson(Str)]))
		-> Try({ value : a, rest : JsonState }, [InvalidJson(Str)])
	_quoted = |state, read| {
		string = _string(state)?
		match read(_start(string.value)) {
			Ok({ value, rest }) if string.value.trim() == string.value and _is_at_end(rest) =>
				Ok({ value, rest: string.rest })
			_ => Err(Json.invalid_json({}))
		}
	}

	# Checks and passes one value. The open containers wait in a list, so depth costs no stack.
	_skip_value : JsonState, Bool -> Try(JsonState, [InvalidJson(Str)])
	_skip_value = |state, allows_comma| {
		var $closers = List.with_capacity(0)
		var $state = state
		var $expects_value = Bool.True
		while $expects_value or !$closers.is_empty() {
			closer = $closers.last() ?? ""
			if $expects_value {
				start = _skip_space(if closer == "}" _key($state)?.rest else $state)
				if _peek(start) == '[' or _peek(start) == '{' {
					inner = if _peek(start) == '[' "]" else "}"
					$closers = $closers.append(inner)
					$state = _advance(start)
					$expects_value = Try.is_err(_literal($state, inner))
				} else {
					$state = _skip_scalar(start)?
					$expects_value = False
				}
			} else {
				match _separator($state, closer, allows_comma)? {
					Continue(rest) => {
						$state = rest
						$expects_value = True
					}
					Done(rest) => {
						$state = rest
						$closers = $closers.drop_last(1)
					}
				}
			}
		}
		Ok($state)
	}

	_skip_scalar : JsonState -> Try(JsonState, [InvalidJson(Str)])
	_skip_scalar = |state| match _peek(state) {
		'"' => Ok(_string(state)?.rest)
		't' | 'f' => Ok(_bool(state)?.rest)
		'n' => _keyword(state, "null")
		_ => _end_token(_skip_number(state)?)
	}
}
