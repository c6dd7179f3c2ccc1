# Greets, and sums the squares of the first few numbers.
main! = |_args| {
	squares = [1, 2, 3, 4].map(|n| n * n)
	total : U64
	total = squares.sum()
	echo!("Hello from Terrace: ${Str.inspect(squares)} sum to ${total.to_str()}\n")
	Ok({})
}
