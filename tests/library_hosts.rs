//! A library inside a C host: reentrancy, threads, crashes, and the names in its header.

use crate::support::{Workspace, root};

/// Builds `library` with `flags`, and links each host with it into an executable named after the host.
fn build_hosts(library: &str, flags: &str, hosts: &[&str]) -> Workspace {
    let workspace = Workspace::new(&[&[library], hosts].concat());
    let name = library.split('.').next().unwrap().to_lowercase();
    workspace.run_script(&format!("terrace build {library} {flags} --emit staticlib -o lib.a --header {name}.h")).ok();
    for host in hosts.iter().map(|host| host.trim_end_matches(".c")) {
        workspace.run_script(&format!("cc -rdynamic {host}.c lib.a -lm -o {host}")).ok();
    }
    workspace
}

#[test]
fn exports_are_reentrant_and_thread_safe() {
    let workspace = build_hosts("Calc.roc", "--cpu native", &["reentrant.c", "threads.c"]);
    let output = workspace.run_script("./reentrant").ok();
    let checksums: Vec<_> = output.split_whitespace().skip(1).step_by(2).collect();
    assert_eq!(checksums[0], checksums[1]);
    let expected = "thread 0: 0 of 500 results are wrong\nthread 1: 0 of 500 results are wrong\n";
    assert_eq!(workspace.run_script("./threads").ok(), expected);
}

#[test]
fn threads_share_literals_and_globals() {
    for flags in ["-O1", "-O1 -g --strategy baseline", "-O1 --strategy counts=atomic", "-O0 --strategy layout=roc"] {
        let workspace = build_hosts("Shared.roc", flags, &[]);
        // Helgrind finds a race even if the threads never run at the same time.
        for (is_checked, runner) in [(0, ""), (1, "valgrind --quiet --tool=helgrind --error-exitcode=99")] {
            let source = root().join("tests/boundary/shared_threads.c");
            let script =
                format!("cc -I. -DUNDER_HELGRIND={is_checked} '{}' lib.a -lm && {runner} ./a.out", source.display());
            assert_eq!(
                workspace.run_script(&script).ok(),
                "1 initialisation, 0 live blocks\n0 wrong checksums\n",
                "{flags}"
            );
        }
    }
}

#[test]
fn initialization_survives_crashes_and_nested_calls() {
    let output = build_hosts("startup.mlir", "", &["startup.c"]).run_script("./startup").ok();
    assert_eq!(output, "Division by zero\nerror: the value of @first needs itself\nsecond 6\n");
}

#[test]
fn a_crash_reaches_the_host_and_loses_none_of_its_output() {
    let workspace = build_hosts("Calc.roc", "-O1", &["crash_flush.c", "write_failure.c", "unwind.c"]);
    let rows = "row 0\nrow 1\nrow 2\n";
    let default_message = "Roc application crashed with this message:\n\n\tArithmetic overflowed\n";
    for (arguments, messages) in [
        ("", format!("{default_message}atexit handler ran\n")),
        ("handler", "atexit handler ran\ncrashed: Arithmetic overflowed\n".into()),
    ] {
        let output = workspace.run_script(&format!("rm -f results.txt; ./crash_flush {arguments} 2>&1"));
        assert_eq!((output.status, output.stdout), (Some(1), format!("{rows}{messages}")));
        assert_eq!(workspace.read_file("results.txt"), rows);
    }
    for (arguments, reason) in [("pipe", "Broken pipe"), (">/dev/full", "No space left on device")] {
        let expected = format!("handler got: [error: cannot write to standard output: {reason}]\nhost continues\n");
        assert_eq!(workspace.run_script(&format!("./write_failure {arguments}")).stderr, expected);
    }
    let backtrace = workspace.run_script("./unwind").stderr;
    assert!(backtrace.contains("(main+") && backtrace.contains("__libc_start_main"), "{backtrace}");
}

#[test]
fn a_header_compiles_after_macros_with_its_members_names() {
    let workspace = Workspace::new(&["Tokens.roc"]);
    workspace.write_file("times.mlir", "c.import @set_time(complex: {st_mtime: i64, defined: i1}, stdin: i32) -> {}");
    let includes = ["stdio", "math", "complex", "sys/stat"].map(|name| format!("#include <{name}.h>\n")).concat();
    let body = "int main(void) { return tokens_classify(0).as.EOF_ + EOF + isnan(NAN); }";
    workspace.write_file("host.c", &format!("{includes}#include \"tokens.h\"\n#include \"times.h\"\n{body}\n"));
    let script = "terrace build Tokens.roc -O0 --emit obj --header tokens.h && \
        terrace build times.mlir --emit obj --header times.h && \
        for language in c c++; do cc -x $language -Wall -Wextra -Werror -fsyntax-only host.c || exit; done";
    workspace.run_script(script).ok();
}

#[test]
fn rejects_an_export_that_would_replace_a_runtime_dependency() {
    let workspace = Workspace::new(&["export_free.mlir"]);
    let output = workspace.run_script("terrace build export_free.mlir --emit staticlib");
    assert_eq!(output.status, Some(1));
    assert!(output.stderr.contains("exporting `free`") && output.stderr.contains("export_free.mlir:3:"), "{output:?}");

    let script = "sed -i 's/@free/@keep/' export_free.mlir && terrace build export_free.mlir --emit staticlib -o lib.a \
        && ar x lib.a runtime.o && nm --undefined-only --format=just-symbols runtime.o";
    let reserved: Vec<_> = terrace::runtime::abi::C_LIBRARY_SYMBOLS.split(' ').collect();
    let symbols = workspace.run_script(script).ok();
    let unreserved = symbols.lines().filter(|name| !name.starts_with('_') && !reserved.contains(name));
    assert_eq!(Vec::from_iter(unreserved), Vec::<&str>::new());
}

#[test]
fn variadic_imports_follow_the_c_convention() {
    let workspace = Workspace::new(&["variadic.mlir", "promotions.mlir", "promotions.c"]);
    assert_eq!(workspace.run_script("terrace run variadic.mlir").ok(), "2.500000\n");
    let script = "terrace lower promotions.mlir --to rc -o rc.mlir && terrace build rc.mlir --emit obj --header promotions.h \
        && terrace build rc.mlir --link promotions.c && ./rc";
    assert_eq!(workspace.run_script(script).ok(), "-2 254 1 1.5\n-5000000000 2.25\n");
    for (declarations, expected) in [
        ("c.import @f(a: i32, ..., b: str) -> {}", "the variadic argument `b` is str"),
        ("c.import @f(..., b: i32) -> {}", "needs a parameter before"),
        ("c.import @f(a: i32, ...) -> {}\nc.import @g(a: i64, ...) -> {} as \"f\"", "another function as `f`"),
    ] {
        workspace.write_file("invalid.mlir", declarations);
        let output = workspace.run_script("terrace lower invalid.mlir --to rc");
        assert!(output.status == Some(1) && output.stderr.contains(expected), "{output:?}");
    }
}
