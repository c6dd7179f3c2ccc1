// RUN: terrace opt %s --passes version-loops --verify-each | FileCheck %s
// RUN: terrace analyze %s --show escape,induction,ranges,effects | FileCheck %s --check-prefix=FACTS
// A callee that retains its borrowed list keeps the uniqueness test in the loop. One that only reads it does not.
// CHECK-LABEL: rc.func @calls_reader
// CHECK: array.likely
// CHECK: rc.unique
// CHECK: flow.loop
// CHECK-NOT: rc.unique
// CHECK: proved.store
// CHECK-LABEL: rc.func @calls_retainer
// CHECK-NOT: rc.unique
// CHECK: flow.loop
// CHECK: rc.unique
// FACTS: escape of @read
// FACTS-NEXT: %list is never retained
// FACTS: escape of @retain
// FACTS-NEXT: %list may be retained
// FACTS: induction of @calls_reader
// FACTS-NEXT: %index from 0 below %count, unsigned; trip count %count
// FACTS: ranges of @calls_reader
// FACTS: %index in 0 ..= (%count + -1)
// FACTS: rc.store at {{.*}} needs no check if ult((%count + -1), len(%items))
// FACTS: effects of @calls_reader
// FACTS-NEXT: function: allocates, may trap
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @read(borrowed %list: list<i64>) -> i64 {
    %length = list.len %list
    flow.return %length
  }
  rc.func @retain(borrowed %list: list<i64>) -> list<i64> {
    rc.inc %list
    flow.return %list
  }
  rc.func @calls_reader(%items: list<i64>, %count: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^each (%index = %zero, %list = %items) -> list<i64> {
      %is_done = arith.cmpi uge, %index, %count : i64
      flow.if %is_done { flow.break ^each %list }
      %length = flow.call @read(%list) : i64
      %own = rc.unique %list : list<i64>
      %updated = rc.store %own[%index], %length : list<i64>
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %updated
    }
    flow.return %last
  }
  rc.func @calls_retainer(%items: list<i64>, %count: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^each (%index = %zero, %list = %items) -> list<i64> {
      %is_done = arith.cmpi uge, %index, %count : i64
      flow.if %is_done { flow.break ^each %list }
      %copy = flow.call @retain(%list) : list<i64>
      %own = rc.unique %list : list<i64>
      %updated = rc.store %own[%index], %index : list<i64>
      rc.dec %copy
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %updated
    }
    flow.return %last
  }
}
