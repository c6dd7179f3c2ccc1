//! The text reads back, and faults in it get located errors.

use terrace_dialects::{Module, Registry, Sources, Stage, text};

fn parse(source: &str) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("test.mlir", source.to_owned());
    text::parse(&sources, file, &Registry::default()).map_err(|error| error.render(&sources, false))
}

#[test]
fn every_form_reads_back() {
    let module = parse(include_str!("every_form.mlir")).unwrap();
    let printed = module.to_string();
    assert_eq!(module.stage, Stage::Hl);
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
    insta::assert_snapshot!(printed);
}

#[test]
fn text_saved_on_windows_reads_the_same() {
    let clean = include_str!("every_form.mlir");
    let saved = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n"));
    assert_eq!(parse(&saved).unwrap().to_string(), parse(clean).unwrap().to_string());
}

#[test]
fn faults_are_located() {
    let bodies = [
        "%y = arith.adi %x, %x : i64",
        "%y = arith.addi %x, %z : i64",
        "%y = arith.addi %x, %x : i32",
        "%y = arith.addi %x : i64",
        "%x = arith.constant 1 : i64",
        "%y = arith.constant 256 : i8",
        "%y = hl.tag Nile : [Nil]",
        "%y = hl.call @missing() : i64",
        "hl.break ^out",
        "hl.yield",
        "rc.inc %x",
        "flow.switch %x { 1 => {} }",
        "%y = hl.literal \"open : str",
    ];
    let errors =
        bodies.map(|body| parse(&format!("hl.func @f(%x: i64) -> i64 {{\n  {body}\n  hl.return %x\n}}")).unwrap_err());
    insta::assert_snapshot!(errors.join("\n\n"));
}

#[test]
fn a_later_format_is_refused() {
    let error = parse(r#"module attributes {terrace.version = "2"} {}"#).unwrap_err();
    assert!(error.contains("format version 2 is not supported"), "{error}");
}
