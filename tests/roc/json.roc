Problem : [InvalidJson(Str)]

Tree := [Leaf, Node(Tree, U8, Tree), Named({ name : Str, children : List(Tree) })].{
	is_eq : _
	parser_for : _
	encoder_for : _
}

Id := U32.{
	is_eq : _
	to_hash : _
	parser_for : _
	encoder_for : _
}

## Whether the value is written as the text, and read back from it.
is_written_as = |value, text| Json.to_str_try(value) == Ok(text) and Json.parse(text) == Ok(value)

expect is_written_as((I128.lowest, -1.25.Dec, 1e-7.F64, Bool.True), "[-170141183460469231731687303715884105728,-1.25,1e-7,true]")
expect is_written_as("é\"\\\n\u(1)", "\"é\\\"\\\\\\n\\u0001\"")
expect is_written_as({ b: [[1.U8], []], a: {} }, "{\"a\":{},\"b\":[[1],[]]}")
expect is_written_as(Tree.Node(Leaf, 1, Named({ name: "n", children: [Leaf] })), "{\"Node\":[\"Leaf\",1,{\"Named\":{\"children\":[\"Leaf\"],\"name\":\"n\"}}]}")
expect is_written_as(Dict.from_list([(Id.(7), Set.from_list(["x", "y"]))]), "{\"7\":[\"x\",\"y\"]}")
expect is_written_as(Dict.from_list([(Red, 1.U8), (Green, 2)]), "{\"Red\":1,\"Green\":2}")
expect Json.to_str(Box.box("boxed")) == "\"boxed\""
expect Json.to_str_try({ far: [F32.infinity] }) == Err(Infinity)

# Fields that may be absent or null.
Profile := { note ?: Str, port : U16 ?? 80, age : Try(U8, [Missing]), boss : Try(Str, [Null]), pet : Try(Str, [Missing, Null]) }.{
	is_eq : _
	parser_for : _
	encoder_for : _
}

profile : Str -> Try(Profile, Problem)
profile = |text| Json.parse(text)

rewritten = |text| profile(text).map_ok(Json.to_str)

expect rewritten("{\"boss\":null}") == Ok("{\"boss\":null,\"port\":80}")
expect rewritten("{\"pet\":null,\"note\":\"n\",\"port\":1,\"boss\":\"b\",\"age\":2}") == Ok("{\"age\":2,\"boss\":\"b\",\"note\":\"n\",\"pet\":null,\"port\":1}")
expect profile("{}") == Err(InvalidJson("Missing field: boss"))
expect profile("{\"boss\":null,\"age\":null}") == Err(InvalidJson("Expected a number, but found null"))

# Unknown fields are checked and skipped, at any depth.
with_extra = |extra| profile(" {\n\"extra\" : ${extra} , \"boss\" : null }\t").is_ok()

expect ["[]", "{}", "-0.5E+3", "\"]\\\"\"", "[1, {\"a\": [true, null], \"b\": {}}]", "${"[".repeat(2000)}${"]".repeat(2000)}"].all(with_extra)
expect !["", "[", "[1,]", "[1 2]", "{\"a\"}", "{1:2}", "[}", "01", "1.", "+1", "nul", "\"\n\"", "\"\\x\""].any(with_extra)

bytes : Str -> Try(List(U8), Problem)
bytes = |text| Json.parse(text)

expect ["[256]", "[-1]", "[1.0]", "[1e1]", "[1,]", "[,]", "[1] x", "[\"1\"]", ""].all(|text| bytes(text).is_err())
expect Json.parse_trailing_commas("{\"a\":[1,],\"b\":{\"c\":[2,],},}") == Ok({ a: [1.U8] })
expect Json.parser_camel()("{\"userId\":1}") == Ok({ user_id: 1.U8 })
expect Json.parse("\"\\u00e9\\u20AC\\uD83D\\uDE00\"") == Ok("é€😀")
expect ["\"\\uD83D\"", "\"\\uDE00\\uDE00\"", "\"\\uD83D\\u0041\""].all(|text| Json.parse(text).map_ok(Str.is_empty).is_err())

tree : Str -> Try(Tree, Problem)
tree = |text| Json.parse(text)

expect tree("{\"Leaf\":{}}") == Ok(Leaf) and ["\"Node\"", "\"Twig\"", "{\"Node\":[\"Leaf\",1]}"].all(|text| tree(text).is_err())

# A hand-written parser reports its own errors with the format's error type.
Even := { half : U8 }.{
	is_eq : _

	parser_for = |encoding| |state| {
		{ value, rest } = U8.parser_for(encoding)(state)?
		if value.is_odd() Err(InvalidJson("odd")) else Ok({ value: Even.{ half: value // 2 }, rest })
	}
}

even : Str -> Try({ n : Even }, _)
even = |text| Json.parse(text)

expect even("{\"n\":4}") == Ok({ n: { half: 2 } }) and even("{\"n\":3}") == Err(InvalidJson("odd"))

# Well-formed JSON of the wrong shape names both kinds. Malformed JSON gets its syntax error.
pair : Str -> Try((U8, Str), Problem)
pair = |text| Json.parse(text)

get_message = |parsed| Try.catch(parsed, |InvalidJson(message)| message, |_| "")

expect get_message(pair("{}")) == "Expected a list, but found an object" and get_message(pair("{")) == "Invalid JSON"
expect get_message(pair("[1, true]")) == "Expected a string, but found a boolean"
expect ["256", "-0", "1.5"].all(|n| get_message(bytes("[${n}]")) == "Expected a U8, but found the number ${n}")
expect get_message(pair("[1]")) == "Expected a list of 2 items, but found a list of 1 item"
expect get_message(pair("[1, \"\", [2], 3]")) == "Expected a list of 2 items, but found a list of 4 items"
expect get_message(pair("[1, \"a")) == "unterminated string" and get_message(pair("[1x, \"\"]")) == "Invalid JSON"
expect get_message(tree("1")) == "Expected a string or an object, but found a number"
expect Json.invalid_json({}) == InvalidJson("Invalid JSON")

# The lower-level functions.
expect ["null", "-1.5e3"].all(Json.is_json_scalar) and !["", "01", "1 ", "nul"].any(Json.is_json_scalar)
expect Json.is_json_signed_int_literal("-7") and !Json.is_json_unsigned_int_literal("-7")
expect Json.split_json_scalar_tail("12, 3") == Ok({ value: "12", after: ", 3" })
expect Json.split_json_string_tail("a\\n\": 1") == Ok({ value: "a\n", after: ": 1" })
expect Json.skip_json_object_key("{\"k\" : 1}", 1) == Ok(7) and Json.snake_to_camel("a_b__é_") == "aBé"
expect [-1, 1, 3].map(|point| Json.normalize_json_dec_digits(True, "12", point)) == [Ok("-0.012"), Ok("-1.2"), Ok("-120")]
expect Json.trim_json_dec_leading_zeros("0012", 3) == { digits: "12", point: 1 }
expect Json.append_json_string(['{'], True, "\t", True) == "{,\"\\t\":".to_utf8()
expect HttpHeader.take_header_value("\t a b \r\nNext") == Ok({ value: "a b", after: "Next" })

# A format of our own, whose containers are counted and whose fields go by position.
Packed := {}.{
	rename_field = |_, name| name
	missing_field = |_, name| Absent(name)

	parse_u8 = |_, state| match state {
		[value, .. as rest] => Ok({ value, rest })
		[] => Err(TooShort)
	}

	parse_list_start = |format, state| Try.map_ok(parse_u8(format, state), |{ value, rest }| Counted({ len: U8.to_u64(value), rest }))
	parse_list_next = |_, _| crash "a counted list has no separators"
	parse_list_after_item = |_, _| crash "a counted list has no separators"
	parse_record_start = |format, state| parse_list_start(format, state)
	parse_record_after_field = |_, _| crash "a counted record has no separators"
	skip_record_field = |_, _| Err(TooLong)

	parse_record_field = |format, fields, state| {
		{ value, rest } = parse_u8(format, state)?
		field = List.from_iter(fields.iter()).get(U8.to_u64(value))?
		Ok(Field({ field, rest }))
	}
}

expect {
	Shape : { xs : List(U8), y : U8 }
	Shape.parser_for(Packed.({}))([2, 1, 9, 0, 2, 5, 6, 77]) == Ok({ value: { xs: [5, 6], y: 9 }, rest: [77] })
}

expect {
	Shape : { xs : List(U8), y : U8 }
	Shape.parser_for(Packed.({}))([1, 1, 9]) == Err(Absent("xs"))
}

# A format with `parse_key_start` reads a key of any type with that type's own parser.
Keyed := {}.{
	parse_u8 = |_, state| Packed.parse_u8(Packed.({}), state)
	parse_dict_start = |_, state| Packed.parse_list_start(Packed.({}), state)
	parse_dict_next = |_, _| crash "a counted dictionary has no separators"
	parse_dict_after_entry = |_, _| crash "a counted dictionary has no separators"
	parse_dict_after_key = |_, state| Ok(state)
	parse_key_start = |_, state| Ok(List.drop_first(state, 1))
	parse_tuple_start = |_, state, _| Ok(state)
	parse_tuple_next = |_, state, _, _| Ok(state)
	parse_tuple_end = |_, state, _| Ok(state)
}

expect {
	Shape : Dict((U8, U8), U8)
	Shape.parser_for(Keyed.({}))([1, 255, 2, 3, 4]) == Ok({ value: Dict.single((2.U8, 3.U8), 4.U8), rest: [] })
}

expect HttpHeader.parse("Host: a\r\n").map_ok(|{ content_length }| U64.to_str(content_length)) == Err(MissingHeader("content-length"))
expect HttpHeader.parse("Host: a\r\nX-Other: 1\r\ncontent-LENGTH:  12\r\n\r\n") == Ok({ host: "a", content_length: 12.U64 })

# The older pair of methods leaves everything to the format.
Words := {}.{
	encode_u8 = |_, n| Try.Ok(U8.to_str(n))

	decode_u8 = |_, words| (U8.from_str(List.first(words) ?? ""), words.drop_first(1))

	decode_list = |format, words, decode_item| {
		(first, rest) = decode_item(words, format)
		(second, left) = decode_item(rest, format)
		(Try.map2(first, second, |a, b| [a, b]), left)
	}
}

expect U8.encode(7, Words.({})).ok_or("") == "7"
expect List.decode(["1", "2", "x"], Words.({})) == (Ok([1.U8, 2]), ["x"])

# The where aliases.
copy : a -> Try(a, [InvalidJson(Str)]) where [a.Json.Encodable([]), a.Json.Parseable([InvalidJson(Str)])]
copy = |value| Json.parse(Json.to_str(value))

parse_host : Str -> Try(a, [BadHeader, MissingHeader(Str)]) where [a.HttpHeader.Parseable([BadHeader, MissingHeader(Str)])]
parse_host = |name| HttpHeader.parse("Host: ${name}")

expect copy([(1.U8, "a")]) == Ok([(1, "a")]) and parse_host("a") == Ok({ host: "a" })
