// Times one library function. Usage: functions FUNCTION SIZE ITEM_COUNT
use std::collections::{HashMap, HashSet};
use std::hint::black_box;

const INPUT_COUNT: u64 = 16;

fn generate_numbers(size: u64, seed: u64) -> Vec<u64> {
    (0..size).map(|index| ((index + seed * size + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 7).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40).collect()
}

fn run<Input>(size: u64, item_count: u64, prepare: impl Fn(Vec<u64>) -> Input, measure: impl Fn(&Input) -> u64) -> u64 {
    let inputs: Vec<_> = (0..INPUT_COUNT).map(|seed| prepare(generate_numbers(size, seed))).collect();
    (0..item_count / size).fold(0, |checksum: u64, call_index| checksum.wrapping_mul(31).wrapping_add(measure(&inputs[(call_index % INPUT_COUNT) as usize])))
}

fn to_words(numbers: Vec<u64>) -> Vec<String> { numbers.iter().map(|number| format!("w{}", number % 50000)).collect() }
fn to_text(numbers: Vec<u64>) -> String { to_words(numbers).join(" ") }
fn get_middle(numbers: Vec<u64>) -> u64 { black_box(&numbers).get(numbers.len() / 2).copied().unwrap_or(0) }
fn sum_lengths<Text: AsRef<str>>(texts: impl Iterator<Item = Text>) -> u64 { texts.map(|text| text.as_ref().len() as u64).sum() }
fn to_floats(numbers: Vec<u64>) -> Vec<f64> { numbers.iter().map(|number| (number + 1000) as f64 / 64.0).collect() }
fn to_strings<Number: ToString>(numbers: Vec<Number>) -> Vec<String> { numbers.iter().map(Number::to_string).collect() }

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [size, count] = [1, 2].map(|index| args[index].parse().unwrap());
    let checksum = match args[0].as_str() {
        "append" => run(size, count, |list| list, |list| { let mut out = Vec::new(); list.iter().for_each(|&item| out.push(item)); get_middle(out) }),
        "map" => run(size, count, |list| list, |list| get_middle(list.iter().map(|item| item + 1).collect())),
        "keep_if" => run(size, count, |list| list, |list| get_middle(list.iter().copied().filter(|item| item % 2 == 0).collect())),
        "concat" => run(size, count, |list| list, |list| get_middle([&list[..], &list[..]].concat())),
        "rev" => run(size, count, |list| list, |list| get_middle(list.iter().rev().copied().collect())),
        "contains" => run(size, count, |list| list, |list| if list.contains(&7) { 1 } else { 2 }),
        "sort" => run(size, count, |list| list, |list| { let mut sorted = list.clone(); sorted.sort(); get_middle(sorted) }),
        "sort_by" => run(size, count, |list| list.iter().map(|&number| (number, number.to_string())).collect::<Vec<_>>(), |list| {
            let mut sorted: Vec<_> = list.iter().map(|(number, name)| (*number, name.as_str())).collect();
            sorted.sort_by_key(|row| row.0);
            sorted[0].0
        }),
        "Set.insert" => run(size, count, |list| list, |list| { let mut set = HashSet::new(); list.iter().for_each(|&item| _ = set.insert(item)); set.len() as u64 }),
        "Dict.get" => run(size, count, |list| (list.iter().map(|&key| (key, key)).collect::<HashMap<_, _>>(), list), |(dict, keys)| keys.iter().map(|key| dict.get(key).unwrap_or(&0)).sum()),
        "Dict.insert" => run(size, count, to_words, |words| { let mut dict = HashMap::new(); words.iter().for_each(|word| *dict.entry(word).or_insert(0u64) += 1); dict.len() as u64 }),
        "Str.concat" => run(size, count, to_words, |words| black_box(words.iter().fold(String::new(), |out, word| out + word)).len() as u64),
        "join_with" => run(size, count, to_words, |words| black_box(words.join(", ")).len() as u64),
        "split_on" => run(size, count, to_text, |text| black_box(text.split(' ').collect::<Vec<_>>()).len() as u64),
        "replace_each" => run(size, count, to_text, |text| black_box(text.replace(' ', ", ")).len() as u64),
        "Str.contains" => run(size, count, to_text, |text| if text.contains("w123456") { 1 } else { 2 }),
        "starts_with" => run(size, count, to_words, |words| words.iter().filter(|word| word.starts_with("w1")).count() as u64),
        "trim" => run(size, count, |list| to_words(list).iter().map(|word| format!(" {word} ")).collect::<Vec<_>>(), |words| sum_lengths(words.iter().map(|word| word.trim()))),
        "from_utf8" => run(size, count, to_words, |words| sum_lengths(words.iter().map(|word| str::from_utf8(&word.as_bytes()[1..]).unwrap_or("")))),
        "U64.to_str" => run(size, count, |list| list, |list| sum_lengths(list.iter().map(|number| black_box(number.to_string())))),
        "U64.from_str" => run(size, count, to_strings, |texts| texts.iter().map(|text| text.parse().unwrap_or(0u64)).sum()),
        "F64.to_str" => run(size, count, to_floats, |list| sum_lengths(list.iter().map(f64::to_string))),
        "F64.from_str" => run(size, count, |list| to_strings(to_floats(list)), |texts| texts.iter().filter(|text| text.parse().unwrap_or(0f64) > 100000.0).count() as u64),
        name => panic!("unknown function {name}"),
    };
    println!("{checksum}");
}
