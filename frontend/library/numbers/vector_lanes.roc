# Each vector's lane type, and the methods that belong to one vector alone.

# types: U8x16
Self :: { bits : U128 }.{
	Lane : U8

	_name : Str
	_name = "U8x16"

	to_u16x8_lo : Self -> U16x8
	to_u16x8_lo = |vector| U16x8._build(|index| Primitive.convert(vector.get_lane(index)))

	to_u16x8_hi : Self -> U16x8
	to_u16x8_hi = |vector| U16x8._build(|index| Primitive.convert(vector.get_lane(index + 8)))

	times_wide_lo : Self, Self -> U16x8
	times_wide_lo = |a, b| U16x8._map2(a.to_u16x8_lo(), b.to_u16x8_lo(), U16.times_wrap)

	times_wide_hi : Self, Self -> U16x8
	times_wide_hi = |a, b| U16x8._map2(a.to_u16x8_hi(), b.to_u16x8_hi(), U16.times_wrap)

	pairwise_plus_to_u16x8 : Self -> U16x8
	pairwise_plus_to_u16x8 = |vector|
		vector.even_lanes(vector).to_u16x8_lo().plus_wrap(vector.odd_lanes(vector).to_u16x8_lo())

	table_lookup : Self, Self -> Self
	table_lookup = |table, indices| _map(indices, |index| if index < 16 table.get_lane(index.to_u64()) else 0)

	concat_shift_bytes : Self, Self, U8 -> Self
	concat_shift_bytes = |low, high, count| _build(|index| _joined(low, high, index + count.to_u64()))

	sums_of_abs_diffs : Self, Self -> U64x2
	sums_of_abs_diffs = |a, b|
		U64x2._build(|half| a.abs_diff(b).to_list().sublist({ start: half * 8, len: 8 }).map(U8.to_u64).sum())

	dot_pairs_saturated : Self, I8x16 -> I16x8
	dot_pairs_saturated = |a, b| {
		product = |index| a.get_lane(index).to_i64() * b.get_lane(index).to_i64()
		I16x8._build(|index| Lanes.saturate(product(index * 2) + product(index * 2 + 1)))
	}

	iter_list : List(U8) -> { chunks : Iter(Self), tail : List(U8) }
	iter_list = |bytes| {
		chunks: U64.until(0, bytes.len() // 16).map(|chunk| _build(|at| Primitive.list_get(bytes, chunk * 16 + at))),
		tail: bytes.take_last(bytes.len() % 16),
	}
}

# types: I8x16
Self :: { bits : U128 }.{
	Lane : I8

	_name : Str
	_name = "I8x16"

	to_i16x8_lo : Self -> I16x8
	to_i16x8_lo = |vector| I16x8._build(|index| Primitive.convert(vector.get_lane(index)))

	to_i16x8_hi : Self -> I16x8
	to_i16x8_hi = |vector| I16x8._build(|index| Primitive.convert(vector.get_lane(index + 8)))

	times_wide_lo : Self, Self -> I16x8
	times_wide_lo = |a, b| I16x8._map2(a.to_i16x8_lo(), b.to_i16x8_lo(), I16.times_wrap)

	times_wide_hi : Self, Self -> I16x8
	times_wide_hi = |a, b| I16x8._map2(a.to_i16x8_hi(), b.to_i16x8_hi(), I16.times_wrap)

	pairwise_plus_to_i16x8 : Self -> I16x8
	pairwise_plus_to_i16x8 = |vector|
		vector.even_lanes(vector).to_i16x8_lo().plus_wrap(vector.odd_lanes(vector).to_i16x8_lo())
}

# types: U16x8
Self :: { bits : U128 }.{
	Lane : U16

	_name : Str
	_name = "U16x8"

	to_u32x4_lo : Self -> U32x4
	to_u32x4_lo = |vector| U32x4._build(|index| Primitive.convert(vector.get_lane(index)))

	to_u32x4_hi : Self -> U32x4
	to_u32x4_hi = |vector| U32x4._build(|index| Primitive.convert(vector.get_lane(index + 4)))

	times_wide_lo : Self, Self -> U32x4
	times_wide_lo = |a, b| U32x4._map2(a.to_u32x4_lo(), b.to_u32x4_lo(), U32.times_wrap)

	times_wide_hi : Self, Self -> U32x4
	times_wide_hi = |a, b| U32x4._map2(a.to_u32x4_hi(), b.to_u32x4_hi(), U32.times_wrap)

	pairwise_plus_to_u32x4 : Self -> U32x4
	pairwise_plus_to_u32x4 = |vector|
		vector.even_lanes(vector).to_u32x4_lo().plus_wrap(vector.odd_lanes(vector).to_u32x4_lo())

	narrow_to_u8x16_wrap : Self, Self -> U8x16
	narrow_to_u8x16_wrap = |a, b| U8x16._build(|index| Primitive.convert(_joined(a, b, index)))

	narrow_to_u8x16_saturated : Self, Self -> U8x16
	narrow_to_u8x16_saturated = |a, b| U8x16._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))
}

# types: I16x8
Self :: { bits : U128 }.{
	Lane : I16

	_name : Str
	_name = "I16x8"

	to_i32x4_lo : Self -> I32x4
	to_i32x4_lo = |vector| I32x4._build(|index| Primitive.convert(vector.get_lane(index)))

	to_i32x4_hi : Self -> I32x4
	to_i32x4_hi = |vector| I32x4._build(|index| Primitive.convert(vector.get_lane(index + 4)))

	times_wide_lo : Self, Self -> I32x4
	times_wide_lo = |a, b| I32x4._map2(a.to_i32x4_lo(), b.to_i32x4_lo(), I32.times_wrap)

	times_wide_hi : Self, Self -> I32x4
	times_wide_hi = |a, b| I32x4._map2(a.to_i32x4_hi(), b.to_i32x4_hi(), I32.times_wrap)

	pairwise_plus_to_i32x4 : Self -> I32x4
	pairwise_plus_to_i32x4 = |vector|
		vector.even_lanes(vector).to_i32x4_lo().plus_wrap(vector.odd_lanes(vector).to_i32x4_lo())

	narrow_to_u8x16_saturated : Self, Self -> U8x16
	narrow_to_u8x16_saturated = |a, b| U8x16._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))

	narrow_to_i8x16_saturated : Self, Self -> I8x16
	narrow_to_i8x16_saturated = |a, b| I8x16._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))

	times_fixed_q15_saturated : Self, Self -> Self
	times_fixed_q15_saturated = |a, b|
		_map2(a, b, |x, y| Lanes.saturate(Lanes.shift_rounded(x.to_i64() * y.to_i64(), 15)))

	dot_pairs : Self, Self -> I32x4
	dot_pairs = |a, b| {
		(low, high) = (a.times_wide_lo(b), a.times_wide_hi(b))
		low.even_lanes(high).plus_wrap(low.odd_lanes(high))
	}
}

# types: U32x4
Self :: { bits : U128 }.{
	Lane : U32

	_name : Str
	_name = "U32x4"

	to_u64x2_lo : Self -> U64x2
	to_u64x2_lo = |vector| U64x2._build(|index| Primitive.convert(vector.get_lane(index)))

	to_u64x2_hi : Self -> U64x2
	to_u64x2_hi = |vector| U64x2._build(|index| Primitive.convert(vector.get_lane(index + 2)))

	times_wide_lo : Self, Self -> U64x2
	times_wide_lo = |a, b| U64x2._map2(a.to_u64x2_lo(), b.to_u64x2_lo(), U64.times_wrap)

	times_wide_hi : Self, Self -> U64x2
	times_wide_hi = |a, b| U64x2._map2(a.to_u64x2_hi(), b.to_u64x2_hi(), U64.times_wrap)

	narrow_to_u16x8_wrap : Self, Self -> U16x8
	narrow_to_u16x8_wrap = |a, b| U16x8._build(|index| Primitive.convert(_joined(a, b, index)))

	narrow_to_u16x8_saturated : Self, Self -> U16x8
	narrow_to_u16x8_saturated = |a, b| U16x8._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))

	sum_lanes : Self -> U64
	sum_lanes = |vector| _sum(vector)
}

# types: I32x4
Self :: { bits : U128 }.{
	Lane : I32

	_name : Str
	_name = "I32x4"

	to_i64x2_lo : Self -> I64x2
	to_i64x2_lo = |vector| I64x2._build(|index| Primitive.convert(vector.get_lane(index)))

	to_i64x2_hi : Self -> I64x2
	to_i64x2_hi = |vector| I64x2._build(|index| Primitive.convert(vector.get_lane(index + 2)))

	times_wide_lo : Self, Self -> I64x2
	times_wide_lo = |a, b| I64x2._map2(a.to_i64x2_lo(), b.to_i64x2_lo(), I64.times_wrap)

	times_wide_hi : Self, Self -> I64x2
	times_wide_hi = |a, b| I64x2._map2(a.to_i64x2_hi(), b.to_i64x2_hi(), I64.times_wrap)

	narrow_to_u16x8_saturated : Self, Self -> U16x8
	narrow_to_u16x8_saturated = |a, b| U16x8._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))

	narrow_to_i16x8_saturated : Self, Self -> I16x8
	narrow_to_i16x8_saturated = |a, b| I16x8._build(|index| Lanes.saturate(_joined(a, b, index).to_i64()))

	sum_lanes : Self -> I64
	sum_lanes = |vector| _sum(vector)
}

# types: U64x2
Self :: { bits : U128 }.{
	Lane : U64

	_name : Str
	_name = "U64x2"

	narrow_to_u32x4_wrap : Self, Self -> U32x4
	narrow_to_u32x4_wrap = |a, b| U32x4._build(|index| Primitive.convert(_joined(a, b, index)))

	carryless_times_lo : Self, Self -> Self
	carryless_times_lo = |a, b| from_u128_bits(Lanes.carryless_times(a.get_lane(0), b.get_lane(0)))

	carryless_times_hi : Self, Self -> Self
	carryless_times_hi = |a, b| from_u128_bits(Lanes.carryless_times(a.get_lane(1), b.get_lane(1)))
}

# types: I64x2
Self :: { bits : U128 }.{
	Lane : I64

	_name : Str
	_name = "I64x2"
}
