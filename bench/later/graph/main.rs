use std::collections::{HashMap, HashSet};

fn sum_distances(graph: &HashMap<u64, Vec<u64>>, start: u64) -> u64 {
    let (mut seen, mut frontier, mut distance, mut total) = (HashSet::from([start]), vec![start], 0, 0);
    while !frontier.is_empty() {
        total += distance * frontier.len() as u64;
        let neighbors = frontier.iter().filter_map(|node| graph.get(node)).flatten().copied();
        frontier = neighbors.filter(|&neighbor| seen.insert(neighbor)).collect();
        distance += 1;
    }
    total
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let (node_count, mut seed, mut checksum) = (args[1], args[2], 0);
    for _ in 0..args[0] {
        let mut graph = HashMap::<u64, Vec<u64>>::new();
        for _ in 0..node_count * 4 {
            seed = seed * 48271 % 2147483647;
            graph.entry(seed % node_count * 977).or_default().push(seed / 4099 % node_count * 977);
        }
        for start in 0..3 {
            checksum = (checksum * 31 + sum_distances(&graph, start * 977)) % 1000000007;
        }
    }
    println!("{checksum}");
}
