## Valid UTF-8 text, compared by its bytes.
Str :: [Builtin].{
	Utf8Problem := [
		InvalidStartByte,
		UnexpectedEndOfSequence,
		ExpectedContinuation,
		OverlongEncoding,
		CodepointTooLarge,
		EncodesSurrogateHalf,
	].{
		is_eq : _
	}

	Utf16Problem := [UnpairedHighSurrogate, UnpairedLowSurrogate, UnexpectedEndOfSequence].{
		is_eq : _
	}

	Utf32Problem := [CodePointTooLarge, SurrogateCodePoint, UnexpectedEndOfSequence].{
		is_eq : _
	}

	# Making strings.

	to_str : Str -> Str
	to_str = |text| text

	inspect : _val -> Str
	inspect = |value| Primitive.inspect(value)

	_append_inspected : Str, Str -> Str
	_append_inspected = |text, prefix| {
		var $quoted = prefix.concat("\"")
		var $start = 0.U64
		for index in 0..<text.count_utf8_bytes() {
			byte = Primitive.str_byte(text, index)
			if byte == '"' or byte == '\\' {
				$quoted = $quoted.concat(Str._between(text, $start, index)).concat("\\")
				$start = index
			}
		}
		$quoted.concat(Str._from(text, $start)).concat("\"")
	}

	from_quote : Str -> Try(Str, [BadQuotedBytes(Str)])
	from_quote = |text| Ok(text)

	from_interpolation : List(Str) -> Try((Iter(Str) -> Str), [InvalidInterpolation(Str)])
	from_interpolation = |segments| Ok(
		|values| {
			var $text = segments.first() ?? ""
			var $index = 1
			for value in values {
				$text = $text.concat(value).concat(segments.get($index) ?? "")
				$index = $index + 1
			}
			$text
		},
	)

	with_capacity : U64 -> Str
	with_capacity = |capacity| Str.reserve("", capacity)

	reserve : Str, U64 -> Str
	reserve = |text, spare| {
		# A short string ignores the request, so the runtime would not see that it overflows.
		if spare > 0x7FFF_FFFF_FFFF_FFFF {
			crash "The requested capacity is too large"
		}
		Primitive.str_reserve(text, spare)
	}

	release_excess_capacity : Str -> Str
	release_excess_capacity = |text| Str.with_capacity(text.count_utf8_bytes()).concat(text)

	concat : Str, Str -> Str
	concat = |front, back| Primitive.str_concat(front, back)

	with_prefix : Str, Str -> Str
	with_prefix = |text, prefix| prefix.concat(text)

	repeat : Str, U64 -> Str
	repeat = |text, count| {
		size = text.count_utf8_bytes() * count
		var $out = Str.with_capacity(size)
		while $out.count_utf8_bytes() < size {
			$out = $out.concat(text)
		}
		$out
	}

	join_with : List(Str), Str -> Str
	join_with = |pieces, separator| {
		size = pieces.map(Str.count_utf8_bytes).sum() + separator.count_utf8_bytes() * pieces.len().minus_saturated(1)
		var $out = ""
		var $is_reserved = False
		for index in 0..<pieces.len() {
			$out = (if index == 0 $out else Str.concat($out, separator)).concat(Primitive.list_item(pieces, index))
			# Only a long string can hold spare capacity. A short piece is appended as three whole words.
			if !$is_reserved and Str.count_utf8_bytes($out) > 23 {
				$out = Primitive.str_reserve($out, size - Str.count_utf8_bytes($out) + 24)
				$is_reserved = True
			}
		}
		$out
	}

	# Bytes.

	count_utf8_bytes : Str -> U64
	count_utf8_bytes = |text| Primitive.str_len(text)

	len : Str -> [LearnAboutStringsInRoc(Str)]
	len = |_| LearnAboutStringsInRoc("A Str has no single length. Str.count_utf8_bytes returns its size in bytes.")

	is_empty : Str -> Bool
	is_empty = |text| text.count_utf8_bytes() == 0

	to_utf8 : Str -> List(U8)
	to_utf8 = |text| Primitive.str_to_list(text)

	iter_utf8 : Str -> Iter(U8)
	iter_utf8 = |text| U64.until(0, text.count_utf8_bytes()).map(|index| Primitive.str_byte(text, index))

	from_utf8 : List(U8) -> Try(Str, [BadUtf8({ problem : Str.Utf8Problem, index : U64 })])
	from_utf8 = |bytes| {
		index = Primitive.rt_utf8_valid_len(bytes)
		if index == bytes.len() {
			Ok(Primitive.str_from_list(bytes))
		} else {
			Err(BadUtf8({ problem: Utf8.find_problem(bytes.drop_first(index)), index }))
		}
	}

	## Replaces each malformed sequence with U+FFFD.
	from_utf8_lossy : List(U8) -> Str
	from_utf8_lossy = |bytes| {
		var $out = ""
		var $rest = bytes
		var $valid = Primitive.rt_utf8_valid_len($rest)
		while $valid < $rest.len() {
			$out = Str.concat($out, Primitive.str_from_list($rest.take_first($valid))).concat("\u(FFFD)")
			malformed = $rest.drop_first($valid)
			$rest = malformed.drop_first(Utf8.present_len(malformed))
			$valid = Primitive.rt_utf8_valid_len($rest)
		}
		tail = Primitive.str_from_list($rest)
		if Str.is_empty($out) tail else Str.concat($out, tail)
	}

	drop_first_bytes : Str, U64 -> Try(Str, [BadUtf8])
	drop_first_bytes = |text, count| {
		cut = count.min(text.count_utf8_bytes())
		if Utf8.is_boundary(text, cut) Ok(Str._from(text, cut)) else Err(BadUtf8)
	}

	drop_last_bytes : Str, U64 -> Try(Str, [BadUtf8])
	drop_last_bytes = |text, count| {
		cut = text.count_utf8_bytes().minus_saturated(count)
		if Utf8.is_boundary(text, cut) Ok(Str._until(text, cut)) else Err(BadUtf8)
	}

	_from : Str, U64 -> Str
	_from = |text, start| Str._between(text, start, text.count_utf8_bytes())

	_until : Str, U64 -> Str
	_until = |text, end| Primitive.str_slice(text, 0, end)

	_between : Str, U64, U64 -> Str
	_between = |text, start, end| Primitive.str_slice(text, start, end - start)

	# UTF-16 and UTF-32. A `_lossy` form replaces each invalid code unit with U+FFFD.

	from_utf16_le : List(U8) -> Try(Str, [BadUtf16({ problem : Str.Utf16Problem, index : U64 })])
	from_utf16_le = |bytes| WideUtf.decode_utf16(bytes, 0, False)

	from_utf16_le_lossy : List(U8) -> Str
	from_utf16_le_lossy = |bytes| Primitive.rt_wide_utf_to_str(bytes, 2, False)

	from_utf16_be : List(U8) -> Try(Str, [BadUtf16({ problem : Str.Utf16Problem, index : U64 })])
	from_utf16_be = |bytes| WideUtf.decode_utf16(bytes, 0, True)

	from_utf16_be_lossy : List(U8) -> Str
	from_utf16_be_lossy = |bytes| Primitive.rt_wide_utf_to_str(bytes, 2, True)

	from_utf16_bom : List(U8) -> Try(Str, [BadUtf16({ problem : Str.Utf16Problem, index : U64 }), MissingByteOrderMark])
	from_utf16_bom = |bytes| WideUtf.decode_utf16(bytes, 2, WideUtf.has_big_endian_mark(bytes, 2)?)

	from_utf16_bom_lossy : List(U8) -> Try(Str, [MissingByteOrderMark])
	from_utf16_bom_lossy = |bytes|
		Ok(Primitive.rt_wide_utf_to_str(bytes.drop_first(2), 2, WideUtf.has_big_endian_mark(bytes, 2)?))

	from_utf32_le : List(U8) -> Try(Str, [BadUtf32({ problem : Str.Utf32Problem, index : U64 })])
	from_utf32_le = |bytes| WideUtf.decode_utf32(bytes, 0, False)

	from_utf32_le_lossy : List(U8) -> Str
	from_utf32_le_lossy = |bytes| Primitive.rt_wide_utf_to_str(bytes, 4, False)

	from_utf32_be : List(U8) -> Try(Str, [BadUtf32({ problem : Str.Utf32Problem, index : U64 })])
	from_utf32_be = |bytes| WideUtf.decode_utf32(bytes, 0, True)

	from_utf32_be_lossy : List(U8) -> Str
	from_utf32_be_lossy = |bytes| Primitive.rt_wide_utf_to_str(bytes, 4, True)

	from_utf32_bom : List(U8) -> Try(Str, [BadUtf32({ problem : Str.Utf32Problem, index : U64 }), MissingByteOrderMark])
	from_utf32_bom = |bytes| WideUtf.decode_utf32(bytes, 4, WideUtf.has_big_endian_mark(bytes, 4)?)

	from_utf32_bom_lossy : List(U8) -> Try(Str, [MissingByteOrderMark])
	from_utf32_bom_lossy = |bytes|
		Ok(Primitive.rt_wide_utf_to_str(bytes.drop_first(4), 4, WideUtf.has_big_endian_mark(bytes, 4)?))

	# Comparing.

	is_eq : Str, Str -> Bool
	is_eq = |a, b| Primitive.str_eq(a, b)

	to_hash : Str, Hasher -> Hasher
	to_hash = |text, hasher| hasher.write_str(text)

	contains : Str, Str -> Bool
	contains = |text, pattern| Try.is_ok(TextSearch.find(text, pattern, 0))

	starts_with : Str, Str -> Bool
	starts_with = |text, prefix|
		if TextSearch.is_short(prefix) {
			prefix.count_utf8_bytes() <= text.count_utf8_bytes() and TextSearch.has_at(text, prefix, 0)
		} else {
			Primitive.rt_str_starts_with(text, prefix)
		}

	ends_with : Str, Str -> Bool
	ends_with = |text, suffix|
		if TextSearch.is_short(suffix) {
			start = text.count_utf8_bytes().minus_wrap(suffix.count_utf8_bytes())
			suffix.count_utf8_bytes() <= text.count_utf8_bytes() and TextSearch.has_at(text, suffix, start)
		} else {
			Primitive.rt_str_ends_with(text, suffix)
		}

	# ASCII case.

	with_ascii_lowercased : Str -> Str
	with_ascii_lowercased = |text| Primitive.rt_str_ascii_lowercase(text)

	with_ascii_uppercased : Str -> Str
	with_ascii_uppercased = |text| Primitive.rt_str_ascii_uppercase(text)

	caseless_ascii_equals : Str, Str -> Bool
	caseless_ascii_equals = |a, b|
		a.count_utf8_bytes() == b.count_utf8_bytes() and Primitive.rt_str_starts_with_caseless(a, b)

	drop_prefix_caseless_ascii : Str, Str -> Try(Str, [NotFound])
	drop_prefix_caseless_ascii = |text, prefix|
		if Primitive.rt_str_starts_with_caseless(text, prefix) {
			Ok(Str._from(text, prefix.count_utf8_bytes()))
		} else {
			Err(NotFound)
		}

	# Cutting.

	drop_prefix : Str, Str -> Str
	drop_prefix = |text, prefix| if text.starts_with(prefix) Str._from(text, prefix.count_utf8_bytes()) else text

	drop_suffix : Str, Str -> Str
	drop_suffix = |text, suffix|
		if text.ends_with(suffix) Str._until(text, text.count_utf8_bytes() - suffix.count_utf8_bytes()) else text

	trim : Str -> Str
	trim = |text| {
		length = text.count_utf8_bytes()
		is_visible_ascii = |index| index < length and Primitive.str_byte(text, index).minus_wrap('!') <= '~' - '!'
		start = if is_visible_ascii(0) 0 else Primitive.rt_str_trimmed_start(text)
		end = if is_visible_ascii(length.minus_wrap(1)) length else Primitive.rt_str_trimmed_end(text)
		if end.minus_wrap(start) == length text else Str._between(text, start.min(end), end)
	}

	trim_start : Str -> Str
	trim_start = |text| Str._from(text, Primitive.rt_str_trimmed_start(text))

	trim_end : Str -> Str
	trim_end = |text| Str._until(text, Primitive.rt_str_trimmed_end(text))

	split_first : Str, Str -> Try({ before : Str, after : Str }, [NotFound])
	split_first = |text, separator| Ok(Str._around(text, separator, TextSearch.find(text, separator, 0)?))

	split_last : Str, Str -> Try({ before : Str, after : Str }, [NotFound])
	split_last = |text, separator| {
		(found, index) = Primitive.rt_str_find_last(text, separator)
		if found Ok(Str._around(text, separator, index)) else Err(NotFound)
	}

	_around : Str, Str, U64 -> { before : Str, after : Str }
	_around = |text, separator, index| {
		before: Str._until(text, index),
		after: Str._from(text, index + separator.count_utf8_bytes()),
	}

	split_on : Str, Str -> List(Str)
	split_on = |text, separator| {
		var $pieces = []
		var $start = 0.U64
		while !separator.is_empty() {
			index = TextSearch.find(text, separator, $start) ?? break
			$pieces = List.append($pieces, Str._between(text, $start, index))
			$start = index + separator.count_utf8_bytes()
		}
		List.append($pieces, Str._from(text, $start))
	}

	# Replacing. An empty pattern matches nothing.

	replace_each : Str, Str, Str -> Str
	replace_each = |text, old, new| {
		var $out = ""
		var $start = 0.U64
		while !old.is_empty() {
			index = TextSearch.find(text, old, $start) ?? break
			$out = Str.concat($out, Str._between(text, $start, index)).concat(new)
			$start = index + old.count_utf8_bytes()
		}
		if $start == 0 text else Str.concat($out, Str._from(text, $start))
	}

	replace_first : Str, Str, Str -> Str
	replace_first = |text, old, new| match text.split_first(old) {
		Ok({ before, after }) if !old.is_empty() => before.concat(new).concat(after)
		_ => text
	}

	replace_last : Str, Str, Str -> Str
	replace_last = |text, old, new| match text.split_last(old) {
		Ok({ before, after }) if !old.is_empty() => before.concat(new).concat(after)
		_ => text
	}

	# Formats.

	encode : Str, fmt -> Try(encoded, err) where [fmt.encode_str : fmt, Str -> Try(encoded, err)]
	encode = |value, format| format.encode_str(value)

	decode : src, fmt -> (Try(Str, err), src) where [fmt.decode_str : fmt, src -> (Try(Str, err), src)]
	decode = |source, format| format.decode_str(source)

	parser_for : encoding -> (state -> Try({ value : Str, rest : state }, err))
		where [encoding.parse_str : encoding, state -> Try({ value : Str, rest : state }, err)]
	parser_for = |encoding| |state| encoding.parse_str(state)

	encoder_for : encoding -> (Str, state -> Try(state, err))
		where [encoding.encode_str : Str, state -> Try(state, err)]
	encoder_for = |_| {
		Format : encoding
		Format.encode_str
	}
}
