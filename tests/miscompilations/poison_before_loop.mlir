module attributes {terrace.version = "1", terrace.stage = "hl"} {
  hl.func @main(%0: list<str>) -> i32 {
    %1 = list.len %0
    %2 = hl.literal [] : list<i64>
    %3 = arith.constant -6 : i64
    %4 = arith.addi %1, %3 : i64
    %5 = arith.sitofp %4 : i64 to f32
    %6 = arith.fptoui %5 : f32 to i64
    %7 = arith.constant 0.0 : f32
    %8 = arith.cmpf ult, %5, %7 : f32
    hl.loop ^loop0 (%9 = %6, %10 = %8, %11 = %1, %12 = %2) {
      hl.if %10 { hl.break ^loop0 }
      %13 = arith.trunci %6 : i64 to i32
      %14 = arith.extui %13 : i32 to i64
      %15 = list.get %2[%14] : i64
      hl.continue ^loop0 %9, %10, %11, %12
    }
    %16 = arith.constant 0 : i32
    hl.return %16
  }
}
