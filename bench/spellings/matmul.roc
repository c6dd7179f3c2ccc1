# Dense matrix multiplication, in five spellings.
# Arguments: spelling n round_count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

get_item : List(a), U64 -> a
get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

multiply_with_for = |a, b, n| {
	var $product = List.with_capacity(n * n)
	for i in 0..<n {
		for j in 0..<n {
			var $sum = 0.0.F64
			for k in 0..<n {
				$sum = $sum + get_item(a, i * n + k) * get_item(b, k * n + j)
			}
			$product = $product.append($sum)
		}
	}
	$product
}

multiply_with_while = |a, b, n| {
	var $product = []
	var $i = 0
	while $i < n {
		var $j = 0
		while $j < n {
			var $sum = 0.0.F64
			var $k = 0
			var $index = $j
			while $k < n {
				$sum = $sum + get_item(a, $i * n + $k) * get_item(b, $index)
				$k = $k + 1
				$index = $index + n
			}
			$product = $product.append($sum)
			$j = $j + 1
		}
		$i = $i + 1
	}
	$product
}

multiply_with_iterators = |a, b, n| build_list(
	n * n,
	|index| (0..<n).iter().map(|k| get_item(a, index // n * n + k) * get_item(b, k * n + index % n)).fold(0.0.F64, |sum, term| sum + term),
)

multiply_in_place = |a, b, n| {
	var $product = List.repeat(0.0.F64, n * n)
	for i in 0..<n {
		for j in 0..<n {
			for k in 0..<n {
				term = get_item(a, i * n + k) * get_item(b, k * n + j)
				$product = $product.update(i * n + j, |sum| sum + term) ?? crash "index exceeds product.len()"
			}
		}
	}
	$product
}

add_products = |a, b, n, i, j, k, sum| if k == n sum else add_products(a, b, n, i, j, k + 1, sum + get_item(a, i * n + k) * get_item(b, k * n + j))

append_row = |a, b, n, i, j, product| if j == n product else append_row(a, b, n, i, j + 1, product.append(add_products(a, b, n, i, j, 0, 0.0.F64)))

append_rows = |a, b, n, i, product| if i == n product else append_rows(a, b, n, i + 1, append_row(a, b, n, i, 0, product))

run_benchmark : U64, U64, U64 -> U64
run_benchmark = |spelling, n, round_count| {
	scale = (12.0 / n.to_f64()).sqrt()
	a = build_list(n * n, |i| ((hash_index(i) % 1001).to_f64() / 1000.0 - 0.5) * scale)
	var $b = a
	for _ in 0..<round_count {
		$b = match spelling {
			0 => multiply_with_for(a, $b, n)
			1 => multiply_with_while(a, $b, n)
			2 => multiply_with_iterators(a, $b, n)
			3 => multiply_in_place(a, $b, n)
			_ => append_rows(a, $b, n, 0, [])
		}
	}
	$b.fold(0, |sum, item| sum.times_wrap(31).plus_wrap(item.to_bits()))
}

main! = |args| {
	spelling = U64.from_str(args.get(0)?)?
	n = U64.from_str(args.get(1)?)?
	round_count = U64.from_str(args.get(2)?)?
	echo!("${run_benchmark(spelling, n, round_count).to_str()}\n")
	Ok({})
}
