# One step crashes, a later one crashes sooner, and a still later one never ends. Arguments: n first

spin : U64, U64 -> U64
spin = |seed, rounds| {
	var $x = seed
	var $left = rounds
	while $left != 0 {
		$x = $x.times_wrap(6364136223846793005).plus_wrap(1).bitwise_xor($x.shr_wrap(9))
		$left = $left.minus_wrap(2)
	}
	$x
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	first = U64.from_str(args.get(1)?)?
	echo!("before\n")
	xs = List.repeat(0.U8, n).map_with_index(
		|_, i| {
			x = spin(i, if i == first 2000000 else if i > first + n // 2 1 else 200)
			if i == first and x != 0 crash "the first" else if i > first and i % 5 == 0 crash "a later one" else x
		},
	)
	echo!("${(xs.last() ?? 0).to_str()}\n")
	Ok({})
}
