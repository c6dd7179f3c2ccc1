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
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", terrace.after = "convert-to-llvm", terrace.stage = "llvm", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,allocator=pool,aggregates=flat,loops=top,arrays=parallel", terrace.target = "x86_64-pc-linux-gnu", terrace.version = "1"} {
  llvm.func @terrace_fault(i64) attributes {no_unwind, passthrough = ["noreturn", "cold"]}
  llvm.func internal @retain.str(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.icmp "sge" %arg2, %1 : i64
    llvm.cond_br %2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %3 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %4 = llvm.add %3, %0 : i64
    llvm.store %4, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    llvm.return
  }
  llvm.func internal @retain.each.str(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.br ^bb1(%1 : i64)
  ^bb1(%2: i64):  // 2 preds: ^bb0, ^bb2
    %3 = llvm.icmp "ult" %2, %arg1 : i64
    llvm.cond_br %3, ^bb2(%2 : i64), ^bb3
  ^bb2(%4: i64):  // pred: ^bb1
    %5 = llvm.getelementptr %arg0[%4] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %5[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.getelementptr %5[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
    llvm.call @retain.str(%6, %8, %10) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %11 = llvm.add %4, %0 : i64
    llvm.br ^bb1(%11 : i64)
  ^bb3:  // pred: ^bb1
    llvm.return
  }
  llvm.func @terrace_buffer_free(!llvm.ptr, i64, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @free.buffer.i8(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.add %arg1, %1 : i64
    llvm.call @terrace_buffer_free(%arg0, %1, %0, %2) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @release.str(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.icmp "sge" %arg2, %1 : i64
    llvm.cond_br %2, ^bb1, ^bb5
  ^bb1:  // pred: ^bb0
    %3 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %4 = llvm.icmp "eq" %3, %0 : i64
    llvm.cond_br %4, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    llvm.call @free.buffer.i8(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
    llvm.br ^bb4
  ^bb3:  // pred: ^bb1
    %5 = llvm.sub %3, %0 : i64
    llvm.store %5, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.br ^bb4
  ^bb4:  // 2 preds: ^bb2, ^bb3
    llvm.br ^bb5
  ^bb5:  // 2 preds: ^bb0, ^bb4
    llvm.return
  }
  llvm.func internal @release.each.str(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    llvm.br ^bb1(%1 : i64)
  ^bb1(%2: i64):  // 2 preds: ^bb0, ^bb2
    %3 = llvm.icmp "ult" %2, %arg1 : i64
    llvm.cond_br %3, ^bb2(%2 : i64), ^bb3
  ^bb2(%4: i64):  // pred: ^bb1
    %5 = llvm.getelementptr %arg0[%4] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %5[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.getelementptr %5[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
    llvm.call @release.str(%6, %8, %10, %arg2) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %11 = llvm.add %4, %0 : i64
    llvm.br ^bb1(%11 : i64)
  ^bb3:  // pred: ^bb1
    llvm.return
  }
  llvm.func @terrace_defer(!llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal @free.buffer.str(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(24 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.constant(true) : i1
    %3 = llvm.mlir.constant(256 : i64) : i64
    %4 = llvm.icmp "ult" %arg1, %3 : i64
    %5 = llvm.intr.expect %4, %2 : i1
    llvm.cond_br %5, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %6 = llvm.add %arg1, %1 : i64
    %7 = llvm.mlir.addressof @retain.each.str : !llvm.ptr
    %8 = llvm.mlir.addressof @release.each.str : !llvm.ptr
    llvm.call @terrace_buffer_free(%arg0, %0, %8, %6) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    llvm.br ^bb3
  ^bb2:  // pred: ^bb0
    %9 = llvm.mlir.addressof @free.buffer.str : !llvm.ptr
    llvm.call @terrace_defer(%9, %arg0) : (!llvm.ptr, !llvm.ptr) -> ()
    llvm.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.return
  }
  llvm.func internal @release.list.0(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %2 = llvm.icmp "eq" %1, %0 : i64
    llvm.cond_br %2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    llvm.call @free.buffer.str(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
    llvm.br ^bb3
  ^bb2:  // pred: ^bb0
    %3 = llvm.sub %1, %0 : i64
    llvm.store %3, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.return
  }
  llvm.mlir.global external @terrace_region() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<16 x i8>
  llvm.mlir.global internal @value.fn.steps("\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_region_unwind(!llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func @terrace_u64_to_str(!llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.u64_to_str(%arg0: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_u64_to_str(%1, %arg0) : (!llvm.ptr, i64) -> ()
    %2 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %3 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> i64
    %7 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %8 = llvm.insertvalue %2, %7[0] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.insertvalue %4, %8[1] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.insertvalue %6, %9[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %10 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func @terrace_str_concat(!llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @str.concat.long(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr, %arg5: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.alloca %2 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg3, %3 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %4 = llvm.getelementptr %3[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg4, %4 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %5 = llvm.getelementptr %3[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg5, %5 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.store %arg0, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %6 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %6 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %7 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %7 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_str_concat(%1, %3) : (!llvm.ptr, !llvm.ptr) -> ()
    %8 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %11 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %12 = llvm.load %11 {alignment = 8 : i64} : !llvm.ptr -> i64
    %13 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %14 = llvm.insertvalue %8, %13[0] : !llvm.struct<(ptr, ptr, i64)> 
    %15 = llvm.insertvalue %10, %14[1] : !llvm.struct<(ptr, ptr, i64)> 
    %16 = llvm.insertvalue %12, %15[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %16 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func internal @str.concat(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr, %arg5: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(false) : i1
    %2 = llvm.mlir.constant(16 : i64) : i64
    %3 = llvm.mlir.constant(8 : i64) : i64
    %4 = llvm.mlir.constant(72057594037927935 : i64) : i64
    %5 = llvm.mlir.constant(3 : i64) : i64
    %6 = llvm.mlir.constant(23 : i64) : i64
    %7 = llvm.mlir.constant(0 : i64) : i64
    %8 = llvm.mlir.constant(128 : i64) : i64
    %9 = llvm.mlir.constant(56 : i64) : i64
    %10 = llvm.lshr %arg2, %9 : i64
    %11 = llvm.xor %10, %8 : i64
    %12 = llvm.icmp "sge" %arg2, %7 : i64
    %13 = llvm.select %12, %arg2, %11 : i1, i64
    %14 = llvm.lshr %arg5, %9 : i64
    %15 = llvm.xor %14, %8 : i64
    %16 = llvm.icmp "sge" %arg5, %7 : i64
    %17 = llvm.select %16, %arg5, %15 : i1, i64
    %18 = llvm.add %13, %17 : i64
    %19 = llvm.icmp "ule" %18, %6 : i64
    llvm.cond_br %19, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %20 = llvm.shl %13, %5 : i64
    %21 = llvm.and %arg5, %4 : i64
    %22 = llvm.ptrtoint %arg3 : !llvm.ptr to i64
    %23 = llvm.ptrtoint %arg4 : !llvm.ptr to i64
    %24 = llvm.intr.fshl(%22, %7, %20) : (i64, i64, i64) -> i64
    %25 = llvm.intr.fshl(%23, %22, %20) : (i64, i64, i64) -> i64
    %26 = llvm.intr.fshl(%21, %23, %20) : (i64, i64, i64) -> i64
    %27 = llvm.icmp "uge" %13, %3 : i64
    %28 = llvm.select %27, %7, %24 : i1, i64
    %29 = llvm.select %27, %24, %25 : i1, i64
    %30 = llvm.select %27, %25, %26 : i1, i64
    %31 = llvm.icmp "uge" %13, %2 : i64
    %32 = llvm.select %31, %7, %28 : i1, i64
    %33 = llvm.select %31, %28, %29 : i1, i64
    %34 = llvm.select %31, %29, %30 : i1, i64
    %35 = llvm.shl %17, %9 : i64
    %36 = llvm.or %34, %35 : i64
    %37 = llvm.ptrtoint %arg0 : !llvm.ptr to i64
    %38 = llvm.add %37, %32 : i64
    %39 = llvm.inttoptr %38 : i64 to !llvm.ptr
    %40 = llvm.ptrtoint %arg1 : !llvm.ptr to i64
    %41 = llvm.add %40, %33 : i64
    %42 = llvm.inttoptr %41 : i64 to !llvm.ptr
    %43 = llvm.add %arg2, %36 : i64
    llvm.br ^bb11(%39, %42, %43 : !llvm.ptr, !llvm.ptr, i64)
  ^bb2:  // pred: ^bb0
    %44 = llvm.icmp "sge" %arg2, %7 : i64
    %45 = llvm.icmp "slt" %arg5, %7 : i64
    %46 = llvm.and %44, %45 : i1
    llvm.cond_br %46, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    %47 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %48 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %49 = llvm.load %48 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> !llvm.ptr
    %50 = llvm.getelementptr %arg0[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %51 = llvm.getelementptr %50[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %52 = llvm.icmp "eq" %47, %0 : i64
    %53 = llvm.icmp "ule" %51, %49 : !llvm.ptr
    %54 = llvm.and %52, %53 : i1
    llvm.br ^bb5(%54 : i1)
  ^bb4:  // pred: ^bb2
    llvm.br ^bb5(%1 : i1)
  ^bb5(%55: i1):  // 2 preds: ^bb3, ^bb4
    llvm.br ^bb6
  ^bb6:  // pred: ^bb5
    llvm.cond_br %55, ^bb7, ^bb8
  ^bb7:  // pred: ^bb6
    %56 = llvm.getelementptr %arg0[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    llvm.store %arg3, %56 {alignment = 1 : i64} : !llvm.ptr, !llvm.ptr
    %57 = llvm.getelementptr %56[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg4, %57 {alignment = 1 : i64} : !llvm.ptr, !llvm.ptr
    %58 = llvm.getelementptr %56[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg5, %58 {alignment = 1 : i64} : i64, !llvm.ptr
    llvm.br ^bb9(%arg0, %arg1, %18 : !llvm.ptr, !llvm.ptr, i64)
  ^bb8:  // pred: ^bb6
    %59 = llvm.call preserve_mostcc @str.concat.long(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %60 = llvm.extractvalue %59[0] : !llvm.struct<(ptr, ptr, i64)> 
    %61 = llvm.extractvalue %59[1] : !llvm.struct<(ptr, ptr, i64)> 
    %62 = llvm.extractvalue %59[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.br ^bb9(%60, %61, %62 : !llvm.ptr, !llvm.ptr, i64)
  ^bb9(%63: !llvm.ptr, %64: !llvm.ptr, %65: i64):  // 2 preds: ^bb7, ^bb8
    llvm.br ^bb10
  ^bb10:  // pred: ^bb9
    llvm.br ^bb11(%63, %64, %65 : !llvm.ptr, !llvm.ptr, i64)
  ^bb11(%66: !llvm.ptr, %67: !llvm.ptr, %68: i64):  // 2 preds: ^bb1, ^bb10
    llvm.br ^bb12
  ^bb12:  // pred: ^bb11
    %69 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %70 = llvm.insertvalue %66, %69[0] : !llvm.struct<(ptr, ptr, i64)> 
    %71 = llvm.insertvalue %67, %70[1] : !llvm.struct<(ptr, ptr, i64)> 
    %72 = llvm.insertvalue %68, %71[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %72 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func @terrace_write(!llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.write(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg0, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %2 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %2 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %3 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %3 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_write(%1) : (!llvm.ptr) -> ()
    llvm.return
  }
  llvm.func internal @fn.main(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(-9151314442816847872 : i64) : i64
    %1 = llvm.mlir.constant(10 : i64) : i64
    %2 = llvm.mlir.constant(-8863084066665136128 : i64) : i64
    %3 = llvm.mlir.zero : !llvm.ptr
    %4 = llvm.mlir.constant(139123908896 : i64) : i64
    %5 = llvm.mlir.constant(31 : i64) : i64
    %6 = llvm.mlir.constant(true) : i1
    %7 = llvm.mlir.constant(16 : i64) : i64
    %8 = llvm.mlir.constant(1 : i64) : i64
    %9 = llvm.mlir.constant(0 : i64) : i64
    %10 = llvm.mlir.constant(0 : i32) : i32
    %11 = llvm.mlir.constant(100 : i64) : i64
    %12 = "llvm.intr.uadd.with.overflow"(%arg2, %11) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %13 = llvm.extractvalue %12[0] : !llvm.struct<(i64, i1)> 
    %14 = llvm.extractvalue %12[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %14, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    llvm.call @terrace_fault(%9) : (i64) -> ()
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    %15 = "llvm.intr.umul.with.overflow"(%13, %11) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %16 = llvm.extractvalue %15[0] : !llvm.struct<(i64, i1)> 
    %17 = llvm.extractvalue %15[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %17, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    llvm.call @terrace_fault(%9) : (i64) -> ()
    llvm.br ^bb4
  ^bb4:  // 2 preds: ^bb2, ^bb3
    llvm.call @release.list.0(%arg0, %arg1, %arg2, %9) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %18 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %19 = llvm.load %18 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %20 = llvm.ptrtoint %19 : !llvm.ptr to i64
    %21 = llvm.call @fn.build_in_region(%16) : (i64) -> !llvm.ptr
    %22 = llvm.call @fn.sum_borrowing(%21) : (!llvm.ptr) -> i64
    %23 = llvm.mlir.addressof @value.fn.steps : !llvm.ptr
    %24 = llvm.load %23 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> !llvm.ptr
    %25 = llvm.getelementptr %23[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %26 = llvm.load %25 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> !llvm.ptr
    %27 = llvm.getelementptr %23[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %28 = llvm.load %27 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr -> i64
    %29 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %30 = llvm.getelementptr %29[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %31 = llvm.load %30 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %32 = llvm.ptrtoint %31 : !llvm.ptr to i64
    %33 = llvm.lshr %32, %7 : i64
    %34 = llvm.lshr %20, %7 : i64
    %35 = llvm.icmp "eq" %33, %34 : i64
    %36 = llvm.inttoptr %20 : i64 to !llvm.ptr
    llvm.cond_br %35, ^bb5, ^bb6
  ^bb5:  // pred: ^bb4
    llvm.store %36, %29 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.br ^bb7
  ^bb6:  // pred: ^bb4
    llvm.call @terrace_region_unwind(%36) : (!llvm.ptr) -> ()
    llvm.br ^bb7
  ^bb7:  // 2 preds: ^bb5, ^bb6
    %37 = llvm.call @fn.build(%13) : (i64) -> !llvm.ptr
    llvm.br ^bb8(%9, %37 : i64, !llvm.ptr)
  ^bb8(%38: i64, %39: !llvm.ptr):  // 2 preds: ^bb7, ^bb9
    %40 = llvm.icmp "uge" %38, %28 : i64
    %41 = llvm.xor %40, %6 : i1
    llvm.cond_br %41, ^bb9(%38, %39, %40 : i64, !llvm.ptr, i1), ^bb10
  ^bb9(%42: i64, %43: !llvm.ptr, %44: i1):  // pred: ^bb8
    %45 = llvm.getelementptr %24[%42] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %46 = llvm.load %45 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> i8
    %47 = llvm.call @fn.transform(%43, %46) : (!llvm.ptr, i8) -> !llvm.ptr
    %48 = llvm.add %42, %8 : i64
    llvm.br ^bb8(%48, %47 : i64, !llvm.ptr)
  ^bb10:  // pred: ^bb8
    %49 = llvm.call @fn.sum_borrowing(%39) : (!llvm.ptr) -> i64
    %50 = llvm.mlir.addressof @statics : !llvm.ptr
    %51 = llvm.getelementptr %50[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %52 = llvm.mlir.addressof @statics : !llvm.ptr
    %53 = llvm.call @runtime.u64_to_str(%22) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %54 = llvm.extractvalue %53[0] : !llvm.struct<(ptr, ptr, i64)> 
    %55 = llvm.extractvalue %53[1] : !llvm.struct<(ptr, ptr, i64)> 
    %56 = llvm.extractvalue %53[2] : !llvm.struct<(ptr, ptr, i64)> 
    %57 = llvm.call @str.concat(%51, %52, %5, %54, %55, %56) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %58 = llvm.extractvalue %57[0] : !llvm.struct<(ptr, ptr, i64)> 
    %59 = llvm.extractvalue %57[1] : !llvm.struct<(ptr, ptr, i64)> 
    %60 = llvm.extractvalue %57[2] : !llvm.struct<(ptr, ptr, i64)> 
    %61 = llvm.inttoptr %4 : i64 to !llvm.ptr
    %62 = llvm.call @str.concat(%58, %59, %60, %61, %3, %2) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %63 = llvm.extractvalue %62[0] : !llvm.struct<(ptr, ptr, i64)> 
    %64 = llvm.extractvalue %62[1] : !llvm.struct<(ptr, ptr, i64)> 
    %65 = llvm.extractvalue %62[2] : !llvm.struct<(ptr, ptr, i64)> 
    %66 = llvm.call @runtime.u64_to_str(%49) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %67 = llvm.extractvalue %66[0] : !llvm.struct<(ptr, ptr, i64)> 
    %68 = llvm.extractvalue %66[1] : !llvm.struct<(ptr, ptr, i64)> 
    %69 = llvm.extractvalue %66[2] : !llvm.struct<(ptr, ptr, i64)> 
    %70 = llvm.call @str.concat(%63, %64, %65, %67, %68, %69) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %71 = llvm.extractvalue %70[0] : !llvm.struct<(ptr, ptr, i64)> 
    %72 = llvm.extractvalue %70[1] : !llvm.struct<(ptr, ptr, i64)> 
    %73 = llvm.extractvalue %70[2] : !llvm.struct<(ptr, ptr, i64)> 
    %74 = llvm.inttoptr %1 : i64 to !llvm.ptr
    %75 = llvm.call @str.concat(%71, %72, %73, %74, %3, %0) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %76 = llvm.extractvalue %75[0] : !llvm.struct<(ptr, ptr, i64)> 
    %77 = llvm.extractvalue %75[1] : !llvm.struct<(ptr, ptr, i64)> 
    %78 = llvm.extractvalue %75[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%76, %77, %78) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %10 : i32
  }
  llvm.func internal @fn.build(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.call @fn.build_into(%arg0, %1, %1) : (i64, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %2 : !llvm.ptr
  }
  llvm.func internal @fn.transform(%arg0: !llvm.ptr, %arg1: i8) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.call @fn.transform_into(%arg0, %arg1, %1, %1) : (!llvm.ptr, i8, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %2 : !llvm.ptr
  }
  llvm.func @terrace_list_allocate(!llvm.ptr, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @list.allocate(%arg0: i64, %arg1: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_list_allocate(%1, %arg0, %arg1) : (!llvm.ptr, i64, i64) -> ()
    %2 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.return %3 : !llvm.ptr
  }
  llvm.func internal @fn.steps() -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.mlir.constant(2 : i64) : i64
    %3 = llvm.mlir.constant(1 : i8) : i8
    %4 = llvm.mlir.constant(0 : i8) : i8
    %5 = llvm.mlir.undef : i8
    %6 = llvm.call @list.allocate(%2, %1) : (i64, i64) -> !llvm.ptr
    %7 = llvm.getelementptr %6[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.getelementptr %7[%0] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    llvm.store %4, %8 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : i8, !llvm.ptr
    %9 = llvm.mlir.constant(1 : i64) : i64
    %10 = llvm.getelementptr %7[%9] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    llvm.store %3, %10 {alignment = 1 : i64, tbaa = [#tbaa_tag4]} : i8, !llvm.ptr
    %11 = llvm.mlir.constant(2 : i64) : i64
    %12 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %13 = llvm.insertvalue %7, %12[0] : !llvm.struct<(ptr, ptr, i64)> 
    %14 = llvm.insertvalue %6, %13[1] : !llvm.struct<(ptr, ptr, i64)> 
    %15 = llvm.insertvalue %11, %14[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %15 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.func internal @fn.sum_borrowing(%arg0: !llvm.ptr) -> i64 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.icmp "ne" %arg0, %0 : !llvm.ptr
    llvm.cond_br %2, ^bb2, ^bb1
  ^bb1:  // pred: ^bb0
    llvm.return %1 : i64
  ^bb2:  // pred: ^bb0
    %3 = llvm.load %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %4 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.icmp "ne" %5, %0 : !llvm.ptr
    llvm.cond_br %6, ^bb4, ^bb3
  ^bb3:  // pred: ^bb2
    llvm.br ^bb5(%1 : i64)
  ^bb4:  // pred: ^bb2
    %7 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %8 = llvm.getelementptr %5[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %10 = llvm.icmp "ne" %9, %0 : !llvm.ptr
    llvm.cond_br %10, ^bb9, ^bb8
  ^bb5(%11: i64):  // 2 preds: ^bb3, ^bb12
    %12 = "llvm.intr.uadd.with.overflow"(%3, %11) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %13 = llvm.extractvalue %12[0] : !llvm.struct<(i64, i1)> 
    %14 = llvm.extractvalue %12[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %14, ^bb6, ^bb7
  ^bb6:  // pred: ^bb5
    llvm.call @terrace_fault(%1) : (i64) -> ()
    llvm.br ^bb7
  ^bb7:  // 2 preds: ^bb5, ^bb6
    llvm.return %13 : i64
  ^bb8:  // pred: ^bb4
    llvm.br ^bb10(%1 : i64)
  ^bb9:  // pred: ^bb4
    llvm.br ^bb13
  ^bb10(%15: i64):  // 2 preds: ^bb8, ^bb14
    %16 = "llvm.intr.uadd.with.overflow"(%7, %15) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %17 = llvm.extractvalue %16[0] : !llvm.struct<(i64, i1)> 
    %18 = llvm.extractvalue %16[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %18, ^bb11, ^bb12
  ^bb11:  // pred: ^bb10
    llvm.call @terrace_fault(%1) : (i64) -> ()
    llvm.br ^bb12
  ^bb12:  // 2 preds: ^bb10, ^bb11
    llvm.br ^bb5(%17 : i64)
  ^bb13:  // pred: ^bb9
    %19 = llvm.call @fn.sum_borrowing(%9) : (!llvm.ptr) -> i64
    llvm.br ^bb14(%19 : i64)
  ^bb14(%20: i64):  // pred: ^bb13
    llvm.br ^bb10(%20 : i64)
  }
  llvm.mlir.global external @terrace_classes() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<4160 x i8>
  llvm.func @terrace_pool_refill(i64) -> !llvm.ptr attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @pool.refill(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.call @terrace_pool_refill(%arg0) : (i64) -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func internal @pool.allocate.16() -> !llvm.ptr attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(16 : i64) : i64
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.zero : !llvm.ptr
    %3 = llvm.mlir.addressof @terrace_classes : !llvm.ptr
    %4 = llvm.getelementptr %3[128] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.icmp "ne" %5, %2 : !llvm.ptr
    llvm.cond_br %6, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %7 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> !llvm.ptr
    llvm.store %7, %4 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.br ^bb7(%5 : !llvm.ptr)
  ^bb2:  // pred: ^bb0
    %8 = llvm.getelementptr %4[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %10 = llvm.getelementptr %4[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %12 = llvm.icmp "ne" %9, %11 : !llvm.ptr
    %13 = llvm.intr.expect %12, %1 : i1
    llvm.cond_br %13, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    %14 = llvm.getelementptr %9[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %15 = llvm.getelementptr %4[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %14, %15 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.br ^bb5(%9 : !llvm.ptr)
  ^bb4:  // pred: ^bb2
    %16 = llvm.call preserve_mostcc @pool.refill(%0) : (i64) -> !llvm.ptr
    llvm.br ^bb5(%16 : !llvm.ptr)
  ^bb5(%17: !llvm.ptr):  // 2 preds: ^bb3, ^bb4
    llvm.br ^bb6
  ^bb6:  // pred: ^bb5
    llvm.br ^bb7(%17 : !llvm.ptr)
  ^bb7(%18: !llvm.ptr):  // 2 preds: ^bb1, ^bb6
    llvm.br ^bb8
  ^bb8:  // pred: ^bb7
    llvm.return %18 : !llvm.ptr
  }
  llvm.func internal @fn.build_into(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.undef : !llvm.ptr
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.mlir.constant(0 : i64) : i64
    llvm.br ^bb1(%arg0, %arg1, %arg2 : i64, !llvm.ptr, !llvm.ptr)
  ^bb1(%4: i64, %5: !llvm.ptr, %6: !llvm.ptr):  // 2 preds: ^bb0, ^bb5
    %7 = llvm.icmp "eq" %4, %3 : i64
    llvm.cond_br %7, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    llvm.store %1, %6 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %8 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %8 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %9 = "llvm.intr.usub.with.overflow"(%4, %2) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %10 = llvm.extractvalue %9[0] : !llvm.struct<(i64, i1)> 
    %11 = llvm.extractvalue %9[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %11, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    llvm.call @terrace_fault(%3) : (i64) -> ()
    llvm.br ^bb5
  ^bb5:  // 2 preds: ^bb3, ^bb4
    %12 = llvm.call @pool.allocate.16() : () -> !llvm.ptr
    llvm.store %4, %12 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %13 = llvm.getelementptr %12[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %0, %13 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %12, %6 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %14 = llvm.getelementptr %12[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^bb1(%10, %5, %14 : i64, !llvm.ptr, !llvm.ptr)
  }
  llvm.func @terrace_pool_offer(!llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @pool.offer(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    llvm.call @terrace_pool_offer(%arg0, %arg1) : (!llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @pool.free.16(%arg0: !llvm.ptr) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(false) : i1
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(1 : i32) : i32
    %3 = llvm.mlir.constant(511 : i64) : i64
    %4 = llvm.mlir.constant(-33554432 : i64) : i64
    %5 = llvm.mlir.constant(16 : i64) : i64
    %6 = llvm.mlir.addressof @terrace_classes : !llvm.ptr
    %7 = llvm.getelementptr %6[128] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.ptrtoint %arg0 : !llvm.ptr to i64
    %9 = llvm.lshr %8, %5 : i64
    %10 = llvm.getelementptr %7[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %12 = llvm.icmp "eq" %9, %11 : i64
    llvm.cond_br %12, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %13 = llvm.load %7 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    llvm.store %13, %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr, !llvm.ptr
    llvm.store %arg0, %7 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.br ^bb5
  ^bb2:  // pred: ^bb0
    %14 = llvm.intr.ptrmask %arg0, %4 : (!llvm.ptr, i64) -> !llvm.ptr
    %15 = llvm.and %9, %3 : i64
    %16 = llvm.getelementptr %14[%15] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<16 x i8>
    %17 = llvm.load %16 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    llvm.store %17, %arg0 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr, !llvm.ptr
    llvm.store %arg0, %16 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    %18 = llvm.getelementptr %16[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %19 = llvm.load %18 {alignment = 4 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i32
    %20 = llvm.sub %19, %2 : i32
    %21 = llvm.getelementptr %16[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %20, %21 {alignment = 4 : i64, tbaa = [#tbaa_tag2]} : i32, !llvm.ptr
    %22 = llvm.icmp "eq" %17, %1 : !llvm.ptr
    %23 = llvm.intr.expect %22, %0 : i1
    llvm.cond_br %23, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    llvm.call preserve_mostcc @pool.offer(%arg0, %5) : (!llvm.ptr, i64) -> ()
    llvm.br ^bb4
  ^bb4:  // 2 preds: ^bb2, ^bb3
    llvm.br ^bb5
  ^bb5:  // 2 preds: ^bb1, ^bb4
    llvm.return
  }
  llvm.func internal @free.Chain.4(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(false) : i1
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.mlir.constant(true) : i1
    %4 = llvm.mlir.constant(256 : i64) : i64
    %5 = llvm.icmp "ult" %arg1, %4 : i64
    %6 = llvm.intr.expect %5, %3 : i1
    llvm.cond_br %6, ^bb1, ^bb8
  ^bb1:  // pred: ^bb0
    %7 = llvm.add %arg1, %2 : i64
    llvm.br ^bb2(%arg0 : !llvm.ptr)
  ^bb2(%8: !llvm.ptr):  // 2 preds: ^bb1, ^bb6
    %9 = llvm.icmp "ne" %8, %1 : !llvm.ptr
    %10 = llvm.getelementptr %8[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    llvm.call @pool.free.16(%8) : (!llvm.ptr) -> ()
    %12 = llvm.inttoptr %2 : i64 to !llvm.ptr
    %13 = llvm.icmp "uge" %11, %12 : !llvm.ptr
    llvm.cond_br %13, ^bb3, ^bb4
  ^bb3:  // pred: ^bb2
    llvm.br ^bb5(%3 : i1)
  ^bb4:  // pred: ^bb2
    llvm.br ^bb5(%0 : i1)
  ^bb5(%14: i1):  // 2 preds: ^bb3, ^bb4
    llvm.br ^bb6
  ^bb6:  // pred: ^bb5
    llvm.cond_br %14, ^bb2(%11 : !llvm.ptr), ^bb7
  ^bb7:  // pred: ^bb6
    llvm.br ^bb9
  ^bb8:  // pred: ^bb0
    %15 = llvm.mlir.addressof @free.Chain.4 : !llvm.ptr
    llvm.call @terrace_defer(%15, %arg0) : (!llvm.ptr, !llvm.ptr) -> ()
    llvm.br ^bb9
  ^bb9:  // 2 preds: ^bb7, ^bb8
    llvm.return
  }
  llvm.func internal @release.Chain.4(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.inttoptr %0 : i64 to !llvm.ptr
    %2 = llvm.icmp "uge" %arg0, %1 : !llvm.ptr
    llvm.cond_br %2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    llvm.call @free.Chain.4(%arg0, %arg1) : (!llvm.ptr, i64) -> ()
    llvm.br ^bb3
  ^bb2:  // pred: ^bb0
    llvm.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.return
  }
  llvm.func internal @fn.transform_into(%arg0: !llvm.ptr, %arg1: i8, %arg2: !llvm.ptr, %arg3: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.undef : !llvm.ptr
    %1 = llvm.mlir.constant(0 : i8) : i8
    %2 = llvm.mlir.constant(0 : i64) : i64
    %3 = llvm.mlir.zero : !llvm.ptr
    %4 = llvm.mlir.constant(2 : i64) : i64
    %5 = llvm.mlir.constant(1 : i64) : i64
    llvm.br ^bb1(%arg0, %arg1, %arg2, %arg3 : !llvm.ptr, i8, !llvm.ptr, !llvm.ptr)
  ^bb1(%6: !llvm.ptr, %7: i8, %8: !llvm.ptr, %9: !llvm.ptr):  // 2 preds: ^bb0, ^bb15
    %10 = llvm.icmp "ne" %6, %3 : !llvm.ptr
    llvm.cond_br %10, ^bb3, ^bb2
  ^bb2:  // pred: ^bb1
    llvm.call @release.Chain.4(%6, %2) : (!llvm.ptr, i64) -> ()
    llvm.store %3, %9 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %11 = llvm.load %8 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %11 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %12 = llvm.load %6 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : !llvm.ptr -> i64
    %13 = llvm.getelementptr %6[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %14 = llvm.load %13 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr -> !llvm.ptr
    %15 = llvm.icmp "eq" %7, %1 : i8
    llvm.cond_br %15, ^bb4, ^bb7
  ^bb4:  // pred: ^bb3
    %16 = "llvm.intr.uadd.with.overflow"(%12, %5) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %17 = llvm.extractvalue %16[0] : !llvm.struct<(i64, i1)> 
    %18 = llvm.extractvalue %16[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %18, ^bb5, ^bb6
  ^bb5:  // pred: ^bb4
    llvm.call @terrace_fault(%2) : (i64) -> ()
    llvm.br ^bb6
  ^bb6:  // 2 preds: ^bb4, ^bb5
    llvm.br ^bb10(%17 : i64)
  ^bb7:  // pred: ^bb3
    %19 = "llvm.intr.umul.with.overflow"(%12, %4) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %20 = llvm.extractvalue %19[0] : !llvm.struct<(i64, i1)> 
    %21 = llvm.extractvalue %19[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %21, ^bb8, ^bb9
  ^bb8:  // pred: ^bb7
    llvm.call @terrace_fault(%2) : (i64) -> ()
    llvm.br ^bb9
  ^bb9:  // 2 preds: ^bb7, ^bb8
    llvm.br ^bb10(%20 : i64)
  ^bb10(%22: i64):  // 2 preds: ^bb6, ^bb9
    llvm.br ^bb11
  ^bb11:  // pred: ^bb10
    %23 = llvm.icmp "ne" %6, %3 : !llvm.ptr
    llvm.cond_br %23, ^bb12, ^bb13
  ^bb12:  // pred: ^bb11
    llvm.br ^bb14(%6 : !llvm.ptr)
  ^bb13:  // pred: ^bb11
    %24 = llvm.call @pool.allocate.16() : () -> !llvm.ptr
    llvm.br ^bb14(%24 : !llvm.ptr)
  ^bb14(%25: !llvm.ptr):  // 2 preds: ^bb12, ^bb13
    llvm.br ^bb15
  ^bb15:  // pred: ^bb14
    llvm.store %22, %25 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %26 = llvm.getelementptr %25[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %0, %26 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %25, %9 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %27 = llvm.getelementptr %25[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^bb1(%14, %7, %8, %27 : !llvm.ptr, i8, !llvm.ptr, !llvm.ptr)
  }
  llvm.func internal @fn.build_in_region(%arg0: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.call @fn.build_into_in_region(%arg0, %1, %1) : (i64, !llvm.ptr, !llvm.ptr) -> !llvm.ptr
    llvm.return %2 : !llvm.ptr
  }
  llvm.func @terrace_region_grow() -> !llvm.ptr attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @region.grow() -> !llvm.ptr attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.call @terrace_region_grow() : () -> !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func internal @fn.build_into_in_region(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(true) : i1
    %1 = llvm.mlir.undef : !llvm.ptr
    %2 = llvm.mlir.zero : !llvm.ptr
    %3 = llvm.mlir.constant(1 : i64) : i64
    %4 = llvm.mlir.constant(0 : i64) : i64
    llvm.br ^bb1(%arg0, %arg1, %arg2 : i64, !llvm.ptr, !llvm.ptr)
  ^bb1(%5: i64, %6: !llvm.ptr, %7: !llvm.ptr):  // 2 preds: ^bb0, ^bb9
    %8 = llvm.icmp "eq" %5, %4 : i64
    llvm.cond_br %8, ^bb2, ^bb3
  ^bb2:  // pred: ^bb1
    llvm.store %2, %7 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %9 = llvm.load %6 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr -> !llvm.ptr
    llvm.return %9 : !llvm.ptr
  ^bb3:  // pred: ^bb1
    %10 = "llvm.intr.usub.with.overflow"(%5, %3) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %11 = llvm.extractvalue %10[0] : !llvm.struct<(i64, i1)> 
    %12 = llvm.extractvalue %10[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %12, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    llvm.call @terrace_fault(%4) : (i64) -> ()
    llvm.br ^bb5
  ^bb5:  // 2 preds: ^bb3, ^bb4
    %13 = llvm.mlir.addressof @terrace_region : !llvm.ptr
    %14 = llvm.load %13 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %15 = llvm.getelementptr %14[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %16 = llvm.getelementptr %13[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %17 = llvm.load %16 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> !llvm.ptr
    %18 = llvm.icmp "ule" %15, %17 : !llvm.ptr
    %19 = llvm.intr.expect %18, %0 : i1
    llvm.cond_br %19, ^bb6, ^bb7
  ^bb6:  // pred: ^bb5
    llvm.br ^bb8(%14 : !llvm.ptr)
  ^bb7:  // pred: ^bb5
    %20 = llvm.call preserve_mostcc @region.grow() : () -> !llvm.ptr
    llvm.br ^bb8(%20 : !llvm.ptr)
  ^bb8(%21: !llvm.ptr):  // 2 preds: ^bb6, ^bb7
    llvm.br ^bb9
  ^bb9:  // pred: ^bb8
    %22 = llvm.getelementptr %21[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %22, %13 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr, !llvm.ptr
    llvm.store %5, %21 {alignment = 8 : i64, tbaa = [#tbaa_tag6]} : i64, !llvm.ptr
    %23 = llvm.getelementptr %21[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %1, %23 {alignment = 8 : i64, tbaa = [#tbaa_tag7]} : !llvm.ptr, !llvm.ptr
    llvm.store %21, %7 {alignment = 8 : i64, tbaa = [#tbaa_tag5]} : !llvm.ptr, !llvm.ptr
    %24 = llvm.getelementptr %21[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.br ^bb1(%11, %6, %24 : i64, !llvm.ptr, !llvm.ptr)
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@?\00\00\00\00\00\00\00 \00\00\00\00\00\00\00?\00\00\00\00\00\00\00the sums of the two chains are \00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.mlir.global internal @statics.relocations("\08\00\00\00\10\00\00\00\18\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_relocate(!llvm.ptr, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @program(%arg0: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(3 : i64) : i64
    %2 = llvm.load %arg0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %3 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> i64
    %7 = llvm.mlir.addressof @statics : !llvm.ptr
    %8 = llvm.mlir.addressof @statics.relocations : !llvm.ptr
    llvm.call @terrace_relocate(%7, %8, %1) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %9 = llvm.call @fn.steps() : () -> !llvm.struct<(ptr, ptr, i64)>
    %10 = llvm.extractvalue %9[0] : !llvm.struct<(ptr, ptr, i64)> 
    %11 = llvm.extractvalue %9[1] : !llvm.struct<(ptr, ptr, i64)> 
    %12 = llvm.extractvalue %9[2] : !llvm.struct<(ptr, ptr, i64)> 
    %13 = llvm.mlir.addressof @value.fn.steps : !llvm.ptr
    llvm.store %10, %13 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr, !llvm.ptr
    %14 = llvm.getelementptr %13[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %11, %14 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : !llvm.ptr, !llvm.ptr
    %15 = llvm.getelementptr %13[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %12, %15 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : i64, !llvm.ptr
    %16 = llvm.call @fn.main(%2, %4, %6) : (!llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %16 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @program : !llvm.ptr
    %2 = llvm.call @terrace_start(%arg0, %arg1, %1, %0) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %2 : i32
  }
}
