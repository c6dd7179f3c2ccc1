// RUN: terrace lower %s --to rc --verify-each | FileCheck %s --implicit-check-not=rc.cell

// Values would be eight scalars wide, and the errors would keep a result out of registers. A pair is no wider than its parts.
// CHECK-DAG: rc.cell @Env
// CHECK-DAG: rc.cell @Value
// CHECK-DAG: rc.cell [Stuck, Unbound(str)]
hl.type @Env = [Bind(@Pair, @Env), Nil]
hl.type @Pair = [Both(@Value, @Value), Swapped(@Value, @Value)]
hl.type @Value = [Closure(str, str, @Env), Int(i64)]

hl.func @first(%env: @Env, %error: [Stuck, Unbound(str)]) -> [Err([Stuck, Unbound(str)]), Ok(@Env)] {
  %result = hl.match %env -> [Err([Stuck, Unbound(str)]), Ok(@Env)] {
    Bind(_, %rest) => {
      %found = hl.tag Ok(%rest) : [Err([Stuck, Unbound(str)]), Ok(@Env)]
      hl.yield %found
    }
    Nil => {
      %failed = hl.tag Err(%error) : [Err([Stuck, Unbound(str)]), Ok(@Env)]
      hl.yield %failed
    }
  }
  hl.return %result
}
