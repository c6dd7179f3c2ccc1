// RUN: terrace opt %s --verify-each --passes 'lower{to=explicit-memory optional=false},static-cells' \
// RUN:   | FileCheck %s --implicit-check-not=rc.alloc

// CHECK: flow.literal Cons(7, Nil)
flow.type @Ints = [Nil, Cons(i64, @Ints)]

flow.func @single() -> @Ints {
  %seven = arith.constant 7 : i64
  %nil = flow.tag Nil : @Ints
  %cell = flow.tag Cons(%seven, %nil) : @Ints
  flow.return %cell
}
