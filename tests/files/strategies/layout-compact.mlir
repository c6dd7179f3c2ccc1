// Under `layout=compact`, the numbers of one variant use the slots of another's pointers, with the same results.
//
// RUN: terrace analyze %s --show layout --strategy layout=lean --disable-pass simplify | FileCheck %s --check-prefix=LEAN
// RUN: terrace analyze %s --show layout --strategy layout=compact --disable-pass simplify | FileCheck %s --check-prefix=COMPACT
// RUN: terrace run %s --strategy layout=compact --disable-pass simplify --verify-each --check-leaks -O1 | FileCheck %s

// LEAN: @Shape:
// LEAN-NEXT: in registers: i8, pointer, pointer, i64, f64, i64{{$}}
// LEAN-NEXT: in a list: 48 bytes
// COMPACT: @Shape:
// COMPACT-NEXT: in registers: i8, pointer, pointer, i64{{$}}
// COMPACT-NEXT: in a list: 32 bytes
// CHECK: a label that is too long to be small
// CHECK-NEXT: equal
hl.type @Shape = [Label(str), Point(f64, f64, i64)]

hl.func @print(%shape: @Shape) -> {} {
  %text = hl.match %shape -> str {
    Label(%label) => {
      hl.yield %label
    }
    Point(-1.5, 0.25, -1) => {
      %equal = hl.literal "equal\n" : str
      hl.yield %equal
    }
    _ => {
      %different = hl.literal "different\n" : str
      hl.yield %different
    }
  }
  io.write %text
  %unit = hl.record () : {}
  hl.return %unit
}

hl.func @main() -> {} {
  %text = hl.literal "a label that is too long to be small\n" : str
  %label = hl.tag Label(%text) : @Shape
  %x = arith.constant -1.5 : f64
  %y = arith.constant 0.25 : f64
  %z = arith.constant -1 : i64
  %point = hl.tag Point(%x, %y, %z) : @Shape
  %first = hl.call @print(%label) : {}
  %second = hl.call @print(%point) : {}
  hl.return %second
}
