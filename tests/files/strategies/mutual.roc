# RUN: TERRACE_STACK_MB=8 terrace run %s -O0 --strategy tail=mutual | FileCheck %s
# RUN: TERRACE_STACK_MB=8 not terrace run %s -O0 --strategy tail=loops 2>&1 | grep 'stack overflow'
# CHECK: True

is_even : U64 -> Bool
is_even = |n| if n == 0 True else if n == 7 is_even(n - 2) else is_odd(n - 1)

is_odd : U64 -> Bool
is_odd = |n| if n == 0 False else if n == 7 is_odd(n - 2) else is_even(n - 1)

main! = |args| {
	echo!(Str.inspect(is_even(5_000_000 + args.len())))
	Ok({})
}
