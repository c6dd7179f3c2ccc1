//! What the ownership checker accepts, and what it says of each kind of fault.

use terrace_analysis::check_ownership;
use terrace_dialects::{Registry, Sources, text};

/// Checks a function of `%own` and `%lent`, an owned and a borrowed `@Ints`, whose lines are separated by `;`.
fn check(body: &str) -> Result<(), String> {
    let source = format!(
        "rc.type @Ints = [Nil, Cons(i64, @Ints)]
rc.cell @Ints sizes [0, 24]
rc.func @both(borrowed %a: @Ints, %b: @Ints) -> @Ints {{ flow.return %b }}
rc.func @f(%own: @Ints, borrowed %lent: @Ints, %flag: i1, borrowed %text: str) -> @Ints {{
{}
}}",
        body.replace("; ", "\n").replace("LOAD", "%x, %rest = rc.load %own as Cons : i64, @Ints")
    );
    let mut sources = Sources::default();
    let file = sources.add("test.mlir", source);
    let module = text::parse(&sources, file, &Registry::default()).map_err(|it| it.render(&sources, false)).unwrap();
    check_ownership(&module).map_err(|error| error.render(&sources, false))
}

#[test]
fn balanced_functions_pass() {
    for body in [
        "flow.return %own",
        "rc.inc %lent; rc.dec %own; flow.return %lent",
        "LOAD; rc.inc %rest; rc.dec %own; flow.return %rest",
        "LOAD; rc.take %own as Cons(_, %rest); flow.return %rest",
        "LOAD; rc.inc %rest; rc.dec %own; %y, %next = rc.load %rest as Cons : i64, @Ints; \
         rc.inc %next; rc.dec %rest; flow.return %next",
        "LOAD; %t = rc.open %own as Cons(_, %rest) : token<24>; flow.if %flag { rc.free %t; flow.return %rest }; \
         %new = rc.reuse %t as Cons(%x, %rest) : @Ints; flow.return %new",
        "rc.inc %own; %r = flow.call @both(%own, %own) : @Ints; rc.dec %own; flow.return %r",
        "flow.block ^out { flow.if %flag { rc.dec %own; flow.break ^out }; rc.dec %own }; rc.inc %lent; flow.return %lent",
        "flow.loop ^walk(borrowed %at = %lent) { flow.if %flag { flow.return %own }; \
         %x, %rest = rc.load %at as Cons : i64, @Ints; flow.continue ^walk %rest }; flow.unreachable",
        "flow.if %flag { rc.inc %text; %message = str.concat %text, %text; flow.crash %message }; flow.return %own",
        // One path holds the part and the other its parent, so the part is alive on both.
        "LOAD; flow.if %flag { rc.take %own as Cons(_, %rest); flow.if %flag { flow.return %rest } }; \
         %y, %next = rc.load %rest as Cons : i64, @Ints; flow.crash %text",
    ] {
        assert_eq!(check(body), Ok(()), "{body}");
    }
}

#[test]
fn faults_name_the_value() {
    let reports = [
        "rc.inc %lent; flow.return %lent",
        "rc.dec %own; flow.return %own",
        "rc.dec %own; flow.return %lent",
        "LOAD; rc.dec %own; rc.inc %rest; flow.return %rest",
        "LOAD; %r = flow.call @both(%rest, %own) : @Ints; flow.return %r",
        "LOAD; rc.take %own as Cons(_, %lent); flow.return %lent",
        "LOAD; %t = rc.open %own as Cons(_, %rest) : token<24>; flow.return %rest",
        "flow.if %flag { rc.inc %own }; flow.return %own",
        "flow.if %flag { %nil = flow.tag Nil : @Ints }; flow.return %own",
        "flow.loop ^again() { flow.if %flag { flow.return %own }; rc.dec %own; flow.continue ^again }; flow.unreachable",
        "flow.loop ^walk(borrowed %at = %own) { flow.return %own }; flow.unreachable",
        "flow.if %flag { rc.dec %own; flow.crash %text }; flow.return %own",
        "flow.if %flag { rc.inc %text; flow.crash %text }; flow.return %own",
        "flow.if %flag { %message = str.concat %text, %text; flow.crash %message }; flow.return %own",
        "flow.if %flag { %r = flow.call @both(%lent, %own) : @Ints }; LOAD; flow.crash %text",
        "rc.inc %flag; flow.return %own",
    ];
    insta::assert_snapshot!(reports.map(|body| check(body).unwrap_err()).join("\n\n"));
}

/// Quadratic work would take minutes here.
#[test]
fn many_live_values_across_many_exits() {
    let lines = |line: fn(usize) -> String| (0..10_000).map(line).collect::<String>();
    let made = lines(|index| format!("%s{index} = flow.literal \"\" : str; "));
    let exits = lines(|index| format!("rc.inc %s{index}; rc.dec %s{index}; flow.if %flag {{ flow.break ^out }}; "));
    let ended = lines(|index| format!("rc.dec %s{index}; "));
    assert_eq!(check(&format!("{made} flow.block ^out {{ {exits} }}; {ended} flow.return %own")), Ok(()));
}
