# PageRank on a random graph in compressed sparse rows.
# Arguments: node_count round_count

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

Graph : { starts : List(U64), sources : List(U32) }

generate_graph : U64 -> Graph
generate_graph = |node_count| {
	var $starts = [0]
	var $edge_count = 0
	for node in 0..<node_count {
		$edge_count = $edge_count + 1 + hash_index(node) % 24
		$starts = $starts.append($edge_count)
	}
	{ starts: $starts, sources: build_list($edge_count, |edge| (hash_index(node_count + edge) % node_count).to_u32_wrap()) }
}

update_ranks : Graph, List(F64) -> List(F64)
update_ranks = |graph, ranks| build_list(
	ranks.len(),
	|node| {
		var $sum = 0.0
		for edge in get_item(graph.starts, node)..<get_item(graph.starts, node + 1) {
			$sum = $sum + get_item(ranks, get_item(graph.sources, edge).to_u64())
		}
		0.15 + 0.068 * $sum
	},
)

run_benchmark : U64, U64 -> U64
run_benchmark = |node_count, round_count| {
	graph = generate_graph(node_count)
	var $ranks = List.repeat(1.0, node_count)
	for _ in 0..<round_count {
		$ranks = update_ranks(graph, $ranks)
	}
	$ranks.fold(0, |sum, rank| sum.plus_wrap(rank.to_bits()))
}

main! = |args| {
	node_count = U64.from_str(args.get(0)?)?
	round_count = U64.from_str(args.get(1)?)?
	echo!("${run_benchmark(node_count, round_count).to_str()}\n")
	Ok({})
}
