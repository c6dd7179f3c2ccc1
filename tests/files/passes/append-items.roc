# RUN: terrace run %s --check-each --verify-each | FileCheck %s
# RUN: terrace lower %s --to flow | grep -c 'list.concat' | FileCheck %s --check-prefix=CONCATS
# RUN: terrace lower %s --to flow --disable-pass append-items | grep -c 'list.concat' | FileCheck %s --check-prefix=WITHOUT

# CHECK: [8, 9, 7, 9, 0, 0, 1, 2, 0, 5, 1, 3, 2, 3, 1, 5] 12
# The list that has a second use is still concatenated.
# CONCATS: {{^}}1{{$}}
# WITHOUT: {{^}}4{{$}}
main! = |args| {
	var $numbers = []
	var $total = 0
	for n in args.len()..<2 {
		shared = [n, 5]
		$numbers = [n + 7, 9].concat($numbers).concat([n, 3 * n]).concat([1, 2].map(|offset| n + offset)).concat(shared)
		$total = $total + shared.drop_first(n).len() * 4
	}
	echo!("${Str.inspect($numbers)} ${$total.to_str()}\n")
	Ok({})
}
