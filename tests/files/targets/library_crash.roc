# A crash inside the library is placed at the user's call, even after a callback has made other calls to it.
# RUN: for level in -O0 -O3; do not terrace run -g $level %s 2>&1 | FileCheck %s || exit; done
# RUN: not terrace run -g -O0 --disable-pass simplify %s 2>&1 | FileCheck %s

# CHECK: Arithmetic overflowed
# CHECK: at {{.*}}library_crash.roc:12:

main! = |args| {
	table = Dict.single(args.len(), 200.U8)
	look_up = |key| table.get(key) ?? 100

	total = [0, 1].iter().map(look_up).sum()
	echo!(total.to_str())
	Ok({})
}
