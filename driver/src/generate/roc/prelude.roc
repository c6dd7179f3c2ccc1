Chain(a) := [End, Link(a, Chain(a))].{
	from_list : List(a) -> Chain(a)
	from_list = |items| items.fold_rev(End, |item, rest| Link(item, rest))

	push : Chain(a), a -> Chain(a)
	push = |chain, item| Link(item, chain)

	transform : Chain(a), (a -> b) -> Chain(b)
	transform = |chain, function| match chain {
		End => End
		Link(item, rest) => Link(function(item), Chain.transform(rest, function))
	}

	join : Chain(a), Chain(a) -> Chain(a)
	join = |chain, other| match chain {
		End => other
		Link(item, rest) => Link(item, Chain.join(rest, other))
	}

	append_to : Chain(a), List(a) -> List(a)
	append_to = |chain, items| match chain {
		End => items
		Link(item, rest) => Chain.append_to(rest, items.append(item))
	}
}

compose = |first, second| |value| second(first(value))

get_checksum : Str -> U64
get_checksum = |text| text.to_utf8().fold(0, |sum, byte| (sum * 31 + byte.to_u64()) % 1000003)
