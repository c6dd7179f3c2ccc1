//! The dataflow solver: it finds the least fixed point of a transfer function over any set of keys.
//!
//! A key may be a node of a flow graph, an SSA value or a function. The solver records which facts each transfer reads,
//! and evaluates it again when one of those changes, so an analysis needs no graph of its own.
//!
//! ```
//! use terrace_analysis::dataflow::solve;
//!
//! // A number is reachable if it is 1, or if half of it is.
//! let reachable = solve([4, 3, 2, 1], |key: u32, facts| key == 1 || (key % 2 == 0 && *facts.get(key / 2)));
//! assert_eq!([1, 2, 3, 4].map(|key| *reachable.get(key)), [true, true, false, true]);
//! ```

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::hash::Hash;

/// A join-semilattice of finite height, whose default value is its bottom.
pub trait Lattice: Default {
    /// Replaces `self` with its least upper bound with `other`, and returns whether that changed it.
    fn join(&mut self, other: Self) -> bool;
}

impl Lattice for bool {
    fn join(&mut self, other: Self) -> bool {
        other && !std::mem::replace(self, true)
    }
}

/// The fact of each key. One that was never solved for is the lattice's bottom.
pub struct Solution<K, L> {
    facts: IndexMap<K, L, FxBuildHasher>,
    bottom: L,
}

impl<K: Hash + Eq, L> Solution<K, L> {
    pub fn get(&self, key: K) -> &L {
        self.facts.get(&key).unwrap_or(&self.bottom)
    }

    /// The facts, in the order of the keys.
    pub fn into_facts(self) -> Vec<L> {
        self.facts.into_values().collect()
    }
}

/// The facts so far, as a transfer function reads them.
pub struct Facts<K, L> {
    solution: Solution<K, L>,
    /// For each key, the keys that have read its fact since it last changed.
    readers: Vec<Vec<usize>>,
    current: usize,
}

impl<K: Hash + Eq, L> Facts<K, L> {
    pub fn get(&mut self, key: K) -> &L {
        let Some((index, _, fact)) = self.solution.facts.get_full(&key) else { return &self.solution.bottom };
        if self.readers[index].last() != Some(&self.current) {
            self.readers[index].push(self.current);
        }
        fact
    }
}

/// Earlier keys are evaluated first, so list each key after those that it mostly depends on.
pub fn solve<K: Copy + Hash + Eq, L: Lattice>(
    keys: impl IntoIterator<Item = K>,
    mut transfer: impl FnMut(K, &mut Facts<K, L>) -> L,
) -> Solution<K, L> {
    let solution = Solution { facts: keys.into_iter().map(|key| (key, L::default())).collect(), bottom: L::default() };
    let key_count = solution.facts.len();
    let mut facts = Facts { solution, readers: vec![Vec::new(); key_count], current: 0 };
    let mut worklist: BTreeSet<usize> = (0..key_count).collect();
    while let Some(index) = worklist.pop_first() {
        facts.current = index;
        let key = *facts.solution.facts.get_index(index).expect("the worklist holds indices of keys").0;
        let fact = transfer(key, &mut facts);
        if facts.solution.facts[index].join(fact) {
            worklist.extend(facts.readers[index].drain(..));
        }
    }
    facts.solution
}
