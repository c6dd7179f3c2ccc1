# RUN: terrace run %s --check-each --verify-each | FileCheck %s
# RUN: terrace lower %s --to flow | FileCheck %s --check-prefix=FLOW
# RUN: terrace opt %s --passes 'lower{to=leave-hl},simplify{thread=false}' | FileCheck %s --check-prefix=WITHOUT

Shape := [Dot(U64), Group(List(Shape))]

measure : Shape -> Try(U64, [Miss])
measure = |shape| match shape {
	Dot(distance) => if distance % 3 == 0 Err(Miss) else Ok(distance)
	Group(members) => find_nearest(members)
}

# The paths of a dot go straight to their cases. Only the recursive call's result is matched.
# FLOW-LABEL: func @find_nearest
# FLOW: Dot =>
# FLOW: arith.cmpi ult
# FLOW: Group =>
# FLOW: flow.call @find_nearest
# FLOW: arith.cmpi ult
# WITHOUT-LABEL: func @find_nearest
# WITHOUT-COUNT-1: arith.cmpi ult
# WITHOUT-NOT: arith.cmpi ult
# WITHOUT: {{^  }}}
find_nearest : List(Shape) -> Try(U64, [Miss])
find_nearest = |shapes| shapes.fold(
	Err(Miss),
	|nearest, shape| match (measure(shape), nearest) {
		(Ok(distance), Ok(best)) if distance < best => Ok(distance)
		(Ok(distance), Err(_)) => Ok(distance)
		_ => nearest
	},
)

# CHECK: [Err(Miss), Ok(7), Ok(4), Ok(2)]
main! = |args| {
	dot = |distance| Shape.Dot(distance + args.len())
	cases = [[dot(3)], [dot(7), dot(6), dot(8)], [dot(5), Group([dot(9), dot(4)])], [Group([]), dot(5), dot(2)]]
	echo!("${Str.inspect(cases.map(find_nearest))}\n")
	Ok({})
}
