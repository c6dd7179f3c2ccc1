# RUN: terrace lower %s --to llvm-ir --strategy arrays=scalar | FileCheck %s --check-prefix=BOUNDS
# RUN: terrace lower %s --to llvm-ir --strategy arrays=fused | FileCheck %s --check-prefix=COLD
# RUN: terrace lower %s --to rc | grep -c array.parallel | FileCheck %s --check-prefix=LOOPS
# RUN: terrace lower %s --to llvm-ir | grep 'call.*terrace_share' | cut -d, -f1 | sort -u | wc -l | FileCheck %s --check-prefix=TASKS
# RUN: terrace run %s -O1 -- 100000 | FileCheck %s

# An index is expected to be in bounds.
# BOUNDS: %[[TEST:[0-9]+]] = icmp ult
# BOUNDS: call i1 @llvm.expect.i1(i1 %{{[0-9]+}}, i1 true)

# LLVM is told not to unroll or vectorise the version of a loop that has its checks.
# COLD: br label %{{[0-9]+}}, !llvm.loop
# COLD: llvm.loop.disable_nonforced

# The two fills share one function, and so do the two sums.
# LOOPS: {{^}}4{{$}}
# TASKS: {{^}}2{{$}}

# CHECK: 500000 100000
main! = |args| {
	count = U64.from_str(args.get(0)?)?
	fives = List.repeat(args.len() + 4, count)
	ones = List.repeat(args.len(), count)
	echo!("${fives.sum().to_str()} ${ones.sum().to_str()}\n")
	var $hash = 0.U64
	for index in 0..<count {
		$hash = $hash.times_wrap(31).bitwise_xor(fives.get(index + 1) ?? 0).bitwise_xor(ones.get(index * 2) ?? 0)
	}
	echo!("${$hash.to_str()}\n")
	Ok({})
}
