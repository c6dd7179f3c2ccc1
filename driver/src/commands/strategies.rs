use super::Outcome;
use crate::{Session, output};
use terrace_lowering::Axis;

/// List the strategy axes and their values
#[derive(clap::Args)]
pub struct Strategies {
    /// Print an object with the list of values for each axis
    #[arg(long)]
    json: bool,
}

impl Strategies {
    pub fn run(self, session: &mut Session) -> Outcome {
        let axes = session.toolkit.axes.iter();
        let text = if self.json {
            let values = |axis: &Axis| axis.choices.iter().map(|choice| choice.name).collect::<serde_json::Value>();
            format!("{:#}\n", axes.map(|axis| (axis.name, values(axis))).collect::<serde_json::Value>())
        } else {
            axes.map(describe).collect::<Vec<_>>().join("\n")
        };
        output::write(None, text.as_bytes(), output::DATA).map(|()| 0)
    }
}

fn describe(axis: &Axis) -> String {
    let choices = axis.choices.iter().enumerate().map(|(index, choice)| {
        let presets = match (index == 0, choice.name == axis.default) {
            (true, true) => " (baseline, default)",
            (true, false) => " (baseline)",
            (false, true) => " (default)",
            (false, false) => "",
        };
        format!("  {:<12}{}{presets}\n", choice.name, choice.summary)
    });
    format!("{}: {}\n{}", axis.name, axis.summary, choices.collect::<String>())
}
