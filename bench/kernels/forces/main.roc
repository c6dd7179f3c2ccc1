# Points in space that each drift along the summed pull of all the others.
# Arguments: n steps

mix : U64 -> U64
mix = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

tabulate : U64, (U64 -> a) -> List(a)
tabulate = |n, f| List.repeat(0.U8, n).map_with_index(|_, i| f(i))

# A repeatable value in [0, 1).
noise : U64 -> F64
noise = |i| mix(i).shr_wrap(11).to_f64() / 9007199254740992.0

Point : { x : F64, y : F64, z : F64 }

drift : Point, List(Point) -> Point
drift = |p, points| {
	pull = points.fold(
		{ x: 0.0, y: 0.0, z: 0.0 },
		|sum, q| {
			dx = q.x - p.x
			dy = q.y - p.y
			dz = q.z - p.z
			square = dx * dx + dy * dy + dz * dz + 0.01
			scale = 1.0 / (square * square.sqrt())
			{ x: sum.x + dx * scale, y: sum.y + dy * scale, z: sum.z + dz * scale }
		},
	)
	{ x: p.x + pull.x * 0.000001, y: p.y + pull.y * 0.000001, z: p.z + pull.z * 0.000001 }
}

run : U64, U64 -> U64
run = |n, steps| {
	var $points = tabulate(n, |i| { x: noise(3 * i), y: noise(3 * i + 1), z: noise(3 * i + 2) })
	for _ in 0..<steps {
		points = $points
		$points = points.map(|p| drift(p, points))
	}
	$points.fold_with_index(0, |sum, p, i| sum.plus_wrap((p.x + p.y + p.z).to_bits().times_wrap(2 * i + 1)))
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	steps = U64.from_str(args.get(1)?)?
	echo!("${run(n, steps).to_str()}\n")
	Ok({})
}
