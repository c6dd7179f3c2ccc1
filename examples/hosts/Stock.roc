# A library for host.c and host.rs. C knows each annotated function as `stock_NAME`.
Stock :: { counts : Dict(Str, U32), takings : Dec }.{
	Item := { name : Str, count : U32 }

	empty : {} -> Box(Stock)
	empty = |_| Box.box({ counts: Dict.empty(), takings: 0 })

	deliver : Box(Stock), List(Item) -> Box(Stock)
	deliver = |stock, items| {
		old = Box.unbox(stock)
		add = |counts, item| counts.insert(item.name, (counts.get(item.name) ?? 0) + item.count)
		Box.box({ takings: old.takings, counts: items.fold(old.counts, add) })
	}

	sell : Box(Stock), Item, Dec -> Try(Box(Stock), [Unknown, Only(U32)])
	sell = |stock, item, price| {
		old = Box.unbox(stock)
		match old.counts.get(item.name) {
			Err(_) => Err(Unknown)
			Ok(held) if held < item.count => Err(Only(held))
			Ok(held) => {
				takings = old.takings + price * item.count.to_dec()
				Ok(Box.box({ takings, counts: old.counts.insert(item.name, held - item.count) }))
			}
		}
	}

	report : Box(Stock) -> Str
	report = |stock| {
		{ counts, takings } = Box.unbox(stock)
		lines = counts.to_list().map(|(name, count)| "${count.to_str()} ${name}")
		"${Str.join_with(lines, ", ")}; took ${takings.to_str()}"
	}
}
