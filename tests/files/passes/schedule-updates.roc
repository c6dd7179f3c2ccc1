# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace run %s --disable-pass schedule-updates --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=WITHOUT <%t

# CHECK: ([3, 1, 2, 0, 4], 10)
# CHECK-NEXT: ([0, 1], 7)
# Only the last update copies, because it may crash and so cannot move past the output.
# COUNTS: "copies": 1,
# WITHOUT: "copies": 6,
main! = |args| {
	var $numbers = List.with_capacity(8)
	var $total = 0.U64
	for n in args.len()..<5 {
		($numbers, index) = ($numbers.append(n), $numbers.len())
		$total = $total + index
	}
	numbers = $numbers
	swapped = numbers.set(args.len(), numbers.get(3)?)?.set(3, numbers.get(args.len())?)?
	echo!("${Str.inspect((swapped, $total))}\n")
	small = [args.len() + 7, 1]
	cleared = clear_first(small, args.len())
	echo!("(${Str.inspect(cleared)}, ")
	echo!("${(small.get(args.len()) ?? 0).to_str()})\n")
	Ok({})
}

clear_first = |numbers, depth| if depth > 0 clear_first(numbers, depth - 1).rev() else numbers.set(0, 0) ?? crash "empty"
