// One use of each piece of `flow` and `rc` syntax.
module attributes {terrace.version = "1", terrace.stage = "rc"} {
  rc.type @Ints = [Nil, Cons(i64, @Ints)]
  rc.cell @Ints sizes [0, 24]

  rc.global @three : @Ints {
    %ints = flow.literal Cons(1, Cons(2, Cons(3, Nil))) : @Ints
    flow.return %ints
  }

  rc.func @double(%xs: @Ints) -> @Ints {
    %empty = rc.context : context<@Ints>
    %all = flow.loop ^next(%front = %empty, %at = %xs) -> @Ints {
      flow.switch %at {
        Nil => {
          %whole = rc.close %front, %at : @Ints
          flow.break ^next %whole
        }
        _ => {}
      }
      %x, %rest = rc.load %at as Cons : i64, @Ints
      %token = rc.open %at as Cons(_, %rest) : token<24>
      %y = num.add signed %x, %x : i64
      %hole = rc.hole : @Ints
      %cell = rc.reuse %token as Cons(%y, %hole) : @Ints
      %longer = rc.extend %front, %cell as Cons[1] : context<@Ints>
      flow.continue ^next %longer, %rest
    }
    flow.return %all
  }

  rc.func @main(borrowed %args: list<str>) -> i32 {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %three = flow.read @three : @Ints
    rc.inc %three
    %four = rc.alloc Cons(%zero, %three) : @Ints
    %doubled = flow.call @double(%four) : @Ints
    %x, %rest = rc.load %doubled as Cons : i64, @Ints
    %token = rc.open %doubled as Cons(_, %rest) : token<24>
    %same = rc.reuse %token as Cons(%one, %rest) unchanged [1] : @Ints
    %digits = rt.call @i64_to_str(%x) : str
    %some = flow.tag Some(%digits) : [None, Some(str)]
    %text = flow.payload %some as Some : str
    rc.take %some as Some(%text)
    rc.inc %args
    %roomy = rc.reserve %args, %one : list<str>
    %pushed = rc.push %roomy, %text : list<str>
    %own = rc.unique %pushed : list<str>
    %swapped = rc.swap %own[%zero, %one] : list<str>
    %pair = flow.record(%same, %swapped) : {ints: @Ints, texts: list<str>}
    rc.dec %pair
    %status = arith.trunci %x : i64 to i32
    flow.return %status
  }
}
