# Closures, reuse, recursion under constructors, regions, strings and a global that holds functions.
Chain := [End, Link(U64, Chain)]

steps : List(U64 -> U64)
steps = [|n| n + 1, |n| n * 2]

build : U64 -> Chain
build = |n| if n == 0 End else Link(n, build(n - 1))

transform : Chain, (U64 -> U64) -> Chain
transform = |chain, step| match chain {
	End => End
	Link(n, rest) => Link(step(n), transform(rest, step))
}

sum : Chain -> U64
sum = |chain| match chain {
	End => 0
	Link(n, rest) => n + sum(rest)
}

main! = |args| {
	n = args.len() + 100
	temporary = sum(build(n * 100))
	mapped = sum(steps.fold(build(n), transform))
	echo!("the sums of the two chains are ${temporary.to_str()} and ${mapped.to_str()}\n")
	Ok({})
}
