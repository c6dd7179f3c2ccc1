// One variadic function, imported for two lists of arguments. `get_format` and `print_values` are in promotions.c.
c.import @get_format(index: i32) -> ptr<i8>
c.import @print_narrow(format: ptr<i8>, ..., a: i8, b: ui8, c: i1, d: f32) -> i32 as "print_values"
c.import @print_wide(format: ptr<i8>, ..., a: i64, b: f64) -> i32 as "print_values"
hl.func @main() -> {} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %byte = arith.constant -2 : i8
  %true = arith.constant true : i1
  %single = arith.constant 1.5 : f32
  %long = arith.constant -5000000000 : i64
  %double = arith.constant 2.25 : f64
  %first = c.call @get_format(%zero) : ptr<i8>
  %first_length = c.call @print_narrow(%first, %byte, %byte, %true, %single) : i32
  %second = c.call @get_format(%one) : ptr<i8>
  %second_length = c.call @print_wide(%second, %long, %double) : i32
  %unit = hl.record () : {}
  hl.return %unit
}
