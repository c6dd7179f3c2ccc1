# Dec.
expect 0.1 + 0.2 == 0.3.Dec
expect (2.Dec / 3).to_str() == "0.666666666666666666"
expect (-7.5.Dec // 2, Dec.div_floor_by(-7.5, 2), -7.5.Dec % 2) == (-3, -4, -1.5)
expect Dec.highest.times_saturated(-2) == Dec.lowest
expect [2.5.Dec, -2.5, 2.49, -0.4].map(Dec.round_to_i128) == [3, -3, 2, 0]
expect (Dec.floor_to_i128(-0.1), Dec.ceiling_to_i128(-0.9), Dec.to_i128(-1.9)) == (-1, 0, -1)
expect Dec.to_u8_try(255.9) == Ok(255) and Dec.round_to_u8_try(255.5) == Err(OutOfRange)
expect Dec.to_u8_try(-0.9) == Ok(0) and Dec.to_u8_wrap(-1) == 255
expect [0.Dec, 0.1, -1234.5678, 0.000000000000000001].map(|n| n.to_f64().to_str()) == ["0", "0.1", "-1234.5678", "1e-18"]
expect Dec.to_f32_wrap(0.3).to_str() == "0.3"
expect Dec.sqrt(6.25) == 2.5 and Dec.sqrt_try(-1) == Err(SqrtOfNegative)
expect Dec.pow(1.5, 2) == 2.25 and Dec.pow(16, -0.25) == 0.5
expect Dec.cos(Dec.pi) == -1 and Dec.acos(-1) == Dec.pi
expect Dec.from_dec_digits(([1, 2], [0, 5])) == Ok(12.05)

# Floats.
expect [1e16.F64, 1e15, 0.0001, 0.00001, -0.0].map(F64.to_str) == ["1e16", "1000000000000000", "0.0001", "1e-5", "-0"]
expect F32.nan.to_bits() == 0x7FC0_0000 and F32.from_bits(0xFFC0_0001).to_bits() == 0x7FC0_0000
expect F64.nan != F64.nan and !F64.nan.is_finite() and F64.lowest.is_finite()
expect F64.to_i64_try(9223372036854775808.0) == Err(OutOfRange) and F64.to_i64_try(-9223372036854775808.0) == Ok(I64.lowest)
expect F32.to_u8_try(255.9) == Ok(255) and F32.to_u8_try(256) == Err(OutOfRange) and F32.to_u8_try(-0.9) == Ok(0)
expect F32.highest.to_u128_try().is_ok() and F64.nan.to_u128_try() == Err(OutOfRange)
expect [0.5.F64, -0.5, 1.49].map(F64.round_to_i8_try) == [Ok(1), Ok(-1), Ok(1)]
expect F64.to_u8_wrap(-257.5) == 255 and F64.infinity.to_i32_wrap() == 0
expect F64.to_u64_wrap(18446744073709555712.0) == 4096 and F64.to_i128_wrap(-1e30) == -1000000000000000019884624838656
expect F64.to_f32_try(1e39).is_err() and F64.to_f32_wrap(1e39).is_infinite()
expect F64.div_floor_by(-7, 2) == -4 and -7.5.F64 % 2 == -1.5
expect F32.from_str("1e39").is_err() and F64.from_str("-2.5e-3") == Ok(-0.0025)
expect Dict.single(0.0.F64, "zero").get(-0.0) == Ok("zero")

expect Dec.from_str_prefix("-.5e1e") == Ok({ value: -5, rest: "e" }) and Dec.from_str_prefix("inf") == Err(NotANumber)
expect F64.from_str_prefix("0x1.8p1z") == Ok({ value: 3, rest: "z" }) and F32.from_utf8_prefix("1e39".to_utf8()) == Err(OutOfRange)

halves : List(Dec)
halves = [-2.5, -0.4, 1.5, 2]

expect halves.map(Dec.round) == [-3, 0, 2, 2] and halves.map(Dec.trunc) == [-2, 0, 1, 2]
expect halves.map(Dec.floor) == [-3, -1, 1, 2] and halves.map(Dec.ceiling) == [-2, 0, 2, 2]
expect halves.map(|n| n.round_to({ step: 1, ties: ToEven })) == [-2, 0, 2, 2] and Dec.round_to(1.025, { step: 0.05, ties: AwayFromZero }) == 1.05
expect [Dec.highest.round_try(), Dec.highest.ceiling_try(), Dec.lowest.floor_try()].all(|rounded| rounded == Err(Overflow))

expect Dec.is_approx_eq(100, 101, { rel: 0.01, abs: 0 }) and !Dec.is_approx_eq(Dec.lowest, Dec.highest, { rel: 1, abs: 0 })
expect F64.is_approx_eq(0, 1e-9, { rel: 0, abs: 1e-9 }) and F32.is_approx_eq(F32.infinity, F32.infinity, { rel: 0, abs: 0 })
expect !F64.is_approx_eq(F64.infinity, 1, { rel: 1, abs: 0 }) and !F64.is_approx_eq(F64.nan, F64.nan, { rel: 1, abs: 1 })

expect [{ x: 0, y: 0 }, { x: -1, y: 0 }, { x: -1, y: -1 }, { x: 0, y: 2 }].map(Dec.atan2) == [0, Dec.pi, -2.356194490192344929, 1.570796326794896619]
expect F64.atan2({ x: -1, y: -0.0 }) == -F64.pi and F32.atan2({ x: 0, y: 1 }) == F32.pi / 2
expect F32.atan2({ x: -F32.infinity, y: F32.infinity }) == 2.3561945 and F32.atan2({ x: -1, y: 1 }) == 2.3561945
