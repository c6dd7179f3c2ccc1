# RUN: terrace lower %s --to rc --verify-each --strategy arrays=fused | FileCheck %s
# RUN: terrace lower %s --to mlir --strategy arrays=fused | FileCheck %s --check-prefix=FLAGS

# One test chooses between a loop without checks and the loop as it was.
# CHECK: array.likely
# CHECK: rc.unique
# CHECK: flow.for
# CHECK-NOT: {{num\.(add|mul) |list\.get|rc\.unique|flow\.crash}}
# CHECK: proved.mul unsigned
# CHECK-NOT: {{num\.(add|mul) |list\.get|rc\.unique|flow\.crash}}
# CHECK: proved.store
# CHECK: } else {
# CHECK: num.mul unsigned
# CHECK: rc.unique
# FLAGS: arith.muli {{.*}} overflow<nuw>
main! = |args| {
	var $lengths = args.map(Str.count_utf8_bytes)
	for i in 0..<(args.len() // 2) {
		$lengths = $lengths.set(2 * i + 1, i) ?? crash "outside"
	}
	echo!(Str.inspect($lengths))
	Ok({})
}
