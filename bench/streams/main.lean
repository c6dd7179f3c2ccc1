/-! Sieve primes through a growing chain of lazy filters, and sum the products of neighbours. Usage: main COUNT ROUNDS

An endless stream has no finite value to show that its type is inhabited, so the definitions are `unsafe`. -/
unsafe inductive Lazy where
  | cons (head : Nat) (tail : Unit → Lazy)

unsafe def count (n : Nat) : Lazy := .cons n fun _ => count (n + 1)

@[specialize] unsafe def filter (keep : Nat → Bool) : Lazy → Lazy
  | .cons head tail => if keep head then .cons head fun _ => filter keep (tail ()) else filter keep (tail ())

unsafe def sieve : Lazy → Lazy
  | .cons prime tail => .cons prime fun _ => sieve (filter (· % prime != 0) (tail ()))

@[specialize] unsafe def neighbours (combine : Nat → Nat → Nat) (previous : Nat) : Lazy → Lazy
  | .cons head tail => .cons (combine previous head) fun _ => neighbours combine head (tail ())

unsafe def sum (left total : Nat) : Lazy → Nat
  | .cons head tail => if left == 1 then total + head else sum (left - 1) (total + head) (tail ())

unsafe def main (args : List String) : IO Unit := do
  let mut total := 0
  for round in [0:args[1]!.toNat!] do
    total := sum (args[0]!.toNat! + round) total (neighbours (· * · % 1009) round (sieve (count 2)))
  IO.println total
