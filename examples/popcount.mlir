// Population counts on a GPU. Each thread writes one item of %out.
//
//   terrace lower examples/popcount.mlir --to asm --target amdgcn --cpu tonga
//   terrace lower examples/popcount.mlir --to asm --target r600 --cpu cypress
//   terrace lower examples/popcount.mlir --to asm --target nvptx64 --cpu sm_90

hl.func @thread() -> i64 {
  %block = grid.block_id x
  %size = grid.block_dim x
  %start = arith.muli %block, %size : i64
  %offset = grid.thread_id x
  %index = arith.addi %start, %offset : i64
  hl.return %index
}

// An argument is the same in every thread, so a scalar unit can count it.
hl.kernel @uniform(noalias %out: ptr<i32, global>, %x: i32) -> {} {
  %i = hl.call @thread() : i64
  %count = math.ctpop %x : i32
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @loaded(noalias %out: ptr<i32, global>, noalias %in: ptr<i32, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : i32
  %count = math.ctpop %x : i32
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @vector2(noalias %out: ptr<vector<2xi32>, global>, noalias %in: ptr<vector<2xi32>, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : vector<2xi32>
  %count = math.ctpop %x : vector<2xi32>
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @vector4(noalias %out: ptr<vector<4xi32>, global>, noalias %in: ptr<vector<4xi32>, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : vector<4xi32>
  %count = math.ctpop %x : vector<4xi32>
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @vector8(noalias %out: ptr<vector<8xi32>, global>, noalias %in: ptr<vector<8xi32>, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : vector<8xi32>
  %count = math.ctpop %x : vector<8xi32>
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @vector16(noalias %out: ptr<vector<16xi32>, global>, noalias %in: ptr<vector<16xi32>, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : vector<16xi32>
  %count = math.ctpop %x : vector<16xi32>
  mem.store %out[%i], %count
  %done = hl.record () : {}
  hl.return %done
}

// AMD's instruction adds its second operand to the count, so none of these needs an addition.
hl.kernel @add_popcount(noalias %out: ptr<i32, global>, noalias %in: ptr<i32, global>, noalias %other: ptr<i32, constant>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : i32
  %count = math.ctpop %x : i32
  %y = mem.load %other[%i] : i32
  %more = math.ctpop %y : i32
  %sum = arith.addi %count, %more : i32
  mem.store %out[%i], %sum
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @add_constant(noalias %out: ptr<i32, global>, noalias %in: ptr<i32, global>) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : i32
  %count = math.ctpop %x : i32
  %four = arith.constant 4 : i32
  %sum = arith.addi %count, %four : i32
  mem.store %out[%i], %sum
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @add_variable(noalias %out: ptr<i32, global>, noalias %in: ptr<i32, global>, %y: i32) -> {} {
  %i = hl.call @thread() : i64
  %x = mem.load %in[%i] : i32
  %count = math.ctpop %x : i32
  %sum = arith.addi %count, %y : i32
  mem.store %out[%i], %sum
  %done = hl.record () : {}
  hl.return %done
}

hl.kernel @under_branch(noalias %out: ptr<i32, global>, noalias %in: ptr<i32, global>, %x: i32, %wanted: i32) -> {} {
  %i = hl.call @thread() : i64
  %zero = arith.constant 0 : i32
  %is_wanted = arith.cmpi ne, %wanted, %zero : i32
  %result = hl.if %is_wanted -> i32 {
    %count = math.ctpop %x : i32
    hl.yield %count
  } else {
    %item = mem.load %in[%i] : i32
    hl.yield %item
  }
  mem.store %out[%i], %result
  %done = hl.record () : {}
  hl.return %done
}
