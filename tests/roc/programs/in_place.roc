# Changes lists inside a List and a Dict, and a Set, for as many rounds as the argument says.

main! = |args| {
	rounds = U64.from_str(args.first()?)?
	var $lists = List.repeat([], 3)
	var $dict = Dict.empty()
	var $set = Set.empty()
	for n in 0..<rounds {
		$lists = $lists.update(n % 3, |list| List.append(list, n))?
		$dict = $dict.update(n % 3, |list| Ok((list ?? []).append(n))).insert(9, []).remove(9)
		$set = $set.insert(n).remove(n // 2)
	}
	echo!("${Str.inspect(($lists.join().len(), $dict.values().join().len(), $set.len()))}\n")
	Ok({})
}
