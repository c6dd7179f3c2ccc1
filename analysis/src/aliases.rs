//! Which values of an `rc` function may share storage, at any depth.
//!
//! As in Steensgaard's analysis, values are merged into classes without regard to order: an op's reference-counted operands and
//! results all go into one. Parameters, globals, literals and whatever a call sees share the class of the outside.

use crate::{Layouts, transfers};
use petgraph::unionfind::UnionFind;
use terrace_dialects::{Control, Func, Op, Role, Value};

pub struct Aliases {
    /// By the value's index, and last for the outside. A value that holds no reference is alone in its class.
    classes: Vec<usize>,
}

impl Aliases {
    pub fn new(func: &Func, layouts: &Layouts) -> Self {
        let outside = func.locals.count();
        let mut classes = UnionFind::new(outside + 1);
        let mut merge = |values: &mut dyn Iterator<Item = &Value>, is_outside: bool| {
            let counted = values.filter(|&&value| layouts.is_refcounted(func.ty(value))).map(|value| value.index());
            counted.chain(is_outside.then_some(outside)).reduce(|first, other| {
                classes.union(first, other);
                first
            });
        };
        merge(&mut func.params().iter(), true);
        transfers(func).iter().for_each(|(from, to)| merge(&mut [from, to].into_iter(), false));
        func.body.walk(&mut |op| {
            if op.def.control == Control::Next {
                merge(&mut op.operands.iter().chain(&op.results), reaches_outside(op));
            }
        });
        Self { classes: classes.into_labeling() }
    }

    /// Values of different classes never share storage.
    pub fn class(&self, value: Value) -> usize {
        self.classes[value.index()]
    }

    /// Whether `value` may share storage with something that the function did not make.
    pub fn is_outside(&self, value: Value) -> bool {
        self.classes.last() == Some(&self.class(value))
    }
}

fn reaches_outside(op: &Op) -> bool {
    let is_static = matches!(op.def.semantics, terrace_dialects::interpret::Semantics::Constant(_));
    is_static || matches!(op.def.role, Role::Call | Role::Global) || op.is(&terrace_dialects::ops::flow::APPLY)
}
