// RUN: terrace opt %s --verify-each --passes 'lower{to=loop-tail-calls optional=false},choose-by-select{loops=rotated}' | FileCheck %s --check-prefix=SELECT
// RUN: terrace opt %s --verify-each --passes 'lower{to=loop-tail-calls optional=false},rotate-loops{loops=rotated}' | FileCheck %s --check-prefix=ROTATED
// RUN: terrace opt %s --verify-each --passes 'strategy{loops=top},lower{to=rc optional=false},emit-mlir' | FileCheck %s --check-prefix=MLIR
// RUN: terrace opt %s --verify-each --passes 'lower{to=emit-mlir},convert-to-llvm' | FileCheck %s --check-prefix=LLVM --implicit-check-not=arith.

// SELECT: arith.select %more, %mixed, %best
// ROTATED: arith.cmpi uge, %step, %n
// ROTATED: flow.loop
// ROTATED: arith.cmpi uge, %next, %n
// MLIR: llvm.func @fn.largest
// MLIR: arith.xori
// LLVM: llvm.xor
flow.func @largest(%n: i64, %step: i64) -> i64 {
  %result = flow.loop ^count (%i = %step, %best = %step) -> i64 {
    %done = arith.cmpi uge, %i, %n : i64
    flow.if %done { flow.break ^count %best }
    %mixed = arith.xori %i, %n : i64
    %more = arith.cmpi ugt, %mixed, %best : i64
    %larger = flow.if %more -> i64 { flow.yield %mixed } else { flow.yield %best }
    %next = arith.addi %i, %step : i64
    flow.continue ^count %next, %larger
  }
  flow.return %result
}
