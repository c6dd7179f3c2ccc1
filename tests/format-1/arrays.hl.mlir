module attributes {terrace.version = "1", terrace.stage = "hl"} {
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
    %1 = arith.constant 300 : i64
    %n = num.add unsigned %0, %1 : i64
    %2 = arith.constant 0 : i64
    %3 = hl.call @List.repeat_u64(%2, %n) : list<i64>
    %4 = hl.lambda (%5: i64, %i: i64) {
      %6 = num.mul unsigned %i, %i : i64
      hl.return %6
    } : (i64, i64) -> i64
    %xs = hl.map %3 -> list<i64> (%7: i64, %8: i64) {
      %9 = hl.apply %4(%7, %8) : i64
      hl.yield %9
    }
    %10 = arith.constant 0 : i64
    %xs_1 = hl.loop ^loop0 (%i_1 = %10, %xs_2 = %xs) -> list<i64> {
      %11 = arith.cmpi ult, %i_1, %n : i64
      hl.if %11 {} else { hl.break ^loop0 %xs_2 }
      %12 = arith.constant 1 : i64
      %13 = arith.addi %i_1, %12 : i64
      %14 = hl.call @List.get_u64(%xs_2, %i_1) : [Err([OutOfBounds]), Ok(i64)]
      %15 = hl.match %14 -> i64 {
        Ok(%value) => { hl.yield %value }
        Err(%error) => {
          %16 = arith.constant 0 : i64
          hl.yield %16
        }
      }
      %17 = num.add unsigned %15, %i_1 : i64
      %18 = hl.call @List.set_u64(%xs_2, %i_1, %17) : [Err([OutOfBounds]), Ok(list<i64>)]
      %xs_3 = hl.match %18 -> list<i64> {
        Ok(%value_1) => { hl.yield %value_1 }
        Err(%error_1) => { hl.yield %xs_2 }
      }
      hl.continue ^loop0 %13, %xs_3
    }
    %19 = hl.lambda (%x: i64) {
      %20 = hl.lambda (%y: i64) {
        %21 = arith.xori %x, %y : i64
        hl.return %21
      } : (i64) -> i64
      %22 = hl.call @List.map_u64_u64(%xs_1, %20) : list<i64>
      hl.return %22
    } : (i64) -> list<i64>
    %table = hl.call @List.map_u64_list_u64(%xs_1, %19) : list<list<i64>>
    %sum = arith.constant 0.0 : f64
    %23 = arith.constant 0 : i64
    %sum_1 = hl.loop ^loop1 (%i_2 = %23, %sum_2 = %sum) -> f64 {
      %24 = arith.cmpi ult, %i_2, %n : i64
      hl.if %24 {} else { hl.break ^loop1 %sum_2 }
      %25 = arith.constant 1 : i64
      %26 = arith.addi %i_2, %25 : i64
      %y_1 = arith.uitofp %i_2 : i64 to f64
      %27 = arith.constant 0 : i64
      %y_2 = hl.loop ^loop2 (%28 = %27, %y_3 = %y_1) -> f64 {
        %29 = arith.cmpi ult, %28, %n : i64
        hl.if %29 {} else { hl.break ^loop2 %y_3 }
        %30 = arith.constant 1 : i64
        %31 = arith.addi %28, %30 : i64
        %32 = arith.constant 0.5 : f64
        %33 = arith.mulf %y_3, %32 : f64
        %34 = arith.constant 1.0 : f64
        %y_4 = arith.addf %33, %34 : f64
        hl.continue ^loop2 %31, %y_4
      }
      %sum_3 = arith.addf %sum_2, %y_2 : f64
      hl.continue ^loop1 %26, %sum_3
    }
    %35 = hl.call @List.last_list_u64(%table) : [Err([ListWasEmpty]), Ok(list<i64>)]
    %36 = hl.match %35 -> list<i64> {
      Ok(%value_2) => { hl.yield %value_2 }
      Err(%error_2) => {
        %37 = list.of () : list<i64>
        hl.yield %37
      }
    }
    %38 = arith.constant 7 : i64
    %39 = hl.call @List.get_u64(%36, %38) : [Err([OutOfBounds]), Ok(i64)]
    %40 = hl.match %39 -> i64 {
      Ok(%value_3) => { hl.yield %value_3 }
      Err(%error_3) => {
        %41 = arith.constant 0 : i64
        hl.yield %41
      }
    }
    %42 = hl.call @U64.to_str(%40) : str
    %43 = hl.literal " " : str
    %44 = str.concat %42, %43
    %45 = rt.call @f64_to_str(%sum_1) : str
    %46 = str.concat %44, %45
    %47 = hl.literal "\n" : str
    %48 = str.concat %46, %47
    io.write %48
    %49 = hl.record () : {}
    %50 = hl.record () : {}
    %51 = hl.tag Ok(%50) : [Err({}), Ok({})]
    hl.return %51
  }

  hl.func @List.repeat_u64(%item: i64, %count: i64) -> list<i64> {
    %0 = hl.lambda (%1: i64) {
      hl.return %item
    } : (i64) -> i64
    %2 = hl.call @List._tabulate_u64(%count, %0) : list<i64>
    hl.return %2
  }

  hl.func @List._tabulate_u64(%count: i64, %make: (i64) -> i64) -> list<i64> {
    %0 = list.indices %count : list<i64>
    %1 = hl.lambda (%2: i64, %index: i64) {
      %3 = hl.apply %make(%index) : i64
      hl.return %3
    } : (i64, i64) -> i64
    %4 = hl.map %0 -> list<i64> (%5: i64, %6: i64) {
      %7 = hl.apply %1(%5, %6) : i64
      hl.yield %7
    }
    hl.return %4
  }

  hl.func @List.get_u64(%list: list<i64>, %index: i64) -> [Err([OutOfBounds]), Ok(i64)] {
    %0 = list.len %list
    %1 = arith.cmpi ult, %index, %0 : i64
    %2 = hl.if %1 -> [Err([OutOfBounds]), Ok(i64)] {
      %3 = list.get %list[%index] : i64
      %4 = hl.tag Ok(%3) : [Err([OutOfBounds]), Ok(i64)]
      hl.yield %4
    } else {
      %5 = hl.tag OutOfBounds : [OutOfBounds]
      %6 = hl.tag Err(%5) : [Err([OutOfBounds]), Ok(i64)]
      hl.yield %6
    }
    hl.return %2
  }

  hl.func @List.set_u64(%list: list<i64>, %index: i64, %item: i64) -> [Err([OutOfBounds]), Ok(list<i64>)] {
    %0 = list.len %list
    %1 = arith.cmpi ult, %index, %0 : i64
    %2 = hl.if %1 -> [Err([OutOfBounds]), Ok(list<i64>)] {
      %3 = list.set %list[%index], %item : list<i64>
      %4 = hl.tag Ok(%3) : [Err([OutOfBounds]), Ok(list<i64>)]
      hl.yield %4
    } else {
      %5 = hl.tag OutOfBounds : [OutOfBounds]
      %6 = hl.tag Err(%5) : [Err([OutOfBounds]), Ok(list<i64>)]
      hl.yield %6
    }
    hl.return %2
  }

  hl.func @List.map_u64_u64(%list: list<i64>, %transform: (i64) -> i64) -> list<i64> {
    %0 = hl.lambda (%item: i64, %1: i64) {
      %2 = hl.apply %transform(%item) : i64
      hl.return %2
    } : (i64, i64) -> i64
    %3 = hl.map %list -> list<i64> (%4: i64, %5: i64) {
      %6 = hl.apply %0(%4, %5) : i64
      hl.yield %6
    }
    hl.return %3
  }

  hl.func @List.map_u64_list_u64(%list: list<i64>, %transform: (i64) -> list<i64>) -> list<list<i64>> {
    %0 = hl.lambda (%item: i64, %1: i64) {
      %2 = hl.apply %transform(%item) : list<i64>
      hl.return %2
    } : (i64, i64) -> list<i64>
    %3 = hl.map %list -> list<list<i64>> (%4: i64, %5: i64) {
      %6 = hl.apply %0(%4, %5) : list<i64>
      hl.yield %6
    }
    hl.return %3
  }

  hl.func @List.last_list_u64(%list: list<list<i64>>) -> [Err([ListWasEmpty]), Ok(list<i64>)] {
    %0 = hl.call @List.is_empty_list_u64(%list) : i1
    %1 = hl.if %0 -> [Err([ListWasEmpty]), Ok(list<i64>)] {
      %2 = hl.tag ListWasEmpty : [ListWasEmpty]
      %3 = hl.tag Err(%2) : [Err([ListWasEmpty]), Ok(list<i64>)]
      hl.yield %3
    } else {
      %4 = list.len %list
      %5 = arith.constant 1 : i64
      %6 = num.sub unsigned %4, %5 : i64
      %7 = list.get %list[%6] : list<i64>
      %8 = hl.tag Ok(%7) : [Err([ListWasEmpty]), Ok(list<i64>)]
      hl.yield %8
    }
    hl.return %1
  }

  hl.func @List.is_empty_list_u64(%list: list<list<i64>>) -> i1 {
    %0 = list.len %list
    %1 = arith.constant 0 : i64
    %2 = arith.cmpi eq, %0, %1 : i64
    hl.return %2
  }

  hl.func @U64.to_str(%n: i64) -> str {
    %0 = rt.call @u64_to_str(%n) : str
    hl.return %0
  }
}
