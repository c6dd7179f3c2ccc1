# Wide values stay in memory. Each function reaches one way in which a slot could be overwritten too early.
# RUN: terrace run %s --interpret hl | FileCheck %s
# RUN: terrace run %s -O0 | FileCheck %s
# RUN: terrace run %s --check-leaks --verify-each | FileCheck %s
# RUN: terrace run %s --check-leaks -O0 --strategy aggregates=memory,closures=boxed | FileCheck %s
# RUN: terrace lower %s --to mlir | FileCheck %s --check-prefix MLIR

# The argument and the result share one slot.
# MLIR: llvm.func internal @fn.advance(%arg0: i64, %arg1: !llvm.ptr {{{[^}]*}}}) attributes

# CHECK: (5, 7, 12, 321, 45, 9)

State : { a : U64, b : U64, c : U64, d : U64, e : U64, f : U64, is_odd : Bool, names : List(Str) }

advance : State, U64 -> State
advance = |state, count| if count == 0 state else {
	next = advance(state, count - 1)
	{ ..next, a: next.a + 1, b: next.c, c: next.b, names: next.names.append(count.to_str()) }
}

add_from : State, State, U64 -> State
add_from = |target, source, count| if count == 0 target else {
	next = add_from({ ..target, a: target.a + 1 }, source, count - 1)
	{ ..next, d: next.d + source.a }
}

read_after_update : State -> U64
read_after_update = |state| {
	first = advance(state, 2)
	old = first.a
	advance(first, 3).a + old
}

pass_twice : State -> U64
pass_twice = |state| {
	first = advance(state, 4)
	add_from(first, first, 2).d
}

rotate : State, State, State, U64 -> U64
rotate = |x, y, z, count| if count == 0 x.a + 10 * y.a + 100 * z.a else rotate(y, z, x, count - 1)

sum_previous : State -> U64
sum_previous = |state| {
	var $state = state
	var $sum = 0
	while $state.a < 10 {
		previous = $state
		$state = if $state.a % 2 == 0 advance($state, 1) else advance({ ..$state, e: $state.f }, 1)
		$sum = $sum + previous.a
	}
	$sum
}

read_replaced_item : List(State) -> U64
read_replaced_item = |states| match states.first() {
	Ok(first) => {
		replaced = states.set(0, { ..first, a: 8 }) ?? []
		first.a + replaced.fold(0, |sum, state| sum + state.a)
	}
	Err(_) => 0
}

main! = |args| {
	state = { a: args.len(), b: 2, c: 3, d: 4, e: 5, f: 6, is_odd: False, names: [] }
	rotated = rotate(advance(state, 3), advance(state, 1), advance(state, 2), args.len() + 4)
	replaced = read_replaced_item([advance(state, 1)])
	echo!(Str.inspect((advance(state, 5).a, read_after_update(state), pass_twice(state), rotated, sum_previous(state), replaced)))
	Ok({})
}
