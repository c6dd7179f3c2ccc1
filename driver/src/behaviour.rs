//! The observable behaviour of an interpreted program, and how two such runs differ.

use rustc_hash::FxHashMap;
use terrace_dialects::interpret::{Channel, Interpreter, Stop, Written, measure_peak_heap_size};
use terrace_dialects::{Diagnostic, Loc};

/// A pass may multiply the stack depth or the heap size by a small factor and add a constant, as wrapper functions and
/// the spare capacity of buffers do. Anything more is taken to be growth with the input.
const GROWTH_FACTOR: u64 = 4;
const STACK_DEPTH_ALLOWANCE: u64 = 32;
const HEAP_SIZE_ALLOWANCE: u64 = 1024;

pub struct Behaviour {
    /// In order, on all channels.
    pub output: Vec<Written>,
    pub outcome: Result<i32, Stop>,
    pub leak: Option<Diagnostic>,
    /// How many items each source location copied because a list or string was shared.
    items_copied: Vec<(Loc, u64)>,
    pub fuel_used: u64,
    peak_stack_depth: u64,
    peak_heap_size: u64,
}

impl Behaviour {
    /// Runs the whole program, with this much fuel.
    pub fn observe(interpreter: &mut Interpreter, arguments: &[String], fuel: u64) -> Self {
        interpreter.set_fuel(fuel);
        let (outcome, peak_heap_size) = measure_peak_heap_size(|| interpreter.run(arguments).map_err(|stop| *stop));
        let peak_stack_depth = interpreter.get_peak_stack_depth() as u64;
        let (output, fuel_used) = (interpreter.take_output(), fuel - interpreter.fuel());
        let heap = interpreter.heap();
        let items_copied = heap.sites().map(|(loc, site)| (loc, site.items_copied)).collect();
        Self {
            output,
            leak: heap.leak().filter(|_| outcome.is_ok()),
            outcome,
            items_copied,
            fuel_used,
            peak_stack_depth,
            peak_heap_size,
        }
    }

    /// Enough fuel for any correct lowering of the same program.
    pub fn get_fuel_limit(&self) -> u64 {
        self.fuel_used.saturating_mul(1000).saturating_add(1_000_000)
    }

    /// The leak, undefined behaviour or exhausted limit that invalidates this run.
    pub fn find_error(&self) -> Option<Diagnostic> {
        match &self.outcome {
            Ok(_) | Err(Stop::Crash { .. }) => self.leak.clone(),
            Err(stop) => Some(stop.diagnostic()),
        }
    }

    /// What an executable would write to standard output and to standard error, and its status.
    pub fn get_process_output(&self) -> (Vec<u8>, Vec<u8>, i32) {
        let (stdout, stderr): (Vec<_>, Vec<_>) = self.output.iter().partition(|it| it.channel == Channel::Output);
        let [stdout, mut stderr] =
            [stdout, stderr].map(|writes| writes.into_iter().flat_map(Written::native_text).collect::<Vec<_>>());
        stderr.extend(self.outcome.as_ref().err().and_then(Stop::native_text).unwrap_or_default().bytes());
        (stdout, stderr, *self.outcome.as_ref().unwrap_or(&1))
    }

    /// The first way in which this run, of a lowered program, differs from `expected`.
    pub fn find_difference(&self, expected: &Self) -> Option<Diagnostic> {
        self.find_error().or_else(|| self.find_output_difference(expected)).or_else(|| {
            let loc = [self, expected].into_iter().find_map(|run| match run.outcome {
                Err(Stop::Crash { loc, .. }) => Some(loc),
                _ => None,
            });
            let (now, before) = (self.describe_outcome(), expected.describe_outcome());
            let message = format!("the program now {now}, where before it {before}");
            (now != before).then(|| Diagnostic::error(loc.unwrap_or(Loc::UNKNOWN), message))
        })
    }

    fn describe_outcome(&self) -> String {
        match &self.outcome {
            Ok(status) => format!("ends with status {status}"),
            Err(Stop::Crash { message, .. }) => format!("crashes with {message:?}"),
            Err(stop) => stop.diagnostic().message,
        }
    }

    /// Each byte written, with its channel and the write that it is part of. How output is divided does not matter.
    fn bytes(&self) -> impl Iterator<Item = (Channel, Option<u8>, &Written)> {
        self.output.iter().flat_map(|written| {
            let end_of_line = (written.channel != Channel::Output).then_some(None);
            written.text.iter().copied().map(Some).chain(end_of_line).map(move |byte| (written.channel, byte, written))
        })
    }

    fn find_output_difference(&self, expected: &Self) -> Option<Diagnostic> {
        let same = self.bytes().zip(expected.bytes()).take_while(|(a, b)| (a.0, a.1) == (b.0, b.1)).count();
        let [now, before] = [self, expected].map(|run| run.bytes().nth(same).map(|(.., written)| written));
        let loc = now.or(before)?.loc;
        let [now, before] = [(now, self), (before, expected)].map(|(written, run)| match written {
            Some(written) => format!("writes {:?}", truncate_text(&written.native_text())),
            None => run.describe_outcome(),
        });
        let message = format!("after {same} bytes of output the program now {now}, where before it {before}");
        Some(Diagnostic::error(loc, message))
    }

    /// Where this run copies most that `earlier` updated in place, if it copies more in all.
    pub fn find_extra_copies(&self, earlier: &Self) -> Option<Diagnostic> {
        let [now, before] = [self, earlier].map(|run| run.items_copied.iter().map(|(_, items)| items).sum::<u64>());
        let earlier: FxHashMap<_, _> = earlier.items_copied.iter().copied().collect();
        let rise = |(loc, items): &&(Loc, u64)| items.saturating_sub(earlier.get(loc).copied().unwrap_or(0));
        let (loc, _) = self.items_copied.iter().max_by_key(rise).filter(|_| now > before)?;
        let message = format!("a list that was updated in place is now copied: {now} items are copied, not {before}");
        Some(Diagnostic::error(*loc, message))
    }

    /// Reports a stack depth or a heap size that is out of proportion to that of `earlier`, a run on the same input.
    pub fn find_resource_growth(&self, earlier: &Self) -> Option<Diagnostic> {
        let exceeds = |now: u64, before: u64, allowance: u64| now > before * GROWTH_FACTOR + allowance;
        let message = if exceeds(self.peak_stack_depth, earlier.peak_stack_depth, STACK_DEPTH_ALLOWANCE) {
            format!("the stack depth grows from {} to {} calls", earlier.peak_stack_depth, self.peak_stack_depth)
        // A loop that crashes may have reserved room for iterations that never ran.
        } else if self.outcome.is_ok() && exceeds(self.peak_heap_size, earlier.peak_heap_size, HEAP_SIZE_ALLOWANCE) {
            format!("the peak memory grows from {} to {} values", earlier.peak_heap_size, self.peak_heap_size)
        } else {
            return None;
        };
        Some(Diagnostic::error(Loc::UNKNOWN, message))
    }
}

fn truncate_text(text: &[u8]) -> String {
    String::from_utf8_lossy(text).chars().take(200).collect()
}
