// Multiplies a 2x3 matrix by a 3x2 one, in tiles of two terms, and prints the product: 10 13 28 40
hl.func @multiply(%left: !matrix.dense<2x3xf64>, %right: !matrix.dense<3x2xf64>) -> !matrix.dense<2x2xf64> {
  %product = matrix.multiply %left, %right : !matrix.dense<2x2xf64> attributes {matrix.tile = 2}
  hl.return %product
}

hl.func @number_element(%row: i64, %column: i64, %column_count: i64) -> f64 {
  %row_start = arith.muli %row, %column_count : i64
  %index = arith.addi %row_start, %column : i64
  %element = arith.sitofp %index : i64 to f64
  hl.return %element
}

hl.func @main() -> {} {
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %four = arith.constant 4 : i64
  %left = matrix.generate (%row: i64, %column: i64) {
    %element = hl.call @number_element(%row, %column, %three) : f64
    hl.yield %element
  } : !matrix.dense<2x3xf64>
  %right = matrix.generate (%row: i64, %column: i64) {
    %element = hl.call @number_element(%row, %column, %two) : f64
    hl.yield %element
  } : !matrix.dense<3x2xf64>
  %product = hl.call @multiply(%left, %right) : !matrix.dense<2x2xf64>
  %indices = list.indices %four : list<i64>
  %separator = hl.literal " " : str
  %printed = hl.map %indices -> list<{}> (%index: i64, %position: i64) {
    %element = matrix.get %product[%index] : f64
    %text = rt.call @f64_to_str(%element) : str
    io.write %text
    io.write %separator
    %unit = hl.record () : {}
    hl.yield %unit
  }
  %unit = hl.record () : {}
  hl.return %unit
}
