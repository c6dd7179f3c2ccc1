//! The library in every executable that Terrace builds.
//!
//! The compiler links it as an ordinary crate, for the JIT and the interpreter, and embeds a second build of it, with
//! the `standalone` feature, for executables, and a third, with `hosted`, for apps on a Roc platform.
//!
//! # Safety
//!
//! The `terrace_*` functions are for generated code. They take pointers to well-formed values laid out as [`abi`]
//! describes. In an executable they run on one thread, except that the iterations of a parallel loop may call routines
//! or crash on any. Without `terrace_start`, as in a library, they use neither the pool, the arena nor the output
//! buffer, and any thread may call them. Routines, [`hash`] and [`growth`] touch no shared state.

#![cfg_attr(not(test), no_std)]
#![allow(unsafe_code)]
#![cfg_attr(feature = "hosted", allow(dead_code))]

#[macro_use]
pub mod routine;

pub mod abi;
mod cell;
mod cpu;
mod defer;
pub mod growth;
mod library;
mod list;
mod log_record;
mod loop_buffer;
pub mod routines;
mod scratch;
mod statistics;
mod string;
mod trap;

/// The modules that need the C library.
#[cfg(not(feature = "hosted"))]
#[path = "."]
mod with_libc {
    pub mod arena;
    pub mod exit;
    #[path = "gpu/mod.rs"]
    pub mod gpu;
    pub mod heap;
    pub mod host;
    pub mod leaks;
    pub mod limits;
    pub mod output;
    pub mod pool;
    pub mod signals;
    pub mod stack;
    pub mod start;
    pub mod symbols;
    pub mod thread_local;
    pub mod threads;
}
#[cfg(not(feature = "hosted"))]
use with_libc::*;
#[cfg(not(feature = "hosted"))]
pub use {limits::get_memory_limit, start::Program, start::terrace_start, symbols::symbols};

#[cfg(feature = "hosted")]
mod hosted;
#[cfg(feature = "hosted")]
use hosted::{exit, heap, thread_local};

pub use log_record::{LOG_DESCRIPTOR, LogRecord};
pub use scratch::{Bytes, Text};
pub use statistics::{Counts, Event, HeapObserver, Totals, get_totals, set_heap_observer};
pub use string::hash;
pub use trap::{CRASH_HEADING, DBG_PREFIX, EXPECT_PREFIX, Trap};

#[cfg(test)]
mod tests;
