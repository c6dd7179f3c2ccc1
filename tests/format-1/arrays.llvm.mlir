#tbaa_root = #llvm.tbaa_root<id = "terrace">
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "BufferHeader", members = {<#tbaa_root, 0>}>
#tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "Elements.str", members = {<#tbaa_root, 0>}>
#tbaa_type_desc2 = #llvm.tbaa_type_desc<id = "Elements.i64", members = {<#tbaa_root, 0>}>
#tbaa_type_desc3 = #llvm.tbaa_type_desc<id = "Elements.type.5", members = {<#tbaa_root, 0>}>
#tbaa_type_desc4 = #llvm.tbaa_type_desc<id = "Elements.list.4", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#tbaa_tag1 = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc1, offset = 0>
#tbaa_tag2 = #llvm.tbaa_tag<base_type = #tbaa_type_desc2, access_type = #tbaa_type_desc2, offset = 0>
#tbaa_tag3 = #llvm.tbaa_tag<base_type = #tbaa_type_desc3, access_type = #tbaa_type_desc3, offset = 0>
#tbaa_tag4 = #llvm.tbaa_tag<base_type = #tbaa_type_desc4, access_type = #tbaa_type_desc4, offset = 0>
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
  llvm.func @terrace_list_allocate(!llvm.ptr, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @list.allocate(%arg0: i64, %arg1: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_list_allocate(%1, %arg0, %arg1) : (!llvm.ptr, i64, i64) -> ()
    %2 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.load %2 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.return %3 : !llvm.ptr
  }
  llvm.func internal preserve_mostcc @fn.main.kernel13.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.mlir.constant(true) : i1
    %3 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 1 : i64} : !llvm.ptr -> i64
    llvm.br ^bb1(%arg3 : i64)
  ^bb1(%6: i64):  // 2 preds: ^bb0, ^bb3
    %7 = llvm.icmp "ult" %6, %arg4 : i64
    llvm.cond_br %7, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %8 = llvm.getelementptr %arg0[%6] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.cond_br %2, ^bb5, ^bb6
  ^bb3:  // pred: ^bb7
    %9 = llvm.add %6, %0 : i64
    llvm.br ^bb1(%9 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %10 = llvm.mul %6, %6 overflow<nuw> : i64
    llvm.br ^bb7(%10 : i64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%11: i64):  // pred: ^bb5
    llvm.store %11, %8 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    llvm.br ^bb3
  }
  llvm.func internal @fn.main.kernel13(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.constant(4 : i64) : i64
    %3 = llvm.mlir.constant(8 : i64) : i64
    %4 = llvm.mlir.constant(0 : i64) : i64
    %5 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 1 : i64} : !llvm.ptr -> i64
    %8 = llvm.sub %arg4, %arg3 : i64
    %9 = llvm.sub %arg2, %arg1 : i64
    %10 = llvm.icmp "sge" %8, %3 : i64
    llvm.cond_br %10, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %11 = llvm.sub %arg4, %3 : i64
    %12 = llvm.urem %8, %3 : i64
    llvm.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    llvm.br ^bb14(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb17
    llvm.return
  ^bb4(%13: i64):  // 2 preds: ^bb1, ^bb6
    %14 = llvm.icmp "ult" %13, %arg2 : i64
    llvm.cond_br %14, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %15 = llvm.mul %13, %7 : i64
    %16 = llvm.getelementptr %5[%15] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %17 = llvm.getelementptr %16[%arg3] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %18 = llvm.ptrtoint %17 : !llvm.ptr to i64
    %19 = llvm.udiv %18, %3 : i64
    %20 = llvm.urem %19, %2 : i64
    %21 = llvm.add %arg4, %20 : i64
    llvm.br ^bb8(%arg3 : i64)
  ^bb6:  // pred: ^bb11
    %22 = llvm.add %13, %0 : i64
    llvm.br ^bb4(%22 : i64)
  ^bb7:  // pred: ^bb4
    llvm.br ^bb3
  ^bb8(%23: i64):  // 2 preds: ^bb5, ^bb10
    %24 = llvm.icmp "ult" %23, %21 : i64
    llvm.cond_br %24, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %25 = llvm.sub %23, %20 : i64
    %26 = llvm.intr.smax(%25, %arg3) : (i64, i64) -> i64
    %27 = llvm.intr.umin(%26, %11) : (i64, i64) -> i64
    llvm.cond_br %1, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb12, ^bb13
    %28 = llvm.add %23, %3 : i64
    llvm.br ^bb8(%28 : i64)
  ^bb11:  // pred: ^bb8
    llvm.br ^bb6
  ^bb12:  // pred: ^bb9
    %29 = llvm.getelementptr %16[%27] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %30 = llvm.mlir.constant(dense<[0, 1, 2, 3]> : vector<4xi64>) : vector<4xi64>
    %31 = llvm.mlir.poison : vector<4xi64>
    %32 = llvm.mlir.constant(0 : i32) : i32
    %33 = llvm.insertelement %27, %31[%32 : i32] : vector<4xi64>
    %34 = llvm.shufflevector %33, %31 [0, 0, 0, 0] : vector<4xi64> 
    %35 = llvm.add %34, %30 : vector<4xi64>
    %36 = llvm.mlir.constant(dense<[0, 1, 2, 3]> : vector<4xi64>) : vector<4xi64>
    %37 = llvm.mlir.poison : vector<4xi64>
    %38 = llvm.mlir.constant(0 : i32) : i32
    %39 = llvm.insertelement %27, %37[%38 : i32] : vector<4xi64>
    %40 = llvm.shufflevector %39, %37 [0, 0, 0, 0] : vector<4xi64> 
    %41 = llvm.add %40, %36 : vector<4xi64>
    %42 = llvm.mul %35, %41 : vector<4xi64>
    %43 = llvm.mlir.constant(dense<[4, 5, 6, 7]> : vector<4xi64>) : vector<4xi64>
    %44 = llvm.mlir.poison : vector<4xi64>
    %45 = llvm.mlir.constant(0 : i32) : i32
    %46 = llvm.insertelement %27, %44[%45 : i32] : vector<4xi64>
    %47 = llvm.shufflevector %46, %44 [0, 0, 0, 0] : vector<4xi64> 
    %48 = llvm.add %47, %43 : vector<4xi64>
    %49 = llvm.mlir.constant(dense<[4, 5, 6, 7]> : vector<4xi64>) : vector<4xi64>
    %50 = llvm.mlir.poison : vector<4xi64>
    %51 = llvm.mlir.constant(0 : i32) : i32
    %52 = llvm.insertelement %27, %50[%51 : i32] : vector<4xi64>
    %53 = llvm.shufflevector %52, %50 [0, 0, 0, 0] : vector<4xi64> 
    %54 = llvm.add %53, %49 : vector<4xi64>
    %55 = llvm.mul %48, %54 : vector<4xi64>
    llvm.store %42, %29 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %56 = llvm.getelementptr %29[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %55, %56 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    llvm.br ^bb10
  ^bb13:  // pred: ^bb9
    %57 = llvm.add %27, %3 : i64
    %58 = llvm.mul %13, %7 : i64
    %59 = llvm.getelementptr %5[%58] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel13.span(%59, %arg0, %13, %27, %57) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb10
  ^bb14(%60: i64):  // 2 preds: ^bb2, ^bb16
    %61 = llvm.icmp "ult" %60, %arg2 : i64
    llvm.cond_br %61, ^bb15, ^bb17
  ^bb15:  // pred: ^bb14
    %62 = llvm.mul %60, %7 : i64
    %63 = llvm.getelementptr %5[%62] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel13.span(%63, %arg0, %60, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb16
  ^bb16:  // pred: ^bb15
    %64 = llvm.add %60, %0 : i64
    llvm.br ^bb14(%64 : i64)
  ^bb17:  // pred: ^bb14
    llvm.br ^bb3
  }
  llvm.func @terrace_share(!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @fn.main.kernel16.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.mlir.constant(true) : i1
    %3 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 1 : i64} : !llvm.ptr -> i64
    llvm.br ^bb1(%arg3 : i64)
  ^bb1(%6: i64):  // 2 preds: ^bb0, ^bb3
    %7 = llvm.icmp "ult" %6, %arg4 : i64
    llvm.cond_br %7, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %8 = llvm.getelementptr %arg0[%6] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %9 = llvm.load %8 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    llvm.cond_br %2, ^bb5, ^bb8
  ^bb3:  // pred: ^bb9
    %10 = llvm.add %6, %0 : i64
    llvm.br ^bb1(%10 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %11 = "llvm.intr.uadd.with.overflow"(%9, %6) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %12 = llvm.extractvalue %11[0] : !llvm.struct<(i64, i1)> 
    %13 = llvm.extractvalue %11[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %13, ^bb6, ^bb7
  ^bb6:  // pred: ^bb5
    llvm.call @terrace_fault(%1) : (i64) -> ()
    llvm.br ^bb7
  ^bb7:  // 2 preds: ^bb5, ^bb6
    llvm.br ^bb9(%12 : i64)
  ^bb8:  // pred: ^bb2
    llvm.unreachable
  ^bb9(%14: i64):  // pred: ^bb7
    llvm.store %14, %8 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    llvm.br ^bb3
  }
  llvm.func internal @fn.main.kernel16(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(false) : i1
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.mlir.constant(8 : i64) : i64
    %4 = llvm.mlir.constant(0 : i64) : i64
    %5 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 1 : i64} : !llvm.ptr -> i64
    %8 = llvm.sub %arg4, %arg3 : i64
    %9 = llvm.sub %arg2, %arg1 : i64
    %10 = llvm.icmp "sge" %8, %3 : i64
    %11 = "llvm.intr.abs"(%7) <{is_int_min_poison = false}> : (i64) -> i64
    %12 = llvm.icmp "uge" %11, %8 : i64
    %13 = llvm.icmp "ule" %9, %2 : i64
    %14 = llvm.or %12, %13 : i1
    llvm.cond_br %10, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %15 = llvm.sub %arg4, %3 : i64
    %16 = llvm.urem %8, %3 : i64
    %17 = llvm.sub %arg4, %16 : i64
    llvm.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    llvm.br ^bb15(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb18
    llvm.return
  ^bb4(%18: i64):  // 2 preds: ^bb1, ^bb6
    %19 = llvm.icmp "ult" %18, %arg2 : i64
    llvm.cond_br %19, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %20 = llvm.mul %18, %7 : i64
    %21 = llvm.getelementptr %5[%20] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.br ^bb8(%arg3 : i64)
  ^bb6:  // pred: ^bb11
    %22 = llvm.add %18, %2 : i64
    llvm.br ^bb4(%22 : i64)
  ^bb7:  // pred: ^bb4
    llvm.br ^bb3
  ^bb8(%23: i64):  // 2 preds: ^bb5, ^bb10
    %24 = llvm.icmp "ult" %23, %17 : i64
    llvm.cond_br %24, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    llvm.cond_br %1, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb13, ^bb14
    %25 = llvm.add %23, %3 : i64
    llvm.br ^bb8(%25 : i64)
  ^bb11:  // pred: ^bb8
    %26 = llvm.mul %18, %7 : i64
    %27 = llvm.getelementptr %5[%26] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%27, %arg0, %18, %17, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb6
  ^bb12:  // pred: ^bb9
    %28 = llvm.getelementptr %21[%23] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %29 = llvm.load %28 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %30 = llvm.getelementptr %28[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %31 = llvm.load %30 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %32 = llvm.mlir.constant(dense<[0, 1, 2, 3]> : vector<4xi64>) : vector<4xi64>
    %33 = llvm.mlir.poison : vector<4xi64>
    %34 = llvm.mlir.constant(0 : i32) : i32
    %35 = llvm.insertelement %23, %33[%34 : i32] : vector<4xi64>
    %36 = llvm.shufflevector %35, %33 [0, 0, 0, 0] : vector<4xi64> 
    %37 = llvm.add %36, %32 : vector<4xi64>
    %38 = llvm.add %29, %37 : vector<4xi64>
    %39 = llvm.icmp "ult" %38, %29 : vector<4xi64>
    %40 = llvm.mlir.constant(dense<[4, 5, 6, 7]> : vector<4xi64>) : vector<4xi64>
    %41 = llvm.mlir.poison : vector<4xi64>
    %42 = llvm.mlir.constant(0 : i32) : i32
    %43 = llvm.insertelement %23, %41[%42 : i32] : vector<4xi64>
    %44 = llvm.shufflevector %43, %41 [0, 0, 0, 0] : vector<4xi64> 
    %45 = llvm.add %44, %40 : vector<4xi64>
    %46 = llvm.add %31, %45 : vector<4xi64>
    %47 = llvm.icmp "ult" %46, %31 : vector<4xi64>
    %48 = llvm.or %39, %47 : vector<4xi1>
    %49 = "llvm.intr.vector.reduce.or"(%48) : (vector<4xi1>) -> i1
    %50 = llvm.intr.expect %49, %0 : i1
    llvm.cond_br %50, ^bb13, ^bb14
  ^bb13:  // 2 preds: ^bb9, ^bb12
    %51 = llvm.add %23, %3 : i64
    %52 = llvm.mul %18, %7 : i64
    %53 = llvm.getelementptr %5[%52] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%53, %arg0, %18, %23, %51) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb10
  ^bb14:  // pred: ^bb12
    llvm.store %38, %28 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %54 = llvm.getelementptr %28[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %46, %54 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    llvm.br ^bb10
  ^bb15(%55: i64):  // 2 preds: ^bb2, ^bb17
    %56 = llvm.icmp "ult" %55, %arg2 : i64
    llvm.cond_br %56, ^bb16, ^bb18
  ^bb16:  // pred: ^bb15
    %57 = llvm.mul %55, %7 : i64
    %58 = llvm.getelementptr %5[%57] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%58, %arg0, %55, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb17
  ^bb17:  // pred: ^bb16
    %59 = llvm.add %55, %2 : i64
    llvm.br ^bb15(%59 : i64)
  ^bb18:  // pred: ^bb15
    llvm.br ^bb3
  }
  llvm.func @terrace_list_reserve(!llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @list.reserve.i64(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) -> !llvm.struct<(ptr, ptr)> attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.mlir.constant(8 : i64) : i64
    %3 = llvm.mlir.zero : !llvm.ptr
    llvm.store %arg0, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %4 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %4 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %5 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %5 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_list_reserve(%1, %arg3, %2, %3, %3) : (!llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) -> ()
    %6 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %9 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = llvm.load %9 {alignment = 8 : i64} : !llvm.ptr -> i64
    %11 = llvm.mlir.poison : !llvm.struct<(ptr, ptr)>
    %12 = llvm.insertvalue %6, %11[0] : !llvm.struct<(ptr, ptr)> 
    %13 = llvm.insertvalue %8, %12[1] : !llvm.struct<(ptr, ptr)> 
    llvm.return %13 : !llvm.struct<(ptr, ptr)>
  }
  llvm.func internal preserve_mostcc @fn.main.kernel20.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.mlir.constant(true) : i1
    %3 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 1 : i64} : !llvm.ptr -> i64
    %6 = llvm.getelementptr %arg1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %8 = llvm.getelementptr %arg1[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %10 = llvm.getelementptr %arg1[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 1 : i64} : !llvm.ptr -> i64
    llvm.br ^bb1(%arg3 : i64)
  ^bb1(%12: i64):  // 2 preds: ^bb0, ^bb3
    %13 = llvm.icmp "ult" %12, %arg4 : i64
    llvm.cond_br %13, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %14 = llvm.getelementptr %arg0[%12] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.cond_br %2, ^bb5, ^bb6
  ^bb3:  // pred: ^bb7
    %15 = llvm.add %12, %0 : i64
    llvm.br ^bb1(%15 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %16 = llvm.getelementptr %7[%arg2] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %17 = llvm.load %16 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %18 = llvm.getelementptr %7[%12] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %19 = llvm.load %18 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %20 = llvm.xor %17, %19 : i64
    llvm.br ^bb7(%20 : i64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%21: i64):  // pred: ^bb5
    llvm.store %21, %14 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    llvm.br ^bb3
  }
  llvm.func internal @fn.main.kernel20(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.constant(4 : i64) : i64
    %3 = llvm.mlir.constant(8 : i64) : i64
    %4 = llvm.mlir.constant(0 : i64) : i64
    %5 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 1 : i64} : !llvm.ptr -> i64
    %8 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %10 = llvm.getelementptr %arg0[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %12 = llvm.getelementptr %arg0[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %13 = llvm.load %12 {alignment = 1 : i64} : !llvm.ptr -> i64
    %14 = llvm.sub %arg4, %arg3 : i64
    %15 = llvm.sub %arg2, %arg1 : i64
    %16 = llvm.icmp "sge" %14, %3 : i64
    llvm.cond_br %16, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %17 = llvm.sub %arg4, %3 : i64
    %18 = llvm.urem %14, %3 : i64
    llvm.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    llvm.br ^bb14(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb17
    llvm.return
  ^bb4(%19: i64):  // 2 preds: ^bb1, ^bb6
    %20 = llvm.icmp "ult" %19, %arg2 : i64
    llvm.cond_br %20, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %21 = llvm.getelementptr %5[%19] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %22 = llvm.load %21 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %23 = llvm.getelementptr %22[%arg3] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %24 = llvm.ptrtoint %23 : !llvm.ptr to i64
    %25 = llvm.udiv %24, %3 : i64
    %26 = llvm.urem %25, %2 : i64
    %27 = llvm.add %arg4, %26 : i64
    llvm.br ^bb8(%arg3 : i64)
  ^bb6:  // pred: ^bb11
    %28 = llvm.add %19, %0 : i64
    llvm.br ^bb4(%28 : i64)
  ^bb7:  // pred: ^bb4
    llvm.br ^bb3
  ^bb8(%29: i64):  // 2 preds: ^bb5, ^bb10
    %30 = llvm.icmp "ult" %29, %27 : i64
    llvm.cond_br %30, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %31 = llvm.sub %29, %26 : i64
    %32 = llvm.intr.smax(%31, %arg3) : (i64, i64) -> i64
    %33 = llvm.intr.umin(%32, %17) : (i64, i64) -> i64
    llvm.cond_br %1, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb12, ^bb13
    %34 = llvm.add %29, %3 : i64
    llvm.br ^bb8(%34 : i64)
  ^bb11:  // pred: ^bb8
    llvm.br ^bb6
  ^bb12:  // pred: ^bb9
    %35 = llvm.getelementptr %22[%33] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %36 = llvm.getelementptr %9[%19] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %37 = llvm.load %36 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %38 = llvm.getelementptr %9[%33] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %39 = llvm.load %38 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %40 = llvm.getelementptr %9[%33] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %41 = llvm.getelementptr %40[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %42 = llvm.load %41 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %43 = llvm.mlir.poison : vector<4xi64>
    %44 = llvm.mlir.constant(0 : i32) : i32
    %45 = llvm.insertelement %37, %43[%44 : i32] : vector<4xi64>
    %46 = llvm.shufflevector %45, %43 [0, 0, 0, 0] : vector<4xi64> 
    %47 = llvm.xor %46, %39 : vector<4xi64>
    %48 = llvm.mlir.poison : vector<4xi64>
    %49 = llvm.mlir.constant(0 : i32) : i32
    %50 = llvm.insertelement %37, %48[%49 : i32] : vector<4xi64>
    %51 = llvm.shufflevector %50, %48 [0, 0, 0, 0] : vector<4xi64> 
    %52 = llvm.xor %51, %42 : vector<4xi64>
    llvm.store %47, %35 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %53 = llvm.getelementptr %35[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %52, %53 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    llvm.br ^bb10
  ^bb13:  // pred: ^bb9
    %54 = llvm.add %33, %3 : i64
    %55 = llvm.getelementptr %5[%19] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %56 = llvm.load %55 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.call preserve_mostcc @fn.main.kernel20.span(%56, %arg0, %19, %33, %54) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb10
  ^bb14(%57: i64):  // 2 preds: ^bb2, ^bb16
    %58 = llvm.icmp "ult" %57, %arg2 : i64
    llvm.cond_br %58, ^bb15, ^bb17
  ^bb15:  // pred: ^bb14
    %59 = llvm.getelementptr %5[%57] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %60 = llvm.load %59 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.call preserve_mostcc @fn.main.kernel20.span(%60, %arg0, %57, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb16
  ^bb16:  // pred: ^bb15
    %61 = llvm.add %57, %0 : i64
    llvm.br ^bb14(%61 : i64)
  ^bb17:  // pred: ^bb14
    llvm.br ^bb3
  }
  llvm.func internal @free.buffer.i64(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(8 : i64) : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.add %arg1, %2 : i64
    llvm.call @terrace_buffer_free(%arg0, %0, %1, %3) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @release.list.4(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %2 = llvm.icmp "eq" %1, %0 : i64
    llvm.cond_br %2, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    llvm.call @free.buffer.i64(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
    llvm.br ^bb3
  ^bb2:  // pred: ^bb0
    %3 = llvm.sub %1, %0 : i64
    llvm.store %3, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.br ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    llvm.return
  }
  llvm.mlir.global external @terrace_ahead() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<524288 x i8>
  llvm.func internal @fn.main.kernel24.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1.000000e+00 : f64) : f64
    %1 = llvm.mlir.constant(5.000000e-01 : f64) : f64
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.mlir.constant(0 : i64) : i64
    %4 = llvm.mlir.constant(true) : i1
    %5 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 1 : i64} : !llvm.ptr -> i64
    %8 = llvm.getelementptr %arg1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %9 = llvm.load %8 {alignment = 1 : i64} : !llvm.ptr -> i64
    llvm.br ^bb1(%arg3 : i64)
  ^bb1(%10: i64):  // 2 preds: ^bb0, ^bb3
    %11 = llvm.icmp "ult" %10, %arg4 : i64
    llvm.cond_br %11, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %12 = llvm.getelementptr %arg0[%10] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %13 = llvm.add %10, %7 : i64
    llvm.cond_br %4, ^bb5, ^bb6
  ^bb3:  // pred: ^bb12
    %14 = llvm.add %10, %2 : i64
    llvm.br ^bb1(%14 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %15 = llvm.uitofp %13 : i64 to f64
    llvm.br ^bb7(%3, %15 : i64, f64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%16: i64, %17: f64):  // 2 preds: ^bb5, ^bb10
    %18 = llvm.icmp "ult" %16, %9 : i64
    llvm.cond_br %18, ^bb8, ^bb9
  ^bb8:  // pred: ^bb7
    llvm.br ^bb10
  ^bb9:  // pred: ^bb7
    llvm.br ^bb11(%17 : f64)
  ^bb10:  // pred: ^bb8
    %19 = llvm.add %16, %2 : i64
    %20 = llvm.fmul %17, %1 : f64
    %21 = llvm.fadd %20, %0 : f64
    llvm.br ^bb7(%19, %21 : i64, f64)
  ^bb11(%22: f64):  // pred: ^bb9
    llvm.br ^bb12(%22 : f64)
  ^bb12(%23: f64):  // pred: ^bb11
    llvm.store %23, %12 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : f64, !llvm.ptr
    llvm.br ^bb3
  }
  llvm.func internal @fn.main.kernel24(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.alloca %2 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %4 = llvm.mlir.constant(1 : i64) : i64
    %5 = llvm.alloca %4 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %6 = llvm.mlir.constant(1 : i64) : i64
    %7 = llvm.alloca %6 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %8 = llvm.mlir.constant(1 : i64) : i64
    %9 = llvm.alloca %8 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %10 = llvm.mlir.constant(1 : i64) : i64
    %11 = llvm.alloca %10 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %12 = llvm.mlir.constant(1 : i64) : i64
    %13 = llvm.alloca %12 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %14 = llvm.mlir.constant(1 : i64) : i64
    %15 = llvm.alloca %14 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %16 = llvm.mlir.constant(1 : i64) : i64
    %17 = llvm.alloca %16 x i64 {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %18 = llvm.mlir.constant(1.000000e+00 : f64) : f64
    %19 = llvm.mlir.constant(5.000000e-01 : f64) : f64
    %20 = llvm.mlir.constant(1 : i64) : i64
    %21 = llvm.mlir.constant(true) : i1
    %22 = llvm.mlir.constant(16 : i64) : i64
    %23 = llvm.mlir.constant(0 : i64) : i64
    %24 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %25 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %26 = llvm.load %25 {alignment = 1 : i64} : !llvm.ptr -> i64
    %27 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %28 = llvm.load %27 {alignment = 1 : i64} : !llvm.ptr -> i64
    %29 = llvm.sub %arg4, %arg3 : i64
    %30 = llvm.sub %arg2, %arg1 : i64
    %31 = llvm.icmp "sge" %29, %22 : i64
    llvm.cond_br %31, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %32 = llvm.sub %arg4, %22 : i64
    %33 = llvm.urem %29, %22 : i64
    llvm.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    llvm.br ^bb20(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb23
    llvm.return
  ^bb4(%34: i64):  // 2 preds: ^bb1, ^bb6
    %35 = llvm.icmp "ult" %34, %arg2 : i64
    llvm.cond_br %35, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %36 = llvm.mul %34, %26 : i64
    %37 = llvm.getelementptr %24[%36] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.br ^bb8(%arg3 : i64)
  ^bb6:  // pred: ^bb11
    %38 = llvm.add %34, %20 : i64
    llvm.br ^bb4(%38 : i64)
  ^bb7:  // pred: ^bb4
    llvm.br ^bb3
  ^bb8(%39: i64):  // 2 preds: ^bb5, ^bb10
    %40 = llvm.icmp "ult" %39, %arg4 : i64
    llvm.cond_br %40, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %41 = llvm.intr.smax(%39, %arg3) : (i64, i64) -> i64
    %42 = llvm.intr.umin(%41, %32) : (i64, i64) -> i64
    llvm.cond_br %21, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb13, ^bb14
    %43 = llvm.add %39, %22 : i64
    llvm.br ^bb8(%43 : i64)
  ^bb11:  // pred: ^bb8
    llvm.br ^bb6
  ^bb12:  // pred: ^bb9
    %44 = llvm.add %42, %26 : i64
    %45 = llvm.getelementptr %37[%42] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %46 = llvm.mlir.constant(dense<[0, 1, 2, 3]> : vector<4xi64>) : vector<4xi64>
    %47 = llvm.mlir.poison : vector<4xi64>
    %48 = llvm.mlir.constant(0 : i32) : i32
    %49 = llvm.insertelement %44, %47[%48 : i32] : vector<4xi64>
    %50 = llvm.shufflevector %49, %47 [0, 0, 0, 0] : vector<4xi64> 
    %51 = llvm.add %50, %46 : vector<4xi64>
    %52 = llvm.uitofp %51 : vector<4xi64> to vector<4xf64>
    %53 = llvm.mlir.constant(dense<[4, 5, 6, 7]> : vector<4xi64>) : vector<4xi64>
    %54 = llvm.mlir.poison : vector<4xi64>
    %55 = llvm.mlir.constant(0 : i32) : i32
    %56 = llvm.insertelement %44, %54[%55 : i32] : vector<4xi64>
    %57 = llvm.shufflevector %56, %54 [0, 0, 0, 0] : vector<4xi64> 
    %58 = llvm.add %57, %53 : vector<4xi64>
    %59 = llvm.uitofp %58 : vector<4xi64> to vector<4xf64>
    %60 = llvm.mlir.constant(dense<[8, 9, 10, 11]> : vector<4xi64>) : vector<4xi64>
    %61 = llvm.mlir.poison : vector<4xi64>
    %62 = llvm.mlir.constant(0 : i32) : i32
    %63 = llvm.insertelement %44, %61[%62 : i32] : vector<4xi64>
    %64 = llvm.shufflevector %63, %61 [0, 0, 0, 0] : vector<4xi64> 
    %65 = llvm.add %64, %60 : vector<4xi64>
    %66 = llvm.uitofp %65 : vector<4xi64> to vector<4xf64>
    %67 = llvm.mlir.constant(dense<[12, 13, 14, 15]> : vector<4xi64>) : vector<4xi64>
    %68 = llvm.mlir.poison : vector<4xi64>
    %69 = llvm.mlir.constant(0 : i32) : i32
    %70 = llvm.insertelement %44, %68[%69 : i32] : vector<4xi64>
    %71 = llvm.shufflevector %70, %68 [0, 0, 0, 0] : vector<4xi64> 
    %72 = llvm.add %71, %67 : vector<4xi64>
    %73 = llvm.uitofp %72 : vector<4xi64> to vector<4xf64>
    llvm.store %23, %17 : i64, !llvm.ptr
    llvm.store %52, %15 : vector<4xf64>, !llvm.ptr
    llvm.store %59, %13 : vector<4xf64>, !llvm.ptr
    llvm.store %66, %11 : vector<4xf64>, !llvm.ptr
    llvm.store %73, %9 : vector<4xf64>, !llvm.ptr
    llvm.br ^bb15
  ^bb13:  // pred: ^bb9
    %74 = llvm.add %42, %22 : i64
    %75 = llvm.mul %34, %26 : i64
    %76 = llvm.getelementptr %24[%75] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call @fn.main.kernel24.span(%76, %arg0, %34, %42, %74) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb10
  ^bb14:  // pred: ^bb19
    %77 = llvm.load %7 : !llvm.ptr -> vector<4xf64>
    %78 = llvm.load %5 : !llvm.ptr -> vector<4xf64>
    %79 = llvm.load %3 : !llvm.ptr -> vector<4xf64>
    %80 = llvm.load %1 : !llvm.ptr -> vector<4xf64>
    llvm.store %77, %45 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %81 = llvm.getelementptr %45[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %78, %81 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %82 = llvm.getelementptr %45[64] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %79, %82 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %83 = llvm.getelementptr %45[96] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %80, %83 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    llvm.br ^bb10
  ^bb15:  // 2 preds: ^bb12, ^bb16
    %84 = llvm.load %17 : !llvm.ptr -> i64
    %85 = llvm.load %15 : !llvm.ptr -> vector<4xf64>
    %86 = llvm.load %13 : !llvm.ptr -> vector<4xf64>
    %87 = llvm.load %11 : !llvm.ptr -> vector<4xf64>
    %88 = llvm.load %9 : !llvm.ptr -> vector<4xf64>
    %89 = llvm.icmp "ult" %84, %28 : i64
    llvm.br ^bb17
  ^bb16:  // pred: ^bb18
    %90 = llvm.add %84, %20 : i64
    %91 = llvm.mlir.constant(dense<5.000000e-01> : vector<4xf64>) : vector<4xf64>
    %92 = llvm.fmul %85, %91 : vector<4xf64>
    %93 = llvm.mlir.constant(dense<5.000000e-01> : vector<4xf64>) : vector<4xf64>
    %94 = llvm.fmul %86, %93 : vector<4xf64>
    %95 = llvm.mlir.constant(dense<5.000000e-01> : vector<4xf64>) : vector<4xf64>
    %96 = llvm.fmul %87, %95 : vector<4xf64>
    %97 = llvm.mlir.constant(dense<5.000000e-01> : vector<4xf64>) : vector<4xf64>
    %98 = llvm.fmul %88, %97 : vector<4xf64>
    %99 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf64>) : vector<4xf64>
    %100 = llvm.fadd %92, %99 : vector<4xf64>
    %101 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf64>) : vector<4xf64>
    %102 = llvm.fadd %94, %101 : vector<4xf64>
    %103 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf64>) : vector<4xf64>
    %104 = llvm.fadd %96, %103 : vector<4xf64>
    %105 = llvm.mlir.constant(dense<1.000000e+00> : vector<4xf64>) : vector<4xf64>
    %106 = llvm.fadd %98, %105 : vector<4xf64>
    llvm.store %90, %17 : i64, !llvm.ptr
    llvm.store %100, %15 : vector<4xf64>, !llvm.ptr
    llvm.store %102, %13 : vector<4xf64>, !llvm.ptr
    llvm.store %104, %11 : vector<4xf64>, !llvm.ptr
    llvm.store %106, %9 : vector<4xf64>, !llvm.ptr
    llvm.br ^bb15
  ^bb17:  // pred: ^bb15
    llvm.cond_br %89, ^bb18, ^bb19
  ^bb18:  // pred: ^bb17
    llvm.br ^bb16
  ^bb19:  // pred: ^bb17
    llvm.store %85, %7 : vector<4xf64>, !llvm.ptr
    llvm.store %86, %5 : vector<4xf64>, !llvm.ptr
    llvm.store %87, %3 : vector<4xf64>, !llvm.ptr
    llvm.store %88, %1 : vector<4xf64>, !llvm.ptr
    llvm.br ^bb14
  ^bb20(%107: i64):  // 2 preds: ^bb2, ^bb22
    %108 = llvm.icmp "ult" %107, %arg2 : i64
    llvm.cond_br %108, ^bb21, ^bb23
  ^bb21:  // pred: ^bb20
    %109 = llvm.mul %107, %26 : i64
    %110 = llvm.getelementptr %24[%109] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call @fn.main.kernel24.span(%110, %arg0, %107, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    llvm.br ^bb22
  ^bb22:  // pred: ^bb21
    %111 = llvm.add %107, %20 : i64
    llvm.br ^bb20(%111 : i64)
  ^bb23:  // pred: ^bb20
    llvm.br ^bb3
  }
  llvm.func internal @retain.list.4(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %2 = llvm.add %1, %0 : i64
    llvm.store %2, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.return
  }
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
  llvm.func @terrace_f64_to_str(!llvm.ptr, f64) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.f64_to_str(%arg0: f64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_f64_to_str(%1, %arg0) : (!llvm.ptr, f64) -> ()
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
    %0 = llvm.mlir.constant(10 : i64) : i64
    %1 = llvm.mlir.constant(-9151314442816847872 : i64) : i64
    %2 = llvm.mlir.zero : !llvm.ptr
    %3 = llvm.mlir.constant(2 : i64) : i64
    %4 = llvm.mlir.constant(16 : i64) : i64
    %5 = llvm.mlir.constant(32 : i64) : i64
    %6 = llvm.mlir.constant(1 : i64) : i64
    %7 = llvm.alloca %6 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %8 = llvm.mlir.constant(false) : i1
    %9 = llvm.mlir.constant(65535 : i64) : i64
    %10 = llvm.mlir.constant(37449 : i64) : i64
    %11 = llvm.mlir.constant(1 : i64) : i64
    %12 = llvm.alloca %11 x !llvm.array<40 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %13 = llvm.mlir.constant(24 : i64) : i64
    %14 = llvm.mlir.constant(1 : i64) : i64
    %15 = llvm.alloca %14 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %16 = llvm.mlir.constant(1024 : i64) : i64
    %17 = llvm.mlir.constant(65536 : i64) : i64
    %18 = llvm.mlir.constant(1 : i64) : i64
    %19 = llvm.alloca %18 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %20 = llvm.mlir.constant(-1 : i64) : i64
    %21 = llvm.mlir.constant(true) : i1
    %22 = llvm.mlir.constant(8 : i64) : i64
    %23 = llvm.mlir.constant(0 : i32) : i32
    %24 = llvm.mlir.constant(7 : i64) : i64
    %25 = llvm.mlir.constant(1.000000e+00 : f64) : f64
    %26 = llvm.mlir.constant(5.000000e-01 : f64) : f64
    %27 = llvm.mlir.constant(0.000000e+00 : f64) : f64
    %28 = llvm.mlir.constant(1 : i64) : i64
    %29 = llvm.mlir.constant(0 : i64) : i64
    %30 = llvm.mlir.constant(300 : i64) : i64
    %31 = "llvm.intr.uadd.with.overflow"(%arg2, %30) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %32 = llvm.extractvalue %31[0] : !llvm.struct<(i64, i1)> 
    %33 = llvm.extractvalue %31[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %33, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    llvm.call @terrace_fault(%29) : (i64) -> ()
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    llvm.call @release.list.0(%arg0, %arg1, %arg2, %29) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %34 = llvm.call @list.allocate(%32, %22) : (i64, i64) -> !llvm.ptr
    %35 = llvm.getelementptr %34[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %36 = llvm.add %32, %20 : i64
    %37 = "llvm.intr.umul.with.overflow"(%36, %36) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %38 = llvm.extractvalue %37[0] : !llvm.struct<(i64, i1)> 
    %39 = llvm.extractvalue %37[1] : !llvm.struct<(i64, i1)> 
    %40 = llvm.xor %39, %21 : i1
    %41 = llvm.intr.expect %40, %21 : i1
    llvm.cond_br %41, ^bb3, ^bb7
  ^bb3:  // pred: ^bb2
    %42 = llvm.getelementptr %35[%29] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %42, %19 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %43 = llvm.getelementptr %19[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %32, %43 {alignment = 8 : i64} : i64, !llvm.ptr
    %44 = llvm.icmp "uge" %32, %17 : i64
    llvm.cond_br %44, ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    %45 = llvm.mlir.addressof @fn.main.kernel13 : !llvm.ptr
    llvm.call @terrace_share(%45, %19, %28, %32, %28, %16) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb6
  ^bb5:  // pred: ^bb3
    llvm.call @fn.main.kernel13(%19, %29, %28, %29, %32) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb6
  ^bb6:  // 2 preds: ^bb4, ^bb5
    llvm.br ^bb13(%35, %34, %32 : !llvm.ptr, !llvm.ptr, i64)
  ^bb7:  // pred: ^bb2
    llvm.br ^bb8(%29, %35, %34, %29 : i64, !llvm.ptr, !llvm.ptr, i64)
  ^bb8(%46: i64, %47: !llvm.ptr, %48: !llvm.ptr, %49: i64):  // 2 preds: ^bb7, ^bb11
    %50 = llvm.icmp "uge" %46, %32 : i64
    %51 = llvm.xor %50, %21 : i1
    llvm.cond_br %51, ^bb9(%46, %47, %48, %49, %50 : i64, !llvm.ptr, !llvm.ptr, i64, i1), ^bb12
  ^bb9(%52: i64, %53: !llvm.ptr, %54: !llvm.ptr, %55: i64, %56: i1):  // pred: ^bb8
    %57 = "llvm.intr.umul.with.overflow"(%52, %52) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %58 = llvm.extractvalue %57[0] : !llvm.struct<(i64, i1)> 
    %59 = llvm.extractvalue %57[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %59, ^bb10, ^bb11
  ^bb10:  // pred: ^bb9
    llvm.call @terrace_fault(%29) : (i64) -> ()
    llvm.br ^bb11
  ^bb11:  // 2 preds: ^bb9, ^bb10
    %60 = llvm.getelementptr %53[%55] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %58, %60 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    %61 = llvm.add %55, %28 : i64
    %62 = llvm.add %52, %28 : i64
    llvm.br ^bb8(%62, %53, %54, %61 : i64, !llvm.ptr, !llvm.ptr, i64)
  ^bb12:  // pred: ^bb8
    llvm.br ^bb14(%47, %48, %49 : !llvm.ptr, !llvm.ptr, i64)
  ^bb13(%63: !llvm.ptr, %64: !llvm.ptr, %65: i64):  // pred: ^bb6
    llvm.br ^bb14(%63, %64, %65 : !llvm.ptr, !llvm.ptr, i64)
  ^bb14(%66: !llvm.ptr, %67: !llvm.ptr, %68: i64):  // 2 preds: ^bb12, ^bb13
    %69 = llvm.add %32, %20 : i64
    %70 = llvm.icmp "ult" %69, %68 : i64
    %71 = llvm.load %67 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %72 = llvm.icmp "eq" %71, %28 : i64
    %73 = llvm.and %70, %72 : i1
    llvm.cond_br %73, ^bb15, ^bb19
  ^bb15:  // pred: ^bb14
    %74 = llvm.getelementptr %66[%29] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %74, %15 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %75 = llvm.getelementptr %15[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %29, %75 {alignment = 8 : i64} : i64, !llvm.ptr
    %76 = llvm.icmp "uge" %32, %17 : i64
    %77 = llvm.mlir.constant(0 : i64) : i64
    %78 = llvm.icmp "ule" %32, %77 : i64
    %79 = llvm.mlir.constant(true) : i1
    %80 = llvm.mlir.constant(true) : i1
    llvm.cond_br %76, ^bb16, ^bb17
  ^bb16:  // pred: ^bb15
    %81 = llvm.mlir.addressof @fn.main.kernel16 : !llvm.ptr
    llvm.call @terrace_share(%81, %15, %28, %32, %28, %16) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb18
  ^bb17:  // pred: ^bb15
    llvm.call @fn.main.kernel16(%15, %29, %28, %29, %32) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb18
  ^bb18:  // 2 preds: ^bb16, ^bb17
    llvm.br ^bb37(%66, %67, %68 : !llvm.ptr, !llvm.ptr, i64)
  ^bb19:  // pred: ^bb14
    llvm.br ^bb20(%29, %66, %67, %68 : i64, !llvm.ptr, !llvm.ptr, i64)
  ^bb20(%82: i64, %83: !llvm.ptr, %84: !llvm.ptr, %85: i64):  // 2 preds: ^bb19, ^bb35
    %86 = llvm.icmp "ult" %82, %32 : i64
    llvm.cond_br %86, ^bb21(%82, %83, %84, %85, %86 : i64, !llvm.ptr, !llvm.ptr, i64, i1), ^bb36
  ^bb21(%87: i64, %88: !llvm.ptr, %89: !llvm.ptr, %90: i64, %91: i1):  // pred: ^bb20
    %92 = llvm.add %87, %28 : i64
    %93 = llvm.icmp "ult" %87, %68 : i64
    llvm.cond_br %93, ^bb22, ^bb23
  ^bb22:  // pred: ^bb21
    %94 = llvm.getelementptr %88[%87] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %95 = llvm.load %94 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    llvm.br ^bb24(%95 : i64)
  ^bb23:  // pred: ^bb21
    llvm.br ^bb24(%29 : i64)
  ^bb24(%96: i64):  // 2 preds: ^bb22, ^bb23
    llvm.br ^bb25
  ^bb25:  // pred: ^bb24
    %97 = "llvm.intr.uadd.with.overflow"(%96, %87) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %98 = llvm.extractvalue %97[0] : !llvm.struct<(i64, i1)> 
    %99 = llvm.extractvalue %97[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %99, ^bb26, ^bb27
  ^bb26:  // pred: ^bb25
    llvm.call @terrace_fault(%29) : (i64) -> ()
    llvm.br ^bb27
  ^bb27:  // 2 preds: ^bb25, ^bb26
    llvm.cond_br %93, ^bb28, ^bb33
  ^bb28:  // pred: ^bb27
    %100 = llvm.load %89 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %101 = llvm.icmp "eq" %100, %28 : i64
    %102 = llvm.intr.expect %101, %21 : i1
    llvm.cond_br %102, ^bb29, ^bb30
  ^bb29:  // pred: ^bb28
    llvm.br ^bb31(%88, %89 : !llvm.ptr, !llvm.ptr)
  ^bb30:  // pred: ^bb28
    %103 = llvm.call preserve_mostcc @list.reserve.i64(%88, %89, %90, %29) : (!llvm.ptr, !llvm.ptr, i64, i64) -> !llvm.struct<(ptr, ptr)>
    %104 = llvm.extractvalue %103[0] : !llvm.struct<(ptr, ptr)> 
    %105 = llvm.extractvalue %103[1] : !llvm.struct<(ptr, ptr)> 
    llvm.br ^bb31(%104, %105 : !llvm.ptr, !llvm.ptr)
  ^bb31(%106: !llvm.ptr, %107: !llvm.ptr):  // 2 preds: ^bb29, ^bb30
    llvm.br ^bb32
  ^bb32:  // pred: ^bb31
    %108 = llvm.getelementptr %106[%87] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %98, %108 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    llvm.br ^bb34(%106, %107, %90 : !llvm.ptr, !llvm.ptr, i64)
  ^bb33:  // pred: ^bb27
    llvm.br ^bb34(%88, %89, %90 : !llvm.ptr, !llvm.ptr, i64)
  ^bb34(%109: !llvm.ptr, %110: !llvm.ptr, %111: i64):  // 2 preds: ^bb32, ^bb33
    llvm.br ^bb35
  ^bb35:  // pred: ^bb34
    llvm.br ^bb20(%92, %109, %110, %111 : i64, !llvm.ptr, !llvm.ptr, i64)
  ^bb36:  // pred: ^bb20
    llvm.br ^bb38(%83, %84, %85 : !llvm.ptr, !llvm.ptr, i64)
  ^bb37(%112: !llvm.ptr, %113: !llvm.ptr, %114: i64):  // pred: ^bb18
    llvm.br ^bb38(%112, %113, %114 : !llvm.ptr, !llvm.ptr, i64)
  ^bb38(%115: !llvm.ptr, %116: !llvm.ptr, %117: i64):  // 2 preds: ^bb36, ^bb37
    %118 = llvm.call @list.allocate(%117, %13) : (i64, i64) -> !llvm.ptr
    %119 = llvm.getelementptr %118[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %120 = llvm.getelementptr %119[%29] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    llvm.br ^bb39(%29 : i64)
  ^bb39(%121: i64):  // 2 preds: ^bb38, ^bb40
    %122 = llvm.icmp "ult" %121, %117 : i64
    llvm.cond_br %122, ^bb40(%121 : i64), ^bb41
  ^bb40(%123: i64):  // pred: ^bb39
    %124 = llvm.call @list.allocate(%117, %22) : (i64, i64) -> !llvm.ptr
    %125 = llvm.getelementptr %124[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %126 = llvm.getelementptr %119[%123] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    llvm.store %125, %126 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr, !llvm.ptr
    %127 = llvm.getelementptr %126[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %124, %127 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr, !llvm.ptr
    %128 = llvm.getelementptr %126[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %117, %128 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : i64, !llvm.ptr
    %129 = llvm.add %123, %28 : i64
    %130 = llvm.getelementptr %119[%129] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %131 = llvm.getelementptr %118[24] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %130, %131 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr, !llvm.ptr
    llvm.br ^bb39(%129 : i64)
  ^bb41:  // pred: ^bb39
    llvm.store %120, %12 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %132 = llvm.getelementptr %12[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %117, %132 {alignment = 8 : i64} : i64, !llvm.ptr
    %133 = llvm.getelementptr %12[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %115, %133 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %134 = llvm.getelementptr %12[24] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %116, %134 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %135 = llvm.getelementptr %12[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %117, %135 {alignment = 8 : i64} : i64, !llvm.ptr
    %136 = llvm.mul %117, %117 : i64
    %137 = llvm.icmp "uge" %136, %10 : i64
    llvm.cond_br %137, ^bb42, ^bb43
  ^bb42:  // pred: ^bb41
    %138 = llvm.mlir.addressof @fn.main.kernel20 : !llvm.ptr
    llvm.call @terrace_share(%138, %12, %117, %117, %28, %16) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb44
  ^bb43:  // pred: ^bb41
    llvm.call @fn.main.kernel20(%12, %29, %117, %29, %117) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb44
  ^bb44:  // 2 preds: ^bb42, ^bb43
    llvm.call @release.list.4(%115, %116, %117, %29) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    llvm.br ^bb45(%119, %118, %117 : !llvm.ptr, !llvm.ptr, i64)
  ^bb45(%139: !llvm.ptr, %140: !llvm.ptr, %141: i64):  // pred: ^bb44
    llvm.br ^bb46(%29, %27 : i64, f64)
  ^bb46(%142: i64, %143: f64):  // 2 preds: ^bb45, ^bb54
    %144 = llvm.icmp "ult" %142, %32 : i64
    llvm.cond_br %144, ^bb47, ^bb48
  ^bb47:  // pred: ^bb46
    llvm.br ^bb49
  ^bb48:  // pred: ^bb46
    llvm.br ^bb55(%143 : f64)
  ^bb49:  // pred: ^bb47
    %145 = llvm.and %142, %9 : i64
    %146 = llvm.icmp "eq" %145, %29 : i64
    %147 = llvm.mlir.addressof @terrace_ahead : !llvm.ptr
    %148 = llvm.intr.expect %146, %8 : i1
    llvm.cond_br %148, ^bb50, ^bb54
  ^bb50:  // pred: ^bb49
    %149 = llvm.sub %32, %142 : i64
    %150 = llvm.intr.umin(%149, %17) : (i64, i64) -> i64
    llvm.store %147, %7 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %151 = llvm.getelementptr %7[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %142, %151 {alignment = 8 : i64} : i64, !llvm.ptr
    %152 = llvm.getelementptr %7[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %32, %152 {alignment = 8 : i64} : i64, !llvm.ptr
    %153 = llvm.icmp "uge" %150, %5 : i64
    llvm.cond_br %153, ^bb51, ^bb52
  ^bb51:  // pred: ^bb50
    %154 = llvm.mlir.addressof @fn.main.kernel24 : !llvm.ptr
    llvm.call @terrace_share(%154, %7, %28, %150, %28, %4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb53
  ^bb52:  // pred: ^bb50
    llvm.call @fn.main.kernel24(%7, %29, %28, %29, %150) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    llvm.br ^bb53
  ^bb53:  // 2 preds: ^bb51, ^bb52
    llvm.br ^bb54
  ^bb54:  // 2 preds: ^bb49, ^bb53
    %155 = llvm.getelementptr %147[%145] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %156 = llvm.load %155 {alignment = 8 : i64} : !llvm.ptr -> f64
    %157 = llvm.add %142, %28 : i64
    %158 = llvm.uitofp %142 : i64 to f64
    %159 = llvm.fadd %143, %156 : f64
    llvm.br ^bb46(%157, %159 : i64, f64)
  ^bb55(%160: f64):  // pred: ^bb48
    %161 = llvm.icmp "eq" %141, %29 : i64
    llvm.cond_br %161, ^bb56, ^bb57
  ^bb56:  // pred: ^bb55
    %162 = llvm.mlir.addressof @statics : !llvm.ptr
    %163 = llvm.getelementptr %162[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %164 = llvm.mlir.addressof @statics : !llvm.ptr
    llvm.br ^bb62(%163, %164, %29 : !llvm.ptr, !llvm.ptr, i64)
  ^bb57:  // pred: ^bb55
    %165 = "llvm.intr.usub.with.overflow"(%141, %28) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %166 = llvm.extractvalue %165[0] : !llvm.struct<(i64, i1)> 
    %167 = llvm.extractvalue %165[1] : !llvm.struct<(i64, i1)> 
    llvm.cond_br %167, ^bb58, ^bb59
  ^bb58:  // pred: ^bb57
    llvm.call @terrace_fault(%29) : (i64) -> ()
    llvm.br ^bb59
  ^bb59:  // 2 preds: ^bb57, ^bb58
    %168 = llvm.icmp "uge" %166, %141 : i64
    llvm.cond_br %168, ^bb60, ^bb61
  ^bb60:  // pred: ^bb59
    llvm.call @terrace_fault(%3) : (i64) -> ()
    llvm.br ^bb61
  ^bb61:  // 2 preds: ^bb59, ^bb60
    %169 = llvm.getelementptr %139[%166] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %170 = llvm.load %169 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> !llvm.ptr
    %171 = llvm.getelementptr %169[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %172 = llvm.load %171 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> !llvm.ptr
    %173 = llvm.getelementptr %169[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %174 = llvm.load %173 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> i64
    llvm.call @retain.list.4(%170, %172, %174) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.br ^bb62(%170, %172, %174 : !llvm.ptr, !llvm.ptr, i64)
  ^bb62(%175: !llvm.ptr, %176: !llvm.ptr, %177: i64):  // 2 preds: ^bb56, ^bb61
    llvm.br ^bb63
  ^bb63:  // pred: ^bb62
    %178 = llvm.icmp "ugt" %177, %24 : i64
    llvm.cond_br %178, ^bb64, ^bb67
  ^bb64:  // pred: ^bb63
    %179 = llvm.icmp "ule" %177, %24 : i64
    llvm.cond_br %179, ^bb65, ^bb66
  ^bb65:  // pred: ^bb64
    llvm.call @terrace_fault(%3) : (i64) -> ()
    llvm.br ^bb66
  ^bb66:  // 2 preds: ^bb64, ^bb65
    %180 = llvm.getelementptr %175[%24] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %181 = llvm.load %180 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    llvm.br ^bb68(%181 : i64)
  ^bb67:  // pred: ^bb63
    llvm.br ^bb68(%29 : i64)
  ^bb68(%182: i64):  // 2 preds: ^bb66, ^bb67
    llvm.br ^bb69
  ^bb69:  // pred: ^bb68
    %183 = llvm.call @runtime.u64_to_str(%182) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %184 = llvm.extractvalue %183[0] : !llvm.struct<(ptr, ptr, i64)> 
    %185 = llvm.extractvalue %183[1] : !llvm.struct<(ptr, ptr, i64)> 
    %186 = llvm.extractvalue %183[2] : !llvm.struct<(ptr, ptr, i64)> 
    %187 = llvm.inttoptr %5 : i64 to !llvm.ptr
    %188 = llvm.call @str.concat(%184, %185, %186, %187, %2, %1) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %189 = llvm.extractvalue %188[0] : !llvm.struct<(ptr, ptr, i64)> 
    %190 = llvm.extractvalue %188[1] : !llvm.struct<(ptr, ptr, i64)> 
    %191 = llvm.extractvalue %188[2] : !llvm.struct<(ptr, ptr, i64)> 
    %192 = llvm.call @runtime.f64_to_str(%160) : (f64) -> !llvm.struct<(ptr, ptr, i64)>
    %193 = llvm.extractvalue %192[0] : !llvm.struct<(ptr, ptr, i64)> 
    %194 = llvm.extractvalue %192[1] : !llvm.struct<(ptr, ptr, i64)> 
    %195 = llvm.extractvalue %192[2] : !llvm.struct<(ptr, ptr, i64)> 
    %196 = llvm.call @str.concat(%189, %190, %191, %193, %194, %195) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %197 = llvm.extractvalue %196[0] : !llvm.struct<(ptr, ptr, i64)> 
    %198 = llvm.extractvalue %196[1] : !llvm.struct<(ptr, ptr, i64)> 
    %199 = llvm.extractvalue %196[2] : !llvm.struct<(ptr, ptr, i64)> 
    %200 = llvm.inttoptr %0 : i64 to !llvm.ptr
    %201 = llvm.call @str.concat(%197, %198, %199, %200, %2, %1) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %202 = llvm.extractvalue %201[0] : !llvm.struct<(ptr, ptr, i64)> 
    %203 = llvm.extractvalue %201[1] : !llvm.struct<(ptr, ptr, i64)> 
    %204 = llvm.extractvalue %201[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%202, %203, %204) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %23 : i32
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@ \00\00\00\00\00\00\00 \00\00\00\00\00\00\00 \00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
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
    %9 = llvm.call @fn.main(%2, %4, %6) : (!llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %9 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @program : !llvm.ptr
    %2 = llvm.call @terrace_start(%arg0, %arg1, %1, %0) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %2 : i32
  }
}
