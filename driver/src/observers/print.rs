//! Prints the program around passes, with MLIR's banners.

use crate::output;
use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput};
use terrace_dialects::Diagnostic;
use terrace_lowering::{Observer, Pass, Program, Remark};

/// Some passes, by name, or all of them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub all: bool,
    pub names: Vec<String>,
}

impl Selection {
    fn has(&self, pass: &Pass) -> bool {
        self.all || self.names.iter().any(|name| name == pass.name)
    }
}

#[derive(Default)]
pub struct Print {
    pub before: Selection,
    pub after: Selection,
    /// Whether to print a diff after each pass that changes something.
    pub changed: bool,
    /// The functions to show. Without any, the whole module is shown.
    pub functions: Vec<String>,
    /// The text before the pass that is running, when changes are printed.
    previous: String,
}

impl Print {
    pub fn new(before: Selection, after: Selection, changed: bool, functions: Vec<String>) -> Self {
        Self { before, after, changed, functions, previous: String::new() }
    }

    fn text(&self, program: &Program) -> String {
        match &self.functions[..] {
            [] => program.to_string(),
            names => names.iter().filter_map(|name| program.function_text(name.trim_start_matches('@'))).collect(),
        }
    }

    /// The same without the module's attributes, which every required pass changes.
    fn comparable_text(&self, program: &Program) -> String {
        let text = self.text(program);
        text.split_inclusive('\n').filter(|line| !line.starts_with("module attributes")).collect()
    }
}

fn show(when: &str, pass: &Pass, text: &str) {
    if !text.is_empty() {
        output::report(format_args!("// -----// IR Dump {when} {0} ({pass}) //----- //\n{text}\n", title(pass.name)));
    }
}

/// `lift-lambdas` as `LiftLambdas`, which is how MLIR's banners name a pass.
fn title(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

impl Observer for Print {
    fn before(&mut self, pass: &Pass, program: &Program) -> Result<(), Diagnostic> {
        if self.before.has(pass) {
            show("Before", pass, &self.text(program));
        }
        if self.changed {
            self.previous = self.comparable_text(program);
        }
        Ok(())
    }

    fn after(&mut self, pass: &Pass, program: &Program, _: &[Remark]) -> Result<(), Diagnostic> {
        if self.after.has(pass) {
            show("After", pass, &self.text(program));
        }
        if self.changed {
            let text = self.comparable_text(program);
            let input = InternedInput::new(self.previous.as_str(), text.as_str());
            let mut diff = Diff::compute(Algorithm::Histogram, &input);
            diff.postprocess_lines(&input);
            let printer = BasicLineDiffPrinter(&input.interner);
            show("After", pass, &diff.unified_diff(&printer, Default::default(), &input).to_string());
        }
        Ok(())
    }
}
