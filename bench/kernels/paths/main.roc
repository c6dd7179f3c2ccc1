# Shortest paths between all pairs of a dense graph (Floyd-Warshall), for several graphs.
# Arguments: n graphs

mix : U64 -> U64
mix = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

tabulate : U64, (U64 -> a) -> List(a)
tabulate = |n, f| List.repeat(0.U8, n).map_with_index(|_, i| f(i))

at : List(U32), U64 -> U32
at = |table, i| table.get(i) ?? crash "read outside the table"

shorten : List(U32), U64 -> List(U32)
shorten = |weights, n| {
	var $table = weights
	for via in 0..<n {
		for from in 0..<n {
			first_leg = at($table, from * n + via)
			for to in 0..<n {
				length = first_leg + at($table, via * n + to)
				if length < at($table, from * n + to) {
					$table = $table.set(from * n + to, length) ?? crash "write outside the table"
				}
			}
		}
	}
	$table
}

run : U64, U64 -> U64
run = |n, graphs| {
	var $total = 0.U64
	for graph in 0..<graphs {
		weights = tabulate(n * n, |i| (mix(graph * n * n + i) % 1000 + 1).to_u32_wrap())
		$total = shorten(weights, n).fold_with_index($total, |sum, length, i| sum.plus_wrap(length.to_u64() * (2 * i + 1)))
	}
	$total
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	graphs = U64.from_str(args.get(1)?)?
	echo!("${run(n, graphs).to_str()}\n")
	Ok({})
}
