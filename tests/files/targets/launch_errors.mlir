// RUN: split-file %s %t
// RUN: for case in type selects recurs closure fold nested; do not terrace lower %t/$case.mlir --to flow; done 2>&1 | FileCheck %s
// RUN: not terrace run %t/bounds.mlir 2>&1 | FileCheck %s --check-prefix=BOUNDS

// CHECK: error: {{.*}}expected a pointer to i64, found ptr<i32, global>
// CHECK: error: a launched kernel cannot use a list's pointer except to load, to store or as an argument
// CHECK-NEXT: selects.mlir:5:
// CHECK: launched here
// CHECK: error: a launched kernel cannot use its pointers or its position in a recursive function
// CHECK: error: a launched kernel cannot use its pointers or its position in a closure
// CHECK: error: a launched kernel cannot store inside `hl.fold`
// CHECK: error: a launched kernel cannot contain another launch
// BOUNDS: out of bounds

//--- type.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i32, global>) {
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- selects.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    %pair = hl.record (%out, %one) : {pointer: ptr<i64, global>, index: i64}
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- recurs.mlir
hl.func @get_position() -> i64 {
  %thread = grid.thread_id x
  %rest = hl.call @get_position() : i64
  %sum = arith.addi %thread, %rest : i64
  hl.return %sum
}

hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    %position = hl.call @get_position() : i64
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- closure.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    %load = hl.lambda (%index: i64) {
      %item = mem.load %out[%index] : i64
      hl.return %item
    } : (i64) -> i64
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- fold.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    %last = hl.fold %list, %one -> i64 (%state: i64, %item: i64, %index: i64) {
      mem.store %out[%index], %item
      hl.yield %item
    }
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- nested.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) () { hl.yield }
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}

//--- bounds.mlir
hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %list = list.of (%one) : list<i64>
  %written = hl.launch blocks(%one, %one, %one) threads(%one, %one, %one) (%list) -> list<i64> (%out: ptr<i64, global>) {
    mem.store %out[%one], %one
    hl.yield
  }
  %done = hl.record () : {}
  hl.return %done
}
