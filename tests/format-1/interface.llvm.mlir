#tbaa_root = #llvm.tbaa_root<id = "terrace">
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "BufferHeader", members = {<#tbaa_root, 0>}>
#tbaa_type_desc1 = #llvm.tbaa_type_desc<id = "Globals", members = {<#tbaa_root, 0>}>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#tbaa_tag1 = #llvm.tbaa_tag<base_type = #tbaa_type_desc1, access_type = #tbaa_type_desc1, offset = 0>
module attributes {llvm.data_layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-pc-linux-gnu", terrace.after = "convert-to-llvm", terrace.stage = "llvm", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,allocator=pool,aggregates=flat,loops=top,arrays=parallel", terrace.target = "x86_64-pc-linux-gnu", terrace.version = "1"} {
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
  llvm.func internal @fn.divisor() -> i64 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(-8863084066665136128 : i64) : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    %2 = llvm.mlir.constant(474148660595 : i64) : i64
    %3 = llvm.mlir.constant(7 : i64) : i64
    %4 = llvm.inttoptr %2 : i64 to !llvm.ptr
    llvm.call @runtime.write(%4, %1, %0) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %3 : i64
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
  llvm.func internal @fn.describe(%arg0: i64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(40 : i64) : i64
    %2 = llvm.call @runtime.u64_to_str(%arg0) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %3 = llvm.extractvalue %2[0] : !llvm.struct<(ptr, ptr, i64)> 
    %4 = llvm.extractvalue %2[1] : !llvm.struct<(ptr, ptr, i64)> 
    %5 = llvm.extractvalue %2[2] : !llvm.struct<(ptr, ptr, i64)> 
    %6 = llvm.mlir.addressof @statics : !llvm.ptr
    %7 = llvm.getelementptr %6[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.mlir.addressof @statics : !llvm.ptr
    %9 = llvm.call @str.concat(%7, %8, %1, %3, %4, %5) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %10 = llvm.extractvalue %9[0] : !llvm.struct<(ptr, ptr, i64)> 
    %11 = llvm.extractvalue %9[1] : !llvm.struct<(ptr, ptr, i64)> 
    %12 = llvm.extractvalue %9[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @release.str(%3, %4, %5, %0) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %13 = llvm.mlir.poison : !llvm.struct<(ptr, ptr, i64)>
    %14 = llvm.insertvalue %10, %13[0] : !llvm.struct<(ptr, ptr, i64)> 
    %15 = llvm.insertvalue %11, %14[1] : !llvm.struct<(ptr, ptr, i64)> 
    %16 = llvm.insertvalue %12, %15[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.return %16 : !llvm.struct<(ptr, ptr, i64)>
  }
  llvm.mlir.global internal @value.fn.divisor("\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func internal @import.lldiv(%arg0: i64, %arg1: i64) -> !llvm.struct<(i64, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.alloca %0 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.mlir.constant(1 : i64) : i64
    %3 = llvm.alloca %2 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %4 = llvm.mlir.constant(1 : i64) : i64
    %5 = llvm.alloca %4 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %6 = llvm.mlir.constant(1 : i64) : i64
    %7 = llvm.alloca %6 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg0, %5 {alignment = 8 : i64} : i64, !llvm.ptr
    %8 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> i64
    llvm.store %arg1, %3 {alignment = 8 : i64} : i64, !llvm.ptr
    %9 = llvm.load %3 {alignment = 8 : i64} : !llvm.ptr -> i64
    %10 = llvm.call @lldiv(%8, %9) : (i64, i64) -> !llvm.struct<(i64, i64)>
    %11 = llvm.extractvalue %10[0] : !llvm.struct<(i64, i64)> 
    %12 = llvm.extractvalue %10[1] : !llvm.struct<(i64, i64)> 
    llvm.store %11, %1 {alignment = 8 : i64} : i64, !llvm.ptr
    %13 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %12, %13 {alignment = 8 : i64} : i64, !llvm.ptr
    %14 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> i64
    %15 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %16 = llvm.load %15 {alignment = 8 : i64} : !llvm.ptr -> i64
    %17 = llvm.mlir.poison : !llvm.struct<(i64, i64)>
    %18 = llvm.insertvalue %14, %17[0] : !llvm.struct<(i64, i64)> 
    %19 = llvm.insertvalue %16, %18[1] : !llvm.struct<(i64, i64)> 
    llvm.return %19 : !llvm.struct<(i64, i64)>
  }
  llvm.func internal @fn.main() attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(40 : i64) : i64
    %1 = llvm.mlir.constant(100 : i64) : i64
    %2 = llvm.mlir.addressof @value.fn.divisor : !llvm.ptr
    %3 = llvm.load %2 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : !llvm.ptr -> i64
    %4 = llvm.call @import.lldiv(%1, %3) : (i64, i64) -> !llvm.struct<(i64, i64)>
    %5 = llvm.extractvalue %4[0] : !llvm.struct<(i64, i64)> 
    %6 = llvm.extractvalue %4[1] : !llvm.struct<(i64, i64)> 
    %7 = llvm.call @runtime.u64_to_str(%5) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %8 = llvm.extractvalue %7[0] : !llvm.struct<(ptr, ptr, i64)> 
    %9 = llvm.extractvalue %7[1] : !llvm.struct<(ptr, ptr, i64)> 
    %10 = llvm.extractvalue %7[2] : !llvm.struct<(ptr, ptr, i64)> 
    %11 = llvm.mlir.addressof @statics : !llvm.ptr
    %12 = llvm.getelementptr %11[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %13 = llvm.mlir.addressof @statics : !llvm.ptr
    %14 = llvm.call @str.concat(%12, %13, %0, %8, %9, %10) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %15 = llvm.extractvalue %14[0] : !llvm.struct<(ptr, ptr, i64)> 
    %16 = llvm.extractvalue %14[1] : !llvm.struct<(ptr, ptr, i64)> 
    %17 = llvm.extractvalue %14[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%15, %16, %17) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@H\00\00\00\00\00\00\00 \00\00\00\00\00\00\00H\00\00\00\00\00\00\00 goes into one hundred this many times: ") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.mlir.global internal @statics.relocations("\08\00\00\00\10\00\00\00\18\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.func @terrace_relocate(!llvm.ptr, !llvm.ptr, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @program(%arg0: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    %1 = llvm.mlir.constant(0 : i64) : i64
    %2 = llvm.mlir.constant(3 : i64) : i64
    %3 = llvm.load %arg0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %4 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %5 = llvm.load %4 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %6 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load %6 {alignment = 8 : i64} : !llvm.ptr -> i64
    %8 = llvm.mlir.addressof @statics : !llvm.ptr
    %9 = llvm.mlir.addressof @statics.relocations : !llvm.ptr
    llvm.call @terrace_relocate(%8, %9, %2) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %10 = llvm.call @fn.divisor() : () -> i64
    %11 = llvm.mlir.addressof @value.fn.divisor : !llvm.ptr
    llvm.store %10, %11 {alignment = 8 : i64, tbaa = [#tbaa_tag1]} : i64, !llvm.ptr
    llvm.call @fn.main() : () -> ()
    llvm.return %0 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(1 : i64) : i64
    %1 = llvm.mlir.addressof @program : !llvm.ptr
    %2 = llvm.call @terrace_start(%arg0, %arg1, %1, %0) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %2 : i32
  }
  llvm.func @lldiv(i64, i64) -> !llvm.struct<(i64, i64)> attributes {no_unwind}
  llvm.func @numbers_describe(%arg0: !llvm.ptr {llvm.align = 8 : i64, llvm.sret = !llvm.array<24 x i8>}, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %0 = llvm.mlir.constant(0 : i64) : i64
    %1 = llvm.mlir.constant(1 : i64) : i64
    %2 = llvm.alloca %1 x !llvm.array<8 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.store %arg1, %2 {alignment = 8 : i64} : i64, !llvm.ptr
    %3 = llvm.load %2 {alignment = 8 : i64} : !llvm.ptr -> i64
    %4 = llvm.call @fn.describe(%3) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %5 = llvm.extractvalue %4[0] : !llvm.struct<(ptr, ptr, i64)> 
    %6 = llvm.extractvalue %4[1] : !llvm.struct<(ptr, ptr, i64)> 
    %7 = llvm.extractvalue %4[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.store %5, %arg0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %8 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %6, %8 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %9 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %7, %9 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.return
  }
}
