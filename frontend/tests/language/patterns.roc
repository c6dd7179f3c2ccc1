# Every form of pattern.

describe : List(U8) -> Str
describe = |list| match list {
	[] => "empty"
	[0] | [_, 0] => "ends in zero"
	[1, .. as middle, 1] => "ones around ${middle.len().to_str()}"
	[first, ..] if first > 100 => "large"
	[.., last] => "last ${last.to_str()}"
}

expect [[], [0], [5, 0], [1, 2, 3, 1], [200], [3, 4]].map(describe)
	== ["empty", "ends in zero", "ends in zero", "ones around 2", "large", "last 4"]

route = |path| match path {
	"/" => Home
	"/user/${name}/posts" | "/u/${name}" => User(name)
	"${_}.txt" => Text
	_ => Lost
}

expect route("/user/ada/posts") == User("ada")
expect route("/u/bob") == User("bob")
expect route("notes.txt") == Text
expect route("notes.old.txt") == Text
# A capture stops at the first occurrence, and does not try a later one.
expect route("notes.txt.txt") == Lost

expect match (Ok(1), 2) {
	(Ok(a), b) | (Err(b), a) => a - b == -1
}

expect {
	{ a, ..rest } = { a: 1, b: 2, c: 3 }
	a == 1 and rest == { b: 2, c: 3 }
}
expect match { kind: Dot, size: 2 } {
	{ kind: Line, .. } => False
	{ kind: Dot, ..others } as whole => others == { size: whole.size }
}

Meters := U64
Point := { x : I64, y : I64 }
Pair := (U8, Str)

expect (|Meters.(n)| n)(Meters.(7)) == 7
expect (|Point.{ x, y }| x + y)(Point.{ x: 1, y: 2 }) == 3
expect (|Pair.(n, text)| text.repeat(n.to_u64()))(Pair.(2, "ab")) == "abab"
expect match Meters.(3) {
	Meters.(0) => False
	Meters.(_) => True
}

certain : Try(U8, [])
certain = Ok(4)

expect {
	Ok(n) = certain
	n == 4
}

expect match 2.5.F64 {
	1.5 => False
	2.5 => True
	_ => False
}
expect match -1.I8 {
	-1 => True
	_ => False
}

both = |a, b| match (a, b) {
	(True, True) => 2
	(True, False) | (False, True) => 1
	(False, False) => 0
}

expect both(1 < 2, 2 < 1) == 1

(low, high) = (1.U8, 9.U8)

expect high - low == 8

# A capture ends at the first occurrence of the whole text after it.
expect match "a-b->c->d" {
	"${before}->${after}" => (before, after) == ("a-b", "c->d")
	_ => False
}
