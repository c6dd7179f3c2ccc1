// An infinite stream of numbers, whose tails print a dot when they are computed. It is summed twice: ...6 6
hl.type @Stream = {head: i64, tail: !lazy.value<@Stream>}

hl.func @count_from(%start: i64) -> @Stream {
  %thunk = hl.lambda {
    %dot = hl.literal "." : str
    io.write %dot
    %one = arith.constant 1 : i64
    %next = arith.addi %start, %one : i64
    %rest = hl.call @count_from(%next) : @Stream
    hl.return %rest
  } : () -> @Stream
  %tail = lazy.delay %thunk : !lazy.value<@Stream>
  %stream = hl.record (%start, %tail) : @Stream
  hl.return %stream
}

// Prints the sum of the first three numbers.
hl.func @print_sum(%stream: @Stream) -> {} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %sum = hl.loop ^each (%rest = %stream, %count = %zero, %total = %zero) -> i64 {
    %is_done = arith.cmpi eq, %count, %three : i64
    hl.if %is_done { hl.break ^each %total }
    %head = hl.get %rest[head] : i64
    %tail = hl.get %rest[tail] : !lazy.value<@Stream>
    %next = lazy.force %tail : @Stream
    %next_count = arith.addi %count, %one : i64
    %next_total = arith.addi %total, %head : i64
    hl.continue ^each %next, %next_count, %next_total
  }
  %text = rt.call @i64_to_str(%sum) : str
  %separator = hl.literal " " : str
  io.write %text
  io.write %separator
  %unit = hl.record () : {}
  hl.return %unit
}

hl.func @main() -> {} {
  %one = arith.constant 1 : i64
  %stream = hl.call @count_from(%one) : @Stream
  %first = hl.call @print_sum(%stream) : {}
  %second = hl.call @print_sum(%stream) : {}
  hl.return %second
}
