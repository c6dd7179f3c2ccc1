# `Str.inspect` of tables, and which methods named `to_inspect` it uses.

expect Str.inspect({ ages: Dict.single("a\"", Set.from_list([2.U8, 1])) }) == "{ ages: Dict.from_list([(\"a\\\"\", Set.from_list([2, 1]))]) }"
expect Set.single(1.U8).remove(1).to_inspect() == "Set.from_list([])"

Custom(a) := [Custom(a)].{
	to_inspect = |Custom.Custom(value)| "<${Str.inspect(value)}>"
}

WrongResult := [A].{
	to_inspect : WrongResult -> U8
	to_inspect = |_| 7
}

Constrained(a) := [B(a)].{
	to_inspect : Constrained(a) -> Str where [a.to_str : a -> Str]
	to_inspect = |Constrained.B(value)| value.to_str()
}

OneArgument(a) := [C(a)].{
	to_inspect : OneArgument(U8) -> Str
	to_inspect = |_| "ignored"
}

expect Str.inspect([Custom.Custom(1.U8)]) == "[<1>]"
expect Str.inspect((WrongResult.A, Constrained.B(1.U8), OneArgument.C(1.U8))) == "(A, B(1), C(1))"
expect WrongResult.A.to_inspect() == 7 and Constrained.B(1.U8).to_inspect() == "1"
