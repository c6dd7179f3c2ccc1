// RUN: terrace opt %s --verify-each --passes 'lower{to=explicit-memory optional=false},hoist-loads' | FileCheck %s

// With both fields read first, the record is dead by the time that its list is updated.
// CHECK: flow.get %state[items]
// CHECK-NEXT: flow.get %state[seed]
// CHECK: rc.reserve %items
flow.func @grow(%state: {items: list<i64>, seed: i64}, %x: i64) -> {items: list<i64>, seed: i64} {
  %items = flow.get %state[items] : list<i64>
  %more = list.append %items, %x : list<i64>
  %seed = flow.get %state[seed] : i64
  %next = flow.record (%more, %seed) : {items: list<i64>, seed: i64}
  flow.return %next
}
