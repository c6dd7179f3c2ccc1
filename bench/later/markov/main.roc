# Train a Markov chain on pairs of words, and retrain it on its own output. Usage: main GENERATION_COUNT WORD_COUNT SEED

Model : Dict((Str, Str), List(Str))

train : Str -> Model
train = |text| text.split_on(" ").fold(
	{ model: Dict.empty(), context: ("", "") },
	|{ model, context }, word| { model: model.insert(context, (model.get(context) ?? []).append(word)), context: (context.1, word) },
).model

generate : Model, U64, U64 -> (Str, U64)
generate = |model, word_count, seed| {
	var $seed = seed
	var $context = ("", "")
	var $words = []
	for _ in 0..<word_count {
		$seed = $seed * 48271 % 2147483647
		word = match model.get($context) {
			Ok(followers) if $seed % 16 > 0 => followers.get($seed // 16 % followers.len()) ?? ""
			_ => "word${($seed // 16 % 60).to_str()}"
		}
		$words = $words.append(word)
		$context = ($context.1, word)
	}
	(Str.join_with($words, " "), $seed)
}

main! = |args| {
	word_count = U64.from_str(args.get(1)?)?
	var $seed = U64.from_str(args.get(2)?)?
	var $text = ""
	var $checksum = 0.U64
	for _ in 0..<U64.from_str(args.get(0)?)? {
		model = train($text)
		($text, $seed) = generate(model, word_count, $seed)
		$checksum = ($checksum * 31 + model.len() + $text.count_utf8_bytes()) % 1000000007
	}
	echo!("${$checksum.to_str()}\n")
	Ok({})
}
