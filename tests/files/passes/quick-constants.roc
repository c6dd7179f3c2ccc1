# RUN: terrace run %s -O0 --check-leaks | FileCheck %s
# RUN: terrace run %s -O0 --quick --print-after emit-mlir 2>&1 | FileCheck %s --check-prefix=MLIR

Settings : { a : U64, b : I8, c : F64, d : U128, e : Bool, name : Str, sizes : List(U64), varying : U64 }

# The constants of a wide record are copied from static data, and the other field is stored over the copy.
# MLIR-LABEL: llvm.func {{.*}}@fn.create_settings(
# MLIR-NOT: llvm.store
# MLIR: llvm.intr.memcpy
# MLIR: llvm.store
# MLIR-NOT: llvm.store
# MLIR: llvm.return
create_settings : U64 -> Settings
create_settings = |n| {
	a: 1,
	b: -2,
	c: 0.5,
	d: 18446744073709551617,
	e: True,
	name: "a name that is too long to be held inline",
	sizes: [3, 4],
	varying: (n + 1) * (n + 2) * (n + 3),
}

# The result is written over the argument, whose other fields have to survive.
reset_numbers : Settings -> Settings
reset_numbers = |old| { ..old, a: 7, b: 8, c: 9.5, d: 10, e: False, varying: (old.varying + 1) * (old.a + 2) }

# CHECK: { a: 1, b: -2, c: 0.5, d: 18446744073709551617, e: True, name: "a name that is too long to be held inline", sizes: [3, 4], varying: 6 }
# CHECK-NEXT: { a: 7, b: 8, c: 9.5, d: 10, e: False, name: "a name that is too long to be held inline", sizes: [3, 4], varying: 21 }
main! = |args| {
	echo!("${Str.inspect(create_settings(args.len()))}\n${Str.inspect(reset_numbers(create_settings(args.len())))}\n")
	Ok({})
}
