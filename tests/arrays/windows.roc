# Steps that each read a part of a list: overlapping windows, rows of a flat table, and parts that the end cuts short.
tabulate = |n, f| List.repeat(0.U8, n).map_with_index(|_, i| f(i))

dot : List(F64), List(F64) -> F64
dot = |xs, ys| xs.map2(ys, |x, y| x * y).sum()

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	xs = tabulate(n * 19, |i| 1.0 / (i + 1).to_f64())
	taps = xs.take_first(19)
	smoothed = tabulate(xs.len() + 5, |i| dot(xs.sublist({ start: i, len: taps.len() }), taps))
	rows = tabulate(n + 1, |row| dot(xs.sublist({ start: row * taps.len(), len: taps.len() }), taps))
	tails = tabulate(n, |i| xs.drop_first(i).sum())
	echo!(Str.inspect([smoothed, rows, tails].map(|ys| ys.fold(0.U64, |sum, y| sum.times_wrap(31).plus_wrap(y.to_bits())))))
	Ok({})
}
