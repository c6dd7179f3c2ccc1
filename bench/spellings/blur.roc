# A five-point blur of a square 8-bit image with clamped edges, in five spellings.
# Arguments: spelling n round_count

hash_index : U64 -> U64
hash_index = |i| {
	a = i.plus_wrap(1).times_wrap(0x9E3779B97F4A7C15)
	b = a.bitwise_xor(a.shr_wrap(32)).times_wrap(0xD6E8FEB86659FD93)
	b.bitwise_xor(b.shr_wrap(32))
}

build_list : U64, (U64 -> a) -> List(a)
build_list = |n, f| List.from_iter((0..<n).iter().map(f))

get_item : List(a), U64 -> a
get_item = |items, index| items.get(index) ?? crash "index exceeds items.len()"

Image : { n : I64, pixels : List(U8) }

get_pixel : Image, I64, I64 -> U16
get_pixel = |image, x, y| {
	index = y.max(0).min(image.n - 1) * image.n + x.max(0).min(image.n - 1)
	get_item(image.pixels, index.to_u64_wrap()).to_u16()
}

blur_pixel : Image, I64, I64 -> U8
blur_pixel = |image, x, y| {
	sides = get_pixel(image, x - 1, y) + get_pixel(image, x + 1, y) + get_pixel(image, x, y - 1) + get_pixel(image, x, y + 1)
	((4 * get_pixel(image, x, y) + sides + 5) // 8).to_u8_wrap()
}

blur_with_for = |image| {
	var $pixels = []
	for y in 0..<image.n {
		for x in 0..<image.n {
			$pixels = $pixels.append(blur_pixel(image, x, y))
		}
	}
	$pixels
}

blur_with_while = |image| {
	var $result = { ..image, pixels: List.repeat(0, image.pixels.len()) }
	var $index = 0
	var $y = 0
	while $y < image.n {
		var $x = 0
		while $x < image.n {
			$result = { ..$result, pixels: $result.pixels.set($index, blur_pixel(image, $x, $y)) ?? crash "index exceeds pixels.len()" }
			$index = $index + 1
			$x = $x + 1
		}
		$y = $y + 1
	}
	$result.pixels
}

blur_with_iterator = |image| build_list(image.pixels.len(), |i| blur_pixel(image, i.to_i64_wrap() % image.n, i.to_i64_wrap() // image.n))

blur_with_map = |image| image.pixels.map_with_index(|_, i| blur_pixel(image, i.to_i64_wrap() % image.n, i.to_i64_wrap() // image.n))

append_row = |image, x, y, pixels| if x >= image.n pixels else append_row(image, x + 1, y, pixels.append(blur_pixel(image, x, y)))

append_rows = |image, y, pixels| if y >= image.n pixels else append_rows(image, y + 1, append_row(image, 0, y, pixels))

run_benchmark : U64, U64, U64 -> U64
run_benchmark = |spelling, n, round_count| {
	var $pixels = build_list(n * n, |i| hash_index(i).to_u8_wrap())
	for _ in 0..<round_count {
		image : Image
		image = { n: n.to_i64_wrap(), pixels: $pixels }
		$pixels = match spelling {
			0 => blur_with_for(image)
			1 => blur_with_while(image)
			2 => blur_with_iterator(image)
			3 => blur_with_map(image)
			_ => append_rows(image, 0, [])
		}
	}
	$pixels.fold_with_index(0, |sum, pixel, i| sum.plus_wrap(pixel.to_u64().times_wrap(hash_index(i))))
}

main! = |args| {
	spelling = U64.from_str(args.get(0)?)?
	n = U64.from_str(args.get(1)?)?
	round_count = U64.from_str(args.get(2)?)?
	echo!("${run_benchmark(spelling, n, round_count).to_str()}\n")
	Ok({})
}
