# Each error names the construct that causes it.

Limits := { low : U64, high : U64 }

widen : Limits, Str -> Limits
widen = |limits, text| { ..limits, high: U64.from_str(text) }

average = |values| values.sum() / values.size()
report = |rows| rows.map(average)
summary = report([[1.U64]])

name = |color| match color { Red => "r", Green => "g" }
blue = name(Blue)

describe : U64 -> Str
describe = |count| match count.missing_method() {
	Small => "small"
	Large => "large"
}

main! = |args| {
	echo!(args.missing_method())
	Ok({})
}
