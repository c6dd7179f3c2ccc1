## The running state of a hash. It is fast and unseeded, so it does not resist chosen collisions.
Hasher :: { state : U64 }.{
	_new : () -> Hasher
	_new = || { state: 0x243F_6A88_85A3_08D3 }

	_finish : Hasher -> U64
	_finish = |hasher| hasher.state

	# Folding the two halves of a wide product lets every input bit reach every output bit.
	write_u64 : Hasher, U64 -> Hasher
	write_u64 = |hasher, word| {
		product = hasher.state.bitwise_xor(word).to_u128().times_wrap(0x9E37_79B9_7F4A_7C15)
		{ state: product.to_u64_wrap().bitwise_xor(product.shr_wrap(64).to_u64_wrap()) }
	}

	# Writes the items so that their order makes no difference.
	_write_unordered : Hasher, List(a), (a, Hasher -> Hasher) -> Hasher
	_write_unordered = |hasher, items, write|
		hasher.write_u64(items.fold(items.len(), |sum, item| sum.plus_wrap(write(item, Hasher._new()).state)))

	write_u128 : Hasher, U128 -> Hasher
	write_u128 = |hasher, n| hasher.write_u64(n.to_u64_wrap()).write_u64(n.shr_wrap(64).to_u64_wrap())

	write_bool : Hasher, Bool -> Hasher
	write_bool = |hasher, bool| hasher.write_u64(if bool 1 else 0)

	write_str : Hasher, Str -> Hasher
	write_str = |hasher, text| hasher.write_u64(Primitive.str_hash(text))

	write_bytes : Hasher, List(U8) -> Hasher
	write_bytes = |hasher, bytes| bytes.to_hash(hasher)

	write_u8 : Hasher, U8 -> Hasher
	write_u8 = |hasher, n| n.to_hash(hasher)

	write_u16 : Hasher, U16 -> Hasher
	write_u16 = |hasher, n| n.to_hash(hasher)

	write_u32 : Hasher, U32 -> Hasher
	write_u32 = |hasher, n| n.to_hash(hasher)

	write_i8 : Hasher, I8 -> Hasher
	write_i8 = |hasher, n| n.to_hash(hasher)

	write_i16 : Hasher, I16 -> Hasher
	write_i16 = |hasher, n| n.to_hash(hasher)

	write_i32 : Hasher, I32 -> Hasher
	write_i32 = |hasher, n| n.to_hash(hasher)

	write_i64 : Hasher, I64 -> Hasher
	write_i64 = |hasher, n| n.to_hash(hasher)

	write_i128 : Hasher, I128 -> Hasher
	write_i128 = |hasher, n| n.to_hash(hasher)

	write_f32 : Hasher, F32 -> Hasher
	write_f32 = |hasher, n| n.to_hash(hasher)

	write_f64 : Hasher, F64 -> Hasher
	write_f64 = |hasher, n| n.to_hash(hasher)

	write_dec : Hasher, Dec -> Hasher
	write_dec = |hasher, n| n.to_hash(hasher)
}
