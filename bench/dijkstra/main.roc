# Shortest paths in a pseudo-random sparse graph, with a leftist heap. Usage: main NODES SOURCES

Heap := [Empty, Node(U64, U64, U64, Heap, Heap)]

Edge : { to : U64, weight : U64 }

rank : Heap -> U64
rank = |heap| match heap {
	Empty => 0
	Node(r, _, _, _, _) => r
}

join : U64, U64, Heap, Heap -> Heap
join = |cost, node, a, b|
	if rank(a) >= rank(b) Node(rank(b) + 1, cost, node, a, b) else Node(rank(a) + 1, cost, node, b, a)

merge : Heap, Heap -> Heap
merge = |a, b| match (a, b) {
	(Empty, _) => b
	(_, Empty) => a
	(Node(_, ac, an, al, ar), Node(_, bc, bn, bl, br)) =>
		if ac <= bc join(ac, an, al, merge(ar, b)) else join(bc, bn, bl, merge(a, br))
}

graph : U64 -> List(List(Edge))
graph = |n| {
	var $seed = 1.U64
	var $nodes = []
	for node in 0..<n {
		var $edges = [{ to: (node + 1) % n, weight: 1000 }]
		for _ in 0..<(2 + node % 5) {
			$seed = ($seed * 48271) % 2147483647
			$edges = $edges.append({ to: $seed % n, weight: $seed // n % 100 + 1 })
		}
		$nodes = $nodes.append($edges)
	}
	$nodes
}

search : List(List(Edge)), List(U64), Heap -> List(U64)
search = |nodes, costs, heap| match heap {
	Empty => costs
	Node(_, cost, node, left, right) => {
		var $heap = merge(left, right)
		var $costs = costs
		if cost <= ($costs.get(node) ?? 0) {
			for { to, weight } in nodes.get(node) ?? [] {
				if cost + weight < ($costs.get(to) ?? 0) {
					$costs = $costs.set(to, cost + weight) ?? []
					$heap = merge(Node(1, cost + weight, to, Empty, Empty), $heap)
				}
			}
		}
		search(nodes, $costs, $heap)
	}
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	nodes = graph(n)
	var $total = 0.U64
	for source in 0..<U64.from_str(args.get(1)?)? {
		costs = List.repeat(1_000_000_000, n).set(source, 0)?
		$total = $total + search(nodes, costs, Node(1, 0, source, Empty, Empty)).sum()
	}
	echo!("${$total.to_str()}\n")
	Ok({})
}
