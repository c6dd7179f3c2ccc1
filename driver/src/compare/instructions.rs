//! Counts the instructions that a process runs in user mode.

use crate::Failure;
use crate::launcher::{Invocation, Launcher, ProcessOutput};

/// Valgrind runs a program this many times more slowly, at most.
const VALGRIND_SLOWDOWN: f64 = 50.0;
const PROBE_TIMEOUT_SECONDS: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstructionCounter {
    Hardware,
    Valgrind,
}

impl InstructionCounter {
    /// The first counter that works on this machine.
    pub fn detect(launcher: &Launcher) -> Result<Self, Failure> {
        for counter in [Self::Hardware, Self::Valgrind] {
            if counter.run(launcher, Invocation::new(["true"], PROBE_TIMEOUT_SECONDS))?.instruction_count > Some(0) {
                return Ok(counter);
            }
        }
        Err(Failure::new("`--metric instructions` needs a hardware counter or valgrind, and this machine has neither"))
    }

    pub fn get_name(self) -> &'static str {
        if self == Self::Hardware { "hardware" } else { "valgrind" }
    }

    pub fn run(self, launcher: &Launcher, mut invocation: Invocation) -> Result<ProcessOutput, Failure> {
        // Workers spin while they wait, for a number of instructions that depends on the scheduler.
        invocation.environment.push(("TERRACE_THREADS", "1".into()));
        if self == Self::Hardware {
            return launcher.run(&Invocation { counts_instructions: true, ..invocation });
        }
        let directory = launcher.create_scratch_directory()?;
        invocation.environment.push(("CACHEGRIND_DIRECTORY", directory.path().into()));
        let valgrind = "valgrind --quiet --tool=cachegrind --cache-sim=no --trace-children=yes --vgdb=no \
                        --cachegrind-out-file=%q{CACHEGRIND_DIRECTORY}/%p";
        invocation.words.splice(0..0, valgrind.split(' ').map(Into::into));
        invocation.timeout_seconds *= VALGRIND_SLOWDOWN;
        let output = launcher.run(&invocation)?;
        // Each process leaves a file, whose summary starts with its instruction count.
        let files = std::fs::read_dir(directory.path()).into_iter().flatten().flatten();
        let counts = files.filter_map(|file| {
            let text = String::from_utf8_lossy(&std::fs::read(file.path()).ok()?).into_owned();
            text.rsplit_once("\nsummary:")?.1.split_whitespace().next()?.parse::<u64>().ok()
        });
        Ok(ProcessOutput { instruction_count: counts.reduce(|sum, count| sum + count), ..output })
    }
}
