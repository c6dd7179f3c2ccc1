//! The heap model of `rc`: what it counts, and how it reports each misuse of memory.

use terrace_dialects::interpret::Interpreter;
use terrace_dialects::{Registry, Sources, text};
use terrace_runtime::{Event, Totals};

/// Runs `body` with `%cell`, a new one-item `@Ints`, and `%list`, a new `list<@Ints>` of `Nil`.
fn run(body: &str) -> Result<Totals, String> {
    let source = format!(
        "rc.type @Ints = [Nil, Cons(i64, @Ints)]
rc.cell @Ints sizes [0, 24] rc.cell box<i64> sizes [8] unshared
rc.func @main() -> i32 {{
%zero = arith.constant 0 : i64
%one = arith.constant 1 : i64
%nil = flow.tag Nil : @Ints
%cell = rc.alloc Cons(%one, %nil) : @Ints
%list = list.of(%nil) : list<@Ints>
{}
%status = arith.constant 0 : i32
flow.return %status
}}",
        body.replace("; ", "\n")
    );
    let mut sources = Sources::default();
    let file = sources.add("test.mlir", source);
    let module = text::parse(&sources, file, &Registry::default()).map_err(|it| it.render(&sources, false)).unwrap();
    let mut interpreter = Interpreter::new(&module);
    match interpreter.run(&[""; 0]).err().map(|stop| stop.diagnostic()).or(interpreter.heap().leak()) {
        Some(error) => Err(error.render(&sources, false)),
        None => Ok(interpreter.heap().totals()),
    }
}

const OPEN: &str =
    "%x, %rest = rc.load %cell as Cons : i64, @Ints; %token = rc.open %cell as Cons(_, %rest) : token<24>";
const REBUILD: &str = "%new = rc.reuse %token as Cons(%zero, %rest) unchanged [1] : @Ints; rc.dec %new; rc.dec %list";
const IN_REGION: &str = "%mark = rc.region_begin; %new = rc.region_alloc Cons";

#[test]
fn counts() {
    // Allocations, frees, reuses, copies, increments, decrements, and the peak.
    let cases = [
        ("rc.dec %cell; rc.dec %list".into(), [2, 2, 0, 0, 0, 2], 64),
        (format!("{OPEN}; {REBUILD}"), [2, 2, 1, 0, 0, 2], 64),
        (format!("rc.inc %cell; {OPEN}; {REBUILD}; rc.dec %cell"), [3, 3, 0, 0, 2, 4], 88),
        (
            "rc.inc %list; %own = rc.unique %list : list<@Ints>; %full = rc.store %own[%zero], %cell : list<@Ints>; \
             rc.dec %full; rc.dec %list"
                .into(),
            [3, 3, 0, 1, 1, 2],
            104,
        ),
        (
            "%roomy = rc.reserve %list, %one : list<@Ints>; %full = rc.push %roomy, %cell : list<@Ints>; \
             %cut = list.slice %full[%zero, %one] : list<@Ints>; rc.dec %cut"
                .into(),
            [2, 2, 0, 0, 0, 1],
            88,
        ),
        (
            "%empty = rc.context : context<@Ints>; %hole = rc.hole : @Ints; %head = rc.alloc Cons(%one, %hole) : @Ints; \
             %open = rc.extend %empty, %head as Cons[1] : context<@Ints>; %all = rc.close %open, %cell : @Ints; \
             rc.dec %all; rc.dec %list"
                .into(),
            [3, 3, 0, 0, 0, 2],
            88,
        ),
    ];
    for (body, counts, peak) in cases {
        let totals = run(&body).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!((Event::ALL.map(|event| totals.counts[event]), totals.peak_bytes), (counts, peak), "{body}");
    }
}

#[test]
fn misuse_is_located() {
    let bodies = [
        "rc.dec %list".into(),
        "rc.dec %cell; rc.dec %cell".into(),
        "rc.dec %cell; %x, %rest = rc.load %cell as Cons : i64, @Ints".into(),
        format!("{OPEN}; rc.inc %cell"),
        format!("{OPEN}; rc.free %token; rc.free %token"),
        format!("{OPEN}; %new = rc.reuse %token as Cons(%zero, %rest) unchanged [0] : @Ints"),
        "rc.inc %list; %new = rc.store %list[%zero], %cell : list<@Ints>".into(),
        "%new = rc.push %list, %cell : list<@Ints>".into(),
        "%new = rc.reserve %list, %one : list<@Ints>; %old = list.get %list[%zero] : @Ints".into(),
        "%x, %rest = rc.load %nil as Cons : i64, @Ints".into(),
        "%box = rc.alloc Box(%one) : box<i64>; rc.inc %box".into(),
        format!("{IN_REGION}(%one, %nil) : @Ints; rc.dec %new"),
        format!("{IN_REGION}(%one, %nil) : @Ints; rc.inc %new; rc.region_end %new, %mark"),
        format!("{IN_REGION}(%one, %cell) : @Ints; rc.region_end %new, %mark"),
    ];
    let reports: Vec<_> = bodies.iter().map(|body: &String| run(body).unwrap_err()).collect();
    insta::assert_snapshot!(reports.join("\n\n"));
}
