//! Reads of lists in a tile.

use super::tile::{Part, Tile};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, list, simd};
use terrace_dialects::{Op, Type, Value};

impl Tile<'_> {
    fn list_item_vector_types(&self, list: Value) -> Vec<Type> {
        self.list_vector_types(self.b.ty(list).item().expect("it is a list"))
    }

    /// One vector's items, in a run of consecutive items that starts at `first`.
    pub fn load_run(&mut self, list: Value, first: Value, vector: usize, mask: Option<Value>) -> Vec<Value> {
        let (index, def) =
            (self.offset_by_vectors(first, vector), if mask.is_some() { &simd::MASKED_LOAD } else { &simd::LOAD });
        self.b.values(Op::new(def, [list, index].into_iter().chain(mask)), self.list_item_vector_types(list)).to_vec()
    }

    /// One vector's numbers, which are `stride` apart. It loads the runs between its first and last lane, and shuffles.
    fn load_strided(&mut self, list: Value, first: Value, vector: usize, stride: i64) -> Value {
        let lane_count = self.plan.lanes as i64;
        let offsets = Vec::from_iter((0..lane_count).map(|lane| (vector as i64 * lane_count + lane) * stride));
        let [lowest, highest] = [i64::min, i64::max].map(|choose| choose(offsets[0], offsets[offsets.len() - 1]));
        let mut runs = FxHashMap::default();
        let read_lane = |offset: i64| {
            let start = (offset - (offset - lowest) % lane_count).min(highest + 1 - lane_count);
            let run = *runs.entry(start).or_insert_with(|| {
                let index = self.b.binary_with(&arith::ADDI, first, start as u128);
                self.load_run(list, index, 0, None)[0]
            });
            self.extract_lane(run, (offset - start) as usize)
        };
        let lanes = offsets.into_iter().map(read_lane).collect();
        self.pack_lanes(lanes)
    }

    pub fn gather(&mut self, list: Value, indices: Value, mask: Option<Value>) -> Vec<Value> {
        let mask = mask.unwrap_or_else(|| self.b.splat(1, self.vector_type(Type::I1)));
        self.b.values(Op::new(&simd::GATHER, [list, indices, mask]), self.list_item_vector_types(list)).to_vec()
    }

    /// The length of `list` in one part: a vector if the list is varying.
    fn get_lengths(&mut self, list: Value, part: Part) -> Value {
        match self.plan.is_varying(list) {
            true => self.get_lane_lists(list, part).lengths,
            false => self.b.infer(Op::new(&list::LEN, [self.get_scalar(list, part.row)])),
        }
    }

    /// The length of `list` in the tile's first iteration. The tile falls back unless all are that long.
    pub fn assume_uniform_length(&mut self, list: Value) -> Value {
        let lengths: Vec<_> = self.list_parts(list).into_iter().map(|part| self.get_lengths(list, part)).collect();
        let is_varying = self.plan.is_varying(list);
        let first = if is_varying { self.extract_lane(lengths[0], 0) } else { lengths[0] };
        let (expected, others) =
            if is_varying { (self.broadcast(first), &lengths[..]) } else { (first, &lengths[1..]) };
        let failures: Vec<_> = others.iter().map(|&length| self.b.compare("ne", length, expected)).collect();
        self.fall_back_if(&failures);
        first
    }

    pub fn build_length(&mut self, op: &Op) {
        let length = self.assume_uniform_length(op.operands[0]);
        self.values.insert(op.result(), vec![vec![length]]);
    }

    /// Falls back if a read of the output list would see an item that an earlier lane has yet to write.
    pub fn assume_no_dependence(&mut self, read: &Op) {
        let (read_index, write_index) =
            (self.get_scalar(read.operands[1], 0), self.first_output_index.expect("the tile has begun"));
        let width = self.plan.width() as u128;
        let has_dependence = if self.plan.is_uniform(read.operands[1]) {
            let lane = self.b.binary(&arith::SUBI, read_index, write_index);
            self.b.compare_with("ult", lane, width)
        } else {
            let distance = self.b.binary(&arith::SUBI, write_index, read_index);
            let distance = self.b.binary_with(&arith::SUBI, distance, 1);
            self.b.compare_with("ult", distance, width - 1)
        };
        self.fall_back_if(&[has_dependence]);
    }

    /// Falls back unless the read is in bounds in each active lane or, if `ignores_mask`, in every lane.
    fn assume_in_bounds(&mut self, read: &Op, ignores_mask: bool) {
        let (list, index) = (read.operands[0], read.operands[1]);
        let needs_only_ends = (self.mask.is_none() || ignores_mask)
            && !self.plan.is_varying(list)
            && !self.plan.is_varying(index)
            && !self.may_wrap(index);
        let parts = self.list_parts(read.result()).into_iter().filter(|part| !needs_only_ends || part.vector == 0);
        let build_failure = |part: Part| {
            let length = self.get_lengths(list, part);
            if needs_only_ends {
                return self.build_is_partly_outside(index, part.row, length);
            }
            let lengths = if self.plan.is_varying(list) { length } else { self.broadcast(length) };
            let indices = self.get_vector(index, part);
            let is_outside = self.b.compare("uge", indices, lengths);
            self.fill_inactive_lanes(is_outside, part, 0)
        };
        let failures: Vec<_> = parts.map(build_failure).collect();
        self.fall_back_if(&failures);
    }

    /// A read whose item differs from lane to lane.
    pub fn build_read(&mut self, read: &Op) {
        let (list, index) = (read.operands[0], read.operands[1]);
        let is_run = self.plan.is_run(read);
        // Where masked loads are slow, every lane of a run is read, so every lane has to be in bounds.
        let ignores_mask = is_run && self.mask.is_some() && !self.target.has_avx512() && !self.is_in_ragged_loop;
        if read.def.effects.may_trap() || ignores_mask {
            self.assume_in_bounds(read, ignores_mask);
        }
        if self.b.ty(read.result()).item().is_some() {
            return self.build_table_rows(read);
        }
        let parts = self.list_parts(read.result());
        let load = |part: Part| {
            let mask = self.get_mask(part).filter(|_| !ignores_mask);
            if self.plan.is_varying(list) {
                self.read_lane_lists(list, index, part)
            } else if is_run {
                self.load_run(self.get_scalar(list, part.row), self.get_scalar(index, part.row), part.vector, mask)
            } else if let Some(stride) = self.plan.find_short_stride(read, &self.b.locals).filter(|_| mask.is_none()) {
                let [list, first] = [list, index].map(|value| self.get_scalar(value, part.row));
                vec![self.load_strided(list, first, part.vector, stride)]
            } else {
                let indices = self.get_vector(index, part);
                self.gather(self.get_scalar(list, part.row), indices, mask)
            }
        };
        let items = parts.into_iter().map(load).collect();
        self.values.insert(read.result(), items);
    }
}
