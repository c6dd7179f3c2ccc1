// RUN: for how in -O0 -O3 --strategy=baseline --interpret=hl --interpret=rc; do status=0; terrace run %s --verify-each $how || status=$?; test $status = 11 || exit; done
// RUN: terrace lower %s --to hl --generic | mlir-opt --allow-unregistered-dialect -o /dev/null
// RUN: sed 's/arith.muli/num.mul signed/' %s | not terrace lower - --to hl 2>&1 | FileCheck %s --check-prefix=CHECKED
// RUN: sed 's/arith.muli/arith.mulf/' %s | not terrace lower - --to hl 2>&1 | FileCheck %s --check-prefix=FLOAT
// RUN: sed 's/4xi32/3xi32/g' %s | not terrace lower - --to hl 2>&1 | FileCheck %s --check-prefix=LANES

// CHECKED: error: {{.*}}expected operand 1 to be an integer, found vector<4xi32>
// FLOAT: error: {{.*}}in each lane: expected operand 1 to be a float
// LANES: error: a vector has 2, 4, 8, 16, 32 or 64 numbers

hl.func @main(%arguments: list<str>) -> i32 {
  %seven = arith.constant 7 : i32
  %sevens = vector.broadcast %seven : i32 to vector<4xi32>
  %squares = arith.muli %sevens, %sevens : vector<4xi32>
  %counts = math.ctpop %squares : vector<4xi32>
  %some = hl.tag Some(%counts) : [None, Wide(i128), Some(vector<4xi32>)]
  %all = list.of (%some) : list<[None, Wide(i128), Some(vector<4xi32>)]>
  %zero = list.len %arguments
  %first = list.get %all[%zero] : [None, Wide(i128), Some(vector<4xi32>)]
  %status = hl.match %first -> i32 {
    Some(%lanes) => {
      %three = lane.get %lanes[%zero] : i32
      %eight = arith.constant 8 : i32
      %sum = arith.addi %three, %eight : i32
      hl.yield %sum
    }
  }
  hl.return %status
}
