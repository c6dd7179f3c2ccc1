# RUN: terrace opt %s --passes 'lower{to=loop-tail-calls},delinearize-loops' --verify-each | FileCheck %s --check-prefix=NEST
# RUN: terrace run %s -O1 --check-each --verify-each | FileCheck %s

# NEST: array.likely
# NEST: flow.loop {{.*}}%row
# NEST: flow.loop {{.*}}%column
# NEST: proved.mul unsigned %row
# NEST-NOT: num.div
# NEST: } else {
# NEST: num.div
label_cells : I64, U64 -> List(I64)
label_cells = |width, count| List.from_iter((0..<count).iter().map(|i| i.to_i64_wrap() // width * 10 + i.to_i64_wrap() % width))

# A width that divides the count, one that does not, one that is negative, and no items.
# CHECK{LITERAL}: [[0, 1, 2, 10, 11, 12], [0, 1, 2, 3, 10, 11], [0, 1, -10, -9], []]
main! = |args| {
	sizes = [(3, 6), (4, 6), (-2, 4), (0, args.len())]
	echo!("${Str.inspect(sizes.map(|(width, count)| label_cells(width, count)))}\n")
	Ok({})
}
