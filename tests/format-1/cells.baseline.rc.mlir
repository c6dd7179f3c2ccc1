module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls", terrace.finished = "rc", terrace.strategy = "ownership=scope,reuse=off,counts=calls,closures=boxed,match=sequential,tail=loops,layout=plain,regions=off,loops=top,arrays=scalar"} {
  rc.type @Chain = [End, Link(i64, @Chain)]
  rc.type @Environment = [steps_lambda, steps_lambda_1]
  rc.cell @Chain sizes [0, 24]

  rc.func @main(%arguments: list<str>) -> i32 {
    %c100 = arith.constant 100 : i64
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = list.len %arguments
    %n = num.add unsigned %0, %c100 : i64
    %1 = num.mul unsigned %n, %c100 : i64
    %2 = flow.call @build(%1) : @Chain
    %temporary = flow.call @sum(%2) : i64
    %3 = flow.read @steps : list<{code: (@Environment, i64) -> i64, environment: @Environment}>
    %4 = flow.call @build(%n) : @Chain
    %5 = list.len %3
    %6 = flow.loop ^loop0 (%7 = %c0, %8 = %4) -> @Chain {
      %9 = arith.cmpi uge, %7, %5 : i64
      flow.if %9 { flow.break ^loop0 %8 }
      %10 = proved.get %3[%7] : {code: (@Environment, i64) -> i64, environment: @Environment}
      %11 = flow.call @transform(%8, %10) : @Chain
      %12 = arith.addi %7, %c1 : i64
      flow.continue ^loop0 %12, %11
    }
    %mapped = flow.call @sum(%6) : i64
    %13 = flow.literal "the sums of the two chains are " : str
    %14 = rt.call @u64_to_str(%temporary) : str
    %15 = str.concat %13, %14
    %16 = flow.literal " and " : str
    %17 = str.concat %15, %16
    %18 = rt.call @u64_to_str(%mapped) : str
    %19 = str.concat %17, %18
    %20 = flow.literal "\n" : str
    %21 = str.concat %19, %20
    io.write %21
    rc.dec %21
    rc.dec %20
    rc.dec %18
    rc.dec %16
    rc.dec %14
    rc.dec %arguments
    flow.return %c0_i32
  }

  rc.func @build(%n: i64) -> @Chain {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = arith.cmpi eq, %n, %c0 : i64
    flow.if %0 {
      %1 = flow.tag End : @Chain
      flow.return %1
    } else {
      %2 = num.sub unsigned %n, %c1 : i64
      %3 = flow.call @build(%2) : @Chain
      %4 = rc.alloc Link(%n, %3) : @Chain
      flow.return %4
    }
    flow.unreachable
  }

  rc.func @sum(%chain: @Chain) -> i64 {
    %c0 = arith.constant 0 : i64
    flow.switch %chain {
      End => {
        rc.dec %chain
        flow.return %c0
      }
      _ => {}
    }
    flow.switch %chain {
      Link => {
        %n, %rest = rc.load %chain as Link : i64, @Chain
        rc.inc %rest
        %0 = flow.block ^join0 -> i64 {
          flow.switch %rest {
            End => {
              rc.dec %rest
              flow.break ^join0 %c0
            }
            _ => {}
          }
          flow.switch %rest {
            Link => {
              %n_1, %rest_1 = rc.load %rest as Link : i64, @Chain
              rc.inc %rest_1
              %1 = flow.call @sum(%rest_1) : i64
              %2 = num.add unsigned %n_1, %1 : i64
              rc.dec %rest
              flow.break ^join0 %2
            }
            _ => {}
          }
          %3 = flow.literal "No pattern matched the value" : str
          flow.crash %3
        }
        %4 = num.add unsigned %n, %0 : i64
        rc.dec %chain
        flow.return %4
      }
      _ => {}
    }
    %5 = flow.literal "No pattern matched the value" : str
    flow.crash %5
  }

  rc.func @transform(%chain: @Chain, %step: {code: (@Environment, i64) -> i64, environment: @Environment}) -> @Chain {
    %0 = flow.get %step[code] : (@Environment, i64) -> i64
    %1 = flow.get %step[environment] : @Environment
    flow.switch %chain {
      End => {
        %2 = flow.tag End : @Chain
        rc.dec %chain
        flow.return %2
      }
      _ => {}
    }
    flow.switch %chain {
      Link => {
        %n, %rest = rc.load %chain as Link : i64, @Chain
        rc.inc %rest
        %3 = flow.apply %0(%1, %n) : i64
        rc.dec %chain
        %4 = flow.call @transform(%rest, %step) : @Chain
        %5 = rc.alloc Link(%3, %4) : @Chain
        flow.return %5
      }
      _ => {}
    }
    %6 = flow.literal "No pattern matched the value" : str
    flow.crash %6
  }

  rc.global @steps : list<{code: (@Environment, i64) -> i64, environment: @Environment}> {
    %0 = flow.closure @steps_lambda_code() : (@Environment, i64) -> i64
    %1 = flow.tag steps_lambda : @Environment
    %2 = flow.record (%0, %1) : {code: (@Environment, i64) -> i64, environment: @Environment}
    %3 = flow.closure @steps_lambda_1_code() : (@Environment, i64) -> i64
    %4 = flow.tag steps_lambda_1 : @Environment
    %5 = flow.record (%3, %4) : {code: (@Environment, i64) -> i64, environment: @Environment}
    %6 = list.of (%2, %5) : list<{code: (@Environment, i64) -> i64, environment: @Environment}>
    flow.return %6
  }

  rc.func @steps_lambda_code(%environment: @Environment, %0: i64) -> i64 {
    %c1 = arith.constant 1 : i64
    %1 = num.add unsigned %0, %c1 : i64
    flow.return %1
  }

  rc.func @steps_lambda_1_code(%environment: @Environment, %0: i64) -> i64 {
    %c2 = arith.constant 2 : i64
    %1 = num.mul unsigned %0, %c2 : i64
    flow.return %1
  }
}
