//! On SIGINT, SIGTERM or SIGHUP, the `terrace` command stops its child processes and removes its temporary directories.

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

/// How long a child has to clean up after SIGTERM, before it gets SIGKILL.
const TERMINATION_TIMEOUT: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A program that uses Terrace as a library keeps its own signal handling.
static IS_ENABLED: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static DIRECTORIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub(crate) fn enable_cleanup() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Call this before starting a child process. It is not done at start-up, because `run` leaves signals to the program.
pub(crate) fn watch_signals() {
    static INSTALL: Once = Once::new();
    if IS_ENABLED.load(Ordering::Relaxed) {
        // Without the handlers, the command still works.
        INSTALL.call_once(|| _ = install_handlers());
    }
}

/// Delays any cleanup until the guard is dropped. After an interrupt, it never returns: a child that the signal killed
/// must not be reported as a result.
pub(crate) fn defer_cleanup() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
    DIRECTORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A directory that is removed when it is dropped or the command is interrupted.
pub(crate) struct TemporaryDirectory(PathBuf);

impl TemporaryDirectory {
    pub fn new() -> io::Result<Self> {
        Self::new_in(&std::env::temp_dir())
    }

    pub fn new_in(parent: &Path) -> io::Result<Self> {
        watch_signals();
        let mut directories = defer_cleanup();
        let path = tempfile::tempdir_in(parent)?.keep();
        directories.insert(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryDirectory {
    fn drop(&mut self) {
        let mut directories = defer_cleanup();
        _ = fs::remove_dir_all(&self.0);
        directories.remove(&self.0);
    }
}

fn install_handlers() -> io::Result<()> {
    // A signal that is ignored, as under `nohup`, stays ignored.
    let status = fs::read_to_string("/proc/self/status")?;
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let handled = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(handled.clone())?;
    thread::Builder::new().spawn(move || signals.forever().for_each(clean_up_and_raise))?;
    handled.into_iter().try_for_each(|signal| signal_hook::flag::register(signal, IS_INTERRUPTED.clone()).map(drop))
}

fn clean_up_and_raise(signal: i32) {
    let directories = DIRECTORIES.lock().unwrap_or_else(PoisonError::into_inner);
    terminate_descendants();
    directories.iter().for_each(|directory| _ = fs::remove_dir_all(directory));
    _ = signal_hook::low_level::emulate_default_handler(signal);
}

fn terminate_descendants() {
    let (deadline, mut signalled) = (Instant::now() + TERMINATION_TIMEOUT, BTreeSet::new());
    loop {
        // A process whose parent has exited is no longer a descendant by its parent ID, so the search also starts there.
        let (running, is_late) = (find_running_descendants(&signalled), Instant::now() > deadline);
        for pid in running.iter().filter(|&&pid| signalled.insert(pid) || is_late).filter_map(|&it| Pid::from_raw(it)) {
            _ = kill_process(pid, if is_late { Signal::KILL } else { Signal::TERM });
        }
        if running.is_empty() || is_late {
            return;
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// The running processes that are in `known`, or descend from one of those or from this process.
fn find_running_descendants(known: &BTreeSet<i32>) -> Vec<i32> {
    let read_ids = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse::<i32>().ok()?;
        // The state and the parent's ID follow the command name, which is in parentheses.
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|&state| state != "Z")?;
        Some((pid, fields.next()?.parse::<i32>().ok()?))
    };
    let parents: BTreeMap<_, _> = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read_ids).collect();
    let own_pid = std::process::id() as i32;
    let is_descendant = |pid: &i32| {
        let mut lineage = std::iter::successors(Some(pid), |pid| parents.get(pid)).take(parents.len());
        *pid != own_pid && lineage.any(|pid| *pid == own_pid || known.contains(pid))
    };
    parents.keys().copied().filter(is_descendant).collect()
}
