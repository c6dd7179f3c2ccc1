# RUN: terrace run %s --check-each --verify-each --strategy ownership=lifetimes -- 10 2 | FileCheck %s
# RUN: terrace lower %s --to rc --strategy ownership=lifetimes | FileCheck %s --check-prefix=IR
# RUN: terrace lower %s --to rc --strategy ownership=borrow | FileCheck %s --check-prefix=WITHOUT

# The syntax tree is borrowed by all but the tail calls, which are still a loop.
# CHECK: 55
# IR: flow.continue
# IR: func @eval_borrowing{{.*}}borrowed %expr
# WITHOUT-NOT: borrowed %expr
Expr := [Num(I64), Var(U64), Add(Expr, Expr), Sub(Expr, Expr), Less(Expr, Expr), If(Expr, Expr, Expr), Lam(Expr), App(Expr, Expr), Rec(Expr, Expr)]
Value := [Int(I64), Closure(Env, Expr), RecClosure(Env, Expr)]
Env := [Nil, Cons(Value, Env)]

lookup : Env, U64 -> Value
lookup = |env, index| match env {
	Nil => Int(0)
	Cons(value, rest) => if index == 0 value else lookup(rest, index - 1)
}

as_int : Value -> I64
as_int = |value| match value {
	Int(n) => n
	_ => 0
}

eval : Env, Expr -> Value
eval = |env, expr| match expr {
	Num(n) => Int(n)
	Var(index) => lookup(env, index)
	Add(a, b) => Int(as_int(eval(env, a)) + as_int(eval(env, b)))
	Sub(a, b) => Int(as_int(eval(env, a)) - as_int(eval(env, b)))
	Less(a, b) => Int(if as_int(eval(env, a)) < as_int(eval(env, b)) 1 else 0)
	If(c, t, e) => if as_int(eval(env, c)) != 0 eval(env, t) else eval(env, e)
	Lam(body) => Closure(env, body)
	Rec(body, rest) => eval(Cons(RecClosure(env, body), env), rest)
	App(f, a) => {
		function = eval(env, f)
		argument = eval(env, a)
		match function {
			Closure(inner, body) => eval(Cons(argument, inner), body)
			RecClosure(inner, body) => eval(Cons(argument, Cons(function, inner)), body)
			Int(_) => Int(0)
		}
	}
}

main! = |args| {
	n = I64.from_str(args.get(0)?)?
	two = I64.from_str(args.get(1)?)?
	body = If(Less(Var(0), Num(two)), Var(0), Add(App(Var(1), Sub(Var(0), Num(two - 1))), App(Var(1), Sub(Var(0), Num(two)))))
	echo!("${as_int(eval(Nil, Rec(body, App(Var(0), Num(n))))).to_str()}\n")
	Ok({})
}
