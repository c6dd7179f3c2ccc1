//! Runs only the first few optional passes.

use crate::output;
use std::cell::RefCell;
use std::rc::Rc;
use terrace_lowering::{Observer, Pass};

/// Clones share their count.
#[derive(Clone)]
pub struct BisectLimit {
    pub limit: usize,
    is_quiet: bool,
    get_visited_passes: Rc<RefCell<Vec<Pass>>>,
}

impl BisectLimit {
    /// Says of each pass whether it runs, as LLVM's `-opt-bisect-limit` does.
    pub fn new(limit: usize) -> Self {
        Self { limit, is_quiet: false, get_visited_passes: Rc::default() }
    }

    pub fn quiet(limit: usize) -> Self {
        Self { is_quiet: true, ..Self::new(limit) }
    }

    /// The optional passes so far, whether or not they ran.
    pub fn get_visited_passes(&self) -> Vec<Pass> {
        self.get_visited_passes.borrow().clone()
    }
}

impl Observer for BisectLimit {
    fn allows(&mut self, pass: &Pass) -> bool {
        self.get_visited_passes.borrow_mut().push(*pass);
        let number = self.get_visited_passes.borrow().len();
        if !self.is_quiet {
            let not = if number > self.limit { "NOT " } else { "" };
            output::report(format_args!("BISECT: {not}running pass ({number}) {pass}\n"));
        }
        number <= self.limit
    }
}
