# Times one library function. Usage: functions FUNCTION SIZE ITEM_COUNT
# It calls FUNCTION on inputs of SIZE items until it has processed ITEM_COUNT items, and prints a checksum.

input_count = 16.U64

generate_numbers : U64, U64 -> List(U64)
generate_numbers = |size, seed| List.from_iter((0..<size).iter().map(|index| (index + seed * size + 1).times_wrap(0x9E37_79B9_7F4A_7C15).shr_wrap(7).times_wrap(0xBF58_476D_1CE4_E5B9).shr_wrap(40)))

## Sums `measure` over inputs that `prepare` makes from lists of numbers.
run : U64, U64, (List(U64) -> input), (input -> U64) -> U64
run = |size, item_count, prepare, measure| {
	inputs = List.from_iter((0..<input_count).iter().map(|seed| prepare(generate_numbers(size, seed))))
	var $checksum = 0.U64
	for call_index in 0..<(item_count // size) {
		$checksum = $checksum.times_wrap(31).plus_wrap(inputs.get(call_index % input_count).map_ok(measure) ?? 0)
	}
	$checksum
}

to_words : List(U64) -> List(Str)
to_words = |numbers| numbers.map(|number| "w${(number % 50000).to_str()}")

to_text : List(U64) -> Str
to_text = |numbers| Str.join_with(to_words(numbers), " ")

get_middle : List(U64) -> U64
get_middle = |numbers| numbers.get(numbers.len() // 2) ?? 0

sum_lengths : List(Str) -> U64
sum_lengths = |texts| texts.map(Str.count_utf8_bytes).sum()

to_floats : List(U64) -> List(F64)
to_floats = |numbers| numbers.map(|number| (number + 1000).to_f64() / 64)

main! = |args| {
	size = U64.from_str(args.get(1)?)?
	count = U64.from_str(args.get(2)?)?
	checksum = match args.get(0)? {
		"append" => run(size, count, |list| list, |list| get_middle(list.fold([], |out, item| out.append(item))))
		"map" => run(size, count, |list| list, |list| get_middle(list.map(|item| item + 1)))
		"keep_if" => run(size, count, |list| list, |list| get_middle(list.keep_if(|item| item % 2 == 0)))
		"concat" => run(size, count, |list| list, |list| get_middle(list.concat(list)))
		"rev" => run(size, count, |list| list, |list| get_middle(list.rev()))
		"contains" => run(size, count, |list| list, |list| if list.contains(7) 1 else 2)
		"sort" => run(size, count, |list| list, |list| get_middle(list.sort()))
		"sort_by" => run(
			size,
			count,
			|list| list.map(|number| { number, name: number.to_str() }),
			|list| list.sort_by(|row| row.number).first().map_ok(|row| row.number) ?? 0,
		)
		"Set.insert" => run(size, count, |list| list, |list| list.fold(Set.empty(), Set.insert).len())
		"Dict.get" => run(
			size,
			count,
			|list| (list, Dict.from_list(list.map(|key| (key, key)))),
			|(keys, dict)| keys.map(|key| dict.get(key) ?? 0).sum(),
		)
		"Dict.insert" => run(
			size,
			count,
			to_words,
			|words| words.fold(Dict.empty(), |dict, word| dict.insert(word, (dict.get(word) ?? 0) + 1.U64)).len(),
		)
		"Str.concat" => run(size, count, to_words, |words| words.fold("", Str.concat).count_utf8_bytes())
		"join_with" => run(size, count, to_words, |words| Str.join_with(words, ", ").count_utf8_bytes())
		"split_on" => run(size, count, to_text, |text| text.split_on(" ").len())
		"replace_each" => run(size, count, to_text, |text| text.replace_each(" ", ", ").count_utf8_bytes())
		"Str.contains" => run(size, count, to_text, |text| if text.contains("w123456") 1 else 2)
		"starts_with" => run(size, count, to_words, |words| words.count_if(|word| word.starts_with("w1")))
		"trim" => run(size, count, |list| to_words(list).map(|word| " ${word} "), |words| sum_lengths(words.map(Str.trim)))
		"from_utf8" => run(size, count, to_words, |words| sum_lengths(words.map(|word| Str.from_utf8(word.to_utf8().drop_first(1)) ?? "")))
		"U64.to_str" => run(size, count, |list| list, |list| sum_lengths(list.map(U64.to_str)))
		"U64.from_str" => run(size, count, |list| list.map(U64.to_str), |texts| texts.map(|text| U64.from_str(text) ?? 0).sum())
		"F64.to_str" => run(size, count, to_floats, |list| sum_lengths(list.map(F64.to_str)))
		"F64.from_str" => run(
			size,
			count,
			|list| to_floats(list).map(F64.to_str),
			|texts| texts.count_if(|text| (F64.from_str(text) ?? 0) > 100000),
		)
		name => return Err(UnknownFunction(name))
	}
	echo!("${checksum.to_str()}\n")
	Ok({})
}
