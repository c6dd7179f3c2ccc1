# RUN: terrace lower %s --to mlir --target x86_64-linux-gnu --cpu x86-64-v4 --remarks 2>%t | FileCheck %s --check-prefix=WIDE
# RUN: FileCheck %s < %t

# WIDE-DAG: arith.muli {{.*}} : vector<8xi64>
# WIDE-DAG: @terrace_share

# CHECK-DAG: vector taken: loop vectorized: tiles of 1 by 2 vectors of 8 lanes
# CHECK-DAG: parallel taken
# CHECK-DAG: fusion missed: the `flow.map` before it is not fused: something else uses its result
# CHECK-DAG: kernel missed: kernel not formed: loop-carried dependence on
# CHECK-DAG: kernel missed: kernel not formed: the items of {{.*}} are not numbers or records of them
main! = |args| {
	squares = List.repeat(0.U64, args.len()).map_with_index(|_, i| i * i)
	echo!(squares.sum().to_str())
	echo!(Str.join_with(squares.map(|square| square.to_str()), ","))
	Ok({})
}
