## The shape of UTF-8 sequences.
Utf8 :: [].{
	is_continuation : U8 -> Bool
	is_continuation = |byte| byte.bitwise_and(0xC0) == 0x80

	is_boundary : Str, U64 -> Bool
	is_boundary = |text, index| index == text.count_utf8_bytes() or !is_continuation(Primitive.str_byte(text, index))

	## The text of a code point that is not a surrogate.
	encode : U32 -> Str
	encode = |code| {
		tail = |shift| code.shr_wrap(shift).bitwise_and(0x3F) + 0x80
		bytes = if code < 0x80 {
			[code]
		} else if code < 0x800 {
			[code.shr_wrap(6) + 0xC0, tail(0)]
		} else if code < 0x1_0000 {
			[code.shr_wrap(12) + 0xE0, tail(6), tail(0)]
		} else {
			[code.shr_wrap(18) + 0xF0, tail(12), tail(6), tail(0)]
		}
		Primitive.str_from_list(bytes.map(U32.to_u8_wrap))
	}

	## The length that a sequence's first byte announces, or 1 if no sequence starts with that byte.
	announced_len : U8 -> U64
	announced_len = |lead| if lead < 0xC0 or lead >= 0xF8 1 else lead.bitwise_not().count_leading_zero_bits().to_u64()

	## How many bytes of the first sequence are there.
	present_len : List(U8) -> U64
	present_len = |bytes| {
		tail = bytes.sublist({ start: 1, len: announced_len(Primitive.list_get(bytes, 0)) - 1 })
		1 + (tail.find_first_index(|byte| !is_continuation(byte)) ?? tail.len())
	}

	## What is wrong with the first sequence, which is malformed.
	find_problem : List(U8) -> Str.Utf8Problem
	find_problem = |bytes| {
		lead = Primitive.list_get(bytes, 0)
		expected_len = announced_len(lead)
		if expected_len == 1 {
			InvalidStartByte
		} else if bytes.len() < expected_len {
			UnexpectedEndOfSequence
		} else if present_len(bytes) < expected_len {
			ExpectedContinuation
		} else if lead == 0xED {
			EncodesSurrogateHalf
		} else if lead >= 0xF4 {
			CodepointTooLarge
		} else {
			OverlongEncoding
		}
	}
}
