# types: U8 I8 U16 I16 U32 I32 U64 I64 U128 I128 Dec F32 F64
Self :: [Builtin].{
	default : () -> Self
	default = || 0

	plus : Self, Self -> Self
	plus = |a, b| Primitive.add(a, b)

	minus : Self, Self -> Self
	minus = |a, b| Primitive.sub(a, b)

	rem_by : Self, Self -> Self
	rem_by = |a, b| Primitive.rem(a, b)

	is_eq : Self, Self -> Bool
	is_eq = |a, b| Primitive.eq(a, b)

	is_lt : Self, Self -> Bool
	is_lt = |a, b| Primitive.lt(a, b)

	is_lte : Self, Self -> Bool
	is_lte = |a, b| Primitive.lte(a, b)

	is_gt : Self, Self -> Bool
	is_gt = |a, b| Primitive.lt(b, a)

	is_gte : Self, Self -> Bool
	is_gte = |a, b| Primitive.lte(b, a)

	is_zero : Self -> Bool
	is_zero = |n| n == 0

	min : Self, Self -> Self
	min = |a, b| if a < b a else b

	max : Self, Self -> Self
	max = |a, b| if a > b a else b

	range_exclusive_to : Self, Self -> Range(Self)
	range_exclusive_to = |lower, upper| Range._new(lower, upper, 1, Exclusive, To)

	range_inclusive_to : Self, Self -> Range(Self)
	range_inclusive_to = |lower, upper| Range._new(lower, upper, 1, Inclusive, To)

	## Reads the longest prefix that has the syntax of `from_str`. If that does not fit, no shorter one is tried.
	from_str_prefix : Str -> Try({ value : Self, rest : Str }, [OutOfRange, NotANumber])
	from_str_prefix = |text| {
		len = Primitive.rt_str_number_len(text, _syntax)
		Ok({ value: _from_token(Str._until(text, len))?, rest: Str._from(text, len) })
	}

	from_utf8_prefix : List(U8) -> Try({ value : Self, rest : List(U8) }, [OutOfRange, NotANumber])
	from_utf8_prefix = |bytes| {
		len = Primitive.rt_utf8_number_len(bytes, _syntax)
		Ok({ value: _from_token(Primitive.str_from_list(bytes.take_first(len)))?, rest: bytes.drop_first(len) })
	}

	_from_token : Str -> Try(Self, [OutOfRange, NotANumber])
	_from_token = |token| Try.map_err(from_str(token), |_| if token.is_empty() NotANumber else OutOfRange)

	from_int_digits : List(U8) -> Try(Self, [OutOfRange])
	from_int_digits = |digits| Try.map_err(from_str(Digits.to_str(digits)), |_| OutOfRange)

	from_numeral : Numeral -> Try(Self, [InvalidNumeral(Str)])
	from_numeral = |numeral| {
		text = Numeral._to_str(numeral)
		Try.map_err(from_str(text), |_| InvalidNumeral("${text} does not fit this number type"))
	}
}

# types: U8 I8 U16 I16 U32 I32 U64 I64 U128 I128 F32 F64
Self :: [Builtin].{
	times : Self, Self -> Self
	times = |a, b| Primitive.mul(a, b)

	div_by : Self, Self -> Self
	div_by = |a, b| Primitive.div(a, b)

	to_f64 : Self -> F64
	to_f64 = |n| Primitive.convert(n)
}

# types: I8 I16 I32 I64 I128 Dec F32 F64
Self :: [Builtin].{
	is_negative : Self -> Bool
	is_negative = |n| n < 0

	is_positive : Self -> Bool
	is_positive = |n| n > 0
}

# types: U8 U16 U32 U64 U128 Dec F32 F64
Self :: [Builtin].{
	abs_diff : Self, Self -> Self
	abs_diff = |a, b| if a > b a - b else b - a
}

# types: Dec F32 F64
Self :: [Builtin].{
	sqrt_try : Self -> Try(Self, [SqrtOfNegative])
	sqrt_try = |n| if n < 0 Err(SqrtOfNegative) else Ok(_sqrt(n))

	sqrt : Self -> Self
	sqrt = |n| sqrt_try(n) ?? crash "Square root of a negative number"

	from_dec_digits : (List(U8), List(U8)) -> Try(Self, [OutOfRange])
	from_dec_digits = |(before, after)|
		Try.map_err(from_str("0${Digits.to_str(before)}.${Digits.to_str(after)}0"), |_| OutOfRange)
}
