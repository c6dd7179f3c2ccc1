## A WebAssembly platform. `host.mjs` is its host, and supplies every import.
platform "node"
	requires {
		main! : List(Str) => Try(_, _),
	}
	exposes [Console]
	packages {}
	provides { "node_main": run_main! }
	hosted { "node_write": Console.write! }
	targets: {
		wasm32: { inputs: [app], output: Shared, exports: ["node_main", "__heap_base"] },
	}

import Console

run_main! : List(Str) => I32
run_main! = |arguments| match main!(arguments) {
	Ok(_) => 0
	Err(error) => {
		Console.write!("error: ${Str.inspect(error)}\n")
		1
	}
}
