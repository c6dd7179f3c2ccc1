//! Arranges the tests of some rows into a decision tree.
//!
//! A row that says nothing about the field being tested belongs in every branch. Copying such rows
//! is what makes decision trees exponential, so it is paid for from a budget. When that is spent,
//! the rows are cut in two, and the later ones become a fallback that all branches share.

use super::rows::{Key, Path, Paths, Row, Test};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use terrace_dialects::{Module, Type};

/// The budget, in copied tests for each test in the patterns.
const COPIES_PER_TEST: usize = 6;

pub enum Tree {
    /// The row with this index has matched.
    Leaf(usize),
    /// Nothing here matches: go on to the innermost fallback.
    Fail,
    /// The branch for each key, and for any other value if there is one.
    Switch(Path, Vec<(Key, Tree)>, Option<Box<Tree>>),
    /// The branches for a length that is at least the bound, and for one that is not.
    AtLeast(Path, u128, Box<[Tree; 2]>),
    /// Each is the fallback of the one before.
    Sequence(Vec<Tree>),
}

impl Tree {
    /// Whether some value may match no row.
    pub fn may_fail(&self) -> bool {
        match self {
            Tree::Leaf(_) => false,
            Tree::Fail => true,
            Tree::Switch(_, cases, other) => {
                cases.iter().map(|(_, tree)| tree).chain(other.as_deref()).any(Self::may_fail)
            }
            Tree::AtLeast(_, _, branches) => branches.iter().any(Self::may_fail),
            Tree::Sequence(trees) => trees.iter().all(Self::may_fail),
        }
    }
}

/// A row's index, and those of its tests that have yet to be made.
type Pending<'r> = (usize, Vec<&'r (Path, Test)>);

pub struct Planner<'a> {
    module: &'a Module,
    paths: &'a Paths,
    budget: usize,
}

impl<'a> Planner<'a> {
    /// The tree for `rows`, whose indices start at `first`.
    pub fn plan(module: &'a Module, paths: &'a Paths, rows: &[Row], first: usize) -> Tree {
        let budget = COPIES_PER_TEST * rows.iter().map(|row| row.tests.len() + 1).sum::<usize>();
        Self { module, paths, budget }.tree((first..).zip(rows.iter().map(|row| row.tests.iter().collect())).collect())
    }

    fn tree(&mut self, mut rows: Vec<Pending>) -> Tree {
        rows.truncate(rows.iter().position(|(_, tests)| tests.is_empty()).map_or(rows.len(), |last| last + 1));
        let mut sequence = Vec::new();
        let mut rows = &rows[..];
        while let Some((index, tests)) = rows.first() {
            let Some((path, test)) = tests.first() else {
                sequence.push(Tree::Leaf(*index));
                break;
            };
            let taken;
            (taken, rows) = rows.split_at(self.affordable(rows, *path, test));
            sequence.push(match test {
                Test::Is(_) => self.switch(taken, *path),
                Test::AtLeast(bound) => self.at_least(taken, *path, *bound),
            });
        }
        if sequence.len() > 1 { Tree::Sequence(sequence) } else { sequence.pop().unwrap_or(Tree::Fail) }
    }

    /// How many of the first rows can share a test of `path`. It is at least one.
    fn affordable(&mut self, rows: &[Pending], path: Path, test: &Test) -> usize {
        let is_keyed = |row: &Pending| matches!(test_of(row, path), Some(Test::Is(_)));
        let variants = self.module.variants(self.paths[path].1).map_or(usize::MAX, <[_]>::len);
        let (mut keyed, mut copied, mut cost, mut count) = (0, 0, 0, 0);
        for row in rows {
            if is_keyed(row) {
                keyed += 1
            } else {
                copied += row.1.len()
            }
            let branches = if matches!(test, Test::Is(_)) { keyed.min(variants) } else { 1 };
            if count > 0 && copied * branches + (count + 1 - keyed) > self.budget {
                break;
            }
            (cost, count) = (copied * branches + (count + 1 - keyed), count + 1);
        }
        self.budget = self.budget.saturating_sub(cost);
        count
    }

    fn switch(&mut self, rows: &[Pending], path: Path) -> Tree {
        let mut branches = IndexMap::<&Key, Vec<Pending>, FxBuildHasher>::default();
        let mut others: Vec<Pending> = Vec::new();
        for row in rows {
            if let Some(Test::Is(key)) = test_of(row, path) {
                let earlier = || others.iter().filter_map(|row| given_key(row, path, key)).collect();
                branches.entry(key).or_insert_with(earlier).push(without(row, path));
            } else {
                branches.iter_mut().for_each(|(key, branch)| branch.extend(given_key(row, path, key)));
                others.push(row.clone());
            }
        }
        let ty = self.paths[path].1;
        let values = if ty == Type::I1 { Some(2) } else { self.module.variants(ty).map(<[_]>::len) };
        let is_complete = values == Some(branches.len());
        let cases = branches.into_iter().map(|(key, rows)| (key.clone(), self.tree(rows))).collect();
        Tree::Switch(path, cases, (!is_complete).then(|| self.tree(others).into()))
    }

    fn at_least(&mut self, rows: &[Pending], path: Path, bound: u128) -> Tree {
        let (mut long, mut short) = (Vec::new(), Vec::new());
        for row in rows {
            match test_of(row, path) {
                Some(Test::Is(Key::Number(length))) if *length < bound => short.push(row.clone()),
                Some(Test::AtLeast(least)) if *least <= bound => {
                    long.push(without(row, path));
                    short.extend((*least < bound).then(|| row.clone()));
                }
                Some(_) => long.push(row.clone()),
                None => [&mut long, &mut short].into_iter().for_each(|branch| branch.push(row.clone())),
            }
        }
        Tree::AtLeast(path, bound, [self.tree(long), self.tree(short)].into())
    }
}

fn test_of<'r>(row: &Pending<'r>, path: Path) -> Option<&'r Test> {
    row.1.iter().find(|(tested, _)| *tested == path).map(|(_, test)| test)
}

fn without<'r>(row: &Pending<'r>, path: Path) -> Pending<'r> {
    (row.0, row.1.iter().copied().filter(|(tested, _)| *tested != path).collect())
}

/// What remains of a row that has no key for `path`, once that is known to be `key`.
fn given_key<'r>(row: &Pending<'r>, path: Path, key: &Key) -> Option<Pending<'r>> {
    let is_too_short =
        matches!((test_of(row, path), key), (Some(Test::AtLeast(least)), Key::Number(length)) if length < least);
    (!is_too_short).then(|| without(row, path))
}
