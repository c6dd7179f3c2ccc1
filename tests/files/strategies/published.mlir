// The published baselines, and a declared `borrowed` parameter.
// RUN: terrace opt %s --disable-pass simplify --passes 'lower{to=rc}' --strategy ownership=fixpoint --verify-each | FileCheck %s --check-prefix=FIXPOINT
// RUN: terrace opt %s --disable-pass simplify --passes 'lower{to=rc}' --strategy ownership=borrow --verify-each | FileCheck %s --check-prefix=PER-CALL
// RUN: terrace opt %s --disable-pass simplify --passes 'lower{to=rc}' --strategy reuse=reset | FileCheck %s --check-prefix=RESET
// RUN: terrace run %s -O0 --strategy ownership=fixpoint,reuse=reset,allocator=bump --check-each | FileCheck %s --check-prefix=OUTPUT
// RUN: terrace run %s -O0 --strategy allocator=bump --check-leaks | FileCheck %s --check-prefix=OUTPUT
// RUN: terrace lower %s --to mlir --strategy allocator=bump | FileCheck %s --check-prefix=BUMP --implicit-check-not=pool.free

// OUTPUT: 10
// BUMP: llvm.call @bump.allocate
hl.type @List = [Nil, Cons(i64, @List)]
hl.type @Other = [None, Some(i64, @Other)]

// FIXPOINT: func @get_length(borrowed %list: @List)
// PER-CALL: func @get_length(%list: @List)
hl.func @get_length(%list: @List) -> i64 {
  %one = arith.constant 1 : i64
  hl.match %list {
    Nil => { hl.return %one }
    Cons(_, %rest) => {
      %length = hl.call @get_length(%rest) : i64
      %sum = arith.addi %length, %one : i64
      hl.return %sum
    }
  }
  hl.unreachable
}

// A cell that can be reused makes its parameter owned.
// FIXPOINT: func @convert(%list: @List)
// PER-CALL: func @convert(%list: @List)
// PER-CALL: rc.reuse
// RESET-LABEL: func @convert(
// RESET-NOT: rc.reuse
// RESET: rc.alloc Some
hl.func @convert(%list: @List) -> @Other {
  %none = hl.tag None : @Other
  hl.match %list {
    Nil => { hl.return %none }
    Cons(%head, _) => {
      %some = hl.tag Some(%head, %none) : @Other
      hl.return %some
    }
  }
  hl.unreachable
}

// RESET-LABEL: func @double_head(
// RESET: rc.reuse %token as Cons(%doubled, %rest) : @List
hl.func @double_head(%list: @List) -> @List {
  hl.match %list {
    Nil => { hl.return %list }
    Cons(%head, %rest) => {
      %doubled = arith.addi %head, %head : i64
      %new = hl.tag Cons(%doubled, %rest) : @List
      hl.return %new
    }
  }
  hl.unreachable
}

// A tail call that passes an owned value makes the parameter owned. The declared one stays borrowed.
// FIXPOINT: func @repeat(%count{{.*}}: i64, %list{{.*}}: @List, borrowed %other{{.*}}: @Other)
// FIXPOINT: flow.loop
// PER-CALL: func @repeat(%count{{.*}}: i64, %list{{.*}}: @List, borrowed %other{{.*}}: @Other)
hl.func @repeat(%count: i64, %list: @List, borrowed %other: @Other) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_done = arith.cmpi eq, %count, %zero : i64
  hl.if %is_done {
    %length = hl.call @get_length(%list) : i64
    %less = arith.subi %length, %one : i64
    hl.return %less
  }
  %nil = hl.tag Nil : @List
  %fresh = hl.tag Cons(%count, %nil) : @List
  %next = arith.subi %count, %one : i64
  %result = hl.call @repeat(%next, %fresh, %other) : i64
  hl.return %result
}

// The declaration above does not turn inference off for other functions.
// PER-CALL: func @get_length_borrowing(borrowed %list: @List)
hl.func @main(%arguments: list<str>) -> {} {
  %count = list.len %arguments
  %nil = hl.tag Nil : @List
  %inner = hl.tag Cons(%count, %nil) : @List
  %list = hl.tag Cons(%count, %inner) : @List
  %first = hl.call @get_length(%list) : i64
  %doubled = hl.call @double_head(%list) : @List
  %other = hl.call @convert(%doubled) : @Other
  %second = hl.call @repeat(%first, %nil, %other) : i64
  %square = arith.muli %first, %first : i64
  %sum = arith.addi %square, %second : i64
  %text = rt.call @i64_to_str(%sum) : str
  io.write %text
  %unit = hl.record () : {}
  hl.return %unit
}
