## Stands for the tag union that a derived parser is reading.
ParseTagUnionSpec(_shape, _encoding, _state, _err) :: {}.{
	## Reads the payload of the tag that the format has named, or returns `missing` if the union has no such tag.
	parse : ParseTagUnionSpec(a, encoding, state, err), {
		tag : Str,
		encoding : encoding,
		state : state,
		start_payloads : (state, U64 -> Try(state, err)),
		next_payload : (state, U64, U64 -> Try(state, err)),
		finish_payloads : (state, U64 -> Try(state, err)),
		missing : err,
	} -> Try({ value : a, rest : state }, err)
	parse = |_, options| Primitive.parse_tag(
		options.tag,
		options.encoding,
		options.state,
		(options.start_payloads, options.next_payload, options.finish_payloads),
		options.missing,
	)
}
