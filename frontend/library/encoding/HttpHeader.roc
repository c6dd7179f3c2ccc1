## Reads a record from HTTP header lines.
HttpHeader :: [].{
	output.Parseable(errs) : where [
		output.parser_for : HttpHeaderEncoding -> (HttpHeaderState -> Codec.Parsed(output, HttpHeaderState, errs)),
	]

	parse : Str -> Try(output, [BadHeader, MissingHeader(Str)])
		where [output.Parseable([BadHeader, MissingHeader(Str)])]
	parse = |text| Ok(Codec.parse(HttpHeaderEncoding.({}), HttpHeaderState.{ text: text })?.value)

	parser_for : () -> (Str -> Try(output, [BadHeader, MissingHeader(Str)]))
		where [output.Parseable([BadHeader, MissingHeader(Str)])]
	parser_for = || parse

	underscores_to_dashes : Str -> Str
	underscores_to_dashes = |name| name.replace_each("_", "-")

	## The rest of the current line without the spaces and tabs around it, and the lines after it.
	take_header_value : Str -> Try({ value : Str, after : Str }, [BadHeader])
	take_header_value = |text| {
		{ value, rest } = HttpHeaderState._value({ text: text })
		Ok({ value, after: rest.text })
	}

	parse_record_field_from_headers : FieldName.FieldNames(shape), Str
		-> Try(Codec.FieldStep(shape, HttpHeaderState), [BadHeader])
	parse_record_field_from_headers = |_, text|
		if text.is_empty() or text.starts_with("\r\n") {
			Ok(Done({ text: text.drop_prefix("\r\n") }))
		} else {
			match text.split_first(":") {
				Ok({ before, after }) if !before.contains("\r\n") =>
					Ok(TryFieldCaseless({ name: before, rest: { text: after } }))
				_ => Err(BadHeader)
			}
		}

	parse_str : HttpHeaderEncoding, HttpHeaderState -> Try({ value : Str, rest : HttpHeaderState }, [BadHeader, MissingHeader(Str)])
	parse_str = |encoding, state| encoding.parse_str(state)

	parse_u64 : HttpHeaderEncoding, HttpHeaderState -> Try({ value : U64, rest : HttpHeaderState }, [BadHeader, MissingHeader(Str)])
	parse_u64 = |encoding, state| encoding.parse_u64(state)
}
