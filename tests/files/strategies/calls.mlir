// RUN: terrace lower %s --to llvm-ir --strategy aggregates=flat | FileCheck %s --check-prefix FLAT
// RUN: terrace lower %s --to llvm-ir --strategy aggregates=memory | FileCheck %s --check-prefix MEMORY

// FLAT: define { i64, i64, i64 } @fn.turn(i64 %0, i64 %1, i64 %2, i64 %3, i64 %4)
// The result shares its slot with the parameter of its type.
// MEMORY: define void @fn.turn(i64 %0, i64 %1, ptr noalias captures(none) dereferenceable(24) %2)
hl.func @turn(%large: tuple<i64, i64, i64>, %small: tuple<i64, i64>) -> tuple<i64, i64, i64> {
  hl.return %large
}

// MEMORY: define i64 @fn.read(ptr noalias readonly captures(none) dereferenceable(24) %0)
hl.func @read(%large: tuple<i64, i64, i64>) -> i64 {
  %first = hl.get %large[0] : i64
  hl.return %first
}
