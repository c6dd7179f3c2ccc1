//! Roc source to Terrace's high-level dialect: parse, check, specialise.
//!
//! ```
//! use terrace_dialects::{Sources, interpret::Interpreter};
//! use terrace_frontend::{Entry, compile};
//!
//! let mut sources = Sources::default();
//! let file = sources.add("double.roc", "double = |n| n * 2\nmain = double(21.U8)");
//! let module = compile(&mut sources, file, Entry::Main).module.unwrap();
//!
//! let mut interpreter = Interpreter::new(&module);
//! assert_eq!(interpreter.run(&[] as &[&str]), Ok(0));
//! assert_eq!(interpreter.take_output()[0].text, b"42");
//! ```
//!
//! The passes recurse as deeply as code nests, so run them on a thread with a few hundred megabytes of stack.

mod check;
mod emit;
mod input;
mod library;
mod number;
mod package_url;
mod syntax;
mod targets;
mod test_output;
mod typed;

pub use input::Input;
pub use package_url::{PackageUrl, check_transport, encode_hash};
pub use syntax::{MAX_CHAIN, MAX_NESTING};
pub use targets::{LinkInput, OutputKind, TargetEntry, Targets, WasmOptions};
pub use test_output::{OMITTED_REPORT, TestRecord, test_records};

use check::{Checker, Trees};
use emit::{Emitter, Start};
use std::path::{Path, PathBuf};
use terrace_dialects::{Diagnostic, FileId, Loc, Module, Sources};

/// What the compiled program's `@main` does. For an app on a platform, `Program`, `ProgramOrLibrary` and `Check` make
/// no `@main`, and export what the platform provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Calls `main!`, and returns the exit status that its result means.
    Program,
    /// The same if there is a `main!`. Otherwise there is no `@main`, and the annotated functions are exported to C.
    ProgramOrLibrary,
    /// Prints `Str.inspect` of `main`, and a newline.
    Main,
    /// Does the same for the expression in this other file, which sees the module's definitions.
    Expression(FileId),
    /// Runs the top-level `expect`s, from the one whose index is the first argument, in steps of the second if there
    /// is one. See [`test_records`].
    Tests,
    /// The same as `Program` if there is a `main!`, and otherwise nothing. Every top-level value must finish
    /// at compile time.
    Check,
}

/// Whether the compiled program evaluates the `expect`s inside its functions. Those that top-level values reach are
/// evaluated at compile time either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InlineExpects {
    #[default]
    Keep,
    Omit,
}

#[derive(Debug, Default)]
pub struct Compiled {
    /// Absent exactly when a diagnostic is an error.
    pub module: Option<Module>,
    /// Errors and warnings, in the order of their source locations.
    pub diagnostics: Vec<Diagnostic>,
    /// What `dbg` printed while top-level values were computed, for standard error.
    pub debug_output: Vec<u8>,
    /// Where each top-level `expect` is, in the order in which they run.
    pub tests: Vec<Loc>,
    /// What to link the module with, if it is for a platform's host.
    pub targets: Option<Targets>,
}

/// Supplies the packages that headers name.
pub trait PackageStore {
    /// The URL or path to use for the dependency that a header writes as `location`. Unless that is a URL, it means `path`.
    fn find_replacement(&self, location: &str, path: &Path) -> Option<&str>;

    /// The directory of the package at `url`, and its expanded size, which may not exceed `max_bytes`.
    fn fetch_package(&self, url: &PackageUrl, max_bytes: u64) -> Result<(PathBuf, u64), Diagnostic>;
}

/// Has packages by path only.
struct LocalPackages;

impl PackageStore for LocalPackages {
    fn find_replacement(&self, _: &str, _: &Path) -> Option<&str> {
        None
    }

    fn fetch_package(&self, _: &PackageUrl, _: u64) -> Result<(PathBuf, u64), Diagnostic> {
        Err(Diagnostic::error(Loc::UNKNOWN, "packages by URL are not supported without a `PackageStore`"))
    }
}

/// Compiles the module in `file`. Its imports are read from beside the path that is its name.
pub fn compile(sources: &mut Sources, file: FileId, entry: Entry) -> Compiled {
    compile_with(sources, file, entry, InlineExpects::Keep)
}

/// [`compile`], with a choice about inline `expect`s.
pub fn compile_with(sources: &mut Sources, file: FileId, entry: Entry, expects: InlineExpects) -> Compiled {
    compile_with_packages(sources, file, entry, expects, &LocalPackages)
}

/// [`compile_with`], for a program that may name packages by URL.
pub fn compile_with_packages(
    sources: &mut Sources,
    file: FileId,
    entry: Entry,
    expects: InlineExpects,
    store: &dyn PackageStore,
) -> Compiled {
    compile_selection(sources, file, entry, TestSelection::All, expects, store)
}

/// What [`Entry::Tests`] compiles. The code that prints the values in a failed test is about a quarter of a test suite's.
#[derive(Clone, Copy, Debug)]
pub enum TestSelection<'a> {
    All,
    /// Every test, but one that is pure and so can be repeated reports only [`OMITTED_REPORT`].
    Verdicts,
    /// The tests with these indices.
    Only(&'a [usize]),
}

/// [`compile_with_packages`], with a choice of tests.
pub fn compile_selection(
    sources: &mut Sources,
    file: FileId,
    entry: Entry,
    selection: TestSelection,
    expects: InlineExpects,
    store: &dyn PackageStore,
) -> Compiled {
    let trees = Trees::default();
    let mut checker = Checker::new(sources, &trees, store);
    checker.omits_test_reports = matches!(selection, TestSelection::Verdicts);
    let start = select_start(&mut checker, file, entry).map_err(|error| checker.diagnostics.push(error));
    if let TestSelection::Only(indices) = selection {
        checker.tests = indices.iter().filter_map(|&index| checker.tests.get(index).copied()).collect();
    }
    let is_for_host = matches!(start, Ok(Start::Host));
    let folded = start
        .ok()
        .filter(|_| !checker.has_errors())
        .and_then(|start| Emitter::new(&mut checker, expects).emit(&start, entry != Entry::Check));
    let (module, debug_output) = folded.map(|folded| (folded.module, folded.debug_output)).unzip();
    let tests = checker.tests.iter().map(|&test| checker[test].loc).collect();
    Compiled {
        module,
        debug_output: debug_output.unwrap_or_default(),
        tests,
        targets: checker.platform.filter(|_| is_for_host).map(|platform| platform.targets),
        diagnostics: sort_diagnostics(checker.diagnostics),
    }
}

fn select_start(checker: &mut Checker, file: FileId, entry: Entry) -> Result<Start, Diagnostic> {
    let (scope, expression) =
        checker.check_root(file, if let Entry::Expression(file) = entry { Some(file) } else { None })?;
    let printed = match entry {
        Entry::Program | Entry::ProgramOrLibrary | Entry::Check
            if checker.platform.as_ref().is_some_and(|it| it.has_app) =>
        {
            return Ok(Start::Host);
        }
        Entry::Program | Entry::ProgramOrLibrary if let Some(platform) = &checker.platform => {
            let error = Diagnostic::error(platform.targets.loc, "this is a platform, which needs an app");
            return Err(
                error.with_help("name it in an app's header, as in `app [main!] { pf: platform \"main.roc\" }`")
            );
        }
        Entry::ProgramOrLibrary if checker.main.is_none() => {
            let path = Path::new(checker.sources.name(file));
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let functions = checker.collect_annotated_functions(scope, name.as_str().into());
            if functions.is_empty() {
                checker.find_root_def(scope, "main!", file)?;
            }
            return Ok(Start::Exports(name.to_lowercase().into(), functions));
        }
        Entry::Program | Entry::ProgramOrLibrary => checker.find_root_def(scope, "main!", file).map(|_| None)?,
        Entry::Main => Some(checker.find_root_def(scope, "main", file)?),
        Entry::Tests => return Ok(Start::Tests),
        Entry::Expression(_) | Entry::Check => expression,
    };
    Ok(match printed {
        Some(def) => Start::Print(checker.instantiate_isolated(def)),
        None => checker.main.take().map_or(Start::Nothing, Start::Program),
    })
}

fn sort_diagnostics(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|diagnostic| diagnostic.loc);
    diagnostics.dedup();
    diagnostics
}

/// The type of the expression in the file `expression`, which sees the definitions in `file`, in Roc's notation.
pub fn type_of(sources: &mut Sources, file: FileId, expression: FileId) -> Result<String, Vec<Diagnostic>> {
    let trees = Trees::default();
    let mut checker = Checker::new(sources, &trees, &LocalPackages);
    let root = checker.check_root(file, Some(expression)).map_err(|error| checker.diagnostics.push(error));
    match root.ok().and_then(|(_, def)| def).and_then(|def| checker.body(def)).filter(|_| !checker.has_errors()) {
        Some(body) => Ok(checker.print_scheme(body.ty)),
        None => Err(sort_diagnostics(checker.diagnostics)),
    }
}

/// The errors in the library. Compiling a program checks only the items that it reaches.
pub fn check_library(sources: &mut Sources) -> Vec<Diagnostic> {
    let trees = Trees::default();
    let mut checker = Checker::new(sources, &trees, &LocalPackages);
    checker.check_library();
    sort_diagnostics(checker.diagnostics)
}
