// RUN: terrace opt %s --passes parallelize-loops --verify-each | FileCheck %s
// Each row's running sum depends only on that row, if rows do not overlap.
// CHECK-LABEL: rc.func @scan_rows
// CHECK: array.is_unique %table
// CHECK: array.parallel %table
// CHECK: array.load %output
// CHECK: array.store %output
// CHECK: } else {
// CHECK: proved.store
// Every iteration of the outer loop writes the same items.
// CHECK-LABEL: rc.func @scan_repeatedly
// CHECK-NOT: array.parallel
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @scan_rows(%table: list<i64>, %rows: i64, %columns: i64, %pitch: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^rows (%row = %zero, %outer = %table) -> list<i64> {
      %is_done = arith.cmpi uge, %row, %rows : i64
      flow.if %is_done { flow.break ^rows %outer }
      %start = arith.muli %row, %pitch : i64
      %scanned = flow.loop ^columns (%column = %zero, %sum = %zero, %inner = %outer) -> list<i64> {
        %is_at_end = arith.cmpi uge, %column, %columns : i64
        flow.if %is_at_end { flow.break ^columns %inner }
        %index = arith.addi %start, %column : i64
        %item = proved.get %inner[%index] : i64
        %next_sum = arith.addi %sum, %item : i64
        %updated = proved.store %inner[%index], %next_sum : list<i64>
        %next_column = arith.addi %column, %one : i64
        flow.continue ^columns %next_column, %next_sum, %updated
      }
      %next_row = arith.addi %row, %one : i64
      flow.continue ^rows %next_row, %scanned
    }
    flow.return %last
  }
  rc.func @scan_repeatedly(%table: list<i64>, %rounds: i64, %columns: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^rounds (%round = %zero, %outer = %table) -> list<i64> {
      %is_done = arith.cmpi uge, %round, %rounds : i64
      flow.if %is_done { flow.break ^rounds %outer }
      %scanned = flow.loop ^columns (%column = %zero, %inner = %outer) -> list<i64> {
        %is_at_end = arith.cmpi uge, %column, %columns : i64
        flow.if %is_at_end { flow.break ^columns %inner }
        %updated = proved.store %inner[%column], %round : list<i64>
        %next_column = arith.addi %column, %one : i64
        flow.continue ^columns %next_column, %updated
      }
      %next_round = arith.addi %round, %one : i64
      flow.continue ^rounds %next_round, %scanned
    }
    flow.return %last
  }
}
