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
  llvm.func @terrace_list_allocate(!llvm.ptr, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal @list.allocate(%arg0: i64, %arg1: i64) -> !llvm.ptr attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_list_allocate(%0, %arg0, %arg1) : (!llvm.ptr, i64, i64) -> ()
    %1 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.return %2 : !llvm.ptr
  }
  llvm.func internal preserve_mostcc @fn.main.kernel13.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %true = arith.constant true
    %0 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    cf.br ^bb1(%arg3 : i64)
  ^bb1(%3: i64):  // 2 preds: ^bb0, ^bb3
    %4 = arith.cmpi ult, %3, %arg4 : i64
    cf.cond_br %4, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %5 = llvm.getelementptr %arg0[%3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    cf.cond_br %true, ^bb5, ^bb6
  ^bb3:  // pred: ^bb7
    %6 = arith.addi %3, %c1_i64 : i64
    cf.br ^bb1(%6 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %7 = arith.addi %3, %c0_i64 : i64
    %8 = arith.muli %7, %7 overflow<nuw> : i64
    cf.br ^bb7(%8 : i64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%9: i64):  // pred: ^bb5
    llvm.store %9, %5 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    cf.br ^bb3
  }
  llvm.func internal @fn.main.kernel13(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %true = arith.constant true
    %c4_i64 = arith.constant 4 : i64
    %c8_i64 = arith.constant 8 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    %3 = arith.addi %arg3, %c0_i64 : i64
    %4 = arith.subi %arg4, %c0_i64 : i64
    %5 = arith.subi %4, %3 : i64
    %6 = arith.subi %arg2, %arg1 : i64
    %7 = arith.cmpi sge, %5, %c8_i64 : i64
    cf.cond_br %7, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %8 = arith.subi %4, %c8_i64 : i64
    %9 = arith.remui %5, %c8_i64 : i64
    cf.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    cf.br ^bb14(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb17
    llvm.return
  ^bb4(%10: i64):  // 2 preds: ^bb1, ^bb6
    %11 = arith.cmpi ult, %10, %arg2 : i64
    cf.cond_br %11, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %12 = arith.muli %10, %2 : i64
    %13 = llvm.getelementptr %0[%12] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %14 = llvm.getelementptr %13[%3] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %15 = llvm.ptrtoint %14 : !llvm.ptr to i64
    %16 = arith.divui %15, %c8_i64 : i64
    %17 = arith.remui %16, %c4_i64 : i64
    %18 = arith.addi %4, %17 : i64
    cf.br ^bb8(%3 : i64)
  ^bb6:  // pred: ^bb11
    %19 = arith.addi %10, %c1_i64 : i64
    cf.br ^bb4(%19 : i64)
  ^bb7:  // pred: ^bb4
    cf.br ^bb3
  ^bb8(%20: i64):  // 2 preds: ^bb5, ^bb10
    %21 = arith.cmpi ult, %20, %18 : i64
    cf.cond_br %21, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %22 = arith.subi %20, %17 : i64
    %23 = arith.maxsi %22, %3 : i64
    %24 = arith.minui %23, %8 : i64
    cf.cond_br %true, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb12, ^bb13
    %25 = arith.addi %20, %c8_i64 : i64
    cf.br ^bb8(%25 : i64)
  ^bb11:  // pred: ^bb8
    cf.br ^bb6
  ^bb12:  // pred: ^bb9
    %26 = llvm.getelementptr %13[%24] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %27 = arith.addi %24, %c0_i64 : i64
    %cst = arith.constant dense<[0, 1, 2, 3]> : vector<4xi64>
    %28 = vector.broadcast %27 : i64 to vector<4xi64>
    %29 = arith.addi %28, %cst : vector<4xi64>
    %cst_0 = arith.constant dense<[0, 1, 2, 3]> : vector<4xi64>
    %30 = vector.broadcast %27 : i64 to vector<4xi64>
    %31 = arith.addi %30, %cst_0 : vector<4xi64>
    %32 = arith.muli %29, %31 : vector<4xi64>
    %cst_1 = arith.constant dense<[4, 5, 6, 7]> : vector<4xi64>
    %33 = vector.broadcast %27 : i64 to vector<4xi64>
    %34 = arith.addi %33, %cst_1 : vector<4xi64>
    %cst_2 = arith.constant dense<[4, 5, 6, 7]> : vector<4xi64>
    %35 = vector.broadcast %27 : i64 to vector<4xi64>
    %36 = arith.addi %35, %cst_2 : vector<4xi64>
    %37 = arith.muli %34, %36 : vector<4xi64>
    llvm.store %32, %26 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %38 = llvm.getelementptr %26[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %37, %38 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    cf.br ^bb10
  ^bb13:  // pred: ^bb9
    %39 = arith.addi %24, %c8_i64 : i64
    %40 = arith.muli %10, %2 : i64
    %41 = llvm.getelementptr %0[%40] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel13.span(%41, %arg0, %10, %24, %39) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb10
  ^bb14(%42: i64):  // 2 preds: ^bb2, ^bb16
    %43 = arith.cmpi ult, %42, %arg2 : i64
    cf.cond_br %43, ^bb15, ^bb17
  ^bb15:  // pred: ^bb14
    %44 = arith.muli %42, %2 : i64
    %45 = llvm.getelementptr %0[%44] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel13.span(%45, %arg0, %42, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb16
  ^bb16:  // pred: ^bb15
    %46 = arith.addi %42, %c1_i64 : i64
    cf.br ^bb14(%46 : i64)
  ^bb17:  // pred: ^bb14
    cf.br ^bb3
  }
  llvm.func @terrace_share(!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @fn.main.kernel16.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %true = arith.constant true
    %0 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    cf.br ^bb1(%arg3 : i64)
  ^bb1(%3: i64):  // 2 preds: ^bb0, ^bb3
    %4 = arith.cmpi ult, %3, %arg4 : i64
    cf.cond_br %4, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %5 = llvm.getelementptr %arg0[%3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %6 = llvm.load %5 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    cf.cond_br %true, ^bb5, ^bb6
  ^bb3:  // pred: ^bb7
    %7 = arith.addi %3, %c1_i64 : i64
    cf.br ^bb1(%7 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %8 = arith.addi %3, %c0_i64 : i64
    %9 = "llvm.intr.uadd.with.overflow"(%6, %8) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %10 = llvm.extractvalue %9[0] : !llvm.struct<(i64, i1)> 
    %11 = llvm.extractvalue %9[1] : !llvm.struct<(i64, i1)> 
    scf.if %11 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    cf.br ^bb7(%10 : i64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%12: i64):  // pred: ^bb5
    llvm.store %12, %5 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    cf.br ^bb3
  }
  llvm.func internal @fn.main.kernel16(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %false = arith.constant false
    %true = arith.constant true
    %c1_i64 = arith.constant 1 : i64
    %c8_i64 = arith.constant 8 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    %3 = arith.addi %arg3, %c0_i64 : i64
    %4 = arith.subi %arg4, %c0_i64 : i64
    %5 = arith.subi %4, %3 : i64
    %6 = arith.subi %arg2, %arg1 : i64
    %7 = arith.cmpi sge, %5, %c8_i64 : i64
    %8 = math.absi %2 : i64
    %9 = arith.cmpi uge, %8, %5 : i64
    %10 = arith.cmpi ule, %6, %c1_i64 : i64
    %11 = arith.ori %9, %10 : i1
    cf.cond_br %7, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %12 = arith.subi %4, %c8_i64 : i64
    %13 = arith.remui %5, %c8_i64 : i64
    %14 = arith.subi %4, %13 : i64
    cf.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    cf.br ^bb15(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb18
    llvm.return
  ^bb4(%15: i64):  // 2 preds: ^bb1, ^bb6
    %16 = arith.cmpi ult, %15, %arg2 : i64
    cf.cond_br %16, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %17 = arith.muli %15, %2 : i64
    %18 = llvm.getelementptr %0[%17] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %19 = arith.addi %14, %c0_i64 : i64
    cf.br ^bb8(%3 : i64)
  ^bb6:  // pred: ^bb11
    %20 = arith.addi %15, %c1_i64 : i64
    cf.br ^bb4(%20 : i64)
  ^bb7:  // pred: ^bb4
    cf.br ^bb3
  ^bb8(%21: i64):  // 2 preds: ^bb5, ^bb10
    %22 = arith.cmpi ult, %21, %19 : i64
    cf.cond_br %22, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    cf.cond_br %true, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb13, ^bb14
    %23 = arith.addi %21, %c8_i64 : i64
    cf.br ^bb8(%23 : i64)
  ^bb11:  // pred: ^bb8
    %24 = arith.muli %15, %2 : i64
    %25 = llvm.getelementptr %0[%24] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%25, %arg0, %15, %14, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb6
  ^bb12:  // pred: ^bb9
    %26 = llvm.getelementptr %18[%21] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %27 = llvm.load %26 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %28 = llvm.getelementptr %26[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %29 = llvm.load %28 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %30 = arith.addi %21, %c0_i64 : i64
    %cst = arith.constant dense<[0, 1, 2, 3]> : vector<4xi64>
    %31 = vector.broadcast %30 : i64 to vector<4xi64>
    %32 = arith.addi %31, %cst : vector<4xi64>
    %33 = arith.addi %27, %32 : vector<4xi64>
    %34 = arith.cmpi ult, %33, %27 : vector<4xi64>
    %cst_0 = arith.constant dense<[4, 5, 6, 7]> : vector<4xi64>
    %35 = vector.broadcast %30 : i64 to vector<4xi64>
    %36 = arith.addi %35, %cst_0 : vector<4xi64>
    %37 = arith.addi %29, %36 : vector<4xi64>
    %38 = arith.cmpi ult, %37, %29 : vector<4xi64>
    %39 = arith.ori %34, %38 : vector<4xi1>
    %40 = vector.reduction <or>, %39 : vector<4xi1> into i1
    %41 = llvm.intr.expect %40, %false : i1
    cf.cond_br %41, ^bb13, ^bb14
  ^bb13:  // 2 preds: ^bb9, ^bb12
    %42 = arith.addi %21, %c8_i64 : i64
    %43 = arith.muli %15, %2 : i64
    %44 = llvm.getelementptr %0[%43] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%44, %arg0, %15, %21, %42) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb10
  ^bb14:  // pred: ^bb12
    llvm.store %33, %26 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %45 = llvm.getelementptr %26[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %37, %45 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    cf.br ^bb10
  ^bb15(%46: i64):  // 2 preds: ^bb2, ^bb17
    %47 = arith.cmpi ult, %46, %arg2 : i64
    cf.cond_br %47, ^bb16, ^bb18
  ^bb16:  // pred: ^bb15
    %48 = arith.muli %46, %2 : i64
    %49 = llvm.getelementptr %0[%48] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call preserve_mostcc @fn.main.kernel16.span(%49, %arg0, %46, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb17
  ^bb17:  // pred: ^bb16
    %50 = arith.addi %46, %c1_i64 : i64
    cf.br ^bb15(%50 : i64)
  ^bb18:  // pred: ^bb15
    cf.br ^bb3
  }
  llvm.func @terrace_list_reserve(!llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) attributes {no_unwind, passthrough = []}
  llvm.func internal preserve_mostcc @list.reserve.i64(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) -> !llvm.struct<(ptr, ptr)> attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c8_i64 = arith.constant 8 : i64
    %1 = llvm.mlir.zero : !llvm.ptr
    llvm.store %arg0, %0 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %2 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg1, %2 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %3 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %arg2, %3 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.call @terrace_list_reserve(%0, %arg3, %c8_i64, %1, %1) : (!llvm.ptr, i64, i64, !llvm.ptr, !llvm.ptr) -> ()
    %4 = llvm.load %0 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.getelementptr %0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 8 : i64} : !llvm.ptr -> i64
    %9 = llvm.mlir.poison : !llvm.struct<(ptr, ptr)>
    %10 = llvm.insertvalue %4, %9[0] : !llvm.struct<(ptr, ptr)> 
    %11 = llvm.insertvalue %6, %10[1] : !llvm.struct<(ptr, ptr)> 
    llvm.return %11 : !llvm.struct<(ptr, ptr)>
  }
  llvm.func internal preserve_mostcc @fn.main.kernel20.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = ["noinline", "cold", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %true = arith.constant true
    %0 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    %3 = llvm.getelementptr %arg1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.getelementptr %arg1[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %arg1[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 1 : i64} : !llvm.ptr -> i64
    cf.br ^bb1(%arg3 : i64)
  ^bb1(%9: i64):  // 2 preds: ^bb0, ^bb3
    %10 = arith.cmpi ult, %9, %arg4 : i64
    cf.cond_br %10, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %11 = llvm.getelementptr %arg0[%9] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    cf.cond_br %true, ^bb5, ^bb6
  ^bb3:  // pred: ^bb7
    %12 = arith.addi %9, %c1_i64 : i64
    cf.br ^bb1(%12 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %13 = arith.addi %arg2, %c0_i64 : i64
    %14 = arith.addi %9, %c0_i64 : i64
    %15 = llvm.getelementptr %4[%13] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %16 = llvm.load %15 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %17 = llvm.getelementptr %4[%14] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %18 = llvm.load %17 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %19 = arith.xori %16, %18 : i64
    cf.br ^bb7(%19 : i64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%20: i64):  // pred: ^bb5
    llvm.store %20, %11 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
    cf.br ^bb3
  }
  llvm.func internal @fn.main.kernel20(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %true = arith.constant true
    %c4_i64 = arith.constant 4 : i64
    %c8_i64 = arith.constant 8 : i64
    %c0_i64 = arith.constant 0 : i64
    %0 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    %3 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %5 = llvm.getelementptr %arg0[24] : (!llvm.ptr) -> !llvm.ptr, i8
    %6 = llvm.load %5 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %7 = llvm.getelementptr %arg0[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %8 = llvm.load %7 {alignment = 1 : i64} : !llvm.ptr -> i64
    %9 = arith.addi %arg3, %c0_i64 : i64
    %10 = arith.subi %arg4, %c0_i64 : i64
    %11 = arith.subi %10, %9 : i64
    %12 = arith.subi %arg2, %arg1 : i64
    %13 = arith.cmpi sge, %11, %c8_i64 : i64
    cf.cond_br %13, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %14 = arith.subi %10, %c8_i64 : i64
    %15 = arith.remui %11, %c8_i64 : i64
    cf.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    cf.br ^bb14(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb17
    llvm.return
  ^bb4(%16: i64):  // 2 preds: ^bb1, ^bb6
    %17 = arith.cmpi ult, %16, %arg2 : i64
    cf.cond_br %17, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %18 = llvm.getelementptr %0[%16] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %19 = llvm.load %18 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %20 = llvm.getelementptr %19[%9] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %21 = llvm.ptrtoint %20 : !llvm.ptr to i64
    %22 = arith.divui %21, %c8_i64 : i64
    %23 = arith.remui %22, %c4_i64 : i64
    %24 = arith.addi %10, %23 : i64
    cf.br ^bb8(%9 : i64)
  ^bb6:  // pred: ^bb11
    %25 = arith.addi %16, %c1_i64 : i64
    cf.br ^bb4(%25 : i64)
  ^bb7:  // pred: ^bb4
    cf.br ^bb3
  ^bb8(%26: i64):  // 2 preds: ^bb5, ^bb10
    %27 = arith.cmpi ult, %26, %24 : i64
    cf.cond_br %27, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %28 = arith.subi %26, %23 : i64
    %29 = arith.maxsi %28, %9 : i64
    %30 = arith.minui %29, %14 : i64
    cf.cond_br %true, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb12, ^bb13
    %31 = arith.addi %26, %c8_i64 : i64
    cf.br ^bb8(%31 : i64)
  ^bb11:  // pred: ^bb8
    cf.br ^bb6
  ^bb12:  // pred: ^bb9
    %32 = llvm.getelementptr %19[%30] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %33 = arith.addi %16, %c0_i64 : i64
    %34 = arith.addi %30, %c0_i64 : i64
    %35 = llvm.getelementptr %4[%33] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %36 = llvm.load %35 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
    %37 = llvm.getelementptr %4[%34] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %38 = llvm.load %37 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %39 = llvm.getelementptr %4[%34] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %40 = llvm.getelementptr %39[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %41 = llvm.load %40 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> vector<4xi64>
    %42 = vector.broadcast %36 : i64 to vector<4xi64>
    %43 = arith.xori %42, %38 : vector<4xi64>
    %44 = vector.broadcast %36 : i64 to vector<4xi64>
    %45 = arith.xori %44, %41 : vector<4xi64>
    llvm.store %43, %32 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    %46 = llvm.getelementptr %32[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %45, %46 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : vector<4xi64>, !llvm.ptr
    cf.br ^bb10
  ^bb13:  // pred: ^bb9
    %47 = arith.addi %30, %c8_i64 : i64
    %48 = llvm.getelementptr %0[%16] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %49 = llvm.load %48 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.call preserve_mostcc @fn.main.kernel20.span(%49, %arg0, %16, %30, %47) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb10
  ^bb14(%50: i64):  // 2 preds: ^bb2, ^bb16
    %51 = arith.cmpi ult, %50, %arg2 : i64
    cf.cond_br %51, ^bb15, ^bb17
  ^bb15:  // pred: ^bb14
    %52 = llvm.getelementptr %0[%50] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %53 = llvm.load %52 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    llvm.call preserve_mostcc @fn.main.kernel20.span(%53, %arg0, %50, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb16
  ^bb16:  // pred: ^bb15
    %54 = arith.addi %50, %c1_i64 : i64
    cf.br ^bb14(%54 : i64)
  ^bb17:  // pred: ^bb14
    cf.br ^bb3
  }
  llvm.func internal @free.buffer.i64(%arg0: !llvm.ptr, %arg1: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c8_i64 = arith.constant 8 : i64
    %0 = llvm.mlir.zero : !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %1 = arith.addi %arg1, %c1_i64 : i64
    llvm.call @terrace_buffer_free(%arg0, %c8_i64, %0, %1) : (!llvm.ptr, i64, !llvm.ptr, i64) -> ()
    llvm.return
  }
  llvm.func internal @release.list.4(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %1 = arith.cmpi eq, %0, %c1_i64 : i64
    scf.if %1 {
      llvm.call @free.buffer.i64(%arg1, %arg3) : (!llvm.ptr, i64) -> ()
    } else {
      %2 = arith.subi %0, %c1_i64 : i64
      llvm.store %2, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    }
    llvm.return
  }
  llvm.mlir.global external @terrace_ahead() {addr_space = 0 : i32, alignment = 8 : i64} : !llvm.array<524288 x i8>
  llvm.func internal @fn.main.kernel24.span(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %cst = arith.constant 1.000000e+00 : f64
    %cst_0 = arith.constant 5.000000e-01 : f64
    %c1_i64 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %true = arith.constant true
    %0 = llvm.load %arg1 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %1 = llvm.getelementptr %arg1[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %2 = llvm.load %1 {alignment = 1 : i64} : !llvm.ptr -> i64
    %3 = llvm.getelementptr %arg1[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %4 = llvm.load %3 {alignment = 1 : i64} : !llvm.ptr -> i64
    cf.br ^bb1(%arg3 : i64)
  ^bb1(%5: i64):  // 2 preds: ^bb0, ^bb3
    %6 = arith.cmpi ult, %5, %arg4 : i64
    cf.cond_br %6, ^bb2, ^bb4
  ^bb2:  // pred: ^bb1
    %7 = llvm.getelementptr %arg0[%5] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %8 = arith.addi %5, %2 : i64
    cf.cond_br %true, ^bb5, ^bb6
  ^bb3:  // pred: ^bb12
    %9 = arith.addi %5, %c1_i64 : i64
    cf.br ^bb1(%9 : i64)
  ^bb4:  // pred: ^bb1
    llvm.return
  ^bb5:  // pred: ^bb2
    %10 = arith.addi %8, %c0_i64 : i64
    %11 = arith.uitofp %10 : i64 to f64
    cf.br ^bb7(%c0_i64, %11 : i64, f64)
  ^bb6:  // pred: ^bb2
    llvm.unreachable
  ^bb7(%12: i64, %13: f64):  // 2 preds: ^bb5, ^bb10
    %14 = arith.cmpi ult, %12, %4 : i64
    cf.cond_br %14, ^bb8, ^bb9
  ^bb8:  // pred: ^bb7
    cf.br ^bb10
  ^bb9:  // pred: ^bb7
    cf.br ^bb11(%13 : f64)
  ^bb10:  // pred: ^bb8
    %15 = arith.addi %12, %c1_i64 : i64
    %16 = arith.mulf %13, %cst_0 : f64
    %17 = arith.addf %16, %cst : f64
    cf.br ^bb7(%15, %17 : i64, f64)
  ^bb11(%18: f64):  // pred: ^bb9
    cf.br ^bb12(%18 : f64)
  ^bb12(%19: f64):  // pred: ^bb11
    llvm.store %19, %7 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : f64, !llvm.ptr
    cf.br ^bb3
  }
  llvm.func internal @fn.main.kernel24(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64) attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_0 = arith.constant 1 : i64
    %1 = llvm.alloca %c1_i64_0 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_1 = arith.constant 1 : i64
    %2 = llvm.alloca %c1_i64_1 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_2 = arith.constant 1 : i64
    %3 = llvm.alloca %c1_i64_2 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_3 = arith.constant 1 : i64
    %4 = llvm.alloca %c1_i64_3 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_4 = arith.constant 1 : i64
    %5 = llvm.alloca %c1_i64_4 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_5 = arith.constant 1 : i64
    %6 = llvm.alloca %c1_i64_5 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_6 = arith.constant 1 : i64
    %7 = llvm.alloca %c1_i64_6 x vector<4xf64> {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %c1_i64_7 = arith.constant 1 : i64
    %8 = llvm.alloca %c1_i64_7 x i64 {alignment = 64 : i64} : (i64) -> !llvm.ptr
    %cst = arith.constant 1.000000e+00 : f64
    %cst_8 = arith.constant 5.000000e-01 : f64
    %c1_i64_9 = arith.constant 1 : i64
    %true = arith.constant true
    %c16_i64 = arith.constant 16 : i64
    %c0_i64 = arith.constant 0 : i64
    %9 = llvm.load %arg0 {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr
    %10 = llvm.getelementptr %arg0[8] : (!llvm.ptr) -> !llvm.ptr, i8
    %11 = llvm.load %10 {alignment = 1 : i64} : !llvm.ptr -> i64
    %12 = llvm.getelementptr %arg0[16] : (!llvm.ptr) -> !llvm.ptr, i8
    %13 = llvm.load %12 {alignment = 1 : i64} : !llvm.ptr -> i64
    %14 = arith.addi %arg3, %c0_i64 : i64
    %15 = arith.subi %arg4, %c0_i64 : i64
    %16 = arith.subi %15, %14 : i64
    %17 = arith.subi %arg2, %arg1 : i64
    %18 = arith.cmpi sge, %16, %c16_i64 : i64
    cf.cond_br %18, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %19 = arith.subi %15, %c16_i64 : i64
    %20 = arith.remui %16, %c16_i64 : i64
    cf.br ^bb4(%arg1 : i64)
  ^bb2:  // pred: ^bb0
    cf.br ^bb20(%arg1 : i64)
  ^bb3:  // 2 preds: ^bb7, ^bb23
    llvm.return
  ^bb4(%21: i64):  // 2 preds: ^bb1, ^bb6
    %22 = arith.cmpi ult, %21, %arg2 : i64
    cf.cond_br %22, ^bb5, ^bb7
  ^bb5:  // pred: ^bb4
    %23 = arith.muli %21, %11 : i64
    %24 = llvm.getelementptr %9[%23] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %25 = arith.addi %15, %c0_i64 : i64
    cf.br ^bb8(%14 : i64)
  ^bb6:  // pred: ^bb11
    %26 = arith.addi %21, %c1_i64_9 : i64
    cf.br ^bb4(%26 : i64)
  ^bb7:  // pred: ^bb4
    cf.br ^bb3
  ^bb8(%27: i64):  // 2 preds: ^bb5, ^bb10
    %28 = arith.cmpi ult, %27, %25 : i64
    cf.cond_br %28, ^bb9, ^bb11
  ^bb9:  // pred: ^bb8
    %29 = arith.subi %27, %c0_i64 : i64
    %30 = arith.maxsi %29, %14 : i64
    %31 = arith.minui %30, %19 : i64
    cf.cond_br %true, ^bb12, ^bb13
  ^bb10:  // 2 preds: ^bb13, ^bb14
    %32 = arith.addi %27, %c16_i64 : i64
    cf.br ^bb8(%32 : i64)
  ^bb11:  // pred: ^bb8
    cf.br ^bb6
  ^bb12:  // pred: ^bb9
    %33 = arith.addi %31, %11 : i64
    %34 = llvm.getelementptr %24[%31] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %35 = arith.addi %33, %c0_i64 : i64
    %cst_10 = arith.constant dense<[0, 1, 2, 3]> : vector<4xi64>
    %36 = vector.broadcast %35 : i64 to vector<4xi64>
    %37 = arith.addi %36, %cst_10 : vector<4xi64>
    %38 = arith.uitofp %37 : vector<4xi64> to vector<4xf64>
    %cst_11 = arith.constant dense<[4, 5, 6, 7]> : vector<4xi64>
    %39 = vector.broadcast %35 : i64 to vector<4xi64>
    %40 = arith.addi %39, %cst_11 : vector<4xi64>
    %41 = arith.uitofp %40 : vector<4xi64> to vector<4xf64>
    %cst_12 = arith.constant dense<[8, 9, 10, 11]> : vector<4xi64>
    %42 = vector.broadcast %35 : i64 to vector<4xi64>
    %43 = arith.addi %42, %cst_12 : vector<4xi64>
    %44 = arith.uitofp %43 : vector<4xi64> to vector<4xf64>
    %cst_13 = arith.constant dense<[12, 13, 14, 15]> : vector<4xi64>
    %45 = vector.broadcast %35 : i64 to vector<4xi64>
    %46 = arith.addi %45, %cst_13 : vector<4xi64>
    %47 = arith.uitofp %46 : vector<4xi64> to vector<4xf64>
    llvm.store %c0_i64, %8 : i64, !llvm.ptr
    llvm.store %38, %7 : vector<4xf64>, !llvm.ptr
    llvm.store %41, %6 : vector<4xf64>, !llvm.ptr
    llvm.store %44, %5 : vector<4xf64>, !llvm.ptr
    llvm.store %47, %4 : vector<4xf64>, !llvm.ptr
    cf.br ^bb15
  ^bb13:  // pred: ^bb9
    %48 = arith.addi %31, %c16_i64 : i64
    %49 = arith.muli %21, %11 : i64
    %50 = llvm.getelementptr %9[%49] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call @fn.main.kernel24.span(%50, %arg0, %21, %31, %48) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb10
  ^bb14:  // pred: ^bb19
    %51 = llvm.load %3 : !llvm.ptr -> vector<4xf64>
    %52 = llvm.load %2 : !llvm.ptr -> vector<4xf64>
    %53 = llvm.load %1 : !llvm.ptr -> vector<4xf64>
    %54 = llvm.load %0 : !llvm.ptr -> vector<4xf64>
    llvm.store %51, %34 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %55 = llvm.getelementptr %34[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %52, %55 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %56 = llvm.getelementptr %34[64] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %53, %56 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    %57 = llvm.getelementptr %34[96] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %54, %57 {alignment = 8 : i64, tbaa = [#tbaa_tag3]} : vector<4xf64>, !llvm.ptr
    cf.br ^bb10
  ^bb15:  // 2 preds: ^bb12, ^bb16
    %58 = llvm.load %8 : !llvm.ptr -> i64
    %59 = llvm.load %7 : !llvm.ptr -> vector<4xf64>
    %60 = llvm.load %6 : !llvm.ptr -> vector<4xf64>
    %61 = llvm.load %5 : !llvm.ptr -> vector<4xf64>
    %62 = llvm.load %4 : !llvm.ptr -> vector<4xf64>
    %63 = arith.cmpi ult, %58, %13 : i64
    cf.br ^bb17
  ^bb16:  // pred: ^bb18
    %64 = arith.addi %58, %c1_i64_9 : i64
    %65 = vector.broadcast %cst_8 : f64 to vector<4xf64>
    %66 = arith.mulf %59, %65 : vector<4xf64>
    %67 = vector.broadcast %cst_8 : f64 to vector<4xf64>
    %68 = arith.mulf %60, %67 : vector<4xf64>
    %69 = vector.broadcast %cst_8 : f64 to vector<4xf64>
    %70 = arith.mulf %61, %69 : vector<4xf64>
    %71 = vector.broadcast %cst_8 : f64 to vector<4xf64>
    %72 = arith.mulf %62, %71 : vector<4xf64>
    %73 = vector.broadcast %cst : f64 to vector<4xf64>
    %74 = arith.addf %66, %73 : vector<4xf64>
    %75 = vector.broadcast %cst : f64 to vector<4xf64>
    %76 = arith.addf %68, %75 : vector<4xf64>
    %77 = vector.broadcast %cst : f64 to vector<4xf64>
    %78 = arith.addf %70, %77 : vector<4xf64>
    %79 = vector.broadcast %cst : f64 to vector<4xf64>
    %80 = arith.addf %72, %79 : vector<4xf64>
    llvm.store %64, %8 : i64, !llvm.ptr
    llvm.store %74, %7 : vector<4xf64>, !llvm.ptr
    llvm.store %76, %6 : vector<4xf64>, !llvm.ptr
    llvm.store %78, %5 : vector<4xf64>, !llvm.ptr
    llvm.store %80, %4 : vector<4xf64>, !llvm.ptr
    cf.br ^bb15
  ^bb17:  // pred: ^bb15
    cf.cond_br %63, ^bb18, ^bb19
  ^bb18:  // pred: ^bb17
    cf.br ^bb16
  ^bb19:  // pred: ^bb17
    llvm.store %59, %3 : vector<4xf64>, !llvm.ptr
    llvm.store %60, %2 : vector<4xf64>, !llvm.ptr
    llvm.store %61, %1 : vector<4xf64>, !llvm.ptr
    llvm.store %62, %0 : vector<4xf64>, !llvm.ptr
    cf.br ^bb14
  ^bb20(%81: i64):  // 2 preds: ^bb2, ^bb22
    %82 = arith.cmpi ult, %81, %arg2 : i64
    cf.cond_br %82, ^bb21, ^bb23
  ^bb21:  // pred: ^bb20
    %83 = arith.muli %81, %11 : i64
    %84 = llvm.getelementptr %9[%83] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.call @fn.main.kernel24.span(%84, %arg0, %81, %arg3, %arg4) : (!llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
    cf.br ^bb22
  ^bb22:  // pred: ^bb21
    %85 = arith.addi %81, %c1_i64_9 : i64
    cf.br ^bb20(%85 : i64)
  ^bb23:  // pred: ^bb20
    cf.br ^bb3
  }
  llvm.func internal @retain.list.4(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) attributes {no_unwind, passthrough = ["alwaysinline", ["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.load %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %1 = arith.addi %0, %c1_i64 : i64
    llvm.store %1, %arg1 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : i64, !llvm.ptr
    llvm.return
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
  llvm.func @terrace_f64_to_str(!llvm.ptr, f64) attributes {no_unwind, passthrough = []}
  llvm.func internal @runtime.f64_to_str(%arg0: f64) -> !llvm.struct<(ptr, ptr, i64)> attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    llvm.call @terrace_f64_to_str(%0, %arg0) : (!llvm.ptr, f64) -> ()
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
    %c10_i64 = arith.constant 10 : i64
    %c-9151314442816847872_i64 = arith.constant -9151314442816847872 : i64
    %0 = llvm.mlir.zero : !llvm.ptr
    %c2_i64 = arith.constant 2 : i64
    %c16_i64 = arith.constant 16 : i64
    %c32_i64 = arith.constant 32 : i64
    %c1_i64 = arith.constant 1 : i64
    %1 = llvm.alloca %c1_i64 x !llvm.array<24 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %false = arith.constant false
    %c65535_i64 = arith.constant 65535 : i64
    %c37449_i64 = arith.constant 37449 : i64
    %c1_i64_0 = arith.constant 1 : i64
    %2 = llvm.alloca %c1_i64_0 x !llvm.array<40 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c24_i64 = arith.constant 24 : i64
    %c1_i64_1 = arith.constant 1 : i64
    %3 = llvm.alloca %c1_i64_1 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c1024_i64 = arith.constant 1024 : i64
    %c65536_i64 = arith.constant 65536 : i64
    %c1_i64_2 = arith.constant 1 : i64
    %4 = llvm.alloca %c1_i64_2 x !llvm.array<16 x i8> {alignment = 8 : i64} : (i64) -> !llvm.ptr
    %c-1_i64 = arith.constant -1 : i64
    %true = arith.constant true
    %c8_i64 = arith.constant 8 : i64
    %c0_i32 = arith.constant 0 : i32
    %c7_i64 = arith.constant 7 : i64
    %cst = arith.constant 1.000000e+00 : f64
    %cst_3 = arith.constant 5.000000e-01 : f64
    %cst_4 = arith.constant 0.000000e+00 : f64
    %c1_i64_5 = arith.constant 1 : i64
    %c0_i64 = arith.constant 0 : i64
    %c300_i64 = arith.constant 300 : i64
    %5 = "llvm.intr.uadd.with.overflow"(%arg2, %c300_i64) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %6 = llvm.extractvalue %5[0] : !llvm.struct<(i64, i1)> 
    %7 = llvm.extractvalue %5[1] : !llvm.struct<(i64, i1)> 
    scf.if %7 {
      llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
    }
    llvm.call @release.list.0(%arg0, %arg1, %arg2, %c0_i64) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    %8 = llvm.call @list.allocate(%6, %c8_i64) : (i64, i64) -> !llvm.ptr
    %9 = llvm.getelementptr %8[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %10 = arith.addi %6, %c-1_i64 : i64
    %11 = "llvm.intr.umul.with.overflow"(%10, %10) : (i64, i64) -> !llvm.struct<(i64, i1)>
    %12 = llvm.extractvalue %11[0] : !llvm.struct<(i64, i1)> 
    %13 = llvm.extractvalue %11[1] : !llvm.struct<(i64, i1)> 
    %14 = arith.xori %13, %true : i1
    %15 = llvm.intr.expect %14, %true : i1
    cf.cond_br %15, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %16 = llvm.getelementptr %9[%c0_i64] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %16, %4 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %17 = llvm.getelementptr %4[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %6, %17 {alignment = 8 : i64} : i64, !llvm.ptr
    %18 = arith.muli %c1_i64_5, %6 : i64
    %19 = arith.cmpi uge, %18, %c65536_i64 : i64
    scf.if %19 {
      %104 = llvm.mlir.addressof @fn.main.kernel13 : !llvm.ptr
      llvm.call @terrace_share(%104, %4, %c1_i64_5, %6, %c1_i64_5, %c1024_i64) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    } else {
      llvm.call @fn.main.kernel13(%4, %c0_i64, %c1_i64_5, %c0_i64, %6) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    }
    %20 = arith.muli %c1_i64_5, %6 : i64
    %21 = arith.addi %c0_i64, %20 : i64
    cf.br ^bb3(%9, %8, %21 : !llvm.ptr, !llvm.ptr, i64)
  ^bb2:  // pred: ^bb0
    %22:5 = scf.while (%arg3 = %c0_i64, %arg4 = %9, %arg5 = %8, %arg6 = %c0_i64) : (i64, !llvm.ptr, !llvm.ptr, i64) -> (i64, !llvm.ptr, !llvm.ptr, i64, i1) {
      %104 = arith.cmpi uge, %arg3, %6 : i64
      %105 = arith.xori %104, %true : i1
      scf.condition(%105) %arg3, %arg4, %arg5, %arg6, %104 : i64, !llvm.ptr, !llvm.ptr, i64, i1
    } do {
    ^bb0(%arg3: i64, %arg4: !llvm.ptr, %arg5: !llvm.ptr, %arg6: i64, %arg7: i1):
      %104 = "llvm.intr.umul.with.overflow"(%arg3, %arg3) : (i64, i64) -> !llvm.struct<(i64, i1)>
      %105 = llvm.extractvalue %104[0] : !llvm.struct<(i64, i1)> 
      %106 = llvm.extractvalue %104[1] : !llvm.struct<(i64, i1)> 
      scf.if %106 {
        llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
      }
      %107 = llvm.getelementptr %arg4[%arg6] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
      llvm.store %105, %107 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
      %108 = arith.addi %arg6, %c1_i64_5 : i64
      %109 = arith.addi %arg3, %c1_i64_5 : i64
      scf.yield %109, %arg4, %arg5, %108 : i64, !llvm.ptr, !llvm.ptr, i64
    }
    cf.br ^bb4(%22#1, %22#2, %22#3 : !llvm.ptr, !llvm.ptr, i64)
  ^bb3(%23: !llvm.ptr, %24: !llvm.ptr, %25: i64):  // pred: ^bb1
    cf.br ^bb4(%23, %24, %25 : !llvm.ptr, !llvm.ptr, i64)
  ^bb4(%26: !llvm.ptr, %27: !llvm.ptr, %28: i64):  // 2 preds: ^bb2, ^bb3
    %29 = arith.addi %6, %c-1_i64 : i64
    %30 = arith.cmpi ult, %29, %28 : i64
    %31 = llvm.load %27 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
    %32 = arith.cmpi eq, %31, %c1_i64_5 : i64
    %33 = arith.andi %30, %32 : i1
    cf.cond_br %33, ^bb5, ^bb6
  ^bb5:  // pred: ^bb4
    %34 = llvm.getelementptr %26[%c0_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %34, %3 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %35 = llvm.getelementptr %3[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %c0_i64, %35 {alignment = 8 : i64} : i64, !llvm.ptr
    %36 = arith.muli %c1_i64_5, %6 : i64
    %37 = arith.cmpi uge, %36, %c65536_i64 : i64
    %38 = math.absi %c0_i64 : i64
    %39 = arith.cmpi uge, %38, %6 : i64
    %40 = arith.cmpi ule, %c1_i64_5, %c1_i64_5 : i64
    %41 = arith.ori %39, %40 : i1
    %42 = arith.andi %37, %41 : i1
    scf.if %42 {
      %104 = llvm.mlir.addressof @fn.main.kernel16 : !llvm.ptr
      llvm.call @terrace_share(%104, %3, %c1_i64_5, %6, %c1_i64_5, %c1024_i64) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    } else {
      llvm.call @fn.main.kernel16(%3, %c0_i64, %c1_i64_5, %c0_i64, %6) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    }
    cf.br ^bb7(%26, %27, %28 : !llvm.ptr, !llvm.ptr, i64)
  ^bb6:  // pred: ^bb4
    %43:5 = scf.while (%arg3 = %c0_i64, %arg4 = %26, %arg5 = %27, %arg6 = %28) : (i64, !llvm.ptr, !llvm.ptr, i64) -> (i64, !llvm.ptr, !llvm.ptr, i64, i1) {
      %104 = arith.cmpi ult, %arg3, %6 : i64
      scf.condition(%104) %arg3, %arg4, %arg5, %arg6, %104 : i64, !llvm.ptr, !llvm.ptr, i64, i1
    } do {
    ^bb0(%arg3: i64, %arg4: !llvm.ptr, %arg5: !llvm.ptr, %arg6: i64, %arg7: i1):
      %104 = arith.addi %arg3, %c1_i64_5 : i64
      %105 = arith.cmpi ult, %arg3, %28 : i64
      %106 = scf.if %105 -> (i64) {
        %111 = llvm.getelementptr %arg4[%arg3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
        %112 = llvm.load %111 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
        scf.yield %112 : i64
      } else {
        scf.yield %c0_i64 : i64
      }
      %107 = "llvm.intr.uadd.with.overflow"(%106, %arg3) : (i64, i64) -> !llvm.struct<(i64, i1)>
      %108 = llvm.extractvalue %107[0] : !llvm.struct<(i64, i1)> 
      %109 = llvm.extractvalue %107[1] : !llvm.struct<(i64, i1)> 
      scf.if %109 {
        llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
      }
      %110:3 = scf.if %105 -> (!llvm.ptr, !llvm.ptr, i64) {
        %111 = llvm.load %arg5 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i64
        %112 = arith.cmpi eq, %111, %c1_i64_5 : i64
        %113 = llvm.intr.expect %112, %true : i1
        %114:2 = scf.if %113 -> (!llvm.ptr, !llvm.ptr) {
          scf.yield %arg4, %arg5 : !llvm.ptr, !llvm.ptr
        } else {
          %116 = llvm.call preserve_mostcc @list.reserve.i64(%arg4, %arg5, %arg6, %c0_i64) : (!llvm.ptr, !llvm.ptr, i64, i64) -> !llvm.struct<(ptr, ptr)>
          %117 = llvm.extractvalue %116[0] : !llvm.struct<(ptr, ptr)> 
          %118 = llvm.extractvalue %116[1] : !llvm.struct<(ptr, ptr)> 
          scf.yield %117, %118 : !llvm.ptr, !llvm.ptr
        }
        %115 = llvm.getelementptr %114#0[%arg3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
        llvm.store %108, %115 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : i64, !llvm.ptr
        scf.yield %114#0, %114#1, %arg6 : !llvm.ptr, !llvm.ptr, i64
      } else {
        scf.yield %arg4, %arg5, %arg6 : !llvm.ptr, !llvm.ptr, i64
      }
      scf.yield %104, %110#0, %110#1, %110#2 : i64, !llvm.ptr, !llvm.ptr, i64
    }
    cf.br ^bb8(%43#1, %43#2, %43#3 : !llvm.ptr, !llvm.ptr, i64)
  ^bb7(%44: !llvm.ptr, %45: !llvm.ptr, %46: i64):  // pred: ^bb5
    cf.br ^bb8(%44, %45, %46 : !llvm.ptr, !llvm.ptr, i64)
  ^bb8(%47: !llvm.ptr, %48: !llvm.ptr, %49: i64):  // 2 preds: ^bb6, ^bb7
    %50 = llvm.call @list.allocate(%49, %c24_i64) : (i64, i64) -> !llvm.ptr
    %51 = llvm.getelementptr %50[32] : (!llvm.ptr) -> !llvm.ptr, i8
    %52 = llvm.getelementptr %51[%c0_i64] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
    %53 = arith.addi %c0_i64, %49 : i64
    %54 = scf.while (%arg3 = %c0_i64) : (i64) -> i64 {
      %104 = arith.cmpi ult, %arg3, %53 : i64
      scf.condition(%104) %arg3 : i64
    } do {
    ^bb0(%arg3: i64):
      %104 = llvm.call @list.allocate(%49, %c8_i64) : (i64, i64) -> !llvm.ptr
      %105 = llvm.getelementptr %104[32] : (!llvm.ptr) -> !llvm.ptr, i8
      %106 = llvm.getelementptr %51[%arg3] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
      llvm.store %105, %106 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr, !llvm.ptr
      %107 = llvm.getelementptr %106[8] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %104, %107 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr, !llvm.ptr
      %108 = llvm.getelementptr %106[16] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %49, %108 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : i64, !llvm.ptr
      %109 = arith.addi %arg3, %c1_i64_5 : i64
      %110 = llvm.getelementptr %51[%109] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
      %111 = llvm.getelementptr %50[24] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %110, %111 {alignment = 8 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr, !llvm.ptr
      scf.yield %109 : i64
    }
    llvm.store %52, %2 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %55 = llvm.getelementptr %2[8] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %49, %55 {alignment = 8 : i64} : i64, !llvm.ptr
    %56 = llvm.getelementptr %2[16] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %47, %56 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %57 = llvm.getelementptr %2[24] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %48, %57 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %58 = llvm.getelementptr %2[32] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %49, %58 {alignment = 8 : i64} : i64, !llvm.ptr
    %59 = arith.muli %49, %49 : i64
    %60 = arith.cmpi uge, %59, %c37449_i64 : i64
    scf.if %60 {
      %104 = llvm.mlir.addressof @fn.main.kernel20 : !llvm.ptr
      llvm.call @terrace_share(%104, %2, %49, %49, %c1_i64_5, %c1024_i64) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
    } else {
      llvm.call @fn.main.kernel20(%2, %c0_i64, %49, %c0_i64, %49) : (!llvm.ptr, i64, i64, i64, i64) -> ()
    }
    llvm.call @release.list.4(%47, %48, %49, %c0_i64) : (!llvm.ptr, !llvm.ptr, i64, i64) -> ()
    cf.br ^bb9(%51, %50, %53 : !llvm.ptr, !llvm.ptr, i64)
  ^bb9(%61: !llvm.ptr, %62: !llvm.ptr, %63: i64):  // pred: ^bb8
    cf.br ^bb10(%c0_i64, %cst_4 : i64, f64)
  ^bb10(%64: i64, %65: f64):  // 2 preds: ^bb9, ^bb13
    %66 = arith.cmpi ult, %64, %6 : i64
    cf.cond_br %66, ^bb11, ^bb12
  ^bb11:  // pred: ^bb10
    cf.br ^bb13
  ^bb12:  // pred: ^bb10
    cf.br ^bb14(%65 : f64)
  ^bb13:  // pred: ^bb11
    %67 = arith.subi %64, %c0_i64 : i64
    %68 = arith.andi %67, %c65535_i64 : i64
    %69 = arith.cmpi eq, %68, %c0_i64 : i64
    %70 = llvm.mlir.addressof @terrace_ahead : !llvm.ptr
    %71 = llvm.intr.expect %69, %false : i1
    scf.if %71 {
      %104 = arith.subi %6, %67 : i64
      %105 = arith.minui %104, %c65536_i64 : i64
      llvm.store %70, %1 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
      %106 = llvm.getelementptr %1[8] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %67, %106 {alignment = 8 : i64} : i64, !llvm.ptr
      %107 = llvm.getelementptr %1[16] : (!llvm.ptr) -> !llvm.ptr, i8
      llvm.store %6, %107 {alignment = 8 : i64} : i64, !llvm.ptr
      %108 = arith.muli %c1_i64_5, %105 : i64
      %109 = arith.cmpi uge, %108, %c32_i64 : i64
      scf.if %109 {
        %110 = llvm.mlir.addressof @fn.main.kernel24 : !llvm.ptr
        llvm.call @terrace_share(%110, %1, %c1_i64_5, %105, %c1_i64_5, %c16_i64) : (!llvm.ptr, !llvm.ptr, i64, i64, i64, i64) -> ()
      } else {
        llvm.call @fn.main.kernel24(%1, %c0_i64, %c1_i64_5, %c0_i64, %105) : (!llvm.ptr, i64, i64, i64, i64) -> ()
      }
    }
    %72 = llvm.getelementptr %70[%68] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %73 = llvm.load %72 {alignment = 8 : i64} : !llvm.ptr -> f64
    %74 = arith.addi %64, %c1_i64_5 : i64
    %75 = arith.uitofp %64 : i64 to f64
    %76 = arith.addf %65, %73 : f64
    cf.br ^bb10(%74, %76 : i64, f64)
  ^bb14(%77: f64):  // pred: ^bb12
    %78 = arith.cmpi eq, %63, %c0_i64 : i64
    %79:3 = scf.if %78 -> (!llvm.ptr, !llvm.ptr, i64) {
      %104 = llvm.mlir.addressof @statics : !llvm.ptr
      %105 = llvm.getelementptr %104[32] : (!llvm.ptr) -> !llvm.ptr, i8
      %106 = llvm.mlir.addressof @statics : !llvm.ptr
      scf.yield %105, %106, %c0_i64 : !llvm.ptr, !llvm.ptr, i64
    } else {
      %104 = "llvm.intr.usub.with.overflow"(%63, %c1_i64_5) : (i64, i64) -> !llvm.struct<(i64, i1)>
      %105 = llvm.extractvalue %104[0] : !llvm.struct<(i64, i1)> 
      %106 = llvm.extractvalue %104[1] : !llvm.struct<(i64, i1)> 
      scf.if %106 {
        llvm.call @terrace_fault(%c0_i64) : (i64) -> ()
      }
      %107 = arith.cmpi uge, %105, %63 : i64
      scf.if %107 {
        llvm.call @terrace_fault(%c2_i64) : (i64) -> ()
      }
      %108 = llvm.getelementptr %61[%105] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<24 x i8>
      %109 = llvm.load %108 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> !llvm.ptr
      %110 = llvm.getelementptr %108[8] : (!llvm.ptr) -> !llvm.ptr, i8
      %111 = llvm.load %110 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> !llvm.ptr
      %112 = llvm.getelementptr %108[16] : (!llvm.ptr) -> !llvm.ptr, i8
      %113 = llvm.load %112 {alignment = 8 : i64, tbaa = [#tbaa_tag4]} : !llvm.ptr -> i64
      llvm.call @retain.list.4(%109, %111, %113) : (!llvm.ptr, !llvm.ptr, i64) -> ()
      scf.yield %109, %111, %113 : !llvm.ptr, !llvm.ptr, i64
    }
    %80 = arith.cmpi ult, %c7_i64, %79#2 : i64
    %81 = scf.if %80 -> (i64) {
      %104 = arith.cmpi uge, %c7_i64, %79#2 : i64
      scf.if %104 {
        llvm.call @terrace_fault(%c2_i64) : (i64) -> ()
      }
      %105 = llvm.getelementptr %79#0[%c7_i64] {noWrapFlags = 3 : i32} : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
      %106 = llvm.load %105 {alignment = 8 : i64, tbaa = [#tbaa_tag2]} : !llvm.ptr -> i64
      scf.yield %106 : i64
    } else {
      scf.yield %c0_i64 : i64
    }
    %82 = llvm.call @runtime.u64_to_str(%81) : (i64) -> !llvm.struct<(ptr, ptr, i64)>
    %83 = llvm.extractvalue %82[0] : !llvm.struct<(ptr, ptr, i64)> 
    %84 = llvm.extractvalue %82[1] : !llvm.struct<(ptr, ptr, i64)> 
    %85 = llvm.extractvalue %82[2] : !llvm.struct<(ptr, ptr, i64)> 
    %86 = llvm.inttoptr %c32_i64 : i64 to !llvm.ptr
    %87 = llvm.call @str.concat(%83, %84, %85, %86, %0, %c-9151314442816847872_i64) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %88 = llvm.extractvalue %87[0] : !llvm.struct<(ptr, ptr, i64)> 
    %89 = llvm.extractvalue %87[1] : !llvm.struct<(ptr, ptr, i64)> 
    %90 = llvm.extractvalue %87[2] : !llvm.struct<(ptr, ptr, i64)> 
    %91 = llvm.call @runtime.f64_to_str(%77) : (f64) -> !llvm.struct<(ptr, ptr, i64)>
    %92 = llvm.extractvalue %91[0] : !llvm.struct<(ptr, ptr, i64)> 
    %93 = llvm.extractvalue %91[1] : !llvm.struct<(ptr, ptr, i64)> 
    %94 = llvm.extractvalue %91[2] : !llvm.struct<(ptr, ptr, i64)> 
    %95 = llvm.call @str.concat(%88, %89, %90, %92, %93, %94) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %96 = llvm.extractvalue %95[0] : !llvm.struct<(ptr, ptr, i64)> 
    %97 = llvm.extractvalue %95[1] : !llvm.struct<(ptr, ptr, i64)> 
    %98 = llvm.extractvalue %95[2] : !llvm.struct<(ptr, ptr, i64)> 
    %99 = llvm.inttoptr %c10_i64 : i64 to !llvm.ptr
    %100 = llvm.call @str.concat(%96, %97, %98, %99, %0, %c-9151314442816847872_i64) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr, !llvm.ptr, i64) -> !llvm.struct<(ptr, ptr, i64)>
    %101 = llvm.extractvalue %100[0] : !llvm.struct<(ptr, ptr, i64)> 
    %102 = llvm.extractvalue %100[1] : !llvm.struct<(ptr, ptr, i64)> 
    %103 = llvm.extractvalue %100[2] : !llvm.struct<(ptr, ptr, i64)> 
    llvm.call @runtime.write(%101, %102, %103) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.return %c0_i32 : i32
  }
  llvm.mlir.global internal @statics("\00\00\00\00\00\00\00@ \00\00\00\00\00\00\00 \00\00\00\00\00\00\00 \00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 8 : i64}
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
    %7 = llvm.call @fn.main(%0, %2, %4) : (!llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %7 : i32
  }
  llvm.func @terrace_start(i32, !llvm.ptr, !llvm.ptr, i64) -> i32 attributes {no_unwind, passthrough = []}
  llvm.func @main(%arg0: i32, %arg1: !llvm.ptr) -> i32 attributes {no_unwind, passthrough = [["probe-stack", "inline-asm"]]} {
    %c1_i64 = arith.constant 1 : i64
    %0 = llvm.mlir.addressof @program : !llvm.ptr
    %1 = llvm.call @terrace_start(%arg0, %arg1, %0, %c1_i64) : (i32, !llvm.ptr, !llvm.ptr, i64) -> i32
    llvm.return %1 : i32
  }
}
