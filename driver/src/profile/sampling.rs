//! Builds a program with `sampler.c`, runs it, and finds the source line of each sample.

use crate::launcher::{Invocation, Launcher, ProcessOutput};
use crate::{DebugInfo, Failure, Session, output};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use terrace_dialects::{Module, Sources};
use terrace_lowering::Program;

/// `MAX_DEPTH` in `sampler.c`.
const RECORD_WORDS: usize = 32;

/// A file and a line in the user's source.
pub type SourceLine = (String, usize);

/// Returns the run, and for each sample the innermost line of the user's source on its stack.
pub fn sample_run(
    session: &mut Session,
    module: Module,
    arguments: &[OsString],
    timeout_seconds: f64,
) -> Result<(ProcessOutput, Vec<Option<SourceLine>>), Failure> {
    // The sampler is a link argument, and those replace the inputs that a platform lists.
    if session.platform.is_some() && session.link_arguments.is_empty() {
        return Err(Failure::new(
            "sampling an app on a platform is not supported without its host; pass that with --link",
        ));
    }
    let launcher = Launcher::new()?;
    let directory = launcher.create_scratch_directory()?;
    let [sampler, executable, samples, addresses] =
        ["sampler.c", "program", "samples", "addresses"].map(|it| directory.path().join(it));
    output::write(Some(&sampler), include_bytes!("sampler.c"), output::DATA)?;
    session.debug = session.debug.max(DebugInfo::Lines);
    session.link_arguments.push(sampler.into());
    let built = session.build(Program::Ir(module));
    session.link_arguments.pop();
    output::write(Some(&executable), &built?, output::EXECUTABLE)?;
    let mut invocation = Invocation::new([&executable], timeout_seconds).with_arguments(arguments);
    invocation.environment.push(("TERRACE_SAMPLES", samples.clone().into()));
    let process_output = launcher.run(&invocation)?;

    let bytes =
        std::fs::read(samples).map_err(|error| Failure::new(format!("the program left no samples: {error}")))?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)).collect();
    let distinct_words: BTreeSet<_> = words.iter().collect();
    let text: String = distinct_words.iter().map(|address| format!("{address:#x}\n")).collect();
    output::write(Some(&addresses), text.as_bytes(), output::DATA)?;
    let lines = find_source_lines(&executable, &addresses, &session.sources)?;
    let stacks = words.as_chunks::<RECORD_WORDS>().0.iter();
    Ok((process_output, stacks.map(|stack| stack.iter().find_map(|address| lines.get(address)).cloned()).collect()))
}

/// For each address in the file `addresses`, the innermost of its inlined frames that is in the user's source.
fn find_source_lines(
    executable: &Path,
    addresses: &Path,
    sources: &Sources,
) -> Result<FxHashMap<u64, SourceLine>, Failure> {
    let mut command = Command::new("addr2line");
    command.args(["--addresses", "--inlines", "--exe"]).arg(executable);
    let output = std::fs::File::open(addresses).and_then(|input| command.stdin(input).output());
    let output = output.map_err(|error| Failure::new(format!("cannot run `addr2line`: {error}; install binutils")))?;
    if !output.status.success() {
        return Err(Failure::new(format!("`addr2line` failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    // It prints each file's name joined to the compilation's directory.
    let directory = std::env::current_dir().unwrap_or_default();
    let own_files = sources.files().filter(|&file| !sources.is_library_file(file));
    let names: FxHashMap<_, _> =
        own_files.map(|file| (directory.join(sources.name(file)), sources.name(file))).collect();
    let parse_frame = |text: &str| {
        let (path, rest) = text.rsplit_once(':')?;
        let line = rest.split(' ').next()?.parse().ok().filter(|&line| line > 0)?;
        Some((names.get(&directory.join(path))?.to_string(), line))
    };
    let (mut lines, mut address) = (FxHashMap::default(), 0);
    for text in String::from_utf8_lossy(&output.stdout).lines() {
        if let Some(next) = text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
            address = next;
        } else if let Some(line) = parse_frame(text) {
            lines.entry(address).or_insert(line);
        }
    }
    Ok(lines)
}
