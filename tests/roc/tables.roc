# Dict and Set are checked against plain lists, through a long run of pseudo-random changes.

steps : List({ action : U64, n : U64 })
steps = List.from_iter(Iter.custom(1.U64, Err(Unknown), |seed| Ok(({ action: seed // 64 % 5, n: seed % 41 }, seed * 48271 % 2147483647))).take_first(600))

## A key whose hash has only three values.
Clashing := { n : U64 }.{
	is_eq : Clashing, Clashing -> Bool
	is_eq = |a, b| a.n == b.n

	to_hash : Clashing, Hasher -> Hasher
	to_hash = |key, hasher| hasher.write_u64(key.n % 3)
}

dict_matches_list = |make_key| {
	var $dict = Dict.empty()
	var $model = []
	for { action, n } in steps {
		key = make_key(n)
		found = List.find_first_index($model, |(other, _)| other == key)
		grown = ($dict.get(key) ?? []).append(n)
		$dict = match action {
			0 => $dict.remove(key)
			1 => $dict.update(key, |_| Err(Missing))
			2 => $dict.insert(key, grown)
			_ => $dict.update(key, |old| Ok((old ?? []).append(n)))
		}
		$model = match found {
			Ok(at) => if action < 2 $model.drop_swap(at) else ($model.set(at, (key, grown)) ?? [])
			Err(_) => if action < 2 $model else $model.append((key, [n]))
		}
		if $dict.to_list() != $model {
			return Bool.False
		}
	}
	dict = $dict
	$model.all(|(key, value)| dict.get(key) == Ok(value))
}

set_matches_list = |make_item| {
	var $set = Set.empty()
	var $model = []
	for { action, n } in steps {
		item = make_item(n)
		found = List.find_first_index($model, |other| other == item)
		if $set.contains(item) != $model.contains(item) {
			return Bool.False
		}
		$set = if action < 2 $set.remove(item) else $set.insert(item)
		$model = match found {
			Ok(index) => if action < 2 $model.drop_swap(index) else $model
			Err(_) => if action < 2 $model else $model.append(item)
		}
	}
	$set.to_list() == $model and List.from_iter($set.iter_rev()) == $model.rev() and $set.len() == $model.len()
}

long_text = |n| "a string too long to be stored inline: ${U64.to_str(n)}"

expect dict_matches_list(|n| n)
expect dict_matches_list(long_text)
expect dict_matches_list(|n| Clashing.{ n: n })
expect set_matches_list(|n| n)
expect set_matches_list(|n| (long_text(n), [n]))
expect set_matches_list(|n| Clashing.{ n: n })

# A Set obeys a custom `is_eq` and `to_hash`, also deep inside an item.
Caseless := Str.{
	is_eq : Caseless, Caseless -> Bool
	is_eq = |Caseless.(a), Caseless.(b)| a.caseless_ascii_equals(b)

	to_hash : Caseless, Hasher -> Hasher
	to_hash = |Caseless.(text), hasher| text.with_ascii_lowercased().to_hash(hasher)
}

expect Set.from_list([Named([Caseless.("a")]), Named([Caseless.("A")]), Nameless]).len() == 2

expect Set.from_list([1.U8, 2, 1]).to_list() == [1, 2] and Set.from_list([1.U8, 2]).insert(1).to_list() == [1, 2]
expect Set.from_list([Set.from_list([1.U8, 2]), Set.from_list([2, 1])]).len() == 1
expect Dict.single(Set.from_list([1.U8, 2]), "found").get(Set.from_list([2, 1])) == Ok("found")

low = Set.from_list([1.U8, 2, 3])
high = Set.from_list([4.U8, 3])

expect low.union(high).to_list() == [1, 2, 3, 4] and low.intersection(high).to_list() == [3]
expect low.difference(high).to_list() == [1, 2] and high.difference(low).to_list() == [4]
expect low.remove(1).to_list() == [3, 2] and low.subscript(2) and Set.from_iter([3, 1, 3, 2].iter()) == low
expect low.join_map(|n| Set.from_list([n, n + 1])).to_list() == [1, 2, 3, 4]
expect low.fold_until(0, |sum, n| if n < 3 Continue(sum + n) else Break(sum)) == 3
expect [Caseless.("a"), Caseless.("A")].tally().to_list().map(|(Caseless.(text), count)| (text, count)) == [("a", 2)]

ages = Dict.from_list([("ann", 30.U8), ("bo", 17), ("cy", 45)])

expect ages.keep_if(|(_, age)| age > 18).get("cy") == Ok(45)
expect ages.update("bo", |age| age.map_ok(|years| years + 1)).values() == [30, 18, 45]
expect ages.remove("ann").keys() == ["cy", "bo"] and ages.remove("ann").insert("ann", 30) == ages
expect ages.map(|name, _| name.count_utf8_bytes()).get("ann") == Ok(3)
expect ages.reserve(100).capacity() >= 103 and ages.reserve(100) == ages and ages.clear().get("ann") == Err(KeyNotFound)
expect ages.join_map(|name, age| Dict.single(age > 18, name)).to_list() == [(True, "cy"), (False, "bo")]
