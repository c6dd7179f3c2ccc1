# Division rounds as its name says, for every pair of signs.
expect [(7.I8, 2.I8), (-7, 2), (7, -2), (-7, -2)].map(|(a, b)| a // b) == [3, -3, -3, 3]
expect [(7.I8, 2.I8), (-7, 2), (7, -2), (-7, -2)].map(|(a, b)| a.div_floor_by(b)) == [3, -4, -4, 3]
expect [(7.I8, 2.I8), (-7, 2), (7, -2), (-7, -2)].map(|(a, b)| a.div_ceil_by(b)) == [4, -3, -3, 4]
expect [(7.I8, 3.I8), (-7, 3), (7, -3), (-7, -3)].map(|(a, b)| (a % b, a.mod_by(b))) == [(1, 1), (-1, 2), (1, -2), (-1, -1)]
expect I64.lowest.div_try(-1) == Err(Overflow) and I64.div_try(1, 0) == Err(DivByZero)
expect U8.div_ceil_try(255, 2) == Ok(128)
expect I8.lowest.is_multiple_of(-1) and U8.is_multiple_of(0, 0) and !U8.is_multiple_of(1, 0)

# Every pair of bytes, against the same sum in a wider type.
every_i8 = List.from_iter(I8.to(I8.lowest, I8.highest).step_by(5))

clamped : I64 -> I8
clamped = |n| n.max(-128).min(127).to_i8_wrap()

agrees : (I8, I8 -> I8), (I64, I64 -> I64) -> Bool
agrees = |narrow, wide| every_i8.all(|a| every_i8.all(|b| narrow(a, b) == clamped(wide(a.to_i64(), b.to_i64()))))

expect agrees(I8.plus_saturated, I64.plus)
expect agrees(I8.minus_saturated, I64.minus)
expect agrees(I8.times_saturated, I64.times)
expect (U8.minus_saturated(1, 2), U8.plus_saturated(200, 100), U128.times_saturated(U128.highest, 2)) == (0, 255, U128.highest)
expect U16.plus_try(65535, 1) == Err(Overflow) and U16.plus_wrap(65535, 1) == 0
expect I8.abs_diff(-128, 127) == 255 and I128.lowest.abs_diff(I128.highest) == U128.highest

# Powers.
expect I8.pow(-2, 7) == -128 and I8.pow_try(2, 7) == Err(Overflow)
expect U64.pow(3, 40) == 12157665459056928801 and U64.pow(0, 0) == 1
expect I32.pow_try(2, -1) == Err(Underflow) and I32.pow_try(-1, -5) == Ok(-1)

# Bits.
expect (U8.shl_wrap(1, 9), I8.shr_wrap(-128, 1), I8.shr_zf_wrap(-128, 1)) == (2, -64, 64)
expect U128.shl_wrap(1, 127).count_trailing_zero_bits() == 127 and U128.count_leading_zero_bits(0) == 128
expect I16.count_one_bits(-1) == 16 and U8.bitwise_not(0x0F) == 0xF0
expect I16.from_le_bytes([9, 0xFE, 0xFF], 1) == Ok(-2) and I16.from_le_bytes([1, 2], U64.highest) == Err(OutOfBounds)
expect U64.append_le_bytes_to(0x010203, [7], 2) == Ok([7, 3, 2])

# Conversions.
expect I8.to_u128_try(-1) == Err(OutOfRange) and U128.highest.to_i128_try() == Err(OutOfRange)
expect U64.to_i8_try(127) == Ok(127) and U64.to_i8_try(128) == Err(OutOfRange) and I64.to_i8_try(-128) == Ok(-128)
expect I8.to_u64_wrap(-1) == U64.highest and U32.to_i16_wrap(0x1_8000) == I16.lowest
expect I64.lowest.to_dec() == -9223372036854775808.0 and U128.highest.to_dec_try() == Err(OutOfRange)
expect U64.highest.to_f32().to_str() == "1.8446744e19"

# Text.
expect ["-128", "127", "1e2", "0x7f", "-0"].map(I8.from_str) == [Ok(-128), Ok(127), Ok(100), Ok(127), Ok(0)]
expect ["-129", "128", "", "1.0", " 1"].all(|text| I8.from_str(text).is_err())
expect I128.from_str(I128.lowest.to_str()) == Ok(I128.lowest)
expect U8.from_int_digits([2, 5, 5]) == Ok(255) and U8.from_int_digits([2, 5, 6]) == Err(OutOfRange)
expect U8.from_int_digits([10]) == Err(OutOfRange)

# A type of our own can hand its literals to a builtin one.
Cents := { count : I64 }.{
	from_numeral : Numeral -> Try(Cents, [InvalidNumeral(Str)])
	from_numeral = |numeral| Dec.from_numeral(numeral).map_ok(|amount| { count: (amount * 100).to_i64_wrap() })
}

price : Cents
price = -70000.05

expect price.count == -7000005

expect [1.I8, 2, 3].map(|n| n.order_relative_to(2)) == [Before, Same, After]
expect U8.plus_overflows(255, 1) and U8.minus_overflows(0, 1) and I8.times_overflows(-128, -1) and !I8.times_overflows(-64, 2)

# A prefix is the longest that has a number's syntax, even if a shorter one would fit.
expect I8.from_str_prefix("-1_2.5") == Ok({ value: -12, rest: ".5" }) and U8.from_str_prefix("0xg") == Ok({ value: 0, rest: "xg" })
expect ["256,", "-1", "10e-1"].all(|text| U8.from_str_prefix(text) == Err(OutOfRange))
expect ["", " 1", "-", "é"].all(|text| U8.from_str_prefix(text) == Err(NotANumber))
expect U16.from_utf8_prefix(['2', 'e', '2', 0xFF]) == Ok({ value: 200, rest: [0xFF] })

# Up to eight digits are parsed in a word, and the characters next to the digits are not digits.
expect [0, 7, 90, 509, 1000, 98765, 999_999, 1_234_567, 99_999_999, 100_000_000].all(|n| U64.from_str(U64.to_str(n)) == Ok(n))
expect ["", "/", ":", "1/", "12:", "1 ", "1\u(0)", "é", "1234567:"].all(|text| U64.from_str(text) == Err(BadNumStr))
expect U8.from_str("00000255") == Ok(255) and U8.from_str("256") == Err(BadNumStr)
