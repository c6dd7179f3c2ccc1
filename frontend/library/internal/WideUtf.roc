## Strict decoding of UTF-16 and UTF-32, whose code units are 2 and 4 bytes long.
WideUtf :: [].{
	## The byte order that the leading byte order mark announces.
	has_big_endian_mark : List(U8), U64 -> Try(Bool, [MissingByteOrderMark])
	has_big_endian_mark = |bytes, unit_size| match (read_unit(bytes, unit_size, True), read_unit(bytes, unit_size, False)) {
		(Ok(0xFEFF), _) => Ok(True)
		(_, Ok(0xFEFF)) => Ok(False)
		_ => Err(MissingByteOrderMark)
	}

	decode_utf16 : List(U8), U64, Bool -> Try(Str, [BadUtf16({ problem : Str.Utf16Problem, index : U64 })])
	decode_utf16 = |bytes, start, is_big_endian| decode(bytes, start, 2, is_big_endian).map_err(|(index, unit)| {
		problem = match unit {
			Ok(code) => if code < 0xDC00 UnpairedHighSurrogate else UnpairedLowSurrogate
			Err(Truncated) => UnexpectedEndOfSequence
		}
		BadUtf16({ problem, index })
	})

	decode_utf32 : List(U8), U64, Bool -> Try(Str, [BadUtf32({ problem : Str.Utf32Problem, index : U64 })])
	decode_utf32 = |bytes, start, is_big_endian| decode(bytes, start, 4, is_big_endian).map_err(|(index, unit)| {
		problem = match unit {
			Ok(code) => if code > 0x10_FFFF CodePointTooLarge else SurrogateCodePoint
			Err(Truncated) => UnexpectedEndOfSequence
		}
		BadUtf32({ problem, index })
	})

	## Decodes from the byte offset `start`. The error is the offset and the value of the first invalid code unit.
	decode : List(U8), U64, U64, Bool -> Try(Str, (U64, Try(U32, [Truncated])))
	decode = |bytes, start, unit_size, is_big_endian| {
		units = bytes.drop_first(start)
		valid_len = Primitive.rt_wide_utf_valid_len(units, unit_size, is_big_endian)
		if valid_len == units.len() {
			Ok(Primitive.rt_wide_utf_to_str(units, unit_size, is_big_endian))
		} else {
			Err((start + valid_len, read_unit(units.drop_first(valid_len), unit_size, is_big_endian)))
		}
	}

	read_unit : List(U8), U64, Bool -> Try(U32, [Truncated])
	read_unit = |bytes, unit_size, is_big_endian| {
		unit = bytes.take_first(unit_size)
		if unit.len() < unit_size {
			return Err(Truncated)
		}
		Ok((if is_big_endian unit else unit.rev()).fold(0.U32, |code, byte| code * 256 + byte.to_u32()))
	}
}
