//! Launches of kernels over lists, on grids that do and do not end where the list does.

use super::ArrayScope;
use crate::generate::Generator;
use terrace_dialects::ops::{arith, grid, hl, list, mem};
use terrace_dialects::{Attr, Op, Space, Type, TypeKind, Value};

impl Generator<'_> {
    /// Each thread that is in bounds reads one item of `list`, and writes that or another.
    pub(super) fn emit_launch(&mut self, list: Value, scope: &ArrayScope) -> Value {
        let (item, length) = (self.get_item_type(list), self.b.infer(Op::new(&list::LEN, [list])));
        let (block_size, row_count) = (self.pick(&[1, 4, 16, 33]), self.pick(&[1, 1, 2]));
        let padding = if self.chance(70) { block_size * row_count - 1 } else { 0 };
        let padded_length = self.emit_with_constant(&arith::ADDI, length, padding);
        let block_count = self.emit_with_constant(&arith::DIVUI, padded_length, block_size * row_count);
        let [one, block_size, row_count] = [1, block_size, row_count].map(|size| self.b.constant(size, Type::I64));
        let (row_op, extents) = match self.chance(50) {
            true => (&grid::BLOCK_ID, [block_count, row_count, one, block_size, one, one]),
            false => (&grid::THREAD_ID, [block_count, one, one, block_size, row_count, one]),
        };
        let region = self.build_region(&[Type::new(TypeKind::Pointer(item, Space::Global))], |g, it| {
            let positions = [(row_op, "y"), (&grid::BLOCK_ID, "x"), (&grid::BLOCK_DIM, "x"), (&grid::THREAD_ID, "x")];
            let [row, block, size, thread] =
                positions.map(|(def, axis)| g.b.infer(Op::new(def, []).with(Attr::Keyword(axis))));
            let index = [(block_count, block), (size, thread)].into_iter().fold(row, |outer, (extent, inner)| {
                let start = g.b.binary(&arith::MULI, outer, extent);
                g.b.binary(&arith::ADDI, start, inner)
            });
            let update_item = |g: &mut Self| {
                let old = g.b.value(Op::new(&mem::LOAD, [it[0], index]), item);
                let new = g.emit_scalar_expression(item, &scope.with(&[old], &[index]), 2);
                let target = if g.chance(80) { index } else { g.emit_with_constant(&arith::SHRUI, index, 1) };
                g.b.push(Op::new(&mem::STORE, [it[0], target, new]));
            };
            if padding == 0 {
                update_item(g);
            } else {
                let is_in_bounds = g.b.compare("ult", index, length);
                g.emit_if(is_in_bounds, |g| {
                    update_item(g);
                    g.b.push(Op::new(&hl::YIELD, []));
                });
            }
            g.b.push(Op::new(&hl::YIELD, []));
        });
        self.b.value(Op::new(&hl::LAUNCH, extents.into_iter().chain([list])).with_regions([region]), self.b.ty(list))
    }
}
