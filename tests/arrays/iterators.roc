# Chains of iterators and of maps, none of which needs memory of its own. Arguments: n

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	var $xs = List.repeat(3.U64, n)
	var $total = (0..<n).iter().map(|x| x * x).keep_if(|x| x % 3 != 0).map(|x| x + n).sum()
	for x in $xs.iter().map(|x| x + 1).drop_first(2).take_first(n // 2) {
		$total = $total + x
	}
	for round in (0..=n).step_by(3).iter_rev() {
		xs = $xs
		$xs = xs.map(|x| x + round).map2(xs, |a, b| (a + b) % 1000)
		$total = $total + $xs.map(|x| x + 1).keep_if(|x| x > 4).sum()
	}
	echo!("${$total.to_str()}\n")
	Ok({})
}
