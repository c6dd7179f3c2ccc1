# Unions in output positions are open, and `?` adds tags without unifying.

halve : U8 -> Try(U8, [Odd])
halve = |size| if size % 2 == 1 Err(Odd) else Ok(size // 2)

halve_positive : U8 -> Try(U8, [Odd, Zero])
halve_positive = |size| if size == 0 Err(Zero) else halve(size)

expect [0, 3, 4].map(halve_positive) == [Err(Zero), Err(Odd), Ok(2)]

# A written `..` means the same there, and so does an alias.
Outcome(a) : Try(a, [Failed])

fail : () -> Outcome(U8)
fail = || Err(Failed)

fail_openly : () -> Try(U8, [Failed, ..])
fail_openly = || fail()

expect [fail(), fail_openly(), Err(Aborted)] == [Err(Failed), Err(Failed), Err(Aborted)]

# So does an annotation with a hole.
fail_with_hole : () -> Try(_, [Failed])
fail_with_hole = || if False Ok(1.U8) else Err(Failed)

expect fail_with_hole() != Err(Aborted)

# A callback's argument is an output.
emit : ([Mid] -> Str) -> Str
emit = |callback| callback(Mid)

name : [Low, Mid, Top] -> Str
name = |level| Str.inspect(level)

expect emit(name) == "Mid"

# A closed value widens to the annotated result, with the unions in its payloads.
widen : [Mid, Nested([Mid])] -> [Low, Mid, Nested([Low, Mid])]
widen = |value| value

expect widen(Mid) == Mid and widen(Nested(Mid)) == Nested(Mid)

classify : U8 -> [Even, Odd]
classify = |n| if n % 2 == 0 Even else Odd

classify_small : U8 -> [Even, Large, Odd]
classify_small = |n| {
	kind = classify(n)
	limit = match kind {
		Even => 10
		Odd => 5
	}
	if n > limit return Large
	kind
}

expect [8, 7, 3].map(classify_small) == [Even, Large, Odd]

# A closed value from a nominal type is converted when a caller widens it.
Inventory := { levels : List([Mid, Top]), counts : Dict([Mid, Top], U8) }.{
	get_levels : Inventory -> List([Mid, Top])
	get_levels = |inventory| inventory.levels

	get_counts : Inventory -> Dict([Mid, Top], U8)
	get_counts = |inventory| inventory.counts
}

stock = Inventory.{ levels: [Top, Mid], counts: Dict.from_list([(Mid, 1), (Top, 2)]) }

expect stock.get_levels().map(name) == ["Top", "Mid"]
expect [Low, Mid, Top].map(|level| stock.get_counts().get(level) ?? 0) == [0, 1, 2]

# One union of a body may be the narrow parameter and the widened result.
copy_levels : List([Mid, Top]) -> List([Mid, Top])
copy_levels = |levels| levels.map(|level| level)

expect copy_levels([Top]).append(Low).map(name) == ["Top", "Low"]

# A parser accepts only the annotated tags, however its result is used.
parse_level : Str -> Try([Mid, Top], [Invalid])
parse_level = |text| Json.parse(text).map_err(|_| Invalid)

expect ["\"Top\"", "\"Low\""].map(|text| parse_level(text).map_ok(name)) == [Ok("Top"), Err(Invalid)]

# `?` combines closed unions.
combine : Try(U8, [Left]), Try(U8, [Right(Str)]) -> Try(U8, [Left, Right(Str)])
combine = |left, right| Ok(left? + right?)

expect [combine(Ok(1), Ok(2)), combine(Err(Left), Ok(2)), combine(Ok(1), Err(Right("r")))] == [Ok(3), Err(Left), Err(Right("r"))]

# The result of a function with `?` includes a returned `Try`.
sequence : Try(U8, [Left]), Try(U8, [Right]) -> Try(U8, [Left, Right])
sequence = |left, right| if left? > 0 right else Ok(0)

expect sequence(Ok(1), Err(Right)) == Err(Right)

# A callback's errors stay its own.
fetch = |send| {
	response = send()?
	if response == 0.U8 Err(Empty) else Ok(response)
}

Client := { send : () -> Try(U8, [Timeout]) }

expect fetch(Client.{ send: || Ok(0) }.send) == Err(Empty) and fetch(Client.{ send: || Err(Timeout) }.send) == Err(Timeout)

transact = |execute| {
	_ = execute("begin") ? BeginFailed
	execute("insert")
}

expect transact(|_| Try.Err(Closed)).map_ok(|{}| 1) == Err(BeginFailed(Closed))

retry : (() -> Try(U8, [Busy, ..others])) -> Try(U8, [Busy, Zero, ..others])
retry = |attempt| {
	check = || if attempt()? == 0 Err(Zero) else Ok(1)
	check()
}

expect retry(|| Err(Denied)) == Err(Denied) and retry(|| Ok(0)) == Err(Zero)

# A tag that is both listed and in a row variable counts once.
add_timeout : [..others] -> Try(U8, [Timeout(a), ..others])
add_timeout = |error| Ok(Err(error)?)

expect add_timeout(Timeout(3.U8)) == Err(Timeout(3))

run_with : ([..others] -> [Retry, ..others]), [..others] -> Str
run_with = |handle, error| Str.inspect(handle(error))

keep_error : [..others] -> [Retry, Fatal, ..others]
keep_error = |_| Fatal

expect run_with(keep_error, Busy) == "Fatal"

# Errors that are not unions are unified.
code = |result| if result? Err(7.U8) else Err(1)

expect code(Err(2)) == Err(2) and code(Ok(True)).map_ok(|{}| 1) == Err(7)

# A `where` method returns at most the listed tags, unless its union ends in `..`.
Sensor := [Sensor].{
	read : Sensor -> [Top]
	read = |_| Top
}

read_or_skip : a, Bool -> [Low, Mid, Top] where [a.read : a -> [Mid, Top]]
read_or_skip = |sensor, skip| if skip Low else sensor.read()

is_mid : a -> Bool where [a.read : a -> [Mid, ..]]
is_mid = |sensor| match sensor.read() {
	Mid => True
	_ => False
}

expect read_or_skip(Sensor.Sensor, False) == Top and !is_mid(Sensor.Sensor)

# A non-exhaustive nominal union has exactly its tags, and needs a catch-all.
Signal := [Start, Stop, ..]

describe = |signal| match signal {
	Start => "start"
	_ => "other"
}

expect [Signal.Start, Stop].map(describe) == ["start", "other"]

# A tag whose payload has no values needs no arm.
unwrap_boxed : Try(U8, Box([])) -> U8
unwrap_boxed = |Ok(value)| value

expect unwrap_boxed(Ok(3)) == 3
