long = "a string too long to be stored inline"

expect "é".repeat(3) == "ééé" and "".repeat(U64.highest) == ""
expect Str.join_with([], ",") == "" and Str.join_with(["", long, ""], ",") == ",${long},"
expect ",a,,".split_on(",") == ["", "a", "", ""] and "aaa".split_on("aa") == ["", "a"] and "ab".split_on("") == ["ab"]
expect "a=b=c".split_first("=") == Ok({ before: "a", after: "b=c" }) and "a=b=c".split_last("=") == Ok({ before: "a=b", after: "c" })
expect "aXbX".replace_each("X", "XX") == "aXXbXX" and "ab".replace_each("", "-") == "ab"
expect "aXbX".replace_first("X", "") == "abX" and "aXbX".replace_last("X", "") == "aXb"
expect long.contains("") and long.contains("stored") and !"".contains("a")
expect long.drop_prefix("a string ").drop_suffix(" inline") == "too long to be stored" and "é".drop_prefix("e") == "é"
expect "\u(3000)\t x y\n".trim() == "x y" and "  ".trim_start() == ""
expect "Ünï Code".with_ascii_lowercased() == "Ünï code" and "HTTP/1".drop_prefix_caseless_ascii("http/") == Ok("1")
expect "aé".drop_last_bytes(1) == Err(BadUtf8) and "aé".drop_first_bytes(1) == Ok("é") and "aé".drop_first_bytes(9) == Ok("")
expect List.from_iter("aé".iter_utf8()) == "aé".to_utf8()
expect long.reserve(100).release_excess_capacity() == long

problem_of = |bytes| match Str.from_utf8(bytes) {
	Ok(_) => "valid"
	Err(BadUtf8({ problem, index })) => "${Str.inspect(problem)} at ${index.to_str()}"
}

expect problem_of(['a', 0x80]) == "InvalidStartByte at 1"
expect problem_of([0xE2, 0x82]) == "UnexpectedEndOfSequence at 0"
expect problem_of([0xE2, 'a', 'a']) == "ExpectedContinuation at 0"
expect problem_of([0xC0, 0x80]) == "OverlongEncoding at 0"
expect problem_of([0xF4, 0x90, 0x80, 0x80]) == "CodepointTooLarge at 0"
expect problem_of([0xED, 0xA0, 0x80]) == "EncodesSurrogateHalf at 0"
expect Str.from_utf8_lossy([0xFF, 'a', 0xE2, 0x82, 'b', 0xF0]) == "\u(FFFD)a\u(FFFD)b\u(FFFD)"

# UTF-16 and UTF-32. An index is a byte offset, and counts the byte order mark.
expect Str.from_utf16_le([0xE9, 0, 0x3D, 0xD8, 0, 0xDE]) == Ok("é😀") and Str.from_utf16_be([0xFE, 0xFF]) == Ok("\u(FEFF)")
expect Str.from_utf16_be([0, 'a', 0xD8, 0, 0]) == Err(BadUtf16({ problem: UnpairedHighSurrogate, index: 2 }))
expect Str.from_utf16_bom([0xFF, 0xFE, 0, 0xDC]) == Err(BadUtf16({ problem: UnpairedLowSurrogate, index: 2 }))
expect Str.from_utf16_le(['a']) == Err(BadUtf16({ problem: UnexpectedEndOfSequence, index: 0 }))
expect Str.from_utf16_le_lossy([0, 0xD8, 'a', 0, 1]) == "\u(FFFD)a\u(FFFD)" and Str.from_utf16_be_lossy([]) == ""
expect Str.from_utf16_bom_lossy([0xFE, 0xFF, 0, 'a']) == Ok("a") and Str.from_utf16_bom([0xFF]) == Err(MissingByteOrderMark)
expect Str.from_utf32_bom([0xFF, 0xFE, 0, 0, 0, 0xF6, 1, 0]) == Ok("😀") and Str.from_utf32_bom_lossy([0xFF, 0xFE]) == Err(MissingByteOrderMark)
expect Str.from_utf32_be([0, 0, 0, 'a', 0, 0x11, 0, 0]) == Err(BadUtf32({ problem: CodePointTooLarge, index: 4 }))
expect Str.from_utf32_le([0, 0xD8, 0, 0]) == Err(BadUtf32({ problem: SurrogateCodePoint, index: 0 }))
expect Str.from_utf32_le_lossy(['a', 0, 0, 0, 0, 0xD8, 0, 0, 1, 2]) == "a\u(FFFD)\u(FFFD)"

expect match "abc".len() {
	LearnAboutStringsInRoc(advice) => advice.contains("count_utf8_bytes")
}
expect Utf16Problem.is_eq(Utf16Problem.UnpairedLowSurrogate, Str.Utf16Problem.UnpairedLowSurrogate)

# Searches cross every word boundary, both forms of a string, and the distance at which the runtime takes over.
finds_at = |pattern, offset| {
	text = "ab".repeat(offset // 2).concat("`".repeat(offset % 2)).concat(pattern)
	longer = text.concat("a".repeat(offset % 11))
	text.ends_with(pattern)
		and longer.split_first(pattern).map_ok(|parts| parts.before.count_utf8_bytes()) == Ok(offset)
			and longer.starts_with(pattern) == (offset == 0)
				and !text.contains(pattern.concat("\u(0)"))
					and !text.ends_with("\u(0)")
}

expect ["c", "ac", "acb", "a\u(0)é", "abcdefgb", "abcdefghb"].all(|pattern| List.from_iter(U64.to(0, 76)).all(|offset| finds_at(pattern, offset)))
expect !"a".starts_with("a\u(0)") and !"".ends_with("\u(0)") and "".starts_with("") and long.ends_with("")
expect List.from_iter(U64.to(0, 30)).all(|count| Str.join_with(List.repeat("ab", count), "c") == "abc".repeat(count).drop_suffix("c"))

# Long strings are compared by their ends first. A difference at any index counts, in the middle too.
differs_at_each_index = |length| List.from_iter(U64.until(0, length)).all(
	|index| {
		build = |letter| "a".repeat(index).concat(letter).concat("a".repeat(length - index - 1))
		build("b") != "a".repeat(length) and build("a") == "a".repeat(length)
	},
)

expect [24, 32, 33, 50].all(differs_at_each_index)
