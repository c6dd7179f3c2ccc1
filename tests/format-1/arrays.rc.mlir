module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls", terrace.finished = "rc", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,loops=top,arrays=parallel"} {
  rc.func @main(%arguments: list<str>) -> i32 {
    %c300 = arith.constant 300 : i64
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = arith.constant 0.0 : f64
    %1 = arith.constant 0.5 : f64
    %2 = arith.constant 1.0 : f64
    %c7 = arith.constant 7 : i64
    %c0_i32 = arith.constant 0 : i32
    %3 = list.len %arguments
    %n = num.add unsigned %3, %c300 : i64
    rc.dec %arguments
    %4 = list.with_capacity %n : list<i64>
    %5 = arith.constant true : i1
    %6 = arith.constant -1 : i64
    %7 = arith.addi %n, %6 : i64
    %8 = num.mul_overflows unsigned %7, %7 : i64
    %9 = arith.xori %8, %5 : i1
    %10 = array.likely %9
    %xs = flow.if %10 -> list<i64> {
      %11 = arith.constant 1 : i64
      %xs_1 = flow.block ^join0 -> list<i64> {
        %12 = array.append %4, %11, %n -> list<i64> (%13: i64, %14: i64) {
          %c0_1 = arith.constant 0 : i64
          %15 = arith.addi %14, %c0_1 : i64
          %16 = proved.mul unsigned %15, %15 : i64
          flow.yield %16
        }
        flow.break ^join0 %12
      }
      flow.yield %xs_1
    } else {
      %xs_2 = flow.loop ^loop1 (%17 = %c0, %18 = %4) -> list<i64> {
        %19 = arith.cmpi uge, %17, %n : i64
        flow.if %19 { flow.break ^loop1 %18 }
        %20 = num.mul unsigned %17, %17 : i64
        %21 = rc.push %18, %20 : list<i64>
        %22 = arith.addi %17, %c1 : i64
        flow.continue ^loop1 %22, %21
      }
      flow.yield %xs_2
    }
    %23 = list.len %xs
    %24 = arith.constant -1 : i64
    %25 = arith.addi %n, %24 : i64
    %26 = arith.cmpi ult, %25, %23 : i64
    %27 = array.is_unique %xs
    %28 = arith.andi %26, %27 : i1
    %xs_3 = flow.if %28 -> list<i64> {
      %29 = arith.constant 0 : i64
      %30 = arith.constant 1 : i64
      %xs_4 = flow.block ^join2 -> list<i64> {
        %xs_5 = array.update %xs[%c0, %29], %30, %n -> list<i64> (%31: i64, %32: i64, %33: i64) {
          %c0_2 = arith.constant 0 : i64
          %i = arith.addi %32, %c0_2 : i64
          %34 = num.add unsigned %33, %i : i64
          flow.yield %34
        }
        flow.break ^join2 %xs_5
      }
      flow.yield %xs_4
    } else {
      %xs_6 = flow.loop ^loop3 (%i_1 = %c0, %xs_7 = %xs) -> list<i64> {
        %35 = arith.cmpi ult, %i_1, %n : i64
        flow.if %35 {} else { flow.break ^loop3 %xs_7 }
        %36 = arith.addi %i_1, %c1 : i64
        %37 = arith.cmpi ult, %i_1, %23 : i64
        %38 = flow.if %37 -> i64 {
          %39 = proved.get %xs_7[%i_1] : i64
          flow.yield %39
        } else { flow.yield %c0 }
        %40 = num.add unsigned %38, %i_1 : i64
        %xs_8 = flow.if %37 -> list<i64> {
          %41 = rc.unique %xs_7 : list<i64>
          %42 = proved.store %41[%i_1], %40 : list<i64>
          flow.yield %42
        } else { flow.yield %xs_7 }
        flow.continue ^loop3 %36, %xs_8
      }
      flow.yield %xs_6
    }
    %43 = list.len %xs_3
    %44 = list.with_capacity %43 : list<list<i64>>
    %45 = flow.block ^join4 -> list<list<i64>> {
      %46 = array.append_rows %44, %43, %43 -> list<list<i64>> (%47: i64, %48: i64) {
        %c0_3 = arith.constant 0 : i64
        %49 = arith.addi %47, %c0_3 : i64
        %50 = arith.addi %48, %c0_3 : i64
        %51 = proved.get %xs_3[%49] : i64
        %52 = proved.get %xs_3[%50] : i64
        %53 = arith.xori %51, %52 : i64
        flow.yield %53
      }
      rc.dec %xs_3
      flow.break ^join4 %46
    }
    %sum = flow.loop ^loop5 (%i_2 = %c0, %sum_1 = %0) -> f64 {
      %54 = arith.cmpi ult, %i_2, %n : i64
      flow.if %54 {} else { flow.break ^loop5 %sum_1 }
      %55 = arith.subi %i_2, %c0 : i64
      %56 = array.ahead %55, %n -> tuple<f64> (%57: i64, %58: i64) {
        %c0_4 = arith.constant 0 : i64
        %c1_1 = arith.constant 1 : i64
        %59 = arith.constant 0.5 : f64
        %60 = arith.constant 1.0 : f64
        %i_3 = arith.addi %58, %c0_4 : i64
        %y = arith.uitofp %i_3 : i64 to f64
        %y_1 = flow.loop ^loop6 (%61 = %c0_4, %y_2 = %y) -> f64 {
          %62 = arith.cmpi ult, %61, %n : i64
          flow.if %62 {} else { flow.break ^loop6 %y_2 }
          %63 = arith.addi %61, %c1_1 : i64
          %64 = arith.mulf %y_2, %59 : f64
          %y_3 = arith.addf %64, %60 : f64
          flow.continue ^loop6 %63, %y_3
        }
        %65 = flow.record (%y_1) : tuple<f64>
        flow.yield %65
      }
      %y_4 = flow.get %56[0] : f64
      %66 = arith.addi %i_2, %c1 : i64
      %y_5 = arith.uitofp %i_2 : i64 to f64
      %sum_2 = arith.addf %sum_1, %y_4 : f64
      flow.continue ^loop5 %66, %sum_2
    }
    %67 = list.len %45
    %68 = arith.cmpi eq, %67, %c0 : i64
    %69 = flow.if %68 -> list<i64> {
      rc.abandon %45
      %70 = list.of () : list<i64>
      flow.yield %70
    } else {
      %71 = num.sub unsigned %67, %c1 : i64
      %72 = list.get %45[%71] : list<i64>
      rc.inc %72
      rc.abandon %45
      flow.yield %72
    }
    %73 = list.len %69
    %74 = arith.cmpi ult, %c7, %73 : i64
    %75 = flow.if %74 -> i64 {
      %76 = list.get %69[%c7] : i64
      flow.yield %76
    } else { flow.yield %c0 }
    rc.abandon %69
    %77 = rt.call @u64_to_str(%75) : str
    %78 = flow.literal " " : str
    %79 = str.concat %77, %78
    rc.abandon %78
    %80 = rt.call @f64_to_str(%sum) : str
    %81 = str.concat %79, %80
    rc.abandon %80
    %82 = flow.literal "\n" : str
    %83 = str.concat %81, %82
    rc.abandon %82
    io.write %83
    rc.abandon %83
    flow.return %c0_i32
  }
}
