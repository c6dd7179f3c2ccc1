# Correct misspelt words by trying every edit against a dictionary of frequencies. Usage: main QUERY_COUNT SEED

advance : U64 -> U64
advance = |seed| seed * 48271 % 2147483647

make_word : U64 -> List(U8)
make_word = |n| List.from_iter((0..<(4 + n % 5)).iter().map(|index| 'a' + ((n // (index + 1) * 7 + index) % 12).to_u8_wrap()))

list_edits : List(U8) -> List(List(U8))
list_edits = |word| {
	var $edits = []
	for index in 0..=word.len() {
		if index < word.len() {
			$edits = $edits.append(word.drop_at(index))
		}
		if index + 1 < word.len() {
			$edits = $edits.append(word.swap(index, index + 1) ?? word)
		}
		for letter in 'a'..='l' {
			$edits = $edits.append(word.insert(index, letter) ?? word)
			if index < word.len() {
				$edits = $edits.append(word.set(index, letter) ?? word)
			}
		}
	}
	$edits
}

main! = |args| {
	query_count = U64.from_str(args.get(0)?)?
	var $seed = U64.from_str(args.get(1)?)?
	var $frequencies = Dict.empty()
	for _ in 0..<20000.U64 {
		$seed = advance($seed)
		word = Str.from_utf8_lossy(make_word($seed % 9000))
		$frequencies = $frequencies.insert(word, ($frequencies.get(word) ?? 0.U64) + 1)
	}
	frequencies = $frequencies
	var $checksum = 0.U64
	for _ in 0..<query_count {
		$seed = advance($seed)
		known = list_edits(make_word($seed % 20000)).map(Str.from_utf8_lossy).keep_oks(|edit| frequencies.get(edit))
		$checksum = ($checksum * 31 + (known.max() ?? 0) + known.len()) % 1000000007
	}
	echo!("${$checksum.to_str()}\n")
	Ok({})
}
