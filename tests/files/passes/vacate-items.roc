# RUN: terrace run %s --check-each --verify-each --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=COPIES <%t
# RUN: terrace run %s --disable-pass vacate-items --counts %t | FileCheck %s
# RUN: FileCheck %s --check-prefix=WITHOUT <%t

# CHECK: {{\[}}[0, 0, 3, 6, 18], [1, 1, 4, 7], [2, 2, 5, 8]]
# CHECK-NEXT: [{ count: 5, items: [0, 0, 2, 4, 6, 8] }, { count: 4, items: [1, 1, 3, 5, 7] }]
# Only the row that is read again while it changes is copied.
# COPIES: "copies": 1,
# WITHOUT: "copies": 19,
main! = |args| {
	n = args.len() + 9
	var $rows = List.repeat(0.U8, n // 3).map_with_index(|_, i| [i])
	var $groups = List.repeat(0.U8, n // 4).map_with_index(|_, i| { count: 0.U64, items: [i] })
	for i in 0..<n {
		$rows = $rows.set(i % 3, ($rows.get(i % 3) ?? []).append(i)) ?? $rows
		$rows = $rows.set(i + 3, ($rows.get(i + 3) ?? []).append(i)) ?? $rows
		group = $groups.get(i % 2) ?? crash "no group"
		$groups = $groups.set(i % 2, { count: group.count + 1, items: group.items.append(i) }) ?? crash "no group"
	}
	longer = ($rows.get(0) ?? crash "no row").append(n + 5)
	again = ($rows.get(n - 9) ?? []).len()
	$rows = $rows.set(0, longer.set(again, n + 5 + again) ?? []) ?? crash "no row"
	echo!("${Str.inspect($rows)}\n${Str.inspect($groups)}\n")
	Ok({})
}
