use Regex::*;
use std::rc::Rc;

#[derive(Clone)]
enum Regex {
    Never,
    Empty,
    Range(u8, u8),
    Sequence(Rc<(Regex, Regex)>),
    Either(Rc<(Regex, Regex)>),
    Star(Rc<Regex>),
}

fn sequence(a: Regex, b: Regex) -> Regex {
    match (a, b) {
        (Never, _) | (_, Never) => Never,
        (Empty, other) | (other, Empty) => other,
        pair => Sequence(Rc::new(pair)),
    }
}

fn either(a: Regex, b: Regex) -> Regex {
    match (a, b) {
        (Never, other) | (other, Never) => other,
        pair => Either(Rc::new(pair)),
    }
}

fn is_nullable(regex: &Regex) -> bool {
    match regex {
        Never | Range(..) => false,
        Empty | Star(_) => true,
        Sequence(pair) => is_nullable(&pair.0) && is_nullable(&pair.1),
        Either(pair) => is_nullable(&pair.0) || is_nullable(&pair.1),
    }
}

fn derive(regex: &Regex, byte: u8) -> Regex {
    match regex {
        Range(low, high) if (*low..=*high).contains(&byte) => Empty,
        Never | Empty | Range(..) => Never,
        Sequence(pair) => {
            let skipped = if is_nullable(&pair.0) { derive(&pair.1, byte) } else { Never };
            either(sequence(derive(&pair.0, byte), pair.1.clone()), skipped)
        }
        Either(pair) => either(derive(&pair.0, byte), derive(&pair.1, byte)),
        Star(inner) => sequence(derive(inner, byte), regex.clone()),
    }
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let suffix = (0..4 + args.len()).fold(Empty, |rest, _| sequence(Range(b'a', b'd'), rest));
    let prefix = Star(Rc::new(either(Range(b'a', b'b'), Range(b'c', b'd'))));
    let (regex, mut seed, mut match_count) = (sequence(prefix, sequence(Range(b'a', b'b'), suffix)), args[1], 0);
    for _ in 0..args[0] {
        let mut state = regex.clone();
        for _ in 0..40 {
            seed = seed * 48271 % 2147483647;
            state = derive(&state, b'a' + (seed % 4) as u8);
        }
        match_count += u64::from(is_nullable(&state));
    }
    println!("{match_count}");
}
