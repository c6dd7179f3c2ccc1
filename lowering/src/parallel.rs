//! Runs a pass on the functions of a large module in parallel.

use crate::Context;
use crate::edit::detach_body;
use terrace_dialects::{Func, Module};

pub use terrace_analysis::parallel::*;

impl Context<'_> {
    /// Returns the result of `run` for each job, in order. Each of at most `thread_count` threads has its own state from
    /// `create_state`. No job may use a cached analysis. Remarks and debug events keep all jobs on this thread.
    pub(crate) fn map_jobs<J: Send, S, R: Send>(
        &mut self,
        jobs: impl IntoIterator<Item = J, IntoIter: Send>,
        thread_count: usize,
        create_state: impl Fn(&Context) -> S + Sync,
        run: impl Fn(J, &mut S, &mut Context) -> R + Sync,
    ) -> Vec<R> {
        if thread_count < 2 || self.are_remarks_enabled() || tracing::enabled!(tracing::Level::DEBUG) {
            let mut state = create_state(self);
            return jobs.into_iter().map(|job| run(job, &mut state, self)).collect();
        }
        let Context { toolkit, pass, strategy, sources, target, .. } = *self;
        let create_state = || {
            let analyses = &mut Default::default();
            create_state(&Context { toolkit, pass, strategy, sources, target, analyses, remarks: None })
        };
        map_in_parallel(jobs, thread_count, create_state, |state, job| {
            let analyses = &mut Default::default();
            run(job, state, &mut Context { toolkit, pass, strategy, sources, target, analyses, remarks: None })
        })
    }

    /// Runs `change` on each function, and returns its results in the module's order. The module that it reads has only
    /// the signatures of functions, so it has the same effect in any order.
    pub(crate) fn change_funcs<R: Send>(
        &mut self,
        module: &mut Module,
        change: impl Fn(&mut Func, &Module, &mut Context) -> R + Sync,
    ) -> Vec<R> {
        self.change_funcs_with(module, |_, _| (), |func, module, (), cx| change(func, module, cx))
    }

    /// The same, with a state for each thread.
    pub(crate) fn change_funcs_with<S, R: Send>(
        &mut self,
        module: &mut Module,
        create_state: impl Fn(&Module, &Context) -> S + Sync,
        change: impl Fn(&mut Func, &Module, &mut S, &mut Context) -> R + Sync,
    ) -> Vec<R> {
        let thread_count = choose_thread_count(module.funcs.values());
        let (mut funcs, signatures) = (Vec::from_iter(module.funcs.values_mut().map(detach_body)), &*module);
        let results = self.map_jobs(
            &mut funcs,
            thread_count,
            |cx| create_state(signatures, cx),
            |func, state, cx| change(func, signatures, state, cx),
        );
        module.funcs.values_mut().zip(funcs).for_each(|(entry, func)| *entry = func);
        results
    }
}
