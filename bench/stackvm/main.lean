/-! Print a large expression, parse it, compile it to stack code and run that for several values of x.
Usage: main DEPTH ROUNDS -/
inductive Expr where
  | num (n : Nat)
  | x
  | sum (l r : Expr)
  | product (l r : Expr)

inductive Instruction where
  | push (n : Nat)
  | load
  | add
  | multiply

abbrev Parsed := Except Nat (Expr × Nat)

def write (text : String) (depth seed : Nat) : String :=
  let next := (seed * 48271 + depth) % 2147483647
  match depth with
  | 0 => text ++ (if next % 3 == 0 then "x" else toString (next % 1000))
  | below + 1 =>
    let left := write (text.push '(') below next
    (write (left.push (if next % 5 < 2 then '*' else '+')) below (next + 1)).push ')'

@[inline] def byte (bytes : ByteArray) (i : Nat) : UInt8 := if h : i < bytes.size then bytes[i] else 0

@[inline] def isDigit (char : UInt8) : Bool := 48 ≤ char && char ≤ 57

partial def digits (bytes : ByteArray) (value i : Nat) : Parsed :=
  if isDigit (byte bytes i) then digits bytes (value * 10 + (byte bytes i - 48).toNat) (i + 1)
  else .ok (.num value, i)

mutual
partial def atom (bytes : ByteArray) (start : Nat) : Parsed := do
  let first := byte bytes start
  if first == 120 then return (.x, start + 1)
  if first == 40 then
    let (inner, stop) ← sum bytes (start + 1)
    if byte bytes stop == 41 then return (inner, stop + 1) else throw stop
  if isDigit first then digits bytes 0 start else throw start

partial def product (bytes : ByteArray) (start : Nat) : Parsed := do
  let (left, i) ← atom bytes start
  if byte bytes i != 42 then return (left, i)
  let (right, stop) ← product bytes (i + 1)
  return (.product left right, stop)

partial def sum (bytes : ByteArray) (start : Nat) : Parsed := do
  let (left, i) ← product bytes start
  if byte bytes i != 43 then return (left, i)
  let (right, stop) ← sum bytes (i + 1)
  return (.sum left right, stop)
end

def compile (code : Array Instruction) : Expr → Array Instruction
  | .num n => code.push (.push n)
  | .x => code.push .load
  | .sum l r => (compile (compile code l) r).push .add
  | .product l r => (compile (compile code l) r).push .multiply

def run (code : Array Instruction) (x : Nat) : Nat :=
  let step : List Nat → Instruction → List Nat
    | stack, .push n => n :: stack
    | stack, .load => x :: stack
    | b :: a :: below, .add => (a + b) % 1000003 :: below
    | b :: a :: below, .multiply => a * b % 1000003 :: below
    | _, _ => panic! "the stack is too short"
  (code.foldl step []).headD 0

def main (args : List String) : IO Unit := do
  let depth := args[0]!.toNat!
  let mut total := 0
  for round in [0:args[1]!.toNat!] do
    let .ok (expr, _) := sum (write "" depth round).toUTF8 0 | throw (IO.userError "bad syntax")
    let code := compile #[] expr
    for x in [0:4] do
      total := (total * 31 + run code x) % 1000003
  IO.println total
