// RUN: terrace lower %s --to hl | FileCheck %s --check-prefix=TEXT
// RUN: terrace lower %s --to llvm-ir | FileCheck %s
// RUN: sed s/contract/quick/ %s | not terrace opt - --passes simplify 2>&1 | FileCheck %s --check-prefix=WRONG

// TEXT: arith.mulf %a, %b fastmath<reassoc,contract> : f64
// TEXT: arith.addf %product, %a : f64
// CHECK: fmul reassoc contract double
// CHECK: fadd double
// CHECK: call fast double @llvm.sqrt
// WRONG: error: expected reassoc or nnan
hl.func @f(%a: f64, %b: f64) -> f64 {
  %product = arith.mulf %a, %b fastmath<reassoc, contract> : f64
  %sum = arith.addf %product, %a : f64
  %root = math.sqrt %sum fastmath<fast> : f64
  hl.return %root
}
