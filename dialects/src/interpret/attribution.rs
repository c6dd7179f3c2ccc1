//! Records the call stack of each heap event, and which retain made each copied buffer shared.
//!
//! The interpreter and instrumented native code report to the same recorder, so their statistics are equal.

use crate::Loc;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use terrace_runtime::{Counts, Event, HeapObserver};

/// Past this many distinct call stacks, a new call stays in its caller's context.
const MAX_CONTEXT_COUNT: usize = 1 << 18;
const ROOT_CONTEXT: u32 = 0;

/// An op, and the calls that led to it. Site 0 is start-up and exit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Point {
    context: u32,
    site: u32,
}

/// Why a buffer could not be updated in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CopyCause<Stack> {
    StaticData,
    /// The latest retain that no release has undone. Releases are assumed to undo retains in reverse order.
    Retain(Stack),
}

/// The events of one call stack, which is listed outermost first.
#[derive(Clone, Debug)]
pub struct EventRecord {
    pub stack: Vec<Loc>,
    /// Set for a copy, and for the allocation and releases that are part of it.
    pub copy_cause: Option<CopyCause<Vec<Loc>>>,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Attribution {
    /// The calling context tree: context `n + 1` is entered by the call at index `n`, from the function with that index.
    calls: Vec<(Point, usize)>,
    callee_contexts: FxHashMap<(Point, usize), u32>,
    context: u32,
    /// For each buffer's address, the retain that raised its reference count to 2, to 3, and so on.
    retains: FxHashMap<usize, SmallVec<Point, 2>>,
    active_copy: Option<CopyCause<Point>>,
    counts: IndexMap<(Point, Option<CopyCause<Point>>), Counts, FxBuildHasher>,
}

impl Attribution {
    pub(super) fn get_context(&self) -> usize {
        self.context as usize
    }

    fn get_point(&self, site: usize) -> Point {
        Point { context: if site == 0 { ROOT_CONTEXT } else { self.context }, site: site as u32 }
    }

    /// The calls that lead to `context`, innermost first.
    fn list_calls(&self, context: u32) -> impl Iterator<Item = (Point, usize)> {
        let get_call = |context: u32| Some(self.calls[context.checked_sub(1)? as usize]);
        std::iter::successors(get_call(context), move |(call, _)| get_call(call.context))
    }

    /// The context that `call` enters. Recursion is collapsed, so that a stack has one call from each function.
    fn find_callee_context(&mut self, call: Point, caller_index: usize) -> u32 {
        if let Some(&context) = self.callee_contexts.get(&(call, caller_index)) {
            return context;
        }
        let outer_call = self.list_calls(call.context).find(|&(_, index)| index == caller_index);
        let context = match outer_call {
            Some((outer, _)) => self.find_callee_context(Point { context: outer.context, ..call }, caller_index),
            None if self.calls.len() >= MAX_CONTEXT_COUNT => return call.context,
            None => {
                self.calls.push((call, caller_index));
                self.calls.len() as u32
            }
        };
        self.callee_contexts.insert((call, caller_index), context);
        context
    }

    /// Everything that has been recorded. `get_loc` returns the source location of a site.
    pub fn list_records(&self, get_loc: impl Fn(usize) -> Loc) -> Vec<EventRecord> {
        let get_stack = |point: Point| {
            let points = std::iter::once(point).chain(self.list_calls(point.context).map(|(call, _)| call));
            let mut stack: Vec<_> = points.map(|point| get_loc(point.site as usize)).collect();
            stack.reverse();
            stack
        };
        let records = self.counts.iter().map(|(&(point, cause), &counts)| {
            let copy_cause = cause.map(|cause| match cause {
                CopyCause::StaticData => CopyCause::StaticData,
                CopyCause::Retain(retain) => CopyCause::Retain(get_stack(retain)),
            });
            EventRecord { stack: get_stack(point), copy_cause, counts }
        });
        records.collect()
    }
}

impl HeapObserver for Attribution {
    fn record_event(&mut self, site: usize, event: Event) {
        self.counts.entry((self.get_point(site), self.active_copy)).or_default()[event] += 1;
    }

    fn enter_call(&mut self, site: usize, caller_index: usize) -> usize {
        let callee_context = self.find_callee_context(self.get_point(site), caller_index);
        std::mem::replace(&mut self.context, callee_context) as usize
    }

    fn restore_context(&mut self, context: usize) {
        self.context = context as u32;
    }

    fn record_retain(&mut self, site: usize, buffer: usize, refcount: usize) {
        // The items of a copied list are shared for the same reason as the list was.
        let point = if let Some(CopyCause::Retain(point)) = self.active_copy { point } else { self.get_point(site) };
        let retains = self.retains.entry(buffer).or_default();
        retains.resize(refcount - 1, Point::default());
        retains.push(point);
    }

    fn begin_copy(&mut self, buffer: usize, refcount: Option<usize>) {
        let find_retain = |refcount: usize| self.retains.get(&buffer)?.get(refcount.checked_sub(2)?).copied();
        let cause = refcount.map(|refcount| CopyCause::Retain(find_retain(refcount).unwrap_or_default()));
        self.active_copy = Some(cause.unwrap_or(CopyCause::StaticData));
    }

    fn end_copy(&mut self) {
        self.active_copy = None;
    }
}
