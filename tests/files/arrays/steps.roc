# RUN: terrace lower %s --to rc --verify-each --remarks 2>&1 >/dev/null | FileCheck %s
# RUN: terrace lower %s --to rc --disable-pass inline-steps --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=CALLS
# RUN: terrace lower %s --to rc --print-before inline-steps 2>%t.mlir >/dev/null && grep 'flow.call @curve' %t.mlir
# RUN: terrace opt %t.mlir --passes inline-steps --verify-each --check-each | FileCheck %s --check-prefix=ALONE --implicit-check-not='flow.call @curve'

# CHECK-DAG: hoist taken: loop-invariant list lengths hoisted
# CHECK-DAG: in-place taken: map overwrites its source list
# CHECK-DAG: fusion taken: it reads the rows where they are
# ALONE: flow.func @main
# CALLS: vector missed: loop not vectorized: it calls @
curve : F64 -> F64
curve = |x| {
	top = ((((((x * 0.5 + 1.5) * x + 2.5) * x + 3.5) * x + 4.5) * x + 5.5) * x + 6.5) * x
	top / (((((((x * 7.5 + 8.5) * x + 9.5) * x + 1.25) * x + 2.25) * x + 3.25) * x + 4.25) * x + 5.25)
}

main! = |args| {
	var $xs = args.map(|arg| arg.count_utf8_bytes().to_f64())
	for _ in 0..<args.len() {
		$xs = $xs.map(|x| curve(x) + curve(x + 1.0))
	}
	xs = $xs
	var $total = xs.map(|x| xs.map(|y| x * y)).join().sum()
	var $i = 0
	while $i < $xs.len() {
		$xs = $xs.set($i, $total) ?? crash "outside"
		$i = $i + 1
	}
	$total = $total + $xs.sum()
	echo!($total.to_str())
	Ok({})
}
