# RUN: terrace lower %s --to opt-ir --target x86_64 --cpu x86-64-v3 | FileCheck %s

# The mask of the lanes that are still in the loop has their width.
# CHECK-NOT: phi <4 x i1>
# CHECK: icmp slt <4 x i64> %{{.*}}, zeroinitializer
# CHECK-NOT: phi <4 x i1>
count_halvings : F64 -> U64
count_halvings = |start| {
	var $value = start
	var $count = 0.U64
	while $value > 1.0 {
		$value = $value * 0.5
		$count = $count.plus_wrap(1)
	}
	$count
}

main! = |args| {
	counts = List.repeat({}, U64.from_str(args.get(0)?)?).map_with_index(|_, index| count_halvings(index.to_f64()))
	echo!(Str.inspect(counts))
	Ok({})
}
