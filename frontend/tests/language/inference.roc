# Generalisation, rows, defaults and static dispatch.

identity = |x| x
same = identity
increment = |n| n + 1

expect (identity(1), same("a"), same(2)) == (1, "a", 2)
expect Str.inspect((increment(1), increment(1.U8), increment(1.F32))) == "(2.0, 2, 2)"

expect {
	pair = |x| (x, x)
	twice = pair
	(pair(1.U8), twice("a")) == ((1, 1), ("a", "a"))
}

# A local function is specialised once for each version of the function around it.
tagged = |tag| {
	with = |value| { tag, value }
	(with(1.U8), with("one"))
}

expect tagged(True).1 == { tag: True, value: "one" } and tagged("t").0 == { tag: "t", value: 1 }

# A later use fixes the type of a value.
limit = 200

expect Str.inspect(limit) == "200"
expect U8.to_str(limit) == "200"

expect Str.inspect(1.plus(4)) == "5.0"
expect {
	count = 3
	larger = count + 1
	12.to_str().repeat(larger) == "12.012.012.012.0"
}
expect {
	text = "a,b"
	text.split_on(",").map(|part| part.count_utf8_bytes()).sum() == 2
}

is_even = |n| if n == 0 True else is_odd(n - 1)
is_odd = |n| if n == 0 False else is_even(n - 1)

expect is_even(10.U8) and is_odd(7.I64)

rename = |record| { ..record, name: record.name.concat("!") }

expect rename({ name: "a", age: 3 }) == { name: "a!", age: 3 }

Stack(a) := { items : List(a) }.{
	default : () -> Stack(a)
	default = || { items: [] }

	push = |stack, item| Stack.{ items: stack.items.append(item) }
	size = |Stack.{ items }| items.len()
	push_twice = |stack, item| push(stack, item).push(item)
}

size_of = |value| value.size()

expect size_of(Stack.default().push_twice("a")) == 2

zero_of : () -> a where [a.default : () -> a]
zero_of = || {
	A : a
	A.default()
}

total : List(a) -> a where [a.plus : a, a -> a, a.default : a]
total = |items| items.sum()

expect zero_of() + 2.U8 == 2 and total([1.U8, 2]) == 3

a.Showable : where [a.to_str : a -> Str]

bracket : a -> Str where [a.Showable]
bracket = |value| "[${value.to_str()}]"

expect bracket(3.U8) == "[3]"

Duration := { millis : I64 }.{
	times : Duration, I64 -> Duration
	times = |duration, scale| { millis: duration.millis * scale }

	negate : Duration -> Duration
	negate = |duration| duration.times(-1)

	is_lt : Duration, Duration -> Bool
	is_lt = |a, b| a.millis < b.millis
}

triple = |n| n * 3

expect Duration.{ millis: 5 }.times(3).millis == 15 and triple(2.U8) == 6 and triple(0.5) == 1.5
expect -Duration.{ millis: 5 } < Duration.{ millis: 0 }

scale_by = |factor| {
	Scaled := [Scaled(U64, U64)].{
		size : Scaled -> U64
		size = |Scaled(n, scale)| n * scale
	}
	size_of(Scaled.Scaled(2, factor))
}

expect (scale_by(3), scale_by(4)) == (6, 8)

depth : a, U64 -> U64
depth = |value, n| if n == 0 0 else 1 + depth(value, n - 1)

expect depth("a", 3) == 3

boxed_twice : a -> List(a)
boxed_twice = |value| {
	Both := [Both(a, a)].{
		to_list = |Both.Both(first, second)| [first, second]
	}
	Both.Both(value, value).to_list()
}

expect boxed_twice("a") == ["a", "a"] and boxed_twice(1.U8) == [1, 1]

# The named variables of a partial annotation stay general inside a recursive group.
odd_items : List(a) -> Try(_, [Empty, ..])
odd_items = |items| if items.is_empty() Err(Empty) else even_items(items.drop_first(1))

even_items : List(b) -> Try(_, [Empty, ..])
even_items = |items| if items.is_empty() Ok("odd") else odd_items(items.drop_first(1))

expect odd_items([1, 2, 3]) == Ok("odd") and odd_items(["a", "b"]) == Err(Empty)

# `header` is only known to be a `Str` at the end of the module, and so `parts` to be a `Try`.
header = "key=value"

key_length = || {
	parts = header.split_first("=")
	match parts {
		Ok({ before, .. }) if parts.is_ok() => before.count_utf8_bytes()
		_ => 0
	}
}

expect key_length() == 3

clamp = |n, lowest, highest| n.max(lowest).min(highest)

expect Str.inspect(clamp(5.I32, 1, 3)) == "3"

# A clause may give only the result of a method without parameters.
twice_default : () -> List(a) where [a.default : a]
twice_default = || {
	Item : a
	[Item.default(), Item.default()]
}

expect twice_default() == [0.U8, 0]

# A method call on an open record is a constraint on the whole record.
Ticket := { id : U64, owner : Str }.{
	is_eq = |a, b| a.id == b.id
	describe = |ticket| "ticket of ${ticket.owner}"
}

is_same : { id : U64, ..r }, { id : U64, ..r } -> Bool where [r.is_eq : r, r -> Bool]
is_same = |a, b| a == b

label_record = |record| "${U64.to_str(record.id)}: ${record.describe()}"

expect is_same(Ticket.{ id: 1, owner: "a" }, Ticket.{ id: 1, owner: "b" }) and !is_same({ id: 1, x: 1 }, { id: 1, x: 2 })
expect label_record(Ticket.{ id: 1, owner: "a" }) == "1: ticket of a"

# A where alias may take parameters.
shape.Scalable(factor) : where [shape.times : shape, factor -> shape]

scale_twice : shape, factor -> shape where [shape.Scalable(factor)]
scale_twice = |shape, factor| shape.times(factor).times(factor)

expect scale_twice(Duration.{ millis: 2 }, 3).millis == 18

# A method without an annotation may call itself.
Ordered := [Leaf, Node(Ordered, U64, Ordered)].{
	to_list = |tree| match tree {
		Leaf => []
		Node(left, value, right) => List.append(left.to_list(), value).concat(right.to_list())
	}
}

expect Ordered.Node(Node(Leaf, 1, Leaf), 2, Node(Leaf, 3, Leaf)).to_list() == [1, 2, 3]

# A recursive use may replace a variable with a type that has none.
render : a, U8 -> Str
render = |value, count| if count == 0 Str.inspect(value) else render("inner", count - 1)

expect render(1.U8, 1) == "\"inner\""

# A literal that one member of a recursive group passes to another has the type that the group is called at.
show_next = |count, value| if count == 0.U8 (value + 1).to_str() else restart(count - 1)
restart = |count| show_next(count, 41)

expect show_next(1, 1.U8) == "42" and restart(0) == "42.0"

# An interpolation's values have the type that `from_interpolation` accepts, even in generic code.
Total := [Total(U64, U8)].{
	from_interpolation = |segments| Ok(|values| Total.Total(List.len(segments), Iter.sum(values)))
}

surround = |value| "<${value}|${value}>"

expect {
	total : Total
	total = surround(4)
	Str.inspect(total) == "Total(3, 8)" and surround("a") == "<a|a>"
}

# A local type's methods may use the local functions and names that capture nothing.
expect {
	increment = |n| n + 1
	maximum : U8
	maximum = limit
	Gauge := [Gauge(U8)].{
		next = |Gauge(n)| U8.min(increment(n), maximum)
	}
	Gauge.Gauge(1).next() == 2
}
