//! Interning. Names and types live in arenas for as long as the process, so a handle is a plain
//! reference: it is `Copy`, compares by address and needs no context to be read.

use rustc_hash::FxHashSet;
use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};
use typed_arena::Arena;

/// The one copy of each distinct `T`.
pub(crate) struct Interner<T: ?Sized + 'static>(LazyLock<Mutex<FxHashSet<&'static T>>>);

impl<T: ?Sized + Eq + Hash> Interner<T> {
    pub(crate) const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    pub(crate) fn intern<K: Borrow<T>>(&self, key: K, store: impl FnOnce(K) -> &'static T) -> &'static T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.get(key.borrow()).copied().unwrap_or_else(|| {
            let stored = store(key);
            known.insert(stored);
            stored
        })
    }
}

/// An interned name. It sorts as its text does, but hashes by address: never let the order of a
/// hash map of symbols reach the output.
#[derive(Clone, Copy, Eq, PartialOrd, Ord)]
pub struct Symbol(&'static str);

impl Symbol {
    pub fn new(text: &str) -> Self {
        static SYMBOLS: Interner<str> = Interner::new();
        thread_local!(static ARENA: &'static Arena<u8> = Box::leak(Box::default()));
        Self(SYMBOLS.intern(text, |text| ARENA.with(|arena| &*arena.alloc_str(text))))
    }

    /// `stem`, with a number after it if that is among the `count` names that are taken.
    pub fn fresh(stem: &str, count: usize, is_taken: impl Fn(Self) -> bool) -> Self {
        // Continuing from `count` finds a free name at once, however many share a stem.
        let numbered = (1..4).chain(count..).map(|number| format!("{stem}_{number}").into());
        std::iter::once(Self::new(stem)).chain(numbered).find(|&name| !is_taken(name)).expect("names are endless")
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Symbol {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}
