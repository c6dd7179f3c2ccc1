## A platform with files and the standard streams. `host.rs` is its host.
platform "files"
	requires {
		main! : List(Str) => Try({}, [Exit(I32), ..]),
	}
	exposes [Io]
	packages {}
	provides { "files_main": run_main! }
	hosted {
		"files_read_file": Io.read_file!,
		"files_write_file": Io.write_file!,
		"files_read_line": Io.read_line!,
		"files_print_line": Io.print_line!,
	}

import Io

run_main! : List(Str) => I32
run_main! = |arguments| match main!(arguments) {
	Ok({}) => 0
	Err(Exit(status)) => status
	Err(other) => {
		Io.print_line!("error: ${Str.inspect(other)}")
		1
	}
}
