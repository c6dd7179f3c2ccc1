// Launches a kernel that counts the set bits of a million numbers, and prints their total.
//
//   terrace run examples/launch.mlir --strategy arrays=gpu

hl.kernel @count_ones(noalias %items: ptr<i64, global>, %length: i64) -> {} {
  %block = grid.block_id x
  %block_size = grid.block_dim x
  %start = arith.muli %block, %block_size : i64
  %offset = grid.thread_id x
  %index = arith.addi %start, %offset : i64
  %is_in_bounds = arith.cmpi ult, %index, %length : i64
  hl.if %is_in_bounds {
    %item = mem.load %items[%index] : i64
    %count = math.ctpop %item : i64
    mem.store %items[%index], %count
  }
  %done = hl.record () : {}
  hl.return %done
}

hl.func @main() -> {} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %length = arith.constant 1000000 : i64
  %block_count = arith.constant 3907 : i64
  %block_size = arith.constant 256 : i64
  %numbers = list.indices %length : list<i64>
  %counts = hl.launch blocks(%block_count, %one, %one) threads(%block_size, %one, %one) (%numbers) -> list<i64> (%items: ptr<i64, global>) {
    %done = hl.call @count_ones(%items, %length) : {}
    hl.yield
  }
  %total = hl.fold %counts, %zero -> i64 (%sum: i64, %count: i64, %index: i64) {
    %next = arith.addi %sum, %count : i64
    hl.yield %next
  }
  %digits = rt.call @u64_to_str(%total) : str
  %newline = hl.literal "\n" : str
  %line = str.concat %digits, %newline
  io.write %line
  %done = hl.record () : {}
  hl.return %done
}
