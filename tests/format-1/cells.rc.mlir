module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls", terrace.finished = "rc", terrace.strategy = "ownership=borrow,reuse=fields,counts=inline,closures=sets,match=tree,tail=cons,layout=lean,regions=on,loops=top,arrays=parallel"} {
  rc.type @Chain = [End, Link(i64, @Chain)]
  rc.type @Closure = [steps_lambda, steps_lambda_1]
  rc.cell @Chain sizes [0, 16] unshared

  rc.func @main(%arguments: list<str>) -> i32 {
    %c100 = arith.constant 100 : i64
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    %0 = list.len %arguments
    %n = num.add unsigned %0, %c100 : i64
    %1 = num.mul unsigned %n, %c100 : i64
    rc.dec %arguments
    %2 = rc.region_begin
    %3 = flow.call @build_in_region(%1) : @Chain
    %temporary = flow.call @sum_borrowing(%3) : i64
    %4 = flow.read @steps : list<@Closure>
    rc.region_end %3, %2
    %5 = flow.call @build(%n) : @Chain
    %6 = list.len %4
    %7 = flow.loop ^loop0 (%8 = %c0, %9 = %5) -> @Chain {
      %10 = arith.cmpi uge, %8, %6 : i64
      flow.if %10 { flow.break ^loop0 %9 }
      %11 = proved.get %4[%8] : @Closure
      %12 = flow.call @transform(%9, %11) : @Chain
      %13 = arith.addi %8, %c1 : i64
      flow.continue ^loop0 %13, %12
    }
    %mapped = flow.call @sum_borrowing(%7) : i64
    rc.abandon %7
    %14 = flow.literal "the sums of the two chains are " : str
    %15 = rt.call @u64_to_str(%temporary) : str
    %16 = str.concat %14, %15
    rc.abandon %15
    %17 = flow.literal " and " : str
    %18 = str.concat %16, %17
    rc.abandon %17
    %19 = rt.call @u64_to_str(%mapped) : str
    %20 = str.concat %18, %19
    rc.abandon %19
    %21 = flow.literal "\n" : str
    %22 = str.concat %20, %21
    rc.abandon %21
    io.write %22
    rc.abandon %22
    flow.return %c0_i32
  }

  rc.func @build(%n: i64) -> @Chain {
    %0 = rc.context : context<@Chain>
    %1 = flow.call @build_into(%n, %0) : @Chain
    flow.return %1
  }

  rc.func @transform(%chain: @Chain, %step: @Closure) -> @Chain {
    %0 = rc.context : context<@Chain>
    %1 = flow.call @transform_into(%chain, %step, %0) : @Chain
    flow.return %1
  }

  rc.global @steps : list<@Closure> {
    %0 = flow.tag steps_lambda : @Closure
    %1 = flow.tag steps_lambda_1 : @Closure
    %2 = list.of (%0, %1) : list<@Closure>
    flow.return %2
  }

  rc.func @sum_borrowing(borrowed %chain: @Chain) -> i64 {
    %c0 = arith.constant 0 : i64
    flow.switch %chain {
      End => {
        flow.return %c0
      }
      Link => {
        %n, %rest = rc.load %chain as Link : i64, @Chain
        %0 = flow.switch %rest -> i64 {
          End => { flow.yield %c0 }
          Link => {
            %n_1, %rest_1 = rc.load %rest as Link : i64, @Chain
            %1 = flow.block ^join0 -> i64 {
              flow.switch %rest_1 {
                End => { flow.break ^join0 %c0 }
                Link => {}
              }
              %2 = flow.call @sum_borrowing(%rest_1) : i64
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

  rc.func @build_into(%n: i64, %context: context<@Chain>) -> @Chain {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    flow.loop ^loop0 (%n_1 = %n, %context_1 = %context) {
      %0 = arith.cmpi eq, %n_1, %c0 : i64
      flow.if %0 {
        %1 = flow.tag End : @Chain
        %2 = rc.close %context_1, %1 : @Chain
        flow.return %2
      } else {
        %3 = num.sub unsigned %n_1, %c1 : i64
        %4 = rc.hole : @Chain
        %5 = rc.alloc Link(%n_1, %4) : @Chain
        %6 = rc.extend %context_1, %5 as Link[1] : context<@Chain>
        flow.continue ^loop0 %3, %6
      }
      flow.unreachable
    }
    flow.unreachable
  }

  rc.func @transform_into(%chain: @Chain, %step: @Closure, %context: context<@Chain>) -> @Chain {
    %c1 = arith.constant 1 : i64
    %c2 = arith.constant 2 : i64
    flow.loop ^loop0 (%chain_1 = %chain, %step_1 = %step, %context_1 = %context) {
      flow.switch %chain_1 {
        End => {
          rc.dec %chain_1
          %0 = flow.tag End : @Chain
          %1 = rc.close %context_1, %0 : @Chain
          flow.return %1
        }
        Link => {
          %n, %rest = rc.load %chain_1 as Link : i64, @Chain
          %2 = flow.switch %step_1 -> i64 {
            steps_lambda => {
              %3 = num.add unsigned %n, %c1 : i64
              flow.yield %3
            }
            steps_lambda_1 => {
              %4 = num.mul unsigned %n, %c2 : i64
              flow.yield %4
            }
          }
          %token = rc.salvage %chain_1 as Link(_, %rest) : token<16>
          %5 = rc.hole : @Chain
          %6 = rc.reuse %token as Link(%2, %5) : @Chain
          %7 = rc.extend %context_1, %6 as Link[1] : context<@Chain>
          flow.continue ^loop0 %rest, %step_1, %7
        }
      }
      flow.unreachable
    }
    flow.unreachable
  }

  rc.func @build_in_region(%n: i64) -> @Chain {
    %0 = rc.context : context<@Chain>
    %1 = flow.call @build_into_in_region(%n, %0) : @Chain
    flow.return %1
  }

  rc.func @build_into_in_region(%n: i64, %context: context<@Chain>) -> @Chain {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    flow.loop ^loop0 (%n_1 = %n, %context_1 = %context) {
      %0 = arith.cmpi eq, %n_1, %c0 : i64
      flow.if %0 {
        %1 = flow.tag End : @Chain
        %2 = rc.close %context_1, %1 : @Chain
        flow.return %2
      } else {
        %3 = num.sub unsigned %n_1, %c1 : i64
        %4 = rc.hole : @Chain
        %5 = rc.region_alloc Link(%n_1, %4) : @Chain
        %6 = rc.extend %context_1, %5 as Link[1] : context<@Chain>
        flow.continue ^loop0 %3, %6
      }
      flow.unreachable
    }
    flow.unreachable
  }
}
