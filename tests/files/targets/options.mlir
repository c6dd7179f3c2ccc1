// RUN: terrace lower %s --to asm --target x86_64 --cpu haswell | FileCheck %s --check-prefix=POPCNT
// RUN: terrace lower %s --to asm --target x86_64 --features +popcnt | FileCheck %s --check-prefix=POPCNT
// RUN: terrace lower %s --to asm --target x86_64 --cpu haswell --features -popcnt | FileCheck %s --check-prefix=PLAIN
// RUN: terrace lower %s --to asm --target riscv64 --features +zbb | FileCheck %s --check-prefix=RISCV
// RUN: terrace lower %s --to llvm --target riscv64 | terrace lower - --to asm --features +zbb | FileCheck %s --check-prefix=RISCV
// RUN: terrace build %s --emit bitcode --target arm64-apple-darwin -o %t && llvm-dis %t -o - | FileCheck %s --check-prefix=BITCODE
// RUN: terrace lower examples/double.mlir --to asm --target x86_64-windows | grep -c .seh_proc
// RUN: terrace lower %s --to rc --target wasm32 | FileCheck %s --check-prefix=NARROW
// RUN: terrace lower %s --to rc --target aarch64 | FileCheck %s --check-prefix=WIDE

// POPCNT: popcntl
// PLAIN-NOT: popcntl
// RISCV: cpopw
// BITCODE: target triple = "arm64-apple-darwin"
// BITCODE: "target-cpu"="apple-m1"
// NARROW: rc.cell @Tree sizes [0, 16]
// WIDE: rc.cell @Tree sizes [0, 24]

// RUN: for flags in --target=sparc --target=x86_64-linux-gnux32 --cpu=nonesuch "--target=x86_64 --cpu=i386" --features=+nonesuch --features=avx "--target=wasm32 --cpu=native" "--target=riscv64 --features=-d"; do not terrace lower %s --to asm $flags; done 2>&1 | FileCheck %s
// RUN: not terrace build examples/double.mlir --target wasm32 -o %t 2>&1 | FileCheck %s --check-prefix=LINK
// RUN: not terrace run examples/double.mlir --target riscv64 2>&1 | FileCheck %s --check-prefix=RUNS
// RUN: terrace lower %s --to rc --target wasm32 | not terrace lower - --to asm --target riscv64 2>&1 | FileCheck %s --check-prefix=DECIDED

// CHECK: error: the target `sparc` is not supported
// CHECK: error: the target `x86_64-linux-gnux32` is not supported
// CHECK: error: {{.*}} has no processor `nonesuch`
// CHECK: error: {{.*}} needs the feature `64bit`
// CHECK: error: {{.*}} has no feature `nonesuch`
// CHECK: error: write `+avx` to turn that feature on
// CHECK: error: `--cpu native` means this machine
// CHECK: error: {{.*}} needs the feature `d`
// LINK: error: linking for wasm32-unknown-unknown is not supported
// RUNS: error: this machine cannot run code for riscv64
// DECIDED: error: this text was lowered for wasm32-unknown-unknown, not for riscv64

hl.type @Tree = [Leaf, Node(@Tree, @Tree)]

hl.func @twice(%tree: @Tree) -> @Tree {
  %node = hl.tag Node(%tree, %tree) : @Tree
  hl.return %node
}

hl.func @ones(%x: i32) -> i32 {
  %count = math.ctpop %x : i32
  hl.return %count
}
