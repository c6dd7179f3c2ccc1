// RUN: terrace opt %s --verify-each --passes 'lower{to=expand-lists optional=false},expose-tail-calls' | FileCheck %s --check-prefix=EXPOSED
// RUN: terrace opt %s --verify-each --passes 'lower{to=expand-lists optional=false},merge-tail-calls' | FileCheck %s --check-prefix=MERGED

// EXPOSED: %rest = flow.call @odd
// EXPOSED-NEXT: flow.return %rest
// MERGED: flow.func @even_group(
// MERGED-COUNT-2: flow.call @even_group(
flow.func @even(%n: i64) -> i1 {
  %zero = arith.constant 0 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  %answer = flow.if %done -> i1 { flow.yield %done } else {
    %one = arith.constant 1 : i64
    %less = arith.subi %n, %one : i64
    %rest = flow.call @odd(%less) : i1
    flow.yield %rest
  }
  flow.return %answer
}

flow.func @odd(%n: i64) -> i1 {
  %zero = arith.constant 0 : i64
  %more = arith.cmpi ne, %n, %zero : i64
  flow.if %more {
    %one = arith.constant 1 : i64
    %less = arith.subi %n, %one : i64
    %rest = flow.call @even(%less) : i1
    flow.return %rest
  }
  flow.return %more
}
