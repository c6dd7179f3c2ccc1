//! Properties of emitted code that running it on the host does not show.

use crate::support::{Workspace, root};

#[test]
fn a_large_frame_on_windows_calls_chkstk() {
    let workspace = Workspace::new(&[]);
    let fields: Vec<_> = (0..600).map(|index| format!("f{index}: i64")).collect();
    let record = format!("{{{}}}", fields.join(", "));
    let text = format!(
        "c.import @produce() -> {record}\nc.import @consume(value: {record}) -> {{}}\nc.export @relay() -> {{}}\n\
         hl.func @relay() -> {{}} {{\n%value = c.call @produce() : {record}\n\
         %unit = c.call @consume(%value) : {{}}\nhl.return %unit\n}}"
    );
    workspace.write_file("large.mlir", &text);
    for (environment, expected) in [("msvc", "__chkstk"), ("gnu", "___chkstk_ms")] {
        let script = format!("terrace lower large.mlir -O0 --to asm --target x86_64-pc-windows-{environment}");
        let assembly = workspace.run_script(&script).ok();
        assert!(assembly.contains(expected) && !assembly.contains("inline-asm"), "{environment}");
    }
}

/// The GPU's remainder function is compiled for the host, and compared with the C library's.
#[test]
fn a_remainder_on_a_gpu_is_exact() {
    let workspace = Workspace::new(&["remainder.mlir", "remainder.c"]);
    for (ir_type, c_type) in [("f32", "float"), ("f64", "double")] {
        let script = format!(
            "set -e; sed -i 's/f32/{ir_type}/g' remainder.mlir; terrace lower remainder.mlir --target nvptx64 --to llvm-ir -o gpu.ll
            llvm-extract-22 -S --func=remainder.{ir_type} gpu.ll -o - | sed '/^target/d; s/@remainder.f../@gpu_remainder/' >host.ll
            clang-22 -w -DFLOAT={c_type} host.ll remainder.c -lm -o compare; ./compare"
        );
        assert_eq!(workspace.run_script(&script).ok(), "0 mismatches\n");
    }
    for target in ["nvptx64", "amdgcn", "r600"] {
        let script = format!(
            "terrace lower {} --target {target} --to asm",
            root().join("tests/boundary/remainder.mlir").display()
        );
        workspace.run_script(&script).ok();
    }
}

#[test]
fn a_scalar_that_spans_a_cell_head_may_alias_the_body() {
    let workspace = Workspace::new(&["wide_cell.roc"]);
    assert_eq!(workspace.run_script("terrace run wide_cell.roc").ok(), "24.0\n");
    let text = workspace.run_script("terrace lower wide_cell.roc --to mlir").ok();
    let find_alias =
        |pattern: &str| text.lines().find(|line| line.contains(pattern)).unwrap().split(' ').next().unwrap();
    let head_tag = find_alias(&format!("access_type = {},", find_alias("id = \"CellHead\"")));
    let wide_accesses: Vec<_> = text.lines().filter(|line| line.contains("tbaa = ") && line.contains("i128")).collect();
    assert!(!wide_accesses.is_empty());
    assert!(wide_accesses.iter().all(|line| !line.contains(&format!("[{head_tag}]"))), "{wide_accesses:#?}");
}

#[test]
fn llvm_lint_finds_no_misaligned_access() {
    let source = root().join("bench/kernels/paths/main.roc");
    let script = format!("terrace lower {} --to llvm-ir | opt-22 -passes=lint -disable-output", source.display());
    let output = Workspace::new(&[]).run_script(&script);
    assert!(output.status == Some(0) && !output.stderr.contains("misaligned"), "{output:?}");
}

#[test]
fn routines_agree_with_the_interpreter_on_invalid_utf8() {
    let workspace = Workspace::new(&["invalid_utf8.mlir"]);
    for mode in ["-O0", "--interpret=hl"] {
        assert_eq!(workspace.run_script(&format!("terrace run {mode} invalid_utf8.mlir -- éabc")).ok(), "4");
    }
}

#[test]
fn inlining_one_callee_into_one_caller_has_a_budget() {
    let workspace = Workspace::new(&[]);
    let [few_copies, many_copies] = [2, 1000].map(|call_count| {
        let hash = "hash = |x| {\n a = x.bitwise_xor(x // 1000).times_wrap(123456789.U64)\n\
            b = a.bitwise_xor(a // 77).plus_wrap(a // 9)\n b.bitwise_xor(b // 55).plus_wrap(b // 11)\n}";
        let calls = "$x = hash($x)\n".repeat(call_count);
        let main = format!("main! = |args| {{\nvar $x = args.len()\n{calls}echo!($x.to_str())\nOk({{}})\n}}");
        workspace.write_file("main.roc", &format!("{hash}\n{main}\n"));
        workspace.run_script("terrace lower main.roc --to asm --target x86_64").ok().matches("123456789").count()
    });
    assert_eq!(few_copies, 2);
    assert!(many_copies < 500, "{many_copies}");
}
