digits : List(U8)
digits = [0, 1, 2, 3, 4]

long = "a string too long to be stored inline"

# Reading and bounds.
expect (digits.get(4), digits.get(5), digits.get_wrap(7)) == (Ok(4), Err(OutOfBounds), Ok(2))
expect digits.clear().first() == Err(ListWasEmpty) and digits.last() == Ok(4)
expect digits.sublist({ start: 3, len: U64.highest }) == [3, 4] and digits.sublist({ start: U64.highest, len: 2 }) == []
expect (digits.take_last(2), digits.take_last(9), digits.drop_last(9)) == ([3, 4], digits, [])

# Changing.
expect U64.to(0, 5).map(|at| digits.insert(at, 9).map_ok(|list| list.drop_at(at))).fold(Bool.True, |all, got| all and got == Ok(digits))
expect digits.insert(2, 9) == Ok([0, 1, 9, 2, 3, 4]) and digits.insert(6, 9) == Err(OutOfBounds)
expect digits.drop_swap(1) == [0, 4, 2, 3] and digits.drop_swap(5) == digits
expect digits.replace(1, 7) == Ok({ list: [0, 7, 2, 3, 4], prev: 1 })
expect [long, "b", "c"].update(0, |text| text.concat("!")) == Ok(["${long}!", "b", "c"])
expect [[1.U8]].update(0, |inner| inner.append(2)) == Ok([[1, 2]]) and digits.update(5, |n| n) == Err(OutOfBounds)
expect digits.append_range_within(3, 5) == Ok([0, 1, 2, 3, 4, 3, 4, 3, 4, 3]) and digits.append_range_within(5, 1).is_err()
expect digits.copy_range_within(1, 0, 3) == Ok([0, 0, 1, 2, 4]) and digits.copy_range_within(0, 2, 3) == Ok([2, 3, 4, 3, 4])
expect digits.copy_range_within(3, 0, 3) == Err(OutOfBounds)
expect digits.rev() == [4, 3, 2, 1, 0] and digits.prepend(9).take_first(2) == [9, 0]
expect ["a", "b"].intersperse(long) == ["a", long, "b"] and [[long], [], ["b"]].join() == [long, "b"]
expect List.repeat(long, 1000).count_if(|text| text == long) == 1000 and List.repeat(1.U8, 0) == []

# Mapping and folding.
expect List.map3(digits, [10.U8, 20], digits, |a, b, c| a + b + c) == [10, 22]
expect ["1", "x", "3"].keep_oks(U8.from_str) == [1, 3] and ["1", "x"].keep_errs(U8.from_str) == [BadNumStr]
expect ["1", "2"].map_try(U8.from_str) == Ok([1, 2]) and ["1", "x"].map_try(U8.from_str) == Err(BadNumStr)
expect digits.keep_if_try(|n| if n < 9 Ok(n.is_odd()) else Err(TooLarge)) == Ok([1, 3])
expect digits.fold_rev("", |n, text| Str.concat(text, n.to_str())) == "43210"
expect digits.fold_with_index_until(0.U64, |sum, _, index| if index == 3 Break(sum) else Continue(sum + index)) == 3
expect (digits.sum(), digits.min(), digits.max()) == (10, Ok(0), Ok(4))

# Searching and splitting.
expect digits.find_last_index(U8.is_odd) == Ok(3) and digits.find_first(|n| n > 4) == Err(NotFound)
expect digits.starts_with([0, 1]) and digits.ends_with([]) and !digits.take_first(1).ends_with([0, 0])
expect digits.split_if(U8.is_even) == [[], [1], [3], []]
expect [1.U8, 1, 1, 2, 1, 1].split_on_list([1, 1]) == [[], [1, 2], []]
expect digits.split_last(4) == Ok({ before: [0, 1, 2, 3], after: [] })
expect digits.chunks_of(2) == [[0, 1], [2, 3], [4]] and digits.chunks_of(0) == [] and digits.chunks_of(U64.highest) == [digits]

# Sorting, at every length around the sizes of the merged runs.
sorts : U64 -> Bool
sorts = |count| {
	ordered = List.from_iter(U64.until(0, count))
	shuffled = ordered.map(|n| n * 101 % count)
	[ordered, ordered.rev(), shuffled].all(|list| list.sort_with(U64.order_relative_to) == ordered)
}

expect List.from_iter(U64.to(0, 70)).all(sorts)
expect ["b1", "a1", "b2", "a2", "b3", "a3"].sort_with(|x, y| U8.order_relative_to(x.to_utf8().first() ?? 0, y.to_utf8().first() ?? 0)) == ["a1", "a2", "a3", "b1", "b2", "b3"]

# Every sort is stable, in either direction.
pairs = List.from_iter(U64.until(0, 50).map(|n| { key: n * 7 % 5, index: n }))
grouped_by_key = |keys| List.join_map(keys, |key| pairs.keep_if(|pair| pair.key == key))

expect pairs.sort_by(|pair| pair.key) == grouped_by_key([0, 1, 2, 3, 4])
expect pairs.sort_by_reversed(|pair| pair.key) == grouped_by_key([4, 3, 2, 1, 0])
expect pairs.sort_with_reversed(|a, b| a.key.order_relative_to(b.key)) == grouped_by_key([4, 3, 2, 1, 0])
expect [2.5, -1, 2].sort() == [-1, 2, 2.5] and [2.I8, -1, 3].sort_reversed() == [3, 2, -1]

smallest : List(a) -> Try(a, [ListWasEmpty]) where [a.Sort]
smallest = |items| items.sort().first()

expect smallest([3.U8, 1, 2]) == Ok(1)

expect [1.U8, 2, 9, 3].keep_while(|n| n < 5) == [1, 2] and [1.U8, 2].keep_until(|n| n > 5) == [1, 2]
expect ["b", "a", "b"].tally().to_list() == [("b", 2), ("a", 1)]
expect digits.prefetched(99) == digits
expect [1.U8, 2].append_nonempty_range_within(0, 3) == Ok([1, 2, 1, 2, 1])
expect [1.U8].append_nonempty_range_within(9, 0) == Err(EmptyRange) and [1.U8].append_nonempty_range_within(1, 1) == Err(OutOfBounds)

# `sum` calls `default` only if there is no item.
Word := Str.{
	is_eq : _
	default = || Word.("none")
	plus = |Word.(a), Word.(b)| Word.(Str.concat(a, b))
}

expect [Word.("a"), Word.("b")].sum() == Word.("ab") and [Word.("a")].drop_first(1).sum() == Word.("none")
expect [Word.("a"), Word.("b")].iter().sum() == Word.("ab")

# An order that contradicts itself loses no item.
sorts_to_permutation = |count| {
	numbers = List.from_iter(U64.until(0, count))
	numbers.sort_with(|a, b| if (a * 7 + b * 3) % 5 < 2 After else Before).sort() == numbers
}

expect List.from_iter(U64.to(0, 40)).all(sorts_to_permutation)

# Numbers are searched in blocks of eight, so each length has its target at each index.
finds_each_item = |count| {
	numbers = List.from_iter(U64.until(0, count))
	numbers.all(|number| numbers.contains(number)) and !numbers.contains(count) and !numbers.drop_first(1).contains(0)
}

expect List.from_iter(U64.to(0, 33)).all(finds_each_item)
expect List.repeat(0.0.F64, 9).contains(-0.0) and !List.repeat(F64.nan, 9).contains(F64.nan)

# The extremes of numbers start from the type's bounds, which must not show.
expect [I8.lowest].max() == Ok(I8.lowest) and [U64.highest].min() == Ok(U64.highest)
expect [F64.infinity].min() == Ok(F64.infinity) and [-F32.infinity].max() == Ok(-F32.infinity)
expect [1.U8].drop_first(1).min() == Err(ListWasEmpty) and [-2.5.Dec, -1.5].max() == Ok(-1.5)
expect [F64.nan].min().map_ok(F64.is_nan) == Ok(True) and [2.0, F64.nan, 3.0].min() == Ok(3.0)
