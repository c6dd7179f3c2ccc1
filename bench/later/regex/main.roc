# Match random strings against a regular expression, by derivatives. Usage: main STRING_COUNT SEED

Regex := [Never, Empty, Range(U8, U8), Sequence(Regex, Regex), Either(Regex, Regex), Star(Regex)]

sequence : Regex, Regex -> Regex
sequence = |a, b| match (a, b) {
	(Never, _) | (_, Never) => Never
	(Empty, other) | (other, Empty) => other
	_ => Sequence(a, b)
}

either : Regex, Regex -> Regex
either = |a, b| match (a, b) {
	(Never, other) | (other, Never) => other
	_ => Either(a, b)
}

is_nullable : Regex -> Bool
is_nullable = |regex| match regex {
	Never | Range(_, _) => False
	Empty | Star(_) => True
	Sequence(a, b) => is_nullable(a) and is_nullable(b)
	Either(a, b) => is_nullable(a) or is_nullable(b)
}

derive : Regex, U8 -> Regex
derive = |regex, byte| match regex {
	Never | Empty => Never
	Range(low, high) => if low <= byte and byte <= high Empty else Never
	Sequence(a, b) => either(sequence(derive(a, byte), b), if is_nullable(a) derive(b, byte) else Never)
	Either(a, b) => either(derive(a, byte), derive(b, byte))
	Star(a) => sequence(derive(a, byte), regex)
}

main! = |args| {
	var $seed = U64.from_str(args.get(1)?)?
	any = Regex.Range('a', 'd')
	suffix = (0..<(4 + args.len())).iter().fold(Regex.Empty, |rest, _| sequence(any, rest))
	regex = sequence(Star(either(Range('a', 'b'), Range('c', 'd'))), sequence(Range('a', 'b'), suffix))
	var $match_count = 0.U64
	for _ in 0..<U64.from_str(args.get(0)?)? {
		var $state = regex
		for _ in 0..<40.U64 {
			$seed = $seed * 48271 % 2147483647
			$state = derive($state, 'a' + ($seed % 4).to_u8_wrap())
		}
		$match_count = $match_count + (if is_nullable($state) 1 else 0)
	}
	echo!("${$match_count.to_str()}\n")
	Ok({})
}
