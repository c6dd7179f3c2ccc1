# RUN: terrace build %s --cpu x86-64-v3 --verify-each --remarks -o %t 2>&1 | FileCheck %s
# RUN: terrace run %s --check-each -O0 --strategy default -- 40 > %t.actual
# RUN: terrace run %s --strategy baseline -O0 -- 40 | diff - %t.actual
# RUN: terrace run %s -- 40 | diff - %t.actual

get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

count_close_pairs : List(F64) -> U64
count_close_pairs = |points| {
	var $count = 0
	# CHECK-DAG: dependent-loops.roc:[[@LINE+2]]:{{.*}} reduction privatized
	# CHECK-DAG: dependent-loops.roc:[[@LINE+1]]:{{.*}} with masks after the common iterations
	for i in 0..<points.len() {
		for j in (i + 1)..<points.len() {
			if (get_item(points, i) - get_item(points, j)).abs() < 3.0 {
				$count = $count + 1
			}
		}
	}
	$count
}

is_prime : U64 -> Bool
is_prime = |number| {
	for divisor in 2..<number {
		if number % divisor == 0 {
			return False
		}
	}
	True
}

list_primes : U64 -> List(U64)
list_primes = |limit| {
	var $primes = []
	# CHECK-DAG: dependent-loops.roc:[[@LINE+1]]:{{.*}} exits separated
	for number in 2..<limit {
		if is_prime(number) {
			$primes = $primes.append(number)
		}
	}
	$primes
}

multiply_rows : List(F64), U64 -> List(F64)
multiply_rows = |table, width| {
	var $products = []
	# CHECK-DAG: dependent-loops.roc:[[@LINE+1]]:{{.*}} with packed operands
	for i in 0..<(table.len() // width) {
		for j in 0..<(table.len() // width) {
			var $sum = 0.0
			for k in 0..<width {
				$sum = $sum + get_item(table, i * width + k) * get_item(table, j * width + k)
			}
			$products = $products.append($sum)
		}
	}
	$products
}

add_pairs : List(F64) -> List(F64)
add_pairs = |items| {
	var $sums = []
	# CHECK-DAG: dependent-loops.roc:[[@LINE+1]]:{{.*}} loop vectorized
	for index in (0..<items.len()).step_by(2) {
		$sums = $sums.append(get_item(items, index) + get_item(items, index + 1))
	}
	$sums
}

subtract_neighbors : List(F64) -> List(F64)
subtract_neighbors = |items| {
	var $differences = []
	var $index = 0
	# CHECK-DAG: dependent-loops.roc:[[@LINE+1]]:{{.*}} loop vectorized
	while $index + 1 < items.len() {
		$differences = $differences.append(get_item(items, $index + 1) - get_item(items, $index))
		$index = $index + 1
	}
	$differences
}

main! = |args| {
	count = U64.from_str(args.get(0)?)?
	points = List.repeat({}, count).map_with_index(|_, index| (index * index % 23).to_f64())
	echo!(Str.inspect((count_close_pairs(points), list_primes(count), multiply_rows(points, count // 16))))
	echo!(Str.inspect((add_pairs(points), subtract_neighbors(points))))
	Ok({})
}
