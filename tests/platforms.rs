//! Apps on Roc platforms. The hosts are in `platforms/` and `examples/platforms/`.

use crate::support::{Workspace, read, root};
use std::fmt::Write;

const PRESETS: [&str; 2] = ["default", "baseline"];
const FREESTANDING: &str = "-DFREESTANDING -ffreestanding -fno-stack-protector -O1 -c host.c";

/// A workspace with a copy of the repository's `directory`. Its scripts stop at an error, and can build other runtimes.
struct Project(Workspace);

impl Project {
    fn new(directory: &str) -> Self {
        let project = Self(Workspace::new(&[]));
        project.run(&format!("cp -r '{0}'/{directory}/. '{0}'/tests/platforms/{{host.h,run.mjs}} .", root().display()));
        project
    }

    fn run_unchecked(&self, script: &str) -> crate::support::ProcessOutput {
        // scripts/setup-cross may have put a compiler here.
        let rustc = "rustc=~/.cache/terrace/rust/bin/rustc; [ ! -e $rustc ] || export RUSTC=$rustc";
        self.0
            .run_script(&format!("set -e; {rustc}; export XDG_CACHE_HOME='{}'\n{script}", env!("CARGO_TARGET_TMPDIR")))
    }

    #[track_caller]
    fn run(&self, script: &str) -> String {
        let ran = self.run_unchecked(script);
        assert_eq!(ran.status, Some(0), "{script}\n{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }
}

/// The platform that passes each type of `Shapes.roc` in both directions, with this `targets` section.
fn create_shapes_project(targets: &str) -> Project {
    let (project, module) = (Project::new("tests/platforms/shapes"), read("tests/platforms/shapes/Shapes.roc"));
    let names = module.lines().filter_map(|line| Some(line.strip_prefix("\tShape")?.split_once(' ')?.0));
    let [mut provides, mut hosted, mut definitions, mut calls] = [const { String::new() }; 4];
    for name in names {
        let (ty, lower) = (format!("Shapes.Shape{name}"), name.to_lowercase());
        _ = write!(provides, "\"relay_{name}\": relay_{lower}!, \"describe_{name}\": describe_{lower}, ");
        _ = write!(hosted, "\"inspect_{name}\": inspect_{lower}!, ");
        _ = writeln!(
            definitions,
            "inspect_{lower}! : {ty}, I8 => {ty}
            relay_{lower}! : U8, {{}}, {ty}, F64 => {ty}
            relay_{lower}! = |before, _, value, after| inspect_{lower}!(value, if before == 7 and after == 0.5 {{ -2 }} else 0)
            describe_{lower} : {ty} -> Str
            describe_{lower} = |value| Str.inspect(value)"
        );
        _ = write!(calls, "test_{name}();");
    }
    let constants = "page_size = 0x10000\nmemory_size = 512 * page_size";
    let header = format!("requires {{}} exposes [] packages {{}} provides {{ {provides} }} hosted {{ {hosted} }}");
    project.0.write_file(
        "main.roc",
        &format!("platform \"\" {header} targets: {{ {targets} }}\nimport Shapes\n{definitions}\n{constants}"),
    );
    // With 257 tags, the discriminant has two bytes.
    let tags: Vec<_> = (0..256).map(|index| format!("T{index}")).collect();
    project.0.write_file("Large.roc", &format!("Large := [{}, Z(U8)]", tags.join(", ")));
    project.0.write_file("app.roc", "app [] { pf: platform \"main.roc\" }");
    project.0.write_file("host.c", &format!("#define TEST_ALL_SHAPES {calls}\n{}", project.0.read_file("host.c")));
    project
}

#[track_caller]
fn assert_shapes_cross(targets: &str, build_host: &str, options: &str, run_app: &str) -> Project {
    let project = create_shapes_project(targets);
    project.run(build_host);
    for preset in PRESETS {
        let output = project.run(&format!("terrace build app.roc -o app -O1 --strategy {preset} {options}; {run_app}"));
        assert_eq!(output, read("tests/platforms/shapes/expected"), "{preset}");
    }
    project
}

#[test]
fn shapes_cross_to_glibc_host() {
    assert_shapes_cross("", "cc -O1 -c host.c", "--link host.o --verify-each", "valgrind -q --error-exitcode=9 ./app");
}

#[test]
fn shapes_cross_to_aarch64_host() {
    if cfg!(target_arch = "x86_64") {
        let run_app = "qemu-aarch64 -L /usr/aarch64-linux-gnu ./app";
        assert_shapes_cross("", "aarch64-linux-gnu-gcc -O1 -c host.c", "--link host.o --target arm64glibc", run_app);
    }
}

#[test]
fn shapes_cross_to_wasm32_host() {
    let targets = "wasm32: { inputs: [\"host.o\", app], stack_size: page_size, minimum_memory: memory_size }";
    let build_host =
        format!("mkdir -p targets/wasm32; clang-22 --target=wasm32 -msimd128 {FREESTANDING} -o targets/wasm32/host.o");
    let project = assert_shapes_cross(targets, &build_host, "--features +simd128", "node run.mjs app");
    let output =
        project.run("terrace build app.roc -o app -O0 --strategy layout=roc --features +simd128; node run.mjs app");
    assert_eq!(output, read("tests/platforms/shapes/expected"));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn links_without_c_library_from_stored_text() {
    let project = create_shapes_project("x64v1elf: { inputs: [\"host.o\", app] }");
    let script = format!(
        "mkdir -p targets/x64v1elf; cc -fPIE {FREESTANDING} -o targets/x64v1elf/host.o; terrace run -O0 app.roc
        terrace lower app.roc --to rc > app.mlir; terrace build app.mlir -O0 --link targets/x64v1elf/host.o --link -nostdlib --link -static-pie; ./app"
    );
    assert_eq!(project.run(&script), read("tests/platforms/shapes/expected").repeat(2));
}

const OWNERSHIP_OUTPUT: &str = "dbg: 7\ncrashed: Division by zero\nstatus 3\n";

#[test]
fn host_and_app_share_values() {
    let project = Project::new("tests/platforms/ownership");
    project.run("cc -O1 -DITERATION_COUNT=50000 -c host.c");
    for (strategy, variable) in
        [("default", ""), ("baseline", "ALLOWS_COPY=1"), ("closures=boxed,layout=packed", ""), ("layout=roc", "")]
    {
        let script = format!(
            "{variable} terrace run app.roc -O1 --strategy {strategy} --verify-each --link host.o || echo status $?"
        );
        assert_eq!(project.run(&script), OWNERSHIP_OUTPUT, "{strategy}");
    }
}

#[test]
fn object_needs_only_host_and_memory_functions() {
    let project = Project::new("tests/platforms/ownership");
    let symbols = project.run("terrace build app.roc -O0 --emit obj; nm --extern-only app.o");
    for line in symbols.lines() {
        let (kind, name) = line[17..].split_once(' ').unwrap();
        let prefixes: &[_] = if kind == "U" { &["host_", "roc_", "mem"] } else { &["app_"] };
        assert!(prefixes.iter().any(|prefix| name.starts_with(prefix)), "{line}");
    }
    assert!(symbols.contains("T app_step") && symbols.contains("U roc_alloc"), "{symbols}");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn links_inputs_of_platform() {
    let project = Project::new("tests/platforms/ownership");
    let error = project.run_unchecked("terrace build app.roc").stderr;
    assert!(error.contains("targets/x64musl/rcrt1.o does not exist") && error.contains("--link"), "{error}");
    let error = project.run_unchecked("terrace build app.roc --target x64glibc").stderr;
    assert!(error.contains("lists no inputs for x64glibc, only for arm64mac, x64musl"), "{error}");
    let script = "mkdir -p targets/x64musl; cp /usr/lib/x86_64-linux-musl/{rcrt1.o,libc.a} targets/x64musl
        cc -O1 -fPIC -DITERATION_COUNT=1000 -nostdinc -I/usr/include/x86_64-linux-musl -c host.c; ar rc targets/x64musl/libhost.a host.o
        terrace build app.roc -O0; ./app || echo status $?
        sed -i 's/inputs: .\"rcrt1.*/inputs: [\"libhost.a\", app], output: KIND },/' main.roc; cp main.roc template
        for kind in Archive Shared; do sed s/KIND/$kind/ template > main.roc; terrace build app.roc -O0; done
        for library in app.a ./app.so; do cc $library -o linked; ./linked || echo status $?; done";
    assert_eq!(project.run(script), OWNERSHIP_OUTPUT.repeat(3));
    let error = project.run_unchecked("terrace build app.roc -o targets/x64musl/libhost.a").stderr;
    assert!(error.contains("would overwrite the input"), "{error}");
}

#[test]
fn commands_work_on_app_with_rust_host() {
    let project = Project::new("examples/platforms/files");
    let script = "rustc --edition 2024 --crate-type staticlib host.rs; terrace check append.roc; terrace check main.roc
        terrace build append.roc --link libhost.a; printf 'a\\nb\\n' | ./append notes
        seq 3 | terrace run append.roc -O0 --link libhost.a --counts counts.json -- notes; cat notes
        terrace explore append.roc -o page.html; ./append missing/notes < /dev/null || echo status $?
        terrace compare append.roc --vary reuse --runs 1 --link libhost.a --json results.json -- /dev/null > table 2> log";
    let expected = "notes has 2 lines\nnotes has 5 lines\n1. a\n2. b\n3. 1\n4. 2\n5. 3\n\
                    error: IoErr(\"No such file or directory (os error 2)\")\nstatus 1\n";
    assert_eq!(project.run(script), expected);
    let counts: serde_json::Value = serde_json::from_str(&project.0.read_file("counts.json")).unwrap();
    assert!(
        counts["allocations"].as_u64() > Some(0) && counts["leaked"] == 0 && counts["crashed"] == false,
        "{counts}"
    );
    assert_eq!(Project::new("tests/platforms/ownership").run("terrace test app.roc"), "1 passed, 0 failed\n");
}

#[test]
fn benchmarks_run_under_node() {
    let project = Project::new("examples/platforms/node");
    assert_eq!(
        project.run("terrace build hello.roc; node host.mjs hello.wasm World"),
        "Hello from WebAssembly, World!\n"
    );
    for directory in crate::support::files("bench", "").into_iter().filter(|path| path.join("main.roc").exists()) {
        let header =
            "app [main!] { pf: platform \"main.roc\" }\nimport pf.Console\necho! = |text| Console.write!(text)";
        project.0.write_file("app.roc", &format!("{header}\n{}", read(directory.join("main.roc"))));
        let output = project
            .run(&format!("terrace build app.roc -O0; node host.mjs app.wasm {}", read(directory.join("args-small"))));
        assert_eq!(output, read(directory.join("expected-small")), "{}", directory.display());
    }
}
