//! Builds one tile, and holds what each value of the plan has become in it.

use super::lane_lists::LaneLists;
use super::overflow::FailureTest;
use super::plan::Plan;
use super::predication::Join;
use crate::Target;
use crate::edit::break_to;
use rustc_hash::FxHashMap;
use terrace_analysis::divergence::LaneShape;
use terrace_dialects::ops::{arith, array, flow, num, simd, vector};
use terrace_dialects::{Attr, Builder, Label, Module, Op, OpId, Type, Value};

/// What all the tiles of one kernel share.
pub struct Environment<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub plan: &'a Plan,
    pub kernel: &'a Op,
}

/// For each value, and each part of the tile in which it can differ, rows first: one vector for each number in it if it
/// is varying, and otherwise its first lane.
pub type ValueMap = FxHashMap<Value, Vec<Vec<Value>>>;

/// One vector's worth of a tile.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub row: usize,
    pub vector: usize,
}

/// Where a tile is.
pub struct Position {
    pub rows: Vec<Value>,
    /// For each row: the list that it is written to, and the index there of its first column.
    pub row_starts: Vec<(Value, Value)>,
    pub column: Value,
    /// How many of its first columns have run already, and keep their items.
    pub overlap: Option<Value>,
}

pub struct Tile<'t> {
    pub b: &'t mut Builder,
    pub module: &'t Module,
    pub target: &'t Target,
    pub plan: &'t Plan,
    /// A value that is not here is uniform, and stands for itself.
    pub values: ValueMap,
    pub lane_lists: FxHashMap<Value, Vec<LaneLists>>,
    /// For each packed list, the scratch buffer that holds its lanes' items interleaved.
    pub panels: FxHashMap<Value, Value>,
    pub joins: FxHashMap<OpId, Join>,
    /// What masked jumps have sent to the enclosing joins so far. `None` stands for zeros.
    pub accumulators: Vec<(Type, Option<Value>)>,
    /// The active lanes of each vector, unless all are. An op that is unsafe in inactive lanes runs only if some are active.
    pub mask: Option<Vec<Value>>,
    /// Whether an enclosing loop has other bounds in each lane, so that its inactive lanes are likely to be out of bounds.
    pub is_in_ragged_loop: bool,
    /// The block to leave if a check fails.
    pub fallback: Label,
    /// The index of the first item that the tile writes.
    pub first_output_index: Option<Value>,
    /// The checks that have not been tested yet. Until they are, only ops that are defined for all operands may
    /// use their results.
    pub deferred_checks: Vec<(FailureTest, Value)>,
    /// Whether an assumption is among them. Any partial op may then rely on it.
    pub defers_assumption: bool,
}

/// Builds a block that `fill` may leave by a `break` to its label, and returns whether it ran to its end.
pub fn build_fallible(b: &mut Builder, fill: impl FnOnce(&mut Builder, Label)) -> Value {
    let (done, fallback) = (b.locals.label(), b.locals.label());
    let region = b.yielding_block(|b| {
        let attempt = b.block([], |b| {
            fill(b, fallback);
            let succeeded = b.constant(1, Type::I1);
            b.push(break_to(done, [succeeded]));
        });
        b.push(Op::new(&flow::BLOCK, []).with(Attr::Label(fallback)).with_regions([attempt]));
        vec![b.constant(0, Type::I1)]
    });
    b.value(Op::new(&flow::BLOCK, []).with(Attr::Label(done)).with_regions([region]), Type::I1)
}

impl<'t> Tile<'t> {
    pub fn new(
        b: &'t mut Builder,
        environment: &Environment<'t>,
        captures: ValueMap,
        panels: FxHashMap<Value, Value>,
        fallback: Label,
    ) -> Self {
        let (&Environment { module, target, plan, .. }, (lane_lists, joins, accumulators)) =
            (environment, Default::default());
        let (values, mask, first_output_index) = (captures, None, None);
        Self {
            b,
            module,
            target,
            plan,
            values,
            lane_lists,
            panels,
            joins,
            accumulators,
            mask,
            is_in_ragged_loop: false,
            fallback,
            first_output_index,
            deferred_checks: Vec::new(),
            defers_assumption: false,
        }
    }

    fn define_indices(&mut self, position: &Position) {
        self.values.insert(self.plan.body.params[0], position.rows.iter().map(|&row| vec![row]).collect());
        self.values.insert(self.plan.body.params[1], vec![vec![position.column]]);
    }

    /// Computes the tile's items, and stores them.
    pub fn build(&mut self, position: &Position) {
        let (body, loc) = (&self.plan.body, self.b.loc);
        self.define_indices(position);
        let locate =
            |&(list, row_start): &(Value, Value)| (list, self.b.binary(&arith::ADDI, row_start, position.column));
        let outputs: Vec<_> = position.row_starts.iter().map(locate).collect();
        self.first_output_index = Some(outputs[0].1);
        if self.plan.reads_old_item {
            let parts = self.list_parts(body.params[2]);
            // LLVM would turn the store of a choice between a new and an old item into a masked store, which is slow.
            let load = |part: Part| {
                let fields = self.load_run(outputs[part.row].0, outputs[part.row].1, part.vector, None);
                fields.into_iter().map(|field| self.b.infer(Op::new(&num::FREEZE, [field]))).collect()
            };
            let old_items = parts.into_iter().map(load).collect();
            self.values.insert(body.params[2], old_items);
        }
        let (end, ops) = body.ops.split_last().expect("a block has a terminator");
        self.build_top_level(ops, &mut |tile| {
            tile.b.loc = loc;
            for (row, &(list, first)) in outputs.iter().enumerate() {
                for vector in 0..tile.plan.vectors {
                    let (index, part) = (tile.offset_by_vectors(first, vector), Part { row, vector });
                    let mut fields = tile.get_vectors(end.operands[0], part);
                    if let Some(overlap) = position.overlap {
                        tile.keep_old_items(&mut fields, part, overlap);
                    }
                    tile.b.push(Op::new(&simd::STORE, [vec![list, index], fields].concat()));
                }
            }
        });
    }

    fn keep_old_items(&mut self, fields: &mut [Value], part: Part, overlap: Value) {
        let lanes = part.vector * self.plan.lanes..(part.vector + 1) * self.plan.lanes;
        let lanes = lanes.map(|lane| self.b.constant(lane as u128, Type::I16)).collect();
        let (lanes, overlap) = (self.pack_lanes(lanes), self.b.value(Op::new(&arith::TRUNCI, [overlap]), Type::I16));
        let overlap = self.broadcast(overlap);
        let has_run = self.b.compare("slt", lanes, overlap);
        for (field, old) in fields.iter_mut().zip(self.get_vectors(self.plan.body.params[2], part)) {
            *field = self.b.select(has_run, old, *field);
        }
    }

    /// Packs the lists of a strip of columns, for the tiles that `build_tiles` adds.
    pub fn build_panels(&mut self, position: &Position, build_tiles: &mut dyn FnMut(&mut Self)) {
        let (plan, loc) = (self.plan, self.b.loc);
        let last_packed = plan.body.ops.iter().rposition(|op| op.results.iter().any(|it| plan.packed.contains(it)));
        self.define_indices(position);
        self.build_top_level(&plan.body.ops[..last_packed.map_or(0, |index| index + 1)], &mut |tile| {
            tile.b.loc = loc;
            build_tiles(tile);
        });
    }

    /// Builds `ops` and then `finish`. What follows a list that has yet to be packed runs while its panel exists.
    fn build_top_level(&mut self, ops: &'t [Op], finish: &mut dyn FnMut(&mut Self)) {
        let is_unpacked = |value: &&Value| self.plan.packed.contains(value) && !self.panels.contains_key(value);
        let Some((index, &list)) =
            ops.iter().enumerate().find_map(|(index, op)| Some((index, op.results.iter().find(is_unpacked)?)))
        else {
            self.build_ops(ops, &mut Vec::new());
            return finish(self);
        };
        self.build_ops(&ops[..=index], &mut Vec::new());
        let panel = self.pack(list);
        self.panels.insert(list, panel);
        let (done, inner_fallback) = (self.b.locals.label(), self.b.locals.label());
        let outer_fallback = std::mem::replace(&mut self.fallback, inner_fallback);
        self.b.begin();
        self.b.begin();
        self.build_top_level(&ops[index + 1..], finish);
        self.fallback = outer_fallback;
        // The panel is freed on both ways out.
        for (target, closed) in [(done, inner_fallback), (outer_fallback, done)] {
            self.b.push(Op::new(&array::FREE_SCRATCH, [panel]));
            self.b.push(break_to(target, []));
            crate::edit::end_labelled(self.b, closed, []);
        }
    }

    /// The parts of the tile in which `value` can differ.
    pub fn list_parts(&self, value: Value) -> Vec<Part> {
        let rows = if self.plan.variation(value).by_row { self.plan.rows } else { 1 };
        (0..rows).flat_map(|row| (0..self.count_vectors(value)).map(move |vector| Part { row, vector })).collect()
    }

    fn count_vectors(&self, value: Value) -> usize {
        if self.plan.is_varying(value) { self.plan.vectors } else { 1 }
    }

    /// The index, among the [parts](Self::list_parts) of `value`, of the one that covers `part`.
    pub fn find_part(&self, value: Value, part: Part) -> usize {
        let (row, vectors) = (if self.plan.variation(value).by_row { part.row } else { 0 }, self.count_vectors(value));
        row * vectors + part.vector % vectors
    }

    /// The first lane of a value that is uniform or strided.
    pub fn get_scalar(&self, value: Value, row: usize) -> Value {
        self.values.get(&value).map_or(value, |parts| parts[self.find_part(value, Part { row, vector: 0 })][0])
    }

    /// A value in the lanes of one part, as one vector for each number in it.
    pub fn get_vectors(&mut self, value: Value, part: Part) -> Vec<Value> {
        match self.plan.shape(value) {
            LaneShape::Varying => self.values[&value][self.find_part(value, part)].clone(),
            LaneShape::Uniform => {
                let leaves = self.extract_leaves(self.get_scalar(value, part.row));
                leaves.into_iter().map(|leaf| self.broadcast(leaf)).collect()
            }
            LaneShape::Strided(stride) => {
                let lanes = part.vector * self.plan.lanes..(part.vector + 1) * self.plan.lanes;
                let offsets = lanes
                    .map(|lane| self.b.constant(stride.wrapping_mul(lane as i64) as u128, self.b.ty(value)))
                    .collect();
                let (first, offsets) = (self.broadcast(self.get_scalar(value, part.row)), self.pack_lanes(offsets));
                vec![self.b.binary(&arith::ADDI, first, offsets)]
            }
        }
    }

    /// A number in the lanes of one part.
    pub fn get_vector(&mut self, value: Value, part: Part) -> Value {
        self.get_vectors(value, part)[0]
    }

    /// The numbers in a number or record, in field order.
    pub fn extract_leaves(&mut self, value: Value) -> Vec<Value> {
        let Some(fields) = self.module.fields(self.b.ty(value)) else { return vec![value] };
        let extract = |(index, field): (u32, &terrace_dialects::Field)| {
            let field = self.b.value(Op::new(&flow::GET, [value]).with(Attr::Field(index)), field.ty);
            self.extract_leaves(field)
        };
        (0..).zip(fields).flat_map(extract).collect()
    }

    pub fn vector_type(&self, lane: Type) -> Type {
        Type::vector(self.plan.lanes as u32, lane)
    }

    /// The vectors that hold a varying value of this type.
    pub fn list_vector_types(&self, ty: Type) -> Vec<Type> {
        self.module.leaf_types(ty).into_iter().map(|leaf| self.vector_type(leaf)).collect()
    }

    pub fn broadcast(&mut self, number: Value) -> Value {
        self.b.value(Op::new(&vector::BROADCAST, [number]), self.vector_type(self.b.ty(number)))
    }

    pub fn pack_lanes(&mut self, lanes: Vec<Value>) -> Value {
        let ty = self.vector_type(self.b.ty(lanes[0]));
        self.b.value(Op::new(&simd::PACK, lanes), ty)
    }

    pub fn extract_lane(&mut self, vector: Value, lane: usize) -> Value {
        let lane = self.b.constant(lane as u128, Type::I64);
        self.b.value(Op::new(&vector::EXTRACT, [vector, lane]), self.b.ty(vector).lane_type())
    }

    pub fn offset_by_vectors(&mut self, index: Value, vector_count: usize) -> Value {
        if vector_count == 0 {
            index
        } else {
            self.b.binary_with(&arith::ADDI, index, (vector_count * self.plan.lanes) as u128)
        }
    }

    pub fn get_mask(&self, part: Part) -> Option<Value> {
        self.mask.as_ref().map(|mask| mask[part.vector])
    }

    /// `vector` in the active lanes, and the constant `bits` in the others, where it may be poison.
    pub fn fill_inactive_lanes(&mut self, vector: Value, part: Part, bits: u128) -> Value {
        let Some(mask) = self.get_mask(part) else { return vector };
        let filler = self.b.splat(bits, self.b.ty(vector));
        self.b.select(mask, vector, filler)
    }

    /// Whether any of these conditions is true, in any lane. They are all scalars or all vectors.
    pub fn build_any(&mut self, conditions: &[Value]) -> Value {
        let union = conditions[1..].iter().fold(conditions[0], |union, &it| self.b.binary(&arith::ORI, union, it));
        if self.b.ty(union) == Type::I1 { union } else { self.b.infer(Op::new(&simd::ANY, [union])) }
    }

    /// Falls back to scalar iterations if any of these, whose inactive lanes are false, is true.
    pub fn fall_back_if(&mut self, failures: &[Value]) {
        if !failures.is_empty() {
            let (has_failed, fallback) = (self.build_any(failures), self.fallback);
            let has_passed = self.b.binary_with(&arith::XORI, has_failed, 1);
            let has_passed = self.b.infer(Op::new(&array::LIKELY, [has_passed]));
            self.b.when(has_passed, false, |b| b.push(break_to(fallback, [])));
        }
    }
}
