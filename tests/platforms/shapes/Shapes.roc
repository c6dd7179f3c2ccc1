import Large

## Each type whose name starts with `Shape` crosses in both directions. `host.c` declares the same in C.
Shapes :: [].{
	IOErr : [IOErr, Interrupted, Other(Str)]
	Ordered := { flag : U8, _pad : U16, size : U32, _ : {}, last : U8 }
	Identifier := I16
	Tree := [Leaf, Node(Tree, I64, Tree)]
	Chain := [End, Link({ label : Str, next : Chain })]
	Nested := [Number(U64), Wrapped(Nested)]
	Json := [Array(List(Json)), Null, Text(Str)]

	ShapeI8 : I8
	ShapeU16 : U16
	ShapeI64 : I64
	ShapeU128 : U128
	ShapeDec : Dec
	ShapeF32 : F32
	ShapeBool : Bool
	ShapeVector : U32x4
	ShapeSmallStr : Str
	ShapeMediumStr : Str
	ShapeHeapStr : Str
	ShapeRecord : { tag : U8, name : Str, size : U64, unit : {} }
	ShapeTuple : (U8, F64, U16)
	ShapeFloats : { x : F32, y : F32, z : F32 }
	ShapeOrdered : Ordered
	ShapeIdentifier : Identifier
	ShapeOneTag : [Only(F64)]
	ShapeEnum : [Red, Green, Blue]
	ShapeLargeUnion : Large
	ShapeSmallUnion : [A(U32), B(U8)]
	ShapeFloatUnion : [None, Some(F64)]
	ShapeTightUnion : [Bytes(U8, U8, U8), Half(U16)]
	ShapePayloads : [Empty, Entry(U8, Str, U64)]
	ShapeTry : Try(U32, [RandomErr(IOErr)])
	ShapeNestedTry : Try({}, [Interrupted, StdoutErr(IOErr)])
	ShapeWideTry : Try(I128, [ClockOutOfRange])
	ShapeEmptyList : List(Str)
	ShapeNumberList : List(U64)
	ShapeWideList : List(I128)
	ShapeUnitList : List({})
	ShapeRecordList : List({ flag : Bool, name : Str })
	ShapeBox : Box({ count : U8, name : Str })
	ShapeUnitBox : Box({})
	ShapeTree : Tree
	ShapeChain : Chain
	ShapeNested : Nested
	ShapeJson : Json
}
