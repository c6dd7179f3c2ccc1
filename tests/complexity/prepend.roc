# `prepend` and `append` in turn on a unique list must take amortised constant time.
main! = |args| {
	var $numbers = []
	for index in 0..<(args.len() + 400_000) {
		$numbers = $numbers.prepend(index).append(index)
	}
	echo!("${$numbers.len().to_str()}\n")
	Ok({})
}
