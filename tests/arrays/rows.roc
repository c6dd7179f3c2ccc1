# Updates each row of a table that nothing else holds, and then of one that something does.

touch : List(List(U64)) -> List(List(U64))
touch = |table| table.map(|row| row.append(row.len()))

main! = |args| {
	table = touch(List.repeat(0.U64, args.len() + 20).map(|x| List.with_capacity(4).append(x)))
	again = if args.is_empty() [] else touch(table)
	echo!("${table.join().sum().to_str()} ${again.join().sum().to_str()}\n")
	Ok({})
}
