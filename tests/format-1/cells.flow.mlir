module attributes {terrace.version = "1", terrace.stage = "flow", terrace.after = "expose-tail-calls", terrace.strategy = "closures=sets,match=tree,tail=cons,arrays=parallel"} {
  flow.type @Chain = [End, Link(i64, @Chain)]
  flow.type @Closure = [steps_lambda, steps_lambda_1]

  flow.func @main(%arguments: list<str>) -> i32 {
    %c100 = arith.constant 100 : i64
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = list.len %arguments
    %n = num.add unsigned %0, %c100 : i64
    %1 = num.mul unsigned %n, %c100 : i64
    %2 = flow.call @build(%1) : @Chain
    %temporary = flow.call @sum(%2) : i64
    %3 = flow.read @steps : list<@Closure>
    %4 = flow.call @build(%n) : @Chain
    %5 = list.len %3
    %6 = flow.loop ^loop0 (%7 = %c0, %8 = %4) -> @Chain {
      %9 = arith.cmpi uge, %7, %5 : i64
      flow.if %9 { flow.break ^loop0 %8 }
      %10 = proved.get %3[%7] : @Closure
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
    flow.return %c0_i32
  }

  flow.func @build(%n: i64) -> @Chain {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = arith.cmpi eq, %n, %c0 : i64
    flow.if %0 {
      %1 = flow.tag End : @Chain
      flow.return %1
    } else {
      %2 = num.sub unsigned %n, %c1 : i64
      %3 = flow.call @build(%2) : @Chain
      %4 = flow.tag Link(%n, %3) : @Chain
      flow.return %4
    }
    flow.unreachable
  }

  flow.func @sum(%chain: @Chain) -> i64 {
    %c0 = arith.constant 0 : i64
    flow.switch %chain {
      End => {
        flow.return %c0
      }
      Link => {
        %n, %rest = flow.payload %chain as Link : i64, @Chain
        %0 = flow.switch %rest -> i64 {
          End => { flow.yield %c0 }
          Link => {
            %n_1, %rest_1 = flow.payload %rest as Link : i64, @Chain
            %1 = flow.block ^join0 -> i64 {
              flow.switch %rest_1 {
                End => { flow.break ^join0 %c0 }
                Link => {}
              }
              %2 = flow.call @sum(%rest_1) : i64
              flow.yield %2
            }
            %3 = num.add unsigned %n_1, %1 : i64
            flow.yield %3
          }
        }
        %4 = num.add unsigned %n, %0 : i64
        flow.return %4
      }
    }
    flow.unreachable
  }

  flow.func @transform(%chain: @Chain, %step: @Closure) -> @Chain {
    %c1 = arith.constant 1 : i64
    %c2 = arith.constant 2 : i64
    flow.switch %chain {
      End => {
        %0 = flow.tag End : @Chain
        flow.return %0
      }
      Link => {
        %n, %rest = flow.payload %chain as Link : i64, @Chain
        %1 = flow.switch %step -> i64 {
          steps_lambda => {
            %2 = num.add unsigned %n, %c1 : i64
            flow.yield %2
          }
          steps_lambda_1 => {
            %3 = num.mul unsigned %n, %c2 : i64
            flow.yield %3
          }
        }
        %4 = flow.call @transform(%rest, %step) : @Chain
        %5 = flow.tag Link(%1, %4) : @Chain
        flow.return %5
      }
    }
    flow.unreachable
  }

  flow.global @steps : list<@Closure> {
    %0 = flow.tag steps_lambda : @Closure
    %1 = flow.tag steps_lambda_1 : @Closure
    %2 = list.of (%0, %1) : list<@Closure>
    flow.return %2
  }
}
