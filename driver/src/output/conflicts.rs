//! Rejects an output that would replace an input or another output.

use super::destination::{Destination, get_file_identity};
use crate::{Failure, Session};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The paths that an argument of another program may name: itself, and each field of `-Wl,a,b`, `--flag=a` or `@a`.
pub(crate) fn find_paths_in_argument(argument: &OsStr) -> impl Iterator<Item = PathBuf> {
    let fields = argument.as_bytes().split(|byte| b",=@".contains(byte)).map(OsStr::from_bytes);
    fields.chain([argument]).map(PathBuf::from)
}

/// The files that the linker may read, including those that `-l` finds in a `-L` directory.
fn find_link_inputs(arguments: &[OsString]) -> Vec<PathBuf> {
    let find_values = |flag: &'static str| {
        arguments.iter().enumerate().filter_map(move |(index, argument)| {
            match argument.as_bytes().strip_prefix(flag.as_bytes())? {
                [] => arguments.get(index + 1).map(OsString::as_os_str),
                value => Some(OsStr::from_bytes(value)),
            }
        })
    };
    let mut paths: Vec<_> = arguments.iter().flat_map(|argument| find_paths_in_argument(argument)).collect();
    for name in find_values("-l").map(OsStr::to_string_lossy) {
        let file_names = [format!("lib{name}.a"), format!("lib{name}.so"), name.trim_start_matches(':').into()];
        paths.extend(
            find_values("-L").flat_map(|directory| file_names.each_ref().map(|it| Path::new(directory).join(it))),
        );
    }
    paths
}

/// Whether `--dump-dir` could write a file of this name, such as `07-after-simplify.mlir`.
fn has_dump_name(path: &Path) -> bool {
    let prefix = path.file_name().and_then(OsStr::to_str).and_then(|name| name.split_once('-'));
    prefix.is_some_and(|(number, _)| number.len() >= 2 && number.bytes().all(|byte| byte.is_ascii_digit()))
        && path.extension().is_some_and(|extension| ["mlir", "ll", "s"].iter().any(|it| extension == *it))
}

impl Session {
    /// Checks a command's outputs, and the files of `--dump-dir`, against one another and the inputs read so far. Call
    /// it after loading and before any long work.
    pub(crate) fn check_outputs(&self, outputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Failure> {
        let link_inputs = find_link_inputs(&self.link_arguments);
        let check_not_input = |output: &Path| {
            let Some(identity) = get_file_identity(output) else { return Ok(()) };
            let mut inputs = self.sources.get_input_paths().iter().chain(&link_inputs);
            inputs.find(|input| get_file_identity(input) == Some(identity)).map_or(Ok(()), |input| {
                Err(Failure::new(format!("{} would overwrite the input {}", output.display(), input.display())))
            })
        };
        let dump_directory = self.dump_directory.as_ref().and_then(|directory| directory.canonicalize().ok());
        let entries = dump_directory.iter().filter_map(|directory| directory.read_dir().ok()).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| has_dump_name(path)).try_for_each(|it| check_not_input(&it))?;

        let mut claimed = Vec::new();
        for output in outputs {
            let output = output.as_ref();
            let reject = |reason: String| Err(Failure::new(format!("cannot write {}: {reason}", output.display())));
            if let Some(directory) = output.parent().filter(|it| !it.as_os_str().is_empty() && !it.is_dir()) {
                return reject(format!("there is no directory {}", directory.display()));
            }
            let Destination::File(path) = Destination::resolve(output).map_err(super::describe_error(output))? else {
                continue;
            };
            check_not_input(output)?;
            if claimed.contains(&path) || (path.parent() == dump_directory.as_deref() && has_dump_name(&path)) {
                return reject("another output of this command has the same path".into());
            }
            claimed.push(path);
        }
        Ok(())
    }
}
