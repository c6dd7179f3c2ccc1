use super::Outcome;
use crate::{Failure, Session, output};
use serde_json::{Value, json};
use std::path::PathBuf;
use terrace_dialects::{Diagnostic, Loc, Sources};
use terrace_frontend::Entry;

const JSON_VERSION: u32 = 1;

/// Report a program's errors and warnings, without running it
#[derive(clap::Args)]
pub struct Check {
    /// A Roc module (.roc), or the text of any stage from hl to llvm (.mlir)
    file: PathBuf,
    /// Write the diagnostics to standard output, as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, session: &mut Session) -> Outcome {
        let result = self.check_file(session);
        if !self.json {
            return result.map(|()| 0);
        }
        let (status, mut diagnostics) = (u8::from(result.is_err()), std::mem::take(&mut session.warnings));
        diagnostics.extend(result.err().into_iter().flat_map(|Failure(errors)| errors));
        let diagnostics: Vec<_> = diagnostics.iter().map(|it| convert_diagnostic(it, &session.sources)).collect();
        let text = format!("{:#}\n", json!({ "version": JSON_VERSION, "diagnostics": diagnostics }));
        output::write(None, text.as_bytes(), output::DATA).map(|()| status)
    }

    fn check_file(&self, session: &mut Session) -> Result<(), Failure> {
        let file = session.sources.load(&self.file)?;
        match self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("roc")) {
            true => session.compile(file, Entry::Check).map(drop),
            false => session.parse(file).map(drop),
        }
    }
}

fn convert_message(message: &str, loc: Loc, sources: &Sources) -> Value {
    let (start, end) = (sources.position(loc), sources.position(Loc { start: loc.end, ..loc }));
    json!({
        "message": message,
        "file": start.map(|at| at.file),
        "line": start.map(|at| at.line),
        "column": start.map(|at| at.column),
        "end_line": end.map(|at| at.line),
        "end_column": end.map(|at| at.column),
    })
}

fn convert_diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let mut value = convert_message(&diagnostic.message, diagnostic.loc, sources);
    value["severity"] = if diagnostic.is_error() { "error" } else { "warning" }.into();
    value["labels"] = diagnostic.labels.iter().map(|(loc, text)| convert_message(text, *loc, sources)).collect();
    value["help"] = json!(diagnostic.help);
    value["rendered"] = diagnostic.render(sources, false).into();
    value
}
