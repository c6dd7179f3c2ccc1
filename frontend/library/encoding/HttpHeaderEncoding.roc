## `Name: value` lines as a format for `parser_for`. The field `content_type` is read from `Content-Type`, in any case.
HttpHeaderEncoding :: {}.{
	rename_field : HttpHeaderEncoding, Str -> Str
	rename_field = |_, name| HttpHeader.underscores_to_dashes(name)

	missing_field : HttpHeaderEncoding, Str -> [BadHeader, MissingHeader(Str)]
	missing_field = |_, name| MissingHeader(name)

	parse_str : HttpHeaderEncoding, HttpHeaderState -> Try({ value : Str, rest : HttpHeaderState }, [BadHeader, MissingHeader(Str)])
	parse_str = |_, state| Ok(HttpHeaderState._value(state))

	parse_u64 : HttpHeaderEncoding, HttpHeaderState -> Try({ value : U64, rest : HttpHeaderState }, [BadHeader, MissingHeader(Str)])
	parse_u64 = |_, state| {
		{ value, rest } = HttpHeaderState._value(state)
		match U64.from_str(value) {
			Ok(n) if value.to_utf8().all(|byte| byte >= '0' and byte <= '9') => Ok({ value: n, rest })
			_ => Err(BadHeader)
		}
	}

	parse_record_start : HttpHeaderEncoding, HttpHeaderState
		-> Try([Counted({ len : U64, rest : HttpHeaderState }), Uncounted(HttpHeaderState)], [BadHeader, MissingHeader(Str)])
	parse_record_start = |_, state| Ok(Uncounted(state))

	parse_record_field : HttpHeaderEncoding, FieldName.FieldNames(shape), HttpHeaderState
		-> Try(Codec.FieldStep(shape, HttpHeaderState), [BadHeader, MissingHeader(Str)])
	parse_record_field = |_, fields, state| HttpHeader.parse_record_field_from_headers(fields, state.text)

	parse_record_after_field : HttpHeaderEncoding, HttpHeaderState
		-> Try([Continue(HttpHeaderState), Done(HttpHeaderState)], [BadHeader, MissingHeader(Str)])
	parse_record_after_field = |_, state| Ok(Continue(state))

	skip_record_field : HttpHeaderEncoding, HttpHeaderState -> Try(HttpHeaderState, [BadHeader, MissingHeader(Str)])
	skip_record_field = |_, state| Ok(HttpHeaderState._value(state).rest)
}
