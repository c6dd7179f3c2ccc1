#tbaa_root = #llvm.tbaa_root<id = "terrace">
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "BufferHeader", members = {<#tbaa_root, 0>}>
#tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "Globals", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#tbaa_tag1 = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc1, offset = 0>
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", terrace.after = "emit-mlir", terrace.stage = "mlir", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,allocator=pool,aggregates=flat,loops=top,arrays=parallel", terrace.target = "x86_64-pc-linux-gnu", terrace.version = "1"} {
  llvm.func @terrace_write(!llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.write(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg0, %0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %1 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %2 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %2 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_write(%0) : (!llvm.ptr) -> ()
    llvm.return
  }
  llvm.func internal @fn.divisor() -> i64 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c-8863084066665136128_i64 = arith.constant -8863084066665136128 : i64
    %0 = llvm.mlir.zero : !llvm.ptr
    %c474148660595_i64 = arith.constant 474148660595 : i64
    %c7_i64 = arith.constant 7 : i64
    %1 = llvm.inttoptr %c474148660595_i64 : i64 to !llvm.ptr
    llvm.call @runtime.write(%1, %0, %c-8863084066665136128_i64) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %c7_i64 : i64
  }
  llvm.func @terrace_u64_to_str(!llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.u64_to_str(%arg0: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_u64_to_str(%0, %arg0) : (!llvm.ptr, i64) -> ()
    %1 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %2 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 8 : i64} : !llvm.ptr -> i64
    %6 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %7 = llvm.insertvalue %1, %6[0] : !llvm.struct<(ptr, ptr, i64)> 
    %8 = llvm.insertvalue %3, %7[1] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.insertvalue %5, %8[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %9 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func @terrace_str_concat(!llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @str.concat.long(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr, %arg5: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c1_i64_0 = arith.constant 1 : i64
    %1 = llvm.alloca %c1_i64_0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg3, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %2 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg4, %2 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %3 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg5, %3 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.store %arg0, %0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %4 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %4 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %5 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %5 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_str_concat(%0, %1) : (!llvm.ptr, !llvm.ptr) -> ()
    %6 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64} : !llvm.ptr -> i64
    %11 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %12 = llvm.insertvalue %6, %11[0] : !llvm.struct<(ptr, ptr, i64)> 
    %13 = llvm.insertvalue %8, %12[1] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.insertvalue %10, %13[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %14 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func internal @str.concat(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr, %arg5: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %false = arith.constant false
    %c16_i64 = arith.constant 16 : i64
    %c8_i64 = arith.constant 8 : i64
    %c72057594037927935_i64 = arith.constant 72057594037927935 : i64
    %c3_i64 = arith.constant 3 : i64
    %c23_i64 = arith.constant 23 : i64
    %c0_i64 = arith.constant 0 : i64
    %c128_i64 = arith.constant 128 : i64
    %c56_i64 = arith.constant 56 : i64
    %0 = arith.shrui %arg2, %c56_i64 : i64
    %1 = arith.xori %0, %c128_i64 : i64
    %2 = arith.cmpi sge, %arg2, %c0_i64 : i64
    %3 = arith.select %2, %arg2, %1 : i64
    %4 = arith.shrui %arg5, %c56_i64 : i64
    %5 = arith.xori %4, %c128_i64 : i64
    %6 = arith.cmpi sge, %arg5, %c0_i64 : i64
    %7 = arith.select %6, %arg5, %5 : i64
    %8 = arith.addi %3, %7 : i64
    %9 = arith.cmpi ule, %8, %c23_i64 : i64
    %10:3 = scf.if %9 -> (!llvm.ptr, !llvm.ptr, i64) {
      %15 = arith.shli %3, %c3_i64 : i64
      %16 = arith.andi %arg5, %c72057594037927935_i64 : i64
      %17 = llvm.ptrtoint %arg3 : !llvm.ptr to i64
      %18 = llvm.ptrtoint %arg4 : !llvm.ptr to i64
      %19 = llvm.intr.fshl(%17, %c0_i64, %15) : (i64, i64, i64) -> i64
      %20 = llvm.intr.fshl(%18, %17, %15) : (i64, i64, i64) -> i64
      %21 = llvm.intr.fshl(%16, %18, %15) : (i64, i64, i64) -> i64
      %22 = arith.cmpi uge, %3, %c8_i64 : i64
      %23 = arith.select %22, %c0_i64, %19 : i64
      %24 = arith.select %22, %19, %20 : i64
      %25 = arith.select %22, %20, %21 : i64
      %26 = arith.cmpi uge, %3, %c16_i64 : i64
      %27 = arith.select %26, %c0_i64, %23 : i64
      %28 = arith.select %26, %23, %24 : i64
      %29 = arith.select %26, %24, %25 : i64
      %30 = arith.shli %7, %c56_i64 : i64
      %31 = arith.ori %29, %30 : i64
      %32 = llvm.ptrtoint %arg0 : !llvm.ptr to i64
      %33 = arith.addi %32, %27 : i64
      %34 = llvm.inttoptr %33 : i64 to !llvm.ptr
      %35 = llvm.ptrtoint %arg1 : !llvm.ptr to i64
      %36 = arith.addi %35, %28 : i64
      %37 = llvm.inttoptr %36 : i64 to !llvm.ptr
      %38 = arith.addi %arg2, %31 : i64
      scf.yield %34, %37, %38 : !llvm.ptr, !llvm.ptr, i64
    } else {
      %15 = arith.cmpi sge, %arg2, %c0_i64 : i64
      %16 = arith.cmpi slt, %arg5, %c0_i64 : i64
      %17 = arith.andi %15, %16 : i1
      %18 = scf.if %17 -> (i1) {
        %20 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
        %21 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
        %22 = llvm.load %21 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> !llvm.ptr
        %23 = llvm.getelementptr %arg0[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
        %24 = llvm.getelementptr %23[24] : (!llvm.ptr) -> !llvm.ptr, i8
        %25 = arith.cmpi eq, %20, %c1_i64 : i64
        %26 = llvm.icmp "ule" %24, %22 : !llvm.ptr
        %27 = arith.andi %25, %26 : i1
        scf.yield %27 : i1
      } else {
        scf.yield %false : i1
      }
      %19:3 = scf.if %18 -> (!llvm.ptr, !llvm.ptr, i64) {
        %20 = llvm.getelementptr %arg0[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
        llvm.store %arg3, %20 {alignment = 1 : i64} : !llvm.ptr, !llvm.ptr
        %21 = llvm.getelementptr %20[8] : (!llvm.ptr) -> !llvm.ptr, i8
        llvm.store %arg4, %21 {alignment = 1 : i64} : !llvm.ptr, !llvm.ptr
        %22 = llvm.getelementptr %20[16] : (!llvm.ptr) -> !llvm.ptr, i8
        llvm.store %arg5, %22 {alignment = 1 : i64} : i64, !llvm.ptr
        scf.yield %arg0, %arg1, %8 : !llvm.ptr, !llvm.ptr, i64
      } else {
        %20 = llvm.call preserve_mostcc @str.concat.long(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
        %21 = llvm.extractvalue %20[0] : !llvm.struct<(ptr, ptr, i64)> 
        %22 = llvm.extractvalue %20[1] : !llvm.struct<(ptr, ptr, i64)> 
        %23 = llvm.extractvalue %20[2] : !llvm.struct<(ptr, ptr, i64)> 
        scf.yield %21, %22, %23 : !llvm.ptr, !llvm.ptr, i64
      }
      scf.yield %19#0, %19#1, %19#2 : !llvm.ptr, !llvm.ptr, i64
    }
    %11 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %12 = llvm.insertvalue %10#0, %11[0] : !llvm.struct<(ptr, ptr, i64)> 
    %13 = llvm.insertvalue %10#1, %12[1] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.insertvalue %10#2, %13[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %14 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func @terrace_buffer_free(!llvm.ptr, i64, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @free.buffer.i8(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %1 = arith.addi %arg1, %c1_i64 : i64
    llvm.call @terrace_buffer_free(%arg0, %c1_i64, %0, %1) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @release.str(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = arith.cmpi sge, %arg2, %c0_i64 : i64
    scf.if %0 {
      %1 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
      %2 = arith.cmpi eq, %1, %c1_i64 : i64
      scf.if %2 {
        llvm.call @free.buffer.i8(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
      } else {
        %3 = arith.subi %1, %c1_i64 : i64
        llvm.store %3, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
      }
    }
    llvm.return
  }
  llvm.func internal @fn.describe(%arg0: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c0_i64 = arith.constant 0 : i64
    %c40_i64 = arith.constant 40 : i64
    %0 = llvm.call @runtime.u64_to_str(%arg0) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %1 = llvm.extractvalue %0[0] : !llvm.struct<(ptr, ptr, i64)> 
    %2 = llvm.extractvalue %0[1] : !llvm.struct<(ptr, ptr, i64)> 
    %3 = llvm.extractvalue %0[2] : !llvm.struct<(ptr, ptr, i64)> 
    %4 = llvm.mlir.addressof @statics : !llvm.ptr
    %5 = llvm.getelementptr %4[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.mlir.addressof @statics : !llvm.ptr
    %7 = llvm.call @str.concat(%5, %6, %c40_i64, %1, %2, %3) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %8 = llvm.extractvalue %7[0] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.extractvalue %7[1] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.extractvalue %7[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @release.str(%1, %2, %3, %c0_i64) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %11 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %12 = llvm.insertvalue %8, %11[0] : !llvm.struct<(ptr, ptr, i64)> 
    %13 = llvm.insertvalue %9, %12[1] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.insertvalue %10, %13[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %14 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.mlir.global internal @value.fn.divisor("\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func internal @import.lldiv(%arg0: i64, %arg1: i64) -> !llvm.struct<(i64, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c1_i64_0 = arith.constant 1 : i64
    %1 = llvm.alloca %c1_i64_0 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c1_i64_1 = arith.constant 1 : i64
    %2 = llvm.alloca %c1_i64_1 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c1_i64_2 = arith.constant 1 : i64
    %3 = llvm.alloca %c1_i64_2 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg0, %2 {alignment = 8 : i64} : i64, !llvm.ptr
    %4 = llvm.load %2 {alignment = 8 : i64} : !llvm.ptr -> i64
    llvm.store %arg1, %1 {alignment = 8 : i64} : i64, !llvm.ptr
    %5 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> i64
    %6 = llvm.call @lldiv(%4, %5) : (i64, i64) -> !llvm.struct<(i64, i64)>
    %7 = llvm.extractvalue %6[0] : !llvm.struct<(i64, i64)> 
    %8 = llvm.extractvalue %6[1] : !llvm.struct<(i64, i64)> 
    llvm.store %7, %0 {alignment = 8 : i64} : i64, !llvm.ptr
    %9 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %8, %9 {alignment = 8 : i64} : i64, !llvm.ptr
    %10 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> i64
    %11 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %12 = llvm.load %11 {alignment = 8 : i64} : !llvm.ptr -> i64
    %13 = llvm.mlir.poison : !llvm.struct<(i64, i64)>
    %14 = llvm.insertvalue %10, %13[0] : !llvm.struct<(i64, i64)> 
    %15 = llvm.insertvalue %12, %14[1] : !llvm.struct<(i64, i64)> 
    llvm.return %15 : !llvm.struct<(i64, i64)>
  }
  llvm.func internal @fn.main() attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c40_i64 = arith.constant 40 : i64
    %c100_i64 = arith.constant 100 : i64
    %0 = llvm.mlir.addressof @value.fn.divisor : !llvm.ptr
    %1 = llvm.load %0 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
    %2 = llvm.call @import.lldiv(%c100_i64, %1) : (i64, i64) -> !llvm.struct<(i64, i64)>
    %3 = llvm.extractvalue %2[0] : !llvm.struct<(i64, i64)> 
    %4 = llvm.extractvalue %2[1] : !llvm.struct<(i64, i64)> 
    %5 = llvm.call @runtime.u64_to_str(%3) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %6 = llvm.extractvalue %5[0] : !llvm.struct<(ptr, ptr, i64)> 
    %7 = llvm.extractvalue %5[1] : !llvm.struct<(ptr, ptr, i64)> 
    %8 = llvm.extractvalue %5[2] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.mlir.addressof @statics : !llvm.ptr
    %10 = llvm.getelementptr %9[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.mlir.addressof @statics : !llvm.ptr
    %12 = llvm.call @str.concat(%10, %11, %c40_i64, %6, %7, %8) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %13 = llvm.extractvalue %12[0] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.extractvalue %12[1] : !llvm.struct<(ptr, ptr, i64)> 
    %15 = llvm.extractvalue %12[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%13, %14, %15) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@H\00\00\00\00\00\00\00 \00\00\00\00\00\00\00H\00\00\00\00\00\00\00 goes into one hundred this many times: ") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.mlir.global internal @statics.relocations("\08\00\00\00\10\00\00\00\18\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_relocate(!llvm.ptr, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @program(%arg0: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c0_i32 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %c3_i64 = arith.constant 3 : i64
    %0 = llvm.load %arg0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %3 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 8 : i64} : !llvm.ptr -> i64
    %5 = llvm.mlir.addressof @statics : !llvm.ptr
    %6 = llvm.mlir.addressof @statics.relocations : !llvm.ptr
    llvm.call @terrace_relocate(%5, %6, %c3_i64) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %7 = llvm.call @fn.divisor() : () -> i64
    %8 = llvm.mlir.addressof @value.fn.divisor : !llvm.ptr
    llvm.store %7, %8 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : i64, !llvm.ptr
    llvm.call @fn.main() : () -> ()
    llvm.return %c0_i32 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.mlir.addressof @program : !llvm.ptr
    %1 = llvm.call @terrace_start(%arg0, %arg1, %0, %c1_i64) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %1 : i32
  }
  llvm.func @lldiv(i64, i64) -> !llvm.struct<(i64, i64)> attributes {no_unwind}
  llvm.func @numbers_describe(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.sret = !llvm.array<24 x i8>}, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg1, %0 {alignment = 8 : i64} : i64, !llvm.ptr
    %1 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> i64
    %2 = llvm.call @fn.describe(%1) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %3 = llvm.extractvalue %2[0] : !llvm.struct<(ptr, ptr, i64)> 
    %4 = llvm.extractvalue %2[1] : !llvm.struct<(ptr, ptr, i64)> 
    %5 = llvm.extractvalue %2[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.store %3, %arg0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %6 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %4, %6 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %7 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %5, %7 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return
  }
}
