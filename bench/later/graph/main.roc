# Build random dependency graphs in a Dict, and search each breadth-first. Usage: main GRAPH_COUNT NODE_COUNT SEED

Graph : Dict(U64, List(U64))

add_edge : Graph, U64, U64 -> Graph
add_edge = |graph, from, to| graph.insert(from, (graph.get(from) ?? []).append(to))

sum_distances : Graph, U64 -> U64
sum_distances = |graph, start| {
	var $seen = Set.single(start)
	var $frontier = [start]
	var $distance = 0.U64
	var $total = 0.U64
	while !$frontier.is_empty() {
		$total = $total + $distance * $frontier.len()
		var $next = []
		for neighbor in $frontier.join_map(|node| graph.get(node) ?? []) {
			if !$seen.contains(neighbor) {
				$seen = $seen.insert(neighbor)
				$next = $next.append(neighbor)
			}
		}
		$frontier = $next
		$distance = $distance + 1
	}
	$total
}

main! = |args| {
	node_count = U64.from_str(args.get(1)?)?
	var $seed = U64.from_str(args.get(2)?)?
	var $checksum = 0.U64
	for _ in 0..<U64.from_str(args.get(0)?)? {
		var $graph = Dict.empty()
		for _ in 0..<(node_count * 4) {
			$seed = $seed * 48271 % 2147483647
			$graph = add_edge($graph, $seed % node_count * 977, $seed // 4099 % node_count * 977)
		}
		for start in 0..<3.U64 {
			$checksum = ($checksum * 31 + sum_distances($graph, start * 977)) % 1000000007
		}
	}
	echo!("${$checksum.to_str()}\n")
	Ok({})
}
