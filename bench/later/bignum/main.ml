let base = 1000000000

let trim limbs =
  let rec find_length n = if n > 0 && limbs.(n - 1) = 0 then find_length (n - 1) else n in
  Array.sub limbs 0 (find_length (Array.length limbs))

let add a b =
  let get limbs index = if index < Array.length limbs then limbs.(index) else 0 and carry = ref 0 in
  let compute_limb index =
    let total = get a index + get b index + !carry in
    carry := total / base;
    total mod base
  in
  trim (Array.init (max (Array.length a) (Array.length b) + 1) compute_limb)

let multiply a b =
  let product = Array.make (Array.length a + Array.length b) 0 in
  for i = 0 to Array.length a - 1 do
    let carry = ref 0 in
    for j = 0 to Array.length b - 1 do
      let total = product.(i + j) + (a.(i) * b.(j)) + !carry in
      product.(i + j) <- total mod base;
      carry := total / base
    done;
    product.(i + Array.length b) <- !carry
  done;
  trim product

let rec fibonacci n =
  if n = 0 then ([| 1 |], [||])
  else
    let a, b = fibonacci (n / 2) in
    let previous = add (multiply a a) (multiply b b) and current = multiply b (add (add a a) b) in
    if n mod 2 = 0 then (previous, current) else (current, add previous current)

let () =
  let checksum = ref 0 in
  for offset = 0 to int_of_string Sys.argv.(2) - 1 do
    let _, limbs = fibonacci (int_of_string Sys.argv.(1) + offset) in
    checksum := Array.fold_left (fun hash limb -> (hash * 31 + limb) mod 1000000007) !checksum limbs
  done;
  Printf.printf "%d\n" !checksum
