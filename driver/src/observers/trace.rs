//! Listens to `tracing`, where each pass and each of LLVM's steps is a span called `pass` with a field `name`.

use crate::output;
use indexmap::IndexMap;
use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use terrace_lowering::Observer;
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing::subscriber::DefaultGuard;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::Registry;

/// The time and the number of runs of each pass, in the order of their first ends.
type Times = Arc<Mutex<IndexMap<String, (Duration, usize)>>>;

/// Listens on this thread until it is dropped.
pub struct Trace {
    times: Option<Times>,
    start: Instant,
    _listening: DefaultGuard,
}

struct Listener {
    times: Option<Times>,
    debug_only: Vec<String>,
}

struct Running {
    name: String,
    start: Instant,
    /// The time of the passes inside this one.
    nested: Duration,
}

impl Trace {
    /// Times the passes if `is_timed`, and prints the events of the passes named in `debug_only`.
    pub fn new(is_timed: bool, debug_only: Vec<String>) -> Self {
        let times = is_timed.then(Times::default);
        let subscriber = Registry::default().with(Listener { times: times.clone(), debug_only });
        Self { times, start: Instant::now(), _listening: tracing::subscriber::set_default(subscriber) }
    }
}

impl Layer<Registry> for Listener {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, cx: Context<Registry>) {
        let Some(span) = cx.span(id).filter(|span| span.name() == "pass") else { return };
        let mut name = String::new();
        attributes.record(&mut |_: &Field, value: &dyn Debug| name = format!("{value:?}").trim_matches('"').into());
        span.extensions_mut().insert(Running { name, start: Instant::now(), nested: Duration::ZERO });
    }

    fn on_close(&self, id: Id, cx: Context<Registry>) {
        let Some((span, times)) = cx.span(&id).zip(self.times.as_ref()) else { return };
        let Some(running) = span.extensions_mut().remove::<Running>() else { return };
        let elapsed = running.start.elapsed();
        let mut times = times.lock().expect("no holder of the lock panics");
        let (time, runs) = times.entry(running.name).or_default();
        (*time, *runs) = (*time + elapsed.saturating_sub(running.nested), *runs + 1);
        span.scope()
            .skip(1)
            .any(|it| it.extensions_mut().get_mut::<Running>().map(|it| it.nested += elapsed).is_some());
    }

    fn on_event(&self, event: &tracing::Event, cx: Context<Registry>) {
        let mut spans = cx.event_scope(event).into_iter().flatten();
        let pass = spans.find_map(|span| Some(span.extensions().get::<Running>()?.name.clone()));
        if let Some(pass) = pass.filter(|pass| self.debug_only.contains(pass)) {
            let mut line = format!("[{pass}]");
            event.record(&mut |field: &Field, value: &dyn Debug| match field.name() {
                "message" => _ = write!(line, " {value:?}"),
                name => _ = write!(line, " {name}={value:?}"),
            });
            output::report(format_args!("{line}\n"));
        }
    }
}

impl Observer for Trace {
    fn reads_programs(&self) -> bool {
        false
    }

    fn finish(&mut self) {
        let Some(times) = &self.times else { return };
        let (total, times) = (self.start.elapsed(), times.lock().expect("no holder of the lock panics"));
        let rest = total.saturating_sub(times.values().map(|(time, _)| *time).sum());
        let rows = times.iter().map(|(name, &(time, runs))| (name.as_str(), time, runs.to_string()));
        output::report(format_args!("=== Wall time ===\n        ms   share  runs  step\n"));
        for (name, time, runs) in rows.chain([("(rest)", rest, String::new()), ("total", total, String::new())]) {
            let (ms, share) = (time.as_secs_f64() * 1e3, time.div_duration_f64(total) * 100.0);
            output::report(format_args!("{ms:>10.2}  {share:>5.1}%  {runs:>4}  {name}\n"));
        }
    }
}
