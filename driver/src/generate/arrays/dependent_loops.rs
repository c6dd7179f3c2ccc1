//! Inner loops that depend on the loop around them, and loops that overwrite a list which has just been filled or copied.

use super::{ArrayScope, NUMBERS};
use crate::generate::Generator;
use terrace_dialects::ops::{arith, hl, list, num};
use terrace_dialects::{Attr, Op, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_dependent_loops(&mut self, scope: &ArrayScope) -> Value {
        match self.rng.u8(..10) {
            0 | 1 => self.emit_nested_reduction(scope),
            2 | 3 => self.emit_searches(scope),
            4 | 5 => self.emit_triangular_sums(scope),
            6 => self.emit_row_products(scope),
            _ => self.emit_overwrite(scope),
        }
    }

    /// The start and limit of an inner loop, of which one may move with the outer loop's index.
    fn emit_inner_bounds(&mut self, index: Value, size: Value) -> [Value; 2] {
        let zero = self.b.constant(0, Type::I64);
        match self.rng.u8(..4) {
            0 => [zero, index],
            1 => [self.emit_with_constant(&arith::ADDI, index, 1), size],
            2 => [zero, self.emit_checked(&num::SUB, "unsigned", size, index)],
            _ => [zero, self.b.constant(self.rng.u128(13..16), Type::I64)],
        }
    }

    /// A small term, which is now and then shifted so that a sum of them overflows.
    fn emit_summand(&mut self, ty: Type, scope: &ArrayScope) -> Value {
        let narrow = self.pick(&[Type::I8, Type::I16, ty]);
        let term = self.emit_scalar_expression(narrow, scope, 1);
        let (term, shift) = (self.emit_conversion(term, ty), ty.bit_width().unwrap_or(64) - self.rng.u32(8..14));
        if self.chance(15) { self.emit_with_constant(&arith::SHLI, term, shift.into()) } else { term }
    }

    fn emit_sum_step(&mut self, total: Value, term: Value, kind: u8) -> Value {
        match kind {
            0 | 1 => self.emit_checked(&num::ADD, "unsigned", total, term),
            2 => self.emit_checked(&num::ADD, "signed", total, term),
            3 => self.emit_checked(&num::SUB, "signed", total, term),
            _ => self.b.binary(&arith::XORI, total, term),
        }
    }

    /// Two loops that carry one sum. The outer one may print it, or something else, after the inner one.
    fn emit_nested_reduction(&mut self, scope: &ArrayScope) -> Value {
        let (ty, size, kind) =
            (self.pick(&[Type::I64, Type::I32]), self.emit_size(scope, &[3, 17, 21]), self.rng.u8(..5));
        let initial = self.emit_scalar_expression(ty, scope, 0);
        self.emit_counted_loop(size, initial, |g, row, total| {
            let [start, limit] = g.emit_inner_bounds(row, size);
            let total = g.emit_range_loop([start, limit], total, |g, column, total| {
                let scope = scope.with(&[], &[row, column]);
                let term = g.emit_summand(ty, &scope);
                if g.chance(60) {
                    return g.emit_sum_step(total, term, kind);
                }
                let condition = g.emit_scalar_comparison(&scope);
                g.emit_if_else(condition, |g| g.emit_sum_step(total, term, kind), |_| total)
            });
            if g.chance(20) {
                let printed = g.pick(&[row, row, total]);
                g.print_digest(printed);
            }
            total
        })
    }

    /// Counts or lists the iterations in which an inner loop finds something, as an inlined predicate does.
    fn emit_searches(&mut self, scope: &ArrayScope) -> Value {
        let (size, is_list) = (self.emit_size(scope, &[3, 17, 33]), self.chance(50));
        let initial = if is_list { self.b.value(Op::new(&list::OF, []), Type::list(Type::I64)) } else { scope.zero };
        self.emit_counted_loop(size, initial, |g, index, found| {
            let (label, ty) = (g.b.locals.label(), g.b.ty(found));
            let record = |g: &mut Self, term: Value| match g.chance(30) {
                true => found,
                false if is_list => g.b.infer(Op::new(&list::APPEND, [found, term])),
                false => g.emit_checked(&num::ADD, "unsigned", found, term),
            };
            let region = g.build_region(&[], |g, _| {
                let last = g.emit_counted_loop(scope.sizes[2], index, |g, position, state| {
                    let scope = scope.with(&[state], &[index, position]);
                    let is_match = g.emit_scalar_comparison(&scope);
                    g.emit_if(is_match, |g| {
                        let result = record(g, position);
                        g.b.push(Op::new(&hl::BREAK, [result]).with(Attr::Label(label)));
                    });
                    g.emit_scalar_expression(Type::I64, &scope, 1)
                });
                let result = record(g, last);
                g.b.push(Op::new(&hl::YIELD, [result]));
            });
            g.b.value(Op::new(&hl::BLOCK, []).with(Attr::Label(label)).with_regions([region]), ty)
        })
    }

    /// For each index, a sum over a part of a list that depends on it, as in an autocorrelation.
    fn emit_triangular_sums(&mut self, scope: &ArrayScope) -> Value {
        let (ty, item, size) = (self.pick(NUMBERS), self.pick(NUMBERS), self.emit_size(scope, &[9, 18, 35]));
        let items = self.emit_tabulation(size, item, |g, index| g.emit_hashed_value(index, item));
        self.print_digest(items);
        self.emit_tabulation(size, ty, |g, index| {
            let (bounds, zero) = (g.emit_inner_bounds(index, size), g.b.constant(0, ty));
            g.emit_range_loop(bounds, zero, |g, position, sum| {
                let scope = ArrayScope { lists: vec![items], ..scope.with(&[], &[index, position]) };
                let term = g.emit_item_lookup(ty, &scope);
                g.emit_binary_op(sum, term)
            })
        })
    }

    /// The products of the rows of two flat tables. The second is occasionally an item short.
    fn emit_row_products(&mut self, scope: &ArrayScope) -> Value {
        let (ty, [rows, columns, inner]) = (self.pick(NUMBERS), [0, 1, 2].map(|at| scope.sizes[at]));
        let tables = [(rows, false), (columns, self.chance(10))].map(|(count, is_short)| {
            let (area, one) = (self.b.binary(&arith::MULI, count, inner), self.b.constant(is_short.into(), Type::I64));
            let missing = self.b.binary(&arith::MINUI, area, one);
            let length = self.b.binary(&arith::SUBI, area, missing);
            self.emit_tabulation(length, ty, |g, index| g.emit_hashed_value(index, ty))
        });
        let empty = self.b.value(Op::new(&list::OF, []), Type::list(ty));
        self.emit_grid_loops(rows, columns, empty, scope, |g, products, scope| {
            let zero = g.b.constant(0, ty);
            let product = g.emit_counted_loop(inner, zero, |g, position, sum| {
                let [left, right] = [0, 1].map(|side| {
                    let index = g.emit_flat_index(scope.indices[side], inner, position);
                    g.b.infer(Op::new(&list::GET, [tables[side], index]))
                });
                let term = g.emit_binary_op(left, right);
                g.b.binary(if ty.is_float() { &arith::ADDF } else { &arith::ADDI }, sum, term)
            });
            g.b.infer(Op::new(&list::APPEND, [products, product]))
        })
    }

    /// Sets a rectangle of a table that is all one value, or is a copy of the one that the new items are read from.
    fn emit_overwrite(&mut self, scope: &ArrayScope) -> Value {
        let (original, [rows, pitch]) = (scope.lists[1], [scope.sizes[0], scope.sizes[1]]);
        let (ty, length) = (self.get_item_type(original), self.emit_length(original));
        let filler = self.emit_scalar_expression(ty, scope, 0);
        let table = if self.chance(40) { original } else { self.emit_tabulation(length, ty, |_, _| filler) };
        let [margin, offset] = [(); 2].map(|()| self.pick(&[0, 0, 0, 1, 2]));
        let margin = self.b.binary_with(&arith::MINUI, pitch, margin);
        let (columns, offset) =
            (self.b.binary(&arith::SUBI, pitch, margin), self.b.binary_with(&arith::MINUI, margin, offset));
        self.emit_grid_loops(rows, columns, table, scope, |g, table, scope| {
            let column = g.emit_checked(&num::ADD, "unsigned", scope.indices[1], offset);
            let index = g.emit_flat_index(scope.indices[0], pitch, column);
            let old = g.b.infer(Op::new(&list::GET, [original, index]));
            let term = g.emit_scalar_expression(ty, scope, 1);
            let item = g.emit_binary_op(old, term);
            g.b.infer(Op::new(&list::SET, [table, index, item]))
        })
    }
}
