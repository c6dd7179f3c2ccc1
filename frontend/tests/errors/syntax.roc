first = [1 2]

text = "open

fine = |n| n + undefined

Stack :: List(U8).{
	push = |stack, n| {
		longer = stack.append(n, , 1)
		other = = longer
	}

	pop : Stack -> -> U8
	pop = |stack| stack.last()
}

unclosed = |n| {
	if n > 0 {
		1
	else {
		2
	}

expect match first { 1 -> 2 }
