// One use of each piece of `hl` syntax.
hl.type @Ints = [Nil, Cons(i64, @Ints)]
hl.type @Point = {x: f64, "y!": f32}

hl.global @origin : @Point {
  %p = hl.literal {x: -0.5, "y!": 1e10} : @Point
  hl.return %p
}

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

hl.func @patterns(%pair: tuple<list<i8>, box<str>>, %flag: i1) -> i8 {
  hl.match %pair {
    ([%a, .., -1] | [1, 2, %a], Box("a\n\"b\"")) => { hl.return %a }
    ([(0 | 255) as %small, ..%others], _) as %whole => {
      hl.guard %flag
      hl.return %small
    }
    _ => {}
  }
  %message = hl.literal "no match" : str
  hl.crash %message
}

hl.func @main(%args: list<str>) -> i32 {
  %zero = arith.constant 0 : i64
  %n = list.len %args
  %sum = hl.loop ^count(%i = %zero, %total = %zero) -> i64 {
    %done = arith.cmpi uge, %i, %n : i64
    hl.if %done { hl.break ^count %total }
    %one = arith.constant 1 : i64
    %next = arith.addi %i, %one : i64
    hl.continue ^count %next, %i
  }
  %add = hl.lambda (%k: i64) {
    %plus = arith.addi %k, %sum : i64
    hl.return %plus
  } : (i64) -> i64
  %lengths = hl.map %args -> list<i64> (%arg: str, %index: i64) {
    %length = str.len %arg
    %more = hl.apply %add(%length) : i64
    hl.yield %more
  }
  %nil = hl.tag Nil : @Ints
  %origin = hl.read @origin : @Point
  %x = hl.get %origin[x] : f64
  %status = hl.block ^exit -> i32 {
    %small = arith.trunci %sum : i64 to i32
    hl.break ^exit %small
  }
  hl.return %status
}
