//! Checks a processor and its features first. Given a wrong name, LLVM warns and then guesses or aborts.

#![allow(unsafe_code)]

use crate::Failure;
use inkwell::llvm_sys::target_machine::LLVMTargetRef;
use inkwell::targets::Target;
use std::ffi::{CStr, CString, c_char};
use terrace_dialects::{Diagnostic, Loc};

#[expect(improper_ctypes, reason = "C++ only hands the list back")]
unsafe extern "C" {
    fn terrace_llvm_names(
        target: LLVMTargetRef,
        triple: *const c_char,
        of_features: bool,
        names: &mut Vec<String>,
        visit: unsafe extern "C" fn(&mut Vec<String>, *const c_char),
    );
    fn terrace_llvm_has(
        target: LLVMTargetRef,
        triple: *const c_char,
        cpu: *const c_char,
        features: *const c_char,
        feature: *const c_char,
    ) -> bool;
}

pub(super) struct Tables<'a> {
    pub llvm: &'a Target,
    pub triple: &'a CStr,
}

impl Tables<'_> {
    pub fn check_cpu(&self, name: &str) -> Result<(), Failure> {
        self.check("processor", name, self.names(false))
    }

    /// Checks a list such as `+avx2,-fma`.
    pub fn check_features(&self, features: &str) -> Result<(), Failure> {
        features.split_terminator(',').try_for_each(|feature| match feature.strip_prefix(['+', '-']) {
            Some(name) => self.check("feature", name, self.names(true)),
            None => Err(Failure::new(format!("write `+{feature}` to turn that feature on, or `-{feature}` for off"))),
        })
    }

    /// Whether a checked processor with these checked features has `feature`.
    pub fn has(&self, cpu: &str, features: &str, feature: &str) -> bool {
        let [cpu, features, feature] = [cpu, features, feature].map(|text| CString::new(text).unwrap_or_default());
        // SAFETY: the target is registered, and the strings outlive the call.
        unsafe {
            let target = self.llvm.as_mut_ptr();
            terrace_llvm_has(target, self.triple.as_ptr(), cpu.as_ptr(), features.as_ptr(), feature.as_ptr())
        }
    }

    fn check(&self, what: &str, name: &str, known: Vec<String>) -> Result<(), Failure> {
        if known.iter().any(|known| known == name) {
            return Ok(());
        }
        let message = format!("{} has no {what} `{name}`", self.triple.to_string_lossy());
        let error = Diagnostic::error(Loc::UNKNOWN, message).with_suggestion(name, known.iter().map(String::as_str));
        Err(error.with_help(format!("the choices are {}", known.join(", "))).into())
    }

    fn names(&self, of_features: bool) -> Vec<String> {
        unsafe extern "C" fn visit(names: &mut Vec<String>, name: *const c_char) {
            // SAFETY: LLVM's tables hold C strings.
            names.push(unsafe { CStr::from_ptr(name) }.to_string_lossy().into());
        }
        let mut names = Vec::new();
        // SAFETY: the target is registered, and `visit` gets `names` only during the call.
        unsafe { terrace_llvm_names(self.llvm.as_mut_ptr(), self.triple.as_ptr(), of_features, &mut names, visit) };
        names
    }
}
