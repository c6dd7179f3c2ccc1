# The quick path rewrites functions that return many scalars. It is not taken if an option chooses the passes.
# RUN: terrace run %s -O0 --time-passes 2>&1 | FileCheck %s --implicit-check-not infer-borrows
# RUN: terrace run %s --quick --check-each --check-leaks | FileCheck %s
# RUN: terrace run %s --quick --strategy closures=boxed --check-leaks | FileCheck %s
# RUN: terrace build %s -O0 -g -o %t && %t | FileCheck %s
# RUN: terrace run %s -O0 --strategy default --time-passes 2>&1 | grep infer-borrows

# CHECK: (Ok({ depth: 3, flag: True, name: "xxx", ratio: 0.125 }), Err(TooDeep(11)))

descend : U64, (Str -> Str) -> Try({ depth : U8, flag : Bool, name : Str, ratio : F64 }, [TooDeep(U64)])
descend = |depth, extend| {
	if depth > 10 { return Err(TooDeep(depth)) }
	if depth == 0 { return Ok({ depth: 0, flag: False, name: "", ratio: 1.0 }) }
	inner = descend(depth - 1, extend)?
	Ok({ depth: inner.depth + 1, flag: !inner.flag, name: extend(inner.name), ratio: inner.ratio / 2.0 })
}

main! = |args| {
	results = [|n| descend(n, |name| name.concat("x")), |n| descend(n + 8, |name| name)].map(|run| run(args.len() + 3))
	echo!(Str.inspect((results.first() ?? Err(TooDeep(0)), results.last() ?? Err(TooDeep(0)))))
	Ok({})
}
