## Appends the lines of standard input to a file, numbering them on from its last.
app [main!] { pf: platform "main.roc" }

import pf.Io

main! = |arguments| {
	path = arguments.first() ? |_| Usage("append FILE")
	var $text = Io.read_file!(path) ?? ""
	var $line_count = $text.split_on("\n").len() - 1
	while True {
		match Io.read_line!() {
			Ok(line) => {
				$line_count = $line_count + 1
				$text = "${$text}${$line_count.to_str()}. ${line}\n"
			}
			Err(EndOfInput) => break
		}
	}
	Io.write_file!(path, $text)?
	Io.print_line!("${path} has ${$line_count.to_str()} lines")
	Ok({})
}
