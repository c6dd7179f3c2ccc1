Shape := [Circle(F64), Square(F64), Line]

area : Shape -> F64
area = |shape| match shape {
	Circle(r) => r * r
}

pairs = |list| match list {
	[] => 0
	[(True, _), ..] => 1
	[(False, 0)] => 2
	[] => 3
}

unwrap = |Try.Ok(value)| Str.concat(value, "!")

parse = |text| {
	Ok(n) = U8.from_str(text)
	n
}

count = |items| {
	var $total = 0
	var $last : U8
	items.map(|item| {
		$total = $total + item
	})
}

maybe = |flag| {
	var $n : U8
	if flag {
		$n = 1
	}
	$n
}

stray = || { break }

quiet : Str -> {}
quiet = |text| echo!(text)

loud = |text| echo!(text)

grow = |n| {
	n = n + 1
	n
}

endless = |list| match list {
	Nil => 0
	Cons(_, rest) => 1 + endless(rest)
}
