// RUN: terrace lower %s --to flow --print-before leave-hl --print-after leave-hl --filter-print-funcs caller 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=AROUND --implicit-check-not='func @same' --implicit-check-not='IR Dump'
// AROUND: // -----// IR Dump Before LeaveHl (leave-hl) //----- //
// AROUND-NEXT: hl.func @caller
// AROUND: // -----// IR Dump After LeaveHl (leave-hl) //----- //
// AROUND-NEXT: flow.func @caller

// RUN: terrace lower %s --to llvm --print-after-all --filter-print-funcs caller 2>&1 >/dev/null | FileCheck %s --check-prefix=ALL
// ALL: IR Dump After CompileMatches
// ALL: IR Dump After InsertCounts
// ALL: IR Dump After ConvertToLlvm
// ALL-NEXT: llvm.func @fn.caller

// RUN: terrace opt %s --passes 'lower{to=leave-hl},simplify,simplify' --print-changed 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not='IR Dump'
// CHANGED: IR Dump After LeaveHl
// CHANGED: IR Dump After Simplify
// CHANGED: -    %y = flow.call @same(%x)
// CHANGED: +    flow.return %x

// RUN: terrace lower %s --to asm --time-passes 2>&1 >/dev/null | FileCheck %s --check-prefix=TIME
// TIME: %     1  insert-counts
// TIME: %     1  optimise
// TIME: 100.0%        total

// RUN: terrace lower %s --to flow --stats 2>&1 >/dev/null | FileCheck %s --check-prefix=STATS
// STATS: 1  simplify {{ *}}fewer ops
// STATS: 1  simplify {{ *}}inline taken

// RUN: terrace lower %s --to flow --debug-only simplify 2>&1 >/dev/null | FileCheck %s --check-prefix=DEBUG
// RUN: terrace lower %s --to flow --debug-only sink 2>&1 >/dev/null | count 0
// DEBUG: [simplify] topic="inline" {{.*}}@same is inlined

// RUN: terrace lower %s --to opt-ir --opt-bisect-limit 1 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: BISECT: running pass (1)
// LIMIT-NEXT: BISECT: NOT running pass (2)
// LIMIT: BISECT: NOT running pass ({{[0-9]+}}) llvm

// RUN: terrace lower %s --to flow --disable-pass simplify --enable-pass sink --print-after-all 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHOSEN --implicit-check-not=simplify
// CHOSEN: IR Dump After Sink
hl.func @same(%x: i64) -> i64 {
  hl.return %x
}

hl.func @caller(%x: i64) -> i64 {
  %y = hl.call @same(%x) : i64
  hl.return %y
}
