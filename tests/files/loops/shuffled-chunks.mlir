// RUN: not terrace run %s --interpret rc 2>&1 | FileCheck %s
// RUN: not terrace run %s --interpret rc -- crash 2>&1 | FileCheck %s --check-prefix=CRASH
// Each chunk reads what the one before writes, which a shuffled order exposes.
// CHECK: undefined result
// Every chunk crashes, and the first in program order is the one that is reported.
// CRASH: first chunk
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @main(borrowed %arguments: list<str>) -> {} {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %three = arith.constant 3 : i64
    %true = arith.constant true : i1
    %argument_count = list.len %arguments
    %crashes = arith.cmpi ne, %argument_count, %zero : i64
    %empty = list.with_capacity %three : list<i64>
    %items = array.grow %empty, %three : list<i64>
    %filled = array.parallel %items, %one, %three by %one, %one if %true -> list<i64> (%output: list<i64>, %top: i64, %bottom: i64, %left: i64, %right: i64) {
      %is_first = arith.cmpi eq, %left, %zero : i64
      flow.if %crashes {
        flow.if %is_first {
          %message = flow.literal "first chunk" : str
          flow.crash %message
        }
        %message = flow.literal "later chunk" : str
        flow.crash %message
      }
      %item = flow.if %is_first -> i64 {
        flow.yield %one
      } else {
        %previous_index = arith.subi %left, %one : i64
        %previous = array.load %output[%previous_index] : i64
        %sum = num.add unsigned %previous, %one : i64
        flow.yield %sum
      }
      array.store %output[%left], %item
    }
    rc.dec %filled
    %unit = flow.record () : {}
    flow.return %unit
  }
}
