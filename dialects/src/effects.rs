//! What an op declares about itself beyond its types: its effects, and the traits that passes rely on.

bitflags::bitflags! {
    /// What an op may do beyond computing its results. The ops in its regions declare their own.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Reads memory that another op can change, or a reference count.
        const READS = 1;
        /// Writes memory that another op can read.
        const WRITES = 1 << 1;
        /// Allocates its result, or updates in place an operand that it consumes. No other op can observe this.
        const ALLOCATES = 1 << 2;
        /// Increments a reference count.
        const RETAINS = 1 << 3;
        /// Decrements a reference count, and so may free memory.
        const RELEASES = 1 << 4;
        const MAY_TRAP = 1 << 5;
        const MAY_DIVERGE = 1 << 6;
        const IO = 1 << 7;
    }

    /// Properties of an op that passes query in place of its name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// It has a precondition, such as a nonzero divisor. Running it where that fails is undefined behaviour.
        const PARTIAL = 1;
        /// For some operands its result is poison: passing that on is defined, and branching on it is not.
        const MAY_RETURN_POISON = 1 << 1;
        /// It also takes vectors of one length in place of all its numbers, and applies to each lane.
        const ELEMENTWISE = 1 << 2;
        /// It takes about one cycle on integers of up to 64 bits.
        const CHEAP = 1 << 3;
        /// Native code calls the runtime for it.
        const RUNTIME_CALL = 1 << 4;
        /// Its integer operands are signed, although it has no keyword that says so.
        const SIGNED = 1 << 5;
        /// Its result has no second reference.
        const FRESH_RESULT = 1 << 6;
        /// Its result is the next version of the list that is its first operand.
        const UPDATES_LIST = 1 << 7;
        /// Its result is made of its operands alone, and takes no memory.
        const REPACKS = 1 << 8;
        /// It takes no reference beyond those that its operands declare, except to the items of a list that it copies.
        const EXACT_OWNERSHIP = 1 << 9;
        /// Its region is uncounted: nothing there allocates or changes a reference count, and every value is borrowed.
        const UNCOUNTED_REGION = 1 << 10;
        /// Its region may run on several threads, and in any order.
        const PARALLEL_REGION = 1 << 11;
        /// Its result is the position of a GPU thread, so it can appear only in a kernel.
        const GPU_ONLY = 1 << 12;
        /// It updates its first operand, a list or string, in place if that is unique, and otherwise copies it.
        const COPIES_IF_SHARED = 1 << 13;
        /// Its operands are a list, an index and an item, and its result is the list with the item at that index.
        const STORES_ITEM = 1 << 14;
    }
}

impl Effects {
    pub const NONE: Self = Self::empty();
    /// The default. No pass removes, repeats or reorders such an op.
    pub const UNKNOWN: Self = Self::all();
    pub const REFCOUNTS: Self = Self::RETAINS.union(Self::RELEASES);

    /// Whether an op may be removed when its results are unused.
    pub fn is_pure(self) -> bool {
        Self::ALLOCATES.contains(self)
    }

    /// Whether an op does the same each time for the same operands: it is pure, except that it may trap.
    pub fn is_repeatable(self) -> bool {
        (self - Self::MAY_TRAP).is_pure()
    }

    pub fn may_trap(self) -> bool {
        self.contains(Self::MAY_TRAP)
    }
}

fn write_flags<'n>(f: &mut std::fmt::Formatter<'_>, names: impl Iterator<Item = &'n str>) -> std::fmt::Result {
    f.write_str(&names.map(|name| name.to_lowercase().replace('_', " ")).collect::<Vec<_>>().join(", "))
}

impl std::fmt::Display for Effects {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::NONE => f.write_str("none"),
            Self::UNKNOWN => f.write_str("unknown"),
            _ => write_flags(f, self.iter_names().map(|(name, _)| name)),
        }
    }
}

impl std::fmt::Display for Traits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write_flags(f, self.iter_names().map(|(name, _)| name))
    }
}

/// The operation on integers that an op computes, whether it wraps, checks or is proved. Division rounds towards zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}
