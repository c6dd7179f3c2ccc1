use super::Outcome;
use crate::{Session, output, reference};
use std::path::PathBuf;

/// Write the reference pages of the ops, passes and strategies, from their declarations
#[derive(clap::Args)]
pub struct Reference {
    /// The directory that gets ops.md, passes.md and strategies.md
    directory: PathBuf,
}

impl Reference {
    pub fn run(self, session: &mut Session) -> Outcome {
        output::create_directory(&self.directory)?;
        let pages = reference::pages(&session.toolkit).into_iter();
        let files: Vec<_> =
            pages.map(|(name, text)| output::OutputFile::new(self.directory.join(name), text)).collect();
        output::write_together(&files)?;
        Ok(0)
    }
}
