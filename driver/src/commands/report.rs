use super::Outcome;
use crate::compare::{Measure, Results, report};
use crate::output::OutputFile;
use crate::{Failure, Session, output};
use std::path::PathBuf;
use terrace_dialects::{Diagnostic, Loc};

/// Write tables, figures and pages from the stored results of `compare`, without measuring again
#[derive(clap::Args)]
pub struct Report {
    /// What `terrace compare --json` wrote
    #[arg(value_name = "RESULTS.json")]
    file: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Results")]
pub(super) struct Outputs {
    /// What the ratios and the figure are about [default: the experiment's metric]
    #[arg(long, value_name = "MEASURE")]
    measure: Option<Measure>,
    /// Write everything that was measured
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    /// Write a record for each variant of each program
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    /// Write a page with plots
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Add tables of ratios to a document, replacing any from an earlier run
    #[arg(long, value_name = "OUT")]
    markdown: Option<PathBuf>,
    /// Write a figure: ratios with their intervals, or the curves of a sweep
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Write tables of ratios to \input
    #[arg(long, value_name = "OUT")]
    latex: Option<PathBuf>,
}

impl Report {
    pub fn run(self, session: &mut Session) -> Outcome {
        let results = Results::load(&self.file, &mut session.sources)?;
        session.check_outputs(self.outputs.list_paths())?;
        if let Some(measure) = self.outputs.measure.filter(|&measure| !results.has_measure(measure)) {
            return Err(Failure::new(format!(
                "{} has no measurements for `{}`",
                self.file.display(),
                measure.get_name()
            )));
        }
        self.outputs.write(&results, session, None).map(|()| 0)
    }
}

impl Outputs {
    pub fn list_paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.csv, &self.html, &self.markdown, &self.svg, &self.latex].into_iter().flatten()
    }

    /// Writes each output, and `other` with them. The text tables go to standard output unless one of those does.
    pub fn write(&self, results: &Results, session: &mut Session, other: Option<OutputFile>) -> Result<(), Failure> {
        let measure = self.measure.unwrap_or(results.experiment.metric.get_measure());
        let mut files = Vec::from_iter(other);
        let mut add_file = |path: &Option<PathBuf>, format: &dyn Fn() -> String| {
            files.extend(path.iter().map(|path| OutputFile::new(path, format())));
        };
        add_file(&self.json, &|| format!("{:#}\n", serde_json::json!(results)));
        add_file(&self.csv, &|| report::format_csv(results));
        add_file(&self.html, &|| report::format_html(results, measure));
        add_file(&self.svg, &|| report::format_svg(results, measure));
        add_file(&self.latex, &|| report::format_latex(results, measure));
        let document = self.markdown.iter().find(|path| path.is_file() && output::is_replaced(path)).map(|path| {
            std::fs::read_to_string(path)
                .map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))
        });
        let document = document.transpose()?.unwrap_or_default();
        add_file(&self.markdown, &|| report::format_markdown(results, measure, &document));
        if files.iter().all(|file| file.path.as_os_str() != "-") {
            output::write(None, report::format_text(results, measure).as_bytes(), output::DATA)?;
        }
        session.warnings.extend(results.list_warnings().into_iter().map(|it| Diagnostic::warning(Loc::UNKNOWN, it)));
        output::write_together(&files)
    }
}
