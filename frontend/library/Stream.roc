## A lazy sequence whose steps may have effects.
Stream(item) :: {
	hint : Try(U64, [Unknown]),
	step : (() => [One({ item : item, rest : Stream(item) }), Skip({ rest : Stream(item) }), Done]),
}.{
	from_iter : Iter(item) -> Stream(item)
	from_iter = |items| {
		hint: items.len_if_known(),
		step: || match items.next() {
			One({ item, rest }) => One({ item, rest: Stream.from_iter(rest) })
			Skip({ rest }) => Skip({ rest: Stream.from_iter(rest) })
			Done => Done
		},
	}

	## The hint becomes unknown once `advance!` has yielded more items than it announces.
	custom : state, Try(U64, [Unknown]), (state => Try((item, state), [NoMore])) -> Stream(item)
	custom = |state, hint, advance!| {
		hint,
		step: || match advance!(state) {
			Ok((item, after)) => {
				remaining = if hint == Ok(0) Err(Unknown) else LengthHint.minus(hint, 1)
				One({ item, rest: Stream.custom(after, remaining, advance!) })
			}
			Err(NoMore) => Done
		},
	}

	## Calls `advance!` at most `limit` times.
	bounded : state, U64, (state => Try((item, state), [NoMore])) -> Stream(item)
	bounded = |state, limit, advance!| Stream.custom(state, Err(Unknown), advance!).take_first(limit)

	stream : Stream(item) -> Stream(item)
	stream = |items| items

	next! : Stream(item) => [One({ item : item, rest : Stream(item) }), Skip({ rest : Stream(item) }), Done]
	next! = |items| (items.step)()

	len_if_known : Stream(item) -> Try(U64, [Unknown])
	len_if_known = |items| items.hint

	# Adapters.

	map : Stream(a), (a => b) -> Stream(b)
	map = |items, transform!| {
		hint: items.hint,
		step: || match items.next!() {
			One({ item, rest }) => One({ item: transform!(item), rest: Stream.map(rest, transform!) })
			Skip({ rest }) => Skip({ rest: Stream.map(rest, transform!) })
			Done => Done
		},
	}

	map! : Stream(a), (a => b) => Stream(b)
	map! = |items, transform!| items.map(transform!)

	keep_if : Stream(a), (a => Bool) -> Stream(a)
	keep_if = |items, keep!| {
		hint: Err(Unknown),
		step: || match items.next!() {
			One({ item, rest }) => {
				kept = Stream.keep_if(rest, keep!)
				if keep!(item) One({ item, rest: kept }) else Skip({ rest: kept })
			}
			Skip({ rest }) => Skip({ rest: Stream.keep_if(rest, keep!) })
			Done => Done
		},
	}

	drop_if : Stream(a), (a => Bool) -> Stream(a)
	drop_if = |items, drop!| items.keep_if(|item| !drop!(item))

	with_index : Stream(a) -> Stream((U64, a))
	with_index = |items| Stream._index_from(items, 0)

	_index_from : Stream(a), U64 -> Stream((U64, a))
	_index_from = |items, index| {
		hint: items.hint,
		step: || match items.next!() {
			One({ item, rest }) => One({ item: (index, item), rest: Stream._index_from(rest, index.plus_wrap(1)) })
			Skip({ rest }) => Skip({ rest: Stream._index_from(rest, index) })
			Done => Done
		},
	}

	## Does not advance the source after its `count`th item.
	take_first : Stream(item), U64 -> Stream(item)
	take_first = |items, count| {
		hint: LengthHint.clamp(items.hint, count),
		step: || if count == 0 Done else match items.next!() {
			One({ item, rest }) => One({ item, rest: Stream.take_first(rest, count - 1) })
			Skip({ rest }) => Skip({ rest: Stream.take_first(rest, count) })
			Done => Done
		},
	}

	## The effects of the dropped items still run.
	drop_first : Stream(item), U64 -> Stream(item)
	drop_first = |items, count| {
		hint: LengthHint.minus(items.hint, count),
		step: || match items.next!() {
			One({ item, rest }) => {
				after = Stream.drop_first(rest, count.minus_saturated(1))
				if count == 0 One({ item, rest: after }) else Skip({ rest: after })
			}
			Skip({ rest }) => Skip({ rest: Stream.drop_first(rest, count) })
			Done => Done
		},
	}

	# Consumers.

	fold! : Stream(a), acc, (acc, a => acc) => acc
	fold! = |items, state, combine!| match items.next!() {
		One({ item, rest }) => Stream.fold!(rest, combine!(state, item), combine!)
		Skip({ rest }) => Stream.fold!(rest, state, combine!)
		Done => state
	}

	for_each! : Stream(a), (a => {}) => {}
	for_each! = |items, visit!| items.fold!({}, |_, item| visit!(item))

	collect! : Stream(item) => List(item)
	collect! = |items| items.fold!(List.with_capacity(items.hint ?? 0), List.append)
}
