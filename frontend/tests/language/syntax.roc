# Whitespace, precedence, literals and the choice between a record and a block.

expect 1 + 2 * 3 == 7
expect 10 - 3 - 2 == 5
expect 7 // 2 == 3 and 7 % 2 == 1 and 7 / 2 == 3.5
expect (if Bool.True -1 else 1) == -1
expect {
	a = 5
	a-1 == a - 1
}
expect -(2 + 3) == -5
expect 0xFF.U8 == 255 and 0o17.U8 == 15 and 0b101.U8 == 5 and 1_000 == 1e3
expect 1.5e-3 == 0.0015
expect 'a'.U8 == 97 and '\u(1F600)'.U32 == 128512 and '\n'.U8 == 10
expect 7.to_str() == "7.0"
expect "a\tb\$\u(41)".to_utf8() == [97, 9, 98, 36, 65]
expect "${"${"deep"}er"}!" == "deeper!"

expect {
	name = "Roc"
	text =
		\\Say "hello",
		# A comment may sit between the lines.
		\\${name}
	text == "Say \"hello\",\nRoc"
}

double = |n| n * 2
add = |a, b| a + b

expect 1 + 2 |> double == 5
expect 3 |> add(4) |> double() == 14
expect 3 |> Some == Some(3)
expect 3 |> (|n| n + 1) == 4
expect [1, 2]
	.map(double)
	.sum() == 6

expect {
	x = 1
	record = { { x } }
	record == { x: 1 }
}
expect {
	x = 1
	(|| { x })() == 1
}
expect {
	n : U8
	n = 3
	n == 3
}

expect Err(Bad) ?? 1 + 1 == 2
expect ((1, 2), 3).0.1 == 2

Both :: [].{
	map2 = |a, b, combine| Try.map2(a, b, combine)
}

expect { a: Ok(1), b: Ok("two"), c: Ok(3) }.Both == Ok({ a: 1, b: "two", c: 3 })
expect { a: Ok(1), b: Err(No) }.Try == Err(No)

# A pipe into a method call passes its value after the receiver.
expect "b" |> Str.trim(" a").concat() == "ab"

Adder := [Adder(U8)].{
	get_function = |Adder(amount)| |n| n + amount
}

expect 1 |> (Adder.Adder(2).get_function()) == 3

# `-` subtracts when it touches both operands, and negates when it touches only the second.
expect {
	(a, b) = (5, 3)
	a-b == 2 and a-(b) == 2 and (if a > b -b else b) == -3
}

Units :: [].{
	Meters := [Meters(U8)].{
		from_numeral = |numeral| U8.from_numeral(numeral).map_ok(|n| Meters.Meters(n))
	}
}

expect Str.inspect((3.Units.Meters, 'a'.U8, 1_0.0_1, 0xF_F.U8)) == "(Meters(3), 97, 10.01, 255)"

# These words are ordinary names.
expect {
	(app, module, platform, requires, has, with, implements, interface) = (1, 2, 3, 4, 5, 6, 7, 8)
	app + module + platform + requires + has + with + implements + interface == 36
}

expect !False and !(!True) and F64.is_eq(1, 1) and !F32.is_eq(F32.nan, F32.nan)
