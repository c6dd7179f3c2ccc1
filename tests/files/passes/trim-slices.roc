# RUN: terrace run %s --check-each --verify-each --counts %t -- 50 | FileCheck %s
# RUN: FileCheck %s --check-prefix=COUNTS <%t
# RUN: terrace run %s --disable-pass trim-slices --counts %t -- 50 | FileCheck %s
# RUN: FileCheck %s --check-prefix=WITHOUT <%t

# COUNTS: {{^}}  "copies": 1,
# WITHOUT: {{^}}  "copies": 49,

# The guard needs `rest` while the second branch still needs `stack`.
append_to_top = |stack, item|
	match stack {
		[.. as rest, top] if top.len() + rest.len() < 40 => rest.append(top.append(item))
		_ => stack.append([item])
	}

main! = |args| {
	var $stack = [[args.len()], [2]]
	for item in 0..<U64.from_str(args.get(0)?)? {
		$stack = append_to_top($stack, item)
	}
	# CHECK: [1, 39, 12]
	echo!("${Str.inspect($stack.map(|items| items.len()))}\n")
	Ok({})
}
