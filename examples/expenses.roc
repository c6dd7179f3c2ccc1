# Shares out the cost of a trip: reads its settings from JSON and its expenses from a table, then settles the debts.

Settings := {
	title : Str,
	people : List(Str),
	currency : Str ?? "EUR",
	rates : Dict(Str, Dec),
	budget ?: Dec,
}.{
	parser_for : _
}

settings_json =
	\\{
	\\  "title": "Five days in the Alps",
	\\  "people": ["Ada", "Ben", "Cleo", "Dev"],
	\\  "rates": { "CHF": 1.06, "GBP": 1.17 },
	\\  "budget": 1500
	\\}

table =
	\\# date     | payer | category | amount     | shared by
	\\2026-02-27 | Ada   | travel   | 212.40 GBP | all
	\\2026-02-27 | Ben   | lodging  | 640 CHF    | all
	\\2026-02-28 | Cleo  | food     | 58.75 CHF  | all
	\\2026-02-28 | Dev   | tickets  | 186 CHF    | Ada, Ben, Dev
	\\2026-02-30 | Dev   | food     | 12         | all
	\\2026-03-01 | Cleo  | tickets  | 35         | Cleo
	\\2026-03-01 | Ada   | food     | 94.10 CHF  | all
	\\2026-03-02 | Eve   | food     | 20         | all
	\\2026-03-02 | Ben   | food     | 31.99      | Ben, Cleo
	\\2026-03-02 | Ben   | gifts    | 15 USD     | Ben
	\\2026-03-03 | Dev   | travel   | 148.20     | all
	\\2026-03-03 | Ada   | travel

Date := { year : U16, month : U8, day : U8 }.{
	is_eq : _
	to_hash : _

	is_leap = |year| year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)

	days_in = |year, month| match month {
		2 => if is_leap(year) 29 else 28
		4 | 6 | 9 | 11 => 30
		_ => 31
	}

	from_str = |text| match text {
		"${y}-${m}-${d}" => match (U16.from_str(y), U8.from_str(m), U8.from_str(d)) {
			(Ok(year), Ok(month), Ok(day)) if month >= 1 and month <= 12 and day >= 1 and day <= days_in(year, month) =>
				Ok(Date.{ year, month, day })
			_ => Err(BadDate(text))
		}
		_ => Err(BadDate(text))
	}

	to_str : Date -> Str
	to_str = |date| {
		names = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
		"${date.day.to_str()} ${names.get(date.month.to_u64() - 1) ?? "?"}"
	}
}

## A whole number of cents, so that shares always add up.
Money := { cents : I64 }.{
	is_eq : _

	default = || Money.{ cents: 0 }

	plus : Money, Money -> Money
	plus = |a, b| { cents: a.cents + b.cents }

	negate : Money -> Money
	negate = |money| { cents: -money.cents }

	from_dec = |amount| Dec.round_to_i64_try(amount * 100).map_ok(|cents| Money.{ cents: cents })

	## The first few parts take the cents that are left over.
	split = |money, count| {
		parts = U64.to_i64_wrap(count)
		(0..<parts).iter().map(|index| Money.{ cents: money.cents // parts + (if index < money.cents % parts 1 else 0) }).collect()
	}

	to_str : Money -> Str
	to_str = |{ cents }| {
		sign = if cents < 0 "-" else ""
		fraction = (cents.abs() % 100).to_str()
		"${sign}${(cents.abs() // 100).to_str()}.${pad_left(fraction, 2, "0")}"
	}
}

padding = |text, width, fill| Str.repeat(fill, U64.minus_saturated(width, Str.count_utf8_bytes(text)))

pad_left = |text, width, fill| padding(text, width, fill).concat(text)

# Reading the table

read_amount = |settings, text| {
	{ before: number, after: currency } = Str.split_first(text, " ") ?? { before: text, after: settings.currency }
	rate = if currency == settings.currency 1 else (Dict.get(settings.rates, currency) ? |_| NoRate(currency))
	amount = Dec.from_str(number) ? |_| BadAmount(number)
	Money.from_dec(amount * rate).map_err(|_| BadAmount(number))
}

read_person = |settings, name| if List.contains(settings.people, name) Ok(name) else Err(Stranger(name))

read_expense = |settings, line| match Str.split_on(line, "|").map(Str.trim) {
	[date, payer, category, amount, sharers] => Ok({
		date: Date.from_str(date)?,
		payer: read_person(settings, payer)?,
		category,
		amount: read_amount(settings, amount)?,
		sharers: if sharers == "all" settings.people else sharers.split_on(", ").map_try(|name| read_person(settings, name))?,
	})
	columns => Err(WrongColumns(columns.len()))
}

explain = |problem| match problem {
	BadDate(text) => "${text} is not a date"
	BadAmount(text) => "${text} is not an amount"
	NoRate(currency) => "there is no rate for ${currency}"
	Stranger(name) => "${name} is not on the trip"
	WrongColumns(count) => "expected 5 columns, found ${U64.to_str(count)}"
}

# Adding up

add_to = |totals, key, amount| Dict.update(totals, key, |total| Ok((total ?? Money.default()) + amount))

total_by = |expenses, key_of| List.fold(expenses, Dict.empty(), |totals, expense| add_to(totals, key_of(expense), expense.amount))

largest_first = |totals| Dict.to_list(totals).sort_with(|(_, a), (_, b)| I64.order_relative_to(b.cents, a.cents))

## What each person is owed. A debt is negative.
balances = |expenses| {
	var $owed = total_by(expenses, |expense| expense.payer)
	for { amount, sharers, .. } in expenses {
		shares = List.map2(sharers, Money.split(amount, sharers.len()), |name, share| (name, share))
		for (name, share) in shares {
			$owed = add_to($owed, name, -share)
		}
	}
	$owed
}

## The largest debtor pays the largest creditor, until nobody owes anything.
settle = |owed, payments| match largest_first(owed) {
	[(to, credit), .., (from, debt)] if credit.cents > 0 => {
		amount = Money.{ cents: I64.min(credit.cents, -debt.cents) }
		settle(owed |> add_to(to, -amount) |> add_to(from, amount), List.append(payments, { from, to, cents: amount.cents }))
	}
	_ => payments
}

# Printing

section! = |title, rows| {
	echo!("\n${title}\n${"-".repeat(title.count_utf8_bytes())}\n")
	List.for_each!(
		rows,
		|(label, money)| {
			bar = "#".repeat(money.cents.abs().to_u64_wrap() // 2500)
			line = "${label}${padding(label, 10, " ")}${pad_left(Money.to_str(money), 9, " ")} ${bar}"
			echo!("${line.trim_end()}\n")
		},
	)
}

check_budget! = |settings, total| match settings.?budget {
	Ok(budget) => {
		left = Money.from_dec(budget)? + -total
		echo!(if left.cents < 0 "That is ${(-left).to_str()} over budget.\n" else "That leaves ${left.to_str()} of the budget.\n")
		Ok({})
	}
	Err(MissingField) => Ok({})
}

expect Money.split(Money.{ cents: 100 }, 3) == [{ cents: 34 }, { cents: 33 }, { cents: 33 }]
expect Money.{ cents: -5 }.to_str() == "-0.05"
expect Try.is_ok(Date.from_str("2024-02-29")) and Try.is_err(Date.from_str("2100-02-29"))

main! = |_args| {
	settings : Settings
	settings = Json.parse(settings_json)?
	echo!("${settings.title}\n\n")

	var $expenses = []
	for (line, number) in table.split_on("\n").map_with_index(|text, index| (text, index + 1)) {
		if !line.starts_with("#") {
			match read_expense(settings, line) {
				Ok(expense) => {
					$expenses = $expenses.append(expense)
				}
				Err(problem) => echo!("Skipped line ${number.to_str()}: ${explain(problem)}\n")
			}
		}
	}
	expenses = $expenses

	total = expenses.map(|expense| expense.amount).sum()
	echo!("\n${expenses.len().to_str()} expenses come to ${total.to_str()} ${settings.currency}.\n")
	check_budget!(settings, total)?

	section!("By day", total_by(expenses, |expense| expense.date).to_list().map(|(date, sum)| (date.to_str(), sum)))
	section!("By category", largest_first(total_by(expenses, |expense| expense.category)))
	section!("Balances", largest_first(balances(expenses)))

	echo!("\nPayments\n--------\n")
	for payment in settle(balances(expenses), []) {
		echo!("${Json.to_str(payment)}\n")
	}
	Ok({})
}
