// What a strategy stands for gives the same code as the strategy.
// RUN: for strategy in default baseline; do \
// RUN:   terrace opt examples/double.mlir --passes "$(terrace opt --print-pipeline --strategy $strategy)" -o %t.ll && \
// RUN:   terrace lower examples/double.mlir --strategy $strategy --to opt-ir | diff - %t.ll || exit; done
// RUN: terrace opt %s --passes 'lower{to=rc}' | diff - <(terrace lower %s --to rc)

// RUN: terrace opt --print-pipeline -O2 | FileCheck %s --check-prefix=WHOLE
// WHOLE: strategy{{.}}ownership=lifetimes {{.*}},flow(compile-matches,{{.*}}),rc({{.*}}),emit-mlir,convert-to-llvm,llvm(default<O2>)

// RUN: terrace opt %s --print-pipeline --passes 'builtin.module(flow(lower{to=leave-hl}, repeat{times=2}(simplify{inline=false, cse})))' \
// RUN:   | FileCheck %s --check-prefix=NESTED
// NESTED: leave-hl,simplify{inline=false cse=true},simplify{inline=false cse=true})

// One pipeline holds Terrace's passes, MLIR's and LLVM's.
// RUN: terrace opt %s --passes 'lower{to=mlir optional=false}' | FileCheck %s --check-prefix=TWICE
// RUN: terrace opt %s --passes 'lower{to=mlir optional=false},mlir(cse)' | FileCheck %s --check-prefix=ONCE
// RUN: terrace opt %s --passes 'lower{to=mlir optional=false}' | terrace opt - --passes 'llvm.func(canonicalize{max-iterations=2},cse)' \
// RUN:   | FileCheck %s --check-prefix=ONCE
// RUN: terrace opt %s --passes 'lower{optional=false},llvm(function(early-cse,instsimplify))' | FileCheck %s --check-prefix=LLVM
// TWICE-COUNT-2: arith.muli
// ONCE: arith.muli
// ONCE-NOT: arith.muli
// LLVM: define {{.*}} @fn.twice
// LLVM: mul i64
// LLVM-NOT: mul i64

// Other commands go on from where the pipeline ends.
// RUN: terrace run examples/hello.roc --check-each --passes 'lower{to=mlir},canonicalize' | diff - examples/hello.out

// A finished dump takes its stage's clean-ups, and lowering goes on from there. Otherwise it runs no pass again.
// RUN: terrace opt %s --passes 'lower{to=flow optional=false}' | terrace opt - --passes simplify | terrace lower - --to rc \
// RUN:   | FileCheck %s --check-prefix=ONCE
// RUN: terrace lower %s --to rc --strategy loops=rotated | terrace lower - --to rc --print-after-all 2>&1 >/dev/null | count 0

// RUN: terrace opt --list-passes | FileCheck %s --check-prefix=LIST
// LIST: simplify (flow)
// LIST: {inline=true} Inlines
// LIST: reuse-cells (rc)
// LIST: runs under `reuse=reset` or `reuse=cells` or `reuse=fields`
hl.func @twice(%x: i64) -> i64 {
  %a = arith.muli %x, %x : i64
  %b = arith.muli %x, %x : i64
  %c = arith.addi %a, %b : i64
  hl.return %c
}
