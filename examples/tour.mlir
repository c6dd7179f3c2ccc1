// The function that docs/tour.md follows through every stage. It adds to each number of a linked list.
hl.type @Ints = [Nil, Cons(i64, @Ints)]

hl.func @shift(%xs: @Ints, %by: i64) -> @Ints {
  %ys = hl.match %xs -> @Ints {
    Nil => { hl.yield %xs }
    Cons(%x, %rest) => {
      %y = num.add signed %x, %by : i64
      %tail = hl.call @shift(%rest, %by) : @Ints
      %cell = hl.tag Cons(%y, %tail) : @Ints
      hl.yield %cell
    }
  }
  hl.return %ys
}
