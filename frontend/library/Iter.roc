## A lazy sequence that can be replayed: a length hint, and a closure that returns the next step.
##
## Each source and adapter is one closure over immutable state, so that the optimiser can see through it.
Iter(item) :: {
	hint : Try(U64, [Unknown]),
	# Only a concatenation reads the request. It answers `Front` and `Back` by skipping to that half.
	is_concatenation : Bool ?? False,
	step : ([Next, Front, Back] -> [One({ item : item, rest : Iter(item) }), Skip({ rest : Iter(item) }), Done]),
}.{
	iter : Iter(item) -> Iter(item)
	iter = |items| items

	next : Iter(item) -> [One({ item : item, rest : Iter(item) }), Skip({ rest : Iter(item) }), Done]
	next = |items| (items.step)(Next)

	len_if_known : Iter(item) -> Try(U64, [Unknown])
	len_if_known = |items| items.hint

	# Sources.

	## Crashes if `advance` yields more items than an `Ok` hint announces.
	custom : state, Try(U64, [Unknown]), (state -> Try((item, state), [NoMore])) -> Iter(item)
	custom = |state, hint, advance| {
		hint,
		step: |_| match advance(state) {
			Ok((item, after)) => One({ item, rest: Iter.custom(after, LengthHint.map(hint, Iter._count_down), advance) })
			Err(NoMore) => Done
		},
	}

	_count_down : U64 -> U64
	_count_down = |count| if count == 0 crash "Iter.custom yielded more items than its length hint" else count - 1

	## Calls `advance` at most `limit` times.
	bounded : state, U64, (state -> Try((item, state), [NoMore])) -> Iter(item)
	bounded = |state, limit, advance| Iter.custom(state, Err(Unknown), advance).take_first(limit)

	empty : () -> Iter(item)
	empty = || { hint: Ok(0), step: |_| Done }

	single : item -> Iter(item)
	single = |item| Iter._at_most_one(item, True)

	_at_most_one : item, Bool -> Iter(item)
	_at_most_one = |item, pending| {
		hint: Ok(if pending 1 else 0),
		step: |_| if pending One({ item, rest: Iter._at_most_one(item, False) }) else Done,
	}

	_of_list : List(item), U64 -> Iter(item)
	_of_list = |list, index| {
		hint: Ok(list.len().minus_wrap(index)),
		step: |_| if index < list.len() {
			One({ item: Primitive.list_get(list, index), rest: Iter._of_list(list, index.plus_wrap(1)) })
		} else {
			Done
		},
	}

	_of_list_rev : List(item), U64 -> Iter(item)
	_of_list_rev = |list, count| {
		hint: Ok(count),
		step: |_| if count > 0 {
			One({ item: Primitive.list_get(list, count - 1), rest: Iter._of_list_rev(list, count - 1) })
		} else {
			Done
		},
	}

	_cycle : List(item), U64 -> Iter(item)
	_cycle = |list, index| {
		hint: if list.is_empty() Ok(0) else Err(Unknown),
		step: |_| if index < list.len() {
			next_index = if index + 1 < list.len() index + 1 else 0
			One({ item: Primitive.list_get(list, index), rest: Iter._cycle(list, next_index) })
		} else {
			Done
		},
	}

	# Adapters.

	map : Iter(a), (a -> b) -> Iter(b)
	map = |items, transform| {
		hint: items.hint,
		step: |_| match items.next() {
			One({ item, rest }) => One({ item: transform(item), rest: Iter.map(rest, transform) })
			Skip({ rest }) => Skip({ rest: Iter.map(rest, transform) })
			Done => Done
		},
	}

	keep_if : Iter(a), (a -> Bool) -> Iter(a)
	keep_if = |items, keep| {
		hint: Err(Unknown),
		step: |_| match items.next() {
			One({ item, rest }) => {
				kept = Iter.keep_if(rest, keep)
				if keep(item) One({ item, rest: kept }) else Skip({ rest: kept })
			}
			Skip({ rest }) => Skip({ rest: Iter.keep_if(rest, keep) })
			Done => Done
		},
	}

	drop_if : Iter(a), (a -> Bool) -> Iter(a)
	drop_if = |items, drop| items.keep_if(|item| !drop(item))

	keep_oks : Iter(before), (before -> Try(after, _err)) -> Iter(after)
	keep_oks = |items, attempt| {
		hint: Err(Unknown),
		step: |_| match items.next() {
			One({ item, rest }) => {
				kept = Iter.keep_oks(rest, attempt)
				match attempt(item) {
					Ok(value) => One({ item: value, rest: kept })
					Err(_) => Skip({ rest: kept })
				}
			}
			Skip({ rest }) => Skip({ rest: Iter.keep_oks(rest, attempt) })
			Done => Done
		},
	}

	keep_errs : Iter(before), (before -> Try(_ok, after)) -> Iter(after)
	keep_errs = |items, attempt| items.keep_oks(|item| Try.catch(attempt(item), |error| Ok(error), |_| Err({})))

	with_index : Iter(a) -> Iter((U64, a))
	with_index = |items| Iter._index_from(items, 0)

	_index_from : Iter(a), U64 -> Iter((U64, a))
	_index_from = |items, index| {
		hint: items.hint,
		step: |_| match items.next() {
			One({ item, rest }) => One({ item: (index, item), rest: Iter._index_from(rest, index.plus_wrap(1)) })
			Skip({ rest }) => Skip({ rest: Iter._index_from(rest, index) })
			Done => Done
		},
	}

	join_map : Iter(a), (a -> Iter(b)) -> Iter(b)
	join_map = |items, expand| Iter._flatten(Iter.empty(), items, expand)

	# The items of `inner`, then those that `expand` makes of each item of `outer`.
	_flatten : Iter(b), Iter(a), (a -> Iter(b)) -> Iter(b)
	_flatten = |inner, outer, expand| {
		hint: if outer.hint == Ok(0) inner.hint else Err(Unknown),
		step: |_| match inner.next() {
			One({ item, rest }) => One({ item, rest: Iter._flatten(rest, outer, expand) })
			Skip({ rest }) => Skip({ rest: Iter._flatten(rest, outer, expand) })
			Done => match outer.next() {
				One({ item, rest }) => Skip({ rest: Iter._flatten(expand(item), rest, expand) })
				Skip({ rest }) => Skip({ rest: Iter._flatten(Iter.empty(), rest, expand) })
				Done => Done
			}
		},
	}

	concat : Iter(item), Iter(item) -> Iter(item)
	concat = |front, back| {
		hint: LengthHint.plus(front.hint, back.hint),
		is_concatenation: True,
		step: |request| match request {
			Next => Iter._next_of_both(front, back)
			Front => Skip({ rest: front })
			Back => Skip({ rest: back })
		},
	}

	## Regroups `(a, b), c` as `a, (b, c)` first, so that later steps pass through only one concatenation.
	_next_of_both : Iter(item), Iter(item) -> [One({ item : item, rest : Iter(item) }), Skip({ rest : Iter(item) }), Done]
	_next_of_both = |front, back| if front.is_concatenation {
		Iter._next_of_both(Iter._half(front, Front), Iter.concat(Iter._half(front, Back), back))
	} else {
		match front.next() {
			One({ item, rest }) => One({ item, rest: Iter.concat(rest, back) })
			Skip({ rest }) => Skip({ rest: Iter.concat(rest, back) })
			Done => back.next()
		}
	}

	_half : Iter(item), [Next, Front, Back] -> Iter(item)
	_half = |items, request| match (items.step)(request) {
		Skip({ rest }) => rest
		_ => crash "only a concatenation has halves"
	}

	append : Iter(item), item -> Iter(item)
	append = |items, item| items.concat(Iter.single(item))

	prepended : Iter(item), item -> Iter(item)
	prepended = |rest, item| { hint: LengthHint.plus(Ok(1), rest.hint), step: |_| One({ item, rest }) }

	take_first : Iter(item), U64 -> Iter(item)
	take_first = |items, count| {
		hint: LengthHint.clamp(items.hint, count),
		step: |_| if count == 0 Done else match items.next() {
			One({ item, rest }) => One({ item, rest: Iter.take_first(rest, count - 1) })
			Skip({ rest }) => Skip({ rest: Iter.take_first(rest, count) })
			Done => Done
		},
	}

	drop_first : Iter(item), U64 -> Iter(item)
	drop_first = |items, count| Iter._stride(items, count, 1)

	## Keeps the first item and every `stride`th after it. A stride of zero keeps nothing.
	step_by : Iter(item), U64 -> Iter(item)
	step_by = |items, stride| if stride == 0 Iter.empty() else Iter._stride(items, 0, stride)

	_stride : Iter(item), U64, U64 -> Iter(item)
	_stride = |items, to_skip, stride| {
		hint: LengthHint.map(items.hint, |known| U64.minus_saturated(known, to_skip).div_ceil_by(stride)),
		step: |_| match items.next() {
			One({ item, rest }) => {
				after = Iter._stride(rest, (if to_skip == 0 stride else to_skip) - 1, stride)
				if to_skip == 0 One({ item, rest: after }) else Skip({ rest: after })
			}
			Skip({ rest }) => Skip({ rest: Iter._stride(rest, to_skip, stride) })
			Done => Done
		},
	}

	stream : Iter(item) -> Stream(item)
	stream = |items| Stream.from_iter(items)

	# Consumers.

	first : Iter(item) -> Try(item, [IterWasEmpty])
	first = |items| {
		for item in items {
			return Ok(item)
		}
		Err(IterWasEmpty)
	}

	fold : Iter(a), acc, (acc, a -> acc) -> acc
	fold = |items, initial, combine| {
		var $state = initial
		for item in items {
			$state = combine($state, item)
		}
		$state
	}

	collect : Iter(item) -> output where [output.from_iter : Iter(item) -> output]
	collect = |items| {
		Output : output
		Output.from_iter(items)
	}

	## Like `List.sum`, this calls `default` only if there is no item.
	sum : Iter(item) -> item where [item.plus : item, item -> item, item.default : () -> item]
	sum = |items| {
		Item : item
		if Primitive.has_number_items(items) {
			items.fold(Item.default(), |total, item| total.plus(item))
		} else {
			Iter._reduce(items, |total, item| total.plus(item)) ?? Item.default()
		}
	}

	product : Iter(item) -> Try(item, [IterWasEmpty]) where [item.times : item, item -> item]
	product = |items| Iter._reduce(items, |a, b| a.times(b))

	min : Iter(item) -> Try(item, [IterWasEmpty]) where [item.min : item, item -> item]
	min = |items| Iter._reduce(items, |a, b| a.min(b))

	max : Iter(item) -> Try(item, [IterWasEmpty]) where [item.max : item, item -> item]
	max = |items| Iter._reduce(items, |a, b| a.max(b))

	_reduce : Iter(item), (item, item -> item) -> Try(item, [IterWasEmpty])
	_reduce = |items, combine| match items.next() {
		One({ item, rest }) => Ok(Iter.fold(rest, item, combine))
		Skip({ rest }) => Iter._reduce(rest, combine)
		Done => Err(IterWasEmpty)
	}
}
