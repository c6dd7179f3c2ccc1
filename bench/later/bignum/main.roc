# Compute Fibonacci numbers by doubling, on natural numbers that are lists of limbs. Usage: main INDEX REPEAT_COUNT

Natural : List(U64)

base = 1000000000.U64

trim : Natural -> Natural
trim = |limbs| if limbs.last() == Ok(0) trim(limbs.drop_last(1)) else limbs

add : Natural, Natural -> Natural
add = |a, b| {
	var $sum = []
	var $carry = 0
	for index in 0..<a.len().max(b.len()) {
		total = (a.get(index) ?? 0) + (b.get(index) ?? 0) + $carry
		$sum = $sum.append(total % base)
		$carry = total // base
	}
	trim($sum.append($carry))
}

multiply : Natural, Natural -> Natural
multiply = |a, b| trim(
	a.fold_with_index(
		List.repeat(0, a.len() + b.len()),
		|product, x, i| {
			(partial, carry) = b.fold_with_index(
				(product, 0),
				|(limbs, previous), y, j| {
					total = (limbs.get(i + j) ?? 0) + x * y + previous
					(limbs.set(i + j, total % base) ?? limbs, total // base)
				},
			)
			partial.set(i + b.len(), carry) ?? partial
		},
	),
)

## The Fibonacci numbers at `n - 1` and `n`.
fibonacci : U64 -> (Natural, Natural)
fibonacci = |n| if n == 0 {
	([1], [])
} else {
	(a, b) = fibonacci(n // 2)
	(previous, current) = (add(multiply(a, a), multiply(b, b)), multiply(b, add(add(a, a), b)))
	if n % 2 == 0 (previous, current) else (current, add(previous, current))
}

main! = |args| {
	index = U64.from_str(args.get(0)?)?
	var $checksum = 0.U64
	for offset in 0..<U64.from_str(args.get(1)?)? {
		$checksum = fibonacci(index + offset).1.fold($checksum, |hash, limb| (hash * 31 + limb) % 1000000007)
	}
	echo!("${$checksum.to_str()}\n")
	Ok({})
}
