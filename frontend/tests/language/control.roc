# Vars, loops and early exits.

first_even = |numbers| {
	var $seen = 0.U64
	for n in numbers {
		if n % 2 == 0 {
			return Ok(($seen, n))
		}
		$seen = $seen + 1
	}
	Err(NoneEven)
}

expect first_even([1, 3, 4, 6]) == Ok((2, 4))
expect first_even(Set.from_list([1, 3])) == Err(NoneEven)
expect first_even(5..=9) == Ok((1, 6))
expect first_even([1, 2, 3, 4].iter().keep_if(|n| n > 2)) == Ok((1, 4))

collect = |source| {
	var $items = []
	for item in source {
		$items = $items.append(item)
	}
	$items
}

expect collect((0.U8..<10).step_by(4)) == [0, 4, 8]
expect collect(3.I8..<3) == []
expect collect(0.5..<2) == [0.5, 1.5]
expect {
	var $count = 0.U64
	for _ in 250.U8..=255 {
		$count = $count + 1
	}
	for _ in 1.I8..=0 {
		$count = 0
	}
	$count == 6
}

expect {
	var $found = []
	for row in 1.U8..<4 {
		var $column = 0
		while True {
			$column = $column + 1
			if $column > row {
				break
			}
			$found = $found.append(row * 10 + $column)
		}
	}
	$found == [11, 21, 22, 31, 32, 33]
}

root : U64 -> U64
root = |n| {
	var $guess = 0
	while True {
		if $guess * $guess >= n {
			return $guess
		}
		$guess = $guess + 1
	}
}

expect root(49) == 7

sign = |n| {
	var $text : Str
	if n < 0 {
		$text = "minus"
	} else if n == 0 {
		return "zero"
	} else {
		$text = "plus"
	}
	$text
}

expect [-1, 0, 1].map(sign) == ["minus", "zero", "plus"]

# A function captures a copy of a var's value.
expect {
	var $n = 1
	n = $n
	named = || n
	anonymous = [|| n]
	$n = 2
	(named(), anonymous.map(|f| f()), $n) == (1, [1], 2)
}

expect {
	var $position = 0
	step = |n| ("word", n + 1)
	(word, $position) = step($position)
	(word, $position) == ("word", 1)
}

# Fields are evaluated in source order.
expect {
	var $n = 0
	record = {
		b: {
			$n = $n + 1
			$n
		},
		a: {
			$n = $n + 1
			$n
		},
	}
	record == { a: 2, b: 1 }
}

expect {
	var $calls = 0
	_ = False and {
		$calls = $calls + 1
		True
	}
	_ = Err({}) ?? {
		$calls = $calls + 10
		0
	}
	$calls == 10
}

total = |texts| {
	first = U8.from_str(texts.first()?) ? BadFirst
	last = U8.from_str(texts.last()?) ? |_| BadLast
	Ok(first + last)
}

expect total(["1", "2"]) == Ok(3)
expect total([]) == Err(ListWasEmpty)
expect total(["x"]) == Err(BadFirst(BadNumStr))
expect total(["1", "x"]) == Err(BadLast)
expect total(["4"])? == 8

# What a guard assigns lasts, even if the guard fails.
guarded = |value| {
	var $tried = []
	result = match value {
		Pair(0, _) => "zero"
		Pair(n, 1) | One(n) if {
			$tried = $tried.append("big")
			n > 5
		} => "big ${n.to_str()}"
		One(3) => "three"
		_ if {
			$tried = $tried.append("any")
			$tried.len() == 2
		} => "second"
		_ => "last"
	}
	(result, $tried)
}

expect guarded(Pair(0.U8, 1.U8)) == ("zero", [])
expect guarded(Pair(6.U8, 1.U8)) == ("big 6", ["big"])
expect guarded(One(3.U8)) == ("three", ["big"])
expect guarded(One(4.U8)) == ("second", ["big", "any"])
expect guarded(Pair(4.U8, 2.U8)) == ("last", ["any"])
