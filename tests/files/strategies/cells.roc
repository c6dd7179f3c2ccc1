# RUN: terrace lower %s --to llvm-ir --strategy counts=calls | FileCheck %s --check-prefix CALLS
# RUN: terrace lower %s --to llvm-ir --strategy counts=atomic,layout=packed | FileCheck %s --check-prefix ATOMIC
# RUN: terrace lower %s --to llvm-ir --strategy counts=inline | not grep -E 'atomic|terrace_cell_dec'
# CALLS: call i8 @terrace_cell_dec
# ATOMIC-DAG: load atomic i32, {{.*}} acquire
# ATOMIC-DAG: atomicrmw add {{.*}} monotonic
# ATOMIC-DAG: atomicrmw sub {{.*}} acq_rel

# RUN: terrace lower %s --to rc --strategy reuse=off | not grep rc.reuse
# RUN: terrace lower %s --to rc --strategy reuse=cells | grep rc.reuse | not grep unchanged
# RUN: terrace lower %s --to rc --strategy reuse=fields | grep 'rc.reuse.* unchanged'

# RUN: terrace lower %s --to rc --strategy tail=mutual | not grep rc.extend
# RUN: terrace lower %s --to rc --strategy tail=cons | grep rc.extend

# Only an executable that asks for mimalloc holds it.
# RUN: terrace lower %s --to llvm-ir --strategy allocator=pool | grep @terrace_classes
# RUN: terrace build %s -O0 -o %t --strategy allocator=malloc && not grep -q mi_malloc %t
# RUN: terrace build %s -O0 -o %t --strategy allocator=mimalloc
# RUN: MIMALLOC_VERBOSE=1 %t 2>&1 | FileCheck %s --check-prefix MIMALLOC
# MIMALLOC: mimalloc: reserved
# MIMALLOC: 30

Pairs := [Nil, Cons(U64, U64, Pairs)]

make : U64 -> Pairs
make = |n| if n == 0 Nil else Cons(n, n, make(n - 1))

double_first : Pairs -> Pairs
double_first = |pairs| match pairs {
	Nil => Nil
	Cons(a, b, rest) => Cons(2 * a, b, double_first(rest))
}

total : Pairs -> U64
total = |pairs| match pairs {
	Nil => 0
	Cons(a, b, rest) => a + b + total(rest)
}

main! = |args| {
	pairs = make(3 + args.len())
	echo!((total(pairs) + total(double_first(pairs))).to_str())
	Ok({})
}
