// RUN: terrace opt %s --verify-each --passes 'lower{to=expand-lists optional=false},unroll-recursion' | FileCheck %s

// CHECK-COUNT-4: flow.call @fib
flow.func @fib(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %small = arith.cmpi sle, %n, %one : i64
  flow.if %small { flow.return %n }
  %m = arith.subi %n, %one : i64
  %a = flow.call @fib(%m) : i64
  %k = arith.subi %m, %one : i64
  %b = flow.call @fib(%k) : i64
  %sum = arith.addi %a, %b : i64
  flow.return %sum
}
