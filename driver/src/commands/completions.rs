use super::{Cli, Outcome};
use crate::output;
use clap::CommandFactory;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // An extension's executable has a name of its own.
        let executable = std::env::current_exe().unwrap_or_default();
        let name = executable.file_name().and_then(|name| name.to_str()).unwrap_or("terrace");
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), name, &mut script);
        output::write(None, &script, output::DATA).map(|()| 0)
    }
}
