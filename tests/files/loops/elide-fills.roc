# RUN: terrace run %s --check-each -O0 --strategy default --remarks --remarks-about kernel -- 5 2>&1 | FileCheck %s
# RUN: terrace run %s --check-leaks -- 5 | FileCheck %s --check-prefix=OUTPUT

set_interior = |table, n, compute_item| {
	var $table = table
	for row in 1..<(n - 1) {
		for column in 1..<(n - 1) {
			$table = $table.set(row * n + column, compute_item(row * n + column)) ?? crash "index exceeds table.len()"
		}
	}
	$table
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	# CHECK-DAG: elide-fills.roc:[[@LINE+1]]:{{.*}} fill elided
	filled = set_interior(List.repeat(7.U64, n * n), n, |index| index)
	# CHECK-DAG: elide-fills.roc:6:{{.*}} fill elided
	copied = set_interior(filled, n, |index| filled.get(index + 1) ?? crash "index exceeds filled.len()")
	# OUTPUT: [7, 7, 7, 7, 7, 7, 6, 7, 8, 7, 7, 11, 12, 13, 7, 7, 16, 17, 18, 7, 7, 7, 7, 7, 7]
	# OUTPUT: [7, 7, 7, 7, 7, 7, 7, 8, 7, 7, 7, 12, 13, 7, 7, 7, 17, 18, 7, 7, 7, 7, 7, 7, 7]
	echo!("${Str.inspect(filled)}\n${Str.inspect(copied)}\n")
	Ok({})
}
