# RUN: terrace lower %s --to rc --cpu x86-64-v3 --remarks 2>&1 | FileCheck %s --check-prefix=REMARK
# RUN: terrace run %s --check-each | FileCheck %s

# A row that is narrower than a tile of 128 bytes takes tiles of one vector.
# REMARK: tiles of 1 by 4 vectors of 32 lanes, {{.*}}boundary speculation
add_neighbors : List(U8) -> List(U8)
add_neighbors = |row|
	row.map_with_index(
		|item, index| {
			left = if index == 0 row.len() - 1 else index - 1
			right = if index + 1 == row.len() 0 else index + 1
			item + (row.get(left) ?? 0) + (row.get(right) ?? 0)
		},
	)

main! = |args| {
	var $wrong_lengths = []
	for base in [1, 31, 32, 35, 36, 37, 68, 127, 131, 132, 133, 300] {
		length = base + args.len()
		get_item = |index| (index % length * 7 % 61).to_u8_wrap()
		sums = add_neighbors(List.repeat({}, length).map_with_index(|_, index| get_item(index)))
		for index in 0..<length {
			if sums.get(index)? != get_item(index + length - 1) + get_item(index) + get_item(index + 1) {
				$wrong_lengths = $wrong_lengths.append(length)
			}
		}
	}
	# CHECK: wrong: []
	echo!("wrong: ${Str.inspect($wrong_lengths)}\n")
	Ok({})
}
