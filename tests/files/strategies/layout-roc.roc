# `layout=roc` has Roc's sizes and offsets, and the results of every other layout.
#
# RUN: terrace analyze %s --show layout --strategy layout=roc --disable-pass simplify | FileCheck %s --check-prefix=LAYOUT
# RUN: terrace run %s --interpret hl > %t.expected && FileCheck %s < %t.expected
# RUN: terrace run %s --strategy layout=roc --verify-each -O1 --check-leaks | diff - %t.expected
# RUN: terrace run %s --strategy layout=roc,counts=calls -O0 --counts %t.native | diff - %t.expected
# RUN: terrace run %s --strategy layout=roc,counts=calls --interpret rc --counts %t.interpreted | diff - %t.expected
# RUN: diff %t.native %t.interpreted
# RUN: terrace run %s --strategy layout=roc --disable-pass static-cells -O0 --counts %t.native | diff - %t.expected
# RUN: terrace run %s --strategy layout=roc --disable-pass static-cells --interpret rc --counts %t.interpreted | diff - %t.expected
# RUN: diff %t.native %t.interpreted
# RUN: terrace lower %s --to llvm-ir --strategy layout=roc,counts=atomic | grep atomicrmw | not grep i32
#
# LAYOUT: {name: str, size: i64, tag: i8}:
# LAYOUT: in a list: 40 bytes, with pointer at 8, pointer at 16, i64 at 24, i64 at 0, i8 at 32
# LAYOUT: [A(i32), B(i8)]:
# LAYOUT: in a list: 8 bytes, with i8 at 4, i32 at 0
# LAYOUT: [Err([Interrupted, StdoutErr([Interrupted, Other(str)])]), Ok({})]:
# LAYOUT: in a list: 48 bytes, with i8 at 40, pointer at 0, pointer at 8, i64 at 16, i8 at 24, i8 at 32
# LAYOUT: Leaf: a cell of 48 bytes, with none; tag 0 at 40
# LAYOUT-NEXT: Node: a cell of 48 bytes, with pointer at 24, i64 at 16, pointer at 32; tag 1 at 40
# LAYOUT: [Bytes(i8, i1, i16, f32), Empty, Text(str), Wide(i128)]:
# LAYOUT: in a list: 32 bytes, with i8 at 24, pointer at 0, pointer at 8, i64 at 16

IOErr : [Interrupted, Other(Str)]

Tree := [Leaf, Node(Tree, I64, Tree)]

## The `I128` overlaps the pointers of the `Str`, and the small numbers share one of those.
Mixed : [Bytes(U8, Bool, U16, F32), Empty, Text(Str), Wide(I128)]

create_mixed : U64 -> List(Mixed)
create_mixed = |zero| [Bytes(zero.to_u8_wrap() + 255, zero == 0, 513, -1.5), Empty, Text(Str.repeat("ab", zero + 13)), Wide(zero.to_i128() - 0x1_0000_0000_0000_0001)]

constants : List(Mixed)
constants = [Bytes(255, True, 513, -1.5), Empty, Text("ababababababababababababab"), Wide(-0x1_0000_0000_0000_0001)]

create_tree : I64 -> Tree
create_tree = |depth| if depth == 0 Leaf else Node(create_tree(depth - 1), depth, Leaf)

main! = |args| {
	zero = args.len()

	# CHECK: [{ name: "a", size: 0, tag: 7 }]
	records : List({ tag : U8, name : Str, size : U64 })
	records = [{ tag: 7, name: "a", size: zero }]
	echo!("${Str.inspect(records)}\n")

	# CHECK-NEXT: [A(4000000000), B(0)]
	small : List([A(U32), B(U8)])
	small = [A(4_000_000_000), B(zero.to_u8_wrap())]
	echo!("${Str.inspect(small)}\n")

	# CHECK-NEXT: [Err(Interrupted), Err(StdoutErr(Other("0"))), Ok({})]
	nested : List(Try({}, [Interrupted, StdoutErr(IOErr)]))
	nested = [Err(Interrupted), Err(StdoutErr(Other(zero.to_str()))), Ok({})]
	echo!("${Str.inspect(nested)}\n")

	# CHECK-NEXT: [Bytes(255, True, 513, -1.5), Empty, Text("ababababababababababababab"), Wide(-18446744073709551617)] True
	echo!("${Str.inspect(create_mixed(zero))} ${Str.inspect(create_mixed(zero) == constants)}\n")

	# CHECK-NEXT: Node(Node(Leaf, 1, Leaf), 2, Leaf)
	echo!("${Str.inspect(create_tree(zero.to_i64_wrap() + 2))}\n")
	Ok({})
}
