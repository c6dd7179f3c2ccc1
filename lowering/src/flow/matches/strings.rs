//! Chooses among many strings by their lengths and bytes, so that only a few are compared whole.

use super::emit::literal;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use terrace_dialects::ops::{flow, str};
use terrace_dialects::{Attr, Block, Builder, Op, Type, Value};

/// Comparing this many in turn is as quick as a switch.
const MAX_COMPARED: usize = 6;

/// A string, and what follows if it is the one. That never falls through.
pub type Case<'a> = (&'a str, Block);

/// Control goes on after this only if `text` is none of the cases.
pub fn choose(b: &mut Builder, text: Value, cases: Vec<Case>) {
    if cases.len() <= MAX_COMPARED {
        return compare_each(b, text, cases);
    }
    let length = b.infer(Op::new(&str::LEN, [text]));
    switch(b, text, length, cases, |case| case.len() as u128);
}

/// The cases are equally long, and so is `text`.
fn by_bytes(b: &mut Builder, text: Value, cases: Vec<Case>) {
    let largest_group = |at: usize| {
        let mut groups = FxHashMap::<u8, usize>::default();
        cases.iter().for_each(|(case, _)| *groups.entry(case.as_bytes()[at]).or_default() += 1);
        (groups.into_values().max().unwrap_or(0), at)
    };
    // Each switch must rule out a fair part, which bounds how deeply they nest.
    let is_useful = |&(left, _): &(usize, usize)| cases.len() > MAX_COMPARED && left <= cases.len() * 7 / 8;
    let Some((_, at)) = (0..cases[0].0.len()).map(largest_group).min().filter(is_useful) else {
        return compare_each(b, text, cases);
    };
    let index = b.constant(at as u128, Type::I64);
    let byte = b.infer(Op::new(&str::BYTE, [text, index]));
    switch(b, text, byte, cases, |case| case.as_bytes()[at].into());
}

fn switch(b: &mut Builder, text: Value, subject: Value, cases: Vec<Case>, key: impl Fn(&str) -> u128) {
    let mut groups = IndexMap::<u128, Vec<Case>, FxBuildHasher>::default();
    cases.into_iter().for_each(|case| groups.entry(key(case.0)).or_default().push(case));
    let keys = groups.keys().map(|&key| vec![key]).chain([Vec::new()]).collect();
    let region = |group: Option<Vec<Case>>| {
        b.block([], |b| {
            group.into_iter().for_each(|group| by_bytes(b, text, group));
            b.push(Op::new(&flow::YIELD, []));
        })
    };
    let regions: Vec<_> = groups.into_values().map(Some).chain([None]).map(region).collect();
    b.push(Op::new(&flow::SWITCH, [subject]).with(Attr::Cases(keys)).with_regions(regions));
}

fn compare_each(b: &mut Builder, text: Value, cases: Vec<Case>) {
    for (case, sequel) in cases {
        let case = literal(b, case);
        let is_equal = b.infer(Op::new(&str::EQ, [text, case]));
        b.when(is_equal, true, |b| b.ops().extend(sequel.ops));
    }
}
