//! The state of one emission, and the walk over a module's functions.
//!
//! Assumes finished `rc` whose ownership has been checked.

use super::branch_hints::{find_bounds_tests, find_version_tests};
use super::functions::{Body, Kind};
use super::module::context;
use super::shards::Shard;
use super::slots::{Slot, SlotFacts};
use super::statics::Statics;
use super::{MlirModule, Scalar, Word};
use crate::policy::{Allocator, CallingConvention, RefcountScheme};
use crate::{Context, Strategy, Target, Toolkit};
use melior::ir::operation::{OperationLike, OperationMutLike};
use melior::ir::{Attribute, BlockLike, Location};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::Layouts;
use terrace_dialects::{
    Diagnostic, Func, Label, Loc, Module, Op, OpId, Sources, Symbol, Type, TypeKind, Value, annotations,
};

/// Emits one op, and returns the scalars of its results, one after another.
pub type Lowering = fn(&mut Emitter, &Op) -> Vec<Word>;

pub struct Emitter<'a> {
    pub ir: &'a Module,
    pub layouts: Layouts,
    pub strategy: &'a Strategy,
    pub target: &'a Target,
    pub(super) toolkit: &'a Toolkit,
    pub(super) allocator: &'static dyn Allocator,
    pub(super) refcount_scheme: &'static dyn RefcountScheme,
    pub(super) convention: &'static dyn CallingConvention,
    pub(super) sources: &'a Sources,
    pub(super) module: MlirModule,
    pub(super) body: Body,
    pub(super) location: Location<'static>,
    pub(super) frame: Frame<'a>,
    pub(super) statics: Statics,
    pub(super) host: super::host::HostBoundary<'a>,
    /// The functions and globals that the MLIR module has.
    pub(super) symbols: FxHashSet<String>,
    /// The function for each region of a parallel loop, and whether that is cold.
    pub(super) parallel_tasks: FxHashMap<(terrace_analysis::RegionKey, bool), String>,
    pub(super) attributes: FxHashMap<String, Attribute<'static>>,
    type_names: FxHashMap<Type, Symbol>,
    pub(super) alias_tags: FxHashMap<super::Memory, Attribute<'static>>,
    pub(super) wide_types: FxHashMap<Type, bool>,
    /// For each type, the indices of the scalars that retaining or releasing a value reads.
    pub(super) refcount_scalars: FxHashMap<Type, std::rc::Rc<[usize]>>,
    /// Whether the module is on the [quick path](crate::quick_path).
    pub(super) is_quick: bool,
    pub(super) shard: Option<Shard>,
    /// The names of the ops built so far. Interning each again would take a lock that threads share.
    pub(super) op_names: std::cell::RefCell<FxHashSet<&'static str>>,
    /// The locations that `--counts` charges events to.
    pub(super) sites: indexmap::IndexSet<Loc>,
}

/// What is known about the `rc` function being written.
#[derive(Default)]
pub(super) struct Frame<'a> {
    func: Option<&'a Func>,
    /// The scalars of each value, by its index.
    pub words: Vec<Vec<Word>>,
    /// The ops with regions that can be written in `scf`.
    pub structured: FxHashSet<OpId>,
    /// The `if`s whose conditions are expected to be true.
    pub likely_branches: FxHashSet<OpId>,
    /// The `if`s whose second regions seldom run, and need not be fast.
    pub version_tests: FxHashSet<OpId>,
    /// The loop nests that `arrays=affine` has yet to write.
    pub affine_nests: FxHashMap<OpId, super::affine::Nest>,
    /// The tokens that are sure to have storage.
    pub opened: FxHashSet<Value>,
    /// Where the result goes, if the caller has a slot for it.
    pub result_slot: Option<Slot>,
    pub slot_facts: SlotFacts<'a>,
    /// The list and string literals, whose counts are too high to be worth changing.
    pub static_buffers: FxHashSet<Value>,
    /// The subjects of the enclosing switch cases that several variants share.
    pub mixed_variants: FxHashSet<Value>,
    /// How many comparisons of strings have been written.
    pub string_comparisons: usize,
    pub loop_heads: FxHashMap<Label, super::joins::LoopHead>,
    pub joins: FxHashMap<Label, super::joins::Join>,
    /// The returns that share one block.
    pub exit: super::joins::Join,
}

pub(crate) fn emit(ir: &Module, cx: &Context, toolkit: &Toolkit) -> Result<MlirModule, Diagnostic> {
    check(ir, &cx.layouts(ir), toolkit)?;
    emit_shard(ir, cx, toolkit, None)
}

/// Emits one shard of a checked module, or all of it.
pub(super) fn emit_shard(
    ir: &Module,
    cx: &Context,
    toolkit: &Toolkit,
    shard: Option<Shard>,
) -> Result<MlirModule, Diagnostic> {
    let layouts = cx.layouts(ir);
    let funcs = match &shard {
        Some(shard) => ir.funcs[shard.funcs.clone()].values().collect(),
        None => super::kernels::select(ir, &layouts, cx.target)?,
    };
    let location = Location::unknown(context());
    let mut module = MlirModule(melior::ir::Module::new(location), None);
    // Translation folds offsets and picks alignments by this, so it cannot wait for the LLVM module.
    module.set_attribute("llvm.data_layout", &cx.target.data_layout);
    module.set_attribute("llvm.target_triple", &cx.target.triple);
    let (strategy, sources, body) = (cx.strategy, cx.sources, Body::new(melior::ir::Block::new(&[])));
    let (frame, statics, symbols, attributes, type_names) = Default::default();
    let mut e = Emitter {
        ir,
        layouts,
        strategy,
        target: cx.target,
        toolkit,
        allocator: toolkit.policies.allocator.get(strategy),
        refcount_scheme: toolkit.policies.refcounts.get(strategy),
        convention: toolkit.policies.convention.get(strategy),
        sources,
        module,
        body,
        location,
        frame,
        statics,
        host: super::host::HostBoundary::new(ir, cx.target),
        symbols,
        attributes,
        type_names,
        parallel_tasks: FxHashMap::default(),
        alias_tags: FxHashMap::default(),
        wide_types: FxHashMap::default(),
        refcount_scalars: FxHashMap::default(),
        is_quick: crate::quick_path::is_selected(ir),
        shard,
        op_names: Default::default(),
        sites: super::counted_sites(ir),
    };
    let entry = ir.funcs.get(&Symbol::new(Module::ENTRY));
    // Without a way in, the functions are the product, and LLVM must not discard them.
    let has_entry = entry.is_some() || ir.interface.entries().next().is_some();
    let kind = if has_entry && e.shard.is_none() { Kind::Internal } else { Kind::Exported };
    for func in funcs {
        e.func(func, if ir.interface.kernels.contains_key(&func.name) { Kind::Inline } else { kind });
    }
    e.location = location;
    if cx.target.arch.is_gpu() {
        e.kernels();
        return Ok(e.module);
    }
    match entry {
        _ if let Some(Shard { index: index @ 1.., .. }) = e.shard => e.finish_shard(index),
        Some(entry) => e.entry(entry)?,
        None => e.define_statics(),
    }
    e.c_interface();
    Ok(e.module)
}

/// Checks what text written by hand could get wrong, and no earlier check can see.
pub(super) fn check(ir: &Module, layouts: &Layouts, toolkit: &Toolkit) -> Result<(), Diagnostic> {
    if let Some((ty, _)) = ir.cells.iter().find(|&(&ty, sizes)| *sizes != layouts.cell_sizes(ty)) {
        let message = format!("with this layout, the cells of {ty} have sizes {:?}", layouts.cell_sizes(*ty));
        return Err(Diagnostic::error(Loc::UNKNOWN, message));
    }
    if let Some((ty, _)) = ir.small.iter().find(|&(&ty, variants)| *variants != layouts.small_candidates(ty)) {
        let message = format!("with this layout, the small variants of {ty} are {:?}", layouts.small_candidates(*ty));
        return Err(Diagnostic::error(Loc::UNKNOWN, message));
    }
    terrace_analysis::check_unshared(ir)?;
    super::exports::check_export_names(ir)?;
    let is_known = |op: &Op| toolkit.lowerings.contains_key(op.def) || super::control::handles(op);
    let unknown = crate::parallel::map_funcs(ir, |func| {
        let mut unknown = None;
        func.body.walk(&mut |op| unknown = unknown.or((!is_known(op)).then_some(op)));
        unknown
    });
    let unknown = unknown.into_iter().flatten().next();
    unknown.map_or(Ok(()), |op| Err(Diagnostic::error(op.loc, format!("`{}` has no lowering to MLIR", op.def.name))))
}

/// The MLIR name of a function or global. The prefix keeps it apart from the C library's names.
pub(super) fn symbol_of(name: Symbol) -> String {
    format!("fn.{}", name.as_str().replace('\0', "\\0"))
}

impl<'a> Emitter<'a> {
    fn func(&mut self, func: &'a Func, kind: Kind) {
        let structured = self.find_structured_ops(func);
        let words = vec![Vec::new(); func.locals.count()];
        self.frame = Frame {
            func: Some(func),
            words,
            structured,
            likely_branches: if self.is_quick { FxHashSet::default() } else { find_bounds_tests(func) },
            version_tests: find_version_tests(func),
            slot_facts: SlotFacts::new(func),
            affine_nests: self.plan_affine_nests(func),
            ..Frame::default()
        };
        self.locate(func.loc);
        self.define_func(func, kind, |e, arguments| {
            e.body.loc = Some(func.loc);
            e.bind_lazily(func.params(), arguments);
            e.emit_function_body(&func.body);
        });
        if func.dictionary.contains(&annotations::NO_INLINE) && kind != Kind::Inline {
            let symbols =
                std::iter::successors(self.module.0.body().first_operation_mut(), |op| op.next_in_block_mut());
            symbols
                .last()
                .expect("the function has just been appended")
                .set_attribute("no_inline", Attribute::unit(context()));
        }
    }

    /// Sets the source location of the ops that follow.
    pub(super) fn locate(&mut self, loc: Loc) {
        self.body.loc = self.body.loc.and(Some(loc));
        // A shard has no debug information, and is never printed.
        if self.shard.is_none()
            && let Some(at) = self.sources.position(loc)
        {
            self.location = Location::new(context(), at.file, at.line, at.column);
        }
    }

    pub(super) fn get_current_func(&self) -> &'a Func {
        self.frame.func.expect("a function is being written")
    }

    /// The type of a value of the function being written.
    pub fn ty(&self, value: Value) -> Type {
        self.get_current_func().ty(value)
    }

    /// The scalars of a value. Those that are in memory are loaded at the insertion point.
    pub fn words(&self, value: Value) -> Vec<Word> {
        match self.body.lazy_words.get(&value) {
            Some(words) => self.materialize_all(words),
            None => self.frame.words[value.index()].clone(),
        }
    }

    /// The scalars of several values, one after another.
    pub fn flatten(&self, values: &[Value]) -> Vec<Word> {
        values.iter().flat_map(|&value| self.words(value)).collect()
    }

    /// The scalars of all the op's operands, of which there must be `N`.
    #[track_caller]
    pub fn operands<const N: usize>(&self, op: &Op) -> [Word; N] {
        array(&self.flatten(&op.operands))
    }

    pub fn scalars_of(&self, values: &[Value]) -> Vec<Scalar> {
        values.iter().flat_map(|&value| self.layouts.of(self.ty(value)).scalars.clone()).collect()
    }

    pub(super) fn bind(&mut self, values: &[Value], words: &[Word]) {
        let types: Vec<_> = values.iter().map(|&value| self.ty(value)).collect();
        for (value, own) in values.iter().zip(self.split(&types, words)) {
            self.frame.words[value.index()] = own.to_vec();
        }
    }

    /// Divides the scalars of several values among them.
    pub(super) fn split<'w, T>(&self, types: &[Type], mut words: &'w [T]) -> Vec<&'w [T]> {
        let count = |ty| self.layouts.of(ty).scalars.len();
        types.iter().map(|&ty| words.split_off(..count(ty)).expect("there is a scalar for each slot")).collect()
    }

    /// A short, distinct name for a type, for the helpers that work on it.
    pub(super) fn type_name(&mut self, ty: Type) -> Symbol {
        let number = self.type_names.len();
        *self.type_names.entry(ty).or_insert_with(|| match ty.kind() {
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) | TypeKind::Str => ty.to_string().into(),
            TypeKind::Named(name) => {
                format!("{}.{number}", name.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "_")).into()
            }
            TypeKind::List(_) => format!("list.{number}").into(),
            _ => format!("type.{number}").into(),
        })
    }
}

#[track_caller]
pub(super) fn array<const N: usize>(words: &[Word]) -> [Word; N] {
    words.try_into().expect("the types fix the number of scalars")
}
