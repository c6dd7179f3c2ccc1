//! What `opt` and `llc` take on their command lines. LLVM keeps most of it in variables that the whole process shares.

#![allow(unsafe_code)]

use crate::Failure;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// The passes of GlobalISel, which run only where it is chosen.
const GLOBAL_ISEL_STEPS: [&str; 4] = ["irtranslator", "legalizer", "regbankselect", "instruction-select"];

/// Held for writing while LLVM's options change or stop code generation early, and otherwise for reading.
static OPTIONS: RwLock<()> = RwLock::new(());
static HAS_USER_OPTIONS: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, Default)]
pub struct LlvmOptions {
    /// What to run in place of the level's default, written as for `opt --passes`. Empty runs nothing.
    pub pipeline: Option<String>,
    /// The machine pass after which the `mir` stage is printed, if not the end of instruction selection.
    pub stop_after: Option<String>,
}

impl LlvmOptions {
    /// Sets LLVM's own options for the rest of the process. LLVM ends the process if it rejects one.
    pub fn pass_through(arguments: &[String]) -> Result<(), Failure> {
        tune();
        let _alone = OPTIONS.write();
        HAS_USER_OPTIONS.fetch_or(!arguments.is_empty(), Ordering::Relaxed);
        parse(arguments)
    }

    pub(super) fn has_user_options() -> bool {
        HAS_USER_OPTIONS.load(Ordering::Relaxed)
    }

    /// The options that select instructions with GlobalISel, and fall back for a function that it cannot handle.
    pub fn global_isel() -> [String; 2] {
        ["-global-isel".into(), "-global-isel-abort=2".into()]
    }

    pub fn needs_global_isel(&self) -> bool {
        self.stop_after.as_deref().is_some_and(|pass| GLOBAL_ISEL_STEPS.contains(&pass))
    }

    /// Runs a code generator. With `mir`, one that is asked for assembly stops early and returns machine IR.
    pub(super) fn generating<T>(mir: Option<&Self>, run: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        let Some(options) = mir else {
            let _shared = OPTIONS.read();
            return run();
        };
        let _alone = OPTIONS.write();
        parse(&[format!("-stop-after={}", options.stop_after.as_deref().unwrap_or("finalize-isel"))])?;
        let generated = run();
        parse(&["-stop-after=".into()]).and(generated)
    }
}

#[repr(C)]
struct StringRef(*const c_char, usize);

unsafe extern "C" {
    /// `llvm::cl::ParseCommandLineOptions`. Its wrapper in the C interface discards errors, so that a misspelt option
    /// would silently do nothing.
    #[link_name = "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b"]
    fn parse_command_line(
        count: c_int,
        arguments: *const *const c_char,
        overview: StringRef,
        errors: *mut c_void,
        files: *mut c_void,
        variable: *const c_char,
        needs_two_dashes: bool,
    ) -> bool;
}

/// Sets Terrace's own choices, once, before any of the user's.
pub(super) fn tune() {
    const CHOICES: [&str; 4] = [
        // LLVM often learns a short list's length, and a few unrolled iterations keep even large items in registers.
        "-unroll-threshold=600",
        "-unroll-full-max-count=8",
        // A match on a few variants is faster as comparisons than as an indirect jump.
        "-min-jump-table-entries=12",
        // Splitting each of many long live ranges takes time in proportion to the size of the function.
        "-grow-region-complexity-budget=1000",
    ];
    static TUNED: std::sync::Once = std::sync::Once::new();
    TUNED.call_once(|| {
        let _alone = OPTIONS.write();
        parse(&CHOICES.map(String::from)).expect("they hold no zero byte");
    });
}

/// Has an unknown machine pass, or an op that a target lacks, end the process with a message instead of an abort.
pub(super) fn report_fatal_errors() {
    extern "C" fn exit_with_reason(reason: *const c_char) {
        // SAFETY: LLVM passes a C string.
        crate::output::report(format_args!(
            "error: LLVM stopped: {}\n",
            unsafe { CStr::from_ptr(reason) }.to_string_lossy()
        ));
        std::process::exit(1);
    }
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    // SAFETY: LLVM allows one handler, and this is the only place that installs one.
    INSTALLED.call_once(|| unsafe {
        inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler(Some(exit_with_reason))
    });
}

fn parse(arguments: &[String]) -> Result<(), Failure> {
    if arguments.is_empty() {
        return Ok(());
    }
    // LLVM starts each diagnostic with the program's name.
    let arguments = std::iter::once("error").chain(arguments.iter().map(String::as_str));
    let arguments: Result<Vec<_>, _> = arguments.map(CString::new).collect();
    // Some options keep pointing into their arguments.
    let arguments = arguments.map_err(|_| Failure::new("an option for LLVM holds a zero byte"))?.leak();
    let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
    report_fatal_errors();
    // SAFETY: the declaration follows llvm/Support/CommandLine.h, where the last four arguments default to these. The
    // caller holds the lock.
    unsafe {
        let (count, overview) = (pointers.len() as c_int, StringRef(c"".as_ptr(), 0));
        parse_command_line(count, pointers.as_ptr(), overview, null_mut(), null_mut(), null(), false);
    }
    Ok(())
}
