// RUN: terrace lower %s --to rc --verify-each | FileCheck %s --implicit-check-not=@sum_squares
// RUN: terrace lower %s --to opt-ir | FileCheck %s --check-prefix=LLVM
// RUN: terrace run %s --check-each --counts=%t.json | FileCheck %s --check-prefix=OUTPUT
// RUN: terrace run %s -O0 | FileCheck %s --check-prefix=OUTPUT
// RUN: grep -q '"reuses": 4' %t.json

// A broken guarantee is an error at the op that breaks it.
// RUN: not terrace lower %s --to rc --strategy reuse=off 2>&1 | FileCheck %s --check-prefix=NO-REUSE
// RUN: not terrace lower %s --to rc --strategy tail=loops 2>&1 | FileCheck %s --check-prefix=NO-TAIL
// RUN: terrace run %s --interpret rc --strategy baseline --disable-pass check-guarantees | FileCheck %s --check-prefix=OUTPUT
// RUN: sed 's|// SHARES: ||' %s > %t.mlir && not terrace lower %t.mlir --to rc 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: sed 's|// GROWS: ||' %s > %t.mlir && not terrace lower %t.mlir --to rc 2>&1 | FileCheck %s --check-prefix=GROWN
// RUN: sed 's|{inline}|{inline, in_place}|' %s > %t.mlir && not terrace lower %t.mlir --to rc 2>&1 | FileCheck %s --check-prefix=BOTH

// OUTPUT: 40
// BOTH: error: @sum_squares cannot be both `inline` and `in_place`
hl.type @List = [Nil, Cons(i64, @List)]

// CHECK: rc.func @double_all({{.*}}) -> @List attributes {constant_stack, in_place} {
// NO-REUSE: error: @double_all is not `in_place`: this allocates a cell, and no released cell is reused for it
// NO-REUSE: %cons = hl.tag Cons(%doubled, %new_rest)
// NO-REUSE: the strategy is `reuse=off`
// NO-TAIL: error: @double_all is not `constant_stack`: this recursive call of @double_all has not become a loop
// NO-TAIL: %new_rest = hl.call @double_all(%rest)
hl.func @double_all(%list: @List) -> @List attributes {in_place, constant_stack} {
  hl.match %list {
    Nil => { hl.return %list }
    Cons(%head, %rest) => {
      %doubled = arith.addi %head, %head : i64
      %new_rest = hl.call @double_all(%rest) : @List
      %cons = hl.tag Cons(%doubled, %new_rest) : @List
      hl.return %cons
    }
  }
  hl.unreachable
}

// SHARED: error: @quadruple_all is not `in_place`: this allocates if its @List is shared, and it may be
// SHARED: shared here
// GROWN: error: @quadruple_all is not `in_place`: `rc.reserve` may allocate
hl.func @quadruple_all(%list: @List, %log: list<i64>) -> tuple<@List, list<i64>> attributes {in_place} {
  %zero = arith.constant 0 : i64
  %doubled = hl.call @double_all(%list) : @List
  // SHARES: %again = hl.call @double_all(%list) : @List
  %quadrupled = hl.call @double_all(%doubled) : @List
  %new_log = list.set %log[%zero], %zero : list<i64>
  %pair = hl.record (%quadrupled, %new_log) : tuple<@List, list<i64>>
  // GROWS: %longer = list.append %new_log, %zero : list<i64>
  // GROWS: %other = hl.record (%quadrupled, %longer) : tuple<@List, list<i64>>
  // GROWS: hl.block ^out { hl.return %other }
  hl.return %pair
}

// CHECK: rc.func @add(%a: i64, %b: i64) -> i64 attributes {no_inline} {
// LLVM: call {{.*}}@fn.add(
hl.func @add(%a: i64, %b: i64) -> i64 attributes {no_inline} {
  %sum = arith.addi %a, %b : i64
  hl.return %sum
}

// It has two callers, and is too large for the heuristic.
hl.func @sum_squares(%x0: i64) -> i64 attributes {inline} {
  %s0 = arith.muli %x0, %x0 : i64
  %x1 = arith.addi %s0, %x0 : i64
  %s1 = arith.muli %x1, %x1 : i64
  %x2 = arith.addi %s1, %x1 : i64
  %s2 = arith.muli %x2, %x2 : i64
  %x3 = arith.addi %s2, %x2 : i64
  %s3 = arith.muli %x3, %x3 : i64
  %x4 = arith.addi %s3, %x3 : i64
  %s4 = arith.muli %x4, %x4 : i64
  %x5 = arith.addi %s4, %x4 : i64
  %s5 = arith.muli %x5, %x5 : i64
  %x6 = arith.addi %s5, %x5 : i64
  %s6 = arith.muli %x6, %x6 : i64
  %x7 = arith.addi %s6, %x6 : i64
  %s7 = arith.muli %x7, %x7 : i64
  %x8 = arith.addi %s7, %x7 : i64
  %s8 = arith.muli %x8, %x8 : i64
  %x9 = arith.addi %s8, %x8 : i64
  %s9 = arith.muli %x9, %x9 : i64
  %x10 = arith.addi %s9, %x9 : i64
  %s10 = arith.muli %x10, %x10 : i64
  %x11 = arith.addi %s10, %x10 : i64
  %s11 = arith.muli %x11, %x11 : i64
  %x12 = arith.addi %s11, %x11 : i64
  %s12 = arith.muli %x12, %x12 : i64
  %x13 = arith.addi %s12, %x12 : i64
  hl.return %x13
}

hl.func @main(%arguments: list<str>) -> {} {
  %count = list.len %arguments
  %zero = hl.call @sum_squares(%count) : i64
  %still_zero = hl.call @sum_squares(%zero) : i64
  %ten = arith.constant 10 : i64
  %head = hl.call @add(%still_zero, %ten) : i64
  %nil = hl.tag Nil : @List
  %inner = hl.tag Cons(%head, %nil) : @List
  %list = hl.tag Cons(%head, %inner) : @List
  %log = list.of (%head) : list<i64>
  %pair = hl.call @quadruple_all(%list, %log) : tuple<@List, list<i64>>
  hl.match %pair {
    (Cons(%first, _), _) => {
      %text = rt.call @i64_to_str(%first) : str
      io.write %text
    }
  }
  %unit = hl.record () : {}
  hl.return %unit
}
