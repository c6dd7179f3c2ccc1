(* Print a large expression, parse it, compile it to stack code and run that for several values of x.
   Usage: main DEPTH ROUNDS *)
type expr = Num of int | X | Sum of expr * expr | Product of expr * expr
type instruction = Push of int | Load | Add | Multiply

exception Unexpected of int

let modulus = 1_000_003

let rec write text depth seed =
  let next = ((seed * 48271) + depth) mod 2147483647 in
  if depth = 0 then Buffer.add_string text (if next mod 3 = 0 then "x" else string_of_int (next mod 1000))
  else (
    Buffer.add_char text '(';
    write text (depth - 1) next;
    Buffer.add_char text (if next mod 5 < 2 then '*' else '+');
    write text (depth - 1) (next + 1);
    Buffer.add_char text ')')

let[@inline] byte text at = if at < String.length text then text.[at] else '\000'

let rec digits text value at =
  match byte text at with
  | '0' .. '9' as digit -> digits text ((value * 10) + Char.code digit - 48) (at + 1)
  | _ -> (Num value, at)

let rec atom text start =
  match byte text start with
  | 'x' -> (X, start + 1)
  | '(' ->
      let inner, stop = sum text (start + 1) in
      if byte text stop = ')' then (inner, stop + 1) else raise (Unexpected stop)
  | '0' .. '9' -> digits text 0 start
  | _ -> raise (Unexpected start)

and product text start =
  let ((left, at) as first) = atom text start in
  if byte text at <> '*' then first
  else
    let right, stop = product text (at + 1) in
    (Product (left, right), stop)

and sum text start =
  let ((left, at) as first) = product text start in
  if byte text at <> '+' then first
  else
    let right, stop = sum text (at + 1) in
    (Sum (left, right), stop)

(* Compiles from the right, so that a list can be built from its end. *)
let rec compile expr code =
  match expr with
  | Num n -> Push n :: code
  | X -> Load :: code
  | Sum (l, r) -> compile l (compile r (Add :: code))
  | Product (l, r) -> compile l (compile r (Multiply :: code))

let rec run x stack code =
  match (code, stack) with
  | [], top :: _ -> top
  | Push n :: rest, _ -> run x (n :: stack) rest
  | Load :: rest, _ -> run x (x :: stack) rest
  | Add :: rest, b :: a :: below -> run x (((a + b) mod modulus) :: below) rest
  | Multiply :: rest, b :: a :: below -> run x ((a * b mod modulus) :: below) rest
  | _ -> failwith "the stack is too short"

let () =
  let depth = int_of_string Sys.argv.(1) and total = ref 0 in
  for round = 0 to int_of_string Sys.argv.(2) - 1 do
    let text = Buffer.create 16 in
    write text depth round;
    let code = compile (fst (sum (Buffer.contents text) 0)) [] in
    for x = 0 to 3 do
      total := ((!total * 31) + run x [] code) mod modulus
    done
  done;
  Printf.printf "%d\n" !total
