app [main!] { pf: platform "main.roc" }

import pf.Console

main! = |arguments| {
	name = arguments.first() ? |_| Usage("hello NAME")
	Console.write!("Hello from WebAssembly, ${name}!\n")
	Ok({})
}
