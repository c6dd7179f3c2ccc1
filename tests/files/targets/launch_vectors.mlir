// RUN: terrace run %s --check-each --verify-each | FileCheck %s

// CHECK: {{^}}3{{$}}
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %seven = arith.constant 7 : i32
  %sevens = vector.broadcast %seven : i32 to vector<4xi32>
  %list = list.of (%sevens, %sevens) : list<vector<4xi32>>
  %counts = hl.launch blocks(%one, %one, %one) threads(%two, %one, %one) (%list) -> list<vector<4xi32>> (%items: ptr<vector<4xi32>, global>) {
    %i = grid.thread_id x
    %x = mem.load %items[%i] : vector<4xi32>
    %count = math.ctpop %x : vector<4xi32>
    mem.store %items[%i], %count
    hl.yield
  }
  %last = list.get %counts[%one] : vector<4xi32>
  %y = lane.get %last[%two] : i32
  %wide = arith.extui %y : i32 to i64
  %digits = rt.call @u64_to_str(%wide) : str
  io.write %digits
  %done = hl.record () : {}
  hl.return %done
}
