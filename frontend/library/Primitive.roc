## The operations that the compiler provides. Only library files can name them.
##
## A primitive on numbers picks its op from the concrete type. To all of them, a Dec is the I128 that holds its attos.
Primitive :: [].{
	# Arithmetic. Integers crash on overflow and on a zero divisor.

	# num.add, or arith.addf
	add : a, a -> a
	# num.sub, or arith.subf
	sub : a, a -> a
	# num.mul, or arith.mulf
	mul : a, a -> a
	# num.div, or arith.divf
	div : a, a -> a
	# num.rem, or arith.remf
	rem : a, a -> a

	# arith.addi
	add_wrap : a, a -> a
	# arith.subi
	sub_wrap : a, a -> a
	# arith.muli
	mul_wrap : a, a -> a
	# The overflow test of num.add
	add_overflows : a, a -> Bool
	# The overflow test of num.sub
	sub_overflows : a, a -> Bool
	# The overflow test of num.mul
	mul_overflows : a, a -> Bool

	# arith.cmpi eq, or arith.cmpf oeq
	eq : a, a -> Bool
	# arith.cmpi slt or ult, or arith.cmpf olt
	lt : a, a -> Bool
	# arith.cmpi sle or ule, or arith.cmpf ole
	lte : a, a -> Bool

	# Bits. A shift's count is less than the width.

	# arith.andi
	bit_and : a, a -> a
	# arith.ori
	bit_or : a, a -> a
	# arith.xori
	bit_xor : a, a -> a
	# arith.shli
	shl : a, a -> a
	# arith.shrsi for a signed type, arith.shrui for an unsigned one
	shr : a, a -> a
	# arith.shrui
	shr_zf : a, a -> a
	# math.ctlz
	leading_zeros : a -> a
	# math.cttz
	trailing_zeros : a -> a
	# math.ctpop
	count_ones : a -> a

	# Floats.

	# arith.negf
	neg : a -> a
	# math.absf
	abs : a -> a
	# math.sqrt
	sqrt : a -> a
	# math.floor
	floor : a -> a
	# math.ceil
	ceil : a -> a
	# math.round
	round : a -> a
	# math.trunc
	trunc : a -> a

	# The arith cast between two number types, or nothing between integers of one width.
	# An integer extends by its own sign or keeps its low bits. A float must be in the range of the integer it becomes.
	convert : a -> b
	# arith.bitcast between a float and the unsigned integer of its width
	bitcast : a -> b

	# Constants chosen by the type.

	# An integer type's width in bits, as a value of that type
	width : () -> a
	# An integer type's lowest value
	lowest : () -> a
	# An integer type's highest value
	highest : () -> a
	# The same two for any number type, with a float's infinities. For another type they crash
	infimum : () -> a
	supremum : () -> a
	# Whether the operand's type is made of numbers alone: no Str, List, Box, function or recursive type at any depth
	holds_only_numbers : a -> Bool
	# Whether the first type argument of the operand's type is a built-in number
	has_number_items : collection -> Bool
	# Whether the items are built-in numbers of at most 32 bits, which every processor compares in vectors
	has_narrow_number_items : List(a) -> Bool
	# Whether the items are built-in integers or Decs
	has_integer_items : List(a) -> Bool
	# Whether the items need no storage, as `{}` does not
	has_zero_sized_items : List(a) -> Bool

	# The text of Str.inspect, derived from the type
	inspect : a -> Str
	# The same after some text, so that each byte of a nested value is written once
	append_inspected : a, Str -> Str

	# Reads the payload of the named tag of the result's union, as `Codec.Steps` direct, or else returns the error
	parse_tag : Str, encoding, state, Codec.Steps(state, err), err -> Try({ value : a, rest : state }, err)

	# Gives the enclosing top-level function the annotation `no_inline`
	no_inline : () -> {}
	# Gives it the annotation `inline`
	inline : () -> {}

	# Makes a box<a>
	box : a -> Box(a)
	# Reads a box<a>
	unbox : Box(a) -> a

	# Lists. An index or a slice that is out of bounds crashes.

	# list.with_capacity
	list_with_capacity : U64 -> List(a)
	# list.len
	list_len : List(a) -> U64
	# list.capacity
	list_capacity : List(a) -> U64
	# list.get
	list_get : List(a), U64 -> a
	# list.set
	list_set : List(a), U64, a -> List(a)
	# list.swap
	list_swap : List(a), U64, U64 -> List(a)
	# proved.get, for an index that is certain to be in bounds
	list_item : List(a), U64 -> a
	# list.indices
	list_indices : U64 -> List(U64)
	# list.append
	list_append : List(a), a -> List(a)
	# list.prepend
	list_prepend : List(a), a -> List(a)
	# list.shift, from one index to another
	list_shift : List(a), U64, U64 -> List(a)
	# list.eq if `has_integer_items`, and otherwise False
	list_eq : List(a), List(a) -> Bool
	# list.hash if `has_integer_items`, and otherwise zero
	list_hash : List(a) -> U64
	# list.concat
	list_concat : List(a), List(a) -> List(a)
	# list.slice, from a start and a length
	list_slice : List(a), U64, U64 -> List(a)
	# list.clear
	list_clear : List(a) -> List(a)
	# list.reserve, for this many more items
	list_reserve : List(a), U64 -> List(a)
	# hl.map, whose region applies the function to the item and its index
	list_map : List(a), (a, U64 -> b) -> List(b)
	# hl.filter, whose region applies the function
	list_filter : List(a), (a -> Bool) -> List(a)
	# hl.fold, whose region applies the function to the state, the item and its index
	list_fold : List(a), state, (state, a, U64 -> state) -> state

	# With zero-sized items, four of those call `ZeroSizedList`. These are the ops at every type.

	raw_list_append : List(a), a -> List(a)
	raw_list_concat : List(a), List(a) -> List(a)
	raw_list_slice : List(a), U64, U64 -> List(a)
	raw_list_clear : List(a) -> List(a)

	# Strings. An index or a slice that is out of bounds crashes.

	# str.len
	str_len : Str -> U64
	# str.byte
	str_byte : Str, U64 -> U8
	# str.word
	str_word : Str, U64 -> U64
	# str.concat
	str_concat : Str, Str -> Str
	# str.eq
	str_eq : Str, Str -> Bool
	# str.slice, from a start and a length in bytes, both on character boundaries
	str_slice : Str, U64, U64 -> Str
	# str.reserve, for this many more bytes
	str_reserve : Str, U64 -> Str
	# str.to_list
	str_to_list : Str -> List(U8)
	# str.from_list, of bytes that are valid UTF-8
	str_from_list : List(U8) -> Str
	# str.hash
	str_hash : Str -> U64

	# Routines. `rt_NAME` is `rt.call @NAME`, and several results are a tuple. runtime/src/routines describes each one.

	rt_u64_to_str : U64 -> Str
	rt_i64_to_str : I64 -> Str
	rt_u128_to_str : U128 -> Str
	rt_i128_to_str : I128 -> Str
	rt_dec_to_str : Dec -> Str
	rt_f64_to_str : F64 -> Str
	rt_f32_to_str : F32 -> Str

	rt_parse_integer : Str -> (Bool, Bool, U128)
	rt_parse_dec : Str -> (Bool, Dec)
	rt_parse_f64 : Str -> (Bool, F64)
	rt_parse_f32 : Str -> (Bool, F32)
	rt_str_number_len : Str, U64 -> U64
	rt_utf8_number_len : List(U8), U64 -> U64

	rt_dec_mul : Dec, Dec -> (Bool, Dec)
	rt_dec_div : Dec, Dec -> (Bool, Dec)
	rt_dec_sqrt : Dec -> Dec
	rt_dec_pow : Dec, Dec -> (Bool, Dec)
	rt_dec_sin : Dec -> Dec
	rt_dec_cos : Dec -> Dec
	rt_dec_tan : Dec -> (Bool, Dec)
	rt_dec_asin : Dec -> (Bool, Dec)
	rt_dec_acos : Dec -> (Bool, Dec)
	rt_dec_atan : Dec -> Dec
	rt_dec_atan2 : Dec, Dec -> Dec

	rt_f64_pow : F64, F64 -> F64
	rt_f64_sin : F64 -> F64
	rt_f64_cos : F64 -> F64
	rt_f64_tan : F64 -> F64
	rt_f64_asin : F64 -> F64
	rt_f64_acos : F64 -> F64
	rt_f64_atan : F64 -> F64
	rt_f64_atan2 : F64, F64 -> F64
	rt_f32_pow : F32, F32 -> F32
	rt_f32_sin : F32 -> F32
	rt_f32_cos : F32 -> F32
	rt_f32_tan : F32 -> F32
	rt_f32_asin : F32 -> F32
	rt_f32_acos : F32 -> F32
	rt_f32_atan : F32 -> F32
	rt_f32_atan2 : F32, F32 -> F32

	rt_str_find : Str, Str, U64 -> (Bool, U64)
	rt_str_find_last : Str, Str -> (Bool, U64)
	rt_str_starts_with : Str, Str -> Bool
	rt_str_ends_with : Str, Str -> Bool
	rt_str_starts_with_caseless : Str, Str -> Bool
	rt_str_ascii_lowercase : Str -> Str
	rt_str_ascii_uppercase : Str -> Str
	rt_str_trimmed_start : Str -> U64
	rt_str_trimmed_end : Str -> U64
	rt_utf8_valid_len : List(U8) -> U64
	rt_wide_utf_valid_len : List(U8), U64, Bool -> U64
	rt_wide_utf_to_str : List(U8), U64, Bool -> Str

	rt_sha256_write : List(U8), List(U8) -> List(U8)
	rt_sha256_finish : List(U8) -> List(U8)
	rt_blake3_write : List(U8), List(U8) -> List(U8)
	rt_blake3_finish : List(U8) -> List(U8)
}
