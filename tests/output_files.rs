//! No output replaces an input or another output, and a command replaces all of its outputs or none.

use crate::support::Workspace;

fn create_workspace() -> Workspace {
    let workspace = Workspace::new(&["words.roc", "Calc.roc", "order.mlir"]);
    let script = "echo data >words; echo 'int unused;' >x.c; echo old >a; echo old >libx.a; ln -s a link; mkdir dumps; \
        cp order.mlir dumps/00-hl.mlir; cp order.mlir $'\\xff.mlir'; echo 'reuse = \"off\"' >strategy.toml";
    workspace.run_script(script).ok();
    workspace
}

const LIST_CHECKSUMS: &str = "find . -type f -exec cksum {} + | sort";

#[test]
fn a_rejected_or_failed_command_changes_no_file() {
    const INPUT: &str = "would overwrite the input";
    const OUTPUT: &str = "another output of this command has the same path";
    let workspace = create_workspace();
    let checksums = workspace.run_script(LIST_CHECKSUMS).ok();
    for (arguments, expected) in [
        ("build words.roc", INPUT),
        ("lower words.roc --to hl -o ./words", INPUT),
        ("run words.roc --counts words", INPUT),
        ("explore words.roc -o words", INPUT),
        ("compare words.roc --runs 1 -O0 --no-counts --json words", INPUT),
        ("compare order.mlir --flag=--link=x.c --csv x.c", INPUT),
        ("opt order.mlir --strategy strategy.toml -o strategy.toml", INPUT),
        ("opt - -o order.mlir <order.mlir", INPUT),
        ("reduce order.mlir --test 'sh a' -o link", INPUT),
        ("build order.mlir --link x.c -o x.c", INPUT),
        ("build order.mlir --link -L. --link -lx -o libx.a", INPUT),
        ("build $'\\xff.mlir' -o $'\\xff.mlir'", INPUT),
        ("build order.mlir --debug-stage hl -o dumps/00 --header dumps/00.hl.mlir", OUTPUT),
        ("run dumps/00-hl.mlir --dump-dir dumps", INPUT),
        ("lower order.mlir --to rc --dump-dir dumps -o dumps/01-hl.mlir", OUTPUT),
        ("build Calc.roc --emit staticlib -o a --header ./a", OUTPUT),
        ("build Calc.roc --emit staticlib -o a --header link", OUTPUT),
        ("build Calc.roc --emit staticlib -o new --header dumps/../new", OUTPUT),
        ("compare order.mlir --json a --csv ./a", OUTPUT),
        ("build Calc.roc --emit staticlib -o a --header missing/calc.h", "there is no directory missing"),
        ("build Calc.roc --emit staticlib -o a --header dumps", "is a directory"),
        ("build Calc.roc -O0 --emit staticlib -o a --header /dev/full", "cannot write /dev/full"),
        ("build order.mlir -O0 --debug-stage hl --header a --link -lmissing", "failed to link"),
    ] {
        let output = workspace.run_script(&format!("terrace {arguments}"));
        assert!(output.status == Some(1) && output.stderr.contains(expected), "{arguments}: {output:?}");
        assert_eq!(workspace.run_script(LIST_CHECKSUMS).ok(), checksums, "{arguments}");
    }
    // The header fits under this file size limit, and the assembly does not.
    let script = "trap '' XFSZ; ulimit -f 4; terrace build Calc.roc -O0 --emit asm -o a --header words";
    assert!(workspace.run_script(script).stderr.contains("cannot write a"));
    assert_eq!(workspace.run_script(LIST_CHECKSUMS).ok(), checksums);
}

#[test]
fn a_redirected_stream_is_appended_to() {
    let workspace = create_workspace();
    for redirection in ["/dev/stdout >>log", "log >>log", "/dev/stderr >>log 2>&1", "/dev/fd/3 >>log 3>>log"] {
        workspace.run_script(&format!("echo earlier >log; terrace run -O0 words.roc --counts {redirection}")).ok();
        assert!(workspace.read_file("log").starts_with("earlier\ndata\n{"), "{redirection}");
    }
}

#[test]
fn an_output_is_written_through_a_symbolic_link() {
    let script = "ln -s new dangling; terrace lower order.mlir --to hl -o dangling && test -L dangling && test -s new";
    create_workspace().run_script(script).ok();
}

#[test]
fn a_full_standard_error_does_not_change_the_status() {
    let workspace = create_workspace();
    assert_eq!(workspace.run_script("terrace run missing.roc 2>/dev/full").status, Some(1));
    assert_eq!(workspace.run_script("terrace compare words.roc -O0 --runs 1 --no-counts 2>/dev/full").status, Some(0));
}

#[test]
fn the_c_compiler_may_have_arguments_and_its_warnings_are_shown() {
    let workspace = create_workspace();
    workspace.write_file("x.c", "#warning MESSAGE_TEXT\n#ifndef DEFINED\n#error\n#endif\n");
    let output = workspace.run_script("CC='cc -DDEFINED' terrace build -O0 order.mlir --link x.c && ./order");
    assert!(output.stderr.contains("MESSAGE_TEXT"), "{output:?}");
    assert_eq!(output.ok(), "A\nB\n");
}
