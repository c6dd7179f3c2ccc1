// RUN: terrace run %s --check-each --verify-each | FileCheck %s
// RUN: terrace run %s --strategy arrays=gpu --check-each --verify-each | FileCheck %s
// RUN: terrace lower %s --to hl | terrace run - --interpret hl | FileCheck %s
// RUN: terrace lower %s --to rc --strategy arrays=gpu --remarks 2>&1 | FileCheck %s --check-prefix=REMARK

hl.func @get_thread_index() -> i64 {
  %block = grid.block_id x
  %size = grid.block_dim x
  %start = arith.muli %block, %size : i64
  %offset = grid.thread_id x
  %index = arith.addi %start, %offset : i64
  hl.return %index
}

hl.kernel @count_ones(noalias %out: ptr<i64, global>, noalias %in: ptr<i64, constant>) -> {} {
  %i = hl.call @get_thread_index() : i64
  %x = mem.load %in[%i] : i64
  %count = math.ctpop %x : i64
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

// Threads on the other axes store in a loop, and some return before it.
hl.kernel @append_digits(%out: ptr<i64, global>) -> {} {
  %done = hl.record () : {}
  %block = grid.block_id y
  %thread = grid.thread_id z
  %zero = arith.constant 0 : i64
  %is_first = arith.cmpi eq, %block, %zero : i64
  hl.if %is_first { hl.return %done }
  hl.loop ^next (%i = %zero) {
    %is_done = arith.cmpi ugt, %i, %thread : i64
    hl.if %is_done { hl.break ^next }
    %old = mem.load %out[%i] : i64
    %ten = arith.constant 10 : i64
    %shifted = arith.muli %old, %ten : i64
    %new = arith.addi %shifted, %block : i64
    mem.store %out[%i], %new
    %one = arith.constant 1 : i64
    %following = arith.addi %i, %one : i64
    hl.continue ^next %following
  }
  hl.return %done
}

hl.func @print_numbers(%numbers: list<i64>) -> {} {
  %start = hl.record () : {}
  %end = hl.fold %numbers, %start -> {} (%state: {}, %number: i64, %index: i64) {
    %text = rt.call @u64_to_str(%number) : str
    io.write %text
    %space = hl.literal " " : str
    io.write %space
    hl.yield %state
  }
  %newline = hl.literal "\n" : str
  io.write %newline
  hl.return %end
}

hl.func @main(%args: list<str>) -> {} {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %block_size = arith.constant 16 : i64
  %argument_count = list.len %args
  %block_count = arith.addi %argument_count, %one : i64
  %count = arith.muli %block_count, %block_size : i64
  %numbers = list.indices %count : list<i64>

  // REMARK: :[[@LINE+1]]:3: gpu taken: loop offloaded
  %counts, %inputs = hl.launch blocks(%block_count, %one, %one) threads(%block_size, %one, %one) (%numbers, %numbers) -> list<i64>, list<i64> (%out: ptr<i64, global>, %in: ptr<i64, constant>) {
    %done = hl.call @count_ones(%out, %in) : {}
    hl.yield
  }
  // CHECK: 0 1 1 2 1 2 2 3 1 2 2 3 2 3 3 4 {{$}}
  %0 = hl.call @print_numbers(%counts) : {}
  // The operand keeps its value.
  // CHECK-NEXT: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 {{$}}
  %1 = hl.call @print_numbers(%numbers) : {}

  %seeds = list.indices %three : list<i64>
  %digits = hl.launch blocks(%one, %three, %one) threads(%one, %one, %two) (%seeds) -> list<i64> (%out: ptr<i64, global>) {
    %done = hl.call @append_digits(%out) : {}
    hl.yield
  }
  // CHECK-NEXT: 1212 112 2 {{$}}
  %2 = hl.call @print_numbers(%digits) : {}

  %unchanged = hl.launch blocks(%one, %three, %one) threads(%argument_count, %one, %two) (%seeds) -> list<i64> (%out: ptr<i64, global>) {
    %done = hl.call @append_digits(%out) : {}
    hl.yield
  }
  // CHECK-NEXT: 0 1 2 {{$}}
  %3 = hl.call @print_numbers(%unchanged) : {}
  hl.return %3
}
