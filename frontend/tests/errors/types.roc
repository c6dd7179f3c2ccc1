Point : { x : I64, y : I64 }

origin : Point
origin = { x: 0, z: 0 }

paint : [Red, Green] -> Str
paint = |color| if color == Red "red" else 0

wrong_tag = paint(Gren)

wrong_count = paint(Red, Green)

mixed = |count| [count + 1.U8, "two", 3.I8]

sizes : List(Str) -> U8
sizes = |words| words.len()

greet = |age| Str.trim("You are ${age + "1"} ${1.U8}")

small : U8
small = 256

half : I64 -> I64
half = |n| n * 0.5

first : a, a -> a
first = |a, b| if a < b a else "b"

forgetful = |items| {
	List.append(items, 1)
	if items.is_empty() 1
}

read : Str -> Try(U8, [Empty])
read = |text| Ok(U8.from_str(text)?)

unset : { size : U8 } -> { size : U8 }
unset = |record| { ..record, size: _ }
