## What the code that the compiler writes for itself calls.
Support :: [].{
	# What a string pattern captures: everything before the first occurrence of `stop`, the text after the capture.
	capture : Str, Str -> Str
	capture = |text, stop| match TextSearch.find(text, stop, 0) {
		Ok(index) => Primitive.str_slice(text, 0, index)
		Err(NotFound) => text
	}

	# The first test to run, which defaults to 0, or the stride to the next, which defaults to 1.
	parse_test_argument : List(Str), U64 -> U64
	parse_test_argument = |arguments, index| U64.from_str(arguments.get(index) ?? "") ?? index

	is_test_selected : U64, U64, U64 -> Bool
	is_test_selected = |index, first, stride| index >= first and (index - first) % stride == 0

	# A test's report, in a form that can be told from whatever else the test wrote.
	test_record : Str -> Str
	test_record = |report| "\u(1E)${Primitive.str_len(report).to_str()}\u(1E)${report}"
}
