# Sines, cosines and powers over many magnitudes, and near the operands at which their algorithms branch.
# Arguments: count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

# A number of either sign. Neighbouring indices share an exponent, so that whole vectors take one path.
sample_number : U64, U64, U64 -> F64
sample_number = |i, lowest_exponent, exponent_count| {
	exponent = lowest_exponent + hash_index(i // 16) % exponent_count
	F64.from_bits(hash_index(i).bitwise_and(0x800F_FFFF_FFFF_FFFF).bitwise_or(exponent.shl_wrap(52)))
}

print_checksum! : List(F64) => {}
print_checksum! = |values| {
	checksum = values.fold(0.U64, |sum, value| sum.times_wrap(31).plus_wrap(if value.is_nan() 0 else value.to_bits()))
	echo!("${checksum.to_str()}\n")
}

main! = |args| {
	indices = List.repeat({}, U64.from_str(args.get(0)?)?).map_with_index(|_, i| i)
	ordinary = indices.map(|i| sample_number(i, 1015, 32))
	extreme = indices.map(|i| sample_number(i, 0, 2048))
	eighths = indices.map(|i| (i % 40).to_f64() * 0.7853981633974483 + sample_number(i, 965, 50))
	distant_eighths = indices.map(|i| i.to_f64() * 0.7853981633974483 + sample_number(i, 980, 35))
	quarters = indices.map(|i| (i % 4001).to_f64() * -0.25)
	for operands in [ordinary, extreme, eighths, distant_eighths, quarters] {
		print_checksum!(operands.map(|angle| angle.sin()))
		print_checksum!(operands.map(|angle| angle.cos()))
		print_checksum!(operands.map(|base| base.pow(2.0)))
		print_checksum!(operands.map(|exponent| F64.pow(2.0, exponent)))
		print_checksum!(operands.map_with_index(|base, i| base.abs().pow(sample_number(i + 16, 1010, 19))))
	}
	Ok({})
}
