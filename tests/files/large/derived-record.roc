# A derived parser rebuilds its slots once, and reports the first missing field by one exit.
# RUN: terrace lower %s --to hl | grep -c 'hl.call @JsonEncoding.missing_field' | FileCheck %s --check-prefix EXITS
# RUN: terrace run %s -O0 --check-leaks | FileCheck %s

# EXITS: {{^1$}}
# CHECK: Ok({ a: "last", b: 2, c: ["x"], d: True })
# CHECK-NEXT: Err(InvalidJson("Missing field: b"))

parse : Str -> Try({ a : Str, b : U64, c : List(Str), d : Bool }, _)
parse = |text| Json.parse(text)

main! = |_| {
	echo!("${Str.inspect(parse("{\"d\": true, \"a\": \"first\", \"c\": [\"x\"], \"b\": 2, \"a\": \"last\"}"))}\n")
	echo!("${Str.inspect(parse("{\"a\": \"only\", \"c\": []}"))}\n")
	Ok({})
}
