// A library whose first global calls the host, which may call back or make it crash.
c.import @call_host() -> i64
c.export @get_first() -> i64
c.export @get_second() -> i64

hl.global @first : i64 {
  %divisor = c.call @call_host() : i64
  %dividend = arith.constant 42 : i64
  %quotient = num.div unsigned %dividend, %divisor : i64
  hl.return %quotient
}
hl.global @second : i64 {
  %text = hl.literal "second " : str
  io.write %text
  %seven = arith.constant 7 : i64
  hl.return %seven
}
hl.func @get_first() -> i64 {
  %value = hl.read @first : i64
  hl.return %value
}
hl.func @get_second() -> i64 {
  %value = hl.read @second : i64
  hl.return %value
}
