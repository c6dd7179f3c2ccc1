#[derive(Clone)]
struct Job {
    name: String,
    deadline: u64,
    duration: u64,
    weight: u64,
}

fn generate_job(seed: u64) -> Job {
    let name = format!("job-{}", seed % 100000);
    Job { name, deadline: seed / 7 % 50000, duration: seed / 11 % 97 + 1, weight: seed % 13 }
}

fn compute_lateness(jobs: &[Job]) -> u64 {
    let (mut loads, mut lateness) = (vec![0u64; 4], 0);
    for job in jobs {
        let least = loads.iter_mut().min().unwrap();
        *least += job.duration;
        lateness += least.saturating_sub(job.deadline) * job.weight + job.name.len() as u64;
    }
    lateness
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let (mut seed, mut checksum) = (args[2], 0);
    for _ in 0..args[0] {
        let mut jobs = Vec::new();
        for _ in 0..args[1] {
            seed = seed * 48271 % 2147483647;
            jobs.push(generate_job(seed));
        }
        let mut durations: Vec<_> = jobs.iter().map(|job| job.duration * job.deadline).collect();
        let mut by_deadline = jobs.clone();
        by_deadline.sort_by_key(|job| job.deadline);
        jobs.sort_by(|a, b| (a.duration * b.weight + a.duration).cmp(&(b.duration * a.weight + b.duration)));
        durations.sort();
        let total = compute_lateness(&by_deadline) + compute_lateness(&jobs) + durations[durations.len() / 2];
        checksum = (checksum * 31 + total) % 1000000007;
    }
    println!("{checksum}");
}
