//! Merges the arms of a switch that do the same to variants with the same payload, as the arms made from
//! `Add(l, r) | Mul(l, r)` do. The processor then has fewer targets to predict.
//!
//! Sound because the arms are equal up to renaming, apart from the variant that they take the subject apart as, and a
//! case for several such variants may name any of them. Source locations are not compared.

use crate::edit::key_of_region;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Diagnostic, Label, Locals, Module, Op, Role, Value};

pub const PASS: Pass =
    Pass::optional("merge-switch-arms", Level::Rc, "Merges identical arms for variants with one payload type.", run);

/// Only this many of the earlier arms are compared, which keeps the search linear.
const MAX_CANDIDATES: usize = 8;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    crate::edit::for_each_func(module, |func, module| {
        let name = func.name;
        func.rewrite(|b, mut op| {
            if op.is(&flow::SWITCH) && module.cells.contains_key(&b.ty(op.operands[0])) {
                let arm_count = op.regions.len();
                merge_arms(&mut op, &b.locals, module);
                if op.regions.len() < arm_count {
                    let reason = format_args!("identical arms merged: {} of {arm_count} remain", op.regions.len());
                    cx.taken("switch", name, op.loc, reason);
                }
            }
            b.push(op);
        });
    });
    Ok(())
}

fn merge_arms(switch: &mut Op, locals: &Locals, module: &Module) {
    let (subject, ty) = (switch.operands[0], locals.ty(switch.operands[0]));
    let get_payload = |arm: usize| {
        let variant = key_of_region(switch, arm)? as u32;
        module.cell_size(ty, variant).filter(|_| !module.is_small(ty, variant)).map(|_| module.field_types(ty, variant))
    };
    let payloads: Vec<_> = (0..switch.regions.len()).map(get_payload).collect();
    let (mut cases, mut arms): (Vec<Vec<u128>>, Vec<(Block, _)>) = Default::default();
    for ((arm, payload), keys) in std::mem::take(&mut switch.regions).into_iter().zip(payloads).zip(switch.cases()) {
        let is_identical = |&index: &usize| {
            let mut matcher = Matcher { locals, subject, values: Default::default(), labels: Default::default() };
            payload.is_some() && payload == arms[index].1 && matcher.match_blocks(&arms[index].0, &arm)
        };
        match (arms.len().saturating_sub(MAX_CANDIDATES)..arms.len()).find(is_identical) {
            Some(index) => cases[index].extend(keys),
            None => {
                cases.push(keys.clone());
                arms.push((arm, payload));
            }
        }
    }
    (switch.attrs, switch.regions) = (vec![Attr::Cases(cases)], arms.into_iter().map(|(arm, _)| arm).collect());
}

/// Maps the first block's values and labels to the second's.
struct Matcher<'f> {
    locals: &'f Locals,
    subject: Value,
    values: FxHashMap<Value, Value>,
    labels: FxHashMap<Label, Label>,
}

impl Matcher<'_> {
    fn match_blocks(&mut self, a: &Block, b: &Block) -> bool {
        self.match_definitions(&a.params, &b.params)
            && a.ops.len() == b.ops.len()
            && a.ops.iter().zip(&b.ops).all(|(a, b)| self.match_ops(a, b))
    }

    fn match_definitions(&mut self, a: &[Value], b: &[Value]) -> bool {
        self.values.extend(a.iter().copied().zip(b.iter().copied()));
        let describe = |&value: &Value| (self.locals.ty(value), self.locals.is_borrowed(value));
        a.iter().map(describe).eq(b.iter().map(describe))
    }

    fn match_ops(&mut self, a: &Op, b: &Op) -> bool {
        let opens_subject = matches!(a.def.role, Role::Project | Role::Destructure) && a.operands[0] == self.subject;
        let match_attrs = |pair| match pair {
            (&Attr::Variant(_), &Attr::Variant(_)) if opens_subject => true,
            (&Attr::Label(own), &Attr::Label(other)) if a.target().is_none() => {
                self.labels.insert(own, other).is_none()
            }
            (Attr::Label(own), Attr::Label(other)) => self.labels.get(own).unwrap_or(own) == other,
            (own, other) => own == other,
        };
        // Another switch on the subject would take different arms for the two variants.
        let tests_subject = a.is(&flow::SWITCH) && a.operands[0] == self.subject;
        a.def == b.def
            && !tests_subject
            && a.attrs.len() == b.attrs.len()
            && a.operands.iter().map(|operand| self.values.get(operand).unwrap_or(operand)).eq(&b.operands)
            && a.attrs.iter().zip(&b.attrs).all(match_attrs)
            && a.regions.iter().zip(&b.regions).all(|(a, b)| self.match_blocks(a, b))
            && self.match_definitions(&a.results, &b.results)
    }
}
