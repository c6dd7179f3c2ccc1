# Counts the cells of a grid in which circular waves from several sources add up to more than 1.
# Arguments: n source_count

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

run_benchmark : U64, U64 -> U64
run_benchmark = |n, source_count| {
	sources = build_list(source_count, |i| { x: sample_uniform(2 * i), y: sample_uniform(2 * i + 1) })
	compute_height = |index| {
		(x, y) = ((index % n).to_f64() / n.to_f64(), (index // n).to_f64() / n.to_f64())
		sources.map(|source| (60.0 * ((x - source.x) * (x - source.x) + (y - source.y) * (y - source.y)).sqrt()).sin()).sum()
	}
	build_list(n * n, compute_height).count_if(|height| height > 1.0)
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	source_count = U64.from_str(args.get(1)?)?
	echo!("${run_benchmark(n, source_count).to_str()}\n")
	Ok({})
}
