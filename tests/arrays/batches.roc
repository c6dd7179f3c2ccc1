# Long loops that run out of order. Each takes a size, and an index at which its input is special.

get_item : List(a), U64 -> a
get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

# The total fits, but the prefix after `special + 1` does not.
sum_signed = |n, special| {
	half = I64.highest // 2 + 100
	terms = build_list(n, |i| if i == special or i == special + 1 half else if i == special + 2 (0 - half) else (i % 7).to_i64_wrap() - 3)
	terms.fold(terms.len().to_i64_wrap(), |sum, term| sum + term)
}

# A NaN makes this maximum forget the items before it.
find_maximum = |n, special| {
	items = build_list(n, |i| if i == special F64.nan else (n - i).to_f64())
	items.fold(items.len().to_f64() / 8.0, |maximum, item| if maximum > item maximum else item)
}

# The count in bin 0 overflows soon after `special`, and the last index is then out of bounds.
count_bins = |n, special| {
	bins = build_list(n, |i| if i + 1 == n and special < n 99 else i * 7 % 16)
	initial = List.repeat(0.U32, 16).map_with_index(|_, bin| if bin == 0 and special < n // 2 U32.highest - (special // 16).to_u32_wrap() else 0)
	bins.fold(initial, |counts, bin| counts.update(bin, |count| count + 1) ?? crash "bin exceeds counts.len()")
}

count_iterations = |start| {
	var $value = start
	var $count = 0.U8
	while $value != 1.U64 {
		$value = if $value % 2 == 0 $value // 2 else 3 * $value + 1
		$count = $count.plus_wrap(1)
	}
	$count
}

# The iteration after `special` never ends, but the sum overflows first.
sum_until_overflow = |n, special| {
	var $sum = 0.U64
	for i in 0..<n {
		count = count_iterations(if i == special + 1 0 else i % 100 + 2)
		$sum = $sum + count.to_u64() + (if i == special U64.highest else 0)
	}
	$sum
}

# Row 20 is read by all rows, and is changed by its own iteration.
add_pivot_row = |n, special| {
	columns = n // 40
	var $table = build_list(n, |i| if i == special U32.highest else (i % 1000).to_u32_wrap())
	for row in 0..<40 {
		var $sum = 0
		for column in 0..<columns {
			$sum = $sum % 5 + get_item($table, row * columns + column) + get_item($table, 20 * columns + column)
			$table = $table.set(row * columns + column, $sum) ?? crash "index exceeds table.len()"
		}
	}
	$table.fold(0.U32, |hash, item| hash.times_wrap(31).plus_wrap(item))
}

main! = |args| {
	n = U64.from_str(args.get(1)?)?
	special = U64.from_str(args.get(2)?)?
	result = match args.get(0)? {
		"signed" => sum_signed(n, special).to_str()
		"maximum" => find_maximum(n, special).to_str()
		"histogram" => Str.inspect(count_bins(n, special))
		"unbounded" => sum_until_overflow(n, special).to_str()
		_ => add_pivot_row(n, special).to_str()
	}
	echo!("${result}\n")
	Ok({})
}
