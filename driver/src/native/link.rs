//! Joins an object with the runtime, through the target's C toolchain.

use super::runtime;
use super::tools::{describe_io_error, find_tool, run_tool, show_tool_warnings};
use crate::Failure;
use crate::interrupt::TemporaryDirectory;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use terrace_analysis::Target;

/// An archive, so the linker leaves it out unless the program names it.
const MIMALLOC: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmimalloc.a"));

/// The executable of objects, one of which defines `main`. `extra` goes to the C compiler, after the objects.
pub fn link(objects: &[impl AsRef<[u8]>], target: &Target, extra: &[OsString]) -> Result<Vec<u8>, Failure> {
    let _span = tracing::info_span!("pass", name = "link").entered();
    let (mut command, help) = find_tool(target, "CC", "cc", "gcc")?;
    with_runtime(objects, target, |objects, executable| {
        command.args(objects).args(extra);
        if target.is_host {
            let mimalloc = executable.with_file_name("libmimalloc.a");
            std::fs::write(&mimalloc, MIMALLOC).map_err(describe_io_error)?;
            command.arg(mimalloc);
        }
        command.args(["-Wl,--gc-sections", "-Wl,--as-needed", "-lm", "-o"]).arg(executable);
        run_tool(&mut command, "link", &help).map(show_tool_warnings)
    })
}

/// A static library of an object and the runtime.
pub fn archive(object: &[u8], target: &Target) -> Result<Vec<u8>, Failure> {
    let (mut archiver, help) = find_tool(target, "AR", "ar", "ar")?;
    with_runtime(&[object], target, |objects, library| {
        run_tool(archiver.arg("rcsD").arg(library).args(objects), "make a library", &help).map(show_tool_warnings)
    })
}

/// Passes `join` the paths of the objects and the runtime, and reads the file that it makes.
fn with_runtime(
    objects: &[impl AsRef<[u8]>],
    target: &Target,
    join: impl FnOnce(Vec<PathBuf>, &Path) -> Result<(), Failure>,
) -> Result<Vec<u8>, Failure> {
    objects.iter().try_for_each(|object| runtime::check_symbols(object.as_ref()))?;
    let (runtime_object, directory) = (runtime::object(target)?, TemporaryDirectory::new().map_err(describe_io_error)?);
    let named = objects.iter().enumerate().map(|(index, object)| (format!("program{index}.o"), object.as_ref()));
    let write_object = |(name, bytes): (String, &[u8])| {
        let path = directory.path().join(name);
        std::fs::write(&path, bytes).map(|()| path).map_err(describe_io_error)
    };
    let paths = named.chain([("runtime.o".into(), &*runtime_object)]).map(write_object).collect::<Result<_, _>>()?;
    let joined = directory.path().join("program");
    join(paths, &joined)?;
    std::fs::read(joined).map_err(describe_io_error)
}
