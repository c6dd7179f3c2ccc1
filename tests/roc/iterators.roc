items = |iterable| List.from_iter(iterable.iter())

# Ranges stop at the limits of their type.
expect items(253.U8..=255) == [253, 254, 255] and items((I8.lowest..=I8.highest).step_by(127)) == [-128, -1, 126]
expect items(3.U8..<3) == [] and items(3.U8..=2) == [] and items((1.I8..=5).step_by(0)) == [] and items((1.I8..=5).step_by(-1)) == []
expect List.from_iter((0.U8..<10).step_by(4).iter_rev()) == [8, 4, 0] and items(U8.range_inclusive_from(2, 0)) == [2, 1, 0]
expect (0.U64..=U64.highest).len_if_known() == Err(Unknown) and (0.U64..<U64.highest).len_if_known() == Ok(U64.highest)
expect List.from_iter((I128.lowest..=I128.highest).iter_rev().take_first(1)) == [I128.highest]
expect items((0.5.Dec..<1.5).step_by(0.25)) == [0.5, 0.75, 1, 1.25]
expect items((0.F64..=1).step_by(0.5)) == [0, 0.5, 1] and items(16777215.F32..<1e9) == [16777215, 16777216]

# Adapters are lazy, and keep the length hint true.
naturals : Iter(U64)
naturals = Iter.custom(0, Err(Unknown), |n| Ok((n, n + 1)))

expect List.from_iter(naturals.keep_if(U64.is_odd).map(|n| n * n).drop_first(1).step_by(2).take_first(3)) == [9, 49, 121]

has_true_hint : Iter(U64) -> Bool
has_true_hint = |iter| iter.len_if_known() == Ok(List.from_iter(iter).len()) and match iter.next() {
	One({ rest, .. }) | Skip({ rest }) => has_true_hint(rest)
	Done => True
}

ten = U64.until(0, 10)

expect [ten, ten.step_by(3), ten.drop_first(4), ten.take_first(20), ten.concat(ten), ten.append(1).prepended(2)].all(has_true_hint)
expect [[1, 2].iter_rev(), Iter.single(1), Set.from_list([1, 2, 3]).remove(2).iter()].all(has_true_hint)
expect List.from_iter(Iter.single(2.U8).prepended(1).append(3)) == [1, 2, 3]

# Consumers.
expect ten.sum() == 45 and ten.drop_first(7).product() == Ok(504) and ten.drop_if(|_| True).max() == Err(IterWasEmpty)
expect ten.map(|n| (n % 2, n)).collect() == Dict.from_list([(0, 8), (1, 9)])
expect ten.stream().len_if_known() == Ok(10)

# Concatenations, however they are grouped.
expect ten.take_first(2).concat(ten.take_first(0).append(7)).append(8).concat(ten.drop_first(9)).collect() == [0, 1, 7, 8, 9]
expect has_true_hint(ten.append(1).append(2).concat(ten.append(3).append(4)))
expect U64.until(0, 2_000).fold(Iter.single(0), Iter.append).sum() == 1_999_000

expect [Iter.empty(), ten.with_index().map(|(index, _)| index), naturals.take_first(0)].all(has_true_hint)
expect ten.keep_if(U64.is_odd).with_index().take_first(2).collect() == [(0, 1), (1, 3)]
expect naturals.keep_if(|n| n > 4).first() == Ok(5) and ten.drop_first(10).first() == Err(IterWasEmpty)
expect naturals.join_map(|n| U64.until(0, n)).take_first(6).collect() == [0, 0, 1, 0, 1, 2]
expect ["1", "x", "3"].iter().keep_oks(U8.from_str).collect() == [1, 3]
expect ["1", "x"].iter().keep_errs(U8.from_str).collect() == [BadNumStr]
expect [1.U8, 2].cycle().take_first(5).collect() == [1, 2, 1, 2, 1] and [1.U8].clear().cycle().len_if_known() == Ok(0)
expect Iter.bounded(0.U8, 2, |n| if n < 2 Ok((n, n + 1)) else crash "advanced past the limit").collect() == [0, 1]
expect Iter.custom(0.U8, Ok(5), |n| if n < 2 Ok((n, n + 1)) else Err(NoMore)).collect() == [0, 1]
expect (1.F64..<1).len_if_known() == Ok(0) and (1.F64..=1).len_if_known() == Err(Unknown)
expect items(Range.custom({ lower: 1.U8, upper: 5, step: 2, upper_bound: Inclusive, direction: From, len_if_known: Ok(3) })) == [5, 3, 1]

expect Try.join(Ok(Err(Inner))) == Try.map_ok(Err(Inner), U8.to_str) and Try.join_map(Ok("7"), U8.from_str) == Ok(7)
