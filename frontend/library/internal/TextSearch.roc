## Searches text for short patterns a word at a time. The runtime's vector routines take longer than that to start.
TextSearch :: [].{
	## Whether `pattern` has at most eight bytes, and so is one word.
	is_short : Str -> Bool
	is_short = |pattern| Primitive.str_len(pattern) <= 8

	## Whether a short `pattern` is at `start`. Assumes that it fits there.
	has_at : Str, Str, U64 -> Bool
	has_at = |text, pattern, start| {
		# Two shifts, because one of 64 bits would wrap.
		half_width = Primitive.str_len(pattern).to_u8_wrap().times_wrap(4)
		mask = U64.highest.shl_wrap(half_width).shl_wrap(half_width).bitwise_not()
		Primitive.str_word(text, start).bitwise_and(mask) == Primitive.str_word(pattern, 0)
	}

	## The first index at or after `start` where `pattern` occurs.
	find : Str, Str, U64 -> Try(U64, [NotFound])
	find = |text, pattern, start|
		if Primitive.str_len(pattern) == 1 find_byte(text, pattern, start) else find_bytes(text, pattern, start)

	find_byte : Str, Str, U64 -> Try(U64, [NotFound])
	find_byte = |text, pattern, start| {
		repeated = repeat_byte(Primitive.str_word(pattern, 0))
		var $index = start
		while $index.minus_wrap(start) < 32 {
			matches = mark_zero_bytes(Primitive.str_word(text, $index).bitwise_xor(repeated))
			$index = $index.plus_wrap(count_unmarked_bytes(matches))
			if $index >= Primitive.str_len(text) {
				return Err(NotFound)
			}
			if matches != 0 {
				return Ok($index)
			}
		}
		find_in_runtime(text, pattern, $index)
	}

	find_bytes : Str, Str, U64 -> Try(U64, [NotFound])
	find_bytes = |text, pattern, start| {
		last_offset = Primitive.str_len(pattern).minus_wrap(1)
		var $index = start
		if last_offset < 8 {
			end = Primitive.str_len(text).minus_saturated(last_offset)
			first_bytes = repeat_byte(Primitive.str_word(pattern, 0).bitwise_and(0xFF))
			last_bytes = repeat_byte(Primitive.str_word(pattern, last_offset))
			while $index.minus_wrap(start) < 64 {
				if $index >= end {
					return Err(NotFound)
				}
				mismatches = Primitive.str_word(text, $index).bitwise_xor(first_bytes)
					.bitwise_or(Primitive.str_word(text, $index.plus_wrap(last_offset)).bitwise_xor(last_bytes))
				var $candidates = mark_zero_bytes(mismatches)
				while $candidates != 0 {
					candidate = $index.plus_wrap(count_unmarked_bytes($candidates))
					if candidate < end and has_at(text, pattern, candidate) {
						return Ok(candidate)
					}
					$candidates = $candidates.bitwise_and($candidates.minus_wrap(1))
				}
				$index = $index.plus_wrap(8)
			}
		}
		find_in_runtime(text, pattern, $index)
	}

	find_in_runtime : Str, Str, U64 -> Try(U64, [NotFound])
	find_in_runtime = |text, pattern, start| {
		(is_found, index) = Primitive.rt_str_find(text, pattern, start)
		if is_found Ok(index) else Err(NotFound)
	}

	repeat_byte : U64 -> U64
	repeat_byte = |byte| byte.times_wrap(0x0101_0101_0101_0101)

	## Sets the top bit of each zero byte. A byte above a zero byte may get it too.
	mark_zero_bytes : U64 -> U64
	mark_zero_bytes = |word| word.minus_wrap(repeat_byte(1)).bitwise_and(word.bitwise_not()).bitwise_and(repeat_byte(0x80))

	## The number of bytes below the first mark, or eight.
	count_unmarked_bytes : U64 -> U64
	count_unmarked_bytes = |marks| marks.count_trailing_zero_bits().to_u64().shr_wrap(3)
}
