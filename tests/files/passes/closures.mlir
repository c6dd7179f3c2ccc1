// RUN: terrace opt %s --verify-each --passes compile-matches,lift-lambdas | FileCheck %s --check-prefix=LIFTED
// RUN: terrace opt %s --verify-each --passes compile-matches,lift-lambdas,leave-hl | FileCheck %s --check-prefix=FLOW --implicit-check-not=hl.
// RUN: terrace opt %s --verify-each --passes 'lower{to=leave-hl},convert-closures' | FileCheck %s --check-prefix=SHARED --implicit-check-not=flow.apply
// RUN: terrace opt %s --verify-each --passes 'lower{to=leave-hl},specialise-closures,convert-closures' | FileCheck %s --check-prefix=APART
// RUN: terrace opt %s --verify-each --passes 'lower{to=leave-hl},box-closures{closures=boxed}' | FileCheck %s --check-prefix=BOXED

// LIFTED: closure @user_lambda(%k)
// LIFTED: hl.func @user_lambda(%k: i64, %x: i64)
// FLOW: flow.apply %f(%x)
// SHARED: flow.type @Closure = [user_lambda(i64), user_lambda_1]
// APART: flow.call @twice(%add
// APART-NEXT: flow.call @twice_1(%square
// BOXED: @twice(%f: {code: {{.*}}, environment: @Environment}
// BOXED: flow.apply
hl.func @twice(%f: (i64) -> i64, %x: i64) -> i64 {
  %once = hl.apply %f(%x) : i64
  %again = hl.apply %f(%once) : i64
  hl.return %again
}

hl.func @user(%k: i64) -> i64 {
  %add = hl.lambda (%x: i64) {
    %sum = arith.addi %x, %k : i64
    hl.return %sum
  } : (i64) -> i64
  %square = hl.lambda (%x: i64) {
    %product = arith.muli %x, %x : i64
    hl.return %product
  } : (i64) -> i64
  %a = hl.call @twice(%add, %k) : i64
  %b = hl.call @twice(%square, %a) : i64
  hl.return %b
}

hl.func @main() -> {} {
  %three = arith.constant 3 : i64
  %result = hl.call @user(%three) : i64
  %unit = hl.record () : {}
  hl.return %unit
}
