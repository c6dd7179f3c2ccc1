// The generic form reads back after `mlir-opt` has reprinted it, in either of its forms. Only the names of values change.
// RUN: cp dialects/tests/every_form.mlir %t.0.mlir && cp tests/files/targets/vectors.mlir %t.1.mlir && cp %S/annotations.mlir %t.2.mlir
// RUN: for source in %t.?.mlir; do for form in "" --mlir-print-op-generic; do \
// RUN:   terrace lower $source --to hl --generic | mlir-opt --allow-unregistered-dialect $form > %t.first.mlir && \
// RUN:   terrace lower %t.first.mlir --to hl --generic | mlir-opt --allow-unregistered-dialect $form | diff - %t.first.mlir || exit 1; done; done

// An error points into the reprinted text.
// RUN: terrace lower %s --to flow --generic | mlir-opt --allow-unregistered-dialect | sed s/flow.return/flow.retur/ > %t.mlir
// RUN: not terrace check %t.mlir 2>&1 | FileCheck %s
// CHECK: error: there is no op `flow.retur`
// CHECK-NEXT: t.mlir:4:5
hl.func @identity(%x: i64) -> i64 {
  hl.return %x
}
