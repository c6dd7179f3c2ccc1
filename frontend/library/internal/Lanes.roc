## The 128 bits of a vector, as lanes of any integer type.
Lanes :: [].{
	## How many lanes of the operand's type a vector has.
	count : lane -> U64
	count = |_| {
		bits : lane
		bits = Primitive.width()
		U64.div_by(128, Primitive.convert(bits))
	}

	get : U128, U64 -> lane
	get = |bits, index| {
		width : lane
		width = Primitive.width()
		Primitive.convert(bits.shr_wrap(index.to_u8_wrap() * Primitive.convert(width)))
	}

	## Shifts each lane in from the top, which drops the bits that extend its sign.
	build : (U64 -> lane) -> U128
	build = |lane_at| {
		width : lane
		width = Primitive.width()
		var $bits = 0.U128
		for index in 0..<count(width) {
			lane = U128.shl_wrap(Primitive.convert(lane_at(index)), U8.minus(128, Primitive.convert(width)))
			$bits = $bits.shr_wrap(Primitive.convert(width)).bitwise_or(lane)
		}
		$bits
	}

	## The nearest value of a lane type narrower than 64 bits.
	saturate : I64 -> lane
	saturate = |n| {
		low : lane
		low = Primitive.lowest()
		high : lane
		high = Primitive.highest()
		Primitive.convert(n.max(Primitive.convert(low)).min(Primitive.convert(high)))
	}

	## Divides by a power of two, rounding halves up.
	shift_rounded : I64, U8 -> I64
	shift_rounded = |n, shift| if shift == 0 n else (n.shr_wrap(shift.min(64) - 1) + 1).shr_wrap(1)

	carryless_times : U64, U64 -> U128
	carryless_times = |a, b| U8.until(0, 64).fold(
		0.U128,
		|product, bit| if b.shr_wrap(bit).is_odd() product.bitwise_xor(a.to_u128().shl_wrap(bit)) else product,
	)
}
