//! Making a value from one in scope: reading fields, and the ops on lists and strings.

use super::Generator;
use terrace_dialects::ops::{arith, hl, list, str};
use terrace_dialects::{Attr, Block, Op, OpDef, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_derived_value(&mut self, ty: Type) -> Option<Value> {
        match ty.item() {
            Some(item) if self.chance(85) => Some(self.update_list(ty, item)),
            _ if ty == Type::STR && self.chance(70) => Some(self.update_str()),
            _ => self.emit_projection(ty),
        }
    }

    /// A field, an item, or a fold.
    fn emit_projection(&mut self, ty: Type) -> Option<Value> {
        let has_field = |&record: &Type| self.module.fields(record).is_some_and(|it| it.iter().any(|it| it.ty == ty));
        let records: Vec<_> = self.scope.values.iter().map(|&value| self.b.ty(value)).filter(has_field).collect();
        if let Some(record) = self.find_value(|found| records.contains(&found)) {
            let field = self.module.field_types(self.b.ty(record), 0).iter().position(|&field| field == ty)?;
            return Some(self.b.value(Op::new(&hl::GET, [record]).with(Attr::Field(field as u32)), ty));
        }
        let list = self.find_value(|found| found.item().is_some())?;
        let (item, state) = (self.b.ty(list).item()?, self.reuse_or_construct(ty));
        if item == ty && self.chance(70) {
            return Some(
                self.emit_indexed_access(list, state, |g, index| g.b.infer(Op::new(&list::GET, [list, index]))),
            );
        }
        let body = self.build_iteration_region(&[ty, item, Type::I64], |g| g.emit_computed_value(ty));
        Some(self.b.value(Op::new(&hl::FOLD, [list, state]).with_regions([body]), ty))
    }

    fn update_list(&mut self, ty: Type, item: Type) -> Value {
        let list = self.emit_value(ty);
        let op = match self.rng.u8(..14) {
            0..3 => Op::new(&list::APPEND, [list, self.emit_value(item)]),
            3..6 => {
                return self.emit_indexed_access(list, list, |g, index| {
                    if g.chance(50) {
                        let old = g.b.infer(Op::new(&list::GET, [list, index]));
                        g.scope.values.push(old);
                    }
                    let new = g.emit_value(item);
                    g.b.infer(Op::new(&list::SET, [list, index, new]))
                });
            }
            6 => {
                return self.emit_indexed_access(list, list, |g, index| {
                    let first = g.b.constant(0, Type::I64);
                    g.b.infer(Op::new(&list::SWAP, [list, index, first]))
                });
            }
            7 => Op::new(&list::CONCAT, [list, if self.chance(25) { list } else { self.emit_value(ty) }]),
            8 | 9 => self.build_slice_op(&list::SLICE, &list::LEN, list),
            10 => {
                let extra = self.b.constant(self.rng.u128(..6), Type::I64);
                if self.chance(70) {
                    Op::new(&list::RESERVE, [list, extra])
                } else {
                    let empty = self.b.value(Op::new(&list::WITH_CAPACITY, [extra]), ty);
                    Op::new(&list::CONCAT, [empty, list])
                }
            }
            11 => {
                Op::new(&hl::FILTER, [list]).with_regions([self.build_iteration_region(&[item], Self::emit_condition)])
            }
            _ => {
                let source =
                    self.find_value(|found| found.item().is_some()).filter(|_| self.chance(40)).unwrap_or(list);
                let params = [self.b.ty(source).item().unwrap_or(item), Type::I64];
                Op::new(&hl::MAP, [source])
                    .with_regions([self.build_iteration_region(&params, |g| g.emit_computed_value(item))])
            }
        };
        let updated = self.b.value(op, ty);
        // Chains of updates are what fusion and in-place updating work on.
        if self.chance(30) && self.consume_budget() {
            self.scope.values.push(updated);
            return self.update_list(ty, item);
        }
        updated
    }

    fn update_str(&mut self) -> Value {
        let text = self.emit_value(Type::STR);
        let op = match self.rng.u8(..8) {
            0..4 => Op::new(&str::CONCAT, [text, if self.chance(20) { text } else { self.emit_value(Type::STR) }]),
            4 | 5 => self.build_slice_op(&str::SLICE, &str::LEN, text),
            6 => Op::new(&str::RESERVE, [text, self.b.constant(self.rng.u128(..40), Type::I64)]),
            _ => {
                let bytes = self.b.infer(Op::new(&str::TO_LIST, [text]));
                let letter = self.b.constant(b'x'.into(), Type::I8);
                Op::new(&str::FROM_LIST, [self.b.infer(Op::new(&list::APPEND, [bytes, letter]))])
            }
        };
        self.b.infer(op)
    }

    /// The region of a map, filter or fold.
    fn build_iteration_region(&mut self, params: &[Type], result: impl FnOnce(&mut Self) -> Value) -> Block {
        self.build_region(params, |g, _| {
            g.scope.exits.clear();
            g.emit_statements(0..=1);
            let value = result(g);
            g.b.push(Op::new(&hl::YIELD, [value]));
        })
    }

    /// A number below `limit`, which is not zero.
    fn emit_index_below(&mut self, limit: Value) -> Value {
        let number = self.reuse_or_construct(Type::I64);
        self.b.infer(Op::new(&arith::REMUI, [number, limit]))
    }

    /// The result of `emit_access` on an index into `list`, or `default` if `list` is empty. Rarely, the index is not checked.
    fn emit_indexed_access(
        &mut self,
        list: Value,
        default: Value,
        emit_access: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let zero = self.b.constant(0, Type::I64);
        if self.chance(3) {
            return emit_access(self, zero);
        }
        let length = self.b.infer(Op::new(&list::LEN, [list]));
        let has_items = self.b.compare("ne", length, zero);
        let found = self.build_region(&[], |g, _| {
            let index = g.emit_index_below(length);
            let value = emit_access(g, index);
            g.b.push(Op::new(&hl::YIELD, [value]));
        });
        let missing = self.b.block([], |b| b.push(Op::new(&hl::YIELD, [default])));
        self.b.value(Op::new(&hl::IF, [has_items]).with_regions([found, missing]), self.b.ty(default))
    }

    /// Drops a few items from the front, and perhaps half of the rest from the back.
    fn build_slice_op(&mut self, slice: &'static OpDef, length: &'static OpDef, source: Value) -> Op {
        let length = self.b.infer(Op::new(length, [source]));
        let drop_count = self.b.constant(self.rng.u128(..3), Type::I64);
        let fits = self.b.compare("ule", drop_count, length);
        let start = self.b.infer(Op::new(&arith::SELECT, [fits, drop_count, length]));
        let rest = self.b.infer(Op::new(&arith::SUBI, [length, start]));
        let halvings = self.b.constant(self.rng.u128(..2), Type::I64);
        Op::new(slice, [source, start, self.b.infer(Op::new(&arith::SHRUI, [rest, halvings]))])
    }
}
