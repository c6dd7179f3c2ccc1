//! Reads each field of a value once, as soon as it is known to exist.
//!
//! A value whose fields have all been read can be released at once and move them out, where a later read
//! would have kept it, and so each of its fields, shared. This is what lets a list in a record be
//! updated in place. Guarantees that a record's fields are read where the record is defined, and a
//! payload at the start of the switch arm for its variant. An arm for a cell always loads it, which
//! tells later passes the cell's variant.

use crate::edit::{Substitution, key_of_region};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Attr, Block, Control, Diagnostic, Locals, Module, Op, Value};

pub const PASS: Pass = Pass::optional("hoist-loads", Level::Rc, "Reads the fields of each value once, and early.", run);

struct Hoister<'a> {
    module: &'a Module,
    locals: &'a mut Locals,
    substitution: Substitution,
    /// The fields whose loads have been placed, by their value, variant and first field.
    placed: FxHashMap<(Value, u32, u32), Vec<Value>>,
    /// The reads to put where each value is defined.
    at_definition: FxHashMap<Value, Vec<Op>>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, module, _| {
        let (substitution, placed, at_definition) = Default::default();
        let mut hoister = Hoister { module, locals: &mut func.locals, substitution, placed, at_definition };
        hoister.block(&mut func.body, None);
    });
    Ok(())
}

impl Hoister<'_> {
    /// `variant` is what an enclosing switch says about its subject on entering `block`.
    fn block(&mut self, block: &mut Block, variant: Option<(Value, u32)>) {
        let mut ops = Vec::with_capacity(block.ops.len());
        let mut scoped = Vec::new();
        let first =
            variant.and_then(|(subject, variant)| self.payload(subject, variant)).map(|op| op.at(block.ops[0].loc));
        for mut op in first.into_iter().chain(std::mem::take(&mut block.ops)) {
            op.operands.iter_mut().for_each(|operand| *operand = self.substitution.get(*operand));
            for index in 0..op.regions.len() {
                let key = if op.is(&flow::SWITCH) { key_of_region(&op, index) } else { None };
                // An arm that only falls through has its loads after the switch.
                let is_empty = op.regions[index].ops[0].def.control == Control::Yield;
                let variant = key.filter(|_| !is_empty).map(|key| (op.operands[0], key as u32));
                self.block(&mut op.regions[index], variant);
            }
            let Some((field, _)) = op.projections().next() else {
                ops.push(op);
                continue;
            };
            let (aggregate, key) = (op.operands[0], (op.operands[0], op.variant(), field));
            if let Some(projected_values) = self.placed.get(&key) {
                for (&old, &projected_value) in op.results.iter().zip(projected_values) {
                    self.substitution.insert(old, projected_value);
                    self.locals.name(old).into_iter().for_each(|name| self.locals.set_name(projected_value, name));
                }
                continue;
            }
            self.placed.insert(key, op.results.to_vec());
            if self.module.variants(self.locals.ty(aggregate)).is_none_or(|variants| variants.len() == 1) {
                self.at_definition.entry(aggregate).or_default().push(op);
            } else {
                scoped.push(key);
                ops.push(op);
            }
        }
        scoped.iter().for_each(|key| drop(self.placed.remove(key)));
        self.add_reads(&block.params, &mut block.ops);
        ops.into_iter().for_each(|op| self.add(op, &mut block.ops));
    }

    fn payload(&mut self, subject: Value, variant: u32) -> Option<Op> {
        let ty = self.locals.ty(subject);
        let payload = &self.module.variants(ty)?[variant as usize].payload;
        let def = if self.module.cell_size(ty, variant).is_some() { &rc::LOAD } else { &flow::PAYLOAD };
        let projected_values: Vec<_> = payload.iter().map(|&ty| self.locals.value(ty)).collect();
        (!projected_values.is_empty())
            .then(|| Op::new(def, [subject]).with(Attr::Variant(variant)).with_results(projected_values))
    }

    fn add(&mut self, op: Op, ops: &mut Vec<Op>) {
        let results = op.results.clone();
        ops.push(op);
        self.add_reads(&results, ops);
    }

    fn add_reads(&mut self, values: &[Value], ops: &mut Vec<Op>) {
        for value in values {
            self.at_definition.remove(value).into_iter().flatten().for_each(|read| self.add(read, ops));
        }
    }
}
