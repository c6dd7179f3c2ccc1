// RUN: terrace opt %s --verify-each --passes 'lower{to=explicit-memory optional=false},small-integers' | FileCheck %s --check-prefix=SMALL
// RUN: terrace opt %s --verify-each --passes 'lower{to=insert-counts optional=false},fuse-counts,drop-unused-counts' \
// RUN:   | FileCheck %s --check-prefix=LEAN

// SMALL: rc.cell @Tree sizes [16, 24] small [0]
// LEAN: rc.cell @Tree sizes [16, 24]{{$}}
// LEAN: rc.cell @Chain sizes [0, 16] unshared

flow.type @Tree = [Leaf(i64), Node(@Tree, @Tree)]
flow.type @Chain = [End, Link(i64, @Chain)]

flow.func @main() -> {} {
  %one = arith.constant 1 : i64
  %leaf = flow.tag Leaf(%one) : @Tree
  %twice = flow.tag Node(%leaf, %leaf) : @Tree
  %end = flow.tag End : @Chain
  %link = flow.tag Link(%one, %end) : @Chain
  %unit = flow.record () : {}
  flow.return %unit
}
