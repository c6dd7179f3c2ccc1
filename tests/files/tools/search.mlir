// RUN: terrace extract %s --func quadruple | terrace opt - \
// RUN:   | FileCheck %s --check-prefix=EXTRACT --implicit-check-not=@main --implicit-check-not=@Sign
// EXTRACT: hl.func @double
// EXTRACT: hl.func @quadruple

// RUN: terrace reduce %s --test 'grep -q num.add' | terrace opt - | FileCheck %s --check-prefix=GREP --implicit-check-not=hl.call
// RUN: not terrace reduce %s --test 'grep -q nonesuch {}' 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not terrace reduce %s --test ./nonesuch 2>&1 | FileCheck %s --check-prefix=NO-TEST
// RUN: not terrace reduce %s --test 'sleep 600; true' --timeout 1 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not terrace reduce %s --differs 2>&1 | FileCheck %s --check-prefix=ABSENT
// GREP: num.add
// ABSENT: error: the program does not show the bug before any reduction
// NO-TEST: error: cannot run the test

// A fault that kills the compiler's process. Any function will do.
// RUN: ulimit -c 0; terrace reduce %s --crashes --passes 'lower{optional=false},llvm(trigger-crash-function)' \
// RUN:   | FileCheck %s --check-prefix=KILLED --implicit-check-not=hl.call
// KILLED: hl.func

// LLVM is told that @double never returns, so native code differs from the interpreter.
// RUN: ulimit -c 0; terrace bisect %s --passes 'lower{optional=false},llvm(forceattrs,function(simplifycfg))' \
// RUN:   --mllvm=-force-attribute=fn.double:noreturn --timeout 5 | FileCheck %s --check-prefix=IN-LLVM
// IN-LLVM: The first pass that makes the test fail is (1) `llvm`.

// RUN: terrace bisect %s -O0 --test 'llvm-nm {} | grep fn.double' | FileCheck %s --check-prefix=INLINED
// RUN: not terrace bisect %s -O0 2>&1 | FileCheck %s --check-prefix=GOOD
// INLINED: The first pass that makes the test fail is ({{[0-9]+}}) `simplify`.
// GOOD: error: the test passes with every pass
hl.type @Sign = [Plus, Minus]

hl.func @double(%x: i64) -> i64 {
  %sum = num.add signed %x, %x : i64
  hl.return %sum
}

hl.func @quadruple(%x: i64) -> i64 {
  %twice = hl.call @double(%x) : i64
  %again = hl.call @double(%twice) : i64
  hl.return %again
}

hl.func @main(%args: list<str>) -> i32 {
  %sign = hl.tag Plus : @Sign
  %n = list.len %args
  %total = hl.call @quadruple(%n) : i64
  %digits = rt.call @i64_to_str(%total) : str
  io.write %digits
  %status = arith.constant 0 : i32
  hl.return %status
}
