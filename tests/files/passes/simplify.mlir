// Each part alone, and then all of them.
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false inline}' | FileCheck %s --check-prefix=INLINE
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false fold}' | FileCheck %s --check-prefix=FOLD
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false cases}' | FileCheck %s --check-prefix=CASES
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false cse}' | FileCheck %s --check-prefix=CSE
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false thread}' | FileCheck %s --check-prefix=THREAD
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false dce}' | FileCheck %s --check-prefix=DCE
// RUN: terrace opt %s --verify-each --passes 'simplify{all=false}' | FileCheck %s --check-prefix=NONE
// RUN: terrace opt %s --verify-each --passes 'simplify{inline=false}' | FileCheck %s --check-prefixes=FOLD,CASES,CSE,THREAD,DCE
// RUN: terrace opt %s --verify-each --passes simplify | FileCheck %s --check-prefixes=INLINE,FOLD,CASES,CSE,THREAD,DCE

flow.func @same(%x: i64) -> i64 {
  flow.return %x
}

// INLINE-LABEL: @caller
// INLINE-NEXT: flow.return %x
// NONE-LABEL: @caller
// NONE-NEXT: flow.call @same
flow.func @caller(%x: i64) -> i64 {
  %y = flow.call @same(%x) : i64
  flow.return %y
}

// The second sum overflows, and must still crash.
// FOLD-LABEL: @constants
// FOLD: [[SUM:%.*]] = arith.constant 100 : i8
// FOLD-NEXT: num.add signed [[SUM]], [[SUM]]
// NONE-LABEL: @constants
// NONE-COUNT-2: num.add
flow.func @constants() -> i8 {
  %half = arith.constant 50 : i8
  %sum = num.add signed %half, %half : i8
  %over = num.add signed %sum, %sum : i8
  flow.return %over
}

// CASES-LABEL: @known_variant
// CASES-NOT: flow.switch
// CASES: flow.return %x
// NONE-LABEL: @known_variant
// NONE: flow.switch
flow.func @known_variant(%x: i64, %otherwise: i64) -> i64 {
  %some = flow.tag Some(%x) : [None, Some(i64)]
  %found = flow.switch %some -> i64 {
    None => { flow.yield %otherwise }
    Some => {
      %inside = flow.payload %some as Some : i64
      flow.yield %inside
    }
  }
  flow.return %found
}

// CSE-LABEL: @repeated
// CSE-NEXT: %a = arith.muli
// CSE-NEXT: arith.subi %a, %a
// NONE-LABEL: @repeated
// NONE-COUNT-2: arith.muli
flow.func @repeated(%x: i64) -> i64 {
  %a = arith.muli %x, %x : i64
  %b = arith.muli %x, %x : i64
  %c = arith.subi %a, %b : i64
  flow.return %c
}

// THREAD-LABEL: @decided
// THREAD-NOT: flow.switch
// THREAD: flow.return
// NONE-LABEL: @decided
// NONE: flow.switch
flow.func @decided(%flag: i1, %x: i64, %y: i64) -> i64 {
  %side = flow.if %flag -> [Left, Right] {
    %left = flow.tag Left : [Left, Right]
    flow.yield %left
  } else {
    %right = flow.tag Right : [Left, Right]
    flow.yield %right
  }
  %chosen = flow.switch %side -> i64 {
    Left => { flow.yield %x }
    Right => { flow.yield %y }
  }
  flow.return %chosen
}

// An op that may crash stays, even unused.
// DCE-LABEL: @unused
// DCE-NEXT: num.mul
// DCE-NEXT: flow.return
// NONE-LABEL: @unused
// NONE-NEXT: arith.addi
flow.func @unused(%x: i64) -> i64 {
  %idle = arith.addi %x, %x : i64
  %checked = num.mul signed %x, %x : i64
  flow.return %x
}
