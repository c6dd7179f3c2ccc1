//! What the results depend on besides the experiment: the compiler, the machine, and its other load.

use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::{Command, Stdio};
use terrace_lowering::Toolkit;

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub terrace: String,
    /// The Git revision of Terrace's source, if it was built from a checkout.
    #[serde(default)]
    pub revision: Option<String>,
    /// The file name and hash of the compiler, which identify an extension and any uncommitted change.
    #[serde(default)]
    pub executable: Option<String>,
    #[serde(default)]
    pub executable_sha256: Option<String>,
    /// The passes and axis values that are not built in.
    #[serde(default)]
    pub extensions: Vec<String>,
    pub llvm: String,
    pub processor: String,
    pub cores: usize,
    pub system: String,
    /// `hardware` or `valgrind`, if instructions were counted.
    #[serde(default)]
    pub instruction_counter: Option<String>,
}

fn read_system_file(path: &str) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

pub fn count_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn list_features(toolkit: &Toolkit) -> indexmap::IndexSet<String> {
    let values =
        toolkit.axes.iter().flat_map(|axis| axis.choices.iter().map(|it| format!("{}={}", axis.name, it.name)));
    toolkit.passes.iter().map(|pass| pass.name.into()).chain(values).collect()
}

impl Machine {
    pub fn detect(toolkit: &Toolkit, executable: &Path, instruction_counter: Option<&str>) -> Self {
        let processors = read_system_file("/proc/cpuinfo");
        let model = processors.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1));
        Self {
            terrace: env!("CARGO_PKG_VERSION").into(),
            revision: option_env!("TERRACE_REVISION").map(String::from),
            executable: executable.file_name().map(|name| name.display().to_string()),
            executable_sha256: crate::launcher::hash_file(executable).ok(),
            extensions: list_features(toolkit).difference(&list_features(&Toolkit::default())).cloned().collect(),
            llvm: crate::native::llvm_version(),
            processor: model.unwrap_or(std::env::consts::ARCH).trim().into(),
            cores: count_cores(),
            system: format!(
                "Linux {} {}",
                read_system_file("/proc/sys/kernel/osrelease").trim(),
                std::env::consts::ARCH
            ),
            instruction_counter: instruction_counter.map(String::from),
        }
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { terrace, llvm, processor, cores, system, .. } = self;
        write!(f, "Terrace {terrace}")?;
        self.revision.iter().try_for_each(|revision| write!(f, " ({revision})"))?;
        if !self.extensions.is_empty() {
            write!(f, ", extended by {} ({}),", self.executable.as_deref().unwrap_or("?"), self.extensions.join(", "))?;
        }
        write!(f, " with LLVM {llvm}, on {processor} ({cores} cores, {system})")
    }
}

/// The Git revision of the checkout that holds `file`, if there is one.
pub fn find_revision(file: &Path) -> Option<String> {
    let mut git = Command::new("git");
    git.args(["rev-parse", "--short=12", "HEAD"]).current_dir(std::path::absolute(file).ok()?.parent()?);
    let output = git.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The CPU time that the machine has had since it started, in clock ticks.
#[derive(Clone, Copy)]
pub struct CpuTicks {
    total: f64,
    /// Used by processes other than this one and its children, or by the hypervisor.
    foreign: f64,
}

impl CpuTicks {
    pub fn read() -> Option<Self> {
        Self::parse(&read_system_file("/proc/stat"), &read_system_file("/proc/self/stat"))
    }

    /// The formats are those of proc_stat(5) and proc_pid_stat(5).
    fn parse(system: &str, process: &str) -> Option<Self> {
        let sum_fields = |text: &str, start, count| -> Option<f64> {
            text.split_whitespace().skip(start).take(count).map(|field| field.parse::<f64>().ok()).sum()
        };
        let (total, idle) = (sum_fields(system, 1, 8)?, sum_fields(system, 4, 2)?);
        Some(Self { total, foreign: total - idle - sum_fields(process.rsplit_once(')')?.1, 11, 4)? })
    }

    /// The fraction of the machine that other work has used since `start`, unless too little time has passed to tell.
    pub fn get_load_since(self, start: Self) -> Option<f64> {
        const MIN_TICKS: f64 = 30.0;
        let elapsed = self.total - start.total;
        (elapsed >= MIN_TICKS).then(|| ((self.foreign - start.foreign) / elapsed).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::CpuTicks;

    #[test]
    fn load_leaves_out_idle_time_and_own_children() {
        let start = CpuTicks::parse("cpu 0 0 0 0 0 0 0 0 0 0", "1 (a b) S 0 0 0 0 0 0 0 0 0 0 0 0 0 0 20").unwrap();
        let end = CpuTicks::parse("cpu 120 0 20 45 5 0 0 10 0 0", "1 (a b) S 0 0 0 0 0 0 0 0 0 0 1 1 90 8 20").unwrap();
        assert_eq!(end.get_load_since(start), Some(0.25));
        assert_eq!(start.get_load_since(start), None);
    }
}
