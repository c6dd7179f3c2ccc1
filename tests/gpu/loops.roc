# Long loops of each kind that a GPU runs. Arguments: the index of the item that overflows, if it is in the list.

main! = |args| {
	(overflow_index, count) = (U64.from_str(args.get(0)?)?, 300000)
	weights = [3.U64, 5, args.len()]
	var $items = List.from_iter((0..<count).iter().map(|i| if i == overflow_index U64.highest else i))
	for round in 0..<(args.len() + 3) {
		$items = $items.map_with_index(|item, i| item + (weights.get(i % 4) ?? round))
	}
	rows = List.from_iter((0..<(args.len() * 80)).iter().map(|row| List.from_iter((0..<(row % 5)).iter().map(|i| (row + i).to_f32()))))
	table = rows.map(|left| rows.map(|right| left.fold(0.5, |sum, x| right.fold(sum, |inner, y| inner + x * y))))
	checksum = table.fold(0.U32, |sum, row| row.fold(sum, |hash, x| hash.times_wrap(31).plus_wrap(x.to_bits())))
	echo!("${$items.fold(0.U64, |hash, item| hash.times_wrap(31).plus_wrap(item)).to_str()} ${checksum.to_str()}\n")
	Ok({})
}
