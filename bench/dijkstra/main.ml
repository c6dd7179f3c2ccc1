(* Shortest paths in a pseudo-random sparse graph, with a leftist heap. Usage: main NODES SOURCES *)
type heap = Empty | Node of int * int * int * heap * heap
type edge = { dest : int; weight : int }

let[@inline] rank = function Empty -> 0 | Node (r, _, _, _, _) -> r

let[@inline] join cost node a b =
  if rank a >= rank b then Node (rank b + 1, cost, node, a, b) else Node (rank a + 1, cost, node, b, a)

let rec merge a b =
  match (a, b) with
  | Empty, _ -> b
  | _, Empty -> a
  | Node (_, ac, an, al, ar), Node (_, bc, bn, bl, br) ->
      if ac <= bc then join ac an al (merge ar b) else join bc bn bl (merge a br)

let graph n =
  let seed = ref 1 in
  Array.init n (fun node ->
      Array.init (3 + (node mod 5)) (fun index ->
          if index = 0 then { dest = (node + 1) mod n; weight = 1000 }
          else (
            seed := !seed * 48271 mod 2147483647;
            { dest = !seed mod n; weight = (!seed / n mod 100) + 1 })))

let rec search nodes (costs : int array) = function
  | Empty -> ()
  | Node (_, cost, node, left, right) ->
      let heap = ref (merge left right) in
      if cost <= costs.(node) then (
        let edges = nodes.(node) in
        for index = 0 to Array.length edges - 1 do
          let { dest; weight } = edges.(index) in
          if cost + weight < costs.(dest) then (
            costs.(dest) <- cost + weight;
            heap := merge (Node (1, cost + weight, dest, Empty, Empty)) !heap)
        done);
      search nodes costs !heap

let () =
  let n = int_of_string Sys.argv.(1) in
  let nodes = graph n and total = ref 0 in
  for source = 0 to int_of_string Sys.argv.(2) - 1 do
    let costs = Array.make n 1_000_000_000 in
    costs.(source) <- 0;
    search nodes costs (Node (1, 0, source, Empty, Empty));
    total := Array.fold_left ( + ) !total costs
  done;
  Printf.printf "%d\n" !total
