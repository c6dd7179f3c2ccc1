let get_neighbors graph node = Option.value (Hashtbl.find_opt graph node) ~default:[]

let sum_distances graph start =
  let seen = Hashtbl.create 16 in
  let is_new node = (not (Hashtbl.mem seen node)) && (Hashtbl.add seen node (); true) in
  let rec search frontier distance total =
    if frontier = [] then total
    else
      let next = List.filter is_new (List.concat_map (get_neighbors graph) frontier) in
      search next (distance + 1) (total + (distance * List.length frontier))
  in
  search (List.filter is_new [ start ]) 0 0

let () =
  let node_count = int_of_string Sys.argv.(2) and seed = ref (int_of_string Sys.argv.(3)) and checksum = ref 0 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let graph = Hashtbl.create 16 in
    for _ = 1 to node_count * 4 do
      seed := !seed * 48271 mod 2147483647;
      let from = !seed mod node_count * 977 in
      Hashtbl.replace graph from ((!seed / 4099 mod node_count * 977) :: get_neighbors graph from)
    done;
    for start = 0 to 2 do
      checksum := (!checksum * 31 + sum_distances graph (start * 977)) mod 1000000007
    done
  done;
  Printf.printf "%d\n" !checksum
