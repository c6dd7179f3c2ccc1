# A box filter by way of a summed-area table, applied to its own output.
# Arguments: n radius round_count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

get_item : List(a), U64 -> a
get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

## Item `y * (n + 1) + x` is the sum of the pixels above row `y` and left of column `x`.
build_table : List(U8), U64 -> List(U32)
build_table = |pixels, n| {
	var $table = List.repeat(0, (n + 1) * (n + 1))
	for y in 0..<n {
		var $row_sum = 0
		for x in 0..<n {
			$row_sum = $row_sum + get_item(pixels, y * n + x).to_u32()
			above = get_item($table, y * (n + 1) + x + 1)
			$table = $table.set((y + 1) * (n + 1) + x + 1, above + $row_sum) ?? crash "index exceeds table.len()"
		}
	}
	$table
}

filter_image : List(U8), U64, U64 -> List(U8)
filter_image = |pixels, n, radius| {
	table = build_table(pixels, n)
	get_sum = |x, y| get_item(table, y * (n + 1) + x)
	pixels.map_with_index(
		|pixel, index| {
			(x, y) = (index % n, index // n)
			(left, right) = (x.minus_saturated(radius), (x + radius + 1).min(n))
			(top, bottom) = (y.minus_saturated(radius), (y + radius + 1).min(n))
			sum = (get_sum(right, bottom) - get_sum(left, bottom)) - (get_sum(right, top) - get_sum(left, top))
			pixel.plus_wrap(sum.shr_wrap(4).to_u8_wrap())
		},
	)
}

run_benchmark : U64, U64, U64 -> U64
run_benchmark = |n, radius, round_count| {
	var $pixels = build_list(n * n, |i| hash_index(i).to_u8_wrap())
	for _ in 0..<round_count {
		$pixels = filter_image($pixels, n, radius)
	}
	$pixels.map(|pixel| pixel.to_u64()).sum()
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	radius = U64.from_str(args.get(1)?)?
	round_count = U64.from_str(args.get(2)?)?
	echo!("${run_benchmark(n, radius, round_count).to_str()}\n")
	Ok({})
}
