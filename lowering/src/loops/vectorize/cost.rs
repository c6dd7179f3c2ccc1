//! The cost model: rough counts of cycles for the iterations of one vector, in lanes and one by one.

use super::math_functions::MathFunction;
use super::plan::{LoopContext, Plan};
use crate::Target;
use terrace_analysis::Arch;
use terrace_dialects::ops::{arith, flow, math};
use terrace_dialects::{Arithmetic, Control, Locals, Module, Op, Role, Traits, Type, Value};

/// The trip count that is assumed of an inner loop.
const ASSUMED_TRIP_COUNT: f64 = 16.0;
/// The vector cost must be below this fraction of the scalar cost.
const MAX_COST_RATIO: f64 = 0.9;

impl Plan {
    pub(super) fn check_profit(&self, locals: &Locals, module: &Module, target: &Target) -> Result<(), String> {
        let (lanes, mut vector_cost, mut scalar_cost) = (self.lanes as f64, 0.0, 0.0);
        let is_free = |op: &Op| op.is(&arith::CONSTANT) || op.def.role == Role::Project;
        for (op, context) in self.collect_ops(locals).into_iter().filter(|(op, _)| !is_free(op)) {
            let (scalar_cycles, vector_cycles) = self.estimate_cycles(op, context, locals, module, target);
            let weight = ASSUMED_TRIP_COUNT.powi(context.loop_depth as i32);
            let llvm_vectorizes = context.is_simple_loop && !op.has(Traits::RUNTIME_CALL) && context.loop_depth > 0;
            scalar_cost += weight * scalar_cycles * if llvm_vectorizes { (lanes / 3.0).clamp(1.0, 2.0) } else { lanes };
            vector_cost +=
                weight * if op.results.iter().any(|&it| self.is_varying(it)) { vector_cycles } else { scalar_cycles };
        }
        match vector_cost < MAX_COST_RATIO * scalar_cost {
            true => Ok(()),
            false => Err(format!(
                "vector cost {vector_cost:.0} is not below {MAX_COST_RATIO} of scalar cost {scalar_cost:.0}"
            )),
        }
    }

    fn has_divergent_loop(&self) -> bool {
        self.body.any(&mut |op| op.is_loop() && self.divergence.is_divergent(op))
    }

    /// For one iteration, and for one vector.
    fn estimate_cycles(
        &self,
        op: &Op,
        context: LoopContext,
        locals: &Locals,
        module: &Module,
        target: &Target,
    ) -> (f64, f64) {
        let (lanes, count_fields) =
            (self.lanes as f64, |value| module.field_types(locals.ty(value), 0).len().max(1) as f64);
        let has_wide_lanes = op.operands.iter().chain(&op.results).any(|&it| locals.ty(it) == Type::I64);
        // Consecutive records of equally wide numbers are loaded and stored whole, and shuffled.
        let is_interleaved = |value| {
            let leaves = module.leaf_types(locals.ty(value));
            leaves.len() > 1 && leaves.iter().all(|leaf| leaf.bit_width() == leaves[0].bit_width() && *leaf != Type::I1)
        };
        let is_store = op.is(&flow::YIELD) && context.is_top_level;
        let item =
            if is_store { Some(op.operands[0]) } else { (op.is_list_read() && self.is_run(op)).then(|| op.result()) };
        if let Some(function) = MathFunction::of_op(op, locals, &self.defs) {
            (60.0, function.count_ops() as f64)
        } else if let Some(item) = item.filter(|&item| is_interleaved(item)) {
            (count_fields(item), 3.0 * count_fields(item))
        } else if let Some(stride) =
            (op.is_list_read() && !self.has_masks()).then(|| self.find_short_stride(op, locals)).flatten()
        {
            (1.0, 2.0 * stride.unsigned_abs() as f64)
        } else if op.has(Traits::RUNTIME_CALL) {
            (60.0, 64.0 * lanes)
        } else if op.is_arithmetic(Arithmetic::Div) || op.is_arithmetic(Arithmetic::Rem) {
            match self.defs.constant(op.operands[1]) {
                Some(divisor) if divisor.is_power_of_two() => (1.0, 1.0),
                // LLVM multiplies instead, and no vector unit returns the high half of a 64-bit product.
                Some(_) => (3.0, if has_wide_lanes { 5.0 * lanes } else { 6.0 }),
                // Trial division and Euclid's algorithm end after very different numbers of iterations in each lane.
                None if context.loop_depth > 0 && self.has_divergent_loop() => (12.0, 48.0 * lanes),
                None => (12.0, 6.0 * lanes),
            }
        } else if op.is(&arith::DIVF) || op.is(&math::SQRT) {
            (12.0, 16.0)
        } else if op.is_list_read() && !self.is_uniform(op.result()) && !self.is_contiguous(op, locals) {
            let sharing_rows = if self.variation(op.result()).by_row { 1 } else { self.rows };
            let per_lane = if !self.has_masks() || target.has_avx512() { 3.0 } else { 6.0 };
            (count_fields(op.result()), per_lane * lanes * count_fields(op.result()) / sharing_rows as f64)
        } else if is_store && count_fields(op.operands[0]) > 1.0 {
            (count_fields(op.operands[0]), 4.0 * lanes * count_fields(op.operands[0]))
        } else if op.def.control == Control::Branch {
            // A processor predicts a test of an index well.
            let tests_bounds = op.regions.iter().any(|side| side.ops.len() == 2 && side.ops[0].is_list_read());
            (if self.divergence.is_divergent(op) && !tests_bounds { 6.0 } else { 1.0 }, 3.0)
        } else if has_wide_lanes && !target.has_avx512() {
            (1.0, self.estimate_wide_cycles(op, locals, target))
        } else {
            (1.0, 1.0)
        }
    }

    /// Without AVX-512, many ops on 64-bit integers take several instructions.
    fn estimate_wide_cycles(&self, op: &Op, locals: &Locals, target: &Target) -> f64 {
        let factor = op.operands.iter().find_map(|&it| self.defs.constant(it));
        let comparison = if target.arch == Arch::X86_64 && target.vector_bits == 128 { 5.0 } else { 1.0 };
        let is_checked =
            op.def.wrapping_form().is_some() && op.def.effects.may_trap() && self.bounds.may_overflow(op, locals);
        let is_narrow = |&operand: &Value| {
            [false, true].into_iter().any(|is_signed| {
                let [low, high] = self.bounds.get(operand, is_signed, locals);
                high - low < 1 << 32
            })
        };
        let check = match () {
            () if !is_checked => 0.0,
            () if op.is_arithmetic(Arithmetic::Mul) && self.find_uniform_factor(op, locals).is_none() => 14.0,
            () => 2.0,
        };
        check
            + match () {
                () if [&arith::SITOFP, &arith::UITOFP, &arith::FPTOSI, &arith::FPTOUI].contains(&op.def) => 5.0,
                () if op.is_arithmetic(Arithmetic::Mul)
                    && factor.is_none_or(|it| it > 16)
                    && !op.operands.iter().all(is_narrow) =>
                {
                    6.0
                }
                () if op.is(&arith::CMPI) => comparison,
                () => 1.0,
            }
    }
}
