// A use that no path reaches keeps nothing alive, so `version-loops` must not see it and hoist the length of %other.
// RUN: terrace run %s --disable-pass simplify --verify-each --check-each -O0 --strategy default
// RUN: terrace lower %s --disable-pass simplify --to rc | FileCheck %s

// CHECK-NOT: .get %other
hl.func @main(%arguments: list<str>) -> i32 {
  %zero = arith.constant 0 : i64
  %count = list.len %arguments
  %other = list.of (%count) : list<i64>
  %indices = list.indices %count : list<i64>
  %total = hl.fold %indices, %zero -> i64 (%sum: i64, %item: i64, %index: i64) {
    %next = hl.block ^done -> i64 {
      hl.block ^never { hl.break ^done %sum }
      %unreached = list.get %other[%index] : i64
      hl.yield %unreached
    }
    hl.yield %next
  }
  %status = arith.trunci %total : i64 to i32
  hl.return %status
}
