(* The edit distance between every pair of some pseudo-random strings, a row at a time. Usage: main COUNT LENGTH *)
let word length id =
  let seed = ref (id + 1) in
  String.init (length + (id mod 7)) (fun _ ->
      seed := !seed * 48271 mod 2147483647;
      Char.chr (!seed mod 4))

let next_row other (above : int array) letter =
  let row = Array.make (Array.length above) (above.(0) + 1) in
  let left = ref row.(0) in
  for j = 0 to String.length other - 1 do
    let diagonal = above.(j) + Bool.to_int (other.[j] <> letter) in
    left := Int.min (Int.min diagonal (above.(j + 1) + 1)) (!left + 1);
    row.(j + 1) <- !left
  done;
  row

let distance a b =
  let first = Array.init (String.length b + 1) Fun.id in
  (String.fold_left (next_row b) first a).(String.length b)

let () =
  let words = Array.init (int_of_string Sys.argv.(1)) (word (int_of_string Sys.argv.(2))) in
  let from total a = Array.fold_left (fun total b -> total + distance a b) total words in
  Printf.printf "%d\n" (Array.fold_left from 0 words)
