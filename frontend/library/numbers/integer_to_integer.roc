# `to_X` exists where every value fits X. Elsewhere `to_X_wrap` keeps the low bits and `to_X_try` checks.

# types: U8 I8 U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_u8_wrap : Self -> U8
	to_u8_wrap = |n| Primitive.convert(n)

	to_i8_wrap : Self -> I8
	to_i8_wrap = |n| Primitive.convert(n)
}

# types: U8
Self :: [Builtin].{
	to_u8 : Self -> U8
	to_u8 = |n| Primitive.convert(n)

	to_u8_try : Self -> Try(U8, _never_fails)
	to_u8_try = |n| Ok(n)
}

# types: I8 U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_u8_try : Self -> Try(U8, [OutOfRange])
	to_u8_try = |n| _fit(n)

	to_u16_wrap : Self -> U16
	to_u16_wrap = |n| Primitive.convert(n)
}

# types: I8
Self :: [Builtin].{
	to_i8 : Self -> I8
	to_i8 = |n| Primitive.convert(n)

	to_i8_try : Self -> Try(I8, _never_fails)
	to_i8_try = |n| Ok(n)
}

# types: U8 U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_i8_try : Self -> Try(I8, [OutOfRange])
	to_i8_try = |n| _fit(n)
}

# types: U8 U16
Self :: [Builtin].{
	to_u16 : Self -> U16
	to_u16 = |n| Primitive.convert(n)
}

# types: I8 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_u16_try : Self -> Try(U16, [OutOfRange])
	to_u16_try = |n| _fit(n)

	to_u32_wrap : Self -> U32
	to_u32_wrap = |n| Primitive.convert(n)
}

# types: U16
Self :: [Builtin].{
	to_u16_try : Self -> Try(U16, _never_fails)
	to_u16_try = |n| Ok(n)
}

# types: U16 I16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_i16_wrap : Self -> I16
	to_i16_wrap = |n| Primitive.convert(n)
}

# types: U8 I8 I16
Self :: [Builtin].{
	to_i16 : Self -> I16
	to_i16 = |n| Primitive.convert(n)
}

# types: U16 U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_i16_try : Self -> Try(I16, [OutOfRange])
	to_i16_try = |n| _fit(n)
}

# types: I16
Self :: [Builtin].{
	to_i16_try : Self -> Try(I16, _never_fails)
	to_i16_try = |n| Ok(n)
}

# types: U8 U16 U32
Self :: [Builtin].{
	to_u32 : Self -> U32
	to_u32 = |n| Primitive.convert(n)
}

# types: I8 I16 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_u32_try : Self -> Try(U32, [OutOfRange])
	to_u32_try = |n| _fit(n)

	to_u64_wrap : Self -> U64
	to_u64_wrap = |n| Primitive.convert(n)
}

# types: U32
Self :: [Builtin].{
	to_u32_try : Self -> Try(U32, _never_fails)
	to_u32_try = |n| Ok(n)
}

# types: U32 I32 U64 I64 U128 I128
Self :: [Builtin].{
	to_i32_wrap : Self -> I32
	to_i32_wrap = |n| Primitive.convert(n)
}

# types: U8 I8 U16 I16 I32
Self :: [Builtin].{
	to_i32 : Self -> I32
	to_i32 = |n| Primitive.convert(n)
}

# types: U32 U64 I64 U128 I128
Self :: [Builtin].{
	to_i32_try : Self -> Try(I32, [OutOfRange])
	to_i32_try = |n| _fit(n)
}

# types: I32
Self :: [Builtin].{
	to_i32_try : Self -> Try(I32, _never_fails)
	to_i32_try = |n| Ok(n)
}

# types: U8 U16 U32 U64
Self :: [Builtin].{
	to_u64 : Self -> U64
	to_u64 = |n| Primitive.convert(n)
}

# types: I8 I16 I32 I64 U128 I128
Self :: [Builtin].{
	to_u64_try : Self -> Try(U64, [OutOfRange])
	to_u64_try = |n| _fit(n)

	to_u128_wrap : Self -> U128
	to_u128_wrap = |n| Primitive.convert(n)
}

# types: U64
Self :: [Builtin].{
	to_u64_try : Self -> Try(U64, _never_fails)
	to_u64_try = |n| Ok(n)
}

# types: U64 I64 U128 I128
Self :: [Builtin].{
	to_i64_wrap : Self -> I64
	to_i64_wrap = |n| Primitive.convert(n)
}

# types: U8 I8 U16 I16 U32 I32 I64
Self :: [Builtin].{
	to_i64 : Self -> I64
	to_i64 = |n| Primitive.convert(n)
}

# types: U64 U128 I128
Self :: [Builtin].{
	to_i64_try : Self -> Try(I64, [OutOfRange])
	to_i64_try = |n| _fit(n)
}

# types: I64
Self :: [Builtin].{
	to_i64_try : Self -> Try(I64, _never_fails)
	to_i64_try = |n| Ok(n)
}

# types: U8 U16 U32 U64 U128
Self :: [Builtin].{
	to_u128 : Self -> U128
	to_u128 = |n| Primitive.convert(n)
}

# types: I8 I16 I32 I64 I128
Self :: [Builtin].{
	to_u128_try : Self -> Try(U128, [OutOfRange])
	to_u128_try = |n| _fit(n)
}

# types: U128
Self :: [Builtin].{
	to_u128_try : Self -> Try(U128, _never_fails)
	to_u128_try = |n| Ok(n)

	to_i128_try : Self -> Try(I128, [OutOfRange])
	to_i128_try = |n| _fit(n)
}

# types: U128 I128
Self :: [Builtin].{
	to_i128_wrap : Self -> I128
	to_i128_wrap = |n| Primitive.convert(n)
}

# types: U8 I8 U16 I16 U32 I32 U64 I64 I128
Self :: [Builtin].{
	to_i128 : Self -> I128
	to_i128 = |n| Primitive.convert(n)
}

# types: I128
Self :: [Builtin].{
	to_i128_try : Self -> Try(I128, _never_fails)
	to_i128_try = |n| Ok(n)
}
