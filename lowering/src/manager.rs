//! Runs passes. Dumps, timing, checking and the like are [`Observer`]s, and appear in no pass.

use crate::{Context, Level, Pass, Pipeline, Program, Remark, Strategy, Target, Toolkit, Transform, mlir, pipeline};
use terrace_analysis::AnalysisCache;
use terrace_dialects::{Diagnostic, FileId, Loc, Sources};

/// Watches the pass manager. An error from any method ends the lowering.
#[allow(unused_variables)]
pub trait Observer {
    /// Sees the program before any pass.
    fn start(&mut self, program: &Program) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Says whether to run an optional pass.
    fn allows(&mut self, pass: &Pass) -> bool {
        true
    }

    fn before(&mut self, pass: &Pass, program: &Program) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The remarks are empty unless some observer [requests](Self::are_remarks_enabled) them.
    fn after(&mut self, pass: &Pass, program: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Sees the program once it has had every pass of a level.
    fn reached(&mut self, level: Level, program: &Program) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn are_remarks_enabled(&self) -> bool {
        false
    }

    /// Unless some observer does, the passes below `rc` may run on [shards](mlir::ShardedProgram), which none sees.
    fn reads_programs(&self) -> bool {
        true
    }

    /// Reports what has been seen. It is called once, when nothing more will be compiled.
    fn finish(&mut self) {}
}

pub struct PassManager<'a> {
    pub toolkit: &'a Toolkit,
    pub sources: &'a Sources,
    pub target: &'a Target,
    pub strategy: Strategy,
    pub observers: Vec<&'a mut dyn Observer>,
}

/// The module attributes that let lowering resume: the last required pass, the level whose optional passes after that
/// have run too, and the decided axes.
const AFTER: &str = "after";
const FINISHED: &str = "finished";
const DECIDED: &str = "strategy";
const TARGET: &str = "target";

impl PassManager<'_> {
    /// Runs the strategy's remaining passes, down to `goal`.
    pub fn lower(&mut self, mut program: Program, goal: Level) -> Result<Program, Diagnostic> {
        let next = self.resume(&program)?;
        let passes = &self.toolkit.passes;
        let level = next.checked_sub(1).map_or(Level::Hl, |last| passes[last].level);
        if level > goal {
            let message = format!("input stage `{level}` is past target stage `{goal}`");
            return Err(Diagnostic::error(Loc::UNKNOWN, message));
        }
        self.observers.iter_mut().try_for_each(|observer| observer.start(&program))?;
        let mut analyses = AnalysisCache::default();
        for level in Level::ALL.into_iter().filter(|it| (level..=goal).contains(it)) {
            for pass in passes[next..].iter().filter(|pass| pass.level == level) {
                self.record_axes(pass, &mut program);
                if (pass.is_enabled)(&self.strategy) {
                    program = self.run_with(pass, program, &mut analyses)?;
                }
            }
            self.record_finish(level, &mut program);
            self.observers.iter_mut().try_for_each(|observer| observer.reached(level, &program))?;
        }
        Ok(program)
    }

    /// Reads the pipeline in `file` and checks it against `program`. The axes that it sets go into the strategy.
    pub fn plan(&mut self, file: FileId, program: &Program) -> Result<Pipeline, Diagnostic> {
        let elements = pipeline::parse(self.sources.text(file), file)?;
        pipeline::apply_axis_options(&elements, self.toolkit, &mut self.strategy)?;
        let next = self.resume(program)?;
        pipeline::plan(&elements, self.toolkit, &self.strategy, next)
    }

    /// Runs a pipeline that was [planned](Self::plan) for this program, as far as MLIR's LLVM dialect.
    pub fn run_pipeline(&mut self, pipeline: &Pipeline, mut program: Program) -> Result<Program, Diagnostic> {
        self.observers.iter_mut().try_for_each(|observer| observer.start(&program))?;
        let mut analyses = AnalysisCache::default();
        for step in &pipeline.steps {
            step.rewinds_to.into_iter().for_each(|required| program.set_attribute(AFTER, required));
            for pass in self.toolkit.passes[step.passed.clone()].iter().chain([&step.pass]) {
                self.record_axes(pass, &mut program);
            }
            program = self.run_with(&step.pass, program, &mut analyses)?;
        }
        if let Some(last) = pipeline.passes().last() {
            let level = self.toolkit.passes.iter().filter(|pass| pass.level == last.level);
            if level.clone().rfind(|pass| (pass.is_enabled)(&self.strategy)).is_some_and(|pass| pass.name == last.name)
            {
                level.for_each(|pass| self.record_axes(pass, &mut program));
                self.record_finish(last.level, &mut program);
            }
        }
        Ok(program)
    }

    /// Adopts the program's recorded decisions, and returns the index of the next pass in the toolkit.
    pub fn resume(&mut self, program: &Program) -> Result<usize, Diagnostic> {
        let error = |message: String| Diagnostic::error(Loc::UNKNOWN, message);
        // A library's host may bring the allocator, and shares the runtime among all its libraries.
        if program.ir().is_some_and(|module| module.is_library()) {
            self.strategy.set(&self.toolkit.axes, "allocator", "malloc")?;
        }
        for decision in program.attribute(DECIDED).iter().flat_map(|all| all.split_terminator(',')) {
            let (axis, value) = decision.split_once('=').unwrap_or((decision, ""));
            self.strategy.adopt(&self.toolkit.axes, axis, value)?;
        }
        if let Some(triple) = program.attribute(TARGET).filter(|triple| *triple != self.target.triple) {
            return Err(error(format!("this text was lowered for {triple}, not for {}", self.target.triple)));
        }
        let passes = &self.toolkit.passes;
        let after = |name: &str| self.toolkit.index_after(name);
        let entry = |stage: Level| ENTRIES.get(stage as usize).map(|name| after(name).unwrap_or(0));
        let stage = program.stage();
        let (first, end) = (entry(stage).unwrap_or(0), ENTRIES.get(stage as usize + 1).and_then(|name| after(name)));
        let next = match program.attribute(AFTER) {
            None => first,
            Some(name) => after(&name)
                .filter(|&next| next >= first && end.is_none_or(|end| next < end))
                .ok_or_else(|| error(format!("`{name}` is not a required pass that leaves a program in `{stage}`")))?,
        };
        let finished =
            passes.iter().rposition(|pass| program.attribute(FINISHED).is_some_and(|it| it == pass.level.name()));
        let next = finished
            .filter(|&last| last >= next && passes[next..=last].iter().all(|it| !it.is_required))
            .map_or(next, |last| last + 1);
        if let Some(module) = program.ir() {
            passes[..next].iter().try_for_each(|pass| (pass.ensures)(module))?;
        }
        Ok(next)
    }

    /// Runs one pass, whether or not the strategy has it.
    pub fn run(&mut self, pass: &Pass, program: Program) -> Result<Program, Diagnostic> {
        self.run_with(pass, program, &mut AnalysisCache::default())
    }

    fn run_with(
        &mut self,
        pass: &Pass,
        mut program: Program,
        analyses: &mut AnalysisCache,
    ) -> Result<Program, Diagnostic> {
        if !pass.is_required && !self.observers.iter_mut().all(|observer| observer.allows(pass)) {
            return Ok(program);
        }
        if let Program::Ir(module) = &mut program {
            crate::globals::force_early_reads(module);
        }
        self.observers.iter_mut().try_for_each(|observer| observer.before(pass, &program))?;
        if let (true, Program::Ir(module)) = (pass.is_required, &mut program) {
            module.attributes.remove(FINISHED);
        }
        let remarks = self.observers.iter().any(|observer| observer.are_remarks_enabled()).then(Vec::new);
        let (toolkit, strategy, sources, target) = (self.toolkit, &self.strategy, self.sources, self.target);
        let mut cx = Context { toolkit, pass, strategy, sources, target, analyses, remarks };
        let span = tracing::info_span!("pass", name = pass.name).entered();
        match (pass.transform, &mut program) {
            (Transform::Ir(run), Program::Ir(module)) => run(module, &mut cx)?,
            (Transform::Mlir(pipeline), Program::Mlir(module)) if pass.name == ENTRIES[Level::Llvm as usize] => {
                module.convert_to_llvm(pipeline, self.sources)?
            }
            (Transform::Mlir(pipeline), Program::Mlir(module)) => module.run_pipeline(pipeline)?,
            (Transform::Emit, Program::Ir(module)) => {
                let decided = module.attributes.clone();
                program = Program::Mlir(mlir::emit(module, &cx, self.toolkit)?);
                decided.iter().for_each(|(key, value)| program.set_attribute(key, value));
                program.set_attribute("version", &terrace_dialects::text::VERSION.to_string());
                program.set_attribute(TARGET, &self.target.triple);
            }
            _ => {
                let message = format!("`{}` cannot run on a program in `{}`", pass.name, program.stage());
                return Err(Diagnostic::error(Loc::UNKNOWN, message));
            }
        }
        drop(span);
        cx.analyses.finish_pass();
        // Sizes depend on the target from here on. Text for the host leaves that unsaid, and reads the same everywhere.
        if pass.axes.contains(&"layout") && !self.target.is_host {
            program.set_attribute(TARGET, &self.target.triple);
        }
        if pass.is_required {
            program.set_attribute(AFTER, pass.name);
            if let Program::Mlir(_) = program {
                program.set_attribute("stage", pass.level.name());
            }
        }
        let remarks = cx.remarks.unwrap_or_default();
        self.observers.iter_mut().try_for_each(|observer| observer.after(pass, &program, &remarks))?;
        Ok(program)
    }

    /// A level that ends with a required pass needs no more than that pass's name.
    fn record_finish(&self, level: Level, program: &mut Program) {
        if self.toolkit.passes.iter().rfind(|pass| pass.level == level).is_some_and(|last| !last.is_required) {
            program.set_attribute(FINISHED, level.name());
        }
    }

    fn record_axes(&self, pass: &Pass, program: &mut Program) {
        if pass.axes.is_empty() {
            return;
        }
        let earlier = program.attribute(DECIDED).unwrap_or_default();
        let pairs = self.strategy.iter().map(|(axis, value)| (axis, format!("{axis}={value}")));
        let decided = pairs.filter(|(axis, pair)| pass.axes.contains(axis) || earlier.split(',').any(|it| it == pair));
        program.set_attribute(DECIDED, &decided.map(|(_, pair)| pair).collect::<Vec<_>>().join(","));
    }
}

/// The pass that brings a program into each stage. Text without attributes starts after it.
const ENTRIES: [&str; 5] = ["", "leave-hl", "insert-counts", "emit-mlir", "convert-to-llvm"];
