# Long loops that fold integers in each way that can be cut into blocks, and in some that cannot.
# Arguments: n, and a term that may make the last sum overflow.
main! = |args| {
	n = U64.from_str(args.get(0)?)?
	large = U64.from_str(args.get(1)?)?
	xs = List.repeat(0.U8, n).map_with_index(|_, i| i.times_wrap(0x9E3779B97F4A7C15).shr_wrap(40).to_i32_wrap() - 9000000)
	var $bits = 0.U64
	var $odd = 1.U64
	var $count = 0.U64
	for i in 3..=n {
		$bits = $bits.bitwise_xor(i * i)
		$odd = $odd.times_wrap(2 * i + 1)
		if i % 3 == 0 {
			$count = $count + 1
		}
	}
	extremes = (xs.fold(I32.lowest, |most, x| most.max(x)), xs.fold(-5, |least, x| if x < least x else least))
	mask = xs.fold(-1.I32, |all, x| all.bitwise_and(x.bitwise_or(0x5555)))
	hash = xs.fold(7.I32, |so_far, x| so_far.times_wrap(31).plus_wrap(x))
	capped = xs.fold(0.I32, |sum, x| if sum > 1000 sum else sum.plus_wrap(x))
	echo!("${Str.inspect(($bits, $odd, $count, extremes, mask, hash, capped, xs.count_if(|x| x < 0)))}\n")
	echo!("${xs.fold(0.U64, |sum, x| sum + (if x < 0 large else 1)).to_str()}\n")
	Ok({})
}
