# RUN: terrace lower %s --to flow --verify-each --remarks 2>&1 >/dev/null | FileCheck %s
# RUN: terrace lower %s --to flow --disable-pass unroll-loops -o %t.mlir
# RUN: test $(terrace opt %t.mlir --passes unroll-loops --verify-each --check-each | grep -c flow.loop) -lt $(grep -c flow.loop %t.mlir)
# RUN: terrace run %s --check-each --counts %t | FileCheck %s --check-prefix=ANSWER
# RUN: FileCheck %s --check-prefix=COUNTS <%t

# ANSWER: 1234 5 10 105
# COUNTS: "allocations": 0,
main! = |args| {
	n = args.len().to_i64_wrap()
	var $digits = 0.I64
	# CHECK-DAG: :[[#@LINE+1]]:2: unroll taken: loop fully unrolled: trip count 4
	for digit in [n + 1, n + 2, n + 3, n + 4] {
		$digits = $digits * 10 + digit
	}
	var $window = 0.I64
	# CHECK-DAG: :[[#@LINE+1]]:2: unroll taken: loop fully unrolled: trip count 3
	for row in -1.I64..=1 {
		# CHECK-DAG: :[[#@LINE+1]]:3: unroll taken: loop fully unrolled: trip count 3
		for column in -1.I64..=1 {
			if row * column == n {
				$window = $window + 1
			}
		}
	}
	var $until = 0.I64
	for i in 0.I64..<8 {
		if i > n + 4 {
			break
		}
		$until = $until + i
	}
	var $long = n
	for i in 0.I64..<100 {
		for _ in i..<14 {
			$long = $long + 1
		}
	}
	echo!("${$digits.to_str()} ${$window.to_str()} ${$until.to_str()} ${$long.to_str()}")
	Ok({})
}
