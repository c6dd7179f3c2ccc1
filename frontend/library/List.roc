## A flat array. Every update happens in place when the list has no other reference.
List(_item) :: [Builtin].{
	# Making lists.

	single : item -> List(item)
	single = |item| [item]

	with_capacity : U64 -> List(item)
	with_capacity = |capacity| Primitive.list_with_capacity(capacity)

	repeat : a, U64 -> List(a)
	repeat = |item, count| List._tabulate(count, |_| item)

	_tabulate : U64, (U64 -> a) -> List(a)
	_tabulate = |count, make| Primitive.list_map(Primitive.list_indices(count), |_, index| make(index))

	from_iter : Iter(item) -> List(item)
	from_iter = |items| items.fold(List.with_capacity(items.len_if_known() ?? 0), List.append)

	capacity : List(_item) -> U64
	capacity = |list| Primitive.list_capacity(list)

	## A list of over 256 items that has to grow at least doubles, so that reserving in a loop takes linear time.
	reserve : List(item), U64 -> List(item)
	reserve = |list, spare| if list.len() > 256 Primitive.list_reserve(list, spare) else _reserve_exactly(list, spare)

	_reserve_exactly : List(item), U64 -> List(item)
	_reserve_exactly = |list, spare| {
		unique = Primitive.list_reserve(list, 0)
		required = unique.len() + spare
		if required <= Primitive.list_capacity(unique) unique else Primitive.raw_list_concat(List.with_capacity(required), unique)
	}

	release_excess_capacity : List(item) -> List(item)
	release_excess_capacity = |list| List.with_capacity(list.len()).concat(list)

	# Reading.

	len : List(_item) -> U64
	len = |list| Primitive.list_len(list)

	is_empty : List(_item) -> Bool
	is_empty = |list| list.len() == 0

	get : List(item), U64 -> Try(item, [OutOfBounds])
	get = |list, index| if index < list.len() Ok(Primitive.list_get(list, index)) else Err(OutOfBounds)

	subscript : List(item), U64 -> Try(item, [OutOfBounds])
	subscript = |list, index| list.get(index)

	get_wrap : List(item), U64 -> Try(item, [ListWasEmpty])
	get_wrap = |list, index| if list.is_empty() Err(ListWasEmpty) else Ok(Primitive.list_get(list, index % list.len()))

	first : List(item) -> Try(item, [ListWasEmpty])
	first = |list| if list.is_empty() Err(ListWasEmpty) else Ok(Primitive.list_get(list, 0))

	last : List(item) -> Try(item, [ListWasEmpty])
	last = |list| if list.is_empty() Err(ListWasEmpty) else Ok(Primitive.list_get(list, list.len() - 1))

	iter : List(item) -> Iter(item)
	iter = |list| Iter._of_list(list, 0)

	iter_rev : List(item) -> Iter(item)
	iter_rev = |list| Iter._of_list_rev(list, list.len())

	## Repeats the items without end, unless there is none.
	cycle : List(item) -> Iter(item)
	cycle = |list| Iter._cycle(list, 0)

	## Roc's hint to load an item into the cache. Terrace ignores it.
	prefetched : List(item), U64 -> List(item)
	prefetched = |list, _| list

	# Adding items.

	append : List(a), a -> List(a)
	append = |list, item| Primitive.list_append(list, item)

	## Takes amortised constant time on a unique list.
	prepend : List(a), a -> List(a)
	prepend = |list, item| if Primitive.has_zero_sized_items(list) list.append(item) else Primitive.list_prepend(list, item)

	append_if_ok : List(a), Try(a, err) -> List(a)
	append_if_ok = |list, try| match try {
		Ok(item) => list.append(item)
		Err(_) => list
	}

	prepend_if_ok : List(a), Try(a, err) -> List(a)
	prepend_if_ok = |list, try| match try {
		Ok(item) => list.prepend(item)
		Err(_) => list
	}

	insert : List(a), U64, a -> Try(List(a), [OutOfBounds])
	insert = |list, index, item| {
		end = list.len()
		if index > end Err(OutOfBounds) else Ok(Primitive.list_shift(list.append(item), end, index))
	}

	concat : List(item), List(item) -> List(item)
	concat = |front, back| Primitive.list_concat(front, back)

	append_sublist : List(a), List(a), { start : U64, len : U64 } -> List(a)
	append_sublist = |list, source, range| list.concat(source.sublist(range))

	## Appends `count` items read from `start` onwards. The reading may run on into the items just appended.
	append_range_within : List(a), U64, U64 -> Try(List(a), [OutOfBounds])
	append_range_within = |list, start, count| {
		if count > 0 and start >= list.len() {
			return Err(OutOfBounds)
		}
		var $list = Primitive.list_reserve(list, count)
		for index in start..<(start + count) {
			item = Primitive.list_get($list, index)
			$list = $list.append(item)
		}
		Ok($list)
	}

	append_nonempty_range_within : List(a), U64, U64 -> Try(List(a), [EmptyRange, OutOfBounds])
	append_nonempty_range_within = |list, start, count|
		if count == 0 Err(EmptyRange) else list.append_range_within(start, count)

	intersperse : List(a), a -> List(a)
	intersperse = |list, separator| list.fold_with_index(
		List.with_capacity(list.len() * 2),
		|out, item, index| if index == 0 out.append(item) else out.append(separator).append(item),
	)

	join : List(List(item)) -> List(item)
	join = |lists| lists.fold(List.with_capacity(lists.map(List.len).sum()), List.concat)

	# Changing items.

	set : List(a), U64, a -> Try(List(a), [OutOfBounds])
	set = |list, index, item| if index < list.len() Ok(Primitive.list_set(list, index, item)) else Err(OutOfBounds)

	replace : List(a), U64, a -> Try({ list : List(a), prev : a }, [OutOfBounds])
	replace = |list, index, item| {
		prev = list.get(index)?
		Ok({ list: Primitive.list_set(list, index, item), prev })
	}

	update : List(a), U64, (a -> a) -> Try(List(a), [OutOfBounds])
	update = |list, index, change| {
		item = list.get(index)?
		if Primitive.holds_only_numbers(item) {
			Ok(Primitive.list_set(list, index, change(item)))
		} else {
			# The list releases its reference first, so that `change` can work in place.
			others = List._swap_out(list, index)
			Ok(List._swap_in(others, index, change(item)))
		}
	}

	swap : List(a), U64, U64 -> Try(List(a), [OutOfBounds])
	swap = |list, i, j| if i < list.len() and j < list.len() Ok(Primitive.list_swap(list, i, j)) else Err(OutOfBounds)

	## Copies `count` items from `source` to `target`. The two ranges may overlap.
	copy_range_within : List(a), U64, U64, U64 -> Try(List(a), [OutOfBounds])
	copy_range_within = |list, target, source, count| {
		if count > 0 and target.max(source).plus_saturated(count) > list.len() {
			return Err(OutOfBounds)
		}
		var $list = list
		for step in 0..<count {
			offset = if target <= source step else count - 1 - step
			item = Primitive.list_get($list, source + offset)
			$list = Primitive.list_set($list, target + offset, item)
		}
		Ok($list)
	}

	rev : List(item) -> List(item)
	rev = |list| {
		count = list.len()
		var $list = list
		for index in 0..<(count // 2) {
			$list = Primitive.list_swap($list, index, count - 1 - index)
		}
		$list
	}

	# Sorting. Every sort is stable, the reversed ones included.

	sort : List(item) -> List(item) where [item.Sort]
	sort = |list| list.sort_with(|a, b| a.order_relative_to(b))

	sort_reversed : List(item) -> List(item) where [item.Sort]
	sort_reversed = |list| list.sort_with_reversed(|a, b| a.order_relative_to(b))

	sort_with : List(item), (item, item -> [Before, Same, After]) -> List(item)
	sort_with = |list, order| MergeSort.sort(list, |earlier, later| order(earlier, later) != After)

	sort_with_reversed : List(item), (item, item -> [Before, Same, After]) -> List(item)
	sort_with_reversed = |list, order| MergeSort.sort(list, |earlier, later| order(earlier, later) != Before)

	sort_by : List(item), (item -> field) -> List(item) where [field.Sort]
	sort_by = |list, get_key| MergeSort.sort_by_key(list, get_key, |a, b| a.order_relative_to(b) != After)

	sort_by_reversed : List(item), (item -> field) -> List(item) where [field.Sort]
	sort_by_reversed = |list, get_key| MergeSort.sort_by_key(list, get_key, |a, b| a.order_relative_to(b) != Before)

	# Removing items.

	## Keeps the capacity, unless the list is shared or a slice.
	clear : List(a) -> List(a)
	clear = |list| Primitive.list_clear(list)

	sublist : List(a), { start : U64, len : U64 } -> List(a)
	sublist = |list, range| {
		start = range.start.min(list.len())
		Primitive.list_slice(list, start, range.len.min(list.len() - start))
	}

	take_first : List(a), U64 -> List(a)
	take_first = |list, count| Primitive.list_slice(list, 0, count.min(list.len()))

	take_last : List(a), U64 -> List(a)
	take_last = |list, count| list.drop_first(list.len().minus_saturated(count))

	drop_first : List(a), U64 -> List(a)
	drop_first = |list, count| list.sublist({ start: count, len: list.len() })

	drop_last : List(a), U64 -> List(a)
	drop_last = |list, count| list.take_first(list.len().minus_saturated(count))

	drop_at : List(a), U64 -> List(a)
	drop_at = |list, index| {
		count = list.len()
		if index >= count {
			return list
		}
		if index == 0 and !Primitive.has_zero_sized_items(list) {
			return list.drop_first(1)
		}
		Primitive.raw_list_slice(Primitive.list_shift(list, index, count - 1), 0, count - 1)
	}

	## Removes an item by moving the last one to its index.
	drop_swap : List(a), U64 -> List(a)
	drop_swap = |list, index| if index < list.len() List._swap_out(list, index) else list

	_swap_out : List(a), U64 -> List(a)
	_swap_out = |list, index| {
		end = list.len().minus_wrap(1)
		Primitive.list_slice(Primitive.list_swap(list, index, end), 0, end)
	}

	# Undoes `_swap_out`, with a new item.
	_swap_in : List(a), U64, a -> List(a)
	_swap_in = |list, index, item| {
		end = list.len()
		Primitive.list_swap(list.append(item), index, end)
	}

	keep_if : List(a), (a -> Bool) -> List(a)
	keep_if = |list, keep| Primitive.list_filter(list, keep)

	drop_if : List(a), (a -> Bool) -> List(a)
	drop_if = |list, drop| Primitive.list_filter(list, |item| !drop(item))

	keep_while : List(item), (item -> Bool) -> List(item)
	keep_while = |list, keep| list.keep_until(|item| !keep(item))

	keep_until : List(item), (item -> Bool) -> List(item)
	keep_until = |list, stop| list.take_first(list.find_first_index(stop) ?? list.len())

	keep_if_try : List(a), (a -> Try(Bool, err)) -> Try(List(a), err)
	keep_if_try = |list, keep| list.fold_try([], |kept, item| Ok(if keep(item)? List.append(kept, item) else kept))

	keep_if_try! : List(a), (a => Try(Bool, err)) => Try(List(a), err)
	keep_if_try! = |list, keep!| list.fold_try!([], |kept, item| Ok(if keep!(item)? List.append(kept, item) else kept))

	keep_oks : List(before), (before -> Try(after, _err)) -> List(after)
	keep_oks = |list, attempt| list.fold([], |kept, item| List.append_if_ok(kept, attempt(item)))

	keep_errs : List(before), (before -> Try(_ok, after)) -> List(after)
	keep_errs = |list, attempt| list.fold(
		[],
		|kept, item| match attempt(item) {
			Ok(_) => kept
			Err(error) => List.append(kept, error)
		},
	)

	# Mapping.

	map : List(a), (a -> b) -> List(b)
	map = |list, transform| Primitive.list_map(list, |item, _| transform(item))

	map! : List(a), (a => b) => List(b)
	map! = |list, transform!| list.fold!(List.with_capacity(list.len()), |out, item| out.append(transform!(item)))

	map_with_index : List(a), (a, U64 -> b) -> List(b)
	map_with_index = |list, transform| Primitive.list_map(list, transform)

	map2 : List(a), List(b), (a, b -> c) -> List(c)
	map2 = |ws, xs, combine| List._tabulate(
		ws.len().min(xs.len()),
		|i| combine(Primitive.list_item(ws, i), Primitive.list_item(xs, i)),
	)

	map3 : List(a), List(b), List(c), (a, b, c -> d) -> List(d)
	map3 = |ws, xs, ys, combine| List._tabulate(
		ws.len().min(xs.len()).min(ys.len()),
		|i| combine(Primitive.list_item(ws, i), Primitive.list_item(xs, i), Primitive.list_item(ys, i)),
	)

	map4 : List(a), List(b), List(c), List(d), (a, b, c, d -> e) -> List(e)
	map4 = |ws, xs, ys, zs, combine| List._tabulate(
		ws.len().min(xs.len()).min(ys.len()).min(zs.len()),
		|i| combine(
			Primitive.list_item(ws, i),
			Primitive.list_item(xs, i),
			Primitive.list_item(ys, i),
			Primitive.list_item(zs, i),
		),
	)

	map_try : List(a), (a -> Try(b, err)) -> Try(List(b), err)
	map_try = |list, attempt| list.fold_try(List.with_capacity(list.len()), |out, item| Ok(out.append(attempt(item)?)))

	map_try! : List(a), (a => Try(b, err)) => Try(List(b), err)
	map_try! = |list, attempt!|
		list.fold_try!(List.with_capacity(list.len()), |out, item| Ok(out.append(attempt!(item)?)))

	join_map : List(a), (a -> List(b)) -> List(b)
	join_map = |list, expand| list.fold([], |out, item| List.concat(out, expand(item)))

	# Folding.

	fold : List(item), state, (state, item -> state) -> state
	fold = |list, initial, step| Primitive.list_fold(list, initial, |state, item, _| step(state, item))

	fold! : List(item), state, (state, item => state) => state
	fold! = |list, initial, step!| {
		var $state = initial
		for item in list {
			$state = step!($state, item)
		}
		$state
	}

	fold_with_index : List(item), state, (state, item, U64 -> state) -> state
	fold_with_index = |list, initial, step| Primitive.list_fold(list, initial, step)

	fold_rev : List(item), state, (item, state -> state) -> state
	fold_rev = |list, initial, step| {
		var $state = initial
		var $index = list.len()
		while $index > 0 {
			$index = $index - 1
			$state = step(Primitive.list_get(list, $index), $state)
		}
		$state
	}

	fold_until : List(item), state, (state, item -> [Continue(state), Break(state)]) -> state
	fold_until = |list, initial, step| list.fold_with_index_until(initial, |state, item, _| step(state, item))

	fold_with_index_until : List(item), state, (state, item, U64 -> [Continue(state), Break(state)]) -> state
	fold_with_index_until = |list, initial, step| {
		var $state = initial
		for index in 0..<list.len() {
			$state = match step($state, Primitive.list_get(list, index), index) {
				Continue(state) => state
				Break(state) => return state
			}
		}
		$state
	}

	fold_try : List(item), state, (state, item -> Try(state, err)) -> Try(state, err)
	fold_try = |list, initial, step| {
		var $state = initial
		for item in list {
			$state = step($state, item)?
		}
		Ok($state)
	}

	fold_try! : List(item), state, (state, item => Try(state, err)) => Try(state, err)
	fold_try! = |list, initial, step!| {
		var $state = initial
		for item in list {
			$state = step!($state, item)?
		}
		Ok($state)
	}

	for_each! : List(item), (item => {}) => {}
	for_each! = |list, visit!| {
		for item in list {
			visit!(item)
		}
	}

	## Calls `default` only if there is no item. A number's default is zero, so its sum can start there.
	sum : List(item) -> item where [item.plus : item, item -> item, item.default : () -> item]
	sum = |list| {
		Item : item
		if Primitive.has_number_items(list) {
			list.fold(Item.default(), |total, item| total.plus(item))
		} else {
			List._reduce(list, |total, item| total.plus(item)) ?? Item.default()
		}
	}

	min : List(a) -> Try(a, [ListWasEmpty]) where [a.min : a, a -> a]
	min = |list| List._find_extreme(list, || Primitive.supremum(), |least, item| least.min(item))

	max : List(a) -> Try(a, [ListWasEmpty]) where [a.max : a, a -> a]
	max = |list| List._find_extreme(list, || Primitive.infimum(), |most, item| most.max(item))

	# A fold of numbers that starts from the identity of `choose` can run in vectors.
	_find_extreme : List(a), (() -> a), (a, a -> a) -> Try(a, [ListWasEmpty])
	_find_extreme = |list, get_identity, choose|
		if Primitive.has_number_items(list) {
			(count, extreme) = list.fold((0.U64, get_identity()), |(seen, best), item| (seen.plus_wrap(1), choose(best, item)))
			if count == 0 Err(ListWasEmpty) else Ok(extreme)
		} else {
			List._reduce(list, choose)
		}

	# One fold and no other look at the list, so that a map before it can be fused.
	_reduce : List(a), (a, a -> a) -> Try(a, [ListWasEmpty])
	_reduce = |list, combine| list.fold(
		Err(ListWasEmpty),
		|so_far, item| match so_far {
			Ok(earlier) => Ok(combine(earlier, item))
			Err(_) => Ok(item)
		},
	)

	count_if : List(a), (a -> Bool) -> U64
	count_if = |list, predicate| list.fold(0.U64, |count, item| count.plus_wrap(if predicate(item) 1 else 0))

	## The number of occurrences of each item. The first of several equal items is the key.
	tally : List(a) -> Dict(a, U64) where [a.is_eq : a, a -> Bool, a.to_hash : a, Hasher -> Hasher]
	tally = |list| list.fold(Dict.empty(), |counts, item| Dict._upsert(counts, item, 1, |count| count + 1))

	# Searching.

	find_first_index : List(a), (a -> Bool) -> Try(U64, [NotFound])
	find_first_index = |list, predicate| {
		for index in 0..<list.len() {
			if predicate(Primitive.list_get(list, index)) {
				return Ok(index)
			}
		}
		Err(NotFound)
	}

	find_last_index : List(a), (a -> Bool) -> Try(U64, [NotFound])
	find_last_index = |list, predicate| {
		var $index = list.len()
		while $index > 0 {
			$index = $index - 1
			if predicate(Primitive.list_get(list, $index)) {
				return Ok($index)
			}
		}
		Err(NotFound)
	}

	find_first : List(a), (a -> Bool) -> Try(a, [NotFound])
	find_first = |list, predicate| Ok(Primitive.list_get(list, list.find_first_index(predicate)?))

	find_last : List(a), (a -> Bool) -> Try(a, [NotFound])
	find_last = |list, predicate| Ok(Primitive.list_get(list, list.find_last_index(predicate)?))

	any : List(a), (a -> Bool) -> Bool
	any = |list, predicate| Try.is_ok(list.find_first_index(predicate))

	all : List(a), (a -> Bool) -> Bool
	all = |list, predicate| !list.any(|item| !predicate(item))

	contains : List(a), a -> Bool where [a.is_eq : a, a -> Bool]
	contains = |list, target|
		if Primitive.has_number_items(list) and list.len() >= 8 _contains_number(list, target) else list.any(|item| item == target)

	# Compares blocks of eight, without a branch if they can run in vectors. The last block overlaps the one before.
	_contains_number : List(a), a -> Bool where [a.is_eq : a, a -> Bool]
	_contains_number = |list, target| {
		last_start = list.len().minus_wrap(8)
		var $start = 0.U64
		while True {
			var $matches = 0.U8
			for offset in 0..<8.U64 {
				is_match = Primitive.list_item(list, $start.plus_wrap(offset)) == target
				if Primitive.has_narrow_number_items(list) {
					$matches = $matches.bitwise_or(if is_match 1 else 0)
				} else if is_match {
					return True
				}
			}
			if $matches != 0 or $start == last_start {
				return $matches != 0
			}
			$start = last_start.min($start.plus_wrap(8))
		}
	}

	starts_with : List(a), List(a) -> Bool where [a.is_eq : a, a -> Bool]
	starts_with = |list, prefix| prefix.len() <= list.len() and List._has_at(list, prefix, 0)

	ends_with : List(a), List(a) -> Bool where [a.is_eq : a, a -> Bool]
	ends_with = |list, suffix| suffix.len() <= list.len() and List._has_at(list, suffix, list.len() - suffix.len())

	# Assumes that `pattern` fits between `start` and the end.
	_has_at : List(a), List(a), U64 -> Bool where [a.is_eq : a, a -> Bool]
	_has_at = |list, pattern, start| {
		for index in 0..<pattern.len() {
			if Primitive.list_get(list, start.plus_wrap(index)) != Primitive.list_get(pattern, index) {
				return False
			}
		}
		True
	}

	# Splitting. The pieces share the list's buffer.

	split_at : List(a), U64 -> { before : List(a), others : List(a) }
	split_at = |list, index| { before: list.take_first(index), others: list.drop_first(index) }

	split_first : List(a), a -> Try({ before : List(a), after : List(a) }, [NotFound])
		where [a.is_eq : a, a -> Bool]
	split_first = |list, separator| Ok(List._around(list, list.find_first_index(|item| item == separator)?))

	split_last : List(a), a -> Try({ before : List(a), after : List(a) }, [NotFound]) where [a.is_eq : a, a -> Bool]
	split_last = |list, separator| Ok(List._around(list, list.find_last_index(|item| item == separator)?))

	_around : List(a), U64 -> { before : List(a), after : List(a) }
	_around = |list, index| { before: list.take_first(index), after: list.drop_first(index + 1) }

	split_on : List(a), a -> List(List(a)) where [a.is_eq : a, a -> Bool]
	split_on = |list, separator| list.split_if(|item| item == separator)

	split_if : List(a), (a -> Bool) -> List(List(a))
	split_if = |list, separates| List._split(list, 1, |index| separates(Primitive.list_get(list, index)))

	split_on_list : List(a), List(a) -> List(List(a)) where [a.is_eq : a, a -> Bool]
	split_on_list = |list, separator|
		if separator.is_empty() [list] else List._split(list, separator.len(), |at| List._has_at(list, separator, at))

	# Cuts out the separators, each `width` items long, that `begins_at` finds.
	_split : List(a), U64, (U64 -> Bool) -> List(List(a))
	_split = |list, width, begins_at| {
		var $pieces = []
		var $start = 0.U64
		var $index = 0.U64
		while $index + width <= list.len() {
			if begins_at($index) {
				$pieces = List.append($pieces, Primitive.list_slice(list, $start, $index - $start))
				$index = $index + width
				$start = $index
			} else {
				$index = $index + 1
			}
		}
		List.append($pieces, list.drop_first($start))
	}

	chunks_of : List(a), U64 -> List(List(a))
	chunks_of = |list, size|
		List.from_iter((0.U64..<list.len()).step_by(size).iter().map(|start| list.sublist({ start, len: size })))

	# Equality and hashing.

	is_eq : List(item), List(item) -> Bool where [item.is_eq : item, item -> Bool]
	is_eq = |a, b| if Primitive.has_integer_items(a) Primitive.list_eq(a, b) else a.len() == b.len() and List._has_at(a, b, 0)

	to_hash : List(item), Hasher -> Hasher where [item.to_hash : item, Hasher -> Hasher]
	to_hash = |list, hasher|
		if Primitive.has_integer_items(list) {
			hasher.write_u64(Primitive.list_hash(list))
		} else {
			list.fold(hasher.write_u64(list.len()), |state, item| item.to_hash(state))
		}

	_append_inspected : List(item), Str -> Str
	_append_inspected = |list, text| {
		var $text = text.concat("[")
		for index in 0..<list.len() {
			$text = Primitive.append_inspected(Primitive.list_get(list, index), if index > 0 $text.concat(", ") else $text)
		}
		$text.concat("]")
	}

	# Formats.

	parser_for : encoding -> (state -> Try({ value : List(item), rest : state }, err))
		where [
			item.parser_for : encoding -> (state -> Try({ value : item, rest : state }, err)),
			encoding.parse_list_start : encoding, state
				-> Try([Counted({ len : U64, rest : state }), Uncounted(state)], err),
			encoding.parse_list_next : encoding, state -> Try([Item(state), Done(state)], err),
			encoding.parse_list_after_item : encoding, state -> Try([Continue(state), Done(state)], err),
		]
	parser_for = |encoding| |state| Codec.parse_items(
		encoding.parse_list_start(state)?,
		|at| encoding.parse_list_next(at),
		|at| Codec.parse(encoding, at),
		|at| encoding.parse_list_after_item(at),
	)

	encoder_for : encoding -> (List(item), state -> Try(state, err))
		where [
			item.encoder_for : encoding -> (item, state -> Try(state, err)),
			encoding.encode_list : state, U64, Codec.Items(container, state, err) -> Try(state, err),
		]
	encoder_for = |encoding| |list, state| {
		Format : encoding
		Format.encode_list(
			state,
			list.len(),
			|start, write| list.fold_try(start, |into, item| write(into, |at| Codec.encode(encoding, at, item))),
		)
	}

	decode : src, fmt -> (Try(List(item), err), src)
		where [
			fmt.decode_list : fmt, src, (src, fmt -> (Try(item, err), src)) -> (Try(List(item), err), src),
			item.decode : src, fmt -> (Try(item, err), src),
		]
	decode = |source, format| {
		Item : item
		format.decode_list(source, Item.decode)
	}
}
