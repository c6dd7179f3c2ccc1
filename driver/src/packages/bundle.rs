//! Extracts a package's bundle: a tar archive, compressed with zstd.

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use tar::EntryType;

const MAX_PATH_BYTES: usize = 255;
const MAX_WINDOW_BYTES: u64 = 8 << 20;

pub fn describe_size_limit(max_bytes: u64) -> io::Error {
    io::Error::other(format!("it expands to more than the limit of {} MiB", max_bytes >> 20))
}

/// Creates `directory`, with the bundle's files and directories. The archive may have `max_bytes` in all.
pub fn extract_bundle(bundle: File, max_bytes: u64, directory: &Path) -> io::Result<()> {
    let describe_invalid = |error: &dyn std::fmt::Display| io::Error::other(format!("its bundle is invalid: {error}"));
    let mut frame_decoder = FrameDecoder::new();
    frame_decoder.set_max_window_size(MAX_WINDOW_BYTES);
    let decoder = StreamingDecoder::new_with_decoder(BufReader::new(bundle), frame_decoder);
    let mut archive = decoder.map_err(|error| describe_invalid(&error))?.take(max_bytes + 1);
    let extracted = extract_archive(&mut archive, directory);
    match extracted {
        _ if archive.limit() == 0 => Err(describe_size_limit(max_bytes)),
        Ok(()) if !directory.join("main.roc").is_file() => Err(describe_invalid(&"it has no `main.roc` at its root")),
        _ => extracted.map_err(|error| describe_invalid(&error)),
    }
}

fn extract_archive(archive: impl Read, directory: &Path) -> io::Result<()> {
    fs::create_dir(directory)?;
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        let name = String::from_utf8(entry.path_bytes().into_owned()).map_err(io::Error::other)?;
        if !is_portable_path(name.strip_suffix('/').unwrap_or(&name)) {
            return Err(io::Error::other(format!("the path {name:?} is not allowed")));
        }
        let path = directory.join(&name);
        match entry.header().entry_type() {
            EntryType::Directory => fs::create_dir_all(path)?,
            EntryType::Regular => {
                fs::create_dir_all(path.parent().unwrap_or(directory))?;
                if io::copy(&mut entry, &mut File::create_new(path)?)? != entry.size() {
                    return Err(io::Error::other(format!("the archive ends inside {name:?}")));
                }
            }
            EntryType::Symlink => {}
            _ => return Err(io::Error::other(format!("{name:?} is neither a file nor a directory"))),
        }
    }
    Ok(())
}

/// Whether `path` stays inside the package, and can be created on Windows too.
fn is_portable_path(path: &str) -> bool {
    let is_device =
        |component: &str| match component.split('.').next().unwrap_or_default().to_ascii_uppercase().as_bytes() {
            [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9'] => true,
            stem => matches!(stem, b"CON" | b"PRN" | b"AUX" | b"NUL"),
        };
    // This covers `.` and `..`.
    let is_valid = |component: &str| !component.is_empty() && !component.ends_with(['.', ' ']) && !is_device(component);
    let is_forbidden = |c: char| c.is_ascii_control() || r#"\<>:"|?*"#.contains(c);
    path.len() <= MAX_PATH_BYTES && !path.contains(is_forbidden) && path.split('/').all(is_valid)
}
