//! Read-only facts about Terrace's IR.

mod aliases;
pub mod c_abi;
mod cache;
mod call_graph;
mod carried_buffer;
pub mod dataflow;
mod def_use;
pub mod dependence;
pub mod divergence;
mod dominance;
mod effects;
mod escape;
mod flow_graph;
mod frequency;
mod induction;
pub mod layout;
mod liveness;
mod loops;
mod ownership;
mod preconditions;
mod projections;
pub mod ranges;
mod sharing;
mod tail_position;
mod target;
mod terms;
mod transfers;
mod uniqueness;
mod value_set;

pub use aliases::Aliases;
pub use cache::{Analyses, AnalysisCache, ModuleAnalysis};
pub use call_graph::CallGraph;
pub use carried_buffer::LoopCarriedBuffer;
pub use def_use::{DefUse, Order, Relation, Term, count_uses};
pub use dominance::Dominance;
pub use effects::{
    EffectAnalysis, EffectSummary, FuncEffects, Traps, is_speculatable, is_speculatable_if_unused, may_return_poison,
};
pub use escape::EscapeAnalysis;
pub use flow_graph::{FlowGraph, Node, NodeIndex, Point};
pub use frequency::Frequency;
pub use induction::CountedLoop;
pub use layout::Layouts;
pub use liveness::Liveness;
pub use loops::{Edge, Loop, Loops, is_critical};
pub use ownership::{check_crash_paths, check_ownership};
pub use preconditions::has_local_preconditions;
pub use projections::{Origin, Projections};
pub use sharing::{check_unshared, shared_cells};
pub use tail_position::tail_call;
pub use target::{Arch, System, Target};
pub use terms::TermBuilder;
pub use transfers::transfers;
pub use uniqueness::{Sharing, Uniqueness};
pub use value_set::ValueSet;
