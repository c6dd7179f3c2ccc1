// RUN: terrace lower %s --to rc --verify-each --check-each --disable-pass unroll-recursion | FileCheck %s
// RUN: terrace run %s | FileCheck %s --check-prefix=OUTPUT
// RUN: terrace lower %s --to rc --disable-pass unroll-recursion --print-before merge-switch-arms 2>%t.mlir >/dev/null
// RUN: terrace opt %t.mlir --passes merge-switch-arms --verify-each --check-each --remarks 2>&1 | grep 'identical arms merged: 3 of 4 remain'
// CHECK: Add | Mul =>
// CHECK: Sub =>
// OUTPUT: 104
hl.type @Tree = [Leaf, Add(@Tree, @Tree), Mul(@Tree, @Tree), Sub(@Tree, @Tree)]
hl.func @weigh(%tree: @Tree) -> i64 {
  %one = arith.constant 1 : i64
  %hundred = arith.constant 100 : i64
  hl.match %tree {
    Leaf => { hl.return %one }
    Add(%left, %right) => {
      %first = hl.call @weigh(%left) : i64
      %second = hl.call @weigh(%right) : i64
      %sum = arith.addi %first, %second : i64
      hl.return %sum
    }
    Mul(%left, %right) => {
      %first = hl.call @weigh(%left) : i64
      %second = hl.call @weigh(%right) : i64
      %sum = arith.addi %first, %second : i64
      hl.return %sum
    }
    Sub(_, _) => { hl.return %hundred }
  }
  hl.unreachable
}
hl.func @main() -> {} {
  %leaf = hl.tag Leaf : @Tree
  %sum = hl.tag Add(%leaf, %leaf) : @Tree
  %difference = hl.tag Sub(%leaf, %leaf) : @Tree
  %product = hl.tag Mul(%sum, %difference) : @Tree
  %tree = hl.tag Add(%product, %sum) : @Tree
  %weight = hl.call @weigh(%tree) : i64
  %text = rt.call @i64_to_str(%weight) : str
  io.write %text
  %unit = hl.record () : {}
  hl.return %unit
}
