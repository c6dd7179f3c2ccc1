use std::collections::HashMap;

fn advance(seed: u64) -> u64 {
    seed * 48271 % 2147483647
}

fn make_word(n: u64) -> Vec<u8> {
    (0..4 + n % 5).map(|index| b'a' + ((n / (index + 1) * 7 + index) % 12) as u8).collect()
}

fn list_edits(word: &[u8]) -> Vec<Vec<u8>> {
    let mut edits = Vec::new();
    for index in 0..=word.len() {
        let (before, after) = word.split_at(index);
        if !after.is_empty() {
            edits.push([before, &after[1..]].concat());
        }
        if after.len() > 1 {
            edits.push([before, &[after[1], after[0]], &after[2..]].concat());
        }
        for letter in b'a'..=b'l' {
            edits.push([before, &[letter], after].concat());
            if !after.is_empty() {
                edits.push([before, &[letter], &after[1..]].concat());
            }
        }
    }
    edits
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let (mut seed, mut frequencies, mut checksum) = (args[1], HashMap::<String, u64>::new(), 0);
    for _ in 0..20000 {
        seed = advance(seed);
        *frequencies.entry(String::from_utf8(make_word(seed % 9000)).unwrap()).or_default() += 1;
    }
    for _ in 0..args[0] {
        seed = advance(seed);
        let edits = list_edits(&make_word(seed % 20000)).into_iter().map(|edit| String::from_utf8(edit).unwrap());
        let known: Vec<u64> = edits.filter_map(|edit| frequencies.get(&edit).copied()).collect();
        checksum = (checksum * 31 + known.iter().max().unwrap_or(&0) + known.len() as u64) % 1000000007;
    }
    println!("{checksum}");
}
