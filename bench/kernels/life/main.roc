# Conway's Life on a square grid whose edges wrap round.
# Arguments: n steps

mix : U64 -> U64
mix = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

tabulate : U64, (U64 -> a) -> List(a)
tabulate = |n, f| List.repeat(0.U8, n).map_with_index(|_, i| f(i))

cell : List(U8), U64, U64, U64 -> U8
cell = |grid, n, row, col| grid.get(row * n + col) ?? 0

step : List(U8), U64 -> List(U8)
step = |grid, n| {
	var $next = List.with_capacity(n * n)
	for row in 0..<n {
		up = if row == 0 n - 1 else row - 1
		down = if row + 1 == n 0 else row + 1
		for col in 0..<n {
			left = if col == 0 n - 1 else col - 1
			right = if col + 1 == n 0 else col + 1
			above = cell(grid, n, up, left) + cell(grid, n, up, col) + cell(grid, n, up, right)
			below = cell(grid, n, down, left) + cell(grid, n, down, col) + cell(grid, n, down, right)
			around = above + below + cell(grid, n, row, left) + cell(grid, n, row, right)
			lives = around == 3 or (around == 2 and cell(grid, n, row, col) == 1)
			$next = $next.append(if lives 1 else 0)
		}
	}
	$next
}

run : U64, U64 -> U64
run = |n, steps| {
	var $grid = tabulate(n * n, |i| mix(i).bitwise_and(1).to_u8_wrap())
	for _ in 0..<steps {
		$grid = step($grid, n)
	}
	$grid.fold_with_index(0, |sum, alive, i| sum.plus_wrap(alive.to_u64() * (2 * i + 1)))
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	steps = U64.from_str(args.get(1)?)?
	echo!("${run(n, steps).to_str()}\n")
	Ok({})
}
