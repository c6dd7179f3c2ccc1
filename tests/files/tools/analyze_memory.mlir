// RUN: terrace analyze %s --show borrows,uniqueness,aliases,layout | FileCheck %s
// RUN: terrace analyze examples/double.mlir --show layout --strategy baseline | FileCheck %s --check-prefix=LOWERED

// CHECK-LABEL: borrows of @second
// CHECK-NEXT: %xs: borrowed from the caller
// CHECK-NEXT: %rest: borrowed from %xs
// CHECK: %lent: passed as borrowed to @keep at
// CHECK-LABEL: uniqueness of @main
// CHECK-NEXT: rc.unique %own {{.*}}: unique
// CHECK: rc.unique %lent {{.*}}: may be shared by the `rc.inc`
// CHECK-LABEL: aliases of @main
// CHECK-NEXT: local: %own, %first
// CHECK-NEXT: with the outside: %lent, %kept, %copy
// CHECK-LABEL: layout
// CHECK: Nil: the immediate 0
// CHECK-NEXT: Cons: a cell of 24 bytes, with i64 at 8, pointer at 16; no tag
// LOWERED: Cons: a cell of 24 bytes
rc.type @Ints = [Nil, Cons(i64, @Ints)]
rc.cell @Ints sizes [0, 24]

rc.func @second(borrowed %xs: @Ints) -> @Ints {
  %x, %rest = rc.load %xs as Cons : i64, @Ints
  rc.inc %rest
  flow.return %rest
}

rc.func @keep(borrowed %xs: list<i64>) -> list<i64> {
  rc.inc %xs
  flow.return %xs
}

rc.func @main() -> {} {
  %one = arith.constant 1 : i64
  %own = list.of (%one) : list<i64>
  %first = rc.unique %own : list<i64>
  rc.dec %first
  %lent = list.of (%one) : list<i64>
  %kept = flow.call @keep(%lent) : list<i64>
  %copy = rc.unique %lent : list<i64>
  rc.dec %copy
  rc.dec %kept
  %unit = flow.record () : {}
  flow.return %unit
}
