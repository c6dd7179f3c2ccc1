// RUN: terrace opt %s --verify-each --passes 'lower{to=flow optional=false},explicit-memory' -o %t.mlir
// RUN: FileCheck %s --check-prefix=MEMORY < %t.mlir
// RUN: terrace opt %t.mlir --verify-each --passes insert-counts | FileCheck %s --check-prefix=COUNTS
// RUN: terrace opt %t.mlir --verify-each --passes insert-counts,fuse-counts | FileCheck %s --check-prefix=FUSED
// RUN: terrace opt %t.mlir --verify-each --passes insert-counts,fuse-counts,reuse-cells | FileCheck %s --check-prefix=REUSED
// RUN: terrace opt %t.mlir --verify-each --passes insert-counts,tail-modulo-cons | FileCheck %s --check-prefix=CONS
// RUN: terrace opt %t.mlir --verify-each --passes insert-counts,tail-modulo-cons,loop-tail-calls | FileCheck %s --check-prefix=LOOP

// MEMORY: rc.cell @Ints sizes [0, 24]
// MEMORY: rc.load %xs as Cons
// MEMORY: rc.alloc Cons(%y, %tail)
// COUNTS: rc.inc %rest
// COUNTS-NEXT: rc.dec %xs
// COUNTS-NEXT: flow.call @double(%rest)
// FUSED: rc.take %xs as Cons(_, %rest)
// REUSED: %token = rc.{{open|salvage}} %xs
// REUSED: rc.reuse %token as Cons(%y, %tail)
// CONS: rc.extend
// CONS-NEXT: flow.call @double_into(%rest
// LOOP: rc.extend
// LOOP-NEXT: flow.continue {{.*}} %rest
flow.type @Ints = [Nil, Cons(i64, @Ints)]

flow.func @double(%xs: @Ints) -> @Ints {
  flow.switch %xs {
    Nil => { flow.return %xs }
    Cons => {
      %x, %rest = flow.payload %xs as Cons : i64, @Ints
      %y = arith.addi %x, %x : i64
      %tail = flow.call @double(%rest) : @Ints
      %cell = flow.tag Cons(%y, %tail) : @Ints
      flow.return %cell
    }
  }
  flow.unreachable
}
