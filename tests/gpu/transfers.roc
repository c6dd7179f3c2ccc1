# The processor and a GPU take turns with one buffer of several chunks. Arguments: none.

add_index = |items, amount| items.map_with_index(|item, i| item.plus_wrap(i.times_wrap(amount)))

hash_items = |items| items.fold(0.U64, |hash, item| hash.times_wrap(31).plus_wrap(item))

main! = |args| {
	var $items = List.from_iter((0..<(args.len() + 700000)).iter().map(|i| i.times_wrap(i)))
	var $hashes = []
	for round in 1..<(args.len() + 4) {
		# One item is read, and one in another chunk is written.
		$items = add_index($items, round)
		$items = $items.set(round, $items.get(600000)?)?
		# A slice that starts and ends inside chunks is updated, and then outgrows its buffer.
		$items = add_index($items.drop_first(1001).drop_last(77), round)
		$items = add_index($items.concat(List.repeat(round, 100000)), round)
		# Threads fetch the same chunks at once: `sin` keeps this loop on the processor.
		waves = $items.map(|item| (item % 7).to_f64().sin().to_bits())
		# The buffer is shared, so the launch must leave it alone.
		$hashes = $hashes.concat([hash_items(add_index($items, 3)), hash_items(waves), hash_items($items)])
	}
	echo!("${Str.inspect($hashes)}\n")
	Ok({})
}
