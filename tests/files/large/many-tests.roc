# A large suite is compiled in shards and run by several workers, and its failures are reported in order.
# Each line marked REPEAT is copied 300 times.
# RUN: awk '/# REPEAT$/ { for (i = 0; i < 300; i++) { line = $0; gsub("300", i, line); print line }; next } 1' %s > %t.roc
# RUN: not terrace test %t.roc > %t.parallel 2>&1 && FileCheck %s < %t.parallel
# RUN: not taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" terrace test %t.roc 2>&1 | cmp - %t.parallel
#
# Every shard has the same variable for a global, and its own literals.
# RUN: terrace build %t.roc -O0 -o %t && %t | FileCheck %s --check-prefix BUILT
# RUN: nm %t | FileCheck %s --check-prefix SHARDS

# CHECK: this test failed
# CHECK: left = "a literal too long to be inline 7!"
# CHECK: this test crashed
# CHECK: this test failed
# CHECK: left = "a literal too long to be inline 200!"
# CHECK: 297 passed, 3 failed
# BUILT: 10690
# SHARDS: shard.1.initialize

suffixes = [|text| text.concat("!"), |text| text.concat("?")]

label300 = |n| if n == 100 crash "expected" else match suffixes.get(n // 1000) { Ok(add) => add("a literal too long to be inline ${n.to_str()}"), Err(_) => Str.join_with([n, 300, n + 1].map(|it| (it * 3 + n).to_str()), "-") } # REPEAT

expect label300(300) == (if 300.U64 % 193 == 7 "" else "a literal too long to be inline 300!") # REPEAT

main! = |args| {
	var $total = 0
	$total = $total + label300(args.len() + 300 + (if 300.U64 == 100 1 else 0)).count_utf8_bytes() # REPEAT
	echo!($total.to_str())
	Ok({})
}
