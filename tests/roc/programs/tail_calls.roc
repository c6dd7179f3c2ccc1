# Every kind of tail call, and freeing every kind of recursive value, runs in constant stack.

# A function that is passed to itself.
Step := [Step((Step, U64, U64 -> U64))]

count_through_closure = |count, increment| {
	step = |Step.Step(next), remaining, total| if remaining == 0 total else next(Step(next), remaining - 1, total + increment)
	step(Step.Step(step), count, 0)
}

# Mutual recursion through a table of closures, with an argument that the first caller still needs.
Table := [Table(List((Table, List(Str), U64 -> Bool)))]

jump : Table, U64, List(Str), U64 -> Bool
jump = |Table.Table(handlers) as table, index, names, remaining| match handlers.get(index) {
	Ok(handler) => handler(table, names, remaining)
	Err(_) => False
}

is_even_through_table = |count, names| {
	even = |table, words, remaining| remaining == 0 or jump(table, 1, words, remaining - 1)
	odd = |table, words, remaining| remaining != 0 and List.len(words) == List.len(names) and jump(table, 0, words, remaining - 1)
	jump(Table([even, odd]), 0, names, count)
}

# A chain of continuations, each of which tail-calls the one before.
sum_with_continuation : U64, (U64 -> U64) -> U64
sum_with_continuation = |n, resume| if n == 0 resume(0) else sum_with_continuation(n - 1, |total| resume(total + n))

# Wide arguments and results, tail calls after `??`, and `return` inside a loop.
Wide : { a : U64, b : U128, c : Str, d : List(U64), e : F64, f : (U64, U64, U64, U64) }

ping : Wide, U64, U64, U64, U64, U64, U64, U64 -> Wide
ping = |wide, n, p, q, r, s, t, u| {
	for offset in wide.d {
		if n > 0 {
			return pong(n - offset, { ..wide, a: wide.a + p + q + r + s + t + u }, "a string that is too long to be inline")
		}
	}
	wide
}

pong : U64, Wide, Str -> Wide
pong = |n, wide, label| (if n == 0 Ok(wide) else Err({})) ?? ping({ ..wide, c: label }, n, 1, 0, 0, 0, 0, 0)

# A tail call that a library function makes.
retry : U64 -> Try(U64, [Failed])
retry = |n| Try.on_err(if n == 0 Ok(7) else Err(Failed), |_| retry(n - 1))

# Effectful functions whose result is `{}`, through a boxed closure.
Action := [Action(Box((Action, U64 => {})))]

perform! : Action, U64 => {}
perform! = |Action.Action(boxed) as action, n| {
	if n == 0 {
		echo!("performed\n")
	} else {
		(Box.unbox(boxed))(action, n - 1)
	}
}

# Values that contain themselves through a list, a box, a closure and a Dict.
Nested := [Leaf, InList(List(Nested)), InBox(Box({ inner : Nested, depth : U64 })), InClosure((() -> Nested)), InDict(Dict(U64, Nested))]

nest : U64, (Nested, U64 -> Nested) -> Nested
nest = |count, wrap| U64.until(0, count).fold(Nested.Leaf, wrap)

describe : Nested -> Str
describe = |nested| match nested {
	Leaf => "leaf"
	InList(items) => items.len().to_str()
	InBox(boxed) => Box.unbox(boxed).depth.to_str()
	InClosure(get_inner) => match get_inner() {
		Leaf => "shallow"
		_ => "deep"
	}
	InDict(dict) => dict.len().to_str()
}

main! = |args| {
	count = 100_000 + args.len()
	names = ["a string that is too long to be inline".repeat(args.len() + 1)]
	echo!("${count_through_closure(count, 2 + args.len()).to_str()} ${Str.inspect(is_even_through_table(count, names))} ${names.len().to_str()}\n")
	echo!("${sum_with_continuation(count, |total| total).to_str()} ${Str.inspect(retry(count))}\n")
	echo!("${pong(count, { a: 0, b: 0, c: "", d: [1], e: 0, f: (0, 0, 0, 0) }, "").a.to_str()}\n")
	perform!(Action(Box.box(|action, n| perform!(action, n))), count)
	wrappers = [
		|inner, _| InList([inner, Leaf]),
		|inner, depth| InBox(Box.box({ inner, depth })),
		|inner, _| InClosure(|| inner),
		|inner, depth| InDict(Dict.single(depth, inner)),
	]
	for wrap in wrappers {
		echo!("${describe(nest(count, wrap))}\n")
	}
	Ok({})
}
