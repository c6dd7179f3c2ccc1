# RUN: terrace run %s --check-each --verify-each --remarks 2>%t | FileCheck %s
# RUN: grep 'starts with the capacity' %t | FileCheck %s --check-prefix=REMARK --implicit-check-not=capacity

# CHECK: ["0", "odd", "2", "odd", "4", "odd"] ["0", "2", "4"] []
main! = |args| {
	count = args.len() + 6
	var $names = []
	# REMARK: .roc:[[@LINE+1]]:{{.*}} the list starts with the capacity that this loop fills
	for n in 0..<count {
		$names = if n % 2 == 0 $names.append(n.to_str()) else $names.append("odd")
	}
	var $some = []
	for n in 0..<count {
		if n % 2 == 0 {
			$some = $some.append(n.to_str())
		}
	}
	var $none = []
	# REMARK: .roc:[[@LINE+1]]:{{.*}} the list starts with the capacity that this loop fills
	for n in 9..<count {
		$none = $none.append(n.to_str())
	}
	echo!("${Str.inspect($names)} ${Str.inspect($some)} ${Str.inspect($none)}\n")
	Ok({})
}
