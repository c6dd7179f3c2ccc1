divide : U8, U8 -> U8
divide = |a, b| a // b

broken = divide(1, 0)

dependent = broken + 1

checked = {
	expect 1 > 2
	3
}

Even := U8.{
	from_numeral = |numeral| match U8.from_numeral(numeral) {
		Ok(n) if n.is_even() => Ok(Even.(n))
		_ => Err(InvalidNumeral("it is odd"))
	}
}

unused : {} -> Even
unused = |_| 3

handlers : List(U64)
handlers = [dispatch(1)]

dispatch : U8 -> U64
dispatch = |_| handlers.len()
