// RUN: terrace lower %s --to mir | FileCheck %s --check-prefix=SELECTED
// RUN: terrace lower %s --stop-after irtranslator | FileCheck %s --check-prefix=TRANSLATED
// RUN: terrace lower %s --stop-after legalizer | FileCheck %s --check-prefix=LEGAL
// RUN: terrace lower %s --stop-after regbankselect | FileCheck %s --check-prefix=BANKS
// RUN: terrace lower %s --stop-after instruction-select | FileCheck %s --check-prefix=GLOBAL
// RUN: terrace lower %s --stop-after prologepilog | FileCheck %s --check-prefix=ALLOCATED
// RUN: terrace lower %s --to opt-ir --mllvm=-print-after=instcombine 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not terrace lower %s --stop-after nonesuch 2>&1 | FileCheck %s --check-prefix=NO-PASS
// RUN: not terrace lower %s --to asm --mllvm=-nonesuch 2>&1 | FileCheck %s --check-prefix=NO-OPTION

// SELECTED: name: fn.mix
// SELECTED: isSSA: true
// SELECTED-NOT: G_XOR
// TRANSLATED: legalized: false
// TRANSLATED: :_(s64) = G_XOR
// LEGAL: legalized: true
// LEGAL: regBankSelected: false
// BANKS: :gpr(s64) = G_XOR
// GLOBAL: selected: true
// GLOBAL-NOT: G_XOR
// ALLOCATED: noVRegs: true
// OPTION: IR Dump After InstCombinePass on fn.mix
// NO-PASS: error: LLVM stopped: "nonesuch" pass is not registered
// NO-OPTION: error: Unknown command line argument '-nonesuch'
hl.func @mix(%a: i64, %b: i64) -> i64 {
  %mixed = arith.xori %a, %b : i64
  hl.return %mixed
}
