# types: F32 F64
Self :: [Builtin].{
	e : Self
	e = 2.718281828459045235360287

	pi : Self
	pi = 3.141592653589793238462643

	tau : Self
	tau = 6.283185307179586476925287

	lowest : Self
	lowest = negate(highest)

	is_float_eq : Self, Self -> Bool
	is_float_eq = |a, b| a == b

	is_nan : Self -> Bool
	is_nan = |n| n != n

	is_infinite : Self -> Bool
	is_infinite = |n| abs(n) == infinity

	is_finite : Self -> Bool
	is_finite = |n| abs(n) < infinity

	is_approx_eq : Self, Self, { rel : Self, abs : Self } -> Bool
	is_approx_eq = |a, b, tolerance| {
		if !(tolerance.rel >= 0 and tolerance.rel <= 1 and tolerance.abs >= 0 and tolerance.abs < infinity) {
			crash "is_approx_eq needs `rel` from 0 to 1, and a finite `abs` that is not negative"
		}
		limit = tolerance.abs.max(tolerance.rel * abs(a).max(abs(b)))
		a == b or (is_finite(a) and is_finite(b) and abs(a - b) <= limit)
	}

	negate : Self -> Self
	negate = |n| Primitive.neg(n)

	abs : Self -> Self
	abs = |n| Primitive.abs(n)

	_sqrt : Self -> Self
	_sqrt = |n| Primitive.sqrt(n)

	div_trunc_by : Self, Self -> Self
	div_trunc_by = |a, b| Primitive.trunc(a / b)

	div_floor_by : Self, Self -> Self
	div_floor_by = |a, b| Primitive.floor(a / b)

	## The two zeros are equal, so they hash alike.
	to_hash : Self, Hasher -> Hasher
	to_hash = |n, hasher| hasher.write_u64(if n == 0 0 else to_bits(n).to_u64())

	# A `Syntax` of runtime/src/routines/number_token.rs.
	_syntax : U64
	_syntax = 2

	_parsed : (Bool, Self) -> Try(Self, [BadNumStr])
	_parsed = |(is_valid, n)| if is_valid Ok(n) else Err(BadNumStr)

	# Ranges. Rounding makes their length hard to know, and ends one whose step no longer advances it.
	# They cannot run backwards, so one with the direction `From` is empty.

	range_len_if_known : Self, Self, Self, [Exclusive, Inclusive] -> Try(U64, [Unknown])
	range_len_if_known = |lower, upper, step, upper_bound|
		if step <= 0 or upper < lower or (upper == lower and upper_bound == Exclusive) Ok(0) else Err(Unknown)

	range_iter : Self, Self, Self, [Exclusive, Inclusive], [To, From], Try(U64, [Unknown]) -> Iter(Self)
	range_iter = |lower, upper, step, upper_bound, direction, hint| {
		advance = |item| {
			is_inside = match upper_bound {
				Exclusive => item < upper
				Inclusive => item <= upper
			}
			following = item + step
			has_item = is_inside and step > 0 and direction == To
			if has_item Ok((item, if following > item following else nan)) else Err(NoMore)
		}
		Iter.custom(lower, hint, advance)
	}

	# Conversion to integers.

	_truncate : Self -> Try(integer, [OutOfRange])
	_truncate = |n| F64._fit(Primitive.trunc(n).to_f64())

	_floor : Self -> Try(integer, [OutOfRange])
	_floor = |n| F64._fit(Primitive.floor(n).to_f64())

	_ceiling : Self -> Try(integer, [OutOfRange])
	_ceiling = |n| F64._fit(Primitive.ceil(n).to_f64())

	_round : Self -> Try(integer, [OutOfRange])
	_round = |n| F64._fit(Primitive.round(n).to_f64())

	_wrap : Self -> integer
	_wrap = |n|
		if abs(n) < 9223372036854775808.0 {
			whole : I64
			whole = Primitive.convert(n)
			Primitive.convert(whole)
		} else {
			Primitive.convert(F64._low_bits(n.to_f64()))
		}
}

# types: F32
Self :: [Builtin].{
	highest : F32
	highest = from_bits(0x7F7F_FFFF)

	infinity : F32
	infinity = from_bits(0x7F80_0000)

	nan : F32
	nan = from_bits(0x7FC0_0000)

	from_bits : U32 -> F32
	from_bits = |bits| Primitive.bitcast(bits)

	to_bits : F32 -> U32
	to_bits = |n| if n.is_nan() 0x7FC0_0000 else Primitive.bitcast(n)

	to_str : F32 -> Str
	to_str = |n| Primitive.rt_f32_to_str(n)

	from_str : Str -> Try(F32, [BadNumStr])
	from_str = |text| _parsed(Primitive.rt_parse_f32(text))

	pow : F32, F32 -> F32
	pow = |base, exponent| Primitive.rt_f32_pow(base, exponent)

	sin : F32 -> F32
	sin = |n| Primitive.rt_f32_sin(n)

	cos : F32 -> F32
	cos = |n| Primitive.rt_f32_cos(n)

	tan : F32 -> F32
	tan = |n| Primitive.rt_f32_tan(n)

	asin : F32 -> F32
	asin = |n| Primitive.rt_f32_asin(n)

	acos : F32 -> F32
	acos = |n| Primitive.rt_f32_acos(n)

	atan : F32 -> F32
	atan = |n| Primitive.rt_f32_atan(n)

	atan2 : { x : F32, y : F32 } -> F32
	atan2 = |{ x, y }| Primitive.rt_f32_atan2(y, x)

	to_f32_wrap : F32 -> F32
	to_f32_wrap = |n| n

	to_f32_try : F32 -> Try(F32, _never_fails)
	to_f32_try = |n| Ok(n)

	to_f32 : F32 -> F32
	to_f32 = |n| n
}

# types: F64
Self :: [Builtin].{
	highest : F64
	highest = from_bits(0x7FEF_FFFF_FFFF_FFFF)

	infinity : F64
	infinity = from_bits(0x7FF0_0000_0000_0000)

	nan : F64
	nan = from_bits(0x7FF8_0000_0000_0000)

	from_bits : U64 -> F64
	from_bits = |bits| Primitive.bitcast(bits)

	to_bits : F64 -> U64
	to_bits = |n| if n.is_nan() 0x7FF8_0000_0000_0000 else Primitive.bitcast(n)

	to_str : F64 -> Str
	to_str = |n| Primitive.rt_f64_to_str(n)

	from_str : Str -> Try(F64, [BadNumStr])
	from_str = |text| _parsed(Primitive.rt_parse_f64(text))

	pow : F64, F64 -> F64
	pow = |base, exponent| Primitive.rt_f64_pow(base, exponent)

	sin : F64 -> F64
	sin = |n| Primitive.rt_f64_sin(n)

	cos : F64 -> F64
	cos = |n| Primitive.rt_f64_cos(n)

	tan : F64 -> F64
	tan = |n| Primitive.rt_f64_tan(n)

	asin : F64 -> F64
	asin = |n| Primitive.rt_f64_asin(n)

	acos : F64 -> F64
	acos = |n| Primitive.rt_f64_acos(n)

	atan : F64 -> F64
	atan = |n| Primitive.rt_f64_atan(n)

	atan2 : { x : F64, y : F64 } -> F64
	atan2 = |{ x, y }| Primitive.rt_f64_atan2(y, x)

	to_f64_wrap : F64 -> F64
	to_f64_wrap = |n| n

	to_f64_try : F64 -> Try(F64, _never_fails)
	to_f64_try = |n| Ok(n)

	to_f32_wrap : F64 -> F32
	to_f32_wrap = |n| Primitive.convert(n)

	to_f32_try : F64 -> Try(F32, [OutOfRange])
	to_f32_try = |n| if abs(n) <= F32.highest.to_f64() Ok(to_f32_wrap(n)) else Err(OutOfRange)

	# Converts a whole number. Both limits are powers of two, or zero, so they are exact.
	_fit : F64 -> Try(integer, [OutOfRange])
	_fit = |whole| {
		low : integer
		low = Primitive.lowest()
		high : integer
		high = Primitive.highest()
		beyond = F64.plus(Primitive.convert(high), 1)
		if whole >= Primitive.convert(low) and whole < beyond Ok(Primitive.convert(whole)) else Err(OutOfRange)
	}

	# The low 128 bits of a number whose magnitude is at least 2^63; zero for an infinity or NaN.
	_low_bits : F64 -> U128
	_low_bits = |n| {
		bits = to_bits(n)
		shift = bits.shr_wrap(52).bitwise_and(0x7FF) - 1075
		significand = bits.bitwise_and(0xF_FFFF_FFFF_FFFF).bitwise_or(0x10_0000_0000_0000).to_u128()
		magnitude = if shift < 128 significand.shl_wrap(shift.to_u8_wrap()) else 0
		if n < 0 U128.minus_wrap(0, magnitude) else magnitude
	}
}
