// RUN: terrace opt %s --verify-each --passes 'lower{to=explicit-memory optional=false},hoist-loads,plan-regions' -o %t.mlir
// RUN: FileCheck %s --check-prefix=PLANNED < %t.mlir
// RUN: terrace opt %t.mlir --verify-each --passes 'infer-borrows,lower{to=loop-tail-calls optional=false},place-regions' \
// RUN:   | FileCheck %s --check-prefix=PLACED

// PLANNED: flow.call @length(%chain)
// PLANNED-NEXT: rc.keep %chain
// PLACED: rc.region_begin
// PLACED-NEXT: flow.call @build_in_region(%n)
// PLACED: rc.region_end %chain
flow.type @Chain = [End, Link(@Chain)]

flow.func @build(%n: i64) -> @Chain {
  %zero = arith.constant 0 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  flow.if %done {
    %end = flow.tag End : @Chain
    flow.return %end
  }
  %one = arith.constant 1 : i64
  %less = arith.subi %n, %one : i64
  %rest = flow.call @build(%less) : @Chain
  %link = flow.tag Link(%rest) : @Chain
  flow.return %link
}

flow.func @length(%chain: @Chain) -> i64 {
  %one = arith.constant 1 : i64
  flow.switch %chain {
    End => { flow.return %one }
    Link => {
      %rest = flow.payload %chain as Link : @Chain
      %others = flow.call @length(%rest) : i64
      %all = arith.addi %others, %one : i64
      flow.return %all
    }
  }
  flow.unreachable
}

flow.func @measure(%n: i64) -> i64 {
  %chain = flow.call @build(%n) : @Chain
  %length = flow.call @length(%chain) : i64
  %total = arith.addi %length, %n : i64
  flow.return %total
}
