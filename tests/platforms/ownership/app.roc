app [program] { pf: platform "main.roc" }

History := [Empty, Entry(Str, History)]

program = { init, step, view }

init = || {
	prefix = Str.repeat("-", 30)
	{ history: History.Empty, table: List.repeat(0.U64, 100_000), decorate: |text| "${prefix}${text}" }
}

step = |model, line| { ..model, history: History.Entry(line, model.history), table: model.table.set(0, 1) ?? [] }

view = |model| (model.decorate)(Str.join_with(collect(model.history, []), ","))

collect : History, List(Str) -> List(Str)
collect = |history, lines| match history {
	Empty => lines
	Entry(line, rest) => collect(rest, lines.append(line))
}

expect view(step(init(), "a")).ends_with("-a")
