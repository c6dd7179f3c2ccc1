// Upstream MLIR with `affine` ops runs, and an op that has no lowering is named where it is.
// RUN: terrace run %s; test $? = 7
// RUN: terrace lower %s --to llvm | FileCheck %s --implicit-check-not=affine.
// RUN: sed 's|// UNSUPPORTED: ||' %s > %t.mlir && not terrace run %t.mlir 2>&1 | FileCheck %s --check-prefix=ERROR

// CHECK: llvm.func @main
// ERROR: error: lowering `linalg.fill` to the LLVM dialect is not supported
// ERROR-NEXT: t.mlir:[[#@LINE+8]]:3
func.func @main() -> i32 {
  %buffer = memref.alloca() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %item = arith.index_cast %i : index to i32
    affine.store %item, %buffer[%i] : memref<8xi32>
  }
  %last = affine.load %buffer[7] : memref<8xi32>
  // UNSUPPORTED: linalg.fill ins(%last : i32) outs(%buffer : memref<8xi32>)
  return %last : i32
}
