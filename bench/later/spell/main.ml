let advance seed = seed * 48271 mod 2147483647
let make_word n = String.init (4 + n mod 5) (fun index -> Char.chr (97 + (n / (index + 1) * 7 + index) mod 12))

let list_edits word =
  let length = String.length word and edits = ref [] in
  let splice index removed text =
    let after = String.sub word (index + removed) (length - index - removed) in
    edits := String.concat "" [ String.sub word 0 index; text; after ] :: !edits
  in
  for index = 0 to length do
    if index < length then splice index 1 "";
    if index + 1 < length then splice index 2 (String.init 2 (fun offset -> word.[index + 1 - offset]));
    for code = 97 to 108 do
      let letter = String.make 1 (Char.chr code) in
      splice index 0 letter;
      if index < length then splice index 1 letter
    done
  done;
  !edits

let () =
  let seed = ref (int_of_string Sys.argv.(2)) and frequencies = Hashtbl.create 16 and checksum = ref 0 in
  for _ = 1 to 20000 do
    seed := advance !seed;
    let word = make_word (!seed mod 9000) in
    Hashtbl.replace frequencies word (1 + Option.value (Hashtbl.find_opt frequencies word) ~default:0)
  done;
  for _ = 1 to int_of_string Sys.argv.(1) do
    seed := advance !seed;
    let known = List.filter_map (Hashtbl.find_opt frequencies) (list_edits (make_word (!seed mod 20000))) in
    checksum := (!checksum * 31 + List.fold_left max 0 known + List.length known) mod 1000000007
  done;
  Printf.printf "%d\n" !checksum
