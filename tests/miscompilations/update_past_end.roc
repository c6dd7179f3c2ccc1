# Only the crash keeps the store in bounds, so a kernel must not read the old item before that test.
main! = |args| {
	var $items = List.repeat(1.U64, 40 + args.len())
	for index in 0..<(400000 + args.len()) {
		position = index.plus_wrap(args.len())
		old = $items.get(position) ?? crash "index out of bounds"
		$items = $items.set(position, old.plus_wrap(index)) ?? crash "index out of bounds"
	}
	echo!("${$items.sum().to_str()}\n")
	Ok({})
}
