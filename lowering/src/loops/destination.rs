//! Where a kernel's items go, as lists that already have their final length. Iterations can then write in any order.

use super::remove_refcount_ops;
use crate::edit::count_to;
use terrace_dialects::ops::{arith, array, list, proved, rc};
use terrace_dialects::{Block, Builder, Op, Type, Value};

/// Whether `op` writes the item that its region yields for each row and column.
pub fn is_kernel(op: &Op) -> bool {
    [&array::APPEND, &array::APPEND_ROWS, &array::UPDATE, &array::UPDATE_ROWS].contains(&op.def)
}

#[derive(Clone, Copy)]
pub enum Addressing {
    /// Item `start + row * pitch + column` of the list.
    Flat { start: Value, pitch: Value },
    /// Item `left + column` of list `top + row` in the table.
    Rows { top: Value, left: Value },
}

#[derive(Clone, Copy)]
pub struct Destination {
    /// The list, or the table.
    pub list: Value,
    pub addressing: Addressing,
    pub rows: Value,
    pub columns: Value,
}

impl Destination {
    /// Builds the ops that make room for an appending kernel's items. The kernel's list operand is then consumed.
    pub fn prepare(b: &mut Builder, kernel: &Op) -> Self {
        let (list, &[.., rows, columns]) = (kernel.operands[0], &kernel.operands[..]) else {
            unreachable!("a kernel's last operands are its rows and columns")
        };
        let (list, addressing) = if kernel.is(&array::UPDATE) {
            (list, Addressing::Flat { start: kernel.operands[1], pitch: kernel.operands[2] })
        } else if kernel.is(&array::UPDATE_ROWS) {
            (list, Addressing::Rows { top: kernel.operands[1], left: kernel.operands[2] })
        } else if kernel.is(&array::APPEND) {
            let (start, count) = (b.infer(Op::new(&list::LEN, [list])), b.binary(&arith::MULI, rows, columns));
            (b.infer(Op::new(&array::GROW, [list, count])), Addressing::Flat { start, pitch: columns })
        } else {
            let (top, left) = (b.infer(Op::new(&list::LEN, [list])), b.constant(0, Type::I64));
            let row_type = b.ty(list).item().expect("a table is a list");
            let table = count_to(b, rows, vec![list], |b, _, table| {
                let empty = b.value(Op::new(&list::WITH_CAPACITY, [columns]), row_type);
                let row = b.infer(Op::new(&array::GROW, [empty, columns]));
                vec![b.infer(Op::new(&rc::PUSH, [table[0], row]))]
            });
            (table[0], Addressing::Rows { top, left })
        };
        Self { list, addressing, rows, columns }
    }

    /// The list that holds a row, and the index in it of the row's first item.
    pub fn build_row_start(&self, b: &mut Builder, row: Value) -> (Value, Value) {
        match self.addressing {
            Addressing::Flat { start, pitch } => {
                let offset = b.binary(&arith::MULI, row, pitch);
                (self.list, b.binary(&arith::ADDI, start, offset))
            }
            Addressing::Rows { top, left } => {
                let index = b.binary(&arith::ADDI, top, row);
                (b.infer(Op::new(&proved::GET, [self.list, index])), left)
            }
        }
    }

    /// [`build_counted_update`](Self::build_counted_update), for an uncounted region.
    pub fn build_update(&self, b: &mut Builder, mut region: Block, output: Value, rectangle: [Value; 4]) {
        remove_refcount_ops(&mut region);
        self.build_counted_update(b, region, output, rectangle);
    }

    /// Adds a kernel that runs `region` for one rectangle, and writes `output` in place. Returns its result.
    pub fn build_counted_update(
        &self,
        b: &mut Builder,
        mut region: Block,
        output: Value,
        [top, bottom, left, right]: [Value; 4],
    ) -> Value {
        offset_indices(b, &mut region, [top, left]);
        let (def, position) = match self.addressing {
            Addressing::Flat { pitch, .. } => {
                let (_, row_start) = self.build_row_start(b, top);
                if region.params.len() == 2 {
                    region.params.push(b.locals.value(b.ty(output).item().expect("a kernel writes a list")));
                }
                (&array::UPDATE, [b.binary(&arith::ADDI, row_start, left), pitch])
            }
            Addressing::Rows { top: first_row, left: first_column } => (
                &array::UPDATE_ROWS,
                [b.binary(&arith::ADDI, first_row, top), b.binary(&arith::ADDI, first_column, left)],
            ),
        };
        let extents = [b.binary(&arith::SUBI, bottom, top), b.binary(&arith::SUBI, right, left)];
        b.infer(Op::new(def, [&[output][..], &position, &extents].concat()).with_regions([region]))
    }

    /// `condition`, and that no two rows write the same item.
    pub fn require_disjoint_rows(&self, b: &mut Builder, condition: Value) -> Value {
        let Addressing::Flat { pitch, .. } = self.addressing else { return condition };
        if pitch == self.columns {
            return condition;
        }
        let distance = b.infer(Op::new(&terrace_dialects::ops::math::ABSI, [pitch]));
        let (is_wide, is_single) = (b.compare("uge", distance, self.columns), b.compare_with("ule", self.rows, 1));
        let is_disjoint = b.binary(&arith::ORI, is_wide, is_single);
        b.binary(&arith::ANDI, condition, is_disjoint)
    }
}

/// Makes a kernel's region count its rows and columns from these offsets.
pub fn offset_indices(b: &mut Builder, region: &mut Block, offsets: [Value; 2]) {
    for (index, offset) in offsets.into_iter().enumerate().rev() {
        let relative = b.locals.value(Type::I64);
        let absolute = std::mem::replace(&mut region.params[index], relative);
        region.ops.insert(0, Op::new(&arith::ADDI, [relative, offset]).with_results([absolute]).at(b.loc));
    }
}
