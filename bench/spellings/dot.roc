# A checked, signed dot product of 16-bit samples, in five spellings.
# Arguments: spelling n round_count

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

multiply : I16, I16 -> I64
multiply = |x, y| x.to_i64() * y.to_i64()

dot_with_for = |xs, ys, initial| {
	var $sum = initial
	for i in 0..<xs.len() {
		$sum = $sum + multiply(get_item(xs, i), get_item(ys, i))
	}
	$sum
}

dot_with_while = |xs, ys, initial| {
	var $state = { index: 0, sum: initial }
	while $state.index < xs.len() {
		$state = { index: $state.index + 1, sum: $state.sum + multiply(get_item(xs, $state.index), get_item(ys, $state.index)) }
	}
	$state.sum
}

dot_with_map = |xs, ys, initial| xs.map2(ys, multiply).fold(initial, |sum, term| sum + term)

dot_with_iterator = |xs, ys, initial| (0..<xs.len()).iter().map(|i| multiply(get_item(xs, i), get_item(ys, i))).fold(initial, |sum, term| sum + term)

dot_with_recursion = |xs, ys, index, sum| match xs.get(index) {
	Ok(x) => dot_with_recursion(xs, ys, index + 1, sum + multiply(x, get_item(ys, index)))
	Err(_) => sum
}

run_benchmark : U64, U64, U64 -> U64
run_benchmark = |spelling, n, round_count| {
	xs = build_list(n, |i| hash_index(i).to_i16_wrap())
	ys = build_list(n, |i| hash_index(n + i).to_i16_wrap())
	var $sum = 0.I64
	for _ in 0..<round_count {
		$sum = match spelling {
			0 => dot_with_for(xs, ys, $sum // 2)
			1 => dot_with_while(xs, ys, $sum // 2)
			2 => dot_with_map(xs, ys, $sum // 2)
			3 => dot_with_iterator(xs, ys, $sum // 2)
			_ => dot_with_recursion(xs, ys, 0, $sum // 2)
		}
	}
	$sum.to_u64_wrap()
}

main! = |args| {
	spelling = U64.from_str(args.get(0)?)?
	n = U64.from_str(args.get(1)?)?
	round_count = U64.from_str(args.get(2)?)?
	echo!("${run_benchmark(spelling, n, round_count).to_str()}\n")
	Ok({})
}
