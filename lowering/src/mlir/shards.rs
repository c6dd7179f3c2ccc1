//! Divides a large program on the quick path into shards, which threads emit and convert independently.
//!
//! A shard is a range of the module's functions. It has its own copy of the helpers and literals that those use, declares
//! the functions of other shards, and defines variables weakly, so that the linker merges them. The first has the entry.

use super::functions::Kind;
use super::{Emitter, MlirModule, Partition};
use crate::parallel::map_funcs;
use crate::{Context, Level, PassManager, Strategy, Target, Toolkit, Transform};
use std::ops::Range;
use terrace_dialects::{Diagnostic, Module, Sources, Symbol};

/// Each shard repeats the helpers, so a smaller one would be mostly those.
const MIN_SHARD_OPS: usize = 4000;
/// MLIR walks a shard about ten times, so a larger one would not stay in the cache.
const MAX_SHARD_OPS: usize = 12_000;
/// Shards with equally many ops can differ twofold in time, which a queue of them evens out.
const MIN_SHARD_COUNT: usize = 6;

#[derive(Clone)]
pub(super) struct Shard {
    pub index: usize,
    pub count: usize,
    /// The indices of its functions in the module.
    pub funcs: Range<usize>,
}

/// Finished `rc`, with what the remaining passes need.
pub struct ShardedProgram<'a> {
    module: &'a Module,
    toolkit: &'a Toolkit,
    sources: &'a Sources,
    target: &'a Target,
    strategy: &'a Strategy,
    /// The index of each shard's first function, and then the number of functions.
    boundaries: Vec<usize>,
}

impl<'a> ShardedProgram<'a> {
    /// Returns `None` if `module` is small, is invalid, or has state or an interface that shards could not share.
    pub fn new(module: &'a Module, manager: &'a PassManager) -> Option<Self> {
        let PassManager { toolkit, sources, target, ref strategy, .. } = *manager;
        let sizes = map_funcs(module, |func| func.body.size());
        let total_size: usize = sizes.iter().sum();
        let count = (total_size / MIN_SHARD_OPS).min(MIN_SHARD_COUNT).max(total_size / MAX_SHARD_OPS);
        let is_supported = crate::quick_path::is_selected(module)
            && target.is_host
            && module.funcs.contains_key(&Symbol::new(Module::ENTRY))
            && module.interface.host.is_none()
            && module.interface.prototypes().next().is_none()
            && module.interface.kernels.is_empty()
            && [super::DEBUG, super::COUNTING].iter().all(|&name| !module.attributes.contains_key(name));
        if count < 2 || !is_supported {
            return None;
        }
        let layouts = terrace_analysis::Layouts::new(module, toolkit.select_layout_style(strategy)).on(target.arch);
        super::emitter::check(module, &layouts, toolkit).ok()?;
        let starts = Vec::from_iter(sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))));
        let find_boundary = |shard| starts.partition_point(|&start| start < total_size * shard / count);
        Some(Self { module, toolkit, sources, target, strategy, boundaries: (0..=count).map(find_boundary).collect() })
    }

    pub fn count_shards(&self) -> usize {
        self.boundaries.len() - 1
    }

    /// Lowers one shard to the LLVM dialect in the calling thread's MLIR context, and passes it to `compile`.
    pub fn with_shard<T>(&self, index: usize, compile: impl FnOnce(Partition<'_>) -> T) -> Result<T, Diagnostic> {
        Ok(compile(Partition::new(self.lower_shard(index)?)))
    }

    fn lower_shard(&self, index: usize) -> Result<MlirModule, Diagnostic> {
        let Self { module, toolkit, sources, target, strategy, .. } = *self;
        let shard =
            Shard { index, count: self.count_shards(), funcs: self.boundaries[index]..self.boundaries[index + 1] };
        let mut lowered = None;
        for pass in toolkit.passes.iter().filter(|pass| pass.level > Level::Rc && (pass.is_enabled)(strategy)) {
            let _span = tracing::info_span!("pass", name = pass.name).entered();
            match (pass.transform, &mut lowered) {
                (Transform::Emit, _) => {
                    let analyses = &mut Default::default();
                    let cx = Context { toolkit, pass, strategy, sources, target, analyses, remarks: None };
                    lowered = Some(super::emitter::emit_shard(module, &cx, toolkit, Some(shard.clone()))?);
                }
                (Transform::Mlir(pipeline), Some(module)) if pass.is_required && pass.level == Level::Llvm => {
                    module.convert_to_llvm(pipeline, sources)?
                }
                (Transform::Mlir(pipeline), Some(module)) => module.run_pipeline(pipeline)?,
                _ => return Err(MlirModule::failure(&format!("`{}` cannot run on a shard", pass.name))),
            }
        }
        Ok(lowered.expect("every toolkit has the pass `emit-mlir`"))
    }
}

fn format_initializer_name(index: usize) -> String {
    format!("shard.{index}.initialize")
}

impl Emitter<'_> {
    /// Whether another shard defines the program's function `name`.
    pub(super) fn is_in_other_shard(&self, name: Symbol) -> bool {
        let is_outside = |shard: &Shard| self.ir.funcs.get_index_of(&name).is_some_and(|it| !shard.funcs.contains(&it));
        self.shard.as_ref().is_some_and(is_outside)
    }

    /// Ends a shard other than the first with its literals, and the function that relocates them.
    pub(super) fn finish_shard(&mut self, index: usize) {
        self.define_statics();
        self.define(&format_initializer_name(index), Kind::Exported, &[], &[], |e, _| {
            e.relocate_statics();
            e.return_scalars(&[]);
        });
    }

    pub(super) fn initialize_other_shards(&mut self) {
        for index in 1..self.shard.as_ref().map_or(0, |shard| shard.count) {
            self.runtime(&format_initializer_name(index), &[], &[]);
        }
    }
}
