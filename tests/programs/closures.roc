# A closure that captures, a list updated in place, and an early return.
first_above = |numbers, limit| {
	for number in numbers {
		if number > limit {
			return number
		}
	}
	limit
}

main! = |args| {
	step = args.len() + 2
	numbers = [1, 2, 3].map(|n| n * step).append(9)
	if first_above(numbers, 5) == 6 Ok({}) else Err(Exit(1))
}
