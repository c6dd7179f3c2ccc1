// RUN: terrace analyze %s --show cfg,dominance,post-dominance,liveness,loops,frequency,callgraph | FileCheck %s
// RUN: terrace analyze %s --show loops,callgraph --dot | FileCheck %s --check-prefix=DOT
// RUN: not terrace analyze %s --show cfg --func checkd 2>&1 | FileCheck %s --check-prefix=NO-FUNCTION
// RUN: not terrace analyze %s --show layout --dot 2>&1 | FileCheck %s --check-prefix=NO-GRAPH

// CHECK-LABEL: cfg of @walk
// CHECK: bb1(%i) -> bb2, bb3
// CHECK-NEXT: flow.if %stop {...}
// CHECK: bb9(%inner) -> bb1
// CHECK-LABEL: {{^}}dominance of @walk
// CHECK: bb10: under bb2
// CHECK-LABEL: post-dominance of @checked
// CHECK-NEXT: bb0: under exit
// CHECK: bb3: under bb5
// CHECK-LABEL: liveness of @checked
// CHECK: bb3 -> bb4, bb5
// CHECK-NEXT: in: %bad, %xs, %n
// CHECK-NEXT: out: %bad, %xs{{$}}
// CHECK-LABEL: loops of @walk
// CHECK-NEXT: loop with header bb1 at depth 1
// CHECK-NEXT: nodes: bb1, bb3, bb4, bb5, bb6, bb7, bb8, bb9
// CHECK-NEXT: latches: bb9
// CHECK-NEXT: exits: bb1 -> bb2
// CHECK-NEXT: loop with header bb5 at depth 2
// CHECK: back edges: bb6 -> bb5, bb9 -> bb1
// CHECK-NEXT: critical edges: none
// CHECK: critical edges: bb3 -> bb4, bb3 -> bb5, bb4 -> bb4, bb4 -> bb5
// CHECK-LABEL: frequency of @walk
// CHECK: bb5(%j) -> bb6 (87.5%), bb7 (12.5%)
// CHECK-NEXT: runs: 56.000
// CHECK: bb10(%last)
// CHECK-NEXT: runs: 1.000
// CHECK: bb0(%bad, %xs, %n) -> bb1 (0.0%), bb2
// CHECK-LABEL: callgraph
// CHECK: recursive: @checked

// DOT: digraph {
// DOT: label="loops of @walk \"it\"";
// DOT: "0:bb9" -> "0:bb1" [label="back"];
// DOT: "2:@checked" -> "2:@checked"
// NO-FUNCTION: did you mean `checked`?
// NO-GRAPH: error: `layout` is not a graph
flow.func @"walk \"it\""(%n: i64, %flag: i1, %stop: i1) -> i64 {
  %last = flow.loop ^outer (%i = %n) -> i64 {
    flow.if %stop { flow.break ^outer %i }
    %inner = flow.loop ^inner (%j = %i) -> i64 {
      flow.if %flag { flow.continue ^inner %n }
      flow.break ^inner %j
    }
    flow.continue ^outer %inner
  }
  flow.return %last
}

flow.func @checked(%bad: i1, %xs: list<i64>, %n: i64) -> i64 {
  flow.if %bad {
    %message = flow.literal "bad" : str
    flow.crash %message
  }
  %total = flow.fold %xs, %n -> i64 (%sum: i64, %x: i64, %i: i64) {
    %more = flow.call @checked(%bad, %xs, %x) : i64
    flow.yield %more
  }
  flow.return %total
}
