// Between Terrace's own functions, the pointers in an aggregate reach instruction selection as pointers.

// RUN: split-file %s %t
// RUN: terrace lower %t/cpu.mlir --target aarch64 --stop-after irtranslator --strategy aggregates=flat | FileCheck %s --check-prefix=FLAT --implicit-check-not=G_PTRTOINT --implicit-check-not=G_INTTOPTR
// RUN: terrace lower %t/cpu.mlir --target aarch64 --stop-after irtranslator --strategy aggregates=memory -O0 | FileCheck %s --check-prefix=MEMORY --implicit-check-not=G_PTRTOINT --implicit-check-not=G_INTTOPTR
// RUN: for how in flat memory; do terrace lower %t/cpu.mlir --stop-after irtranslator --strategy aggregates=$how | FileCheck %s --check-prefix=HOST --implicit-check-not=G_PTRTOINT --implicit-check-not=G_INTTOPTR || exit; done
// RUN: terrace lower %t/gpu.mlir --target amdgcn --stop-after irtranslator -g -O0 --strategy aggregates=flat | FileCheck %s --check-prefix=GPU-FLAT --implicit-check-not=G_PTRTOINT --implicit-check-not=G_INTTOPTR
// RUN: terrace lower %t/gpu.mlir --target amdgcn --stop-after irtranslator -g -O0 --strategy aggregates=memory | FileCheck %s --check-prefix=GPU-MEMORY --implicit-check-not=G_PTRTOINT --implicit-check-not=G_INTTOPTR

// FLAT: name: fn.swap
// FLAT: %[[A:[0-9]+]]:_(p0) = COPY $x0
// FLAT: %[[B:[0-9]+]]:_(p0) = COPY $x1
// FLAT: :_(s64) = COPY $x2
// FLAT: $x0 = COPY %[[B]](p0)
// FLAT: $x1 = COPY %[[A]](p0)

// MEMORY: name: fn.swap
// MEMORY: %[[B:[0-9]+]]:_(p0) = G_LOAD
// MEMORY: %[[A:[0-9]+]]:_(p0) = G_LOAD
// MEMORY: G_STORE %[[B]](p0)
// MEMORY: G_STORE %[[A]](p0)

// HOST: name: fn.swap
// HOST-COUNT-2: :_({{p0|<2 x p0>}}) = {{COPY|G_LOAD}}

// GPU-FLAT: name: fn.source
// GPU-FLAT: :_(p1) = G_MERGE_VALUES
// GPU-FLAT: %[[FROM:[0-9]+]]:_(p4) = G_MERGE_VALUES
// GPU-FLAT: G_UNMERGE_VALUES %[[FROM]](p4)

// GPU-MEMORY: name: fn.source
// GPU-MEMORY: :_(p5) = COPY
// GPU-MEMORY: %[[FROM:[0-9]+]]:_(p4) = G_LOAD
// GPU-MEMORY: G_UNMERGE_VALUES %[[FROM]](p4)

//--- cpu.mlir
hl.type @Ends = {first: ptr<i8>, last: ptr<i8>, len: i64}

hl.func @swap(%ends: @Ends) -> @Ends {
  %first = hl.get %ends[first] : ptr<i8>
  %last = hl.get %ends[last] : ptr<i8>
  %len = hl.get %ends[len] : i64
  %swapped = hl.record (%last, %first, %len) : @Ends
  hl.return %swapped
}

//--- gpu.mlir
hl.type @Job = {to: ptr<i32, global>, from: ptr<i32, constant>, index: i64}

hl.func @source(%job: @Job) -> ptr<i32, constant> {
  %from = hl.get %job[from] : ptr<i32, constant>
  hl.return %from
}

hl.kernel @copy(%to: ptr<i32, global>, %from: ptr<i32, constant>) -> {} {
  %i = grid.thread_id x
  %job = hl.record (%to, %from, %i) : @Job
  %source = hl.call @source(%job) : ptr<i32, constant>
  %item = mem.load %source[%i] : i32
  mem.store %to[%i], %item
  %done = hl.record () : {}
  hl.return %done
}
