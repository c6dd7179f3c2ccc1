module attributes {terrace.version = "1", terrace.stage = "flow", terrace.after = "expose-tail-calls", terrace.strategy = "closures=sets,match=tree,tail=cons,arrays=parallel"} {
  c.library @numbers
  c.import @divide(a: i64, b: i64) -> {quotient: i64, remainder: i64} as "lldiv"
  c.export @describe(number: ui64) -> str as "numbers_describe"

  flow.global @divisor : i64 {
    %c7 = arith.constant 7 : i64
    %0 = flow.literal "seven" : str
    io.write %0
    flow.return %c7
  }

  flow.func @describe(%number: i64) -> str {
    %digits = rt.call @u64_to_str(%number) : str
    %0 = flow.literal " goes into one hundred this many times: " : str
    %text = str.concat %0, %digits
    flow.return %text
  }

  flow.func @main() -> {} {
    %c100 = arith.constant 100 : i64
    %divisor = flow.read @divisor : i64
    %both = c.call @divide(%c100, %divisor) : {quotient: i64, remainder: i64}
    %q = flow.get %both[quotient] : i64
    %digits = rt.call @u64_to_str(%q) : str
    %0 = flow.literal " goes into one hundred this many times: " : str
    %text = str.concat %0, %digits
    io.write %text
    %unit = flow.record () : {}
    flow.return %unit
  }
}
