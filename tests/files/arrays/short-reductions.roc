# RUN: terrace run %s --check-each --remarks 2>%t | FileCheck %s
# RUN: grep 'reduction split' %t | FileCheck %s --check-prefix=REMARK --implicit-check-not=split

# CHECK: 1999000 10 6
main! = |args| {
	count = args.len() + 2000
	var $long = 0.U64
	# REMARK: .roc:[[@LINE+1]]:{{.*}} reduction split
	for n in 0..<count {
		$long = $long.plus_wrap(n)
	}
	var $short = 0.U64
	for n in 0..<(count % 7) {
		$short = $short.plus_wrap(n)
	}
	byte_count = Str.split_on("ab,cde,${args.len().to_str()}", ",").map(Str.count_utf8_bytes).sum()
	echo!("${$long.to_str()} ${$short.to_str()} ${byte_count.to_str()}\n")
	Ok({})
}
