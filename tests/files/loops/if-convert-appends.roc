# RUN: terrace lower %s --to rc --verify-each | FileCheck %s
# RUN: terrace run %s --check-each -- 12 | FileCheck %s --check-prefix=OUTPUT

# A list without room takes the branch as it was.
# CHECK: %[[HAS_ROOM:.*]] = array.has_room %[[LIST:.*]]
# CHECK-NEXT: flow.if %[[HAS_ROOM]]
# CHECK: array.push_if %[[LIST]]
# CHECK: } else {
# CHECK: rc.reserve %[[LIST]]
main! = |args| {
	items = List.repeat({}, U64.from_str(args.get(0)?)?).map_with_index(|_, index| index * 7 % 12)
	var $kept = []
	for item in items {
		if item % 3 != 0 {
			$kept = $kept.append(item.bitwise_xor(16))
		}
	}
	# OUTPUT: [23, 18, 20, 27, 17, 24, 26, 21] of [0, 7, 2,
	echo!("${Str.inspect($kept)} of ${Str.inspect(items)}\n")
	Ok({})
}
