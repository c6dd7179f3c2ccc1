## A number literal, as `from_numeral` receives it.
##
## The whole part and the fraction are each a number in base 256, most significant digit first.
## The fraction is `after / 10^after_count`, so 3.014 is `[3]`, `[14]` and 3.
Numeral :: { is_negative : Bool, before : List(U8), after : List(U8), after_count : U64 }.{
	is_negative : Numeral -> Bool
	is_negative = |numeral| numeral.is_negative

	digits_before_pt : Numeral -> List(U8)
	digits_before_pt = |numeral| numeral.before

	digits_after_pt : Numeral -> List(U8)
	digits_after_pt = |numeral| numeral.after

	digits_after_pt_count : Numeral -> U64
	digits_after_pt_count = |numeral| numeral.after_count

	_to_str : Numeral -> Str
	_to_str = |numeral| {
		sign = if numeral.is_negative "-" else ""
		whole = Digits.to_str(Digits.of_base_256(numeral.before, 1))
		fraction = Digits.to_str(Digits.of_base_256(numeral.after, numeral.after_count))
		if numeral.after_count == 0 "${sign}${whole}" else "${sign}${whole}.${fraction}"
	}
}
