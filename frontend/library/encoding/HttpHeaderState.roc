## The HTTP header lines not yet read.
HttpHeaderState :: { text : Str }.{
	# The rest of the current line, without the spaces and tabs around it.
	_value : HttpHeaderState -> { value : Str, rest : HttpHeaderState }
	_value = |state| {
		{ before, after } = state.text.split_first("\r\n") ?? { before: state.text, after: "" }
		is_visible = |byte| byte != ' ' and byte != '\t'
		bytes = before.to_utf8()
		value = match (bytes.find_first_index(is_visible), bytes.find_last_index(is_visible)) {
			(Ok(first), Ok(last)) => Str._between(before, first, last + 1)
			_ => ""
		}
		{ value, rest: { text: after } }
	}
}
