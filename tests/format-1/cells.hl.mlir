module attributes {terrace.version = "1", terrace.stage = "hl"} {
  hl.type @Chain = [End, Link(i64, @Chain)]

  hl.func @main(%arguments: list<str>) -> i32 {
    %0 = hl.call @roc_main(%arguments) : [Err({}), Ok({})]
    %1 = hl.match %0 -> i32 {
      Err(%2) => { hl.unreachable }
      Ok(%3) => {
        %4 = arith.constant 0 : i32
        hl.yield %4
      }
    }
    hl.return %1
  }

  hl.func @roc_main(%args: list<str>) -> [Err({}), Ok({})] {
    %0 = list.len %args
    %1 = arith.constant 100 : i64
    %n = num.add unsigned %0, %1 : i64
    %2 = arith.constant 100 : i64
    %3 = num.mul unsigned %n, %2 : i64
    %4 = hl.call @build(%3) : @Chain
    %temporary = hl.call @sum(%4) : i64
    %5 = hl.read @steps : list<(i64) -> i64>
    %6 = hl.call @build(%n) : @Chain
    %7 = hl.closure @transform() : (@Chain, (i64) -> i64) -> @Chain
    %8 = hl.call @List.fold_Chain(%5, %6, %7) : @Chain
    %mapped = hl.call @sum(%8) : i64
    %9 = hl.literal "the sums of the two chains are " : str
    %10 = hl.call @U64.to_str(%temporary) : str
    %11 = str.concat %9, %10
    %12 = hl.literal " and " : str
    %13 = str.concat %11, %12
    %14 = hl.call @U64.to_str(%mapped) : str
    %15 = str.concat %13, %14
    %16 = hl.literal "\n" : str
    %17 = str.concat %15, %16
    io.write %17
    %18 = hl.record () : {}
    %19 = hl.record () : {}
    %20 = hl.tag Ok(%19) : [Err({}), Ok({})]
    hl.return %20
  }

  hl.func @build(%n: i64) -> @Chain {
    %0 = arith.constant 0 : i64
    %1 = arith.cmpi eq, %n, %0 : i64
    %2 = hl.if %1 -> @Chain {
      %3 = hl.tag End : @Chain
      hl.yield %3
    } else {
      %4 = arith.constant 1 : i64
      %5 = num.sub unsigned %n, %4 : i64
      %6 = hl.call @build(%5) : @Chain
      %7 = hl.tag Link(%n, %6) : @Chain
      hl.yield %7
    }
    hl.return %2
  }

  hl.func @sum(%chain: @Chain) -> i64 {
    %0 = hl.match %chain -> i64 {
      End => {
        %1 = arith.constant 0 : i64
        hl.yield %1
      }
      Link(%n, %rest) => {
        %2 = hl.call @sum(%rest) : i64
        %3 = num.add unsigned %n, %2 : i64
        hl.yield %3
      }
    }
    hl.return %0
  }

  hl.func @transform(%chain: @Chain, %step: (i64) -> i64) -> @Chain {
    %0 = hl.match %chain -> @Chain {
      End => {
        %1 = hl.tag End : @Chain
        hl.yield %1
      }
      Link(%n, %rest) => {
        %2 = hl.apply %step(%n) : i64
        %3 = hl.call @transform(%rest, %step) : @Chain
        %4 = hl.tag Link(%2, %3) : @Chain
        hl.yield %4
      }
    }
    hl.return %0
  }

  hl.func @List.fold_Chain(%list: list<(i64) -> i64>, %initial: @Chain, %step: (@Chain, (i64) -> i64) -> @Chain) -> @Chain {
    %0 = hl.lambda (%state: @Chain, %item: (i64) -> i64, %1: i64) {
      %2 = hl.apply %step(%state, %item) : @Chain
      hl.return %2
    } : (@Chain, (i64) -> i64, i64) -> @Chain
    %3 = hl.fold %list, %initial -> @Chain (%4: @Chain, %5: (i64) -> i64, %6: i64) {
      %7 = hl.apply %0(%4, %5, %6) : @Chain
      hl.yield %7
    }
    hl.return %3
  }

  hl.func @U64.to_str(%n: i64) -> str {
    %0 = rt.call @u64_to_str(%n) : str
    hl.return %0
  }

  hl.global @steps : list<(i64) -> i64> {
    %0 = hl.lambda (%n: i64) {
      %1 = arith.constant 1 : i64
      %2 = num.add unsigned %n, %1 : i64
      hl.return %2
    } : (i64) -> i64
    %3 = hl.lambda (%n_1: i64) {
      %4 = arith.constant 2 : i64
      %5 = num.mul unsigned %n_1, %4 : i64
      hl.return %5
    } : (i64) -> i64
    %6 = list.of (%0, %3) : list<(i64) -> i64>
    hl.return %6
  }
}
