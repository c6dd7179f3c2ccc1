//! The calling conventions of the axis `aggregates`.

use terrace_analysis::layout::Packing;
use terrace_dialects::Type;

/// Decides how the program's own functions pass and return records and unions.
pub trait CallingConvention: Sync {
    /// Whether a value of `ty` is passed as the address of a stack slot with this `packing`, and not as its scalars.
    fn is_passed_in_memory(&self, ty: Type, packing: &Packing) -> bool;
}

/// Passes in memory the values of more than this many bytes.
pub struct SizeLimitConvention(pub u32);

impl SizeLimitConvention {
    /// `aggregates=memory`. C's conventions on x86-64 and AArch64 also keep a struct in registers up to this size.
    pub const C: Self = Self(16);
    /// `aggregates=flat`. Most scalars of a larger value would be on the stack anyway, and copied at each call.
    pub const FLAT: Self = Self(64);
}

impl CallingConvention for SizeLimitConvention {
    fn is_passed_in_memory(&self, _: Type, packing: &Packing) -> bool {
        packing.size > self.0
    }
}
