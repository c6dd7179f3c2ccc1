# `capacity`, and how `reserve` and `clear` set it.

filled : U64 -> List(Str)
filled = |capacity| List.with_capacity(capacity).append("a string too long to be stored inline").append("b")

expect filled(9).capacity() == 9 and filled(9).reserve(7).capacity() == 9 and filled(9).reserve(8).capacity() == 10
expect filled(9).release_excess_capacity().capacity() == 2 and filled(9).drop_first(1).capacity() == 1
expect List.repeat(0.U8, 1000).reserve(1).capacity() == 2000

# A unique or literal list keeps its capacity. A shared list or a slice does not.
expect filled(9).clear().capacity() == 9 and filled(9).clear().append("c") == ["c"]
expect [1.U8, 2, 3].clear().capacity() == 3 and filled(9).drop_first(1).clear().capacity() == 0
expect {
	list = filled(9)
	list.clear().capacity() == 0 and list.reserve(1).capacity() == 3 and list.get(1) == Ok("b")
}

# Zero-sized items have the capacity that was reserved for them, or else their length, even when shared.
expect {
	units = List.repeat({}, 3)
	lists = [units.append({}), units.concat(units), units.take_first(2), units.reserve(4).append({}), units.clear()]
	lists.map(|list| (list.len(), list.capacity())) == [(4, 4), (6, 6), (2, 2), (4, 7), (0, 3)]
}
expect U64.until(0, 1000).fold([], |list, _| List.append(list, Only({}))).capacity() == 1000

numbers : U64 -> Dict(U64, U64)
numbers = |count| U64.until(0, count).fold(Dict.with_capacity(500), |dict, n| dict.insert(n, n))

expect numbers(500).capacity() == 500 and numbers(2).clear().capacity() == 500
expect [2, 400].all(|count| numbers(count).clear().insert(1, 7).to_list() == [(1, 7)] and !numbers(count).clear().contains(0))
expect {
	dict = numbers(2)
	dict.clear().capacity() == 0 and dict.get(1) == Ok(1)
}
expect Set.with_capacity(5).insert("a").reserve(9).capacity() == 10 and Set.with_capacity(5).insert("a").clear().capacity() == 5
expect Set.with_capacity(5).insert("a").release_excess_capacity().capacity() == 1

# A top-level value keeps what was reserved for it.
reserved = { list: filled(9), dict: numbers(2) }

expect reserved.list.capacity() == 9 and reserved.dict.capacity() == 500
