//! Lists that differ from lane to lane: the rows of a table, and slices of one list.

use super::tile::{Part, Tile};
use crate::edit::counted_loop;
use terrace_dialects::ops::{arith, array, list, proved, simd};
use terrace_dialects::{Op, Type, Value};

/// The most items in a panel. A larger one would not stay in any cache.
const MAX_PANEL_ITEMS: usize = 2 << 20;

/// The lists of one vector's lanes.
#[derive(Clone)]
pub struct LaneLists {
    source: Source,
    pub lengths: Value,
}

#[derive(Clone)]
enum Source {
    /// One list for each lane.
    Rows(Vec<Value>),
    Slices {
        list: Value,
        starts: Value,
    },
}

impl Tile<'_> {
    pub fn get_lane_lists(&self, list: Value, part: Part) -> LaneLists {
        self.lane_lists[&list][self.find_part(list, part)].clone()
    }

    /// A read of a table, which is in bounds and outside any mask.
    pub fn build_table_rows(&mut self, read: &Op) {
        let (parts, lane_count) = (self.list_parts(read.result()), self.plan.lanes);
        let build_part = |part: Part| {
            let (table, indices) =
                (self.get_scalar(read.operands[0], part.row), self.get_vector(read.operands[1], part));
            let get_row = |lane| {
                let index = self.extract_lane(indices, lane);
                self.b.infer(Op::new(&proved::GET, [table, index]))
            };
            let rows: Vec<_> = (0..lane_count).map(get_row).collect();
            let lengths = rows.iter().map(|&row| self.b.infer(Op::new(&list::LEN, [row]))).collect();
            LaneLists { source: Source::Rows(rows), lengths: self.pack_lanes(lengths) }
        };
        let lists = parts.into_iter().map(build_part).collect();
        self.lane_lists.insert(read.result(), lists);
    }

    /// Slices, outside any mask, of a list that is uniform.
    pub fn build_slices(&mut self, slice: &Op) {
        let (parts, mut failures) = (self.list_parts(slice.result()), Vec::new());
        let build_part = |part: Part| {
            let list = self.get_scalar(slice.operands[0], part.row);
            let ([starts, lengths], limit) =
                ([1, 2].map(|it| self.get_vector(slice.operands[it], part)), self.b.infer(Op::new(&list::LEN, [list])));
            let limit = self.broadcast(limit);
            let available = self.b.binary(&arith::SUBI, limit, starts);
            failures.extend([self.b.compare("ugt", starts, limit), self.b.compare("ugt", lengths, available)]);
            LaneLists { source: Source::Slices { list, starts }, lengths }
        };
        let lists = parts.into_iter().map(build_part).collect();
        self.fall_back_if(&failures);
        self.lane_lists.insert(slice.result(), lists);
    }

    /// The item at `index` of each active lane's list, which is in bounds.
    pub fn read_lane_lists(&mut self, list: Value, index: Value, part: Part) -> Vec<Value> {
        let (lists, mask) = (self.get_lane_lists(list, part), self.get_mask(part));
        if self.plan.is_uniform(index) {
            let index = self.get_scalar(index, part.row);
            if let Some(&panel) = self.panels.get(&list) {
                let line = self.b.binary_with(&arith::MULI, index, self.plan.width() as u128);
                return self.load_run(panel, line, part.vector, None);
            }
            if let (Some(start), Source::Slices { list, .. }) = (self.plan.find_window_start(list), &lists.source) {
                let first = self.b.binary(&arith::ADDI, self.get_scalar(start, part.row), index);
                return self.load_run(*list, first, part.vector, mask);
            }
        }
        let mut indices = self.get_vector(index, part);
        if mask.is_some() && matches!(lists.source, Source::Rows(_)) {
            // An inactive lane reads its first item.
            let is_empty = self.b.compare_with("eq", lists.lengths, 0);
            self.fall_back_if(&[is_empty]);
            indices = self.fill_inactive_lanes(indices, part, 0);
        }
        self.gather_lane_lists(&lists, indices, mask)
    }

    fn gather_lane_lists(&mut self, lists: &LaneLists, indices: Value, mask: Option<Value>) -> Vec<Value> {
        let rows = match lists.source {
            Source::Rows(ref rows) => rows,
            Source::Slices { list, starts } => {
                let indices = self.b.binary(&arith::ADDI, starts, indices);
                return self.gather(list, indices, mask);
            }
        };
        let read_lane = |(lane, &row): (usize, &Value)| {
            let index = self.extract_lane(indices, lane);
            let item = self.b.infer(Op::new(&proved::GET, [row, index]));
            self.extract_leaves(item)
        };
        let items: Vec<_> = rows.iter().enumerate().map(read_lane).collect();
        (0..items[0].len()).map(|leaf| self.pack_lanes(items.iter().map(|item| item[leaf]).collect())).collect()
    }

    /// Returns a new scratch buffer that holds the items of the lanes' lists, interleaved.
    pub fn pack(&mut self, list: Value) -> Value {
        let (length, width) = (self.assume_uniform_length(list), self.plan.width());
        let is_too_long = self.b.compare_with("ugt", length, (MAX_PANEL_ITEMS / width) as u128);
        self.fall_back_if(&[is_too_long]);
        let item_count = self.b.binary_with(&arith::MULI, length, width as u128);
        let panel = self.b.value(Op::new(&array::SCRATCH, [item_count]), self.b.ty(list));
        self.b.locals.set_name(panel, "panel");
        let index = self.b.locals.value(Type::I64);
        self.b.begin();
        let (line, indices) = (self.b.binary_with(&arith::MULI, index, width as u128), self.broadcast(index));
        for vector in 0..self.plan.vectors {
            let items = self.gather_lane_lists(&self.get_lane_lists(list, Part { row: 0, vector }), indices, None);
            let first = self.offset_by_vectors(line, vector);
            self.b.push(Op::new(&simd::STORE, [vec![panel, first], items].concat()));
        }
        let mut body = self.b.end([]).ops;
        counted_loop(self.b, length, &[index], &[], &[], |b| {
            b.ops().append(&mut body);
            Some(Vec::new())
        });
        panel
    }
}
