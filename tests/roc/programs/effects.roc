# The library's effectful functions run their effects once each, in order.

shout! = |n| {
	echo!(U8.to_str(n))
	if n < 3 Try.Ok(n) else Err(TooLarge)
}

main! = |_| {
	stream = [1, 2, 3].iter().drop_if(|n| n == 2).stream().map(shout!)
	echo!("lazy ")
	echo!(" ${Str.inspect(stream.collect!())}\n")
	echo!(" ${Str.inspect([1, 3, 2].map_try!(shout!))}\n")
	echo!(" ${Str.inspect([2, 1].keep_if_try!(|n| Ok(shout!(n)? == 1)))}\n")
	echo!(" ${Str.inspect(shout!(4).on_err!(|_| shout!(0)).map_ok!(shout!))}\n")
	["a", "b\n"].for_each!(echo!)
	echo!(" ${Str.inspect([2, 1].map!(shout!).fold!(Ok(0), |sum, item| Try.join_map!(sum, |n| shout!(n + (item ?? 0)))))}\n")

	count_up! = |n| {
		echo!(U8.to_str(n))
		Ok((n, n + 1))
	}
	odd = Stream.custom(0, Ok(1), count_up!).drop_first(2).keep_if(U8.is_odd).with_index().take_first(2)
	echo!(" ${Str.inspect(odd.stream().collect!())}\n")
	Stream.bounded(0, 3, count_up!).drop_if(|n| n == 1).for_each!(|_| echo!("."))
	echo!(" ${Stream.bounded(4, 2, count_up!).fold!(0, U8.plus).to_str()}\n")
	Ok({})
}
