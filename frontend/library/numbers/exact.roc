# What the integers and Dec share: to the primitives, a Dec is an integer too.

# types: U8 I8 U16 I16 U32 I32 U64 I64 U128 I128 Dec
Self :: [Builtin].{
	lowest : Self
	lowest = Primitive.lowest()

	highest : Self
	highest = Primitive.highest()

	order_relative_to : Self, Self -> [Before, Same, After]
	order_relative_to = |a, b| if a < b Before else if a == b Same else After

	plus_try : Self, Self -> Try(Self, [Overflow])
	plus_try = |a, b| if Primitive.add_overflows(a, b) Err(Overflow) else Ok(Primitive.add_wrap(a, b))

	minus_try : Self, Self -> Try(Self, [Overflow])
	minus_try = |a, b| if Primitive.sub_overflows(a, b) Err(Overflow) else Ok(Primitive.sub_wrap(a, b))

	plus_saturated : Self, Self -> Self
	plus_saturated = |a, b| plus_try(a, b) ?? _limit(b < 0)

	minus_saturated : Self, Self -> Self
	minus_saturated = |a, b| minus_try(a, b) ?? _limit(b >= 0)

	_limit : Bool -> Self
	_limit = |is_low| if is_low lowest else highest

	# The quotient of the underlying integers, rounded down.
	_floor_quotient : Self, Self -> Self
	_floor_quotient = |a, b| {
		quotient = Primitive.div(a, b)
		remainder = a % b
		if remainder != 0 and (remainder < 0) != (b < 0) quotient - Primitive.convert(1.U8) else quotient
	}

	to_hash : Self, Hasher -> Hasher
	to_hash = |n, hasher| {
		bits : Self
		bits = Primitive.width()
		is_wide = Primitive.convert(bits) == 128.U8
		if is_wide hasher.write_u128(Primitive.convert(n)) else hasher.write_u64(Primitive.convert(n))
	}

	# Ranges.

	range_exclusive_from : Self, Self -> Range(Self)
	range_exclusive_from = |upper, lower| Range._new(lower, upper, 1, Exclusive, From)

	range_inclusive_from : Self, Self -> Range(Self)
	range_inclusive_from = |upper, lower| Range._new(lower, upper, 1, Inclusive, From)

	range_len_if_known : Self, Self, Self, [Exclusive, Inclusive] -> Try(U64, [Unknown])
	range_len_if_known = |lower, upper, step, upper_bound| {
		_ = Primitive.inline()
		bits : Self
		bits = Primitive.width()
		match upper_bound {
			Exclusive if _is_unit(step) and Primitive.convert(bits) <= 64.U8 =>
				Ok(if upper <= lower 0 else U64.minus_wrap(Primitive.convert(upper), Primitive.convert(lower)))
			_ => match _steps_to_last(lower, upper, step, upper_bound) {
				Ok(steps) => if steps < U64.highest.to_u128() Ok(steps.to_u64_wrap().plus_wrap(1)) else Err(Unknown)
				Err(Empty) => Ok(0)
			}
		}
	}

	# Whether a step is the smallest. Once inlined, the bounds of such a range fold to a form that loop passes recognise.
	_is_unit : Self -> Bool
	_is_unit = |step| step == Primitive.convert(1.U8)

	range_iter : Self, Self, Self, [Exclusive, Inclusive], [To, From], Try(U64, [Unknown]) -> Iter(Self)
	range_iter = |lower, upper, step, upper_bound, direction, len_if_known| {
		(first, last, stride, is_empty) = _span({ lower, upper, step, upper_bound, direction, len_if_known })
		_walk(first, last, stride, is_empty, len_if_known)
	}

	# A range's first and last numbers, the wrapping step between them, and whether it is empty. A `for` counts with
	# these.
	_span : Range(Self) -> (Self, Self, Self, Bool)
	_span = |{ lower, upper, step, upper_bound, direction, .. }| {
		_ = Primitive.inline()
		(top, is_empty) = match upper_bound {
			Exclusive if _is_unit(step) => (Primitive.sub_wrap(upper, step), upper <= lower)
			Inclusive if _is_unit(step) => (upper, upper < lower)
			_ => {
				steps = _steps_to_last(lower, upper, step, upper_bound)
				(Primitive.add_wrap(lower, Primitive.mul_wrap(Primitive.convert(steps ?? 0), step)), Try.is_err(steps))
			}
		}
		match direction {
			To => (lower, top, step, is_empty)
			From => (top, lower, Primitive.sub_wrap(0, step), is_empty)
		}
	}

	# How many steps lead from `lower` to the range's highest number. Any such count fits a U128.
	_steps_to_last : Self, Self, Self, [Exclusive, Inclusive] -> Try(U128, [Empty])
	_steps_to_last = |lower, upper, step, upper_bound| {
		(is_empty, excluded) = match upper_bound {
			Exclusive => (upper <= lower, 1.U128)
			Inclusive => (upper < lower, 0.U128)
		}
		if is_empty or step <= 0 {
			return Err(Empty)
		}
		distance = U128.minus_wrap(Primitive.convert(upper), Primitive.convert(lower))
		Ok(U128.div_by(distance.minus_wrap(excluded), Primitive.convert(step)))
	}

	# Stopping at the last number, rather than beyond it, lets a range end at the type's limit.
	_walk : Self, Self, Self, Bool, Try(U64, [Unknown]) -> Iter(Self)
	_walk = |item, last, stride, is_done, hint| {
		hint,
		step: |_| if is_done {
			Done
		} else {
			rest = _walk(Primitive.add_wrap(item, stride), last, stride, item == last, LengthHint.minus(hint, 1))
			One({ item, rest })
		},
	}
}

# types: I8 I16 I32 I64 I128 Dec
Self :: [Builtin].{
	negate : Self -> Self
	negate = |n| Primitive.sub(0, n)

	abs : Self -> Self
	abs = |n| {
		# Only the lowest value overflows, so negating first leaves no branch on the sign.
		negated = negate(n)
		if negated < 0 n else negated
	}
}
