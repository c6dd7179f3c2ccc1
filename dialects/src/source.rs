//! Source files and locations in them.

use crate::Diagnostic;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Larger files are rejected.
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loc {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    /// The call that this code was inlined at. Only the lowering of an instrumented module records it.
    pub inlined_at: Option<CallSite>,
}

/// An interned [`Loc`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallSite(NonZeroU32);

impl CallSite {
    fn lock_table() -> MutexGuard<'static, IndexSet<Loc, FxBuildHasher>> {
        static TABLE: Mutex<IndexSet<Loc, FxBuildHasher>> = Mutex::new(IndexSet::with_hasher(FxBuildHasher));
        TABLE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new(loc: Loc) -> Self {
        Self(NonZeroU32::MIN.saturating_add(Self::lock_table().insert_full(loc).0 as u32))
    }

    fn get_loc(self) -> Loc {
        Self::lock_table()[self.0.get() as usize - 1]
    }
}

impl Loc {
    pub const UNKNOWN: Self = Self { file: FileId(u32::MAX), start: 0, end: 0, inlined_at: None };

    pub fn new(file: FileId, bytes: std::ops::Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32, inlined_at: None }
    }

    /// This location, once the function that contains it has been inlined at `call`.
    pub fn inline_at(self, call: Self) -> Self {
        let caller = self.inlined_at.map_or(call, |caller| caller.get_loc().inline_at(call));
        Self { inlined_at: Some(CallSite::new(caller)), ..self }
    }

    /// This location, then each call that it was inlined at, from the innermost out.
    pub fn list_frames(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |loc| loc.inlined_at.map(CallSite::get_loc))
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A source location as it is printed. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone)]
struct File {
    name: String,
    text: Cow<'static, str>,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    fn line_starts(&self) -> &[u32] {
        let after_newlines = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_newlines).collect())
    }
}

/// Every file of one compilation.
#[derive(Clone, Default)]
pub struct Sources {
    files: Vec<File>,
    input_paths: Vec<PathBuf>,
}

impl Sources {
    /// Adds source text, less any byte-order mark and with `\n` for its line endings.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Cow<'static, str>>) -> FileId {
        let mut text = text.into();
        if text.starts_with('\u{feff}') || text.contains('\r') {
            let line_terminator = if text.contains('\n') { "\r\n" } else { "\r" };
            text = text.trim_start_matches('\u{feff}').replace(line_terminator, "\n").into();
        }
        self.files.push(File { name: name.into(), text, line_starts: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    /// Reads a UTF-8 file and adds it.
    pub fn load(&mut self, path: &Path) -> Result<FileId, Diagnostic> {
        let name = path.display().to_string();
        self.add_input_path(path);
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::error(Loc::UNKNOWN, format!("cannot read {name}: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(Diagnostic::error(Loc::UNKNOWN, format!("{name} is larger than the limit of {limit} MiB")));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(self.add(name, text)),
            Err(error) => {
                // The text is shown up to the first bad byte, which becomes one replacement character.
                let valid = String::from_utf8_lossy(&error.as_bytes()[..=error.utf8_error().valid_up_to()]);
                let file = self.add(name, valid.into_owned());
                let end = self.text(file).len();
                let loc = Loc::new(file, end - char::REPLACEMENT_CHARACTER.len_utf8()..end);
                Err(Diagnostic::error(loc, "this file is not valid UTF-8").with_help("save it as UTF-8"))
            }
        }
    }

    /// Records that the compilation depends on the file at `path`, so that no output may replace it.
    pub fn add_input_path(&mut self, path: impl Into<PathBuf>) {
        self.input_paths.push(path.into());
    }

    pub fn get_input_paths(&self) -> &[PathBuf] {
        &self.input_paths
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].name
    }

    /// In the order of adding.
    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].text
    }

    /// Whether `loc` is in code that comes with Terrace, whose files have names that start with `<library>`.
    pub fn is_library(&self, loc: Loc) -> bool {
        self.is_library_file(loc.file)
    }

    pub fn is_library_file(&self, file: FileId) -> bool {
        self.files.get(file.0 as usize).is_some_and(|file| file.name.starts_with("<library>"))
    }

    /// The text of a file from a position on.
    pub fn text_from(&self, at: Position) -> Option<&str> {
        let file = self.files.iter().find(|file| file.name == at.file)?;
        file.text.get(*file.line_starts().get(at.line.checked_sub(1)?)? as usize + at.column.checked_sub(1)?..)
    }

    /// Where `loc` starts, unless it is unknown.
    pub fn position(&self, loc: Loc) -> Option<Position<'_>> {
        let file = self.files.get(loc.file.0 as usize)?;
        let starts = file.line_starts();
        let line = starts.partition_point(|&start| start <= loc.start);
        Some(Position { file: &file.name, line, column: (loc.start - starts[line - 1]) as usize + 1 })
    }
}
