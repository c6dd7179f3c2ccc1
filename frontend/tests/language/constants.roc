# Top-level values, in any order, whether or not they can be literals.

total = squares.sum()
squares = (1.U64..=4).iter().map(square).collect() |> List.concat([])
square = |n| n * n

expect total == 30

# This one holds functions, so it is computed again when the program starts.
steps = [|n| n + total, square]

expect steps.map(|step| step(2)) == [32, 4]

table = Dict.from_list([("one", 1.U8), ("two", 2)])

expect table.insert("three", 3).len() == 3 and table.len() == 2

nothing : List(a)
nothing = []

expect nothing.append(1.U8).len() + nothing.append("a").len() == 2

# At compile time, a match need only fit the value that it meets.
parsed = match U8.from_str("12") {
	Ok(n) => n
}

expect parsed == 12

# A value may name itself inside a function that is called later.
Countdown := { length : U8 -> U8 }

after : (() -> Countdown) -> Countdown
after = |next| { length: |n| if n == 0 0 else (next().length)(n - 1) + 1 }

tick : Countdown
tick = after(|| tock)

tock : Countdown
tock = { length: |n| (tick.length)(n) }

unannotated = after(|| unannotated)

expect (tock.length)(3) == 3 and (unannotated.length)(2) == 2

perform = |n| match scenes.get(n) {
	Ok(step) => step(n)
	Err(_) => "end"
}

scenes = [|n| "a ${perform(n + 1)}", |n| "b ${perform(n + 1)}"]

expect perform(0) == "a b end"

# The branch that would read the value is not taken.
base = scaled(0)

scaled = |n| if n == 0.U8 10.U8 else base * n

expect scaled(2) == 20

# A top-level value generalises over its unconstrained variables.
no_items = []
state = { items: [], count: 0.U8 }
identity = (|| |value| value)()
marker = Marker

expect no_items.append("a") == ["a"] and no_items.append(1.U8) == [1]
expect state.items.append("a") == ["a"] and state.items.append(state.count) == [0]
expect identity("a") == "a" and identity(1.U8) == 1
expect [marker, Other(1)] != [] and [marker, Other("a")] != []

# The names of a destructuring are unordered, and as general as other definitions.
(later, wrap) = (earlier + 1, |value| [value])
{ earlier, second } = { earlier: 1, second: later + 1 }

expect second == 3 and wrap("a") == ["a"] and wrap(1) == [1]

(seed, no_results) = (|n| (n, []))(1)

expect no_results.append("a") == ["a"] and no_results.append(seed) == [1]

# A member shadows an outer name in any order, except on its own right-hand side.
margin = 1

Layout :: [].{
	doubled = margin * 2
	margin = margin + 10
}

expect Layout.doubled == 22

# A field's default is any pure expression.
Options := { width : U64 ?? "four".count_utf8_bytes() * 2, tags : List(Str) ?? List.repeat("x", 2) }
Preferences : Options

expect Preferences.{}.width == 8 and Preferences.{ width: 1 }.tags == ["x", "x"]
