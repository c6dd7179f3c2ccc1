// Each error in IR text is reported, and none that only follows from another.
// RUN: sed 's|// SYNTAX: ||' %s > %t.mlir && not terrace check %t.mlir 2>&1 | FileCheck %s --check-prefix=PARSER --implicit-check-not=error:
// RUN: sed 's|// TYPES: ||' %s > %t.mlir && not terrace check %t.mlir 2>&1 | FileCheck %s --check-prefix=VERIFIER --implicit-check-not=error:
// RUN: terrace check %s 2>&1 | FileCheck %s --check-prefix=MISSING --implicit-check-not=warning:

// PARSER: error: there is no op `arith.adi`
// PARSER: error: %z is not defined here
// PARSER: error: there is no op `hl.iff`
// VERIFIER: error: `arith.addi` in @first: expected result 1 to be i64, found i32
// VERIFIER: error: `rt.call` in @first: there is no routine @i64_to_string in docs/reference/routines.md; did you mean @i64_to_str?
// VERIFIER: error: `hl.call` in @second: there is no function @third
hl.func @first(%x: i64) -> i64 {
  // SYNTAX: %a = arith.adi %x, %x : i64
  // SYNTAX: %b = arith.addi %a, %a : i64
  // SYNTAX: %c = arith.addi %x, %z : i64
  // TYPES: %a = arith.addi %x, %x : i32
  // TYPES: %b = rt.call @i64_to_string(%x) : str
  hl.return %x
}

// MISSING: warning: this match has no arm for `B`, `D`
hl.func @second(%x: [A, B, C(i64), D]) -> [A, B, C(i64), D] {
  // SYNTAX: hl.iff %x {
  // SYNTAX:   hl.return %x
  // SYNTAX: }
  // TYPES: %a = hl.call @third() : i64
  hl.match %x {
    A | C(1) => {}
  }
  hl.match %x {
    A => {}
    %other => {}
  }
  hl.return %x
}
