module attributes {terrace.version = "1", terrace.stage = "flow", terrace.after = "expose-tail-calls", terrace.strategy = "closures=sets,match=tree,tail=cons,arrays=parallel"} {
  flow.func @main(%arguments: list<str>) -> i32 {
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
    %4 = list.with_capacity %n : list<i64>
    %xs = flow.loop ^loop0 (%5 = %c0, %6 = %4) -> list<i64> {
      %7 = arith.cmpi uge, %5, %n : i64
      flow.if %7 { flow.break ^loop0 %6 }
      %8 = num.mul unsigned %5, %5 : i64
      %9 = rc.push %6, %8 : list<i64>
      %10 = arith.addi %5, %c1 : i64
      flow.continue ^loop0 %10, %9
    }
    %xs_1 = flow.loop ^loop1 (%i = %c0, %xs_2 = %xs) -> list<i64> {
      %11 = arith.cmpi ult, %i, %n : i64
      flow.if %11 {} else { flow.break ^loop1 %xs_2 }
      %12 = arith.addi %i, %c1 : i64
      %13 = list.len %xs_2
      %14 = arith.cmpi ult, %i, %13 : i64
      %15 = flow.if %14 -> i64 {
        %16 = list.get %xs_2[%i] : i64
        flow.yield %16
      } else { flow.yield %c0 }
      %17 = num.add unsigned %15, %i : i64
      %xs_3 = flow.if %14 -> list<i64> {
        %18 = list.set %xs_2[%i], %17 : list<i64>
        flow.yield %18
      } else { flow.yield %xs_2 }
      flow.continue ^loop1 %12, %xs_3
    }
    %19 = list.len %xs_1
    %20 = list.with_capacity %19 : list<list<i64>>
    %21 = flow.loop ^loop2 (%22 = %c0, %23 = %20) -> list<list<i64>> {
      %24 = arith.cmpi uge, %22, %19 : i64
      flow.if %24 { flow.break ^loop2 %23 }
      %25 = proved.get %xs_1[%22] : i64
      %26 = list.with_capacity %19 : list<i64>
      %27 = flow.loop ^loop3 (%28 = %c0, %29 = %26) -> list<i64> {
        %30 = arith.cmpi uge, %28, %19 : i64
        flow.if %30 { flow.break ^loop3 %29 }
        %31 = proved.get %xs_1[%28] : i64
        %32 = arith.xori %25, %31 : i64
        %33 = rc.push %29, %32 : list<i64>
        %34 = arith.addi %28, %c1 : i64
        flow.continue ^loop3 %34, %33
      }
      %35 = rc.push %23, %27 : list<list<i64>>
      %36 = arith.addi %22, %c1 : i64
      flow.continue ^loop2 %36, %35
    }
    %sum = flow.loop ^loop4 (%i_1 = %c0, %sum_1 = %0) -> f64 {
      %37 = arith.cmpi ult, %i_1, %n : i64
      flow.if %37 {} else { flow.break ^loop4 %sum_1 }
      %38 = arith.addi %i_1, %c1 : i64
      %y = arith.uitofp %i_1 : i64 to f64
      %y_1 = flow.loop ^loop5 (%39 = %c0, %y_2 = %y) -> f64 {
        %40 = arith.cmpi ult, %39, %n : i64
        flow.if %40 {} else { flow.break ^loop5 %y_2 }
        %41 = arith.addi %39, %c1 : i64
        %42 = arith.mulf %y_2, %1 : f64
        %y_3 = arith.addf %42, %2 : f64
        flow.continue ^loop5 %41, %y_3
      }
      %sum_2 = arith.addf %sum_1, %y_1 : f64
      flow.continue ^loop4 %38, %sum_2
    }
    %43 = list.len %21
    %44 = arith.cmpi eq, %43, %c0 : i64
    %45 = flow.if %44 -> list<i64> {
      %46 = list.of () : list<i64>
      flow.yield %46
    } else {
      %47 = num.sub unsigned %43, %c1 : i64
      %48 = list.get %21[%47] : list<i64>
      flow.yield %48
    }
    %49 = list.len %45
    %50 = arith.cmpi ult, %c7, %49 : i64
    %51 = flow.if %50 -> i64 {
      %52 = list.get %45[%c7] : i64
      flow.yield %52
    } else { flow.yield %c0 }
    %53 = rt.call @u64_to_str(%51) : str
    %54 = flow.literal " " : str
    %55 = str.concat %53, %54
    %56 = rt.call @f64_to_str(%sum) : str
    %57 = str.concat %55, %56
    %58 = flow.literal "\n" : str
    %59 = str.concat %57, %58
    io.write %59
    flow.return %c0_i32
  }
}
