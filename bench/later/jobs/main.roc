# Sort batches of jobs by three keys, and schedule each on the least loaded machine. Usage: main BATCH_COUNT JOB_COUNT SEED

Job : { name : Str, deadline : U64, duration : U64, weight : U64 }

generate_job : U64 -> Job
generate_job = |seed| { name: "job-${(seed % 100000).to_str()}", deadline: seed // 7 % 50000, duration: seed // 11 % 97 + 1, weight: seed % 13 }

compute_lateness : List(Job) -> U64
compute_lateness = |jobs| jobs.fold(
	{ loads: List.repeat(0.U64, 4), lateness: 0 },
	|{ loads, lateness }, job| {
		least = loads.min() ?? 0
		machine = loads.find_first_index(|load| load == least) ?? 0
		end = least + job.duration
		{ loads: loads.set(machine, end) ?? loads, lateness: lateness + end.minus_saturated(job.deadline) * job.weight + job.name.count_utf8_bytes() }
	},
).lateness

main! = |args| {
	var $seed = U64.from_str(args.get(2)?)?
	var $checksum = 0.U64
	for _ in 0..<U64.from_str(args.get(0)?)? {
		var $jobs = []
		for _ in 0..<U64.from_str(args.get(1)?)? {
			$seed = $seed * 48271 % 2147483647
			$jobs = $jobs.append(generate_job($seed))
		}
		by_deadline = $jobs.sort_by(|job| job.deadline)
		by_ratio = $jobs.sort_with(|a, b| (a.duration * b.weight + a.duration).order_relative_to(b.duration * a.weight + b.duration))
		durations = $jobs.map(|job| job.duration * job.deadline).sort()
		$checksum = ($checksum * 31 + compute_lateness(by_deadline) + compute_lateness(by_ratio) + durations.get(durations.len() // 2)?) % 1000000007
	}
	echo!("${$checksum.to_str()}\n")
	Ok({})
}
