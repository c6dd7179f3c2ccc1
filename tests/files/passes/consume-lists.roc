# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace run %s --disable-pass consume-lists --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=WITHOUT <%t

# CHECK: {{\[}}[0, 7, 9], [2, 7, 9]]
# CHECK-NEXT: {{\[}}[1, 1, 8], [3, 3, 8]] {{\[}}[1, 1], [3, 3]]
# CHECK-NEXT: [99]
# Only the rows of the list that is printed afterwards are copied, and the list itself.
# COUNTS: "copies": 3,
# WITHOUT: "copies": 4,
main! = |args| {
	var $rows = List.from_iter((args.len()..<4).iter().map(|n| [n]))
	for n in args.len()..<1 {
		$rows = $rows.map(|row| row.append(n + 7))
	}
	for n in args.len()..<1 {
		$rows = $rows.keep_if(|row| row.sum() % 2 != n)
	}
	var $rebuilt = []
	for row in $rows {
		if row.is_empty() {
			break
		}
		$rebuilt = $rebuilt.append(row.append(9))
	}
	echo!("${Str.inspect($rebuilt)}\n")
	shared = List.from_iter((args.len()..<2).iter().map(|n| List.repeat(2 * n + 1, 2)))
	var $extended = shared
	for n in args.len()..<1 {
		$extended = $extended.map(|row| row.append(n + 8))
	}
	echo!("${Str.inspect($extended)} ${Str.inspect(shared)}\n")
	var $numbers = List.from_iter((args.len()..<100).iter())
	for n in args.len()..<1 {
		$numbers = $numbers.keep_if(|number| number > n + 98)
	}
	echo!("${Str.inspect($numbers)}\n")
	Ok({})
}
