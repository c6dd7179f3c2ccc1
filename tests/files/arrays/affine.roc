# RUN: terrace lower %s --to mlir --strategy arrays=affine --verify-each | FileCheck %s
# RUN: terrace run %s -- 13 > %t.expected
# RUN: terrace run %s --strategy arrays=affine --check-leaks -- 13 | diff - %t.expected
# RUN: terrace run %s --strategy arrays=affine -- 0 | FileCheck %s --check-prefix=EMPTY

# MLIR's tiling and vectorisation change the nests, and not the answer.
# RUN: terrace lower %s --to mlir --strategy arrays=affine > %t.mlir
# RUN: mlir-opt %t.mlir --canonicalize --affine-loop-tile=tile-size=4 | tee %t.tiled.mlir | FileCheck %s --check-prefix=TILED
# RUN: terrace run %t.tiled.mlir -- 13 | diff - %t.expected
# RUN: mlir-opt %t.mlir --canonicalize --affine-super-vectorize=virtual-vector-size=4 | tee %t.vector.mlir | FileCheck %s --check-prefix=VECTOR
# RUN: terrace run %t.vector.mlir -- 13 | diff - %t.expected

# EMPTY: 0
# TILED: affine.for {{.*}} step 4 {
# VECTOR: vector.transfer_write

# CHECK-DAG: affine.load %{{.*}}[%{{[a-z0-9]+}}, %{{[a-z0-9]+}}] : memref<?x?xi64, strided<[?, 1]>>
# CHECK-DAG: affine.store %{{.*}}[%{{[a-z0-9]+}}, %{{[a-z0-9]+}}] : memref<?x?xi64>
square : List(U64), U64 -> List(U64)
square = |a, n| {
	var $out = List.with_capacity(n * n)
	for i in 0..<n {
		for j in 0..<n {
			var $sum = 0
			for k in 0..<n {
				$sum = $sum.plus_wrap((a.get(i * n + k) ?? 0).times_wrap(a.get(k * n + j) ?? 0))
			}
			$out = $out.append($sum)
		}
	}
	$out
}

# A loop that starts above 0 and updates its list in place.
# CHECK-DAG: affine.store %{{.*}}[%{{[a-z0-9]+}} + 1] : memref<?xi64>
sum_prefixes : List(U64) -> List(U64)
sum_prefixes = |list| {
	var $xs = list
	for i in 1..<list.len() {
		$xs = $xs.set(i, ($xs.get(i - 1) ?? 0).plus_wrap($xs.get(i) ?? 0)) ?? $xs
	}
	$xs
}

main! = |args| {
	n = U64.from_str(args.get(0)?)?
	a = List.repeat(0.U8, n * n).map_with_index(|_, i| i.times_wrap(i))
	b = square(a, n).map(|x| x.bitwise_xor(5))
	echo!(sum_prefixes(b).fold(0.U64, |sum, x| sum.times_wrap(31).plus_wrap(x)).to_str())
	Ok({})
}
