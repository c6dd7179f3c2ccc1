## Arithmetic on the number of items that an iterator or a stream has left.
LengthHint :: [].{
	map : Try(U64, [Unknown]), (U64 -> U64) -> Try(U64, [Unknown])
	map = |hint, change| match hint {
		Ok(count) => Ok(change(count))
		Err(_) => Err(Unknown)
	}

	minus : Try(U64, [Unknown]), U64 -> Try(U64, [Unknown])
	minus = |hint, taken| map(hint, |count| count.minus_saturated(taken))

	plus : Try(U64, [Unknown]), Try(U64, [Unknown]) -> Try(U64, [Unknown])
	plus = |first, second| match (first, second) {
		(Ok(a), Ok(b)) if !a.plus_overflows(b) => Ok(a + b)
		_ => Err(Unknown)
	}

	## The hint of a sequence that is cut off after `limit` items.
	clamp : Try(U64, [Unknown]), U64 -> Try(U64, [Unknown])
	clamp = |hint, limit| match hint {
		Ok(count) => Ok(limit.min(count))
		Err(Unknown) => if limit == 0 Ok(0) else Err(Unknown)
	}
}
