module attributes {terrace.version = "1", terrace.stage = "hl"} {
  hl.func @main() -> i32 {
    %0 = arith.constant 0 : i64
    %1 = hl.literal "" : str
    %2 = arith.constant 20 : i64
    %3 = arith.addi %0, %2 : i64
    %4 = list.indices %3 : list<i64>
    %5 = hl.literal [] : list<i8>
    %6 = hl.map %4 -> list<i8> (%7: i64, %8: i64) {
      %9 = arith.constant 19 : i64
      %10 = arith.cmpi eq, %8, %9 : i64
      hl.if %10 { hl.crash %1 }
      %11 = arith.constant 0 : i8
      hl.yield %11
    }
    %12 = hl.map %6 -> list<i8> (%13: i8, %14: i64) {
      %15 = proved.get %5[%0] : i8
      %16 = arith.addi %13, %15 : i8
      hl.yield %16
    }
    %17 = hl.fold %12, %0 -> i64 (%18: i64, %19: i8, %20: i64) { hl.yield %18 }
    %21 = rt.call @i64_to_str(%17) : str
    io.write %21
    %22 = arith.constant 0 : i32
    hl.return %22
  }
}
