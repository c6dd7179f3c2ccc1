# Var update calls, `continue`, and the names that start with `$`.

Counter := { next : U8 }.{
	take : Counter -> (U8, Counter)
	take = |{ next }| (next, { next: next + 1 })

	take_below : Counter, U8 -> Try((U8, Counter), [Exhausted])
	take_below = |counter, limit| if counter.next < limit Ok(counter.take()) else Err(Exhausted)
}

expect {
	var $list = [1]
	$list->append(2)
	for n in [3, 4] $list->append(n)
	if $list.len() > 2 {
		$list->set(0, 9)?
	}
	$list == [9, 2, 3, 4]
}
expect {
	var $counter = Counter.{ next: 5 }
	pair = ($counter->take(), $counter->take())
	pair == (5, 6) and $counter->take() + 1 == 8 and $counter.next == 8
}

take_two = |limit| {
	var $counter = Counter.{ next: 0 }
	first = $counter->take_below(limit)?
	second = $counter->take_below(limit) ? Second
	Ok([first, second, $counter.next])
}

expect [0, 1, 2].map(take_two) == [Err(Exhausted), Err(Second(Exhausted)), Ok([0, 1, 2])]

sum_odd = |items| {
	var $sum = 0.U8
	for item in items {
		if item % 2 == 0 continue
		$sum = $sum + item
	}
	$sum
}

expect [sum_odd([1, 2, 3]), sum_odd(1..<6), sum_odd(1..=6), sum_odd([2, 3, 4].iter().map(|n| n + 1))] == [4, 9, 9, 8]
expect {
	var $seen = []
	var $row = 0
	while $row < 3 {
		$row = $row + 1
		for column in 0..<3 {
			$seen->append(match column {
				1 => continue
				_ => $row * 10 + column
			})
		}
		if $row != 2 continue
		break
	}
	$seen == [10, 12, 20, 22]
}

expect! {
	var $sum = 0
	for! item in [1, 2, 3].iter() {
		$sum = $sum + item
	}
	for! item in [10, 20].iter().stream().map(|n| n + 1) {
		if item == 11 continue
		$sum = $sum + item
	}
	$sum == 27
}

expect {
	record = { $count: 1, count: 2, _$spare: 3 }
	{ var $count, .. } = record
	var _$unused = record._$spare
	$count = $count + record.$count
	before = $count
	{ $count, count } = { $count: 7, count: record.count }
	(before, $count, count) == (2, 7, 2)
}

# Fields are evaluated in source order.
expect {
	var $counter = Counter.{ next: 0 }
	record = { z: $counter->take(), a: $counter->take(), m: 9 }
	updated = { ..record, z: $counter->take(), a: $counter->take() }
	record == { a: 1, m: 9, z: 0 } and updated == { a: 3, m: 9, z: 2 }
}
expect [{ b: 1, a: 2 }].map(|record| record.a) == [2]

# An inline `expect` may have loops and vars of its own.
expect {
	expect {
		var $total = 0
		for n in [1, 2, 3] {
			if n == 3 break
			$total = $total + n
		}
		$total == 3
	}
	True
}
