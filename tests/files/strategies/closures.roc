# RUN: terrace lower %s --to rc --strategy closures=boxed | FileCheck %s --check-prefix BOXED
# RUN: terrace lower %s --to llvm-ir --strategy closures=boxed | FileCheck %s --check-prefix INDIRECT
# RUN: terrace lower %s --to rc --strategy closures=sets \
# RUN:   | FileCheck %s --implicit-check-not flow.apply --check-prefix SETS
#
# Freeing a long chain of environments takes no stack.
# RUN: TERRACE_STACK_MB=1 terrace run %s -O0 --strategy closures=boxed --counts %t | FileCheck %s --check-prefix OUT
# RUN: grep '"leaked": 0' %t

# BOXED: rc.cell @Environment
# BOXED-DAG: flow.closure @{{.*}}_code{{[_0-9]*}}()
# BOXED-DAG: flow.apply
# INDIRECT: call i64 %{{[0-9]+}}(ptr
# SETS: rc.type @Closure
# OUT: 1000000

main! = |args| {
	var $f = |x| x
	for i in 0..<(1_000_000 + args.len()) {
		older = $f
		$f = |x| if x == 0 i + 1 else older(x - 1)
	}
	last = $f
	echo!(last(0.U64).to_str())
	Ok({})
}
