// RUN: split-file %s %t
// RUN: for case in allocates counts routine recurs parameter constant; do not terrace lower %t/$case.mlir --to asm --target nvptx64; done 2>&1 | FileCheck %s
// RUN: not terrace lower %t/threads.mlir --to asm 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: not terrace lower %t/threads.mlir --to asm --target amdgcn 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: terrace lower %t/checked.mlir --to asm --target nvptx64 | FileCheck %s --check-prefix=PTX
// RUN: terrace lower %t/checked.mlir --to asm --target amdgcn | FileCheck %s --check-prefix=GCN
// RUN: not terrace lower %t/checked.mlir --to asm --target r600 2>&1 | FileCheck %s --check-prefix=R600

// CHECK: error: a kernel cannot allocate, as this list<i64> would
// CHECK-NEXT: allocates.mlir:2:
// CHECK: in this kernel
// CHECK: error: a kernel cannot hold a str, which is reference-counted
// CHECK: error: a kernel cannot call the runtime's routine @
// CHECK: error: a kernel cannot recur, except by a tail call
// CHECK: error: a kernel takes numbers, vectors and pointers to global or constant memory, not list<i8>
// CHECK: error: {{.*}}constant memory cannot be written
// CPU: error: `grid.block_dim` is valid only in a kernel
// NONE: error: there is nothing for amdgcn-amd-amdhsa in a module with no kernel
// PTX: trap;
// GCN: s_trap
// R600: error: a kernel cannot use `num.add` on r600, which has no way to trap

//--- allocates.mlir
hl.kernel @k(%out: ptr<i64, global>, %n: i64) -> {} {
  %list = list.of (%n, %n) : list<i64>
  %item = list.get %list[%n] : i64
  mem.store %out[%n], %item
  %done = hl.record () : {}
  hl.return %done
}

//--- counts.mlir
hl.kernel @k() -> {} {
  %message = hl.literal "no" : str
  hl.crash %message
}

//--- routine.mlir
hl.kernel @k(%out: ptr<f64, global>, %x: f64) -> {} {
  %i = grid.thread_id x
  %sine = rt.call @f64_sin(%x) : f64
  mem.store %out[%i], %sine
  %done = hl.record () : {}
  hl.return %done
}

//--- recurs.mlir
hl.kernel @k(%out: ptr<i64, global>, %n: i64) -> {} {
  %done = hl.call @k(%out, %n) : {}
  mem.store %out[%n], %n
  hl.return %done
}

//--- parameter.mlir
hl.kernel @k(%bytes: list<i8>) -> {} {
  hl.unreachable
}

//--- constant.mlir
hl.kernel @k(%table: ptr<i64, constant>, %n: i64) -> {} {
  mem.store %table[%n], %n
  hl.unreachable
}

//--- threads.mlir
hl.func @size() -> i64 {
  %size = grid.block_dim y
  hl.return %size
}

//--- checked.mlir
hl.kernel @checked(%out: ptr<i32, global>, %a: i32, %b: i32) -> {} {
  %i = grid.thread_id z
  %sum = num.add signed %a, %b : i32
  mem.store %out[%i], %sum
  %done = hl.record () : {}
  hl.return %done
}
