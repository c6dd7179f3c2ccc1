/-! Shortest paths in a pseudo-random sparse graph, with a leftist heap. Usage: main NODES SOURCES -/
inductive Heap where
  | empty
  | node (rank cost vertex : Nat) (left right : Heap)
  deriving Inhabited

structure Edge where
  dest : Nat
  weight : Nat

@[inline] def Heap.height : Heap → Nat
  | .empty => 0
  | .node r .. => r

@[inline] def join (cost vertex : Nat) (a b : Heap) : Heap :=
  if a.height ≥ b.height then .node (b.height + 1) cost vertex a b else .node (a.height + 1) cost vertex b a

partial def merge (a b : Heap) : Heap :=
  match a, b with
  | .empty, _ => b
  | _, .empty => a
  | .node _ ac an al ar, .node _ bc bn bl br =>
    if ac ≤ bc then join ac an al (merge ar b) else join bc bn bl (merge a br)

def graph (n : Nat) : Array (Array Edge) := Id.run do
  let mut seed := 1
  let mut nodes := #[]
  for vertex in [0:n] do
    let mut edges : Array Edge := #[⟨(vertex + 1) % n, 1000⟩]
    for _ in [0:2 + vertex % 5] do
      seed := seed * 48271 % 2147483647
      edges := edges.push ⟨seed % n, seed / n % 100 + 1⟩
    nodes := nodes.push edges
  return nodes

mutual
partial def search (nodes : Array (Array Edge)) (costs : Array Nat) : Heap → Array Nat
  | .empty => costs
  | .node _ cost vertex left right =>
    let heap := merge left right
    if cost ≤ costs[vertex]! then relax nodes nodes[vertex]! 0 cost costs heap else search nodes costs heap

partial def relax (nodes : Array (Array Edge)) (edges : Array Edge) (index cost : Nat) (costs : Array Nat)
    (heap : Heap) : Array Nat :=
  if h : index < edges.size then
    let ⟨dest, weight⟩ := edges[index]
    if cost + weight < costs[dest]! then
      relax nodes edges (index + 1) cost (costs.set! dest (cost + weight))
        (merge (.node 1 (cost + weight) dest .empty .empty) heap)
    else relax nodes edges (index + 1) cost costs heap
  else search nodes costs heap
end

def main (args : List String) : IO Unit := do
  let n := args[0]!.toNat!
  let nodes := graph n
  let mut total := 0
  for source in [0:args[1]!.toNat!] do
    let costs := (Array.replicate n 1000000000).set! source 0
    total := (search nodes costs (.node 1 0 source .empty .empty)).foldl (· + ·) total
  IO.println total
