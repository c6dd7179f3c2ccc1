//! Which values were read out of which others.

use crate::{Dominance, FlowGraph, Point};
use rustc_hash::FxHashMap;
use terrace_dialects::{Func, Op, Role, Value};

/// The value that another was read from, and that keeps it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub parent: Value,
    /// The variant and the field, unless the parent is a list.
    pub projection: Option<(u32, u32)>,
}

pub struct Projections<'f> {
    origins: FxHashMap<Value, Origin>,
    readers: FxHashMap<Value, Vec<&'f Op>>,
}

impl<'f> Projections<'f> {
    pub fn new(func: &'f Func) -> Self {
        let mut found = Self { origins: Default::default(), readers: Default::default() };
        func.body.walk(&mut |op| match op.def.role {
            Role::Project => {
                let origin = |field| Origin { parent: op.operands[0], projection: Some((op.variant(), field)) };
                found.origins.extend(op.projections().map(|(field, projected_value)| (projected_value, origin(field))));
                found.readers.entry(op.operands[0]).or_default().push(op);
            }
            Role::Element => {
                found.origins.insert(op.result(), Origin { parent: op.operands[0], projection: None });
            }
            _ => {}
        });
        found
    }

    pub fn origin(&self, value: Value) -> Option<Origin> {
        self.origins.get(&value).copied()
    }

    /// Every value's origin, for use while the function changes.
    pub fn into_origins(self) -> FxHashMap<Value, Origin> {
        self.origins
    }

    /// The parent of `value`, then its parent, and so on.
    pub fn ancestors(&self, value: Value) -> impl Iterator<Item = Value> {
        let parent = |value: &Value| self.origin(*value).map(|origin| origin.parent);
        std::iter::successors(parent(&value), parent)
    }

    /// An op that has read a field of `value` on every path to `point`, and so shows which variant it is.
    pub fn reader(&self, value: Value, point: Point, flow: &FlowGraph, dominance: &Dominance) -> Option<&'f Op> {
        self.readers.get(&value)?.iter().copied().find(|reader| dominance.precedes(flow.point(reader), point))
    }
}
