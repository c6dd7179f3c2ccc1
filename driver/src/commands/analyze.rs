use super::Outcome;
use super::execution::stage;
use super::options::Lowering;
use crate::analyze::{self, Analysis};
use crate::reduce::find_funcs;
use crate::{Failure, Session, output};
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::path::PathBuf;
use terrace_dialects::Stage;
use terrace_lowering::Toolkit;

/// Print what an analysis finds, first lowering the program as far as it needs
#[derive(clap::Args)]
pub struct Analyze {
    /// Roc (.roc), or the text of hl, flow or rc (.mlir)
    file: PathBuf,
    /// The analyses to print, separated by commas
    #[arg(long, value_name = "ANALYSIS", value_delimiter = ',', required = true)]
    show: Vec<String>,
    /// Lower to this stage first
    #[arg(long, value_name = "STAGE", value_parser = stage())]
    at: Option<Stage>,
    /// Show only these functions
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    func: Vec<String>,
    /// Print Graphviz
    #[arg(long)]
    dot: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "dot")]
    json: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Analyze {
    /// Has `--show` take the built-in analyses and those of `toolkit`.
    pub fn list_analyses(command: clap::Command, toolkit: &Toolkit) -> clap::Command {
        let built_in = Analysis::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        let added = toolkit.analyses.iter().map(|it| PossibleValue::new(it.name).help(it.summary));
        command.mut_arg("show", |show| show.value_parser(PossibleValuesParser::new(built_in.chain(added))))
    }

    pub fn run(self, session: &mut Session) -> Outcome {
        let built_in: Vec<_> = self.show.iter().flat_map(|name| Analysis::from_str(name, false)).collect();
        let find_added = |name: &String| session.toolkit.analyses.iter().find(|it| it.name == name).copied();
        let added: Vec<_> = self.show.iter().filter_map(find_added).collect();
        let stages =
            built_in.iter().map(|it| (it.stage(), it.name())).chain(added.iter().map(|it| (it.stage, it.name.into())));
        let (last_stage, name) = stages.rev().max_by_key(|(stage, _)| *stage).expect("`--show` is required");
        if self.at.is_some_and(|at| at < last_stage) {
            return Err(Failure::new(format!("`{name}` needs the stage `{last_stage}`")));
        }
        if let Some(analysis) = added.first().filter(|_| self.dot) {
            return Err(Failure::new(format!("`{}` is not a graph; leave out --dot", analysis.name)));
        }
        self.lowering.apply(session)?;
        let program = session.load(&self.file)?;
        session.check_outputs(&self.output)?;
        let mut program = session.run_pipeline(program)?;
        let needed = Some(last_stage).filter(|&stage| program.stage() < stage.into());
        if self.at.is_none() {
            let is_consumer = |name| built_in.iter().any(|analysis| analysis.consumer() == Some(name));
            let later_passes = session.toolkit.passes.iter_mut().skip_while(|pass| !is_consumer(pass.name));
            later_passes.filter(|pass| !pass.is_required).for_each(|pass| *pass = pass.on_request());
        }
        if let Some(stage) = self.at.or(needed) {
            program = session.lower(program, stage.into())?;
        }
        let module = super::own_ir(program)?;
        let funcs =
            if self.func.is_empty() { module.funcs.values().collect() } else { find_funcs(&module, &self.func)? };
        if self.json {
            let text = analyze::format_json(session, &module, &funcs, &built_in, &added)?;
            return output::write(self.output.as_deref(), text.as_bytes(), output::DATA).map(|()| 0);
        }
        let mut sections = vec![analyze::show(session, &module, &funcs, &built_in, self.dot)?];
        sections.extend(added.iter().map(|analysis| analyze::show_added(analysis, &module, &funcs)));
        let text = analyze::join(sections.iter().filter(|section| !section.is_empty()), "\n");
        output::write(self.output.as_deref(), text.as_bytes(), output::DATA).map(|()| 0)
    }
}
