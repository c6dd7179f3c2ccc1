nest : a, U64 -> U64
nest = |value, depth| if depth == 0 0 else nest([value], depth - 1)

main! = |args| {
	echo!(nest("x", args.len()).to_str())
	Ok({})
}
