// @flip changes the variant of a cell, and @double keeps it. The program prints 2.
hl.type @Steps = [End, Up(f64, @Steps), Down(f64, @Steps)]

hl.func @flip(%steps: @Steps) -> @Steps attributes {no_inline} {
  hl.match %steps {
    Up(%height, %rest) => {
      %down = hl.tag Down(%height, %rest) : @Steps
      hl.return %down
    }
    _ => {}
  }
  hl.return %steps
}

hl.func @double(%steps: @Steps) -> @Steps attributes {no_inline} {
  hl.match %steps {
    Up(%height, %rest) => {
      %doubled = arith.addf %height, %height : f64
      %up = hl.tag Up(%doubled, %rest) : @Steps
      hl.return %up
    }
    _ => {}
  }
  hl.return %steps
}

hl.func @main(%arguments: list<str>) -> {} {
  %count = list.len %arguments
  %one = arith.constant 1 : i64
  %sum = arith.addi %count, %one : i64
  %height = arith.sitofp %sum : i64 to f64
  %end = hl.tag End : @Steps
  %up = hl.tag Up(%height, %end) : @Steps
  %doubled = hl.call @double(%up) : @Steps
  %flipped = hl.call @flip(%doubled) : @Steps
  hl.match %flipped {
    Down(%depth, _) => {
      %text = rt.call @f64_to_str(%depth) : str
      io.write %text
    }
    _ => {}
  }
  %unit = hl.record () : {}
  hl.return %unit
}
