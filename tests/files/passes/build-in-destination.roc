# RUN: terrace lower %s --to rc --verify-each --remarks 2>&1 | FileCheck %s
# RUN: terrace run %s --check-each -- 4 | FileCheck %s --check-prefix=OUTPUT

list_divisors = |number| {
	var $divisors = []
	for divisor in 1..=number {
		if number % divisor == 0 {
			$divisors = $divisors.append(divisor)
		}
	}
	$divisors
}

main! = |args| {
	numbers = List.repeat({}, U64.from_str(args.get(0)?)?).map_with_index(|_, index| index + 3)
	var $all = []
	for number in numbers {
		# CHECK: :[[@LINE+1]]:10: fusion taken: list built in its destination
		$all = $all.concat(list_divisors(number))
	}
	# The length of each part is read, so the part must exist on its own.
	# CHECK-NOT: built in its destination
	var $measured = []
	for number in numbers {
		var $part = []
		for divisor in 1..<number {
			$part = $part.append(divisor + $part.len())
		}
		$measured = $measured.concat($part)
	}
	# OUTPUT: [1, 3, 1, 2, 4, 1, 5, 1, 2, 3, 6] [1, 3, 1, 3, 5, 1, 3, 5, 7, 1, 3, 5, 7, 9]
	echo!("${Str.inspect($all)} ${Str.inspect($measured)}\n")
	Ok({})
}
