// RUN: terrace lower %s --to rc --verify-each --disable-pass unroll-recursion | FileCheck %s
// A division by a nonzero constant may run before the recursive call, and one by a variable may not.
// CHECK-NOT: @by_variable_into
// CHECK: rc.func @by_constant_into
// CHECK-NOT: @by_variable_into
hl.type @Ints = [Nil, Cons(i64, @Ints)]
hl.func @by_constant(%n: i64) -> @Ints {
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %is_done = arith.cmpi eq, %n, %zero : i64
  hl.if %is_done {
    %nil = hl.tag Nil : @Ints
    hl.return %nil
  }
  %next = arith.subi %n, %ten : i64
  %tail = hl.call @by_constant(%next) : @Ints
  %digit = arith.remui %n, %ten : i64
  %cell = hl.tag Cons(%digit, %tail) : @Ints
  hl.return %cell
}
hl.func @by_variable(%n: i64, %divisor: i64) -> @Ints {
  %zero = arith.constant 0 : i64
  %is_done = arith.cmpi eq, %n, %zero : i64
  hl.if %is_done {
    %nil = hl.tag Nil : @Ints
    hl.return %nil
  }
  %next = arith.subi %n, %divisor : i64
  %tail = hl.call @by_variable(%next, %divisor) : @Ints
  %digit = arith.remui %n, %divisor : i64
  %cell = hl.tag Cons(%digit, %tail) : @Ints
  hl.return %cell
}
