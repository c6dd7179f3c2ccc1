//! The decisions that an extension can replace without copying a pass.
//!
//! Each trait here has one implementation for each value of its axis. A policy only chooses: the pass or the emitter that
//! calls it keeps the program correct, whatever it returns. [`Allocator`] and [`RefcountScheme`] are the exceptions,
//! since they emit code.

use crate::mlir::{allocator, conventions, refcount_schemes};
use crate::rc::{borrow_signatures, borrows, reuse};
use crate::{Choice, Strategy, Toolkit};
use terrace_analysis::layout::Style;
use terrace_dialects::{Func, Module, Symbol, Type};

pub use allocator::{Allocator, BumpAllocator, MallocAllocator, MimallocAllocator, PoolAllocator};
pub use borrow_signatures::FixpointBorrowing;
pub use borrows::{BorrowPolicy, ParamMode, PerCallBorrowing};
pub use conventions::{CallingConvention, SizeLimitConvention};
pub use refcount_schemes::{AtomicRefcounts, Branch, CallRefcounts, Counter, InlineRefcounts, RefcountScheme, Release};
pub use reuse::{Allocation, Candidate, MostUnchangedFields, ResetReuse, ReusePolicy};

/// Decides which calls to inline. It has no built-in axis, and may read one that you add.
pub trait InlinePolicy: Sync {
    /// The reason to inline the call, for its remark, or `None` to keep it.
    fn decide(&self, site: &CallSite) -> Option<&'static str>;
}

/// A call that can be inlined: its callee is simplified, does not call itself, and has no annotation that decides.
pub struct CallSite<'a> {
    pub strategy: &'a Strategy,
    pub caller: Symbol,
    /// The ops that the caller has before the call.
    pub caller_size: usize,
    pub callee: &'a Func,
    /// The callee's ops, without constants, projections and terminators.
    pub callee_weight: usize,
    /// How many ops refer to the callee. A pass that inlines a callee into all its callers passes 1.
    pub reference_count: usize,
    pub has_closure_argument: bool,
    /// What the built-in heuristic decides.
    pub default_reason: Option<&'static str>,
}

pub struct DefaultInlining;

impl InlinePolicy for DefaultInlining {
    fn decide(&self, site: &CallSite) -> Option<&'static str> {
        site.default_reason
    }
}

/// Decides how values are represented.
pub trait LayoutPolicy: Sync {
    /// The rules for the order of fields and the position of tags. `None` keeps those of the value that the policy extends.
    fn get_style(&self) -> Option<Style> {
        None
    }

    /// Whether to keep `union` in cells although Terrace would hold it in scalars. Some variant of it has a payload.
    fn is_boxed(&self, module: &Module, union: Type) -> bool;
}

/// The implementations of one policy trait, by the value of its axis.
pub(crate) struct PolicyTable<P: ?Sized + 'static> {
    axis: &'static str,
    entries: Vec<(&'static str, &'static P)>,
}

impl<P: ?Sized> Clone for PolicyTable<P> {
    fn clone(&self) -> Self {
        Self { axis: self.axis, entries: self.entries.clone() }
    }
}

impl<P: ?Sized> PolicyTable<P> {
    /// The policy of the strategy's value, or else of the value that it extends.
    pub fn find(&self, strategy: &Strategy) -> Option<&'static P> {
        self.entries.iter().rfind(|(value, _)| strategy.is(self.axis, value)).map(|&(_, policy)| policy)
    }

    /// [`find`](Self::find), for code that runs only under the values that have a policy.
    #[track_caller]
    pub fn get(&self, strategy: &Strategy) -> &'static P {
        self.find(strategy).expect("the axis value has a policy")
    }
}

#[derive(Clone)]
pub(crate) struct Policies {
    pub reuse: PolicyTable<dyn ReusePolicy>,
    pub borrowing: PolicyTable<dyn BorrowPolicy>,
    pub layout: PolicyTable<dyn LayoutPolicy>,
    pub allocator: PolicyTable<dyn Allocator>,
    pub refcounts: PolicyTable<dyn RefcountScheme>,
    pub convention: PolicyTable<dyn CallingConvention>,
}

/// A built-in value of `layout`. It boxes only the unions that its style requires.
impl LayoutPolicy for Style {
    fn get_style(&self) -> Option<Style> {
        Some(*self)
    }

    fn is_boxed(&self, _: &Module, _: Type) -> bool {
        false
    }
}

impl Default for Policies {
    fn default() -> Self {
        macro_rules! table {
            ($axis:literal: $($value:literal => $policy:expr),*) => {
                PolicyTable { axis: $axis, entries: vec![$(($value, &$policy)),*] }
            };
        }
        Self {
            reuse: table!("reuse":
                "reset" => ResetReuse,
                "cells" => MostUnchangedFields { writes_all_fields: true },
                "fields" => MostUnchangedFields { writes_all_fields: false }),
            borrowing: table!("ownership": "fixpoint" => FixpointBorrowing, "borrow" => PerCallBorrowing, "lifetimes" => PerCallBorrowing),
            layout: table!("layout":
                "plain" => Style::Plain,
                "packed" => Style::Packed,
                "lean" => Style::Packed,
                "compact" => Style::Compact,
                "roc" => Style::Roc),
            allocator: table!("allocator":
                "malloc" => MallocAllocator,
                "mimalloc" => MimallocAllocator,
                "pool" => PoolAllocator,
                "bump" => BumpAllocator),
            refcounts: table!("counts": "calls" => CallRefcounts, "inline" => InlineRefcounts, "atomic" => AtomicRefcounts),
            convention: table!("aggregates": "memory" => SizeLimitConvention::C, "flat" => SizeLimitConvention::FLAT),
        }
    }
}

macro_rules! registration_methods {
    ($($method:ident($table:ident: $policy:ident) => $axis:literal;)*) => {$(
        #[doc = concat!("Adds `choice` to the axis `", $axis, "`, with its [`", stringify!($policy), "`].")]
        ///
        /// Panics unless `choice` [extends](Choice::get_base) a value that has such a policy. Under any other, no
        /// pass would call `policy`.
        #[track_caller]
        pub fn $method(&mut self, choice: Choice, policy: &'static dyn $policy) {
            let values: Vec<_> = Policies::default().$table.entries.iter().map(|(value, _)| *value).collect();
            let has_valid_base = choice.get_base().is_some_and(|base| values.contains(&base));
            assert!(has_valid_base, "the summary of `{}={}` must start with `as VALUE`, for one of {values:?}", $axis, choice.name);
            self.add_choice($axis, choice);
            self.policies.$table.entries.push((choice.name, policy));
        }
    )*};
}

impl Toolkit {
    /// The style of the strategy's layout policy, or else that of the value which it extends.
    pub fn select_layout_style(&self, strategy: &Strategy) -> Style {
        let policies = self.policies.layout.entries.iter().rev().filter(|(value, _)| strategy.is("layout", value));
        policies.filter_map(|(_, policy)| policy.get_style()).next().expect("every built-in layout has a style")
    }

    registration_methods! {
        add_reuse_policy(reuse: ReusePolicy) => "reuse";
        add_borrow_policy(borrowing: BorrowPolicy) => "ownership";
        add_layout_policy(layout: LayoutPolicy) => "layout";
        add_allocator(allocator: Allocator) => "allocator";
        add_refcount_scheme(refcounts: RefcountScheme) => "counts";
        add_calling_convention(convention: CallingConvention) => "aggregates";
    }
}
