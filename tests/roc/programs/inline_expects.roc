# The condition of this `expect` allocates and fails.

main! = |args| {
	expect List.repeat("", 1000 + args.len()).append("").sort_by(Str.count_utf8_bytes).is_empty()
	echo!("finished\n")
	Ok({})
}
