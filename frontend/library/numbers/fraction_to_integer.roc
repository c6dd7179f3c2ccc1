# `to_X_wrap` and `to_X_try` truncate. `round_to_X_try` takes halves away from zero. Every Dec fits an I128.

# types: Dec F32 F64
Self :: [Builtin].{
	to_u8_wrap : Self -> U8
	to_u8_wrap = |n| _wrap(n)

	to_u8_try : Self -> Try(U8, [OutOfRange])
	to_u8_try = |n| _truncate(n)

	round_to_u8_try : Self -> Try(U8, [OutOfRange])
	round_to_u8_try = |n| _round(n)

	floor_to_u8_try : Self -> Try(U8, [OutOfRange])
	floor_to_u8_try = |n| _floor(n)

	ceiling_to_u8_try : Self -> Try(U8, [OutOfRange])
	ceiling_to_u8_try = |n| _ceiling(n)

	to_i8_wrap : Self -> I8
	to_i8_wrap = |n| _wrap(n)

	to_i8_try : Self -> Try(I8, [OutOfRange])
	to_i8_try = |n| _truncate(n)

	round_to_i8_try : Self -> Try(I8, [OutOfRange])
	round_to_i8_try = |n| _round(n)

	floor_to_i8_try : Self -> Try(I8, [OutOfRange])
	floor_to_i8_try = |n| _floor(n)

	ceiling_to_i8_try : Self -> Try(I8, [OutOfRange])
	ceiling_to_i8_try = |n| _ceiling(n)

	to_u16_wrap : Self -> U16
	to_u16_wrap = |n| _wrap(n)

	to_u16_try : Self -> Try(U16, [OutOfRange])
	to_u16_try = |n| _truncate(n)

	round_to_u16_try : Self -> Try(U16, [OutOfRange])
	round_to_u16_try = |n| _round(n)

	floor_to_u16_try : Self -> Try(U16, [OutOfRange])
	floor_to_u16_try = |n| _floor(n)

	ceiling_to_u16_try : Self -> Try(U16, [OutOfRange])
	ceiling_to_u16_try = |n| _ceiling(n)

	to_i16_wrap : Self -> I16
	to_i16_wrap = |n| _wrap(n)

	to_i16_try : Self -> Try(I16, [OutOfRange])
	to_i16_try = |n| _truncate(n)

	round_to_i16_try : Self -> Try(I16, [OutOfRange])
	round_to_i16_try = |n| _round(n)

	floor_to_i16_try : Self -> Try(I16, [OutOfRange])
	floor_to_i16_try = |n| _floor(n)

	ceiling_to_i16_try : Self -> Try(I16, [OutOfRange])
	ceiling_to_i16_try = |n| _ceiling(n)

	to_u32_wrap : Self -> U32
	to_u32_wrap = |n| _wrap(n)

	to_u32_try : Self -> Try(U32, [OutOfRange])
	to_u32_try = |n| _truncate(n)

	round_to_u32_try : Self -> Try(U32, [OutOfRange])
	round_to_u32_try = |n| _round(n)

	floor_to_u32_try : Self -> Try(U32, [OutOfRange])
	floor_to_u32_try = |n| _floor(n)

	ceiling_to_u32_try : Self -> Try(U32, [OutOfRange])
	ceiling_to_u32_try = |n| _ceiling(n)

	to_i32_wrap : Self -> I32
	to_i32_wrap = |n| _wrap(n)

	to_i32_try : Self -> Try(I32, [OutOfRange])
	to_i32_try = |n| _truncate(n)

	round_to_i32_try : Self -> Try(I32, [OutOfRange])
	round_to_i32_try = |n| _round(n)

	floor_to_i32_try : Self -> Try(I32, [OutOfRange])
	floor_to_i32_try = |n| _floor(n)

	ceiling_to_i32_try : Self -> Try(I32, [OutOfRange])
	ceiling_to_i32_try = |n| _ceiling(n)

	to_u64_wrap : Self -> U64
	to_u64_wrap = |n| _wrap(n)

	to_u64_try : Self -> Try(U64, [OutOfRange])
	to_u64_try = |n| _truncate(n)

	round_to_u64_try : Self -> Try(U64, [OutOfRange])
	round_to_u64_try = |n| _round(n)

	floor_to_u64_try : Self -> Try(U64, [OutOfRange])
	floor_to_u64_try = |n| _floor(n)

	ceiling_to_u64_try : Self -> Try(U64, [OutOfRange])
	ceiling_to_u64_try = |n| _ceiling(n)

	to_i64_wrap : Self -> I64
	to_i64_wrap = |n| _wrap(n)

	to_i64_try : Self -> Try(I64, [OutOfRange])
	to_i64_try = |n| _truncate(n)

	round_to_i64_try : Self -> Try(I64, [OutOfRange])
	round_to_i64_try = |n| _round(n)

	floor_to_i64_try : Self -> Try(I64, [OutOfRange])
	floor_to_i64_try = |n| _floor(n)

	ceiling_to_i64_try : Self -> Try(I64, [OutOfRange])
	ceiling_to_i64_try = |n| _ceiling(n)

	to_u128_wrap : Self -> U128
	to_u128_wrap = |n| _wrap(n)

	to_u128_try : Self -> Try(U128, [OutOfRange])
	to_u128_try = |n| _truncate(n)

	round_to_u128_try : Self -> Try(U128, [OutOfRange])
	round_to_u128_try = |n| _round(n)

	floor_to_u128_try : Self -> Try(U128, [OutOfRange])
	floor_to_u128_try = |n| _floor(n)

	ceiling_to_u128_try : Self -> Try(U128, [OutOfRange])
	ceiling_to_u128_try = |n| _ceiling(n)
}

# types: F32 F64
Self :: [Builtin].{
	to_i128_wrap : Self -> I128
	to_i128_wrap = |n| _wrap(n)

	to_i128_try : Self -> Try(I128, [OutOfRange])
	to_i128_try = |n| _truncate(n)

	round_to_i128_try : Self -> Try(I128, [OutOfRange])
	round_to_i128_try = |n| _round(n)

	floor_to_i128_try : Self -> Try(I128, [OutOfRange])
	floor_to_i128_try = |n| _floor(n)

	ceiling_to_i128_try : Self -> Try(I128, [OutOfRange])
	ceiling_to_i128_try = |n| _ceiling(n)
}
