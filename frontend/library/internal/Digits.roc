## Decimal digits, most significant first, and hexadecimal text.
Digits :: [].{
	## An item above 9 becomes a character that no number contains.
	to_str : List(U8) -> Str
	to_str = |digits| Primitive.str_from_list(digits.map(|digit| if digit <= 9 digit + '0' else '?'))

	## Whether `text` is an integer, whether it has a minus sign, and its magnitude. Up to eight digits are read as one word.
	parse_integer : Str -> (Bool, Bool, U128)
	parse_integer = |text| {
		padding = 8.U64.minus_wrap(Primitive.str_len(text))
		digits = Primitive.str_word(text, 0).bitwise_xor(0x3030_3030_3030_3030).shl_wrap(padding.to_u8_wrap().times_wrap(8))
		if padding >= 8 or digits.plus_wrap(0x7676_7676_7676_7676).bitwise_or(digits).bitwise_and(0x8080_8080_8080_8080) != 0 {
			return Primitive.rt_parse_integer(text)
		}
		pairs = digits.times_wrap(10).plus_wrap(digits.shr_wrap(8)).bitwise_and(0x00FF_00FF_00FF_00FF)
		quads = pairs.times_wrap(100).plus_wrap(pairs.shr_wrap(16)).bitwise_and(0x0000_FFFF_0000_FFFF)
		(True, False, quads.times_wrap(10_000).plus_wrap(quads.shr_wrap(32)).bitwise_and(0xFFFF_FFFF).to_u128())
	}

	## The decimal digits of a number in base 256, with leading zeros up to `width`.
	of_base_256 : List(U8), U64 -> List(U8)
	of_base_256 = |bytes, width| {
		var $digits = List.repeat(0.U8, width)
		for byte in bytes {
			var $carry = byte.to_u32()
			var $at = 0.U64
			while $at < $digits.len() or $carry > 0 {
				sum = ($digits.get($at) ?? 0).to_u32() * 256 + $carry
				digit = (sum % 10).to_u8_wrap()
				$digits = if $at < $digits.len() Primitive.list_set($digits, $at, digit) else $digits.append(digit)
				$carry = sum // 10
				$at = $at + 1
			}
		}
		$digits.rev()
	}

	## Two lower-case characters for each byte.
	to_hex : List(U8) -> Str
	to_hex = |bytes| {
		nibbles = bytes.join_map(|byte| [byte // 16, byte % 16])
		Primitive.str_from_list(nibbles.map(to_hex_digit))
	}

	to_hex_digit : U8 -> U8
	to_hex_digit = |nibble| if nibble < 10 nibble + '0' else nibble - 10 + 'a'

	from_hex : U8 -> Try(U8, [NotHex])
	from_hex = |char| {
		lower = char.bitwise_or(0x20)
		if char >= '0' and char <= '9' {
			return Ok(char - '0')
		}
		if lower >= 'a' and lower <= 'f' Ok(lower - 'a' + 10) else Err(NotHex)
	}
}
