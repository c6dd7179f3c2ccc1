module attributes {terrace.version = "1", terrace.stage = "hl"} {
  c.library @numbers
  c.import @divide(a: i64, b: i64) -> {quotient: i64, remainder: i64} as "lldiv"
  c.export @describe(number: ui64) -> str as "numbers_describe"

  hl.global @divisor : i64 {
    %text = hl.literal "seven" : str
    io.write %text
    %seven = arith.constant 7 : i64
    hl.return %seven
  }

  hl.func @describe(%number: i64) -> str {
    %digits = rt.call @u64_to_str(%number) : str
    %prefix = hl.literal " goes into one hundred this many times: " : str
    %text = str.concat %prefix, %digits
    hl.return %text
  }

  hl.func @main() -> {} {
    %hundred = arith.constant 100 : i64
    %divisor = hl.read @divisor : i64
    %both = c.call @divide(%hundred, %divisor) : {quotient: i64, remainder: i64}
    %quotient = hl.match %both -> i64 {
      {quotient: %q} => { hl.yield %q }
    }
    %text = hl.call @describe(%quotient) : str
    io.write %text
    %unit = hl.record () : {}
    hl.return %unit
  }
}
