//! Writes results. No output replaces an input or another output, and a failure leaves every old file as it was.

mod conflicts;
mod destination;

pub(crate) use conflicts::find_paths_in_argument;

use crate::Failure;
use destination::Destination;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub const DATA: u32 = 0o666;
pub const EXECUTABLE: u32 = 0o777;

pub struct OutputFile {
    /// `-` is standard output.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The permissions of a new file, before the umask.
    pub mode: u32,
}

impl OutputFile {
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), mode: DATA }
    }
}

/// Writes to `path`, or to standard output without one. A new file gets `mode`, less the umask.
pub fn write(path: Option<&Path>, bytes: &[u8], mode: u32) -> Result<(), Failure> {
    write_together(&[OutputFile { mode, ..OutputFile::new(path.unwrap_or(Path::new("-")), bytes) }])
}

/// Replaces all of the regular files among `outputs`, or none. Streams are written before any file is replaced.
pub fn write_together(outputs: &[OutputFile]) -> Result<(), Failure> {
    let (mut files, mut streams) = (Vec::new(), Vec::new());
    for output in outputs {
        match Destination::resolve(&output.path).map_err(describe_error(&output.path))? {
            Destination::File(path) => files.push((output, path)),
            Destination::Stream(stream) => streams.push((output, stream)),
        }
    }
    // A stream can block, so an interrupt does not wait for it.
    for (output, stream) in streams {
        stream.write_all(&output.bytes).map_err(describe_error(&output.path))?;
    }
    let _guard = crate::interrupt::defer_cleanup();
    let staged = files.iter().map(|(output, path)| stage_file(output, path).map_err(describe_error(&output.path)));
    let (staged, mut replaced) = (staged.collect::<Result<Vec<_>, _>>()?, Vec::new());
    for ((output, path), temporary) in files.iter().zip(staged) {
        let is_last = replaced.len() + 1 == files.len();
        // Nothing can fail after the last rename, so that file needs no backup.
        let backed_up = if is_last { Ok(()) } else { move_to_backup(path).map(|backup| replaced.push((path, backup))) };
        if let Err(error) = backed_up.and_then(|()| Ok(temporary.persist(path)?)) {
            replaced.into_iter().for_each(|(path, backup)| restore_backup(path, backup));
            return Err(describe_error(&output.path)(error));
        }
    }
    Ok(())
}

/// Whether each write to `path` replaces the previous one, as it does not for a stream.
pub fn is_replaced(path: &Path) -> bool {
    matches!(Destination::resolve(path), Ok(Destination::File(_)))
}

fn describe_error(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new(format!("cannot write {}: {}", path.display(), error.kind()))
}

fn create_file_beside(path: &Path, mode: u32) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(path.parent().unwrap_or(path))
}

fn stage_file(output: &OutputFile, path: &Path) -> io::Result<TempPath> {
    let mut file = create_file_beside(path, output.mode)?;
    file.write_all(&output.bytes)?;
    Ok(file.into_temp_path())
}

/// Renames the file at `path`, if there is one, to a name that is deleted when dropped.
fn move_to_backup(path: &Path) -> io::Result<Option<TempPath>> {
    if !path.exists() {
        return Ok(None);
    }
    let backup = create_file_beside(path, DATA)?.into_temp_path();
    fs::rename(path, &backup).map(|()| Some(backup))
}

fn restore_backup(path: &Path, backup: Option<TempPath>) {
    match backup.map(|backup| backup.persist(path)) {
        None => _ = fs::remove_file(path),
        Some(Ok(())) => {}
        Some(Err(mut failure)) => {
            failure.path.disable_cleanup(true);
            report(format_args!("error: the previous {} is now {}\n", path.display(), failure.path.display()));
        }
    }
}

/// Writes to standard error. A failure is ignored, because there is nowhere left to report it.
pub fn report(text: std::fmt::Arguments) {
    let _suspended = crate::progress::suspend();
    _ = io::stderr().write_all(text.to_string().as_bytes());
}

pub fn create_directory(directory: &Path) -> Result<(), Failure> {
    fs::create_dir_all(directory)
        .map_err(|error| Failure::new(format!("cannot create {}: {error}", directory.display())))
}

/// The directory that holds each program's cache.
pub(crate) fn find_cache_directory() -> io::Result<PathBuf> {
    let configured = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let directory = configured.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    directory.ok_or_else(|| io::Error::other("set XDG_CACHE_HOME or HOME"))
}
