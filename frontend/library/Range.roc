## The numbers `lower`, `lower + step`, ... up to `upper`. The direction `From` gives the same numbers, highest first.
Range(num) :: {
	lower : num,
	upper : num,
	step : num,
	upper_bound : [Exclusive, Inclusive],
	direction : [To, From],
	len_if_known : Try(U64, [Unknown]),
}.{
	custom : {
		lower : num,
		upper : num,
		step : num,
		upper_bound : [Exclusive, Inclusive],
		direction : [To, From],
		len_if_known : Try(U64, [Unknown]),
	} -> Range(num)
	custom = |fields| Range.(fields)

	len_if_known : Range(num) -> Try(U64, [Unknown])
	len_if_known = |range| range.len_if_known

	iter : Range(num) -> Iter(num)
		where [num.range_iter : num, num, num, [Exclusive, Inclusive], [To, From], Try(U64, [Unknown]) -> Iter(num)]
	iter = |range|
		range.lower.range_iter(range.upper, range.step, range.upper_bound, range.direction, range.len_if_known)

	## The two `_from` methods are how a type says that its ranges can run backwards.
	iter_rev : Range(num) -> Iter(num)
		where [
			num.range_exclusive_from : num, num -> Range(num),
			num.range_inclusive_from : num, num -> Range(num),
			num.range_iter : num, num, num, [Exclusive, Inclusive], [To, From], Try(U64, [Unknown]) -> Iter(num),
		]
	iter_rev = |range| {
		direction = match range.direction {
			To => From
			From => To
		}
		Range.iter({ ..range, direction })
	}

	## Replaces the step.
	step_by : Range(num), num -> Range(num)
		where [num.range_len_if_known : num, num, num, [Exclusive, Inclusive] -> Try(U64, [Unknown])]
	step_by = |range, step| {
		_ = Primitive.inline()
		Range._new(range.lower, range.upper, step, range.upper_bound, range.direction)
	}

	_new : num, num, num, [Exclusive, Inclusive], [To, From] -> Range(num)
		where [num.range_len_if_known : num, num, num, [Exclusive, Inclusive] -> Try(U64, [Unknown])]
	_new = |lower, upper, step, upper_bound, direction| {
		_ = Primitive.inline()
		len_if_known = lower.range_len_if_known(upper, step, upper_bound)
		{ lower, upper, step, upper_bound, direction, len_if_known }
	}
}
