# Vectors of 128 bits, with lane 0 in the lowest bits. They are computed one lane at a time.

# types: U8x16 I8x16 U16x8 I16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	is_eq : _

	to_hash : _

	default : () -> Self
	default = || from_u128_bits(0)

	from_u128_bits : U128 -> Self
	from_u128_bits = |bits| Self.{ bits: bits }

	to_u128_bits : Self -> U128
	to_u128_bits = |vector| vector.bits

	_count : U64
	_count = Lanes.count(Lane.default())

	_build : (U64 -> Lane) -> Self
	_build = |lane_at| from_u128_bits(Lanes.build(lane_at))

	_map : Self, (Lane -> Lane) -> Self
	_map = |vector, change| _build(|index| change(vector.get_lane(index)))

	_map2 : Self, Self, (Lane, Lane -> Lane) -> Self
	_map2 = |a, b, combine| _build(|index| combine(a.get_lane(index), b.get_lane(index)))

	# Sets every bit of the lanes where the test holds.
	_mask : Self, Self, (Lane, Lane -> Bool) -> Self
	_mask = |a, b, predicate| _map2(a, b, |x, y| if predicate(x, y) Lane.bitwise_not(0) else 0)

	# A lane of `a` followed by `b`.
	_joined : Self, Self, U64 -> Lane
	_joined = |a, b, index| if index < _count a.get_lane(index) else b.get_lane(index - _count)

	splat : Lane -> Self
	splat = |lane| _build(|_| lane)

	get_lane : Self, U64 -> Lane
	get_lane = |vector, index| Lanes.get(vector.bits, _checked(index))

	with_lane : Self, U64, Lane -> Self
	with_lane = |vector, index, lane| _build(|at| if at == _checked(index) lane else vector.get_lane(at))

	_checked : U64 -> U64
	_checked = |index| if index < _count index else crash "Lane index out of range"

	broadcast_lane : Self, U64 -> Self
	broadcast_lane = |vector, index| splat(vector.get_lane(index))

	to_list : Self -> List(Lane)
	to_list = |vector| List.from_iter(U64.until(0, _count).map(|index| vector.get_lane(index)))

	from_list : List(Lane) -> Try(Self, [WrongLength])
	from_list = |lanes|
		if lanes.len() == _count Ok(_build(|index| Primitive.list_get(lanes, index))) else Err(WrongLength)

	to_inspect : Self -> Str
	to_inspect = |vector| "${_name}(${Str.join_with(vector.to_list().map(Lane.to_str), ", ")})"

	load : List(U8), U64 -> Try(Self, [OutOfBounds])
	load = |bytes, start| Try.map_ok(U128.from_le_bytes(bytes, start), from_u128_bits)

	store : Self, List(U8), U64 -> Try(List(U8), [OutOfBounds])
	store = |vector, bytes, start|
		List.from_iter(U64.until(0, 16))
			.fold_try(bytes, |out, index| out.set(start.plus_saturated(index), Lanes.get(vector.bits, index)))

	append_to : Self, List(U8) -> List(U8)
	append_to = |vector, bytes| U64.until(0, 16).fold(bytes, |out, index| out.append(Lanes.get(vector.bits, index)))

	plus_wrap : Self, Self -> Self
	plus_wrap = |a, b| _map2(a, b, Lane.plus_wrap)

	minus_wrap : Self, Self -> Self
	minus_wrap = |a, b| _map2(a, b, Lane.minus_wrap)

	bitwise_and : Self, Self -> Self
	bitwise_and = |a, b| from_u128_bits(a.bits.bitwise_and(b.bits))

	bitwise_or : Self, Self -> Self
	bitwise_or = |a, b| from_u128_bits(a.bits.bitwise_or(b.bits))

	bitwise_xor : Self, Self -> Self
	bitwise_xor = |a, b| from_u128_bits(a.bits.bitwise_xor(b.bits))

	bitwise_not : Self -> Self
	bitwise_not = |vector| from_u128_bits(vector.bits.bitwise_not())

	bit_select : Self, Self, Self -> Self
	bit_select = |mask, if_set, if_clear| mask.bitwise_and(if_set).bitwise_or(mask.bitwise_not().bitwise_and(if_clear))

	shl_wrap : Self, U8 -> Self
	shl_wrap = |vector, count| _map(vector, |lane| lane.shl_wrap(count))

	shr_wrap : Self, U8 -> Self
	shr_wrap = |vector, count| _map(vector, |lane| lane.shr_wrap(count))

	shr_zf_wrap : Self, U8 -> Self
	shr_zf_wrap = |vector, count| _map(vector, |lane| lane.shr_zf_wrap(count))

	eq_lanes : Self, Self -> Self
	eq_lanes = |a, b| _mask(a, b, Lane.is_eq)

	_top_bits : Self -> U16
	_top_bits = |vector|
		vector.to_list().fold_rev(0.U16, |lane, mask| mask * 2 + (if lane.count_leading_zero_bits() == 0 1 else 0))

	any_lanes_set : Self -> Bool
	any_lanes_set = |vector| _top_bits(vector) != 0

	all_lanes_set : Self -> Bool
	all_lanes_set = |vector| _top_bits(vector.bitwise_not()) == 0

	interleave_lo : Self, Self -> Self
	interleave_lo = |a, b| _build(|index| _joined(a, b, index % 2 * _count + index // 2))

	interleave_hi : Self, Self -> Self
	interleave_hi = |a, b| _build(|index| _joined(a, b, index % 2 * _count + (index + _count) // 2))

	reverse_lanes : Self -> Self
	reverse_lanes = |vector| _build(|index| vector.get_lane(_count - 1 - index))

	_sum : Self -> sum
	_sum = |vector| Primitive.convert(vector.to_list().map(Lane.to_i128).sum())
}

# types: U8x16 I8x16 U16x8 I16x8 U32x4 I32x4
Self :: { bits : U128 }.{
	min : Self, Self -> Self
	min = |a, b| _map2(a, b, Lane.min)

	max : Self, Self -> Self
	max = |a, b| _map2(a, b, Lane.max)

	even_lanes : Self, Self -> Self
	even_lanes = |a, b| _build(|index| _joined(a, b, index * 2))

	odd_lanes : Self, Self -> Self
	odd_lanes = |a, b| _build(|index| _joined(a, b, index * 2 + 1))
}

# types: U8x16 I8x16 U16x8 I16x8 U32x4 I32x4 I64x2
Self :: { bits : U128 }.{
	gt_lanes : Self, Self -> Self
	gt_lanes = |a, b| _mask(a, b, Lane.is_gt)

	gte_lanes : Self, Self -> Self
	gte_lanes = |a, b| _mask(a, b, Lane.is_gte)

	lt_lanes : Self, Self -> Self
	lt_lanes = |a, b| _mask(a, b, Lane.is_lt)

	lte_lanes : Self, Self -> Self
	lte_lanes = |a, b| _mask(a, b, Lane.is_lte)

	to_u64x2_bits : Self -> U64x2
	to_u64x2_bits = |vector| U64x2.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 U16x8 I16x8
Self :: { bits : U128 }.{
	plus_saturated : Self, Self -> Self
	plus_saturated = |a, b| _map2(a, b, Lane.plus_saturated)

	minus_saturated : Self, Self -> Self
	minus_saturated = |a, b| _map2(a, b, Lane.minus_saturated)
}

# types: U16x8 I16x8 U32x4 I32x4
Self :: { bits : U128 }.{
	times_wrap : Self, Self -> Self
	times_wrap = |a, b| _map2(a, b, Lane.times_wrap)
}

# types: I8x16 I16x8 I32x4 I64x2
Self :: { bits : U128 }.{
	negate_wrap : Self -> Self
	negate_wrap = |vector| default().minus_wrap(vector)
}

# types: I8x16 I16x8 I32x4
Self :: { bits : U128 }.{
	abs_wrap : Self -> Self
	abs_wrap = |vector| vector.max(vector.negate_wrap())
}

# types: U8x16 U16x8
Self :: { bits : U128 }.{
	abs_diff : Self, Self -> Self
	abs_diff = |a, b| _map2(a, b, Lane.abs_diff)

	avg_rounded : Self, Self -> Self
	avg_rounded = |a, b| _map2(a, b, |x, y| x.bitwise_or(y) - x.bitwise_xor(y) // 2)

	sum_lanes : Self -> U32
	sum_lanes = |vector| _sum(vector)
}

# types: I8x16 I16x8
Self :: { bits : U128 }.{
	sum_lanes : Self -> I32
	sum_lanes = |vector| _sum(vector)
}

# types: U64x2 I64x2
Self :: { bits : U128 }.{
	sum_lanes_wrap : Self -> Lane
	sum_lanes_wrap = |vector| _sum(vector)
}

# types: U8x16 I8x16
Self :: { bits : U128 }.{
	to_bitmask : Self -> U16
	to_bitmask = |vector| _top_bits(vector)
}

# types: U16x8 I16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_bitmask : Self -> U8
	to_bitmask = |vector| _top_bits(vector).to_u8_wrap()
}

# types: U16x8 I16x8
Self :: { bits : U128 }.{
	times_high : Self, Self -> Self
	times_high = |a, b| _map2(a, b, |x, y| Primitive.convert((x.to_i64() * y.to_i64()).shr_wrap(16)))
}

# types: I16x8 I32x4
Self :: { bits : U128 }.{
	shift_right_rounded_by : Self, U8 -> Self
	shift_right_rounded_by = |vector, count|
		_map(vector, |lane| Primitive.convert(Lanes.shift_rounded(lane.to_i64(), count)))
}

# types: I8x16 U16x8 I16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_u8x16_bits : Self -> U8x16
	to_u8x16_bits = |vector| U8x16.from_u128_bits(vector.bits)
}

# types: U8x16 U16x8 I16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_i8x16_bits : Self -> I8x16
	to_i8x16_bits = |vector| I8x16.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 I16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_u16x8_bits : Self -> U16x8
	to_u16x8_bits = |vector| U16x8.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 U16x8 U32x4 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_i16x8_bits : Self -> I16x8
	to_i16x8_bits = |vector| I16x8.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 U16x8 I16x8 I32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_u32x4_bits : Self -> U32x4
	to_u32x4_bits = |vector| U32x4.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 U16x8 I16x8 U32x4 U64x2 I64x2
Self :: { bits : U128 }.{
	to_i32x4_bits : Self -> I32x4
	to_i32x4_bits = |vector| I32x4.from_u128_bits(vector.bits)
}

# types: U8x16 I8x16 U16x8 I16x8 U32x4 I32x4 U64x2
Self :: { bits : U128 }.{
	to_i64x2_bits : Self -> I64x2
	to_i64x2_bits = |vector| I64x2.from_u128_bits(vector.bits)
}

# types: U16x8 U32x4
Self :: { bits : U128 }.{
	load_units : List(Lane), U64 -> Try(Self, [OutOfBounds])
	load_units = |units, start| Try.map_err(from_list(units.sublist({ start, len: _count })), |_| OutOfBounds)
}
