# A long block is outlined, with its returns and breaks, and its module is partitioned. Each line marked REPEAT is
# copied 400 times.
# RUN: awk '/# REPEAT$/ { for (i = 0; i < 400; i++) { line = $0; gsub("400", i, line); print line }; next } 1' %s > %t.roc
# RUN: terrace lower %t.roc --to llvm-ir -O0 | grep -c '^define.*\.part[0-9]' | FileCheck %s --check-prefix PARTS
# RUN: terrace run %t.roc --interpret hl | FileCheck %s
# RUN: terrace run %t.roc -O0 | FileCheck %s
#
# The executable is the same for any number of threads, and frees everything.
# RUN: terrace build %t.roc --check-leaks -o %t.parallel && %t.parallel | FileCheck %s
# RUN: taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" terrace build %t.roc --check-leaks -o %t.serial
# RUN: cmp %t.serial %t.parallel

# PARTS: {{^([3-9]|[1-9][0-9])$}}
# CHECK: (Err("a string too long to be inline: 0"), Err("a string too long to be inline: 350"), Ok(159600), Ok(79800))

search : U64 -> Try(U64, Str)
search = |limit| {
	prefix = "a string too long to be inline".concat(Str.repeat(":", 1 + limit // 10000))
	var $sum = 0
	for round in [0, 1] {
		if limit == 400 { return Err("${prefix} ${limit.to_str()}") } else if round * limit == 1000 + 400 { break } else { $sum = $sum + 400 } # REPEAT
	}
	Ok($sum)
}

main! = |args| {
	zero = args.len()
	echo!(Str.inspect((search(zero), search(zero + 350), search(zero + 500), search(zero + 1000))))
	Ok({})
}
