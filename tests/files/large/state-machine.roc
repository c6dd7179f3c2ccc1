# 200 functions that tail-call one another go through a trampoline, and take no stack.
# RUN: for i in $(seq 0 199); do \
# RUN:   echo "state$i = |n, text| if n == 0.U64 text.concat(\"$i\") else state$(((i + 1) % 200))(n - 1, text)"; \
# RUN: done | cat %s - > %t.roc
# RUN: terrace lower %t.roc --to flow --verify-each | FileCheck %s --check-prefix FLOW
# RUN: TERRACE_STACK_MB=1 terrace run %t.roc -O1 --verify-each --check-leaks | FileCheck %s

# FLOW: flow.func @state{{[0-9]+}}_step({{.*}}) -> [Done(str), Next(@state{{[0-9]+}}_group)]
# CHECK: a string too long to be inline, in state 7

main! = |args| {
	echo!(state0(1_000_007 + args.len(), "a string too long to be inline, in".concat(" state ")))
	Ok({})
}
