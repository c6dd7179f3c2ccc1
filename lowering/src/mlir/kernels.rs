//! GPU kernels, and the pointers and vectors that they work on.
//!
//! A GPU gets the kernels and what they call. It has no runtime, so they may not allocate or count, and a failed
//! check traps. A CPU gets everything else.

use super::builder::{I64, mlir_type};
use super::c_calls::Signature;
use super::emitter::symbol_of;
use super::functions::Kind;
use super::module::context;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use melior::ir::BlockLike;
use melior::ir::attribute::StringAttribute;
use rustc_hash::FxHashSet;
use terrace_analysis::{Arch, CallGraph, Layouts, Target};
use terrace_dialects::ops::{c, flow, grid, mem, rc, rt, vector};
use terrace_dialects::{Diagnostic, Func, Loc, Module, Op, OpDef, Role, Symbol, Traits, Type};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&grid::THREAD_ID, |e, op| e.position(op, ["amdgcn.workitem.id", "r600.read.tidig", "nvvm.read.ptx.sreg.tid"])),
    (&grid::BLOCK_ID, |e, op| e.position(op, ["amdgcn.workgroup.id", "r600.read.tgid", "nvvm.read.ptx.sreg.ctaid"])),
    (&grid::BLOCK_DIM, |e, op| match e.target.arch {
        Arch::Amdgcn => vec![e.workgroup_size(op)],
        _ => e.position(op, ["", "r600.read.local.size", "nvvm.read.ptx.sreg.ntid"]),
    }),
    (&mem::LOAD, |e, op| {
        let ([pointer, index], item) = (e.operands(op), e.ty(op.result()));
        let address = e.item_in_memory(pointer, index, item);
        e.load_packed(address, &e.layouts.element(item), Memory::Unknown)
    }),
    (&mem::STORE, |e, op| {
        let [pointer, index, item] = e.operands(op);
        let address = e.item_in_memory(pointer, index, e.ty(op.operands[2]));
        e.store(address, 0, item, Memory::Unknown);
        Vec::new()
    }),
    (&vector::BROADCAST, |e, op| {
        let ([number], ty) = (e.operands(op), e.scalars_of(&op.results));
        let (empty, lanes) = (e.undefined(ty[0]), e.ty(op.result()).lanes().map_or(0, |(lanes, _)| lanes));
        let operands = [empty, number, e.index(0)];
        let first = e.op("llvm.insertelement", &operands, &ty)[0];
        e.finish(e.builder("llvm.shufflevector", &[first, empty]).sizes("mask", &vec![0; lanes as usize]), &ty)
    }),
    (&vector::EXTRACT, |e, op| e.op("llvm.extractelement", &e.flatten(&op.operands), &e.scalars_of(&op.results))),
];

/// The functions that `target` gets, in the module's order, or why it cannot have one of them.
pub(super) fn select<'a>(ir: &'a Module, layouts: &Layouts, target: &Target) -> Result<Vec<&'a Func>, Diagnostic> {
    let (kernels, is_gpu) = (&ir.interface.kernels, target.arch.is_gpu());
    let mut funcs: Vec<_> = ir.funcs.values().collect();
    if is_gpu || !kernels.is_empty() {
        let calls = CallGraph::new(ir);
        let for_cpu = crate::edit::roots(ir).into_iter().filter(|root| !kernels.contains_key(root));
        let roots: Vec<_> = if is_gpu { kernels.keys().copied().collect() } else { for_cpu.collect() };
        if roots.is_empty() {
            let (what, help) = match is_gpu {
                true => ("no kernel", "write `hl.kernel` in place of `hl.func` for each one"),
                false => ("only kernels", "choose a GPU with --target amdgcn, r600 or nvptx64"),
            };
            let message = format!("there is nothing for {} in a module with {what}", target.triple);
            return Err(Diagnostic::error(Loc::UNKNOWN, message).with_help(help));
        }
        let reachable: FxHashSet<_> = calls.reachable(roots).into_iter().collect();
        funcs.retain(|func| reachable.contains(&func.name));
        if is_gpu {
            check_kernels(ir, layouts, target.arch, &calls, &funcs)?;
            return Ok(funcs);
        }
    }
    match first(&funcs, |_, op| op.has(Traits::GPU_ONLY).then_some(op)) {
        Some(op) => Err(Diagnostic::error(op.loc, format!("`{}` is valid only in a kernel", op.def.name))),
        None => Ok(funcs),
    }
}

fn first<'a, T>(funcs: &[&'a Func], test: impl Fn(&'a Func, &'a Op) -> Option<T>) -> Option<T> {
    let mut found = None;
    funcs.iter().for_each(|func| func.body.walk(&mut |op| found = found.take().or_else(|| test(func, op))));
    found
}

fn check_kernels(
    ir: &Module,
    layouts: &Layouts,
    arch: Arch,
    calls: &CallGraph,
    funcs: &[&Func],
) -> Result<(), Diagnostic> {
    let cycles = calls.components().into_iter().filter(|it| it.len() > 1 || calls.refers_to_itself(it[0]));
    let recursive: FxHashSet<Symbol> = cycles.flatten().collect();
    let reason = |func: &Func, op: &Op| {
        let counted = op.results.iter().map(|&result| func.ty(result)).find(|&ty| layouts.is_refcounted(ty));
        Some(match counted {
            _ if op.def.role == Role::Global => "read a global, which the runtime computes at start-up".into(),
            _ if op.def.role == Role::Call && recursive.contains(&op.symbol()) => "recur, except by a tail call".into(),
            // What allocates is in the callee.
            _ if op.def.role == Role::Call => return None,
            _ if op.is(&rt::CALL) => format!("call the runtime's routine @{}", op.symbol()),
            _ if terrace_dialects::ops::math::routine_of(op.def).is_some() => {
                format!("use `{}`, which the runtime computes", op.def.name)
            }
            _ if op.is(&c::CALL) => "call C".into(),
            _ if op.is(&flow::CLOSURE) => "call through a code pointer; use `closures=sets`".into(),
            Some(ty) if op.is(&rc::ALLOC) || !op.is(&flow::LITERAL) && ty.item().is_some() => {
                format!("allocate, as this {ty} would")
            }
            Some(ty) => format!("hold a {ty}, which is reference-counted"),
            None if op.def.effects.may_trap() && arch == Arch::R600 => {
                format!("use `{}` on r600, which has no way to trap", op.def.name)
            }
            None => return None,
        })
    };
    let Some((func, loc, why)) = first(funcs, |func, op| Some((func.name, op.loc, reason(func, op)?))) else {
        return Ok(());
    };
    let kernel = ir.interface.kernels.keys().find(|&&kernel| calls.reachable([kernel]).contains(&func));
    let error = Diagnostic::error(loc, format!("a kernel cannot {why}"));
    Err(kernel.into_iter().fold(error, |error, kernel| error.with_label(ir.funcs[kernel].loc, "in this kernel")))
}

impl Emitter<'_> {
    /// Defines the entry of each kernel, which calls the function that has its body.
    pub(super) fn kernels(&mut self) {
        for (name, noalias) in &self.ir.interface.kernels {
            let func = &self.ir.funcs[name];
            let scalars = self.layouts.scalars(&func.param_types());
            let attribute = |&is_noalias: &bool| if is_noalias { "llvm.noalias" } else { "" }.to_owned();
            let params = scalars.iter().copied().map(mlir_type).zip(noalias.iter().map(attribute)).collect();
            let signature = Signature { params, ..Signature::default() };
            self.locate(func.loc);
            let body = self.foreign_body(&signature, |e, arguments| {
                let words: Vec<_> = arguments.into_iter().zip(scalars).map(|(value, ty)| Word { value, ty }).collect();
                e.call(&symbol_of(*name), Kind::Inline, &words, &[]);
                None
            });
            let convention = if self.target.arch == Arch::Nvptx64 { "ptx_kernelcc" } else { "amdgpu_kernelcc" };
            let convention = self.parsed(&format!("#llvm.cconv<{convention}>"));
            let kernel = self.foreign_function(name.as_str(), &signature, body).attribute("CConv", convention);
            self.module.0.body().append_operation(kernel.build());
        }
    }

    /// C's `fmod`, by long division. A GPU has no C library, and LLVM's `x - trunc(x / y) * y` is wrong for large
    /// quotients. Each subtraction here is exact, because its operands are within a factor of two.
    pub(super) fn compute_exact_remainder(&mut self, operands: [Word; 2]) -> Word {
        let ty = operands[0].ty;
        let compare = |e: &mut Self, predicate, a: Word, b: Word| e.compare_each(predicate, a.into(), b.into()).word();
        self.helper(&format!("remainder.f{}", 8 * ty.bytes()), Kind::Internal, &operands, &[ty], |e, params| {
            let [zero, half, infinity, nan] = [0.0, 0.5, f64::INFINITY, f64::NAN].map(|value| {
                e.constant(if ty.bytes() == 4 { (value as f32).to_bits().into() } else { value.to_bits().into() }, ty)
            });
            let [dividend, divisor] = [params[0], params[1]].map(|it| e.op("math.absf", &[it], &[ty])[0]);
            let (is_finite, is_nonzero) = (compare(e, "olt", dividend, infinity), compare(e, "ogt", divisor, zero));
            let is_defined = e.binary("andi", is_finite, is_nonzero);
            let divide = |e: &mut Self| {
                let can_double = |e: &mut Self, multiple: &[Word]| {
                    let doubled = e.binary("addf", multiple[0], multiple[0]);
                    (compare(e, "ole", doubled, dividend), vec![multiple[0], doubled])
                };
                let largest_multiple = e.emit_while(&[divisor], can_double, |_, multiples| vec![multiples[1]])[0];
                let is_unreduced =
                    |e: &mut Self, state: &[Word]| (compare(e, "oge", state[0], divisor), state.to_vec());
                let remainder = e.emit_while(&[dividend, largest_multiple], is_unreduced, |e, state| {
                    let (fits, reduced) = (compare(e, "oge", state[0], state[1]), e.binary("subf", state[0], state[1]));
                    vec![e.select(fits, reduced, state[0]), e.binary("mulf", state[1], half)]
                })[0];
                e.op("math.copysign", &[remainder, params[0]], &[ty])
            };
            e.if_else(is_defined, divide, |_| vec![nan])
        })[0]
    }

    pub(super) fn intrinsic(&mut self, name: &str, result: Scalar) -> Word {
        let call = self.builder("llvm.call_intrinsic", &[]).attribute("intrin", StringAttribute::new(context(), name));
        self.finish(call.sizes("operandSegmentSizes", &[0, 0]).sizes("op_bundle_sizes", &[]), &[result])[0]
    }

    /// Reads the intrinsic for the op's axis, given its names on amdgcn, r600 and nvptx64.
    fn position(&mut self, op: &Op, [amdgcn, r600, nvptx]: [&str; 3]) -> Vec<Word> {
        let name = match self.target.arch {
            Arch::Amdgcn => amdgcn,
            Arch::R600 => r600,
            _ => nvptx,
        };
        let position = self.intrinsic(&format!("llvm.{name}.{}", op.keyword()), Scalar::Int(32));
        vec![self.convert(position, I64)]
    }

    /// HSA's dispatch packet has 16 bits for each axis, from its fifth byte on.
    fn workgroup_size(&mut self, op: &Op) -> Word {
        let axis = grid::AXES.iter().take_while(|axis| **axis != op.keyword()).count();
        let packet = self.intrinsic("llvm.amdgcn.dispatch.ptr", Scalar::Address(4));
        let size = self.load(packet, 4 + 2 * axis, Scalar::Int(16), Memory::Unknown);
        self.convert(size, I64)
    }

    fn item_in_memory(&mut self, pointer: Word, index: Word, item: Type) -> Word {
        self.element_at(pointer, index, self.layouts.element(item).size)
    }
}
