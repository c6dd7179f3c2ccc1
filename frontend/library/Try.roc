## The result of something that can fail.
Try(ok, err) := [Ok(ok), Err(err)].{
	is_eq : _

	to_hash : _

	is_ok : Try(_ok, _err) -> Bool
	is_ok = |try| match try {
		Ok(_) => True
		Err(_) => False
	}

	is_err : Try(_ok, _err) -> Bool
	is_err = |try| !Try.is_ok(try)

	ok_or : Try(ok, _err), ok -> ok
	ok_or = |try, fallback| try ?? fallback

	err_or : Try(_ok, err), err -> err
	err_or = |try, fallback| match try {
		Ok(_) => fallback
		Err(error) => error
	}

	collapse : Try(a, a) -> a
	collapse = |try| match try {
		Ok(value) | Err(value) => value
	}

	map_ok : Try(a, err), (a -> b) -> Try(b, err)
	map_ok = |try, transform| match try {
		Ok(value) => Ok(transform(value))
		Err(error) => Err(error)
	}

	map_ok! : Try(a, err), (a => b) => Try(b, err)
	map_ok! = |try, transform!| match try {
		Ok(value) => Ok(transform!(value))
		Err(error) => Err(error)
	}

	map_err : Try(ok, a), (a -> b) -> Try(ok, b)
	map_err = |try, transform| match try {
		Ok(value) => Ok(value)
		Err(error) => Err(transform(error))
	}

	map_err! : Try(ok, a), (a => b) => Try(ok, b)
	map_err! = |try, transform!| match try {
		Ok(value) => Ok(value)
		Err(error) => Err(transform!(error))
	}

	map_both : Try(a, b), (a -> c), (b -> d) -> Try(c, d)
	map_both = |try, if_ok, if_err| match try {
		Ok(value) => Ok(if_ok(value))
		Err(error) => Err(if_err(error))
	}

	map_both! : Try(a, b), (a => c), (b => d) => Try(c, d)
	map_both! = |try, if_ok!, if_err!| match try {
		Ok(value) => Ok(if_ok!(value))
		Err(error) => Err(if_err!(error))
	}

	map2 : Try(a, err), Try(b, err), (a, b -> c) -> Try(c, err)
	map2 = |first, second, combine| Ok(combine(first?, second?))

	map2! : Try(a, err), Try(b, err), (a, b => c) => Try(c, err)
	map2! = |first, second, combine!| Ok(combine!(first?, second?))

	join : Try(Try(a, err), err) -> Try(a, err)
	join = |try| Ok((try?)?)

	join_map : Try(a, err), (a -> Try(b, err)) -> Try(b, err)
	join_map = |try, attempt| attempt(try?)

	join_map! : Try(a, err), (a => Try(b, err)) => Try(b, err)
	join_map! = |try, attempt!| attempt!(try?)

	on_err : Try(ok, a), (a -> Try(ok, b)) -> Try(ok, b)
	on_err = |try, recover| match try {
		Ok(value) => Ok(value)
		Err(error) => recover(error)
	}

	on_err! : Try(ok, a), (a => Try(ok, b)) => Try(ok, b)
	on_err! = |try, recover!| match try {
		Ok(value) => Ok(value)
		Err(error) => recover!(error)
	}

	catch : Try(ok, err), (err -> a), (ok -> a) -> a
	catch = |try, if_err, if_ok| match try {
		Ok(value) => if_ok(value)
		Err(error) => if_err(error)
	}

	catch! : Try(ok, err), (err => a), (ok => a) => a
	catch! = |try, if_err!, if_ok!| match try {
		Ok(value) => if_ok!(value)
		Err(error) => if_err!(error)
	}

	# Formats.

	## `Err(Null)` stands for the format's null.
	parser_for : encoding -> (state -> Try({ value : Try(ok, [Null]), rest : state }, err))
		where [
			ok.parser_for : encoding -> (state -> Try({ value : ok, rest : state }, err)),
			encoding.parse_null : encoding, state -> Try(state, err),
		]
	parser_for = |encoding| |state| match encoding.parse_null(state) {
		Ok(rest) => Ok({ value: Err(Null), rest })
		Err(_) => Codec.map(Codec.parse(encoding, state), |value| Ok(value))
	}

	encoder_for : encoding -> (Try(ok, [Null]), state -> Try(state, err))
		where [
			ok.encoder_for : encoding -> (ok, state -> Try(state, err)),
			encoding.encode_null : state -> Try(state, err),
		]
	encoder_for = |encoding| |try, state| {
		Format : encoding
		match try {
			Ok(value) => Codec.encode(encoding, state, value)
			Err(Null) => Format.encode_null(state)
		}
	}
}
