//! Shapes that optimisations look for, and that chance alone would seldom make.

use super::Generator;
use terrace_dialects::ops::{arith, hl, list, num};
use terrace_dialects::{Attr, Op, Type, Value};

impl Generator<'_> {
    /// A tree that one call builds from numbers and others only read, which can be freed in bulk.
    pub(super) fn emit_read_only_tree(&mut self, bound: Value) {
        let (name, builder) = (self.qualify_name("Tree"), self.qualify_name("build"));
        let (ty, number) = (Type::named(name), self.pick(&[Type::I8, Type::I64, Type::I128]));
        let leaf = self.pick(&[vec![], vec![number]]);
        let node = self.pick(&[vec![ty, number, ty], vec![number, ty], vec![ty, ty]]);
        self.module.types.insert(name, Type::union([("Leaf".into(), leaf.clone()), ("Node".into(), node.clone())]));
        let build = |g: &mut Self, depth| {
            let seed = g.construct_value(number);
            g.b.value(Op::new(&hl::CALL, [depth, seed]).with(Attr::Symbol(builder)), ty)
        };
        self.define_function(builder, &[Type::I64, number], ty, |g, params| {
            let (zero, one) = (g.b.constant(0, Type::I64), g.b.constant(1, Type::I64));
            let is_leaf = g.b.compare("eq", params[0], zero);
            g.emit_if(is_leaf, |g| {
                let payload: Vec<_> = leaf.iter().map(|&field| g.construct_value(field)).collect();
                let leaf = g.b.value(Op::new(&hl::TAG, payload).with(Attr::Variant(0)), ty);
                g.b.push(Op::new(&hl::RETURN, [leaf]));
            });
            let (depth, mut subtree) = (g.b.infer(Op::new(&arith::SUBI, [params[0], one])), None);
            let field = |&field: &Type| match subtree {
                _ if field != ty => g.construct_value(field),
                Some(shared) if g.chance(25) => shared,
                _ => *subtree.insert(build(g, depth)),
            };
            let payload: Vec<_> = node.iter().map(field).collect();
            g.b.value(Op::new(&hl::TAG, payload).with(Attr::Variant(1)), ty)
        });
        let trees: Vec<_> = (0..self.rng.usize(1..=2)).map(|_| build(self, bound)).collect();
        for &tree in trees.iter().rev() {
            let digests: Vec<_> = (0..self.rng.usize(1..=2)).map(|_| self.emit_digest(tree)).collect();
            digests.into_iter().for_each(|digest| self.print_digest(digest));
        }
    }

    /// A table whose last row is taken off, changed and put back, unless the table stays as it is. Its rows are then joined.
    pub(super) fn emit_table_updates(&mut self, bound: Value) {
        let (row_type, length) = (Type::list(Type::I64), self.emit_with_constant(&arith::ADDI, bound, 1));
        let table = self.emit_tabulation(length, row_type, |g, index| g.emit_filled_list(Type::I64, index, &[]));
        let table = self.emit_index_loop(length, table, |g, index, table| {
            let last = g.emit_length(table);
            let (last, zero) = (g.emit_with_constant(&arith::SUBI, last, 1), g.b.constant(0, Type::I64));
            let (row, rest) =
                (g.b.infer(Op::new(&list::GET, [table, last])), g.b.infer(Op::new(&list::SLICE, [table, zero, last])));
            let is_kept = g.compare_with_constant("eq", index, 1);
            g.emit_if_else(
                is_kept,
                |_| table,
                |g| {
                    let row = g.b.infer(Op::new(&list::APPEND, [row, index]));
                    let table_to_extend = if g.chance(80) { rest } else { table };
                    if table_to_extend == table || g.chance(20) {
                        g.print_digest(rest);
                    }
                    g.b.infer(Op::new(&list::APPEND, [table_to_extend, row]))
                },
            )
        });
        let empty = self.b.value(Op::new(&list::OF, []), row_type);
        let body = self.build_region(&[row_type, row_type, Type::I64], |g, params| {
            let is_skipped = g.compare_with_constant("eq", params[2], 2);
            let [first, second] = [(); 2].map(|()| g.rng.u8(..4));
            let expand = |g: &mut Self, kind| match kind {
                0 => g.b.value(Op::new(&list::OF, [params[2]]), row_type),
                1 => params[1],
                _ => {
                    let lists = Vec::from_iter(g.chance(10).then_some(params[1]));
                    g.emit_formula_map(Type::I64, params[1], &lists)
                }
            };
            let items = g.emit_if_else(is_skipped, |g| expand(g, first), |g| expand(g, second));
            if g.chance(15) {
                let printed = g.pick(&[items, params[0]]);
                g.print_digest(printed);
            }
            let longer = g.b.infer(Op::new(&list::CONCAT, [params[0], items]));
            g.b.push(Op::new(&hl::YIELD, [longer]));
        });
        let joined = self.b.value(Op::new(&hl::FOLD, [table, empty]).with_regions([body]), row_type);
        self.print_digest(joined);
    }

    /// Loops over the indices of lists of numbers, long enough for vectors and of lengths that leave a remainder.
    pub(super) fn emit_array_loops(&mut self, bound: Value) {
        let item = self.pick(&[Type::I8, Type::I32, Type::I64, Type::I64, Type::F32, Type::F64, Type::F64]);
        let extra = self.pick(&[0, 13, 30, 70]);
        let extra = self.b.constant(extra, Type::I64);
        let length = self.b.infer(Op::new(&arith::ADDI, [bound, extra]));
        let mut lists = vec![self.emit_filled_list(item, length, &[])];
        for _ in 0..self.rng.usize(1..=3) {
            let old = self.pick(&lists);
            let new = match self.rng.u8(..6) {
                0 => self.emit_filled_list(item, length, &lists),
                1 => self.emit_formula_map(item, old, &lists),
                3 => {
                    self.emit_pipeline(item, old);
                    continue;
                }
                2 => {
                    let total = self.emit_reduction(item, length, &[], &lists);
                    self.print_digest(total);
                    continue;
                }
                _ => {
                    if self.chance(60) {
                        lists.retain(|&list| list != old);
                    }
                    self.emit_index_loop(length, old, |g, index, list| {
                        let value = g.emit_formula(item, &[index], &[], &[&lists[..], &[list]].concat(), 2);
                        g.b.infer(Op::new(&list::SET, [list, index, value]))
                    })
                }
            };
            lists.push(new);
        }
        lists.into_iter().for_each(|list| self.print_digest(list));
    }

    fn emit_formula_map(&mut self, item: Type, list: Value, lists: &[Value]) -> Value {
        let body = self.build_region(&[item, Type::I64], |g, params| {
            let value = g.emit_formula(item, &[params[1]], &[params[0]], lists, 2);
            g.b.push(Op::new(&hl::YIELD, [value]));
        });
        self.b.value(Op::new(&hl::MAP, [list]).with_regions([body]), Type::list(item))
    }

    /// Maps and filters that feed only each other and a fold, which can be fused.
    fn emit_pipeline(&mut self, item: Type, source: Value) {
        let list = (0..self.rng.usize(1..=3)).fold(source, |list, _| {
            if self.chance(60) {
                return self.emit_formula_map(item, list, &[]);
            }
            let bits = self.choose_bits(item);
            let test = self.build_region(&[item], |g, params| {
                let limit = g.b.constant(bits, item);
                let is_kept = g.b.compare(if item.is_float() { "ogt" } else { "sgt" }, params[0], limit);
                g.b.push(Op::new(&hl::YIELD, [is_kept]));
            });
            self.b.value(Op::new(&hl::FILTER, [list]).with_regions([test]), Type::list(item))
        });
        let fold_body = self.build_region(&[item, item, Type::I64], |g, params| {
            let term = g.emit_formula(item, &[params[2]], &[params[1]], &[], 1);
            let total = g.emit_formula_op(params[0], term);
            g.b.push(Op::new(&hl::YIELD, [total]));
        });
        let zero = self.b.constant(0, item);
        let total = self.b.value(Op::new(&hl::FOLD, [list, zero]).with_regions([fold_body]), item);
        self.print_digest(total);
    }

    /// Threads `first` through `emit_iteration` for each index below `length`.
    fn emit_index_loop(
        &mut self,
        length: Value,
        first: Value,
        emit_iteration: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let (label, ty) = (self.b.locals.label(), self.b.ty(first));
        let (zero, one) = (self.b.constant(0, Type::I64), self.b.constant(1, Type::I64));
        let body = self.build_region(&[Type::I64, ty], |g, params| {
            let is_done = g.b.compare("uge", params[0], length);
            g.emit_if(is_done, |g| g.b.push(Op::new(&hl::BREAK, [params[1]]).with(Attr::Label(label))));
            let next = g.b.infer(Op::new(&arith::ADDI, [params[0], one]));
            let state = emit_iteration(g, params[0], params[1]);
            g.b.push(Op::new(&hl::CONTINUE, [next, state]).with(Attr::Label(label)));
        });
        self.b.value(Op::new(&hl::LOOP, [zero, first]).with(Attr::Label(label)).with_regions([body]), ty)
    }

    fn emit_filled_list(&mut self, item: Type, length: Value, lists: &[Value]) -> Value {
        let empty = if self.chance(70) { Op::new(&list::WITH_CAPACITY, [length]) } else { Op::new(&list::OF, []) };
        let empty = self.b.value(empty, Type::list(item));
        self.emit_index_loop(length, empty, |g, index, list| {
            let value = match lists {
                [_, ..] if g.chance(40) => g.emit_reduction(item, length, &[index], lists),
                _ => g.emit_formula(item, &[index], &[], lists, 2),
            };
            g.b.infer(Op::new(&list::APPEND, [list, value]))
        })
    }

    fn emit_reduction(&mut self, item: Type, length: Value, outer: &[Value], lists: &[Value]) -> Value {
        let zero = self.b.constant(0, item);
        self.emit_index_loop(length, zero, |g, index, total| {
            let term = g.emit_formula(item, &[outer, &[index]].concat(), &[], lists, 2);
            g.emit_formula_op(total, term)
        })
    }

    /// Arithmetic on constants, `indices`, `items`, and what `lists` hold at or near those indices.
    fn emit_formula(&mut self, ty: Type, indices: &[Value], items: &[Value], lists: &[Value], depth: usize) -> Value {
        if depth > 0 && self.chance(70) {
            let [left, right] = [(); 2].map(|()| self.emit_formula(ty, indices, items, lists, depth - 1));
            return self.emit_formula_op(left, right);
        }
        let index = self.pick(indices);
        match self.rng.u8(..6) {
            0 | 1 if !items.is_empty() => self.pick(items),
            0..4 if !lists.is_empty() => {
                let (list, one) = (self.pick(lists), self.b.constant(1, Type::I64));
                let at = match self.rng.u8(..40) {
                    0 => self.b.infer(Op::new(&arith::ADDI, [index, one])),
                    1..6 => self.b.infer(Op::new(&arith::SHRUI, [index, one])),
                    _ => index,
                };
                self.b.infer(Op::new(&list::GET, [list, at]))
            }
            4 => {
                let bits = self.choose_bits(ty);
                self.b.constant(bits, ty)
            }
            _ if ty == Type::I64 => index,
            _ => self.b.value(Op::new(if ty.is_float() { &arith::UITOFP } else { &arith::TRUNCI }, [index]), ty),
        }
    }

    fn emit_formula_op(&mut self, left: Value, right: Value) -> Value {
        let ty = self.b.ty(left);
        let op = match self.rng.u8(..10) {
            0 => {
                let is_less = self.b.compare(if ty.is_float() { "olt" } else { "slt" }, left, right);
                let regions = [left, right].map(|value| self.b.block([], |b| b.push(Op::new(&hl::YIELD, [value]))));
                Op::new(&hl::IF, [is_less]).with_regions(regions)
            }
            _ if ty.is_float() => Op::new(self.pick(&[&arith::ADDF, &arith::SUBF, &arith::MULF]), [left, right]),
            1..4 if ty != Type::I8 => Op::new(&num::ADD, [left, right]).with(Attr::Keyword("signed")),
            _ => Op::new(self.pick(&[&arith::ADDI, &arith::SUBI, &arith::MULI, &arith::XORI]), [left, right]),
        };
        self.b.value(op, ty)
    }
}
