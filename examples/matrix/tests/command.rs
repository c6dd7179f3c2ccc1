#[path = "../../support/mod.rs"]
mod support;

use support::{assert_documented, assert_rejected, get_output, write_program};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_terrace-matrix");
const PRODUCT: &str = "10 13 28 40 ";

#[test]
fn computes_the_product_at_every_stage() {
    for options in ["--verify-each --check-each --check-leaks", "--interpret hl", "--strategy baseline --interpret rc"]
    {
        assert_eq!(get_output(&format!("run product.mlir {options}")), PRODUCT);
    }
}

#[test]
fn lowers_in_two_steps() {
    let tiled = get_output("opt product.mlir --passes tile-matrices");
    assert!(tiled.contains("matrix.generate") && !tiled.contains("matrix.multiply"), "{tiled}");
    let lowered = get_output(&format!("opt {} --passes lower-matrices", write_program("tiled", &tiled)));
    assert!(lowered.contains("list<f64>") && !lowered.contains("matrix."), "{lowered}");
}

#[test]
fn keeps_types_and_attributes_in_both_forms() {
    for options in ["", " --generic"] {
        let dump = write_program("dump", &get_output(&format!("lower product.mlir --to hl{options}")));
        let text = get_output(&format!("lower {dump} --to hl"));
        assert!(text.contains(": !matrix.dense<2x2xf64> attributes {matrix.tile = 2}"), "{text}");
        assert_eq!(get_output(&format!("run {dump} --interpret flow")), PRODUCT);
    }
}

#[test]
fn rejects_invalid_types_and_attributes() {
    for (valid, invalid, expected) in [
        ("tile = 2", "tile = 0", "the tile size must be positive"),
        ("matrix.tile", "matrix.tyle", "did you mean `matrix.tile`?"),
        ("2x2xf64> {", "2x2xf64> attributes {matrix.tile = 2} {", "`matrix.tile` is an attribute of ops"),
        ("3x2xf64", "4x2xf64", "expected operands (!matrix.dense<2x3xf64>, !matrix.dense<3x2xf64>)"),
        ("2x3xf64", "2x3xstr", "expected 1 to 4096 rows and columns"),
        ("2x3xf64", "2xf64", "expected an integer"),
        ("matrix.dense", "matrix.dens", "did you mean `matrix.dense`?"),
    ] {
        let path = write_program("invalid", &include_str!("../product.mlir").replace(valid, invalid));
        assert_rejected(&format!("lower {path} --to flow"), expected);
    }
}

#[test]
fn passes_the_fuzzer() {
    let report = get_output("fuzz --programs 20 -O0 --enable-pass insert-products");
    assert!(!report.contains("-matrices`"), "{report}");
}

#[test]
fn is_quoted_by_the_manual() {
    assert_documented("A dialect: matrices", include_str!("../src/main.rs"));
}
