#tbaa_root = #llvm.tbaa_root<id = "terrace">
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "BufferHeader", members = {<#tbaa_root, 0>}>
#tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "Elements.str", members = {<#tbaa_root, 0>}>
#tbaa_type_desc2 = #llvm.tbaa_type_desc<id = "Allocator", members = {<#tbaa_root, 0>}>
#tbaa_type_desc3 = #llvm.tbaa_type_desc<id = "Globals", members = {<#tbaa_root, 0>}>
#tbaa_type_desc4 = #llvm.tbaa_type_desc<id = "Elements.Closure.3", members = {<#tbaa_root, 0>}>
#tbaa_type_desc5 = #llvm.tbaa_type_desc<id = "Cell", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#tbaa_tag1 = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc1, offset = 0>
#tbaa_tag2 = #llvm.tbaa_tag<base_type = #tbaa_type_desc2, access_type = #tbaa_type_desc2, offset = 0>
#tbaa_tag3 = #llvm.tbaa_tag<base_type = #tbaa_type_desc3, access_type = #tbaa_type_desc3, offset = 0>
#tbaa_tag4 = #llvm.tbaa_tag<base_type = #tbaa_type_desc4, access_type = #tbaa_type_desc4, offset = 0>
#tbaa_tag5 = #llvm.tbaa_tag<base_type = #tbaa_type_desc5, access_type = #tbaa_type_desc5, offset = 0>
#tbaa_type_desc6 = #llvm.tbaa_type_desc<id = "CellHead", members = {<#tbaa_type_desc5, 0>}>
#tbaa_type_desc7 = #llvm.tbaa_type_desc<id = "CellBody", members = {<#tbaa_type_desc5, 0>}>
#tbaa_tag6 = #llvm.tbaa_tag<base_type = #tbaa_type_desc6, access_type = #tbaa_type_desc6, offset = 0>
#tbaa_tag7 = #llvm.tbaa_tag<base_type = #tbaa_type_desc7, access_type = #tbaa_type_desc7, offset = 0>
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", terrace.after = "emit-mlir", terrace.stage = "mlir", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,allocator=pool,aggregates=flat,loops=top,arrays=parallel", terrace.target = "x86_64-pc-linux-gnu", terrace.version = "1"} {
  llvm.func @terrace_fault(i64) attributes {no_unwind, passthrough = ["noreturn", "cold"]}
  llvm.func internal @retain.str(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = arith.cmpi sge, %arg2, %c0_i64 : i64
    scf.if %0 {
      %1 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
      %2 = arith.addi %1, %c1_i64 : i64
      llvm.store %2, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    }
    llvm.return
  }
  llvm.func internal @retain.each.str(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = scf.while (%arg2 = %c0_i64) : (i64) -> i64 {
      %1 = arith.cmpi ult, %arg2, %arg1 : i64
      scf.condition(%1) %arg2 : i64
    } do {
    ^bb0(%arg2: i64):
      %1 = llvm.getelementptr %arg0[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
      %2 = llvm.load %1 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
      %3 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
      %4 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
      %5 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
      %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
      llvm.call @retain.str(%2, %4, %6) : (!llvm.ptr, !llvm.ptr, i64) -> ()
      %7 = arith.addi %arg2, %c1_i64 : i64
      scf.yield %7 : i64
    }
    llvm.return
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
  llvm.func internal @release.each.str(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = scf.while (%arg3 = %c0_i64) : (i64) -> i64 {
      %1 = arith.cmpi ult, %arg3, %arg1 : i64
      scf.condition(%1) %arg3 : i64
    } do {
    ^bb0(%arg3: i64):
      %1 = llvm.getelementptr %arg0[%arg3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
      %2 = llvm.load %1 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
      %3 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
      %4 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
      %5 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
      %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
      llvm.call @release.str(%2, %4, %6, %arg2) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
      %7 = arith.addi %arg3, %c1_i64 : i64
      scf.yield %7 : i64
    }
    llvm.return
  }
  llvm.func @terrace_defer(!llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal @free.buffer.str(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c24_i64 = arith.constant 24 : i64
    %c1_i64 = arith.constant 1 : i64
    %true = arith.constant true
    %c256_i64 = arith.constant 256 : i64
    %0 = arith.cmpi ult, %arg1, %c256_i64 : i64
    %1 = llvm.intr.expect %0, %true : i1
    scf.if %1 {
      %2 = arith.addi %arg1, %c1_i64 : i64
      %3 = llvm.mlir.addressof @retain.each.str : !llvm.ptr
      %4 = llvm.mlir.addressof @release.each.str : !llvm.ptr
      llvm.call @terrace_buffer_free(%arg0, %c24_i64, %4, %2) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    } else {
      %2 = llvm.mlir.addressof @free.buffer.str : !llvm.ptr
      llvm.call @terrace_defer(%2, %arg0) : (!llvm.ptr, !llvm.ptr) -> ()
    }
    llvm.return
  }
  llvm.func internal @release.list.0(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %1 = arith.cmpi eq, %0, %c1_i64 : i64
    scf.if %1 {
      llvm.call @free.buffer.str(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
    } else {
      %2 = arith.subi %0, %c1_i64 : i64
      llvm.store %2, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    }
    llvm.return
  }
  llvm.mlir.global external @terrace_region() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<16 x i8>
  llvm.mlir.global internal @value.fn.steps("\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_region_unwind(!llvm.ptr) attributes {no_unwind, passthrough = []}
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
  llvm.func internal @fn.main(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c-9151314442816847872_i64 = arith.constant -9151314442816847872 : i64
    %c10_i64 = arith.constant 10 : i64
    %c-8863084066665136128_i64 = arith.constant -8863084066665136128 : i64
    %0 = llvm.mlir.zero : !llvm.ptr
    %c139123908896_i64 = arith.constant 139123908896 : i64
    %c31_i64 = arith.constant 31 : i64
    %true = arith.constant true
    %c16_i64 = arith.constant 16 : i64
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c0_i32 = arith.constant 0 : i32
    %c100_i64 = arith.constant 100 : i64
    %1 = "llvm.intr.uadd.with.overflow"(%arg2, %c100_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %2 = llvm.extractvalue %1[0] : !llvm.struct<(i64, i1)> 
    %3 = llvm.extractvalue %1[1] : !llvm.struct<(i64, i1)> 
    scf.if %3 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    %4 = "llvm.intr.umul.with.overflow"(%2, %c100_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %5 = llvm.extractvalue %4[0] : !llvm.struct<(i64, i1)> 
    %6 = llvm.extractvalue %4[1] : !llvm.struct<(i64, i1)> 
    scf.if %6 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    llvm.call @release.list.0(%arg0, %arg1, %arg2, %c0_i64) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %7 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %8 = llvm.load %7 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.ptrtoint %8 : !llvm.ptr to i64
    %10 = llvm.call @fn.build_in_region(%5) : (i64) -> !llvm.ptr
    %11 = llvm.call @fn.sum_borrowing(%10) : (!llvm.ptr) -> i64
    %12 = llvm.mlir.addressof @value.fn.steps : !llvm.ptr
    %13 = llvm.load %12 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> !llvm.ptr
    %14 = llvm.getelementptr %12[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %15 = llvm.load %14 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> !llvm.ptr
    %16 = llvm.getelementptr %12[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %17 = llvm.load %16 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> i64
    %18 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %19 = llvm.getelementptr %18[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %20 = llvm.load %19 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %21 = llvm.ptrtoint %20 : !llvm.ptr to i64
    %22 = arith.shrui %21, %c16_i64 : i64
    %23 = arith.shrui %9, %c16_i64 : i64
    %24 = arith.cmpi eq, %22, %23 : i64
    %25 = llvm.inttoptr %9 : i64 to !llvm.ptr
    scf.if %24 {
      llvm.store %25, %18 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    } else {
      llvm.call @terrace_region_unwind(%25) : (!llvm.ptr) -> ()
    }
    %26 = llvm.call @fn.build(%2) : (i64) -> !llvm.ptr
    %27:3 = scf.while (%arg3 = %c0_i64, %arg4 = %26) : (i64, !llvm.ptr) -> (i64, !llvm.ptr, i1) {
      %58 = arith.cmpi uge, %arg3, %17 : i64
      %59 = arith.xori %58, %true : i1
      scf.condition(%59) %arg3, %arg4, %58 : i64, !llvm.ptr, i1
    } do {
    ^bb0(%arg3: i64, %arg4: !llvm.ptr, %arg5: i1):
      %58 = llvm.getelementptr %13[%arg3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
      %59 = llvm.load %58 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> i8
      %60 = llvm.call @fn.transform(%arg4, %59) : (!llvm.ptr, i8) -> !llvm.ptr
      %61 = arith.addi %arg3, %c1_i64 : i64
      scf.yield %61, %60 : i64, !llvm.ptr
    }
    %28 = llvm.call @fn.sum_borrowing(%27#1) : (!llvm.ptr) -> i64
    %29 = llvm.mlir.addressof @statics : !llvm.ptr
    %30 = llvm.getelementptr %29[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %31 = llvm.mlir.addressof @statics : !llvm.ptr
    %32 = llvm.call @runtime.u64_to_str(%11) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %33 = llvm.extractvalue %32[0] : !llvm.struct<(ptr, ptr, i64)> 
    %34 = llvm.extractvalue %32[1] : !llvm.struct<(ptr, ptr, i64)> 
    %35 = llvm.extractvalue %32[2] : !llvm.struct<(ptr, ptr, i64)> 
    %36 = llvm.call @str.concat(%30, %31, %c31_i64, %33, %34, %35) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %37 = llvm.extractvalue %36[0] : !llvm.struct<(ptr, ptr, i64)> 
    %38 = llvm.extractvalue %36[1] : !llvm.struct<(ptr, ptr, i64)> 
    %39 = llvm.extractvalue %36[2] : !llvm.struct<(ptr, ptr, i64)> 
    %40 = llvm.inttoptr %c139123908896_i64 : i64 to !llvm.ptr
    %41 = llvm.call @str.concat(%37, %38, %39, %40, %0, %c-8863084066665136128_i64) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %42 = llvm.extractvalue %41[0] : !llvm.struct<(ptr, ptr, i64)> 
    %43 = llvm.extractvalue %41[1] : !llvm.struct<(ptr, ptr, i64)> 
    %44 = llvm.extractvalue %41[2] : !llvm.struct<(ptr, ptr, i64)> 
    %45 = llvm.call @runtime.u64_to_str(%28) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %46 = llvm.extractvalue %45[0] : !llvm.struct<(ptr, ptr, i64)> 
    %47 = llvm.extractvalue %45[1] : !llvm.struct<(ptr, ptr, i64)> 
    %48 = llvm.extractvalue %45[2] : !llvm.struct<(ptr, ptr, i64)> 
    %49 = llvm.call @str.concat(%42, %43, %44, %46, %47, %48) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %50 = llvm.extractvalue %49[0] : !llvm.struct<(ptr, ptr, i64)> 
    %51 = llvm.extractvalue %49[1] : !llvm.struct<(ptr, ptr, i64)> 
    %52 = llvm.extractvalue %49[2] : !llvm.struct<(ptr, ptr, i64)> 
    %53 = llvm.inttoptr %c10_i64 : i64 to !llvm.ptr
    %54 = llvm.call @str.concat(%50, %51, %52, %53, %0, %c-9151314442816847872_i64) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %55 = llvm.extractvalue %54[0] : !llvm.struct<(ptr, ptr, i64)> 
    %56 = llvm.extractvalue %54[1] : !llvm.struct<(ptr, ptr, i64)> 
    %57 = llvm.extractvalue %54[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%55, %56, %57) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %c0_i32 : i32
  }
  llvm.func internal @fn.build(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.call @fn.build_into(%arg0, %0, %0) : (i64, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %1 : !llvm.ptr
  }
  llvm.func internal @fn.transform(%arg0: !llvm.ptr, %arg1: i8) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.call @fn.transform_into(%arg0, %arg1, %0, %0) : (!llvm.ptr, i8, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %1 : !llvm.ptr
  }
  llvm.func @terrace_list_allocate(!llvm.ptr, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @list.allocate(%arg0: i64, %arg1: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_list_allocate(%0, %arg0, %arg1) : (!llvm.ptr, i64, i64) -> ()
    %1 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.return %2 : !llvm.ptr
  }
  llvm.func internal @fn.steps() -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c2_i64 = arith.constant 2 : i64
    %c1_i8 = arith.constant 1 : i8
    %c0_i8 = arith.constant 0 : i8
    %0 = llvm.mlir.undef : i8
    %1 = llvm.call @list.allocate(%c2_i64, %c1_i64) : (i64, i64) -> !llvm.ptr
    %2 = llvm.getelementptr %1[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.getelementptr %2[%c0_i64] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    llvm.store %c0_i8, %3 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : i8, !llvm.ptr
    %4 = arith.addi %c0_i64, %c1_i64 : i64
    %5 = llvm.getelementptr %2[%4] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    llvm.store %c1_i8, %5 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : i8, !llvm.ptr
    %6 = arith.addi %4, %c1_i64 : i64
    %7 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %8 = llvm.insertvalue %2, %7[0] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.insertvalue %1, %8[1] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.insertvalue %6, %9[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %10 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func internal @fn.sum_borrowing(%arg0: !llvm.ptr) -> i64 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %c0_i64 = arith.constant 0 : i64
    %1 = llvm.icmp "ne" %arg0, %0 : !llvm.ptr
    cf.cond_br %1, ^bb2, ^bb1
  ^bb1:  // pred: ^bb0
    llvm.return %c0_i64 : i64
  ^bb2:  // pred: ^bb0
    %2 = llvm.load %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %3 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.icmp "ne" %4, %0 : !llvm.ptr
    cf.cond_br %5, ^bb4, ^bb3
  ^bb3:  // pred: ^bb2
    cf.br ^bb5(%c0_i64 : i64)
  ^bb4:  // pred: ^bb2
    %6 = llvm.load %4 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %7 = llvm.getelementptr %4[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.icmp "ne" %8, %0 : !llvm.ptr
    cf.cond_br %9, ^bb7, ^bb6
  ^bb5(%10: i64):  // 2 preds: ^bb3, ^bb8
    %11 = "llvm.intr.uadd.with.overflow"(%2, %10) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %12 = llvm.extractvalue %11[0] : !llvm.struct<(i64, i1)> 
    %13 = llvm.extractvalue %11[1] : !llvm.struct<(i64, i1)> 
    scf.if %13 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    llvm.return %12 : i64
  ^bb6:  // pred: ^bb4
    cf.br ^bb8(%c0_i64 : i64)
  ^bb7:  // pred: ^bb4
    cf.br ^bb9
  ^bb8(%14: i64):  // 2 preds: ^bb6, ^bb10
    %15 = "llvm.intr.uadd.with.overflow"(%6, %14) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %16 = llvm.extractvalue %15[0] : !llvm.struct<(i64, i1)> 
    %17 = llvm.extractvalue %15[1] : !llvm.struct<(i64, i1)> 
    scf.if %17 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    cf.br ^bb5(%16 : i64)
  ^bb9:  // pred: ^bb7
    %18 = llvm.call @fn.sum_borrowing(%8) : (!llvm.ptr) -> i64
    cf.br ^bb10(%18 : i64)
  ^bb10(%19: i64):  // pred: ^bb9
    cf.br ^bb8(%19 : i64)
  }
  llvm.mlir.global external @terrace_classes() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<4160 x i8>
  llvm.func @terrace_pool_refill(i64) -> !llvm.ptr attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @pool.refill(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.call @terrace_pool_refill(%arg0) : (i64) -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func internal @pool.allocate.16() -> !llvm.ptr attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c16_i64 = arith.constant 16 : i64
    %true = arith.constant true
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.mlir.addressof @terrace_classes : !llvm.ptr
    %2 = llvm.getelementptr %1[128] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.icmp "ne" %3, %0 : !llvm.ptr
    %5 = scf.if %4 -> (!llvm.ptr) {
      %6 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> !llvm.ptr
      llvm.store %6, %2 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
      scf.yield %3 : !llvm.ptr
    } else {
      %6 = llvm.getelementptr %2[8] : (!llvm.ptr) -> !llvm.ptr, i8
      %7 = llvm.load %6 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
      %8 = llvm.getelementptr %2[16] : (!llvm.ptr) -> !llvm.ptr, i8
      %9 = llvm.load %8 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
      %10 = llvm.icmp "ne" %7, %9 : !llvm.ptr
      %11 = llvm.intr.expect %10, %true : i1
      %12 = scf.if %11 -> (!llvm.ptr) {
        %13 = llvm.getelementptr %7[16] : (!llvm.ptr) -> !llvm.ptr, i8
        %14 = llvm.getelementptr %2[8] : (!llvm.ptr) -> !llvm.ptr, i8
        llvm.store %13, %14 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
        scf.yield %7 : !llvm.ptr
      } else {
        %13 = llvm.call preserve_mostcc @pool.refill(%c16_i64) : (i64) -> !llvm.ptr
        scf.yield %13 : !llvm.ptr
      }
      scf.yield %12 : !llvm.ptr
    }
    llvm.return %5 : !llvm.ptr
  }
  llvm.func internal @fn.build_into(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.undef : !llvm.ptr
    %1 = llvm.mlir.zero : !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    cf.br ^bb1(%arg0, %arg1, %arg2 : i64, !llvm.ptr, !llvm.ptr)
  ^bb1(%2: i64, %3: !llvm.ptr, %4: !llvm.ptr):  // 2 preds: ^bb0, ^bb3
    %5 = arith.cmpi eq, %2, %c0_i64 : i64
    cf.cond_br %5, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    llvm.store %1, %4 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %6 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %6 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %7 = "llvm.intr.usub.with.overflow"(%2, %c1_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %8 = llvm.extractvalue %7[0] : !llvm.struct<(i64, i1)> 
    %9 = llvm.extractvalue %7[1] : !llvm.struct<(i64, i1)> 
    scf.if %9 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    %10 = llvm.call @pool.allocate.16() : () -> !llvm.ptr
    llvm.store %2, %10 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %11 = llvm.getelementptr %10[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %0, %11 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %10, %4 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %12 = llvm.getelementptr %10[8] : (!llvm.ptr) -> !llvm.ptr, i8
    cf.br ^bb1(%8, %3, %12 : i64, !llvm.ptr, !llvm.ptr)
  }
  llvm.func @terrace_pool_offer(!llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @pool.offer(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    llvm.call @terrace_pool_offer(%arg0, %arg1) : (!llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @pool.free.16(%arg0: !llvm.ptr) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %false = arith.constant false
    %0 = llvm.mlir.zero : !llvm.ptr
    %c1_i32 = arith.constant 1 : i32
    %c511_i64 = arith.constant 511 : i64
    %c-33554432_i64 = arith.constant -33554432 : i64
    %c16_i64 = arith.constant 16 : i64
    %1 = llvm.mlir.addressof @terrace_classes : !llvm.ptr
    %2 = llvm.getelementptr %1[128] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.ptrtoint %arg0 : !llvm.ptr to i64
    %4 = arith.shrui %3, %c16_i64 : i64
    %5 = llvm.getelementptr %2[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %7 = arith.cmpi eq, %4, %6 : i64
    scf.if %7 {
      %8 = llvm.load %2 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
      llvm.store %8, %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr, !llvm.ptr
      llvm.store %arg0, %2 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    } else {
      %8 = llvm.intr.ptrmask %arg0, %c-33554432_i64 : (!llvm.ptr, i64) -> !llvm.ptr
      %9 = arith.andi %4, %c511_i64 : i64
      %10 = llvm.getelementptr %8[%9] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<16 x i8>
      %11 = llvm.load %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
      llvm.store %11, %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr, !llvm.ptr
      llvm.store %arg0, %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
      %12 = llvm.getelementptr %10[8] : (!llvm.ptr) -> !llvm.ptr, i8
      %13 = llvm.load %12 {alignment = 4 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i32
      %14 = arith.subi %13, %c1_i32 : i32
      %15 = llvm.getelementptr %10[8] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %14, %15 {alignment = 4 : i64, tbaa = [#tbaa_tag2]} : i32, !llvm.ptr
      %16 = llvm.icmp "eq" %11, %0 : !llvm.ptr
      %17 = llvm.intr.expect %16, %false : i1
      scf.if %17 {
        llvm.call preserve_mostcc @pool.offer(%arg0, %c16_i64) : (!llvm.ptr, i64) -> ()
      }
    }
    llvm.return
  }
  llvm.func internal @free.Chain.4(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %false = arith.constant false
    %0 = llvm.mlir.zero : !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %true = arith.constant true
    %c256_i64 = arith.constant 256 : i64
    %1 = arith.cmpi ult, %arg1, %c256_i64 : i64
    %2 = llvm.intr.expect %1, %true : i1
    scf.if %2 {
      %3 = arith.addi %arg1, %c1_i64 : i64
      %4 = scf.while (%arg2 = %arg0) : (!llvm.ptr) -> !llvm.ptr {
        %5 = llvm.icmp "ne" %arg2, %0 : !llvm.ptr
        %6 = llvm.getelementptr %arg2[8] : (!llvm.ptr) -> !llvm.ptr, i8
        %7 = llvm.load %6 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
        llvm.call @pool.free.16(%arg2) : (!llvm.ptr) -> ()
        %8 = llvm.inttoptr %c1_i64 : i64 to !llvm.ptr
        %9 = llvm.icmp "uge" %7, %8 : !llvm.ptr
        %10 = scf.if %9 -> (i1) {
          scf.yield %true : i1
        } else {
          scf.yield %false : i1
        }
        scf.condition(%10) %7 : !llvm.ptr
      } do {
      ^bb0(%arg2: !llvm.ptr):
        scf.yield %arg2 : !llvm.ptr
      }
    } else {
      %3 = llvm.mlir.addressof @free.Chain.4 : !llvm.ptr
      llvm.call @terrace_defer(%3, %arg0) : (!llvm.ptr, !llvm.ptr) -> ()
    }
    llvm.return
  }
  llvm.func internal @release.Chain.4(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.inttoptr %c1_i64 : i64 to !llvm.ptr
    %1 = llvm.icmp "uge" %arg0, %0 : !llvm.ptr
    scf.if %1 {
      llvm.call @free.Chain.4(%arg0, %arg1) : (!llvm.ptr, i64) -> ()
    } else {
    }
    llvm.return
  }
  llvm.func internal @fn.transform_into(%arg0: !llvm.ptr, %arg1: i8, %arg2: !llvm.ptr, %arg3: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.undef : !llvm.ptr
    %c0_i8 = arith.constant 0 : i8
    %c0_i64 = arith.constant 0 : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    %c2_i64 = arith.constant 2 : i64
    %c1_i64 = arith.constant 1 : i64
    cf.br ^bb1(%arg0, %arg1, %arg2, %arg3 : !llvm.ptr, i8, !llvm.ptr, !llvm.ptr)
  ^bb1(%2: !llvm.ptr, %3: i8, %4: !llvm.ptr, %5: !llvm.ptr):  // 2 preds: ^bb0, ^bb3
    %6 = llvm.icmp "ne" %2, %1 : !llvm.ptr
    cf.cond_br %6, ^bb3, ^bb2
  ^bb2:  // pred: ^bb1
    llvm.call @release.Chain.4(%2, %c0_i64) : (!llvm.ptr, i64) -> ()
    llvm.store %1, %5 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %7 = llvm.load %4 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %7 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %8 = llvm.load %2 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %9 = llvm.getelementptr %2[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %11 = arith.cmpi eq, %3, %c0_i8 : i8
    %12 = scf.if %11 -> (i64) {
      %17 = "llvm.intr.uadd.with.overflow"(%8, %c1_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
      %18 = llvm.extractvalue %17[0] : !llvm.struct<(i64, i1)> 
      %19 = llvm.extractvalue %17[1] : !llvm.struct<(i64, i1)> 
      scf.if %19 {
        llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
      }
      scf.yield %18 : i64
    } else {
      %17 = "llvm.intr.umul.with.overflow"(%8, %c2_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
      %18 = llvm.extractvalue %17[0] : !llvm.struct<(i64, i1)> 
      %19 = llvm.extractvalue %17[1] : !llvm.struct<(i64, i1)> 
      scf.if %19 {
        llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
      }
      scf.yield %18 : i64
    }
    %13 = llvm.icmp "ne" %2, %1 : !llvm.ptr
    %14 = scf.if %13 -> (!llvm.ptr) {
      scf.yield %2 : !llvm.ptr
    } else {
      %17 = llvm.call @pool.allocate.16() : () -> !llvm.ptr
      scf.yield %17 : !llvm.ptr
    }
    llvm.store %12, %14 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %15 = llvm.getelementptr %14[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %0, %15 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %14, %5 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %16 = llvm.getelementptr %14[8] : (!llvm.ptr) -> !llvm.ptr, i8
    cf.br ^bb1(%10, %3, %4, %16 : !llvm.ptr, i8, !llvm.ptr, !llvm.ptr)
  }
  llvm.func internal @fn.build_in_region(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.call @fn.build_into_in_region(%arg0, %0, %0) : (i64, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %1 : !llvm.ptr
  }
  llvm.func @terrace_region_grow() -> !llvm.ptr attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @region.grow() -> !llvm.ptr attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.call @terrace_region_grow() : () -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func internal @fn.build_into_in_region(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %true = arith.constant true
    %0 = llvm.mlir.undef : !llvm.ptr
    %1 = llvm.mlir.zero : !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    cf.br ^bb1(%arg0, %arg1, %arg2 : i64, !llvm.ptr, !llvm.ptr)
  ^bb1(%2: i64, %3: !llvm.ptr, %4: !llvm.ptr):  // 2 preds: ^bb0, ^bb3
    %5 = arith.cmpi eq, %2, %c0_i64 : i64
    cf.cond_br %5, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    llvm.store %1, %4 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %6 = llvm.load %3 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %6 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %7 = "llvm.intr.usub.with.overflow"(%2, %c1_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %8 = llvm.extractvalue %7[0] : !llvm.struct<(i64, i1)> 
    %9 = llvm.extractvalue %7[1] : !llvm.struct<(i64, i1)> 
    scf.if %9 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    %10 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %11 = llvm.load %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %12 = llvm.getelementptr %11[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %13 = llvm.getelementptr %10[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %14 = llvm.load %13 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %15 = llvm.icmp "ule" %12, %14 : !llvm.ptr
    %16 = llvm.intr.expect %15, %true : i1
    %17 = scf.if %16 -> (!llvm.ptr) {
      scf.yield %11 : !llvm.ptr
    } else {
      %21 = llvm.call preserve_mostcc @region.grow() : () -> !llvm.ptr
      scf.yield %21 : !llvm.ptr
    }
    %18 = llvm.getelementptr %17[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %18, %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.store %2, %17 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %19 = llvm.getelementptr %17[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %0, %19 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %17, %4 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %20 = llvm.getelementptr %17[8] : (!llvm.ptr) -> !llvm.ptr, i8
    cf.br ^bb1(%8, %3, %20 : i64, !llvm.ptr, !llvm.ptr)
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@?\00\00\00\00\00\00\00 \00\00\00\00\00\00\00?\00\00\00\00\00\00\00the sums of the two chains are \00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.mlir.global internal @statics.relocations("\08\00\00\00\10\00\00\00\18\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_relocate(!llvm.ptr, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @program(%arg0: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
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
    %7 = llvm.call @fn.steps() : () -> !llvm.struct<(ptr, ptr, i64)>
    %8 = llvm.extractvalue %7[0] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.extractvalue %7[1] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.extractvalue %7[2] : !llvm.struct<(ptr, ptr, i64)> 
    %11 = llvm.mlir.addressof @value.fn.steps : !llvm.ptr
    llvm.store %8, %11 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr, !llvm.ptr
    %12 = llvm.getelementptr %11[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %9, %12 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr, !llvm.ptr
    %13 = llvm.getelementptr %11[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %10, %13 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : i64, !llvm.ptr
    %14 = llvm.call @fn.main(%0, %2, %4) : (!llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %14 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.mlir.addressof @program : !llvm.ptr
    %1 = llvm.call @terrace_start(%arg0, %arg1, %0, %c1_i64) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %1 : i32
  }
}
