# RUN: terrace run %s --check-each --verify-each --counts %t 2>&1 | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace lower %s --to flow | grep -c 'call @Dict._find' | FileCheck %s --check-prefix=PROBES

# A call with an effect runs each time.
# CHECK-COUNT-2: 5
# CHECK: [((0, "key"), [0, 2, 4]), ((1, "key"), [1, 3, 5])]
# The first insertion copies the static index of the empty table.
# COUNTS: "copies": {{[01]}},
# PROBES: {{^}}1{{$}}
log_length = |numbers, depth| {
	dbg numbers.len() + 5
	if depth > 0 log_length(numbers, depth - 1) + 1 else 0.U64
}

main! = |args| {
	var $groups = Dict.empty()
	for n in (log_length(args, args.len()) + log_length(args, args.len()))..<6 {
		$groups = $groups.insert((n % 2, "key"), ($groups.get((n % 2, "key")) ?? []).append(n))
	}
	echo!("${Str.inspect($groups.to_list())}\n")
	Ok({})
}
