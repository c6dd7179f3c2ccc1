//! The records in which an instrumented app on a platform reports its heap events to the compiler.

use crate::Event;

/// The file descriptor that the app writes them to.
pub const LOG_DESCRIPTOR: i32 = 200;

/// All but `Checkpoint` are the calls of a [`HeapObserver`](crate::HeapObserver).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogRecord {
    Event {
        site: usize,
        event: Event,
    },
    Call {
        site: usize,
        caller_index: usize,
    },
    /// Leaves calls until `call_depth` remain.
    Return {
        call_depth: usize,
    },
    Retain {
        site: usize,
        buffer: usize,
        refcount: usize,
    },
    BeginCopy {
        buffer: usize,
        refcount: Option<usize>,
    },
    EndCopy,
    /// Control passes to the host.
    Checkpoint {
        live_bytes: usize,
        peak_bytes: usize,
        has_crashed: bool,
    },
}

impl LogRecord {
    pub fn encode(self) -> [u64; 4] {
        let words = match self {
            Self::Event { site, event } => [0, site, event as usize, 0],
            Self::Call { site, caller_index } => [1, site, caller_index, 0],
            Self::Return { call_depth } => [2, call_depth, 0, 0],
            Self::Retain { site, buffer, refcount } => [3, site, buffer, refcount],
            Self::BeginCopy { buffer, refcount } => [4, buffer, refcount.unwrap_or(0), 0],
            Self::EndCopy => [5, 0, 0, 0],
            Self::Checkpoint { live_bytes, peak_bytes, has_crashed } => [6, live_bytes, peak_bytes, has_crashed.into()],
        };
        words.map(|word| word as u64)
    }

    pub fn decode(words: [u64; 4]) -> Option<Self> {
        Some(match words.map(|word| word as usize) {
            [0, site, event, _] => Self::Event { site, event: *Event::ALL.get(event)? },
            [1, site, caller_index, _] => Self::Call { site, caller_index },
            [2, call_depth, ..] => Self::Return { call_depth },
            [3, site, buffer, refcount] => Self::Retain { site, buffer, refcount },
            [4, buffer, refcount, _] => Self::BeginCopy { buffer, refcount: (refcount != 0).then_some(refcount) },
            [5, ..] => Self::EndCopy,
            [6, live_bytes, peak_bytes, has_crashed] => {
                Self::Checkpoint { live_bytes, peak_bytes, has_crashed: has_crashed != 0 }
            }
            _ => return None,
        })
    }
}
