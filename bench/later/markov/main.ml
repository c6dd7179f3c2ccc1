let train text =
  let model = Hashtbl.create 16 in
  let add context word =
    (match Hashtbl.find_opt model context with
    | Some followers -> Dynarray.add_last followers word
    | None -> Hashtbl.add model context (Dynarray.make 1 word));
    (snd context, word)
  in
  ignore (List.fold_left add ("", "") (String.split_on_char ' ' text));
  model

let generate model word_count seed =
  let context = ref ("", "") in
  let draw_word _ =
    seed := !seed * 48271 mod 2147483647;
    let word =
      match Hashtbl.find_opt model !context with
      | Some followers when !seed mod 16 > 0 -> Dynarray.get followers (!seed / 16 mod Dynarray.length followers)
      | _ -> "word" ^ string_of_int (!seed / 16 mod 60)
    in
    context := (snd !context, word);
    word
  in
  String.concat " " (List.init word_count draw_word)

let () =
  let seed = ref (int_of_string Sys.argv.(3)) and text = ref "" and checksum = ref 0 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let model = train !text in
    text := generate model (int_of_string Sys.argv.(2)) seed;
    checksum := (!checksum * 31 + Hashtbl.length model + String.length !text) mod 1000000007
  done;
  Printf.printf "%d\n" !checksum
