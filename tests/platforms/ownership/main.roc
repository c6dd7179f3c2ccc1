platform "ownership"
	requires {
		[Model : model] for program : { init : () -> model, step : model, Str -> model, view : model -> Str },
	}
	exposes [Host]
	packages { roc: "0.2.0" }
	provides {
		"app_init": init,
		"app_step": step,
		"app_view": view,
		"app_relay_model": relay_model!,
		"app_join": join,
		"app_drop_prefix": drop_prefix,
		"app_repeat": repeat,
		"app_share_bytes": share_bytes!,
		"app_use_resource": use_resource!,
		"app_create_greeter": create_greeter,
		"app_apply_twice": apply_twice,
		"app_free_chain": free_chain,
		"app_relay_nested": relay_nested,
		"app_divide": divide,
		"app_settings": settings,
	}
	hosted {
		"host_open": Host.open!,
		"host_read": Host.read!,
		"host_is_open": Host.is_open!,
		"host_keep_bytes": Host.keep_bytes!,
		"host_identity": Host.identity!,
	}
	targets: {
		inputs_dir: "targets/",
		arm64mac: { inputs: ["libhost.a", app] },
		x64musl: { inputs: ["rcrt1.o", "libhost.a", app, "libc.a"] },
	}

import Host

init : () -> Box(Model)
init = || Box.box((program.init)())

step : Box(Model), Str -> Box(Model)
step = |boxed, line| Box.box((program.step)(Box.unbox(boxed), line))

view : Box(Model) -> Str
view = |boxed| (program.view)(Box.unbox(boxed))

relay_model! : Box(Model) => Box(Model)
relay_model! = |boxed| Box.box(Box.unbox(Host.identity!(Box.box((Box.unbox(boxed), 1.U8)))).0)

join : List(Str) -> Str
join = |words| Str.join_with(words, "+")

drop_prefix : Str -> Str
drop_prefix = |text| text.drop_prefix("xx")

repeat : U64 -> Str
repeat = |count| Str.repeat("ab", count)

## The host keeps the list, so changing it afterwards must copy it.
share_bytes! : List(U8) => List(U8)
share_bytes! = |bytes| {
	own = bytes.set(0, 1) ?? []
	Host.keep_bytes!(own)
	own.set(0, 2) ?? []
}

use_resource! : () => U64
use_resource! = || {
	files = List.repeat({ file: Host.open!() }, 2)
	var $total = 0
	for { file } in files {
		$total = $total + Host.read!(file)
	}
	if Host.is_open!() 0 else $total
}

create_greeter : Str -> Box((U8, Str -> Str))
create_greeter = |greeting| Box.box(|count, name| "${greeting} ${Str.repeat(name, count.to_u64())}")

apply_twice : Box((U8, Str -> Str)), Str -> Str
apply_twice = |boxed, text| {
	function = Box.unbox(boxed)
	function(1, function(2, text))
}

Tree := [Leaf, Node(Tree, Tree)]

## Freeing the left spine goes deeper than recursion may.
free_chain : U64 -> U64
free_chain = |length| {
	var $tree = Tree.Leaf
	for _ in 0..<length {
		$tree = Tree.Node($tree, Tree.Leaf)
	}
	match $tree {
		Leaf => 0
		Node(_, _) => length
	}
}

## Each variant but `End` is another way for a type to contain itself.
Nested := [Boxed(Box(Nested)), Direct(Nested), End, Listed(List(Nested))]

relay_nested : Nested -> Nested
relay_nested = |nested| Nested.Direct(nested)

divide : I64, I64 -> I64
divide = |dividend, divisor| {
	dbg dividend
	dividend // divisor
}

settings : { limit : Box(U16), names : List(Str), title : Str }
settings = { limit: Box.box(500), names: ["a", Str.repeat("b", 30)], title: "short" }
