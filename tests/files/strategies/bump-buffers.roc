# RUN: terrace lower %s --to mlir --strategy allocator=bump | FileCheck %s
# RUN: terrace run %s --strategy allocator=bump | FileCheck %s --check-prefix=OUTPUT

# The runtime frees buffers, so none may come from an allocator of cells.
# CHECK-NOT: bump.allocate
# OUTPUT: 200000
main! = |args| {
	var $total = 0.U64
	for n in args.len()..<100_000 {
		$total = $total + [n].append(n).rev().len()
	}
	echo!("${$total.to_str()}\n")
	Ok({})
}
