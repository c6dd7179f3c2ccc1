# types: U8 I8 U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	plus_wrap : Self, Self -> Self
	plus_wrap = |a, b| Primitive.add_wrap(a, b)

	minus_wrap : Self, Self -> Self
	minus_wrap = |a, b| Primitive.sub_wrap(a, b)

	times_wrap : Self, Self -> Self
	times_wrap = |a, b| Primitive.mul_wrap(a, b)

	plus_overflows : Self, Self -> Bool
	plus_overflows = |a, b| Primitive.add_overflows(a, b)

	minus_overflows : Self, Self -> Bool
	minus_overflows = |a, b| Primitive.sub_overflows(a, b)

	times_overflows : Self, Self -> Bool
	times_overflows = |a, b| Primitive.mul_overflows(a, b)

	times_try : Self, Self -> Try(Self, [Overflow])
	times_try = |a, b| if Primitive.mul_overflows(a, b) Err(Overflow) else Ok(Primitive.mul_wrap(a, b))

	times_saturated : Self, Self -> Self
	times_saturated = |a, b| times_try(a, b) ?? _limit((a < 0) != (b < 0))

	div_trunc_by : Self, Self -> Self
	div_trunc_by = |a, b| Primitive.div(a, b)

	div_floor_by : Self, Self -> Self
	div_floor_by = |a, b| _floor_quotient(a, b)

	div_ceil_by : Self, Self -> Self
	div_ceil_by = |a, b| {
		quotient = a // b
		remainder = a % b
		if remainder != 0 and (remainder < 0) == (b < 0) quotient + 1 else quotient
	}

	mod_by : Self, Self -> Self
	mod_by = |a, b| {
		remainder = a % b
		if remainder != 0 and (remainder < 0) != (b < 0) remainder.plus_wrap(b) else remainder
	}

	is_multiple_of : Self, Self -> Bool
	is_multiple_of = |a, b| if b == 0 a == 0 else a % b == 0

	is_even : Self -> Bool
	is_even = |n| n.bitwise_and(1) == 0

	is_odd : Self -> Bool
	is_odd = |n| n.bitwise_and(1) != 0

	pow : Self, Self -> Self
	pow = |base, exponent| pow_try(base, exponent) ?? crash "Integer exponentiation overflowed or gave a fraction"

	# Raises by repeated squaring. The exponent is not negative.
	_power : Self, Self -> Try(Self, [Overflow])
	_power = |base, exponent| {
		var $result = if exponent.is_odd() base else 1
		var $square = base
		var $bits = exponent.shr_wrap(1)
		while $bits != 0 {
			$square = times_try($square, $square)?
			if $bits.is_odd() {
				$result = times_try($result, $square)?
			}
			$bits = $bits.shr_wrap(1)
		}
		Ok($result)
	}

	to : Self, Self -> Iter(Self)
	to = |lower, upper| range_inclusive_to(lower, upper).iter()

	until : Self, Self -> Iter(Self)
	until = |lower, upper| range_exclusive_to(lower, upper).iter()

	# Bits.

	bitwise_and : Self, Self -> Self
	bitwise_and = |a, b| Primitive.bit_and(a, b)

	bitwise_or : Self, Self -> Self
	bitwise_or = |a, b| Primitive.bit_or(a, b)

	bitwise_xor : Self, Self -> Self
	bitwise_xor = |a, b| Primitive.bit_xor(a, b)

	bitwise_not : Self -> Self
	bitwise_not = |n| Primitive.bit_xor(n, Primitive.sub_wrap(0, 1))

	shl_wrap : Self, U8 -> Self
	shl_wrap = |n, count| Primitive.shl(n, _modulo_width(count))

	shr_wrap : Self, U8 -> Self
	shr_wrap = |n, count| Primitive.shr(n, _modulo_width(count))

	shr_zf_wrap : Self, U8 -> Self
	shr_zf_wrap = |n, count| Primitive.shr_zf(n, _modulo_width(count))

	_modulo_width : U8 -> Self
	_modulo_width = |count| Primitive.bit_and(Primitive.convert(count), Primitive.sub_wrap(Primitive.width(), 1))

	count_leading_zero_bits : Self -> U8
	count_leading_zero_bits = |n| Primitive.convert(Primitive.leading_zeros(n))

	count_trailing_zero_bits : Self -> U8
	count_trailing_zero_bits = |n| Primitive.convert(Primitive.trailing_zeros(n))

	count_one_bits : Self -> U8
	count_one_bits = |n| Primitive.convert(Primitive.count_ones(n))

	# Text and other types.

	# A `Syntax` of runtime/src/routines/number_token.rs.
	_syntax : U64
	_syntax = 0

	from_str : Str -> Try(Self, [BadNumStr])
	from_str = |text| {
		(is_valid, has_minus, magnitude) = Digits.parse_integer(text)
		largest = if has_minus U128.minus_wrap(0, Primitive.convert(lowest)) else Primitive.convert(highest)
		if is_valid and magnitude <= largest {
			Ok(Primitive.convert(if has_minus U128.minus_wrap(0, magnitude) else magnitude))
		} else {
			Err(BadNumStr)
		}
	}

	to_f32 : Self -> F32
	to_f32 = |n| Primitive.convert(n)

	# Converts to any integer type. The value fits if it survives the round trip and keeps its sign.
	_fit : Self -> Try(other, [OutOfRange])
	_fit = |n| {
		converted = Primitive.convert(n)
		same_sign = (n < 0) == Primitive.lt(converted, Primitive.convert(0.U8))
		if same_sign and n == Primitive.convert(converted) Ok(converted) else Err(OutOfRange)
	}
}

# types: U8 U16 U32 U64 U128
Self :: [Builtin].{
	div_try : Self, Self -> Try(Self, [DivByZero])
	div_try = |a, b| if b == 0 Err(DivByZero) else Ok(a // b)

	div_ceil_try : Self, Self -> Try(Self, [DivByZero])
	div_ceil_try = |a, b| if b == 0 Err(DivByZero) else Ok(div_ceil_by(a, b))

	pow_try : Self, Self -> Try(Self, [Overflow])
	pow_try = |base, exponent| _power(base, exponent)
}

# types: I8 I16 I32 I64 I128
Self :: [Builtin].{
	div_try : Self, Self -> Try(Self, [DivByZero, Overflow])
	div_try = |a, b| if b == 0 Err(DivByZero) else if a == lowest and b == -1 Err(Overflow) else Ok(a // b)

	div_ceil_try : Self, Self -> Try(Self, [DivByZero, Overflow])
	div_ceil_try = |a, b| Try.map_ok(div_try(a, b), |_| div_ceil_by(a, b))

	pow_try : Self, Self -> Try(Self, [Overflow, Underflow])
	pow_try = |base, exponent|
		if exponent >= 0 {
			_power(base, exponent)
		} else if base == 1 or base == -1 {
			Ok(if exponent.is_odd() base else 1)
		} else {
			Err(Underflow)
		}

	# The distance between two numbers, as the unsigned type of the same width.
	_distance : Self, Self -> unsigned
	_distance = |a, b| Primitive.convert(max(a, b).minus_wrap(min(a, b)))
}

# types: U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	from_le_bytes : List(U8), U64 -> Try(Self, [OutOfBounds])
	from_le_bytes = |bytes, start| {
		bits : Self
		bits = Primitive.width()
		size = U64.div_by(Primitive.convert(bits), 8)
		if start > bytes.len() or size > bytes.len() - start {
			return Err(OutOfBounds)
		}
		var $n = default()
		for index in 0..<size {
			byte = Primitive.list_get(bytes, start.plus_wrap(index))
			$n = $n.bitwise_or(shl_wrap(Primitive.convert(byte), index.to_u8_wrap() * 8))
		}
		Ok($n)
	}
}

# types: U64
Self :: [Builtin].{
	## Appends the lowest `count` bytes, least significant first.
	append_le_bytes_to : Self, List(U8), U8 -> Try(List(U8), [OutOfBounds])
	append_le_bytes_to = |n, bytes, count| {
		if count > 8 {
			return Err(OutOfBounds)
		}
		var $bytes = bytes
		for index in 0..<count {
			$bytes = $bytes.append(n.shr_wrap(index * 8).to_u8_wrap())
		}
		Ok($bytes)
	}
}

# types: U8 U16 U32 U64
Self :: [Builtin].{
	to_str : Self -> Str
	to_str = |n| Primitive.rt_u64_to_str(n.to_u64())
}

# types: I8 I16 I32 I64
Self :: [Builtin].{
	to_str : Self -> Str
	to_str = |n| Primitive.rt_i64_to_str(n.to_i64())
}

# types: U128
Self :: [Builtin].{
	to_str : Self -> Str
	to_str = |n| Primitive.rt_u128_to_str(n)
}

# types: I128
Self :: [Builtin].{
	to_str : Self -> Str
	to_str = |n| Primitive.rt_i128_to_str(n)
}

# types: I8
Self :: [Builtin].{
	abs_diff : Self, Self -> U8
	abs_diff = |a, b| _distance(a, b)
}

# types: I16
Self :: [Builtin].{
	abs_diff : Self, Self -> U16
	abs_diff = |a, b| _distance(a, b)
}

# types: I32
Self :: [Builtin].{
	abs_diff : Self, Self -> U32
	abs_diff = |a, b| _distance(a, b)
}

# types: I64
Self :: [Builtin].{
	abs_diff : Self, Self -> U64
	abs_diff = |a, b| _distance(a, b)
}

# types: I128
Self :: [Builtin].{
	abs_diff : Self, Self -> U128
	abs_diff = |a, b| _distance(a, b)
}
