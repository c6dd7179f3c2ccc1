// RUN: not terrace opt %s --passes 'compile-matches,lift-lambads' 2>&1 | FileCheck %s --check-prefix=SPELLING
// SPELLING: error: there is no pass `lift-lambads`
// SPELLING: --passes:1:17
// SPELLING: did you mean `lift-lambdas`?

// RUN: not terrace opt %s --passes simplify 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: error: `simplify` must come after `leave-hl`, which has not run
// EARLY: put `lower{to=leave-hl}` before it

// RUN: not terrace opt %s --passes 'lower{to=rc},simplify' 2>&1 | FileCheck %s --check-prefix=LATE
// LATE: error: `simplify` must come before `explicit-memory`, which has run

// RUN: not terrace opt %s --passes 'lower{to=insert-counts},insert-counts' 2>&1 | FileCheck %s --check-prefix=REPEATED
// REPEATED: error: `insert-counts` has already run on this program, and runs only once

// RUN: not terrace opt %s --passes 'rc(compile-matches)' 2>&1 | FileCheck %s --check-prefix=LEVEL
// LEVEL: error: `compile-matches` belongs to `flow`, not to `rc`

// RUN: not terrace opt %s --passes cse 2>&1 | FileCheck %s --check-prefix=UPSTREAM
// UPSTREAM: error: `cse` must come after `emit-mlir`

// RUN: not terrace opt %s --passes 'lower{to=mlir},canonicalize{nonesuch=1}' 2>&1 | FileCheck %s --check-prefix=UPSTREAM-OPTION
// UPSTREAM-OPTION: error: MLIR rejects this

// RUN: not terrace opt %s --passes 'llvm(gvn)' 2>&1 | FileCheck %s --check-prefix=LLVM-EARLY
// LLVM-EARLY: error: `llvm(...)` must come after `convert-to-llvm`

// RUN: not terrace opt %s --passes 'lower,llvm(gvn),cse' 2>&1 | FileCheck %s --check-prefix=LLVM-LAST
// LLVM-LAST: error: nothing can follow `llvm(...)`

// RUN: not terrace opt %s --passes 'lower,llvm(nonesuch)' 2>&1 | FileCheck %s --check-prefix=LLVM-PASS
// LLVM-PASS: error: LLVM rejects `llvm(nonesuch)`: unknown pass name

// RUN: not terrace opt %s --passes 'lower{to=leave-hl},simplify{inlin=false}' 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: `simplify` has no option `inlin`
// OPTION: did you mean `inline`?

// RUN: not terrace opt %s --passes 'lower{to=leave-hl},simplify{inline=3}' 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: `inline` takes `true` or `false`

// RUN: not terrace opt %s --passes 'strategy{match=tree},compile-matches{match=sequential}' 2>&1 | FileCheck %s --check-prefix=AXIS
// AXIS: error: a pipeline can assign `match` only one value

// RUN: not terrace opt %s --passes 'lower{to=insert-counts},reuse-cells' --strategy baseline 2>&1 | FileCheck %s --check-prefix=UNWANTED
// UNWANTED: error: `reuse-cells` does not run under `reuse=off`

// RUN: not terrace opt %s --passes 'flow(compile-matches' 2>&1 | FileCheck %s --check-prefix=BRACKET
// BRACKET: error: this bracket is never closed

// RUN: not terrace opt %s --passes 'compile-matches lift-lambdas' 2>&1 | FileCheck %s --check-prefix=COMMA
// COMMA: error: expected a comma

// RUN: not terrace opt %s --passes 'lower{to=leave-hl},repeat{times=999999999}(repeat{times=999999999}(sink))' 2>&1 | FileCheck %s --check-prefix=LONG
// LONG: error: a pipeline may have at most 10000 passes

// RUN: not terrace opt %s --disable-pass insert-counts 2>&1 | FileCheck %s --check-prefix=REQUIRED
// REQUIRED: error: `insert-counts` is required, and always runs

// RUN: not terrace opt %s --print-after simplfy 2>&1 | FileCheck %s --check-prefix=PRINT
// PRINT: did you mean `simplify`?
hl.func @same(%x: i64) -> i64 {
  hl.return %x
}
