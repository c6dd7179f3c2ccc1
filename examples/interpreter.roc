# A small functional language: a scanner, a parser and an evaluator with closures.

Expr := [
	Number(I64),
	Name(Str),
	Binary(Str, Expr, Expr),
	If(Expr, Expr, Expr),
	Let(Str, Expr, Expr),
	Lambda(Str, Expr),
	Call(Expr, Expr),
]

Value := [
	Int(I64),
	Truth(Bool),
	Closure({ self : Str, parameter : Str, body : Expr, scope : List((Str, Value)) }),
].{
	to_str = |value| match value {
		Int(n) => n.to_str()
		Truth(True) => "true"
		Truth(False) => "false"
		Closure({ parameter, .. }) => "<function of ${parameter}>"
	}
}

# Scanning

is_digit = |c| c >= '0' and c <= '9'

is_letter = |c| (c >= 'a' and c <= 'z') or c == '_'

take_while = |chars, wanted| {
	end = List.find_first_index(chars, |c| !wanted(c)) ?? chars.len()
	{ before, others } = chars.split_at(end)
	(Str.from_utf8_lossy(before), others)
}

keywords = Set.from_list(["let", "in", "if", "then", "else", "fn"])

scan = |source| {
	var $tokens = []
	var $chars = Str.to_utf8(source)
	while !$chars.is_empty() {
		match $chars {
			[' ', .. as rest] | ['\n', .. as rest] => {
				$chars = rest
			}
			['=', '=', .. as rest] => {
				$tokens = $tokens.append(Symbol("=="))
				$chars = rest
			}
			['-', '>', .. as rest] => {
				$tokens = $tokens.append(Symbol("->"))
				$chars = rest
			}
			[c, ..] if is_digit(c) => {
				(digits, $chars) = take_while($chars, is_digit)
				n = I64.from_str(digits) ? |_| TooLarge(digits)
				$tokens = $tokens.append(Digits(n))
			}
			[c, ..] if is_letter(c) => {
				(word, $chars) = take_while($chars, is_letter)
				$tokens = $tokens.append(if keywords.contains(word) Symbol(word) else Word(word))
			}
			[c, .. as rest] => {
				symbol = Str.from_utf8_lossy([c])
				if !"+-*/<=()".contains(symbol) {
					return Err(BadCharacter(symbol))
				}
				$tokens = $tokens.append(Symbol(symbol))
				$chars = rest
			}
			[] => {}
		}
	}
	Ok($tokens)
}

# Parsing

describe = |tokens| match tokens {
	[] => "the end"
	[Digits(n), ..] => I64.to_str(n)
	[Word(text), ..] | [Symbol(text), ..] => "`${text}`"
}

skip = |tokens, symbol| match tokens {
	[Symbol(found), .. as rest] if found == symbol => Ok(rest)
	_ => Err(Expected("`${symbol}`", describe(tokens)))
}

parse_name = |tokens| match tokens {
	[Word(name), .. as rest] => Ok((name, rest))
	_ => Err(Expected("a name", describe(tokens)))
}

precedence = |symbol| match symbol {
	"==" | "<" => 1
	"+" | "-" => 2
	"*" | "/" => 3
	_ => 0
}

parse_expr = |tokens| match tokens {
	[Symbol("let"), .. as after_let] => {
		(name, after_name) = parse_name(after_let)?
		(value, after_value) = parse_expr(skip(after_name, "=")?)?
		(body, rest) = parse_expr(skip(after_value, "in")?)?
		Ok((Expr.Let(name, value, body), rest))
	}
	[Symbol("if"), .. as after_if] => {
		(test, after_test) = parse_expr(after_if)?
		(yes, after_yes) = parse_expr(skip(after_test, "then")?)?
		(no, rest) = parse_expr(skip(after_yes, "else")?)?
		Ok((If(test, yes, no), rest))
	}
	[Symbol("fn"), .. as after_fn] => {
		(parameter, after_name) = parse_name(after_fn)?
		(body, rest) = parse_expr(skip(after_name, "->")?)?
		Ok((Lambda(parameter, body), rest))
	}
	_ => parse_binary(tokens, 1)
}

parse_binary = |tokens, lowest| {
	(first, rest) = parse_atom(tokens)?
	parse_operators(first, rest, lowest)
}

parse_operators = |left, tokens, lowest| match tokens {
	[Symbol("("), ..] => {
		(argument, rest) = parse_atom(tokens)?
		parse_operators(Expr.Call(left, argument), rest, lowest)
	}
	[Symbol(symbol), .. as after] if precedence(symbol) >= lowest => {
		(right, rest) = parse_binary(after, precedence(symbol) + 1)?
		parse_operators(Binary(symbol, left, right), rest, lowest)
	}
	_ => Ok((left, tokens))
}

parse_atom = |tokens| match tokens {
	[Digits(n), .. as rest] => Ok((Expr.Number(n), rest))
	[Word(name), .. as rest] => Ok((Name(name), rest))
	[Symbol("("), .. as inside] => {
		(expr, rest) = parse_expr(inside)?
		Ok((expr, skip(rest, ")")?))
	}
	_ => Err(Expected("an expression", describe(tokens)))
}

parse = |source| {
	(expr, rest) = parse_expr(scan(source)?)?
	if rest.is_empty() Ok(expr) else Err(Expected("the end", describe(rest)))
}

# Evaluating

arithmetic = |symbol, a, b| match symbol {
	"+" => I64.plus_try(a, b).map_ok(|n| Value.Int(n))
	"-" => a.minus_try(b).map_ok(|n| Int(n))
	"*" => a.times_try(b).map_ok(|n| Int(n))
	"/" => a.div_try(b).map_ok(|n| Int(n))
	"<" => Ok(Truth(a < b))
	_ => Ok(Truth(a == b))
}

evaluate : Expr, List((Str, Value)) -> Try(Value, _)
evaluate = |expr, scope| match expr {
	Number(n) => Ok(Int(n))
	Name(name) => scope.find_last(|(bound, _)| bound == name).map_both(|(_, value)| value, |_| Unbound(name))
	Binary(symbol, left, right) => match (evaluate(left, scope)?, evaluate(right, scope)?) {
		(Int(a), Int(b)) => arithmetic(symbol, a, b)
		(Int(_), other) | (other, _) => Err(Expected("a number", other.to_str()))
	}
	If(test, yes, no) => match evaluate(test, scope)? {
		Truth(holds) => evaluate(if holds yes else no, scope)
		other => Err(Expected("true or false", other.to_str()))
	}
	Let(self, Lambda(parameter, body), rest) => evaluate(rest, scope.append((self, Closure({ self, parameter, body, scope }))))
	Let(name, value, rest) => evaluate(rest, scope.append((name, evaluate(value, scope)?)))
	Lambda(parameter, body) => Ok(Closure({ self: "", parameter, body, scope }))
	Call(callee, argument) => match evaluate(callee, scope)? {
		Closure(f) as function => evaluate(f.body, f.scope.concat([(f.self, function), (f.parameter, evaluate(argument, scope)?)]))
		other => Err(Expected("a function", other.to_str()))
	}
}

run = |source| Ok(evaluate(parse(source)?, [])?.to_str())

explain = |problem| match problem {
	BadCharacter(text) => "`${text}` is not part of the language"
	TooLarge(digits) => "${digits} is too large"
	Expected(wanted, found) => "expected ${wanted}, found ${found}"
	Unbound(name) => "`${name}` is not defined"
	Overflow => "the result is too large"
	DivByZero => "division by zero"
}

programs = [
	"1 + 2 * 3 - 4",
	"(1 + 2) * 3 == 9",
	"let twice = fn f -> fn x -> f(f(x)) in twice(fn n -> n * n)(3)",
	"let fib = fn n -> if n < 2 then n else fib(n - 1) + fib(n - 2) in fib(15)",
	"let fact = fn n -> if n == 0 then 1 else n * fact(n - 1) in fact(20)",
	"let fact = fn n -> if n == 0 then 1 else n * fact(n - 1) in fact(21)",
	"let add = fn a -> fn b -> a + b in add(1)",
	"10 / (5 - 5)",
	"let x = 1 in y",
	"if 1 then 2 else 3",
	"let = 4",
	"2 ^ 8",
	"99999999999999999999",
]

expect run("2 * (3 + 4)") == Ok("14")
expect run("8 - 2 - 1") == Ok("5")

main! = |_args| {
	for source in programs {
		answer = match run(source) {
			Ok(text) => text
			Err(problem) => "error: ${explain(problem)}"
		}
		echo!("> ${source}\n${answer}\n")
	}
	Ok({})
}
