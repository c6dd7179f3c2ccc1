# A Dec is a count of attos, each 10^-18, in an I128.

# types: Dec
Self :: [Builtin].{
	e : Dec
	e = 2.718281828459045235

	pi : Dec
	pi = 3.141592653589793238

	tau : Dec
	tau = 6.283185307179586476

	to_attos : Dec -> I128
	to_attos = |n| Primitive.convert(n)

	from_attos : I128 -> Dec
	from_attos = |attos| Primitive.convert(attos)

	# Arithmetic.

	times : Dec, Dec -> Dec
	times = |a, b| _or_crash(Primitive.rt_dec_mul(a, b), "Decimal multiplication overflowed")

	times_saturated : Dec, Dec -> Dec
	times_saturated = |a, b| {
		(fits, product) = Primitive.rt_dec_mul(a, b)
		if fits product else _limit((a < 0) != (b < 0))
	}

	div_by : Dec, Dec -> Dec
	div_by = |a, b|
		if b == 0 crash "Division by zero" else _or_crash(Primitive.rt_dec_div(a, b), "Decimal division overflowed")

	div_trunc_by : Dec, Dec -> Dec
	div_trunc_by = |a, b| Primitive.mul(Primitive.div(a, b), 1)

	div_floor_by : Dec, Dec -> Dec
	div_floor_by = |a, b| Primitive.mul(_floor_quotient(a, b), 1)

	pow : Dec, Dec -> Dec
	pow = |base, exponent| _or_crash(Primitive.rt_dec_pow(base, exponent), "Decimal power is undefined or overflowed")

	_sqrt : Dec -> Dec
	_sqrt = |n| Primitive.rt_dec_sqrt(n)

	sin : Dec -> Dec
	sin = |angle| Primitive.rt_dec_sin(angle)

	cos : Dec -> Dec
	cos = |angle| Primitive.rt_dec_cos(angle)

	tan : Dec -> Dec
	tan = |angle| _or_crash(Primitive.rt_dec_tan(angle), "Decimal tangent overflowed")

	asin : Dec -> Dec
	asin = |n| _or_crash(Primitive.rt_dec_asin(n), "Decimal arcsine of a number outside -1 to 1")

	acos : Dec -> Dec
	acos = |n| _or_crash(Primitive.rt_dec_acos(n), "Decimal arccosine of a number outside -1 to 1")

	atan : Dec -> Dec
	atan = |n| Primitive.rt_dec_atan(n)

	atan2 : { x : Dec, y : Dec } -> Dec
	atan2 = |{ x, y }| Primitive.rt_dec_atan2(y, x)

	is_approx_eq : Dec, Dec, { rel : Dec, abs : Dec } -> Bool
	is_approx_eq = |a, b, tolerance| {
		if tolerance.rel < 0 or tolerance.rel > 1 or tolerance.abs < 0 {
			crash "is_approx_eq needs `rel` from 0 to 1, and an `abs` that is not negative"
		}
		magnitude = max(a, b).max(minus_saturated(0, min(a, b)))
		match max(a, b).minus_try(min(a, b)) {
			Ok(distance) => distance <= tolerance.abs or distance <= tolerance.rel * magnitude
			Err(_) => False
		}
	}

	_or_crash : (Bool, Dec), Str -> Dec
	_or_crash = |(succeeded, n), message| if succeeded n else crash message

	# Rounding. Only a result beyond `lowest` or `highest` overflows.

	trunc : Dec -> Dec
	trunc = |n| n - n % 1

	floor : Dec -> Dec
	floor = |n| floor_try(n) ?? crash "Dec.floor overflowed"

	floor_try : Dec -> Try(Dec, [Overflow])
	floor_try = |n| trunc(n).minus_try(if n % 1 < 0 1 else 0)

	ceiling : Dec -> Dec
	ceiling = |n| ceiling_try(n) ?? crash "Dec.ceiling overflowed"

	ceiling_try : Dec -> Try(Dec, [Overflow])
	ceiling_try = |n| trunc(n).plus_try(if n % 1 > 0 1 else 0)

	round : Dec -> Dec
	round = |n| round_try(n) ?? crash "Dec.round overflowed"

	round_try : Dec -> Try(Dec, [Overflow])
	round_try = |n| round_to_try(n, { step: 1, ties: AwayFromZero })

	round_to : Dec, { step : Dec, ties : [AwayFromZero, ToEven] } -> Dec
	round_to = |n, options| round_to_try(n, options) ?? crash "Dec.round_to overflowed"

	round_to_try : Dec, { step : Dec, ties : [AwayFromZero, ToEven] } -> Try(Dec, [Overflow])
	round_to_try = |n, { step, ties }| {
		if step <= 0 {
			crash "Dec.round_to needs a positive `step`"
		}
		remainder = n % step
		is_rounded_away = match abs(remainder).order_relative_to(step - abs(remainder)) {
			Before => False
			Same => ties == AwayFromZero or (to_attos(n) // to_attos(step)).is_odd()
			After => True
		}
		(n - remainder).plus_try(if !is_rounded_away 0 else if n < 0 negate(step) else step)
	}

	# Iterators. As in Roc, these do not know their lengths.

	to : Dec, Dec -> Iter(Dec)
	to = |lower, upper| range_iter(lower, upper, 1, Inclusive, To, Err(Unknown))

	until : Dec, Dec -> Iter(Dec)
	until = |lower, upper| range_iter(lower, upper, 1, Exclusive, To, Err(Unknown))

	# Text.

	to_str : Dec -> Str
	to_str = |n| Primitive.rt_dec_to_str(n)

	# A `Syntax` of runtime/src/routines/number_token.rs.
	_syntax : U64
	_syntax = 1

	from_str : Str -> Try(Dec, [BadNumStr])
	from_str = |text| {
		(is_valid, n) = Primitive.rt_parse_dec(text)
		if is_valid Ok(n) else Err(BadNumStr)
	}

	# Other number types.

	to_dec : Dec -> Dec
	to_dec = |n| n

	to_dec_try : Dec -> Try(Dec, _never_fails)
	to_dec_try = |n| Ok(n)

	to_i128 : Dec -> I128
	to_i128 = |n| to_attos(Primitive.div(n, 1))

	floor_to_i128 : Dec -> I128
	floor_to_i128 = |n| to_attos(_floor_quotient(n, 1))

	ceiling_to_i128 : Dec -> I128
	ceiling_to_i128 = |n| to_attos(n).div_ceil_by(to_attos(1))

	round_to_i128 : Dec -> I128
	round_to_i128 = |n| {
		fraction = n % 1
		to_i128(n) + to_i128(fraction + fraction)
	}

	_wrap : Dec -> integer
	_wrap = |n| Primitive.convert(to_i128(n))

	_truncate : Dec -> Try(integer, [OutOfRange])
	_truncate = |n| I128._fit(to_i128(n))

	_floor : Dec -> Try(integer, [OutOfRange])
	_floor = |n| I128._fit(floor_to_i128(n))

	_ceiling : Dec -> Try(integer, [OutOfRange])
	_ceiling = |n| I128._fit(ceiling_to_i128(n))

	_round : Dec -> Try(integer, [OutOfRange])
	_round = |n| I128._fit(round_to_i128(n))

	to_f64 : Dec -> F64
	to_f64 = |n| _to_float(n)

	to_f32_wrap : Dec -> F32
	to_f32_wrap = |n| _to_float(n)

	to_f32_try : Dec -> Try(F32, [OutOfRange])
	to_f32_try = |n| Ok(_to_float(n))

	# The scaled quotient has at least 68 bits, and its last one records any remainder, so it rounds once and correctly.
	_to_float : Dec -> float
	_to_float = |n| {
		magnitude = to_attos(n).abs_diff(0)
		shift = magnitude.count_leading_zero_bits()
		scaled = magnitude.shl_wrap(shift)
		one = to_attos(1).to_u128_wrap()
		quotient = (scaled // one).bitwise_or((scaled % one).min(1))
		float = Primitive.div(Primitive.convert(quotient), Primitive.convert(U128.shl_wrap(1, shift)))
		if n < 0 Primitive.neg(float) else float
	}
}

# types: U8 I8 U16 I16 U32 I32 U64 I64
Self :: [Builtin].{
	to_dec : Self -> Dec
	to_dec = |n| Dec.from_attos(n.to_i128().times_wrap(Dec.to_attos(1)))
}

# types: U128 I128
Self :: [Builtin].{
	to_dec_try : Self -> Try(Dec, [OutOfRange])
	to_dec_try = |n| Try.map_both(I128.times_try(_fit(n)?, Dec.to_attos(1)), Dec.from_attos, |_| OutOfRange)
}
