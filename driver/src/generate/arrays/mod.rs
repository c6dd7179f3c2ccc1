//! Programs of loops over lists of numbers: maps, tables, stencils, sums and updates in place, with lengths around
//! those of vectors and tiles, and with crashes in the middle of a loop.

mod dependent_loops;
mod expressions;
mod launches;
mod nests;
mod spellings;

use super::Generator;
use terrace_dialects::ops::{arith, hl, list, num, proved};
use terrace_dialects::{Attr, Op, Type, Value};

pub(super) const LENGTHS: &[u128] = &[0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 70];
const ROWS: &[u128] = &[0, 1, 2, 3, 5, 7];
const NUMBERS: &[Type] = &[Type::I64, Type::I64, Type::F64, Type::F64, Type::I32, Type::F32, Type::I8, Type::I16];

/// The values that an iteration of a loop can read.
#[derive(Clone)]
struct ArrayScope {
    /// A zero that the optimiser does not know of.
    zero: Value,
    numbers: Vec<Value>,
    indices: Vec<Value>,
    lists: Vec<Value>,
    /// Numbers of rows, of columns, and of iterations in an inner loop.
    sizes: Vec<Value>,
}

impl ArrayScope {
    fn with(&self, numbers: &[Value], indices: &[Value]) -> Self {
        Self {
            numbers: [&self.numbers, numbers, indices].concat(),
            indices: [&self.indices, indices].concat(),
            ..self.clone()
        }
    }
}

impl Generator<'_> {
    /// `zero` is a zero that the optimiser does not know of.
    pub(super) fn emit_array_program(&mut self, zero: Value) {
        let sizes = [ROWS, LENGTHS, ROWS]
            .map(|choices| self.pick(choices))
            .map(|size| self.emit_with_constant(&arith::ADDI, zero, size));
        let mut scope =
            ArrayScope { numbers: sizes.to_vec(), sizes: sizes.to_vec(), indices: Vec::new(), lists: Vec::new(), zero };
        let area = self.b.infer(Op::new(&arith::MULI, [sizes[0], sizes[1]]));
        for length in [sizes[1], area] {
            let ty = self.pick(NUMBERS);
            scope.lists.push(self.emit_tabulation(length, ty, |g, index| g.emit_hashed_value(index, ty)));
        }
        for _ in 0..self.rng.usize(2..5) {
            let generated = self.emit_array_statement(&mut scope);
            if self.b.ty(generated).item().is_some_and(|item| item.bit_width().is_some()) && self.chance(60) {
                scope.lists.push(generated);
            } else {
                self.print_digest(generated);
            }
        }
        scope.lists.into_iter().for_each(|list| self.print_digest(list));
    }

    fn emit_array_statement(&mut self, scope: &mut ArrayScope) -> Value {
        let (ty, [rows, columns, inner]) = (self.pick(NUMBERS), [0, 1, 2].map(|at| scope.sizes[at]));
        // A list that nothing else needs may be fused, or updated in place.
        let at = self.rng.usize(..scope.lists.len());
        let source = if at >= 2 && self.chance(70) { scope.lists.remove(at) } else { scope.lists[at] };
        let (item, length) = (self.get_item_type(source), self.b.infer(Op::new(&list::LEN, [source])));
        match self.rng.u8(..32) {
            30.. => self.emit_launch(source, scope),
            24.. => self.emit_dependent_loops(scope),
            23 => self.emit_recursive_map(source, scope),
            15..20 => self.emit_array_nest(scope),
            20 | 21 => self.emit_respelled_map(scope),
            22 => self.emit_record_updates(source, scope),
            0 | 1 => {
                let mapped = self.emit_numeric_map(source, item, scope);
                if self.chance(50) { mapped } else { self.emit_numeric_map(mapped, ty, scope) }
            }
            2 => {
                let (mapped, other) = (self.emit_numeric_map(source, ty, scope), self.pick(&scope.lists));
                let [first, second] = [mapped, other].map(|list| self.b.infer(Op::new(&list::LEN, [list])));
                let shorter = self.emit_min(first, second);
                let pair = Type::tuple([ty, item]);
                self.emit_tabulation(shorter, pair, |g, index| {
                    let items = [mapped, other].map(|list| g.b.infer(Op::new(&proved::GET, [list, index])));
                    let fields = [ty, item].map(|ty| g.emit_scalar_expression(ty, &scope.with(&items, &[index]), 2));
                    g.b.value(Op::new(&hl::RECORD, fields), pair)
                })
            }
            3 | 4 => {
                let empty = self.b.value(Op::new(&list::OF, []), Type::list(ty));
                self.emit_grid_loops(rows, columns, empty, scope, |g, list, scope| {
                    let item = g.emit_scalar_expression(ty, scope, 3);
                    g.b.infer(Op::new(&list::APPEND, [list, item]))
                })
            }
            5 | 6 => {
                let (rows, pitch) =
                    (self.emit_row_count(length, columns), if self.chance(80) { columns } else { inner });
                self.emit_grid_loops(rows, columns, source, scope, |g, list, scope| {
                    let skipped = g.emit_checked(&num::MUL, "unsigned", scope.indices[0], pitch);
                    let at = g.emit_checked(&num::ADD, "unsigned", skipped, scope.indices[1]);
                    let old: Vec<_> =
                        g.chance(50).then(|| g.b.infer(Op::new(&list::GET, [list, at]))).into_iter().collect();
                    let mut scope = scope.with(&old, &[]);
                    scope.lists.extend(g.chance(60).then_some([list; 6]).into_iter().flatten());
                    let new = g.emit_scalar_expression(item, &scope, 3);
                    g.b.infer(Op::new(&list::SET, [list, at, new]))
                })
            }
            7 | 8 => {
                let table = self.emit_pairwise_table(ty, scope);
                if self.get_item_type(table).item().is_some() && self.chance(40) {
                    self.emit_fold_over_join(table, ty)
                } else if self.get_item_type(table).item().is_some() && self.chance(50) {
                    self.emit_row_appends(table, ty, scope)
                } else {
                    table
                }
            }
            9 => {
                let first = self.b.constant(0, ty);
                self.emit_counted_loop(columns, first, |g, index, sum| {
                    let term = g.emit_inner_loop(ty, &scope.with(&[], &[index]), 2);
                    g.emit_binary_op(sum, term)
                })
            }
            12 | 13 => {
                let table = self.emit_tabulation(rows, Type::list(ty), |g, _| {
                    g.emit_tabulation(inner, ty, |g, index| g.emit_hashed_value(index, ty))
                });
                if self.chance(40) {
                    return self.emit_row_appends(table, ty, scope);
                }
                // Printing the table keeps the two maps from being fused.
                self.print_digest(table);
                let body = self.build_region(&[Type::list(ty), Type::I64], |g, it| {
                    let item = g.emit_scalar_expression(ty, &scope.with(&[], &it[1..]), 1);
                    let row = g.b.infer(Op::new(&list::APPEND, [it[0], item]));
                    g.b.push(Op::new(&hl::YIELD, [row]));
                });
                self.b.value(Op::new(&hl::MAP, [table]).with_regions([body]), self.b.ty(table))
            }
            10 => self.emit_window_folds(source, scope),
            11 => {
                let kept = self.build_region(&[item], |g, it| {
                    let keeps = g.emit_scalar_comparison(&scope.with(it, &[]));
                    g.b.push(Op::new(&hl::YIELD, [keeps]));
                });
                let mapped = self.emit_numeric_map(source, item, scope);
                let kept = self.b.value(Op::new(&hl::FILTER, [mapped]).with_regions([kept]), Type::list(item));
                self.emit_numeric_map(kept, ty, &ArrayScope { indices: Vec::new(), ..scope.clone() })
            }
            _ => self.emit_counted_loop(length, source, |g, index, list| {
                let (own, pivot) =
                    (g.b.infer(Op::new(&list::GET, [list, index])), g.emit_scalar_expression(item, scope, 0));
                let (is_less, other) = (
                    g.b.compare(if item.is_float() { "olt" } else { "ult" }, own, pivot),
                    g.emit_with_constant(&arith::SHRUI, index, 1),
                );
                let write = if g.chance(50) {
                    Op::new(&list::SWAP, [list, index, other])
                } else {
                    Op::new(&list::SET, [list, other, pivot])
                };
                g.emit_if_else(is_less, |g| g.b.infer(write), |_| list)
            }),
        }
    }

    /// Compares every list of one table with every list of another, as a table, or as the least for each.
    fn emit_pairwise_table(&mut self, ty: Type, scope: &ArrayScope) -> Value {
        let (is_ragged, [rows, columns, inner]) = (self.chance(20), [0, 1, 2].map(|at| scope.sizes[at]));
        let [left, right] = [rows, columns].map(|count| {
            self.emit_tabulation(count, Type::list(ty), |g, row| {
                let length = if is_ragged { g.emit_with_constant(&arith::ANDI, row, 3) } else { inner };
                g.emit_tabulation(length, ty, |g, index| {
                    let position = g.b.infer(Op::new(&arith::XORI, [row, index]));
                    g.emit_hashed_value(position, ty)
                })
            })
        });
        let compare = |g: &mut Self, [row, column]: [Value; 2]| {
            let lists = [(left, row), (right, column)].map(|(table, at)| g.b.infer(Op::new(&list::GET, [table, at])));
            let [first, second] = lists.map(|list| g.b.infer(Op::new(&list::LEN, [list])));
            let (shorter, zero) = (g.emit_min(first, second), g.b.constant(0, ty));
            g.emit_counted_loop(shorter, zero, |g, index, sum| {
                let items = lists.map(|list| g.b.infer(Op::new(&list::GET, [list, index])));
                let term = g.emit_binary_op(items[0], items[1]);
                g.emit_binary_op(sum, term)
            })
        };
        if self.chance(60) {
            return self.emit_tabulation(rows, Type::list(ty), |g, row| {
                g.emit_tabulation(columns, ty, |g, column| compare(g, [row, column]))
            });
        }
        self.emit_tabulation(columns, ty, |g, column| {
            let first = g.b.constant(0, ty);
            g.emit_counted_loop(rows, first, |g, row, accumulator| {
                let found = compare(g, [row, column]);
                g.emit_binary_op(accumulator, found)
            })
        })
    }

    /// Gets each row, appends to it, and sets it again. The new item may come from the table.
    fn emit_row_appends(&mut self, table: Value, ty: Type, scope: &ArrayScope) -> Value {
        self.emit_counted_loop(scope.sizes[0], table, |g, index, table| {
            let (row, item) = (g.b.infer(Op::new(&list::GET, [table, index])), g.emit_scalar_expression(ty, scope, 1));
            let mut row = g.b.infer(Op::new(&list::APPEND, [row, item]));
            if g.chance(30) {
                let other = g.emit_with_constant(&arith::SHRUI, index, 1);
                let other = g.b.infer(Op::new(&list::GET, [table, other]));
                row = g.b.infer(Op::new(&list::CONCAT, [row, other]));
            }
            g.b.infer(Op::new(&list::SET, [table, index, row]))
        })
    }

    /// For each index of a list, folds the few items that start there, or at a multiple of it.
    fn emit_window_folds(&mut self, list: Value, scope: &ArrayScope) -> Value {
        let (ty, length) = (self.get_item_type(list), self.b.infer(Op::new(&list::LEN, [list])));
        self.emit_tabulation(length, ty, |g, index| {
            let stride = g.pick(&[1, 1, 2]);
            let start = if stride == 1 { index } else { g.emit_with_constant(&arith::MULI, index, stride) };
            let start = g.emit_min(start, length);
            let left = g.b.infer(Op::new(&arith::SUBI, [length, start]));
            let count = if g.chance(95) { g.emit_min(scope.sizes[2], left) } else { scope.sizes[2] };
            let (window, zero) = (g.b.infer(Op::new(&list::SLICE, [list, start, count])), g.b.constant(0, ty));
            let count = g.b.infer(Op::new(&list::LEN, [window]));
            g.emit_counted_loop(count, zero, |g, index, sum| {
                let item = g.b.infer(Op::new(&list::GET, [window, index]));
                g.emit_binary_op(sum, item)
            })
        })
    }

    fn emit_fold_over_join(&mut self, table: Value, ty: Type) -> Value {
        let (row, zero) = (Type::list(ty), self.b.constant(0, ty));
        let concat = self.build_region(&[row, row, Type::I64], |g, it| {
            let longer = g.b.infer(Op::new(&list::CONCAT, [it[0], it[1]]));
            g.b.push(Op::new(&hl::YIELD, [longer]));
        });
        let fold_body = self.build_region(&[ty, ty, Type::I64], |g, it| {
            let (position, accumulator) = (g.emit_conversion(it[2], ty), g.emit_binary_op(it[0], it[1]));
            let next = g.emit_binary_op(accumulator, position);
            g.b.push(Op::new(&hl::YIELD, [next]));
        });
        let empty = self.b.value(Op::new(&list::OF, []), row);
        let joined = self.b.value(Op::new(&hl::FOLD, [table, empty]).with_regions([concat]), row);
        self.b.value(Op::new(&hl::FOLD, [joined, zero]).with_regions([fold_body]), ty)
    }

    /// How many whole rows fit in a list, and occasionally one more.
    fn emit_row_count(&mut self, length: Value, columns: Value) -> Value {
        let (one, zero) = (self.b.constant(1, Type::I64), self.b.constant(0, Type::I64));
        let is_empty = self.b.compare("eq", columns, zero);
        let divisor = self.b.infer(Op::new(&arith::SELECT, [is_empty, one, columns]));
        let (rows, extra) = (self.b.infer(Op::new(&arith::DIVUI, [length, divisor])), self.chance(4));
        self.emit_with_constant(&arith::ADDI, rows, extra.into())
    }

    fn emit_numeric_map(&mut self, list: Value, ty: Type, scope: &ArrayScope) -> Value {
        let body = self.build_region(&[self.get_item_type(list), Type::I64], |g, it| {
            let indices = if g.chance(60) { &it[1..] } else { &[] };
            let item = g.emit_scalar_expression(ty, &scope.with(&it[..1], indices), 3);
            g.b.push(Op::new(&hl::YIELD, [item]));
        });
        self.b.value(Op::new(&hl::MAP, [list]).with_regions([body]), Type::list(ty))
    }

    /// A loop to below `limit`, from 0 or occasionally from 1, that carries one value.
    pub(super) fn emit_counted_loop(
        &mut self,
        limit: Value,
        first: Value,
        emit_iteration: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let start = self.chance(15);
        let start = self.b.constant(start.into(), Type::I64);
        self.emit_range_loop([start, limit], first, emit_iteration)
    }

    fn emit_range_loop(
        &mut self,
        [start, limit]: [Value; 2],
        first: Value,
        emit_iteration: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let (label, ty) = (self.b.locals.label(), self.b.ty(first));
        let body = self.build_region(&[Type::I64, ty], |g, it| {
            let is_done = g.b.compare("uge", it[0], limit);
            g.emit_if(is_done, |g| g.b.push(Op::new(&hl::BREAK, [it[1]]).with(Attr::Label(label))));
            let next_index = g.emit_with_constant(&arith::ADDI, it[0], 1);
            g.scope.exits = vec![super::Exit::Continue(label, next_index, vec![ty])];
            let next = emit_iteration(g, it[0], it[1]);
            g.b.push(Op::new(&hl::CONTINUE, [next_index, next]).with(Attr::Label(label)));
        });
        self.b.value(Op::new(&hl::LOOP, [start, first]).with(Attr::Label(label)).with_regions([body]), ty)
    }

    fn emit_grid_loops(
        &mut self,
        rows: Value,
        columns: Value,
        list: Value,
        scope: &ArrayScope,
        emit_iteration: impl FnOnce(&mut Self, Value, &ArrayScope) -> Value,
    ) -> Value {
        self.emit_counted_loop(rows, list, |g, row, list| {
            g.emit_counted_loop(columns, list, |g, column, list| {
                emit_iteration(g, list, &scope.with(&[], &[row, column]))
            })
        })
    }
}
