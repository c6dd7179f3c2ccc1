# A map, an update in place, a table, and a sum whose terms have a loop of their own.
main! = |args| {
	n = args.len() + 300
	var $xs = List.repeat(0.U64, n).map_with_index(|_, i| i * i)
	for i in 0..<n {
		$xs = $xs.set(i, ($xs.get(i) ?? 0) + i) ?? $xs
	}
	xs = $xs
	table = xs.map(|x| xs.map(|y| x.bitwise_xor(y)))
	var $sum = 0.0.F64
	for i in 0..<n {
		var $y = i.to_f64()
		for _ in 0..<n {
			$y = $y * 0.5 + 1.0
		}
		$sum = $sum + $y
	}
	echo!("${((table.last() ?? []).get(7) ?? 0).to_str()} ${$sum.to_str()}\n")
	Ok({})
}
