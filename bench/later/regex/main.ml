type regex = Never | Empty | Range of char * char | Sequence of regex * regex | Either of regex * regex | Star of regex

let sequence a b = match (a, b) with Never, _ | _, Never -> Never | Empty, other | other, Empty -> other | _ -> Sequence (a, b)
let either a b = match (a, b) with Never, other | other, Never -> other | _ -> Either (a, b)

let rec is_nullable = function
  | Never | Range _ -> false
  | Empty | Star _ -> true
  | Sequence (a, b) -> is_nullable a && is_nullable b
  | Either (a, b) -> is_nullable a || is_nullable b

let rec derive regex (byte : char) =
  match regex with
  | Never | Empty -> Never
  | Range (low, high) -> if low <= byte && byte <= high then Empty else Never
  | Sequence (a, b) -> either (sequence (derive a byte) b) (if is_nullable a then derive b byte else Never)
  | Either (a, b) -> either (derive a byte) (derive b byte)
  | Star a -> sequence (derive a byte) regex

let () =
  let rec repeat_any count = if count = 0 then Empty else sequence (Range ('a', 'd')) (repeat_any (count - 1)) in
  let suffix = sequence (Range ('a', 'b')) (repeat_any (3 + Array.length Sys.argv)) in
  let regex = sequence (Star (either (Range ('a', 'b')) (Range ('c', 'd')))) suffix in
  let seed = ref (int_of_string Sys.argv.(2)) and match_count = ref 0 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let state = ref regex in
    for _ = 1 to 40 do
      seed := !seed * 48271 mod 2147483647;
      state := derive !state (Char.chr (97 + (!seed mod 4)))
    done;
    if is_nullable !state then incr match_count
  done;
  Printf.printf "%d\n" !match_count
