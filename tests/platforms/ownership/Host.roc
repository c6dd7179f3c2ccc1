Host :: [].{
	File :: Box(U64)

	open! : () => File
	read! : File => U64
	is_open! : () => Bool
	keep_bytes! : List(U8) => {}
	identity! : Box(a) => Box(a)
}
