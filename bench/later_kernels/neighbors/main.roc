# Counts the pairs of points that lie within a distance, among every second point and those after it.
# Arguments: point_count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

# A deterministic value in [0, 1).
sample_uniform : U64 -> F64
sample_uniform = |i| hash_index(i).shr_wrap(11).to_f64() / 9007199254740992.0

get_item : List(a), U64 -> a
get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

run_benchmark : U64 -> U64
run_benchmark = |point_count| {
	xs = build_list(point_count, |i| sample_uniform(i).to_f32_wrap())
	ys = build_list(point_count, |i| sample_uniform(point_count + i).to_f32_wrap())
	var $count = 0
	for first in (0..<point_count).step_by(2) {
		for second in (first + 1)..<point_count {
			(dx, dy) = (get_item(xs, first) - get_item(xs, second), get_item(ys, first) - get_item(ys, second))
			if dx * dx + dy * dy < 0.01 {
				$count = $count + 1
			}
		}
	}
	$count
}

main! = |args| {
	point_count = U64.from_str(args.get(0)?)?
	echo!("${run_benchmark(point_count).to_str()}\n")
	Ok({})
}
