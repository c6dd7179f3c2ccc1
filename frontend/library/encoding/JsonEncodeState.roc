## The JSON text written so far.
JsonEncodeState :: { text : Str }.{
	_write : JsonEncodeState, Str -> JsonEncodeState
	_write = |state, text| { text: state.text.concat(text) }

	_enclosed : JsonEncodeState, Str, Str, Codec.Writer(JsonEncodeState, err) -> Try(JsonEncodeState, err)
	_enclosed = |state, opener, closer, write| Ok(_write(write(_write(state, opener))?, closer))

	_float : JsonEncodeState, F64, Str -> Try(JsonEncodeState, [Infinity, NaN, NegativeInfinity])
	_float = |state, n, text|
		if n.is_finite() Ok(_write(state, text)) else Err(if n > 0 Infinity else if n < 0 NegativeInfinity else NaN)

	_string : JsonEncodeState, Str -> JsonEncodeState
	_string = |state, text| {
		var $state = _write(state, "\"")
		var $start = 0.U64
		for index in 0..<text.count_utf8_bytes() {
			byte = Primitive.str_byte(text, index)
			if byte < 0x20 or byte == '"' or byte == '\\' {
				$state = _write(_write($state, Str._between(text, $start, index)), _escape(byte))
				$start = index + 1
			}
		}
		_write(_write($state, Str._from(text, $start)), "\"")
	}

	_escape : U8 -> Str
	_escape = |byte| match byte {
		'"' => "\\\""
		'\\' => "\\\\"
		0x08 => "\\b"
		0x0C => "\\f"
		'\n' => "\\n"
		'\r' => "\\r"
		'\t' => "\\t"
		_ => "\\u00${Digits.to_hex([byte])}"
	}
}
