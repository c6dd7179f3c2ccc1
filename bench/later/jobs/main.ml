type job = { name : string; deadline : int; duration : int; weight : int }

let generate_job seed =
  let name = "job-" ^ string_of_int (seed mod 100000) in
  { name; deadline = seed / 7 mod 50000; duration = (seed / 11 mod 97) + 1; weight = seed mod 13 }

let compute_lateness jobs =
  let loads = Array.make 4 0 in
  let schedule lateness job =
    let machine = ref 0 in
    Array.iteri (fun index (load : int) -> if load < loads.(!machine) then machine := index) loads;
    loads.(!machine) <- loads.(!machine) + job.duration;
    lateness + (Int.max 0 (loads.(!machine) - job.deadline) * job.weight) + String.length job.name
  in
  List.fold_left schedule 0 jobs

let () =
  let job_count = int_of_string Sys.argv.(2) and seed = ref (int_of_string Sys.argv.(3)) and checksum = ref 0 in
  for _ = 1 to int_of_string Sys.argv.(1) do
    let jobs = List.init job_count (fun _ -> seed := !seed * 48271 mod 2147483647; generate_job !seed) in
    let by_deadline = List.stable_sort (fun a b -> Int.compare a.deadline b.deadline) jobs in
    let by_ratio = List.stable_sort (fun a b -> Int.compare (a.duration * (b.weight + 1)) (b.duration * (a.weight + 1))) jobs in
    let durations = List.sort Int.compare (List.map (fun job -> job.duration * job.deadline) jobs) in
    let total = compute_lateness by_deadline + compute_lateness by_ratio + List.nth durations (job_count / 2) in
    checksum := (!checksum * 31 + total) mod 1000000007
  done;
  Printf.printf "%d\n" !checksum
