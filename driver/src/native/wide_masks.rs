//! Keeps the masks of vectorized loops as wide as the vectors that they select among.
//!
//! Without mask registers, LLVM holds a `<4 x i1>` that crosses a basic block in four 32-bit lanes, and packs and unpacks
//! it in every iteration. This runs after LLVM's optimiser, which would narrow the masks again. Sound because each lane of
//! a wide mask is the sign extension of its bit.

use super::iterate_instructions;
use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::builder::{Builder, BuilderError};
use inkwell::module::Module;
use inkwell::types::{AnyTypeEnum, BasicTypeEnum, VectorType};
use inkwell::values::{
    AnyValue, AsValueRef, BasicValue, BasicValueEnum, FunctionValue, InstructionOpcode, InstructionValue, PhiValue,
    VectorValue,
};
use rustc_hash::FxHashMap;
use terrace_analysis::{Arch, Target};

/// Returns whether any function changed. The narrow masks are then dead, and still have to be removed.
pub(super) fn widen_masks(module: &Module, target: &Target) -> Result<bool, BuilderError> {
    if !matches!(target.arch, Arch::X86_64 | Arch::Aarch64) || target.has_avx512() {
        return Ok(false);
    }
    let mut is_changed = false;
    for function in module.get_functions() {
        if iterate_instructions(function).any(|user| collect_mask_operands(user).any(|(_, mask)| is_remote(mask, user)))
        {
            let has_own_features = function.get_string_attribute(AttributeLoc::Function, "target-features").is_some();
            let vector_bits =
                if has_own_features { target.get_widest_version().vector_bits } else { target.vector_bits };
            let builder = module.get_context().create_builder();
            Widener { function, builder, vector_bits, wide_masks: FxHashMap::default() }.widen_function()?;
            is_changed = true;
        }
    }
    Ok(is_changed)
}

fn is_mask(instruction: InstructionValue) -> bool {
    let AnyTypeEnum::VectorType(ty) = instruction.get_type() else { return false };
    matches!(ty.get_element_type(), BasicTypeEnum::IntType(lane) if lane.get_bit_width() == 1)
}

/// Whether an instruction makes a mask from other masks.
fn combines_masks(instruction: InstructionValue) -> bool {
    use InstructionOpcode::{And, Freeze, Or, Phi, Select, Xor};
    is_mask(instruction) && matches!(instruction.get_opcode(), And | Freeze | Or | Phi | Select | Xor)
}

/// Whether a mask reaches its user along an edge between blocks.
fn is_remote(mask: InstructionValue, user: InstructionValue) -> bool {
    mask.get_opcode() == InstructionOpcode::Phi || mask.get_parent() != user.get_parent()
}

fn get_operand(user: InstructionValue<'_>, index: u32) -> Option<BasicValueEnum<'_>> {
    user.get_operand(index)?.value()
}

fn collect_mask_operands(user: InstructionValue<'_>) -> impl Iterator<Item = (u32, InstructionValue<'_>)> {
    // inkwell has no value for a call's metadata operands, which only the debug intrinsics and scope declarations have.
    let is_opaque = user.get_opcode() == InstructionOpcode::Call && user.get_type().is_void_type();
    let indices = 0..if is_opaque { 0 } else { user.get_num_operands() };
    indices
        .filter_map(move |index| Some((index, get_operand(user, index)?.as_instruction_value()?)))
        .filter(|it| is_mask(it.1))
}

struct Widener<'c> {
    function: FunctionValue<'c>,
    builder: Builder<'c>,
    vector_bits: u32,
    wide_masks: FxHashMap<VectorValue<'c>, VectorValue<'c>>,
}

impl<'c> Widener<'c> {
    fn widen_function(&mut self) -> Result<(), BuilderError> {
        let instructions = Vec::from_iter(iterate_instructions(self.function));
        let mut phis = Vec::new();
        for phi in instructions.iter().filter(|&&it| is_mask(it)).filter_map(|&it| PhiValue::try_from(it).ok()) {
            let narrow = phi.as_basic_value().into_vector_value();
            self.builder.position_before(&phi.as_instruction());
            let wide = self.builder.build_phi(self.get_wide_type(narrow), "")?;
            self.wide_masks.insert(narrow, wide.as_basic_value().into_vector_value());
            phis.push((phi, wide));
        }
        // In this order the operands of most masks are already wide, so the recursion stays shallow.
        for &user in &instructions {
            if combines_masks(user) {
                self.widen(user.as_any_value_enum().into_vector_value())?;
                continue;
            }
            for (index, mask) in
                collect_mask_operands(user).filter(|&(_, it)| combines_masks(it) || is_remote(it, user))
            {
                let wide = self.widen(mask.as_any_value_enum().into_vector_value())?;
                self.builder.position_before(&user);
                if user.get_opcode() == InstructionOpcode::SExt
                    && user.get_type() == AnyTypeEnum::VectorType(wide.get_type())
                {
                    user.as_any_value_enum().into_vector_value().replace_all_uses_with(wide);
                } else {
                    user.set_operand(index, self.build_narrow(wide)?);
                }
            }
        }
        for (narrow, wide) in phis {
            for (value, block) in narrow.get_incomings() {
                wide.add_incoming(&[(&self.widen(value.into_vector_value())?, block)]);
            }
        }
        Ok(())
    }

    fn get_wide_type(&self, mask: VectorValue<'c>) -> VectorType<'c> {
        let (lane_count, context) = (mask.get_type().get_size(), mask.get_type().get_context());
        match self.vector_bits / lane_count {
            64.. => context.i64_type(),
            32.. => context.i32_type(),
            16.. => context.i16_type(),
            _ => context.i8_type(),
        }
        .vec_type(lane_count)
    }

    fn build_narrow(&self, wide: VectorValue<'c>) -> Result<VectorValue<'c>, BuilderError> {
        self.builder.build_int_compare(IntPredicate::SLT, wide, wide.get_type().const_zero(), "")
    }

    #[allow(unsafe_code)]
    fn build_freeze(&self, wide: VectorValue<'c>) -> VectorValue<'c> {
        // SAFETY: the builder is positioned, and a `freeze` has the type of its operand, which is a live vector.
        unsafe {
            let builder = self.builder.as_mut_ptr();
            VectorValue::new(inkwell::llvm_sys::core::LLVMBuildFreeze(builder, wide.as_value_ref(), c"".as_ptr()))
        }
    }

    /// The wide form of `mask`, which is defined just after it.
    fn widen(&mut self, mask: VectorValue<'c>) -> Result<VectorValue<'c>, BuilderError> {
        if let Some(&wide) = self.wide_masks.get(&mask) {
            return Ok(wide);
        }
        let definition = mask.as_instruction_value();
        let combination = definition.filter(|&it| combines_masks(it));
        let operands = combination.into_iter().flat_map(|it| (0..it.get_num_operands()).map(move |index| (it, index)));
        let operands = Vec::from_iter(operands.filter_map(|(it, index)| get_operand(it, index)));
        let masks = operands.iter().filter_map(|&operand| operand.try_into().ok());
        let wide_operands = masks.map(|mask| self.widen(mask)).collect::<Result<Vec<_>, _>>()?;
        let next =
            definition.map_or_else(|| iterate_instructions(self.function).next(), |it| it.get_next_instruction());
        self.builder.position_before(&next.expect("a block ends with a terminator, which is no mask"));
        let b = &self.builder;
        let wide = match (combination.map(InstructionValue::get_opcode), &wide_operands[..]) {
            (Some(InstructionOpcode::And), &[left, right]) => b.build_and(left, right, "")?,
            (Some(InstructionOpcode::Or), &[left, right]) => b.build_or(left, right, "")?,
            (Some(InstructionOpcode::Xor), &[left, right]) => b.build_xor(left, right, "")?,
            (Some(InstructionOpcode::Freeze), &[_]) => {
                let frozen = self.build_freeze(wide_operands[0]);
                b.build_int_s_extend(self.build_narrow(frozen)?, frozen.get_type(), "")?
            }
            (Some(InstructionOpcode::Select), &[first, second]) => {
                b.build_select(operands[0].into_int_value(), first, second, "")?.into_vector_value()
            }
            // A side that is not selected may be poison.
            (Some(InstructionOpcode::Select), &[condition, first, second]) => {
                let [first, second] = [first, second].map(|it| if it.is_const() { it } else { self.build_freeze(it) });
                let second = b.build_and(b.build_not(condition, "")?, second, "")?;
                b.build_or(b.build_and(condition, first, "")?, second, "")?
            }
            _ => b.build_int_s_extend(mask, self.get_wide_type(mask), "")?,
        };
        self.wide_masks.insert(mask, wide);
        Ok(wide)
    }
}
