hl.func @sum(%xs: list<i64>) -> i64 {
  %zero = arith.constant 0 : i64
  %total = hl.fold %xs, %zero -> i64 (%sum: i64, %x: i64, %index: i64) {
    %more = arith.addi %sum, %x : i64
    hl.yield %more
  }
  hl.return %total
}

hl.func @main() -> {} {
  %xs = hl.literal [1, 20, 300] : list<i64>
  %total = hl.call @sum(%xs) : i64
  %digits = rt.call @i64_to_str(%total) : str
  io.write %digits
  %unit = hl.record () : {}
  hl.return %unit
}
