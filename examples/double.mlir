// Doubles each number of a linked list. The list is unique, so the lowered loop rebuilds it in place.
hl.type @Ints = [Nil, Cons(i64, @Ints)]

hl.func @double(%xs: @Ints) -> @Ints {
  %ys = hl.match %xs -> @Ints {
    Nil => { hl.yield %xs }
    Cons(%x, %rest) => {
      %y = num.add signed %x, %x : i64
      %tail = hl.call @double(%rest) : @Ints
      %cell = hl.tag Cons(%y, %tail) : @Ints
      hl.yield %cell
    }
  }
  hl.return %ys
}

hl.func @sum(%xs: @Ints, %total: i64) -> i64 {
  hl.match %xs {
    Nil => {}
    Cons(%x, %rest) => {
      %more = num.add signed %total, %x : i64
      %all = hl.call @sum(%rest, %more) : i64
      hl.return %all
    }
  }
  hl.return %total
}

hl.func @main() -> {} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 1000000 : i64
  %nil = hl.tag Nil : @Ints
  %numbers = hl.loop ^build (%n = %count, %list = %nil) -> @Ints {
    %done = arith.cmpi eq, %n, %zero : i64
    hl.if %done { hl.break ^build %list }
    %longer = hl.tag Cons(%n, %list) : @Ints
    %next = arith.subi %n, %one : i64
    hl.continue ^build %next, %longer
  }
  %doubled = hl.call @double(%numbers) : @Ints
  %total = hl.call @sum(%doubled, %zero) : i64
  %digits = rt.call @i64_to_str(%total) : str
  %newline = hl.literal "\n" : str
  %line = str.concat %digits, %newline
  io.write %line
  %unit = hl.record () : {}
  hl.return %unit
}
