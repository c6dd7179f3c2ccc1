# The edit distance between every pair of some pseudo-random strings, a row at a time. Usage: main COUNT LENGTH

word : U64, U64 -> List(U8)
word = |id, length| {
	var $seed = id + 1
	var $letters = []
	for _ in 0..<(length + id % 7) {
		$seed = ($seed * 48271) % 2147483647
		$letters = $letters.append(($seed % 4).to_u8_wrap())
	}
	$letters
}

next_row : List(U64), U8, List(U8) -> List(U64)
next_row = |above, letter, other| {
	var $left = (above.first() ?? 0) + 1
	var $row = List.with_capacity(above.len()).append($left)
	for j in 0..<other.len() {
		diagonal = (above.get(j) ?? 0) + if (other.get(j) ?? 0) == letter 0 else 1
		$left = diagonal.min((above.get(j + 1) ?? 0) + 1).min($left + 1)
		$row = $row.append($left)
	}
	$row
}

distance : List(U8), List(U8) -> U64
distance = |a, b| {
	first = List.from_iter((0..=b.len()).iter())
	a.fold(first, |above, letter| next_row(above, letter, b)).last() ?? 0
}

main! = |args| {
	length = U64.from_str(args.get(1)?)?
	words = List.from_iter((0..<U64.from_str(args.get(0)?)?).iter().map(|id| word(id, length)))
	total = words.map(|a| words.map(|b| distance(a, b)).sum()).sum()
	echo!("${total.to_str()}\n")
	Ok({})
}
