//! Executables fail well: with their output, a message and a status, never a signal.

use crate::support::{ProcessOutput, command, run};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;
use terrace::Session;
use terrace::dialects::{OpDef, Shape};
use terrace::lowering::Toolkit;
use terrace::lowering::mlir::Memory;

const PROGRAM: &str = r#"
Chain := [End, Link(Chain)]

depth : U64 -> U64
depth = |n| if n == 0 0 else depth(n - 1).times_wrap(3).bitwise_xor(n)

grow : Chain -> Chain
grow = |chain| grow(Link(chain))

main! = |args| {
	echo!("started\n")
	n = args.len()
	match args.first() ?? "" {
		"deep" => echo!((depth(n * 3_000_000) > 0) |> Str.inspect)
		"endless" => echo!(depth(U64.highest - n).to_str())
		"cells" => echo!(if grow(End) |> is_end "end" else "link")
		"list" => echo!(Str.inspect(List.repeat(n, n * 100_000_000_000_000_000)))
		"crash" => crash "with ${n.to_str()} argument"
		"overflow" => echo!((U64.highest + n).to_str())
		"expect" => {
			expect n == 0
			echo!("went on\n")
		}
		"chatter" => {
			while n > 0 {
				echo!("more\n")
			}
		}
		other => echo!(other)
	}
	Ok({})
}

is_end : Chain -> Bool
is_end = |chain| match chain {
	End => True
	Link(_) => False
}
"#;

fn build(directory: &TempDir, options: &[&str]) -> PathBuf {
    let (source, executable) = (directory.path().join("main.roc"), directory.path().join("main"));
    std::fs::write(&source, PROGRAM).unwrap();
    run(command(["build", "-O0", "--expects=keep", "-o"]).arg(&executable).arg(source).args(options)).ok();
    executable
}

/// Runs a shell script in which `$0` is the executable, with standard error merged into standard output.
fn run_script(executable: &Path, script: &str) -> (Option<i32>, String) {
    let script = format!("exec 2>&1; {script}");
    let ProcessOutput { status, stdout, .. } = run(Command::new("sh").args(["-c", &script]).arg(executable));
    (status, stdout)
}

#[test]
fn each_fatal_error_has_its_message_and_status() {
    const OVERFLOW: &str = "started\nerror: stack overflow (TERRACE_STACK_MB sets the stack's size)\n";
    const NO_MEMORY: &str = "started\nerror: out of memory\n";
    let crash = |message| format!("started\nRoc application crashed with this message:\n\n\t{message}\n");
    let cases = [
        ("$0 deep", 0, "started\nTrue"),
        ("TERRACE_STACK_MB=1 $0 deep", 1, OVERFLOW),
        ("TERRACE_STACK_MB=8 $0 endless", 1, OVERFLOW),
        ("TERRACE_STACK_MB=much $0", 1, "error: TERRACE_STACK_MB must be a positive integer\n"),
        ("ulimit -v 2000000; $0 hello", 0, "started\nhello"),
        ("ulimit -v 200000; $0 cells", 1, NO_MEMORY),
        ("$0 list", 1, NO_MEMORY),
        ("$0 crash", 1, &crash("with 1 argument")),
        ("$0 overflow", 1, &crash("Arithmetic overflowed")),
        ("$0 expect", 1, "started\nExpect failed: expect failed\nwent on\n"),
        ("$0 \"$(printf 'a\\377')\"", 0, "started\na\u{fffd}"),
        ("$0 >/dev/full", 1, "error: cannot write to standard output: No space left on device\n"),
    ];
    let directory = tempfile::tempdir().unwrap();
    for allocator in ["allocator=pool", "allocator=malloc"] {
        let executable = build(&directory, &["--strategy", allocator]);
        for (script, status, text) in cases {
            assert_eq!(run_script(&executable, script), (Some(status), text.into()), "{script} with {allocator}");
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let directory = tempfile::tempdir().unwrap();
    let mut chatter = Command::new(build(&directory, &[]));
    let mut child = chatter.arg("chatter").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(141), Vec::new()));
}

#[test]
fn a_crash_matches_the_interpreter_and_writes_heap_statistics() {
    let directory = tempfile::tempdir().unwrap();
    let (source, counts) = (directory.path().join("main.roc"), directory.path().join("counts.json"));
    std::fs::write(&source, PROGRAM).unwrap();
    for argument in ["crash", "overflow", "expect"] {
        let [native, interpreted] = ["-O0", "--interpret=rc"].map(|how| {
            let output = run(command(["run", how, "--counts"]).args([&counts, &source]).args(["--", argument]));
            let written = std::fs::read_to_string(&counts).unwrap();
            std::fs::remove_file(&counts).unwrap();
            (output, written)
        });
        assert_eq!(native.0.status, Some(1));
        assert_eq!(native, interpreted);
    }
}

/// Stands in for taking four thousand million references.
static SET_COUNT: OpDef = OpDef::new("test.set_count", "Overwrites the count of a box.")
    .syntax("%box, %count")
    .operands(&[Shape::Any.read(), Shape::AnyInt.read()]);

#[test]
fn a_refcount_overflow_is_an_error() {
    const PROGRAM: &str = "
        hl.func @main(%args: list<str>) -> i32 {
          %box = hl.tag Box(%args) : box<list<str>>
          %highest = arith.constant -1 : i32
          test.set_count %box, %highest
          %both = list.of(%box, %box) : list<box<list<str>>>
          %length = list.len %both
          %last = list.get %both[%length] : box<list<str>>
          test.set_count %last, %highest
          hl.return %highest
        }";
    let mut toolkit = Toolkit::default();
    toolkit.add_op(&SET_COUNT, |e, op| {
        let [cell, count] = e.operands(op);
        e.store(cell, 0, count, Memory::CellHead);
        Vec::new()
    });
    let directory = tempfile::tempdir().unwrap();
    for counts in toolkit.axes.iter().filter(|axis| axis.name == "counts").flat_map(|axis| &axis.choices) {
        let (mut session, executable) = (Session::new(toolkit.clone()), directory.path().join(counts.name));
        session.choose(&format!("baseline,counts={}", counts.name)).unwrap();
        let file = session.sources.add("wrap.mlir", PROGRAM);
        let program = session.parse(file).unwrap();
        std::fs::write(&executable, session.build(program).unwrap()).unwrap();
        let expected = (Some(1), "error: too many references to one value\n".into());
        // Another test's child may have inherited this file while it was open, which would stop it from running.
        assert_eq!(run_script(&executable, "cp $0 $0.exe; chmod +x $0.exe; $0.exe"), expected, "{}", counts.name);
    }
}
