//! The built-in attributes of functions. Each affects only the function that has it.

use crate::{AttributeDef, AttributeTarget, Func, VerifyResult};

const fn declare_annotation(name: &'static str, summary: &'static str) -> AttributeDef {
    AttributeDef::new(name, AttributeTarget::Func, summary)
}

pub static INLINE: AttributeDef =
    declare_annotation("inline", "Inlines each direct call, unless the function calls itself.");
pub static NO_INLINE: AttributeDef =
    declare_annotation("no_inline", "Keeps Terrace and LLVM from inlining the function.");
pub static IN_PLACE: AttributeDef = declare_annotation(
    "in_place",
    "Guarantees that a call allocates nothing if all that its arguments hold is unique.",
);
pub static CONSTANT_STACK: AttributeDef =
    declare_annotation("constant_stack", "Guarantees that the stack depth of a call does not depend on its arguments.");

pub(crate) static ANNOTATIONS: [&AttributeDef; 4] = [&INLINE, &NO_INLINE, &IN_PLACE, &CONSTANT_STACK];

impl Func {
    /// The annotation that keeps Terrace from inlining the function, if any. A guarantee is checked on its finished code.
    pub fn find_inlining_barrier(&self) -> Option<&'static AttributeDef> {
        [&NO_INLINE, &IN_PLACE, &CONSTANT_STACK].into_iter().find(|def| self.dictionary.contains(def))
    }

    pub(crate) fn verify_annotations(&self) -> VerifyResult {
        self.dictionary.verify(AttributeTarget::Func)?;
        match self.find_inlining_barrier().filter(|_| self.dictionary.contains(&INLINE)) {
            Some(barrier) => Err(format!("@{} cannot be both `inline` and `{}`", self.name, barrier.name)),
            None => Ok(()),
        }
    }
}
