// RUN: terrace lower %s --to rc --strategy loops=top | FileCheck %s --check-prefix TOP
// RUN: terrace lower %s --to rc --strategy loops=rotated --verify-each | FileCheck %s --check-prefix ROTATED

// TOP-LABEL: @wander
// TOP: flow.loop
// TOP: arith.cmpi eq
// TOP: arith.addi
// ROTATED-LABEL: @wander
// ROTATED: arith.cmpi eq
// ROTATED: flow.loop
// ROTATED: arith.select
// ROTATED: arith.cmpi eq
// ROTATED: flow.continue
hl.func @wander(%start: i64, %low: i64) -> i64 {
  %one = arith.constant 1 : i64
  %last = hl.loop ^again (%n = %start) -> i64 {
    %done = arith.cmpi eq, %n, %one : i64
    hl.if %done { hl.break ^again %n }
    %is_low = arith.cmpi ult, %n, %low : i64
    %next = hl.if %is_low -> i64 {
      %up = arith.addi %n, %n : i64
      hl.yield %up
    } else {
      %down = arith.subi %n, %one : i64
      hl.yield %down
    }
    hl.continue ^again %next
  }
  hl.return %last
}

// A division may be undefined on the side that is not chosen.
// ROTATED-LABEL: @guarded
// ROTATED: flow.if
// ROTATED-NEXT: arith.divui
hl.func @guarded(%is_safe: i1, %a: i64, %b: i64) -> i64 {
  %quotient = hl.if %is_safe -> i64 {
    %q = arith.divui %a, %b : i64
    hl.yield %q
  } else { hl.yield %a }
  hl.return %quotient
}
