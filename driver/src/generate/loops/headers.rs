//! Loop headers: induction variables of every width and signedness, with bounds at the limits of their type.

use super::Environment;
use crate::generate::Generator;
use terrace_dialects::ops::{arith, hl, num};
use terrace_dialects::{Attr, Op, Type, Value};

/// The trip counts of an outermost loop lie around the widths of vectors and the limit of unrolling.
const OUTER_TRIP_COUNTS: &[u128] = &[0, 1, 2, 5, 9, 13, 16, 17, 20, 33, 40];
const INNER_TRIP_COUNTS: &[u128] = &[0, 1, 2, 3, 4, 5];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// While `index < limit`.
    Exclusive,
    /// While `index <= limit`. The increment is checked, so the highest value as `limit` is a crash.
    Inclusive,
    /// Up to and including `limit`, with a carried flag, so that `limit` may be the highest value.
    Flagged,
    /// While `index < limit`, by checked increments of more than one.
    Strided,
    /// Down from `limit`, while `index > start`.
    Descending,
}

impl Generator<'_> {
    /// A loop that carries `variables`, which `emit_body` updates. Returns their final values.
    pub(super) fn emit_loop(
        &mut self,
        environment: &Environment,
        variables: &[Value],
        emit_body: impl FnOnce(&mut Self, &mut Environment, &mut Vec<Value>),
    ) -> Vec<Value> {
        let other_forms = [Form::Inclusive, Form::Flagged, Form::Flagged, Form::Strided, Form::Descending];
        // Only a counted loop can become a parallel loop.
        let exclusive_percent = if environment.profile == super::statements::REDUCTIONS { 90 } else { 65 };
        let form = if self.chance(exclusive_percent) { Form::Exclusive } else { self.pick(&other_forms) };
        let (label, is_signed) = (self.b.locals.label(), self.chance(30));
        let (at_least, above, signedness) =
            if is_signed { ("sge", "sgt", "signed") } else { ("uge", "ugt", "unsigned") };
        let may_be_near_limit = environment.may_crash || !matches!(form, Form::Inclusive | Form::Strided);
        let (start, limit) = self.emit_bounds(environment, may_be_near_limit);
        let counters = match form {
            Form::Flagged => vec![start, self.b.compare(above, start, limit)],
            Form::Descending => vec![limit],
            _ => vec![start],
        };
        let operands = [&counters[..], variables].concat();
        let body = self.build_region(&self.b.locals.types(&operands), |g, params| {
            let (index, mut variables) = (params[0], params[counters.len()..].to_vec());
            let is_finished = match form {
                Form::Exclusive | Form::Strided => g.b.compare(at_least, index, limit),
                Form::Inclusive => g.b.compare(above, index, limit),
                Form::Flagged => params[1],
                Form::Descending => g.b.compare(at_least, start, index),
            };
            g.emit_if(is_finished, |g| g.b.push(Op::new(&hl::BREAK, variables.clone()).with(Attr::Label(label))));
            let stride = if form == Form::Strided { g.rng.u128(2..5) } else { 1 };
            let stride = g.b.constant(stride, g.b.ty(index));
            let mut next_counters = vec![match form {
                Form::Inclusive | Form::Strided => g.emit_checked(&num::ADD, signedness, index, stride),
                Form::Descending if g.chance(60) => g.emit_checked(&num::SUB, signedness, index, stride),
                Form::Descending => g.b.infer(Op::new(&arith::SUBI, [index, stride])),
                Form::Exclusive | Form::Flagged => g.b.infer(Op::new(&arith::ADDI, [index, stride])),
            }];
            next_counters.extend((form == Form::Flagged).then(|| g.b.compare("eq", index, limit)));
            let mut inner = environment.with_number(index);
            inner.invariant_count = environment.numbers.len();
            inner.indices.push(index);
            inner.back_edge = Some((label, next_counters.clone()));
            emit_body(g, &mut inner, &mut variables);
            g.b.push(Op::new(&hl::CONTINUE, [next_counters, variables].concat()).with(Attr::Label(label)));
        });
        let op = Op::new(&hl::LOOP, operands).with(Attr::Label(label)).with_regions([body]);
        self.b.values(op, self.b.locals.types(variables)).to_vec()
    }

    /// A start and a limit that are a few iterations apart, unless the limit has wrapped and the loop is empty.
    fn emit_bounds(&mut self, environment: &Environment, may_be_near_limit: bool) -> (Value, Value) {
        let (ty, is_outermost) = (self.pick(&[Type::I64, environment.integer_type]), environment.indices.is_empty());
        let trip_count = self.pick(if is_outermost { OUTER_TRIP_COUNTS } else { INNER_TRIP_COUNTS });
        let start = match self.rng.u8(..10) {
            0 | 1 if is_outermost => {
                let list = self.pick(&environment.lists);
                return (self.b.constant(0, Type::I64), self.emit_length(list));
            }
            0 => {
                let outer_index = self.pick(&environment.indices);
                return (
                    self.b.constant(0, self.b.ty(outer_index)),
                    self.emit_with_constant(&arith::ANDI, outer_index, 3),
                );
            }
            2 | 3 if may_be_near_limit => self.choose_boundary_bits(ty).wrapping_sub(trip_count),
            4 if may_be_near_limit => self.choose_boundary_bits(ty),
            _ => 0,
        };
        let limit = self.emit_known_value(start.wrapping_add(trip_count), ty, environment);
        (if start == 0 { self.b.constant(0, ty) } else { self.emit_known_value(start, ty, environment) }, limit)
    }
}
