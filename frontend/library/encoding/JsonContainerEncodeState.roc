## The JSON text written so far, inside an array or an object.
JsonContainerEncodeState :: { state : JsonEncodeState, is_empty : Bool }.{
	_fill : JsonEncodeState, Str, Str, (Container, adder -> Try(Container, err)), adder -> Try(JsonEncodeState, err)
	_fill = |at, opener, closer, add_all, add_one|
		JsonEncodeState._enclosed(at, opener, closer, |state| Ok(add_all({ state, is_empty: True }, add_one)?.state))

	_item : Container, Writer(err) -> Try(Container, err)
	_item = |{ state, is_empty }, write|
		Ok({ state: write(if is_empty state else JsonEncodeState._write(state, ","))?, is_empty: False })

	_entry : Container, Writer(err), Writer(err) -> Try(Container, err)
	_entry = |container, write_key, write_value|
		_item(container, |state| write_value(JsonEncodeState._write(write_key(state)?, ":")))

	_field : Container, Str, Writer(err) -> Try(Container, err)
	_field = |container, name, write| _entry(container, |state| JsonEncoding.encode_str(name, state), write)
}

Container : JsonContainerEncodeState

Writer(err) : Codec.Writer(JsonEncodeState, err)
