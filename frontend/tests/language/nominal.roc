# Nominal types, the structures that become them, and their derived methods.

Color := [Red, Green].{
	is_eq : _
	to_hash : _

	to_inspect = |color| if color == Color.Red "red" else "green"
}

Tree(a) := [Leaf, Node(Tree(a), a, Tree(a))].{
	is_eq : _

	size : Tree(a) -> U64
	size = |tree| match tree {
		Leaf => 0
		Node(left, _, right) => left.size() + 1 + right.size()
	}
}

single = |value| Node(Leaf, value, Leaf)

expect Tree.size(single("a")) == 1
expect Tree.Node(single(1), 2, Leaf) == Node(single(1), 2, Leaf)
expect Tree.Node(single(1), 2, Leaf) != Node(single(3), 2, Leaf)

# The var's type contains itself until it meets the nominal type.
expect {
	var $tree = Leaf
	for n in [1, 2, 3] {
		$tree = Node($tree, n, Leaf)
	}
	Tree.size($tree) == 3
}

# These are inferred structures, which become nominal where they are used.
plain = [{ color: Red, pick: |_| Green }]

Choice := { color : Color, pick : Color -> Color }

apply : List(Choice) -> List(Color)
apply = |choices| choices.map(|choice| (choice.pick)(choice.color))

expect Str.inspect(apply(plain)) == "[green]"

Rose := List(Rose).{
	count : Rose -> U64
	count = |Rose.(children)| children.map(Rose.count).sum() + 1
}

expect Rose.([Rose.([]), Rose.([Rose.([])])]).count() == 4

Flag := Bool.{
	is_eq : _
}

on : Flag
on = True

expect on == Flag.(1 < 2) and Str.inspect(on) == "True"

Secret :: Str

expect Str.inspect({ b: [Secret.("x")], a: (Box.box(1), |x| x), c: Color.Red, d: "\"\\\n" })
	== "{ a: (Box(1.0), <function>), b: [<opaque>], c: red, d: \"\\\"\\\\\n\" }"

expect Dict.single((Color.Red, { n: 1 }), "found").get((Red, { n: 1 })) == Ok("found")
expect Color.is_eq(Red, Red) and [Color.Red].map2([Green], Color.is_eq) == [False]
expect { n: F64.nan } != { n: F64.nan }

Maybe(a) := [Just(a), Nothing].{
	is_eq : _
	map : _
}

expect Maybe.Just(2.U8).map(|n| n.to_str()) == Just("2")
expect Some(2.U8).map(|n| n.to_str()) == Some("2")

Settings := { host : Str, port : U16 ?? 80, proxy ?: { name : Str, port ?: U16 } }

proxy_port : Settings -> Try(U16, [MissingField])
proxy_port = |settings| settings.?proxy.?port

local : Settings
local = { host: "here" }

expect Str.inspect(local) == "{ host: \"here\", port: 80, proxy: <missing> }"
expect proxy_port(local) == Err(MissingField)
expect proxy_port({ ..local, proxy: { name: "p", port: 8 } }) == Ok(8)
expect {
	{ proxy, .. } = local
	proxy.is_err()
}

Percent := U8.{
	is_eq : _

	from_numeral = |numeral| match U8.from_numeral(numeral) {
		Ok(n) if n <= 100 => Ok(Percent.(n))
		_ => Err(InvalidNumeral("out of range"))
	}
}

Html := [Html(Str)].{
	from_quote = |text| Ok(Html.Html(text.replace_each("<", "&lt;")))

	from_interpolation : List(Str) -> Try((Iter(Html) -> Html), [InvalidInterpolation(Str)])
	from_interpolation = |segments| {
		assemble = Str.from_interpolation(segments)?
		Ok(|parts| Html(assemble(parts.map(|Html(part)| part))))
	}
}

expect match 50.Percent {
	100 => False
	50 => True
	_ => False
}
expect {
	page : Html
	page = "<b>${"1 < 2"}</b>"
	Str.inspect(page) == "Html(\"<b>1 &lt; 2</b>\")"
}
expect Color.Red.is_eq(Red) and Bool.False.not()

# A derived method reaches the methods of a local type.
congruent = |modulus| {
	Residue := [Residue(U8, U8)].{
		is_eq = |Residue.Residue(a, base), Residue.Residue(b, _)| a % base == b % base
	}
	{ value: Residue.Residue(1, modulus) } == { value: Residue(4, modulus) }
}

expect congruent(3) and !congruent(2)

# The `map` of a structural union transforms the only payload that holds anything.
relabel : [Marked([Mark], a), Blank({ nothing : {} })], b -> [Marked([Mark], b), Blank({ nothing : {} })]
relabel = |value, label| value.map(|_| label)

expect relabel(Marked(Mark, 1), "x") == Marked(Mark, "x") and relabel(Marked(Mark, {}), "x") == Marked(Mark, "x")

# A nominal part of a structure is compared and hashed by its own methods.
Bare := [Bare(U8), Chain(List(Bare))].{
	is_eq : _
	to_hash : _
}

expect { part: Bare.Chain([Bare(1)]) } == { part: Bare.Chain([Bare(1)]) }
expect ([Bare.Bare(1)], 1) != ([Bare.Bare(2)], 1)
expect Dict.single(Key([Bare.Bare(1)]), "found").get(Key([Bare.Bare(1)])) == Ok("found")

is_absent : [Present(a), Absent] -> Bool where [a.is_eq : a, a -> Bool]
is_absent = |maybe| maybe == Absent

expect is_absent(Absent) and !is_absent(Present(Bare.Bare(1)))

# `_` leaves an optional field absent.
Note := { text : Str, due ?: U8 }

expect { ..Note.{ text: "call", due: 3 }, due: _ }.?due == Err(MissingField)
expect Note.{ text: "call", due: _ }.?due == Err(MissingField)
