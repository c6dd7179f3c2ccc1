//! Nests that are deep, or long enough to run in batches: grids, stencils, row updates, reductions and histograms.

use super::{ArrayScope, NUMBERS};
use crate::generate::Generator;
use terrace_dialects::ops::{arith, hl, list, num};
use terrace_dialects::{Op, Type, Value};

const INTEGERS: &[Type] = &[Type::I64, Type::I64, Type::I32, Type::I32, Type::I16, Type::I8];

impl Generator<'_> {
    pub(super) fn emit_array_nest(&mut self, scope: &ArrayScope) -> Value {
        match self.rng.u8(..12) {
            0 | 1 => self.emit_flat_grid(scope),
            2 | 3 => self.emit_deep_appends(scope),
            4..7 => self.emit_row_updates(scope),
            7..10 => self.emit_long_reduction(scope),
            _ => self.emit_histogram(scope),
        }
    }

    /// One of `choices`, which the optimiser does not know.
    pub(super) fn emit_size(&mut self, scope: &ArrayScope, choices: &[u128]) -> Value {
        let size = self.pick(choices);
        self.emit_with_constant(&arith::ADDI, scope.zero, size)
    }

    /// A map over the items of a grid, which divides its index into a row and a column.
    fn emit_flat_grid(&mut self, scope: &ArrayScope) -> Value {
        let (ty, signedness) = (self.pick(NUMBERS), self.pick(&["signed", "unsigned"]));
        let (width, area) = (scope.sizes[1], self.b.infer(Op::new(&arith::MULI, [scope.sizes[0], scope.sizes[1]])));
        let extra = self.chance(10) && self.chance(50);
        let count = self.emit_with_constant(&arith::ADDI, area, extra.into());
        self.emit_tabulation(count, ty, |g, index| {
            let coordinates = [&num::DIV, &num::REM].map(|def| g.emit_checked(def, signedness, index, width));
            let neighbour = g.emit_neighbour(ty, &coordinates, scope);
            let term = g.emit_scalar_expression(ty, &scope.with(&[neighbour], &coordinates), 2);
            g.emit_binary_op(neighbour, term)
        })
    }

    /// An item of the grid beside a row and column, which is clamped or wrapped in signed arithmetic of 32 or 64 bits.
    fn emit_neighbour(&mut self, ty: Type, coordinates: &[Value], scope: &ArrayScope) -> Value {
        let index_type = self.pick(&[Type::I64, Type::I32]);
        let [column, width] = [coordinates[1], scope.sizes[1]].map(|it| self.emit_conversion(it, index_type));
        let (offset, zero) =
            (self.b.constant(self.rng.i128(-3..4) as u128, index_type), self.b.constant(0, index_type));
        let column = self.emit_checked(&num::ADD, "signed", column, offset);
        let column = if self.chance(30) {
            self.emit_checked(&num::MOD, "signed", column, width)
        } else {
            let last = self.emit_with_constant(&arith::SUBI, width, 1);
            [("sgt", zero), ("slt", last)].into_iter().fold(column, |column, (predicate, bound)| {
                let is_inside = self.b.compare(predicate, column, bound);
                self.emit_if_else(is_inside, |_| column, |_| bound)
            })
        };
        let column = self.emit_conversion(column, Type::I64);
        let index = self.emit_flat_index(coordinates[0], scope.sizes[1], column);
        let item = self.b.infer(Op::new(&list::GET, [scope.lists[1], index]));
        self.emit_conversion(item, ty)
    }

    pub(super) fn emit_flat_index(&mut self, row: Value, pitch: Value, column: Value) -> Value {
        let start = self.emit_checked(&num::MUL, "unsigned", row, pitch);
        self.emit_checked(&num::ADD, "unsigned", start, column)
    }

    /// Three loops that append, sometimes in both sides of a branch, or once more after the inner two.
    fn emit_deep_appends(&mut self, scope: &ArrayScope) -> Value {
        let (ty, plane_count) = (self.pick(NUMBERS), self.emit_size(scope, &[3, 17, 18, 21]));
        let empty = self.b.value(Op::new(&list::OF, []), Type::list(ty));
        let append = |g: &mut Self, list, scope: &ArrayScope| {
            let item = g.emit_scalar_expression(ty, scope, 2);
            g.b.infer(Op::new(&list::APPEND, [list, item]))
        };
        self.emit_counted_loop(plane_count, empty, |g, plane, list| {
            let (scope, columns) = (scope.with(&[], &[plane]), g.pick(&scope.sizes));
            let list = g.emit_grid_loops(scope.sizes[2], columns, list, &scope, |g, list, scope| {
                if g.chance(70) {
                    return append(g, list, scope);
                }
                let condition = g.emit_scalar_comparison(scope);
                g.emit_if_else(condition, |g| append(g, list, scope), |g| append(g, list, scope))
            });
            if g.chance(30) { append(g, list, &scope) } else { list }
        })
    }

    /// Updates each row of a table from its own items and, sometimes, those of one other row. Rows may overlap.
    fn emit_row_updates(&mut self, scope: &ArrayScope) -> Value {
        let (ty, rows, columns) =
            (self.pick(NUMBERS), self.emit_size(scope, &[2, 17, 20, 33]), self.emit_size(scope, &[1, 5, 20, 37]));
        let (area, shrinkage) = (self.b.infer(Op::new(&arith::MULI, [rows, columns])), self.chance(10));
        let table = self.emit_tabulation(area, ty, |g, index| g.emit_hashed_value(index, ty));
        let (pitch, pivot) =
            (self.emit_with_constant(&arith::SUBI, columns, shrinkage.into()), self.pick(&scope.sizes[..1]));
        let update = |g: &mut Self, table: Value, row: Value, column: Value, scope: &ArrayScope| {
            let (index, halved) =
                (g.emit_flat_index(row, pitch, column), g.emit_with_constant(&arith::SHRUI, pivot, 2));
            let other_index = match g.rng.u8(..6) {
                0 => g.emit_flat_index(halved, pitch, column),
                1 => g.emit_flat_index(row, pitch, scope.zero),
                2 => g.emit_with_constant(&arith::SHRUI, index, 1),
                _ => index,
            };
            let old = g.b.infer(Op::new(&list::GET, [table, other_index]));
            let scope = scope.with(&[old], &[row, column]);
            let store = |g: &mut Self| {
                let term = g.emit_scalar_expression(ty, &scope, 1);
                let new = g.emit_binary_op(old, term);
                g.b.infer(Op::new(&list::SET, [table, index, new]))
            };
            if g.chance(60) {
                return store(g);
            }
            let condition = g.emit_scalar_comparison(&scope);
            g.emit_if_else(condition, store, |g| if g.chance(30) { store(g) } else { table })
        };
        self.emit_counted_loop(rows, table, |g, row, table| match g.rng.u8(..4) {
            0 => g.emit_grid_loops(scope.sizes[2], columns, table, scope, |g, table, it| {
                update(g, table, row, it.indices[1], it)
            }),
            1 => g.emit_grid_loops(columns, scope.sizes[2], table, scope, |g, table, it| {
                update(g, table, row, it.indices[0], it)
            }),
            _ => g.emit_counted_loop(columns, table, |g, column, table| update(g, table, row, column, scope)),
        })
    }

    /// A term from a long list, which occasionally crashes far into the loop.
    fn emit_long_term(&mut self, ty: Type, items: Value, index: Value, scope: &ArrayScope) -> Value {
        if self.chance(10) {
            let crash_index = self.rng.u128(..20_000) >> self.rng.u8(..5);
            let is_crash_index = self.compare_with_constant("eq", index, crash_index);
            self.emit_crash_if(is_crash_index);
        }
        let item = self.b.infer(Op::new(&list::GET, [items, index]));
        let (item, depth) = (self.emit_conversion(item, ty), self.rng.usize(..2));
        let other = self.emit_scalar_expression(ty, &ArrayScope { numbers: vec![item], ..scope.clone() }, depth);
        let term = if self.chance(50) { item } else { self.emit_binary_op(item, other) };
        match ty.bit_width().filter(|_| ty.is_int()) {
            // Such terms bring a sum near its limit.
            Some(bits @ 32..) if self.chance(40) => {
                let (bias, shift) = (self.pick(&[0, 7, 8]), self.rng.u32(bits - 18..bits - 8));
                let centred = self.emit_with_constant(&arith::SUBI, term, bias);
                self.emit_with_constant(&arith::SHLI, centred, shift.into())
            }
            _ => term,
        }
    }

    fn emit_long_reduction(&mut self, scope: &ArrayScope) -> Value {
        let (ty, count) =
            (self.pick(&[Type::I64, Type::I64, Type::I32, Type::F64]), self.emit_size(scope, &[1025, 1100, 2077]));
        let items = self.emit_tabulation(count, ty, |g, index| g.emit_hashed_value(index, ty));
        self.print_digest_of_length(items);
        let initial = self.emit_scalar_expression(ty, scope, 0);
        self.emit_counted_loop(count, initial, |g, index, total| {
            let term = g.emit_long_term(ty, items, index, scope);
            let fold = |g: &mut Self| match g.rng.u8(..8) {
                choice if ty.is_float() || choice == 0 => {
                    let predicate = g.pick(if ty.is_float() { &["olt", "ogt", "oge"] } else { &["slt", "ugt", "sge"] });
                    let is_kept = g.b.compare(predicate, total, term);
                    g.emit_if_else(is_kept, |_| total, |_| term)
                }
                1 | 2 => g.emit_checked(&num::ADD, "unsigned", total, term),
                3..6 => {
                    let def = g.pick(&[&num::ADD, &num::ADD, &num::SUB]);
                    g.emit_checked(def, "signed", total, term)
                }
                _ => g.emit_binary_op(total, term),
            };
            if g.chance(75) {
                return fold(g);
            }
            let condition = g.emit_scalar_comparison(&scope.with(&[term], &[]));
            g.emit_if_else(condition, fold, |_| total)
        })
    }

    /// A second use keeps a list from being fused with the loop that reads it.
    fn print_digest_of_length(&mut self, items: Value) {
        let length = self.emit_length(items);
        self.print_digest(length);
    }

    fn emit_histogram(&mut self, scope: &ArrayScope) -> Value {
        let (ty, is_nested) = (self.pick(INTEGERS), self.chance(75));
        let count = self.emit_size(scope, if is_nested { &[260, 300, 515] } else { &[16_400] });
        let bin_count = self.emit_size(scope, &[15, 16, 16, 16, 16, 16, 21]);
        let items = self.emit_tabulation(count, Type::I64, |g, index| g.emit_hashed_value(index, Type::I64));
        self.print_digest_of_length(items);
        let bins = self.emit_tabulation(bin_count, ty, |g, index| g.emit_hashed_value(index, ty));
        let update = |g: &mut Self, index: Value, bins: Value| {
            let bin = g.b.infer(Op::new(&list::GET, [items, index]));
            let term = if g.chance(50) { g.b.constant(1, ty) } else { g.emit_long_term(ty, items, index, scope) };
            let store = |g: &mut Self| {
                let (old, signedness) = (g.b.infer(Op::new(&list::GET, [bins, bin])), g.pick(&["signed", "unsigned"]));
                let is_checked = g.chance(if ty.bit_width() > Some(16) { 70 } else { 15 });
                let new = if is_checked {
                    g.emit_checked(&num::ADD, signedness, old, term)
                } else {
                    g.emit_binary_op(old, term)
                };
                g.b.infer(Op::new(&list::SET, [bins, bin, new]))
            };
            if g.chance(60) {
                return store(g);
            }
            let condition = g.emit_scalar_comparison(&scope.with(&[bin, term], &[]));
            g.emit_if_else(condition, store, |_| bins)
        };
        self.emit_counted_loop(count, bins, |g, index, bins| match is_nested {
            true => g.emit_counted_loop(scope.sizes[2], bins, |g, _, bins| update(g, index, bins)),
            false => update(g, index, bins),
        })
    }

    /// A record of a list and a number, whose list a loop updates.
    pub(super) fn emit_record_updates(&mut self, source: Value, scope: &ArrayScope) -> Value {
        let (ty, item_type, length) =
            (Type::tuple([self.b.ty(source), Type::I64]), self.get_item_type(source), self.emit_length(source));
        let initial = self.b.value(Op::new(&hl::RECORD, [source, scope.sizes[2]]), ty);
        self.emit_counted_loop(length, initial, |g, index, state| {
            let [items, counter] = [(0, g.b.ty(source)), (1, Type::I64)].map(|(field, ty)| {
                g.b.value(Op::new(&hl::GET, [state]).with(terrace_dialects::Attr::Field(field)), ty)
            });
            let scope = scope.with(&[counter], &[index]);
            let update = |g: &mut Self| {
                let (item, step) = (g.emit_scalar_expression(item_type, &scope, 2), g.pick(&scope.sizes));
                let items = g.b.infer(Op::new(&list::SET, [items, index, item]));
                let counter = if g.chance(50) { counter } else { g.emit_checked(&num::ADD, "unsigned", counter, step) };
                g.b.value(Op::new(&hl::RECORD, [items, counter]), ty)
            };
            if g.chance(70) {
                return update(g);
            }
            let condition = g.emit_scalar_comparison(&scope);
            g.emit_if_else(condition, update, |_| state)
        })
    }
}
