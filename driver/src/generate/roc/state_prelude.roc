Item : { numbers : List(U64), text : Str }

State : { rows : List(Item), table : Dict(U64, Item), total : U64 }

Problem : [OutOfBounds, KeyNotFound, Rejected(U64)]

create_item : U64 -> Item
create_item = |n| { numbers: List.repeat(n, n % 4 + 1), text: "a text that is too long to be inline ${n.to_str()}" }

create_state : U64 -> State
create_state = |zero| {
	rows = List.from_iter((zero..<4).iter().map(create_item))
	{ rows, table: Dict.from_list([(zero, create_item(zero + 5)), (1, create_item(zero + 6))]), total: zero }
}

extend_item : Item, U64 -> Try(Item, Problem)
extend_item = |item, n| {
	if (item.numbers.sum() + n) % 3 == 0 {
		return Err(Rejected(item.numbers.len()))
	}
	Ok({ numbers: item.numbers.append(n).rev(), text: item.text.concat(n.to_str()) })
}

# Too large to inline for its size alone.
store_item : State, U64, Item -> State
store_item = |state, key, item| {
	total = item.numbers.fold(state.total, |sum, number| (sum * 3 + number) % 100)
	{ ..state, table: state.table.insert(key, item), total: (total + item.text.count_utf8_bytes() + key) % 100 }
}
