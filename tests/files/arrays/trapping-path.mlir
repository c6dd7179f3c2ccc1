// RUN: terrace lower %s --to rc --verify-each --remarks 2>&1 | FileCheck %s

// The test of the length is all that stands between the release of %text and the crash.
// CHECK-DAG: checks missed: loops not versioned
// CHECK-DAG: rc.dec %text
hl.func @wait(%is_ready: i1, %index: i64, %items: list<f64>) -> list<f64> {
  hl.loop ^again {
    hl.if %is_ready {
      %text = rt.call @i64_to_str(%index) : str
      io.write %text
      %other = hl.literal "checking" : str
      io.write %other
      %length = list.len %items
      %is_outside = arith.cmpi uge, %index, %length : i64
      hl.if %is_outside { hl.return %items }
      hl.crash %other
    }
    hl.continue ^again
  }
  hl.return %items
}
