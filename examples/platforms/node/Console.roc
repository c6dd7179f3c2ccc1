Console :: [].{
	## Writes to standard output, with no newline.
	write! : Str => {}
}
