//! What an output path refers to.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Linux's own limit.
const MAX_SYMLINK_COUNT: usize = 40;

pub enum Destination {
    /// A regular file to create or replace, at an absolute path without symbolic links.
    File(PathBuf),
    Stream(Stream),
}

/// Something that is written to and never replaced.
pub enum Stream {
    Stdout,
    Stderr,
    /// A device, a pipe or an open file descriptor.
    Other(PathBuf),
}

/// A device and an inode.
pub type FileIdentity = (u64, u64);

fn to_identity(metadata: Metadata) -> FileIdentity {
    (metadata.dev(), metadata.ino())
}

pub fn get_file_identity(path: &Path) -> Option<FileIdentity> {
    path.metadata().ok().map(to_identity)
}

fn is_open_as(path: &Path, descriptor: BorrowedFd) -> bool {
    let metadata = descriptor.try_clone_to_owned().and_then(|descriptor| File::from(descriptor).metadata());
    metadata.is_ok_and(|metadata| get_file_identity(path) == Some(to_identity(metadata)))
}

impl Destination {
    pub fn resolve(path: &Path) -> io::Result<Self> {
        // Replacing the file to which a standard stream is redirected would lose what else is written there.
        if path == Path::new("-") || is_open_as(path, io::stdout().as_fd()) {
            return Ok(Self::Stream(Stream::Stdout));
        } else if is_open_as(path, io::stderr().as_fd()) {
            return Ok(Self::Stream(Stream::Stderr));
        } else if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if path.exists() && !path.is_file() {
            return Ok(Self::Stream(Stream::Other(path.into())));
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_SYMLINK_COUNT {
            let (directory, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
            let directory = directory.canonicalize()?;
            if directory.starts_with("/proc") {
                return Ok(Self::Stream(Stream::Other(path)));
            }
            match path.read_link() {
                Ok(target) => path = directory.join(target),
                Err(_) => return Ok(Self::File(directory.join(name))),
            }
        }
        Err(io::ErrorKind::InvalidFilename.into())
    }
}

impl Stream {
    /// It is no error if the reader has closed its pipe.
    pub fn write_all(&self, bytes: &[u8]) -> io::Result<()> {
        let mut writer: Box<dyn Write> = match self {
            Self::Stdout => Box::new(io::stdout().lock()),
            Self::Stderr => Box::new(io::stderr().lock()),
            Self::Other(path) => Box::new(File::options().append(true).open(path)?),
        };
        match writer.write_all(bytes).and_then(|()| writer.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}
