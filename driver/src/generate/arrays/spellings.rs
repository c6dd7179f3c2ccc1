//! The ways of writing a loop that fills a list: as iterators and tail calls do, and with indices that fall or skip.

use super::{ArrayScope, NUMBERS};
use crate::generate::Generator;
use terrace_dialects::ops::{arith, hl, list, num};
use terrace_dialects::{Attr, Op, Type, Value};

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// While the index is below the limit.
    Below,
    /// Until the index equals the limit.
    Until,
    /// With a flag that is true once the last index has been visited.
    Flagged,
    FlaggedReverse,
    /// Down from the limit, by checked steps.
    Falling,
    /// Up to the limit, by checked steps of more than one.
    Skipping,
    /// With the flag, by steps of more than one, as `step_by` does.
    Stepped,
    /// While the index plus a constant is below the limit.
    Offset,
}

impl Generator<'_> {
    /// A function that appends one item in each tail call.
    pub(super) fn emit_recursive_map(&mut self, source: Value, scope: &ArrayScope) -> Value {
        let (stem, ty) = (format!("fill{}", self.rng.u32(..)), Type::list(self.pick(NUMBERS)));
        let (name, empty) = (self.qualify_name(&stem), self.b.value(Op::new(&list::OF, []), ty));
        let start = if self.chance(70) { self.b.constant(0, Type::I64) } else { scope.zero };
        let arguments = [&[start, empty, source, scope.zero][..], &scope.sizes].concat();
        self.define_function(name, &self.b.locals.types(&arguments), ty, |g, params| {
            let (&[index, items, source, zero], sizes) = (&params[..4], params[4..].to_vec()) else {
                unreachable!("four parameters come before the sizes")
            };
            let scope = ArrayScope { zero, numbers: sizes.clone(), indices: Vec::new(), lists: vec![source], sizes };
            let (length, predicate) = (g.emit_length(source), g.pick(&["eq", "uge"]));
            let is_done = g.b.compare(predicate, index, length);
            g.emit_return_if(is_done, |_| items);
            let item = g.emit_scalar_expression(g.get_item_type(items), &scope.with(&[], &[index]), 2);
            let (items, one) = (g.b.infer(Op::new(&list::APPEND, [items, item])), g.b.constant(1, Type::I64));
            let next_index = g.emit_checked(&num::ADD, "unsigned", index, one);
            g.emit_call(name, &[&[next_index, items], &params[2..]].concat(), ty)
        });
        self.emit_call(name, &arguments, ty)
    }

    pub(super) fn emit_respelled_map(&mut self, scope: &ArrayScope) -> Value {
        use Spelling::{Below, Falling, Flagged, FlaggedReverse, Offset, Skipping, Stepped, Until};
        let spelling = self.pick(&[Below, Until, Flagged, FlaggedReverse, Falling, Skipping, Stepped, Offset]);
        let step = self.rng.u128(match spelling {
            Skipping | Stepped => 2..5,
            Falling | Offset => 1..3,
            _ => 1..2,
        });
        let (ty, index_type, label) =
            (self.pick(NUMBERS), self.pick(&[Type::I64, Type::I32, Type::I8]), self.b.locals.label());
        let (is_signed, is_inclusive) = (self.chance(40), self.chance(30));
        let ([less, at_most], signedness) =
            if is_signed { (["slt", "sle"], "signed") } else { (["ult", "ule"], "unsigned") };
        let lower = if spelling == Until || self.chance(60) { 0 } else { self.rng.i128(-2..4) as u128 };
        let (lower, upper) = (self.b.constant(lower, index_type), self.emit_conversion(scope.sizes[1], index_type));
        let (highest, is_empty) =
            (self.emit_with_constant(&arith::SUBI, upper, 1), self.b.compare(at_most, upper, lower));
        let (first, last) = match spelling {
            FlaggedReverse => (highest, lower),
            Falling => (upper, lower),
            Stepped => {
                let distance = self.b.binary(&arith::SUBI, highest, lower);
                let step_count = self.emit_with_constant(&arith::DIVUI, distance, step);
                let distance = self.emit_with_constant(&arith::MULI, step_count, step);
                (lower, self.b.binary(&arith::ADDI, lower, distance))
            }
            _ => (lower, highest),
        };
        let capacity = self.emit_conversion(upper, Type::I64);
        let empty = self.b.value(Op::new(&list::WITH_CAPACITY, [capacity]), Type::list(ty));
        let operands = [first, is_empty, empty, scope.sizes[0]];
        let body = self.build_region(&self.b.locals.types(&operands), |g, params| {
            let &[index, is_done, items, counter] = params else { unreachable!("the loop carries four values") };
            let predicate = if is_inclusive { at_most } else { less };
            let continues = match spelling {
                Below | Skipping => g.b.compare(predicate, index, upper),
                Until => g.b.compare("ne", index, upper),
                Falling => g.b.compare(predicate, lower, index),
                Offset => {
                    let offset = g.pick(&[1, 1, 2, 60]);
                    let offset = g.b.constant(offset, index_type);
                    let sum = g.emit_checked(&num::ADD, signedness, index, offset);
                    g.b.compare(predicate, sum, upper)
                }
                Flagged | FlaggedReverse | Stepped => g.emit_with_constant(&arith::XORI, is_done, 1),
            };
            let exits = if matches!(spelling, Flagged | FlaggedReverse | Stepped) {
                is_done
            } else {
                g.emit_with_constant(&arith::XORI, continues, 1)
            };
            g.emit_if(exits, |g| g.b.push(Op::new(&hl::BREAK, [items]).with(Attr::Label(label))));
            let step = g.b.constant(step, index_type);
            let next_index = match spelling {
                Flagged | Stepped => g.b.binary(&arith::ADDI, index, step),
                FlaggedReverse => g.emit_with_constant(&arith::ADDI, index, u128::MAX),
                Falling => g.emit_checked(&num::SUB, signedness, index, step),
                Below | Until | Skipping | Offset => g.emit_checked(&num::ADD, signedness, index, step),
            };
            let (is_last, position) = (g.b.compare("eq", index, last), g.emit_conversion(index, Type::I64));
            let indices = if g.chance(30) { [position, counter] } else { [position; 2] };
            let item = g.emit_scalar_expression(ty, &scope.with(&[index], &indices), 2);
            let (items, next_counter) =
                (g.b.infer(Op::new(&list::APPEND, [items, item])), g.emit_with_constant(&arith::ADDI, counter, 1));
            g.b.push(Op::new(&hl::CONTINUE, [next_index, is_last, items, next_counter]).with(Attr::Label(label)));
        });
        self.b.value(Op::new(&hl::LOOP, operands).with(Attr::Label(label)).with_regions([body]), Type::list(ty))
    }
}
