# RUN: terrace lower %s --to flow --verify-each | FileCheck %s --implicit-check-not 'flow.type @Closure{{.*}}(@Closure'
# RUN: terrace run %s --check-each --check-leaks -O1 | FileCheck %s --check-prefix OUT
#
# Without the pass, the captures would double at each level, and are boxed.
# RUN: terrace lower %s --to flow --disable-pass bind-constant-captures | FileCheck %s --check-prefix BOXED
# RUN: terrace run %s --check-each --check-leaks -O1 --disable-pass bind-constant-captures | FileCheck %s --check-prefix OUT
# RUN: terrace run %s --quick --check-each --check-leaks | FileCheck %s --check-prefix OUT

# CHECK: flow.func @main
# BOXED: flow.type @Closure{{.*}}(box<tuple<@Closure
# OUT: Ok([99])

Parser : List(U64) -> Try(List(U64), [NoMatch])

token : U64 -> Parser
token = |expected| |input| if input.first() == Ok(expected) Ok(input.drop_first(1)) else Err(NoMatch)

sequence : Parser, Parser -> Parser
sequence = |first, second| |input| second(first(input)?)

optional : Parser -> Parser
optional = |parser| |input| Ok(parser(input) ?? input)

chain : Parser, U64 -> Parser
chain = |operand, operator| sequence(operand, optional(sequence(token(operator), operand)))

main! = |args| {
	level_4 = chain(chain(chain(chain(token(0), 1), 2), 3), 4)
	level_8 = chain(chain(chain(chain(level_4, 5), 6), 7), 8)
	level_12 = chain(chain(chain(chain(level_8, 9), 10), 11), 12)
	level_16 = chain(chain(chain(chain(level_12, 13), 14), 15), 16)
	echo!(Str.inspect(level_16([args.len(), 1, 0, 16, 0, 7, 0, 99])))
	Ok({})
}
