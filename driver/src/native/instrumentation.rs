//! Runs a program in this process with instrumentation, and writes the heap statistics however it ends.

#![allow(unsafe_code)]

use crate::heap_statistics::ProgramFacts;
use crate::remarks::{Remarks, SharingTable};
use crate::{CountReport, Failure, Session};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};
use terrace_dialects::interpret::Attribution;
use terrace_dialects::{Diagnostic, Loc, Sources};
use terrace_lowering::mlir::counted_sites;
use terrace_lowering::{Observer, Pass, Program, Transform};
use terrace_runtime::Totals;

/// What is known once the program has been lowered to `rc`.
struct InstrumentedRun {
    output_path: PathBuf,
    sources: Sources,
    remarks: Option<Remarks>,
    sites: Vec<Loc>,
    facts: ProgramFacts,
    attribution: AtomicPtr<Attribution>,
}

/// Static, because a crash ends the process from inside the program.
static RUN: OnceLock<InstrumentedRun> = OnceLock::new();

/// Completes the run from the finished `rc`, and registers its attribution with the runtime.
struct EmitObserver {
    run: Option<InstrumentedRun>,
    session: Session,
}

impl Observer for EmitObserver {
    fn before(&mut self, pass: &Pass, program: &Program) -> Result<(), Diagnostic> {
        if let (Transform::Emit, Some(module)) = (pass.transform, program.ir())
            && let Some(mut run) = self.run.take()
        {
            let layouts = self.session.layouts(module).map_err(|Failure(mut errors)| errors.remove(0))?;
            (run.sites, run.facts.sharing) =
                (Vec::from_iter(counted_sites(module)), SharingTable::new(module, &layouts));
            let attribution = RUN.get_or_init(|| run).attribution.load(Ordering::Relaxed);
            // SAFETY: the only program of this process is still being compiled, and will run on this thread.
            unsafe { terrace_runtime::set_heap_observer(attribution, on_crash) };
        }
        Ok(())
    }
}

impl InstrumentedRun {
    fn write_report(&self, totals: Totals, attribution: &Attribution, is_complete: bool) -> Result<(), Failure> {
        let report = CountReport { totals, records: attribution.list_records(|site| self.sites[site]), is_complete };
        report.write(&self.sources, &self.facts, &self.output_path, self.remarks.as_ref())
    }
}

fn write_report(is_complete: bool) -> Result<(), Failure> {
    let Some(run) = RUN.get() else { return Ok(()) };
    // SAFETY: the attribution is never freed, and the program no longer reports to it.
    let (totals, attribution) = unsafe { (terrace_runtime::get_totals(), &*run.attribution.load(Ordering::Relaxed)) };
    run.write_report(totals, attribution, is_complete)?;
    if is_complete && totals.live() == 0 && totals.live_bytes != 0 {
        return Err(Failure::new("internal error: the program freed something twice, or with the wrong size"));
    }
    Ok(())
}

fn on_crash() {
    if let Err(Failure(errors)) = write_report(false) {
        errors.iter().for_each(|error| crate::output::report(format_args!("error: {}\n", error.message)));
    }
}

impl Session {
    /// [`run`](Self::run), and write what the program did to the heap to `path`, as JSON.
    pub fn run_counting(&mut self, mut program: Program, arguments: &[OsString], path: &Path) -> Result<u8, Failure> {
        let run = InstrumentedRun {
            facts: ProgramFacts::instrument(&mut program, &self.sources)?,
            output_path: path.into(),
            sources: self.sources.clone(),
            remarks: self.remarks.take(),
            sites: Vec::new(),
            attribution: AtomicPtr::new(Box::into_raw(Box::default())),
        };
        self.observers.push(Box::new(EmitObserver { run: Some(run), session: self.fork() }));
        if crate::platform::is_for_host(&program) {
            let mut attribution = Attribution::default();
            let (status, totals, is_complete) = self.observe_with_host(program, arguments, &mut attribution)?;
            return RUN
                .get()
                .map_or(Ok(()), |run| run.write_report(totals, &attribution, is_complete))
                .map(|()| status);
        }
        let status = self.run(program, arguments)?;
        write_report(true).map(|()| status)
    }
}
