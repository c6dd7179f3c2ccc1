# RUN: terrace lower %s --to llvm-ir --target x86_64 --cpu x86-64-v3 | FileCheck %s
# RUN: terrace run %s -- 11 | FileCheck %s --check-prefix=OUTPUT

# Records of equally wide numbers are loaded and stored whole.
# CHECK-NOT: masked.gather
# CHECK-DAG: load <12 x {{double|i64}}>
# CHECK-DAG: store <12 x {{double|i64}}>
# CHECK-NOT: masked.scatter
main! = |args| {
	count = U64.from_str(args.get(0)?)?
	var $points = List.repeat({}, count).map_with_index(|_, id| { x: id.to_f64(), id, y: 0.5 })
	for _ in 0..<count {
		$points = $points.map(|point| { x: point.y, id: point.id.plus_wrap(2), y: point.x + point.y })
	}
	# OUTPUT: 27 319.5 517
	point = $points.get(5) ?? crash "count is below 6"
	echo!("${point.id.to_str()} ${point.x.to_str()} ${point.y.to_str()}\n")
	Ok({})
}
