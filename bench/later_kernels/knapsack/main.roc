# The 0/1 knapsack problem, by dynamic programming over capacities.
# Arguments: item_count capacity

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

add_item : List(I32), U64, I32 -> List(I32)
add_item = |best, weight, value| best.map_with_index(
	|without, capacity| if capacity < weight without else without.max(get_item(best, capacity - weight) + value),
)

run_benchmark : U64, U64 -> I32
run_benchmark = |item_count, capacity| {
	items = build_list(item_count, |i| { weight: 1 + hash_index(2 * i) % 500, value: (hash_index(2 * i + 1) % 1000).to_i32_wrap() })
	get_item(items.fold(List.repeat(0, capacity + 1), |best, item| add_item(best, item.weight, item.value)), capacity)
}

main! = |args| {
	item_count = U64.from_str(args.get(0)?)?
	capacity = U64.from_str(args.get(1)?)?
	echo!("${run_benchmark(item_count, capacity).to_str()}\n")
	Ok({})
}
