// Nested patterns with a shared fallback, on a tree that is rebuilt in place.
hl.type @Tree = [Leaf, Node(@Tree, i64, @Tree)]

hl.func @rotate(%tree: @Tree) -> @Tree {
  hl.match %tree {
    Node(Node(%a, %x, %b), %y, %c) => {
      %right = hl.tag Node(%b, %y, %c) : @Tree
      %rotated = hl.tag Node(%a, %x, %right) : @Tree
      %again = hl.call @rotate(%rotated) : @Tree
      hl.return %again
    }
    _ => {}
  }
  hl.return %tree
}

hl.func @main(%arguments: list<str>) -> i32 {
  %zero = list.len %arguments
  %seven = arith.constant 7 : i64
  %leaf = hl.tag Leaf : @Tree
  %left = hl.tag Node(%leaf, %zero, %leaf) : @Tree
  %tree = hl.tag Node(%left, %seven, %leaf) : @Tree
  %rotated = hl.call @rotate(%tree) : @Tree
  %least = hl.match %rotated -> i64 {
    Node(_, %x, _) => { hl.yield %x }
    Leaf => { hl.yield %seven }
  }
  %status = arith.trunci %least : i64 to i32
  hl.return %status
}
