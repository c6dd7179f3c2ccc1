(* Sieve primes through a growing chain of lazy filters, and sum the products of neighbours. Usage: main COUNT ROUNDS *)
type stream = Cons of int * (unit -> stream)

let rec from n = Cons (n, fun () -> from (n + 1))

let rec filter keep (Cons (head, tail)) =
  if keep head then Cons (head, fun () -> filter keep (tail ())) else filter keep (tail ())

let rec sieve (Cons (prime, tail)) = Cons (prime, fun () -> sieve (filter (fun n -> n mod prime <> 0) (tail ())))

let rec neighbours combine previous (Cons (head, tail)) =
  Cons (combine previous head, fun () -> neighbours combine head (tail ()))

let rec sum (Cons (head, tail)) count total =
  if count = 1 then total + head else sum (tail ()) (count - 1) (total + head)

let () =
  let count = int_of_string Sys.argv.(1) and total = ref 0 in
  for round = 0 to int_of_string Sys.argv.(2) - 1 do
    total := sum (neighbours (fun a b -> a * b mod 1009) round (sieve (from 2))) (count + round) !total
  done;
  Printf.printf "%d\n" !total
