# Print a large expression, parse it, compile it to stack code and run that for several values of x.
# Usage: main DEPTH ROUNDS

Expr := [Num(U64), X, Sum(Expr, Expr), Product(Expr, Expr)]

Instruction : [Push(U64), Load, Add, Multiply]

Parsed : Try((Expr, U64), [Unexpected(U64)])

modulus : U64
modulus = 1_000_003

write : Str, U64, U64 -> Str
write = |text, depth, seed| {
	next = (seed * 48271 + depth) % 2147483647
	if depth == 0 {
		text.concat(if next % 3 == 0 "x" else (next % 1000).to_str())
	} else {
		left = write(text.concat("("), depth - 1, next)
		write(left.concat(if next % 5 < 2 "*" else "+"), depth - 1, next + 1).concat(")")
	}
}

byte : List(U8), U64 -> U8
byte = |bytes, at| bytes.get(at) ?? 0

is_digit : U8 -> Bool
is_digit = |char| char >= '0' and char <= '9'

atom : List(U8), U64 -> Parsed
atom = |bytes, start| match byte(bytes, start) {
	'x' => Ok((X, start + 1))
	'(' => {
		(inner, end) = sum(bytes, start + 1)?
		if byte(bytes, end) == ')' Ok((inner, end + 1)) else Err(Unexpected(end))
	}
	first if is_digit(first) => {
		var $value = 0
		var $at = start
		while is_digit(byte(bytes, $at)) {
			$value = $value * 10 + (byte(bytes, $at) - '0').to_u64()
			$at = $at + 1
		}
		Ok((Num($value), $at))
	}
	_ => Err(Unexpected(start))
}

product : List(U8), U64 -> Parsed
product = |bytes, start| {
	(left, at) = atom(bytes, start)?
	if byte(bytes, at) != '*' {
		return Ok((left, at))
	}
	(right, end) = product(bytes, at + 1)?
	Ok((Product(left, right), end))
}

sum : List(U8), U64 -> Parsed
sum = |bytes, start| {
	(left, at) = product(bytes, start)?
	if byte(bytes, at) != '+' {
		return Ok((left, at))
	}
	(right, end) = sum(bytes, at + 1)?
	Ok((Sum(left, right), end))
}

compile : List(Instruction), Expr -> List(Instruction)
compile = |code, expr| match expr {
	Num(n) => code.append(Push(n))
	X => code.append(Load)
	Sum(l, r) => compile(compile(code, l), r).append(Add)
	Product(l, r) => compile(compile(code, l), r).append(Multiply)
}

run : List(Instruction), U64 -> U64
run = |code, x| {
	stack = code.fold([], |values, instruction| match (instruction, values) {
		(Push(n), _) => values.append(n)
		(Load, _) => values.append(x)
		(Add, [.. as below, a, b]) => below.append((a + b) % modulus)
		(Multiply, [.. as below, a, b]) => below.append((a * b) % modulus)
		_ => crash "the stack is too short"
	})
	stack.last() ?? 0
}

main! = |args| {
	depth = U64.from_str(args.get(0)?)?
	var $total = 0.U64
	for round in 0..<U64.from_str(args.get(1)?)? {
		(expr, _) = sum(write("", depth, round).to_utf8(), 0) ?? crash "bad syntax"
		code = compile([], expr)
		for x in 0..<4 {
			$total = ($total * 31 + run(code, x)) % modulus
		}
	}
	echo!("${$total.to_str()}\n")
	Ok({})
}
