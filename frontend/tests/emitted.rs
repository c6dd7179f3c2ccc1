//! The shape of the `hl` that later passes start from.

use crate::support::compile_module;
use terrace_frontend::Entry;

#[test]
fn loops_count_and_vars_are_carried() {
    let source = "
Tree(a) := [Leaf, Node(Tree(a), a, Tree(a))]

weights = [1.U64, 2].map(|n| n * 10)

build : U64 -> Tree(U64)
build = |n| {
    var $tree = Leaf
    var $unchanged = 7
    for i in 0..<n {
        for weight in weights {
            $tree = Node($tree, i * weight + $unchanged, Leaf)
        }
    }
    $tree
}

unused = |x| x

main! = |args| Ok(build(args.len()))";
    insta::assert_snapshot!(compile_module("main.roc", source, Entry::Program).unwrap());
}

#[test]
fn defers_slow_value_to_start_up() {
    let source = |limit: u64| {
        format!("count = {{\n var $n = 0.U64\n while $n < {limit} {{ $n = $n + 1 }}\n $n\n}}\nmain! = |_| Ok(count)")
    };
    let globals = |limit| {
        compile_module("main.roc", &source(limit), Entry::Program)
            .unwrap()
            .funcs
            .values()
            .filter(|func| func.is_global)
            .count()
    };
    assert_eq!((globals(1_000), globals(1_000_000_000_000)), (0, 1));
}
