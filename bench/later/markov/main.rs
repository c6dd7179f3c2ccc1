use std::collections::HashMap;

type Model<'a> = HashMap<(&'a str, &'a str), Vec<&'a str>>;

fn train(text: &str) -> Model<'_> {
    let (mut model, mut context) = (Model::new(), ("", ""));
    for word in text.split(' ') {
        model.entry(context).or_default().push(word);
        context = (context.1, word);
    }
    model
}

fn generate(model: &Model, word_count: u64, seed: &mut u64) -> String {
    let mut words = vec![String::new(), String::new()];
    for _ in 0..word_count {
        *seed = *seed * 48271 % 2147483647;
        let word = match model.get(&(&words[words.len() - 2][..], &words[words.len() - 1][..])) {
            Some(followers) if *seed % 16 > 0 => followers[*seed as usize / 16 % followers.len()].to_string(),
            _ => format!("word{}", *seed / 16 % 60),
        };
        words.push(word);
    }
    words[2..].join(" ")
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let (mut seed, mut text, mut checksum) = (args[2], String::new(), 0);
    for _ in 0..args[0] {
        let model = train(&text);
        let next_text = generate(&model, args[1], &mut seed);
        checksum = (checksum * 31 + model.len() + next_text.len()) % 1000000007;
        text = next_text;
    }
    println!("{checksum}");
}
