# It holds a function, so it is computed when the library starts.
steps : List(U64 -> U64)
steps = {
	dbg "starting"
	[|n| n + 1, |n| n * 2, |n| n + 6]
}

count : {} -> U64
count = |_| steps.len()

apply_all : U64 -> U64
apply_all = |start| steps.fold(start, |n, step| step(n))

complain! : I8 => {}
complain! = |n| {
	dbg n
	expect n < 0
	echo!("hello")
}

rows : {} -> List({ number : U8, text : Str, ratio : F64 })
rows = |_| [{ number: 1, text: "two", ratio: 2.5 }, { number: 3, text: "a text that is too long to be inline", ratio: 0 }]
