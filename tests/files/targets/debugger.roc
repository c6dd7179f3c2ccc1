# RUN: terrace build -g -O0 %s -o %t
# RUN: gdb -nx -batch -ex 'break debugger.roc:30' -ex run -ex next -ex backtrace %t | FileCheck %s --check-prefix=GDB
# RUN: not %t 2>&1 | FileCheck %s --check-prefix=CRASH
# RUN: not terrace run -g %s 2>&1 | FileCheck %s --check-prefix=CRASH
# RUN: not terrace run %s 2>&1 | FileCheck %s --check-prefix=PLAIN
# RUN: terrace build -O0 --debug-stage rc %s -o %t
# RUN: gdb -nx -batch -ex 'break scale' -ex run -ex next -ex next %t | FileCheck %s --check-prefix=RC
# RUN: for stage in hl flow mlir llvm; do terrace build --emit obj --debug-stage $stage %s -o %t && llvm-dwarfdump --verify --quiet %t && llvm-dwarfdump --debug-line %t | grep $stage.mlir || exit; done
# RUN: terrace build -O0 --disable-pass simplify %s -o %t && llvm-nm %t | FileCheck %s --check-prefix=SYMBOLS

# GDB: Breakpoint 1, scale () at {{.*}}debugger.roc:30
# GDB: 31{{.*}}doubled + offset
# GDB-NEXT: #0 scale () at {{.*}}debugger.roc:31
# GDB-NEXT: #1 {{.*}} in pick () at {{.*}}debugger.roc:34
# GDB-NEXT: #2 {{.*}} in main! () at {{.*}}debugger.roc:37

# CRASH: Arithmetic overflowed
# CRASH: at {{.*}}debugger.roc:31:2
# PLAIN: Arithmetic overflowed
# PLAIN-NOT: debugger.roc

# RC: Breakpoint 1, scale () at {{.*}}.rc.mlir:
# RC: num.mul unsigned
# RC: num.add unsigned

# SYMBOLS: fn.scale

scale : U8, U8 -> U8
scale = |n, offset| {
	doubled = n * 2
	doubled + offset
}

pick = |n, label| (scale(n, 200), label)

main! = |args| {
	(scaled, label) = pick(100 + args.len().to_u8_wrap(), "scaled")
	echo!("${label} ${scaled.to_str()}")
	Ok({})
}
