# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace run %s --disable-pass return-arguments --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=WITHOUT <%t

# CHECK: { accepted: [1, 2, 4, 5, 7, 8], rejected: [0, 3, 6, 9] }
# CHECK-NEXT: [1, 2, 4, 5, 7, 8]
# COUNTS: "copies": 0,
# WITHOUT: "copies": {{[1-9]}}
State : { accepted : List(U64), rejected : List(U64) }

# It has two callers and a loop, so it stays a call.
accept : List(U64), U64 -> Try(List(U64), [Rejected(U64)])
accept = |numbers, n| {
	var $remainder = n
	while $remainder >= 3 {
		$remainder = $remainder - 3
	}
	if $remainder == 0 or numbers.contains(n) or numbers.sum() > 1000 Err(Rejected(n)) else Ok(numbers.append(n))
}

step : State, U64 -> Try(State, [Rejected(U64)])
step = |state, n| if n > 100 Err(Rejected(0)) else Ok({ ..state, accepted: accept(state.accepted, n)? })

main! = |args| {
	var $state = { accepted: [], rejected: [] }
	var $numbers = []
	for n in args.len()..<10 {
		$state = match step($state, n) {
			Ok(next) => next
			Err(Rejected(number)) => { ..$state, rejected: $state.rejected.append(number) }
		}
		$numbers = accept($numbers, n) ?? $numbers
	}
	echo!("${Str.inspect($state)}\n${Str.inspect($numbers)}\n")
	Ok({})
}
