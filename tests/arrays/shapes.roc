# Kernels of several shapes, long enough to be shared among threads. Arguments: n

tabulate : U64, (U64 -> a) -> List(a)
tabulate = |n, f| List.repeat(0.U8, n).map_with_index(|_, i| f(i))

digest : List(U64) -> U64
digest = |xs| xs.fold(7, |sum, x| sum.times_wrap(31).plus_wrap(x))

collatz : U64 -> U64
collatz = |start| {
	var $x = start
	var $steps = 0
	while $x > 1 {
		$x = if $x % 2 == 0 $x // 2 else 3 * $x + 1
		$steps = $steps + 1
	}
	$steps
}

fib : U64 -> U64
fib = |n| if n < 2 n else fib(n - 1) + fib(n - 2)

blur : List(U64), U64 -> List(U64)
blur = |grid, n| tabulate(
	grid.len(),
	|i| {
		(row, col) = (i // n, i % n)
		left = if col == 0 col else col - 1
		(grid.get(row * n + left) ?? 0) + (grid.get(row * n + (col + 1) % n) ?? 0) + (grid.get(i + n) ?? 1)
	},
)

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	grid = tabulate(n * n, collatz)
	rows = tabulate(n, |i| grid.sublist({ start: i * n, len: n }))
	products = rows.map(|a| rows.map(|b| a.map2(b, |x, y| x * y).sum()))
	var $waves = 0.0.F64
	for i in 0..<(n * n) {
		$waves = $waves + i.to_f64().sin()
	}
	var $scaled = blur(grid, n)
	for row in 1..<n {
		for col in 1..=(n - 1) {
			$scaled = $scaled.set(row * n + col, ($scaled.get(row * n + col) ?? 0) * row + col) ?? crash "outside"
		}
	}
	digests = [digest(products.join()), digest($scaled), digest(tabulate(n, |i| fib(i % 20))), $waves.to_bits()]
	echo!("${Str.inspect(digests)}\n")
	Ok({})
}
