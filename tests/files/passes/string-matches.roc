# RUN: terrace lower %s --to flow --disable-pass simplify | FileCheck %s
# RUN: terrace run %s --verify-each --check-each | FileCheck %s --check-prefix=ANSWER

# CHECK: func @number
# CHECK: str.len
# CHECK: flow.switch
# CHECK: str.byte
# CHECK: flow.switch
# CHECK: str.eq
number : Str -> U8
number = |word| match word {
	"" => 1
	"and" => 2
	"ant" => 3
	"art" => 4
	"bat" | "cat" => 5
	"été" => 6
	"for" => 7
	"fog" => 8
	"let" => 9
	"a keyword that is too long to be inline" => 10
	_ => 0
}

# ANSWER: [1, 2, 3, 4, 5, 5, 6, 7, 8, 9, 10, 0, 0, 0, 0]
main! = |args| {
	known = ["", "and", "ant", "art", "bat", "cat", "été", "for", "fog", "let", "a keyword that is too long to be inline"]
	others = ["an", "bad", "zzz", "a keyword that is too long to be inlinE"]
	echo!(Str.inspect(args.concat(known).concat(others).map(number)))
	Ok({})
}
