# RUN: terrace lower %s --to rc --print-before unpack-iterators 2>%t.mlir >/dev/null && grep flow.apply %t.mlir
# RUN: terrace opt %t.mlir --passes unpack-iterators --verify-each --check-each -o %t.unpacked.mlir
# RUN: FileCheck %s --implicit-check-not=flow.apply < %t.unpacked.mlir
# RUN: test "$(terrace run %t.unpacked.mlir --interpret flow)" = 60

# CHECK: flow.loop
main! = |args| {
	var $total = 0.U64
	for item in (0..<(args.len() + 10)).iter().map(|i| i * 3).keep_if(|i| i % 2 == 0) {
		$total = $total + item
	}
	echo!($total.to_str())
	Ok({})
}
