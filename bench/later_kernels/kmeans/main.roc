# Lloyd's k-means clustering of points in three dimensions.
# Arguments: point_count cluster_count round_count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

# A deterministic value in [0, 1).
sample_uniform : U64 -> F64
sample_uniform = |i| hash_index(i).shr_wrap(11).to_f64() / 9007199254740992.0

Point : { x : F64, y : F64, z : F64 }

find_nearest : List(Point), Point -> U64
find_nearest = |centers, point| centers.fold_with_index(
	{ index: 0, distance: 4.0 },
	|best, center, index| {
		(dx, dy, dz) = (point.x - center.x, point.y - center.y, point.z - center.z)
		distance = dx * dx + dy * dy + dz * dz
		if distance < best.distance { index, distance } else best
	},
).index

move_centers : List(Point), List(U64), U64 -> List(Point)
move_centers = |points, labels, cluster_count| {
	var $sums = List.repeat({ x: 0.0, y: 0.0, z: 0.0, count: 0.0.F64 }, cluster_count)
	for (point, label) in points.map2(labels, |point, label| (point, label)) {
		add_point = |sum| { x: sum.x + point.x, y: sum.y + point.y, z: sum.z + point.z, count: sum.count + 1.0 }
		$sums = $sums.update(label, add_point) ?? crash "label exceeds cluster_count"
	}
	$sums.map(|sum| { x: sum.x / sum.count.max(1.0), y: sum.y / sum.count.max(1.0), z: sum.z / sum.count.max(1.0) })
}

run_benchmark : U64, U64, U64 -> U64
run_benchmark = |point_count, cluster_count, round_count| {
	points = build_list(point_count, |i| { x: sample_uniform(3 * i), y: sample_uniform(3 * i + 1), z: sample_uniform(3 * i + 2) })
	var $centers = points.take_first(cluster_count)
	for _ in 0..<round_count {
		centers = $centers
		$centers = move_centers(points, points.map(|point| find_nearest(centers, point)), cluster_count)
	}
	$centers.fold(0, |sum, center| sum.times_wrap(31).plus_wrap((center.x + center.y + center.z).to_bits()))
}

main! = |args| {
	point_count = U64.from_str(args.get(0)?)?
	cluster_count = U64.from_str(args.get(1)?)?
	round_count = U64.from_str(args.get(2)?)?
	echo!("${run_benchmark(point_count, cluster_count, round_count).to_str()}\n")
	Ok({})
}
