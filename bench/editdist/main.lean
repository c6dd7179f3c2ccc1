/-! The edit distance between every pair of some pseudo-random strings, a row at a time. Usage: main COUNT LENGTH

Distances are `UInt32`, which an array holds without boxing. -/
def word (length id : Nat) : ByteArray := Id.run do
  let mut seed := id + 1
  let mut letters := ByteArray.empty
  for _ in [0:length + id % 7] do
    seed := seed * 48271 % 2147483647
    letters := letters.push (.ofNat (seed % 4))
  return letters

def fill (above : Array UInt32) (letter : UInt8) (other : ByteArray) (j : Nat) (left : UInt32)
    (row : Array UInt32) : Array UInt32 :=
  if h : j < other.size then
    let diagonal := above[j]! + if other[j] == letter then 0 else 1
    let here := min (min diagonal (above[j + 1]! + 1)) (left + 1)
    fill above letter other (j + 1) here (row.push here)
  else row

def distance (a b : ByteArray) : Nat :=
  let first : Array UInt32 := (Array.range (b.size + 1)).map .ofNat
  let nextRow (above : Array UInt32) (letter : UInt8) :=
    fill above letter b 0 (above[0]! + 1) ((Array.emptyWithCapacity above.size).push (above[0]! + 1))
  (a.foldl nextRow first)[b.size]!.toNat

def main (args : List String) : IO Unit := do
  let words := (Array.range args[0]!.toNat!).map (word args[1]!.toNat!)
  IO.println (words.foldl (fun total a => words.foldl (fun total b => total + distance a b) total) 0)
