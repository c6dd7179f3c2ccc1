# RUN: terrace lower %s --to rc --verify-each | FileCheck %s

# The swap always runs, and writes back what was there if the item stays.
# CHECK: array.is_unique
# CHECK: flow.for
# CHECK-NOT: swap
# CHECK: arith.select
# CHECK: proved.store
# CHECK: proved.store
# CHECK: flow.yield
main! = |args| {
	var $sizes = args.map(Str.count_utf8_bytes)
	var $short = 0
	for i in 0..<args.len() {
		if ($sizes.get(i) ?? crash "outside") < 3 {
			$sizes = $sizes.swap(i, $short) ?? crash "outside"
			$short = $short + 1
		}
	}
	echo!(Str.inspect($sizes))
	Ok({})
}
