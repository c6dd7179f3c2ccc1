//! Decides whether a kernel can be vectorized, and the size of its tiles.

use super::bounds::{Bounds, Interval};
use super::common_iterations::LANE_MINIMUM;
use super::linearize::{is_assumption, linearize};
use super::math_functions::MathFunction;
use super::speculation::{MAX_STRIDE, Speculator, is_extension};
use crate::Target;
use crate::loops::delinearize::classify_division;
use crate::loops::{describe_value, remove_refcount_ops};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::divergence::{Divergence, LaneShape, Variation};
use terrace_analysis::{DefUse, may_return_poison};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Block, Control, Locals, Module, Op, Role, Traits, Type, Value};

pub struct Plan {
    /// The kernel's region, without reference counts, and with selects and assumptions in place of some branches.
    pub(super) body: Block,
    pub(super) defs: DefUse,
    pub(super) bounds: Bounds,
    pub(super) divergence: Divergence,
    pub(super) speculator: Speculator,
    /// The lists, one to a lane, that are worth interleaving in a scratch buffer first.
    pub(super) packed: FxHashSet<Value>,
    /// The sums that saturate, each with whether it is tested.
    pub(super) saturating_sums: FxHashMap<Value, bool>,
    /// Whether the iterations read the items that they replace, and so must not run twice.
    pub(super) reads_old_item: bool,
    pub lanes: usize,
    pub vectors: usize,
    pub rows: usize,
}

impl std::fmt::Display for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "tiles of {} by {} vectors of {} lanes", self.rows, self.vectors, self.lanes)?;
        f.write_str(if self.has_masks() { ", with masks" } else { "" })?;
        let has_common_iterations = self.body.any(&mut |op| op.is(&LANE_MINIMUM));
        f.write_str(if has_common_iterations { " after the common iterations" } else { "" })?;
        f.write_str(if self.speculates() { ", with boundary speculation" } else { "" })?;
        f.write_str(if self.packed.is_empty() { "" } else { ", with packed operands" })
    }
}

/// Whether a kernel's region has no loop and calls nothing.
pub fn is_lightweight(region: &Block) -> bool {
    !region.any(&mut |op| op.is_loop() || op.def.role == Role::Call || op.has(Traits::RUNTIME_CALL))
}

/// Whether an op only builds, reads or chooses records or numbers. On a record it acts on each field's vector.
pub(super) fn is_structural(op: &Op) -> bool {
    op.is(&flow::RECORD) || op.is(&flow::GET) || op.is(&arith::SELECT)
}

/// What encloses an op.
#[derive(Clone, Copy)]
pub(super) struct LoopContext {
    pub loop_depth: u32,
    pub is_top_level: bool,
    /// Whether LLVM could vectorize the innermost loop by itself.
    pub is_simple_loop: bool,
}

fn collect_ops<'a>(block: &'a Block, locals: &Locals, context: LoopContext, ops: &mut Vec<(&'a Op, LoopContext)>) {
    for op in &block.ops {
        ops.push((op, context));
        let mut inner = LoopContext { is_top_level: false, ..context };
        if op.is_loop() {
            inner.loop_depth += 1;
            // The one branch is the exit test.
            let branch_count = op.regions[0].ops.iter().filter(|op| is_branching(op)).count();
            inner.is_simple_loop = branch_count <= 1 && op.operands.iter().all(|&it| locals.ty(it).is_int());
        }
        op.regions.iter().for_each(|region| collect_ops(region, locals, inner, ops));
    }
}

fn is_branching(op: &Op) -> bool {
    !op.regions.is_empty() || !op.def.effects.is_pure()
}

/// Whether a value of this type takes one vector for each number in it.
pub(super) fn fits_lanes(ty: Type, module: &Module) -> bool {
    let fits = |leaves: Vec<Type>| {
        !leaves.is_empty() && leaves.iter().all(|it| it.bit_width() != Some(128) && it.half().is_none())
    };
    module.is_trivial(ty) && fits(module.leaf_types(ty))
}

impl Plan {
    /// The plan for a kernel whose region is read-only, or why it has none.
    pub fn new(kernel: &Op, locals: &mut Locals, module: &Module, target: &Target) -> Result<Self, String> {
        if target.vector_bits == 0 {
            return Err(format!("{} has no vector registers", target.triple));
        }
        let mut body = kernel.regions[0].clone();
        remove_refcount_ops(&mut body);
        // A cold branch counts, although the plan will not have it.
        let reads_old_item = body.params.iter().skip(2).any(|old| body.any(&mut |op| op.operands.contains(old)));
        linearize(&mut body, module, locals);
        if body.yielded().is_none() {
            return Err("every iteration crashes".into());
        }
        let mut plan = Self::analyze(body, Speculator::default(), true, locals);
        // Strips run out of order. If one fails, all run again, unless that would update an item twice.
        let may_reorder = !reads_old_item || (!plan.has_checks() && plan.body.params.len() < 4);
        let is_jammed = may_reorder && plan.gains_from_jamming(locals);
        if is_jammed && !reads_old_item {
            plan =
                plan.slice_rows(locals).map_or(plan, |body| Self::analyze(body, Speculator::default(), true, locals));
        } else if !is_jammed {
            plan = Self::analyze_with_speculation(plan.body, locals);
            if let Some(body) = plan.split_triangular_loops(locals) {
                plan = Self::analyze_with_speculation(body, locals);
            }
        }
        plan.reads_old_item = reads_old_item;
        plan.saturating_sums = plan.find_saturating_sums(locals);
        plan.check_ops(locals, module)?;
        plan.choose_tile_size(is_jammed, locals, target);
        if !(is_jammed && reads_old_item) {
            plan.packed = plan.find_packed_lists(locals);
        }
        plan.check_profit(locals, module, target).map(|()| plan)
    }

    pub(super) fn analyze(body: Block, speculator: Speculator, by_row: bool, locals: &Locals) -> Self {
        let defs = DefUse::new(&body);
        let params = Variation::of_kernel_params(by_row);
        let speculate = |op: &Op, operands: &[Variation]| match operands {
            // The lists of a tile are speculated to be equally long.
            _ if op.is(&list::LEN) || op.is(&LANE_MINIMUM) => Some(Variation::default()),
            &[only @ Variation { lanes: LaneShape::Strided(stride), .. }] if is_extension(op) => {
                (stride.unsigned_abs() <= MAX_STRIDE as u64 && locals.ty(op.result()) == Type::I64).then_some(only)
            }
            _ => speculator.speculate(op, operands, &defs).map(|lanes| Variation { by_row: false, lanes }),
        };
        let divergence = Divergence::new(&body, &params, locals, &defs, &speculate);
        Self {
            bounds: Bounds::new(&body, locals, &defs),
            body,
            defs,
            divergence,
            speculator,
            packed: FxHashSet::default(),
            saturating_sums: FxHashMap::default(),
            reads_old_item: false,
            lanes: 0,
            vectors: 1,
            rows: 1,
        }
    }

    /// This plan, which has no inner loop, with tiles of one vector.
    pub(super) fn with_one_vector(&self, locals: &Locals) -> Self {
        let (saturating_sums, reads_old_item) = (self.saturating_sums.clone(), self.reads_old_item);
        let plan = Self::analyze(self.body.clone(), self.speculator.clone(), false, locals);
        Self { saturating_sums, reads_old_item, lanes: self.lanes, ..plan }
    }

    pub(super) fn variation(&self, value: Value) -> Variation {
        self.divergence.variation(value)
    }

    pub(super) fn shape(&self, value: Value) -> LaneShape {
        self.variation(value).lanes
    }

    pub(super) fn is_uniform(&self, value: Value) -> bool {
        self.shape(value) == LaneShape::Uniform
    }

    /// Whether a value is held in vectors. One that is uniform or strided is held as its first lane.
    pub(super) fn is_varying(&self, value: Value) -> bool {
        self.shape(value) == LaneShape::Varying
    }

    /// The columns in a tile.
    pub fn width(&self) -> usize {
        self.lanes * self.vectors
    }

    pub(super) fn has_masks(&self) -> bool {
        self.body.any(&mut |op| self.divergence.is_divergent(op))
    }

    /// Whether a tile can fall back to scalar iterations because of a check.
    pub(super) fn has_checks(&self) -> bool {
        self.body.any(&mut |op| op.def.effects.may_trap())
    }

    /// Whether `op` uses the list that the kernel writes.
    pub(super) fn reads_output(&self, op: &Op) -> bool {
        self.body.params.get(3).is_some_and(|list| op.operands.contains(list))
    }

    pub(super) fn collect_ops(&self, locals: &Locals) -> Vec<(&Op, LoopContext)> {
        let (is_simple_loop, mut ops) = (!self.body.any(&mut is_branching), Vec::new());
        collect_ops(&self.body, locals, LoopContext { loop_depth: 0, is_top_level: true, is_simple_loop }, &mut ops);
        ops
    }

    /// Whether all rows and columns take one path, and an inner loop loads vectors that several rows can share.
    fn gains_from_jamming(&self, locals: &Locals) -> bool {
        let branches_by_row =
            self.body.any(&mut |op| op.def.control == Control::Branch && self.variation(op.operands[0]).by_row);
        let is_shared_load =
            |op: &Op| op.is_list_read() && !self.is_uniform(op.result()) && !self.variation(op.result()).by_row;
        !self.has_masks()
            && !branches_by_row
            && self.variation(self.body.terminator().operands[0]).by_row
            && self.collect_ops(locals).iter().any(|(op, context)| context.loop_depth > 0 && is_shared_load(op))
    }

    fn check_ops(&self, locals: &Locals, module: &Module) -> Result<(), String> {
        let item = locals.ty(self.body.terminator().operands[0]);
        if !fits_lanes(item, module) {
            return Err(format!("its item type {item} has no vector form"));
        }
        self.collect_ops(locals).into_iter().try_for_each(|(op, context)| self.check_op(op, context, locals, module))
    }

    fn check_op(&self, op: &Op, context: LoopContext, locals: &Locals, module: &Module) -> Result<(), String> {
        let is_slice = |op: &Op| op.is(&list::SLICE) && self.is_uniform(op.operands[0]);
        // A row of a table, or a part of a list.
        let is_lane_list = |value: Value| {
            self.defs.get(value).is_some_and(|op| op.is_list_read() || is_slice(op))
                && (context.is_top_level || !op.results.contains(&value))
                && locals.ty(value).item().is_some_and(|item| fits_lanes(item, module))
        };
        let takes_lane_lists = op.is_list_read() || op.is(&list::LEN) || is_slice(op);
        let values = || op.operands.iter().chain(&op.results).copied().chain(op.region_params());
        let has_vector_form = op.def.control != Control::Next
            || takes_lane_lists
            || is_structural(op)
            || values().all(|value| locals.ty(value).bit_width().is_some());
        let is_supported = match op.def.control {
            _ if is_assumption(op) => true,
            Control::Next => !op.results.is_empty() && (!op.def.effects.may_trap() || op.def.trap_condition.is_some()),
            Control::Iterate | Control::Lambda | Control::Guard => false,
            // The results of a divergent op that nothing leaves have no value to start from.
            _ => !self.divergence.is_divergent(op) || op.results.iter().all(|&result| self.is_varying(result)),
        };
        let has_unit_stride =
            || op.is_list_read() && matches!(self.shape(op.operands[1]), LaneShape::Uniform | LaneShape::Strided(1));
        let mut non_uniform = values().filter(|&value| !self.is_uniform(value)).peekable();
        if self.reads_output(op) && !has_unit_stride() {
            Err(format!("non-unit-stride read of its output list {}", describe_value(locals, self.body.params[3])))
        } else if op.def.role == Role::Call {
            Err(format!("it calls @{}", op.symbol()))
        } else if !is_supported || (non_uniform.peek().is_some() && !has_vector_form) {
            Err(format!("`{}` has no vector form", op.def.name))
        } else if let Some(value) =
            non_uniform.find(|&it| !(fits_lanes(locals.ty(it), module) || (takes_lane_lists && is_lane_list(it))))
        {
            Err(format!("{} differs between lanes, and has no vector form", describe_value(locals, value)))
        } else {
            Ok(())
        }
    }

    fn choose_tile_size(&mut self, is_jammed: bool, locals: &Locals, target: &Target) {
        /// How many vector ops a tile may have.
        const MAX_OPS: usize = 600;
        const MAX_SPECULATING_WIDTH: usize = 128;
        let (ops, item_bits) = (self.collect_ops(locals), locals.ty(self.body.terminator().operands[0]).bit_width());
        let is_varying = |value: &&Value| self.is_varying(**value);
        let vector_ops = || ops.iter().filter(|(op, _)| op.results.iter().any(|result| self.is_varying(*result)));
        let max_depth = vector_ops().map(|(_, context)| context.loop_depth).max();
        let innermost = || {
            vector_ops()
                .filter(|(_, it)| Some(it.loop_depth) == max_depth)
                .flat_map(|(op, _)| &op.results)
                .filter(is_varying)
        };
        // Beside its accumulators, an inner loop needs registers for what it loads, and more if it does much with that.
        let spare_registers =
            if innermost().filter(|&&value| self.variation(value).by_row).count() > 2 { 10 } else { 4 };
        let widths = Vec::from_iter(innermost().filter_map(|&it| locals.ty(it).bit_width()).filter(|&bits| bits > 1));
        let max_bits = widths.iter().copied().max().or(item_bits).unwrap_or(64).max(8);
        // A few wide values, such as a count of narrow items, take two registers each.
        let has_few_wide = max_bits == 64 && 3 * widths.iter().filter(|&&bits| bits == 64).count() < widths.len();
        let lane_bits = (max_bits >> u32::from(has_few_wide)) as usize;
        let count_accumulators = |op: &Op| -> usize {
            let count_registers =
                |ty: Type| if ty.bit_width() > Some(lane_bits as u32) { 2 } else { ty.children().len() };
            // Without floats, whose long latencies more vectors would hide, the masks and results limit a masked loop.
            let has_floats = op.any(|op| op.results.iter().any(|&it| locals.ty(it).is_float()));
            let has_masks = self.divergence.is_divergent(op) && !has_floats && !op.any(Op::is_list_read);
            let carried = op.regions[0].params.iter().chain(op.results.iter().filter(|_| has_masks)).filter(is_varying);
            carried.map(|&it| count_registers(locals.ty(it)).max(1)).sum::<usize>() + usize::from(has_masks)
        };
        let accumulators = ops.iter().filter(|(op, _)| op.is_loop()).map(|(op, _)| count_accumulators(op)).max();
        let count_ops =
            |(op, _): &(&Op, _)| MathFunction::of_op(op, locals, &self.defs).map_or(1, MathFunction::count_ops);
        let (op_count, registers) = (vector_ops().map(count_ops).sum::<usize>(), target.vector_registers as usize);
        let max_copies = MAX_OPS / op_count.max(1);
        let vectors = match accumulators {
            // Each test of a strided index is made once for the whole tile, but a wider tile wastes more at a boundary.
            None if self.speculates() || ops.iter().filter(|(op, _)| self.tests_strided_value(op)).count() >= 2 => {
                (max_copies / 4).min(MAX_SPECULATING_WIDTH * lane_bits / target.vector_bits as usize).clamp(1, 4)
            }
            // The long chains of a math function overlap with another vector's.
            None if vector_ops().any(|it| count_ops(it) > 1) => max_copies.clamp(1, 2),
            None if self.has_masks() => (max_copies / 5).clamp(1, if lane_bits > 16 { 4 } else { 2 }),
            None if self.has_remainder_tiles(locals) => (max_copies / 20).clamp(1, if lane_bits > 16 { 4 } else { 2 }),
            None => (max_copies / 20).clamp(1, if lane_bits > 16 { 2 } else { 1 }),
            Some(count) => (registers / if is_jammed { 8 } else { 4 })
                .min(registers / 2 / count.max(1))
                .min(max_copies)
                .clamp(1, 4),
        };
        let max_rows = (registers - spare_registers) / (vectors * accumulators.unwrap_or(1).max(1));
        let rows = if is_jammed { max_rows.min(max_copies / vectors).clamp(1, 6) } else { 1 };
        (self.lanes, self.vectors, self.rows) = (target.vector_bits as usize / lane_bits, vectors, rows);
    }

    /// Whether tiles of one vector cover the columns that a small update has left, or a row that is narrower than a very
    /// wide tile. The last overlaps the one before.
    pub(super) fn has_remainder_tiles(&self, locals: &Locals) -> bool {
        const MAX_OPS: usize = 40;
        const MAX_SCALAR_COLUMNS: usize = 64;
        if !self.reads_old_item {
            return self.vectors > 1 && self.width() > MAX_SCALAR_COLUMNS;
        }
        // The overlapping lanes compute on items that the program never passes to these ops.
        let mut may_be_undefined = |op: &Op| {
            let is_unchecked_division = classify_division(op).is_some() && !op.def.effects.may_trap();
            is_unchecked_division || may_return_poison(op, locals, &self.defs)
        };
        let is_small = is_lightweight(&self.body) && self.body.size() <= MAX_OPS;
        is_small && !self.body.any(&mut may_be_undefined)
    }

    fn tests_strided_value(&self, op: &Op) -> bool {
        let is_strided = op.operands.iter().any(|&it| matches!(self.shape(it), LaneShape::Strided(_)));
        is_strided && (op.def.effects.may_trap() || self.is_speculated(op))
    }

    /// The lane lists that are read several times at uniform indices, and that are the same for every row of a strip.
    fn find_packed_lists(&self, locals: &Locals) -> FxHashSet<Value> {
        // Lengths are uniform only within one tile, so this asks what truly depends on the row.
        let mut row_dependent = FxHashSet::from_iter((self.rows > 1).then_some(self.body.params[0]));
        for op in &self.body.ops {
            if op.any(|inner| inner.operands.iter().any(|operand| row_dependent.contains(operand))) {
                row_dependent.extend(&op.results);
            }
        }
        let is_reread = |&(op, context): &(&Op, LoopContext)| {
            op.is_list_read()
                && self.variation(op.operands[0]) == Variation::VARYING
                && !row_dependent.contains(&op.operands[0])
                && self.find_window_start(op.operands[0]).is_none()
                && self.is_uniform(op.operands[1])
                && context.loop_depth + u32::from(self.rows > 1) >= 2
                && locals.ty(op.result()).bit_width() >= Some(8)
        };
        self.collect_ops(locals).into_iter().filter(is_reread).map(|(op, _)| op.operands[0]).collect()
    }

    /// For a product with a uniform factor: the index of that operand, and the other's interval if that is narrow.
    pub(super) fn find_uniform_factor(&self, op: &Op, locals: &Locals) -> Option<(usize, Option<Interval>)> {
        let factor = op.operands.iter().position(|&operand| self.is_uniform(operand))?;
        let (interval, bits) =
            (self.bounds.get(op.operands[1 - factor], op.is_signed(), locals), locals.ty(op.result()).bit_width()?);
        let is_narrow = bits >= 32 && interval.iter().all(|end| end.unsigned_abs() <= 1 << (bits / 2));
        Some((factor, (is_narrow && self.defs.constant(op.operands[factor]).is_none()).then_some(interval)))
    }

    /// Whether a branch is on a comparison that differs between lanes, and does not look like a test of an index.
    pub(super) fn depends_on_items(&self, branch: &Op) -> bool {
        let is_strided = |&value: &Value| matches!(self.shape(value), LaneShape::Strided(_));
        let test = self.defs.get(branch.operands[0]).filter(|test| test.is(&arith::CMPI) || test.is(&arith::CMPF));
        self.is_varying(branch.operands[0]) && test.is_some_and(|test| !test.operands.iter().any(is_strided))
    }

    /// Whether the lanes read consecutive items of one list.
    pub(super) fn is_run(&self, read: &Op) -> bool {
        self.is_uniform(read.operands[0]) && self.shape(read.operands[1]) == LaneShape::Strided(1)
    }

    /// The stride of a read of numbers whose lanes lie so close together that a few loads cover them all.
    pub(super) fn find_short_stride(&self, read: &Op, locals: &Locals) -> Option<i64> {
        const MAX_SHORT_STRIDE: u64 = 4;
        let LaneShape::Strided(stride) = self.shape(read.operands[1]) else { return None };
        let is_short = !(0..=1).contains(&stride) && stride.unsigned_abs() <= MAX_SHORT_STRIDE;
        (is_short && self.is_uniform(read.operands[0]) && locals.ty(read.result()).bit_width().is_some())
            .then_some(stride)
    }

    /// Whether a read is one load for each vector.
    pub(super) fn is_contiguous(&self, read: &Op, locals: &Locals) -> bool {
        let (list, index) = (read.operands[0], read.operands[1]);
        let has_adjacent_items = match self.is_uniform(list) {
            true => self.is_run(read),
            false => self.is_uniform(index) && (self.find_window_start(list).is_some() || self.packed.contains(&list)),
        };
        has_adjacent_items && locals.ty(read.result()).bit_width().is_some()
    }

    /// For slices of which each lane's starts one item after the last lane's: that start.
    pub(super) fn find_window_start(&self, list: Value) -> Option<Value> {
        let start = self.defs.get(list).filter(|op| op.is(&list::SLICE))?.operands[1];
        (self.shape(start) == LaneShape::Strided(1)).then_some(start)
    }
}
