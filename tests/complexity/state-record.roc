# A state record whose lists and dictionary are read, updated in fallible helpers and stored back must not be copied.
Item : { name : Str, quantity : U64, history : List(U64) }
Customer : { balance : U64, orders : List(U64), notes : Str }
State : { items : List(Item), customers : Dict(U64, Customer), log : List(Str), failures : U64 }
Command : [Buy(U64, U64, U64), Restock(U64, U64), Pay(U64, U64), Join(U64)]

take_stock : Item, U64 -> Try(Item, [OutOfStock(Str), ..])
take_stock = |item, quantity| if item.quantity < quantity Err(OutOfStock(item.name)) else Ok({ ..item, quantity: item.quantity - quantity, history: item.history.append(quantity) })

charge : Customer, U64 -> Try(Customer, [NoFunds, ..])
charge = |customer, amount| {
	if customer.balance < amount {
		return Err(NoFunds)
	}
	Ok({ balance: customer.balance - amount, orders: customer.orders.append(amount), notes: customer.notes.concat("paid ${amount.to_str()};") })
}

get_customer = |state, id| state.customers.get(id).map_err(|_| UnknownCustomer(id))
put_customer = |state, id, customer| { ..state, customers: state.customers.insert(id, customer) }

restock = |state, index, quantity| {
	item = state.items.get(index)?
	items = state.items.set(index, { ..item, quantity: item.quantity + quantity, history: item.history.append(quantity) })?
	Ok({ ..state, items })
}

buy = |state, id, index, quantity| {
	customer = get_customer(state, id)?
	item = state.items.get(index)?
	if customer.balance < quantity {
		return Err(NoFunds)
	}
	items = state.items.set(index, take_stock(item, quantity)?)?
	Ok(put_customer({ ..state, items }, id, { ..customer, balance: customer.balance - quantity, orders: customer.orders.append(index) }))
}

run_command = |state, command| match command {
	Buy(id, index, quantity) => buy(state, id, index, quantity)
	Restock(index, quantity) => restock(state, index, quantity)
	Pay(id, amount) => Ok(put_customer(state, id, charge(get_customer(state, id)?, amount)?))
	Join(id) => if state.customers.contains(id) Err(Duplicate) else Ok(put_customer(state, id, { balance: 9999, orders: [], notes: "" }))
}

main! = |args| {
	count = args.len() + 100_000
	var $state = { items: List.from_iter((0.U64..<20).iter().map(|n| { name: "item ${n.to_str()}", quantity: 5, history: [] })), customers: Dict.empty(), log: [], failures: 0.U64 }
	var $seed = 7.U64
	for _ in 0..<count {
		$seed = $seed * 48271 % 2147483647
		command = match $seed % 8 {
			0 => Join($seed // 8 % 50)
			1 | 2 => Restock($seed // 8 % 21, 7)
			3 | 4 => Pay($seed // 8 % 55, $seed % 100)
			_ => Buy($seed // 8 % 55, $seed // 512 % 21, $seed // 65536 % 12)
		}
		$state = match run_command($state, command) {
			Ok(next) => next
			Err(OutOfStock(name)) => { ..$state, log: $state.log.append(name) }
			Err(_) => { ..$state, failures: $state.failures + 1 }
		}
	}
	total = $state.customers.fold($state.items.map(|item| item.history.len()).sum(), |sum, _, customer| sum + customer.orders.len() + customer.notes.count_utf8_bytes())
	echo!("${total.to_str()} ${$state.failures.to_str()} ${$state.log.len().to_str()}\n")
	Ok({})
}
