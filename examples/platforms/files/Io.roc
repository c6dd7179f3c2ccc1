Io :: [].{
	## The text of the file at a path.
	read_file! : Str => Try(Str, [IoErr(Str)])

	## Replaces the file at a path with a text.
	write_file! : Str, Str => Try({}, [IoErr(Str)])

	## The next line of standard input, without its newline.
	read_line! : () => Try(Str, [EndOfInput])

	print_line! : Str => {}
}
