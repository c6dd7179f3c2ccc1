# Sieve primes through a growing chain of lazy filters, and sum the products of neighbours. Usage: main COUNT ROUNDS

Lazy := [Cons(U64, (() -> Lazy))]

from : U64 -> Lazy
from = |n| Cons(n, || from(n + 1))

filter : Lazy, (U64 -> Bool) -> Lazy
filter = |Cons(head, tail), keep| if keep(head) Cons(head, || filter(tail(), keep)) else filter(tail(), keep)

sieve : Lazy -> Lazy
sieve = |Cons(prime, tail)| Cons(prime, || sieve(filter(tail(), |n| n % prime != 0)))

neighbours : U64, Lazy, (U64, U64 -> U64) -> Lazy
neighbours = |previous, Cons(head, tail), combine| Cons(combine(previous, head), || neighbours(head, tail(), combine))

sum : Lazy, U64, U64 -> U64
sum = |Cons(head, tail), count, total| if count == 1 total + head else sum(tail(), count - 1, total + head)

main! = |args| {
	count = U64.from_str(args.get(0)?)?
	var $total = 0.U64
	for round in 0..<U64.from_str(args.get(1)?)? {
		$total = sum(neighbours(round, sieve(from(2)), |a, b| a * b % 1009), count + round, $total)
	}
	echo!("${$total.to_str()}\n")
	Ok({})
}
