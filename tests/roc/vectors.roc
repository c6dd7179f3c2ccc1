counting = U8x16.from_u128_bits(0x0F0E0D0C_0B0A0908_07060504_03020100)

mixed = I32x4.from_list([-2, -1, 70000, 3]) ?? I32x4.default()

expect counting.to_list() == List.from_iter(U8.until(0, 16)) and counting.sum_lanes() == 120
expect U8x16.load(counting.append_to([9]), 1) == Ok(counting) and U8x16.load(counting.append_to([]), 1).is_err()
expect counting.store(List.repeat(7, 17), 1) == Ok(counting.append_to([7])) and counting.store([], 0).is_err()
expect counting.table_lookup(counting.reverse_lanes().with_lane(0, 16)).to_list().take_first(3) == [0, 14, 13]
expect counting.concat_shift_bytes(U8x16.splat(99), 14).to_list().take_first(3) == [14, 15, 99]
expect counting.pairwise_plus_to_u16x8().to_list() == [1, 5, 9, 13, 17, 21, 25, 29]
expect counting.eq_lanes(U8x16.splat(2)).to_bitmask() == 4 and counting.eq_lanes(counting).all_lanes_set()

expect mixed.to_list() == [-2, -1, 70000, 3] and mixed.to_bitmask() == 3
expect mixed.interleave_hi(I32x4.splat(0)).to_list() == [70000, 0, 3, 0] and mixed.odd_lanes(mixed).to_list() == [-1, 3, -1, 3]
expect mixed.narrow_to_u16x8_saturated(mixed).to_list().take_first(4) == [0, 0, 65535, 3]
expect mixed.times_wide_hi(mixed).to_list() == [4900000000, 9] and mixed.shift_right_rounded_by(1).to_list() == [-1, 0, 35000, 2]
expect I16x8.splat(-32768).times_fixed_q15_saturated(I16x8.splat(-32768)) == I16x8.splat(32767)
expect I16x8.splat(-3).dot_pairs(I16x8.splat(5)) == I32x4.splat(-30)
expect U64x2.splat(3).carryless_times_lo(U64x2.splat(3)).to_u128_bits() == 5
expect Str.inspect(mixed) == "I32x4(-2, -1, 70000, 3)"

expect U32x4.load_units([9, 1, 2, 3, 4], 1).map_ok(U32x4.to_list) == Ok([1, 2, 3, 4])
expect U16x8.load_units(List.repeat(1, 8), 1) == Err(OutOfBounds)
