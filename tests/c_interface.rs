//! The C boundary: its declarations against clang's, and C and Rust programs on both sides of it.

use crate::support::{root, run, terrace};
use crate::targets::{Machine, PROCESSORS};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use terrace::analysis::c_abi::{CLayout, Catalogue};
use terrace::dialects::{CType, Module, Registry, Sources, text};

/// Each is tried alone, and as the last argument when the registers are nearly and wholly used up.
const TYPES: &[&str] = &[
    "i1",
    "i8",
    "ui8",
    "i16",
    "ui16",
    "i32",
    "ui32",
    "i64",
    "f32",
    "f64",
    "i128",
    "ui128",
    "dec",
    "ptr<i32>",
    "str",
    "list<i32>",
    "{a: i1}",
    "{a: i8, b: i8, c: i8}",
    "{a: i32, b: i16}",
    "{a: i64, b: i8}",
    "{a: i32, b: i32, c: i32}",
    "{a: f32}",
    "{a: f32, b: f32}",
    "{a: f32, b: f32, c: f32}",
    "{a: f64, b: f64}",
    "{a: f32, b: f64}",
    "{a: f64, b: f64, c: f64, d: f64}",
    "{a: f32, b: f32, c: f32, d: f32, e: f32}",
    "{a: f32, b: i32}",
    "{a: f32, b: i1}",
    "{a: i8, b: f64}",
    "{a: f64, b: ptr<i8>}",
    "{a: ptr<i8>}",
    "{a: {b: ptr<i8>}, c: ptr<ptr<f64>>}",
    "{a: ptr<{}>, b: i64}",
    "{a: {b: {c: f32}, d: {}}, e: {f: f32, g: i16}}",
    "{a: dec}",
    "{a: i8, b: i128}",
    "{a: i64, b: i64, c: i64}",
    "{a: str, b: list<i32>, c: f64}",
    "[A, B, C]",
    "[None, Some(f32)]",
    "[Err(ui8), Ok(f64)]",
    "[A(f32, f32, f32), B(f32)]",
    "[A(i16), B(ptr<i8>), C({})]",
    "[Err(str), Ok(dec, i8)]",
];

fn generate_type(rng: &mut fastrand::Rng, depth: usize) -> String {
    let some =
        |rng: &mut fastrand::Rng| (0..rng.usize(1..4)).map(|_| generate_type(rng, depth - 1)).collect::<Vec<_>>();
    match rng.usize(..if depth == 0 { 1 } else { 5 }) {
        0 => rng
            .choice(TYPES[..16].iter().chain(&["f32", "f32", "f64", "i8", "i16"]).collect::<Vec<_>>())
            .unwrap()
            .to_string(),
        1 => format!("[A({}), B, C({})]", generate_type(rng, depth - 1), some(rng).join(", ")),
        _ => format!("tuple<{}>", some(rng).join(", ")),
    }
}

/// The parameters and the result of each prototype.
fn generate_prototypes(random: usize) -> Vec<(Vec<String>, String)> {
    let crowded =
        |ty: &'static str, integers, floats| [vec!["i64"; integers], vec!["f64"; floats], vec![ty, "i8", ty]].concat();
    let listed =
        TYPES.iter().flat_map(|&ty| [vec![ty], crowded(ty, 5, 7), crowded(ty, 7, 8)].map(|params| (params, ty)));
    let listed = listed.map(|(params, ty)| (params.into_iter().map(String::from).collect(), ty.into()));
    let rng = &mut fastrand::Rng::with_seed(1);
    let of_any_depth = |rng: &mut fastrand::Rng| {
        let depth = rng.usize(..3);
        generate_type(rng, depth)
    };
    let random = (0..random).map(|_| ((0..rng.usize(..12)).map(|_| of_any_depth(rng)).collect(), of_any_depth(rng)));
    listed.chain(random).collect()
}

/// A module in which the export `there_N` hands its arguments to the import `back_N`, and returns what that does.
fn generate_relay_module(prototypes: &[(Vec<String>, String)]) -> String {
    let signless = |ty: &str| ty.replace("ui", "i").replace("dec", "i128");
    let mut text = String::from("c.library @relay\n");
    for (n, (params, result)) in prototypes.iter().enumerate() {
        let each = |show: &dyn Fn(usize, &str) -> String| {
            params.iter().enumerate().map(|(at, ty)| show(at, ty)).collect::<Vec<_>>().join(", ")
        };
        let (prototype, ty) = (format!("({}) -> {result}", each(&|at, ty| format!("p{at}: {ty}"))), signless(result));
        writeln!(text, "c.import @back_{n}{prototype}\nc.export @there_{n}{prototype}").unwrap();
        writeln!(text, "hl.func @there_{n}({}) -> {ty} {{", each(&|at, ty| format!("%p{at}: {}", signless(ty))))
            .unwrap();
        writeln!(text, "%r = c.call @back_{n}({}) : {ty}\nhl.return %r\n}}", each(&|at, _| format!("%p{at}"))).unwrap();
    }
    text
}

fn parse(source: String) -> Module {
    let mut sources = Sources::default();
    let file = sources.add("relay.mlir", source);
    text::parse(&sources, file, &Registry::default()).unwrap()
}

/// The declaration of each import in LLVM IR, without what has no effect on the convention.
fn extract_declarations(ir: &str) -> Vec<String> {
    let structs: Vec<_> = ir.lines().filter_map(|line| line.split_once(" = type ")).collect();
    let normalize = |line: &str| {
        let (result, rest) = line["declare ".len()..].split_once('@').unwrap();
        let mut result = result.to_owned();
        while let Some((name, body)) = structs.iter().find(|(name, _)| result.split([' ', ',']).any(|it| it == *name)) {
            result = result
                .replace(&format!("{name} "), &format!("{body} "))
                .replace(&format!("{name},"), &format!("{body},"));
        }
        let (name, params) = rest[..rest.rfind(')').unwrap()].split_once('(').unwrap();
        let words =
            result.split([' ', '{', '}', ',']).chain([name]).chain(params.split_inclusive(',').flat_map(|param| {
                // The type in `byval(T)` and `sret(T)` says only how large it is, which the C file asserts.
                let (before, after) = param
                    .split_once('(')
                    .filter(|_| param.starts_with("ptr") || param.starts_with(" ptr"))
                    .unwrap_or((param, ")"));
                before.split([' ', ',']).chain(after.split_once(')').unwrap().1.split([' ', ','])).chain([";"])
            }));
        let ignored = ["", "dso_local", "noundef", "dead_on_unwind", "dead_on_return", "writable"];
        words.filter(|word| !ignored.contains(word)).collect::<Vec<_>>().join(" ")
    };
    let mut all: Vec<_> =
        ir.lines().filter(|it| it.starts_with("declare") && it.contains("@back_")).map(normalize).collect();
    all.sort_by_key(|line| line.split(' ').find(|word| word.starts_with("back_")).map(String::from));
    all
}

fn write(directory: &Path, name: &str, text: &str) -> String {
    std::fs::write(directory.join(name), text).unwrap();
    directory.join(name).display().to_string()
}

#[test]
fn declarations_agree_with_clang() {
    let (directory, prototypes) = (tempfile::tempdir().unwrap(), generate_prototypes(400));
    let imports: String = generate_relay_module(&prototypes)
        .lines()
        .filter(|it| it.starts_with("c.import"))
        .map(|it| it.to_owned() + "\n")
        .collect();
    let (source, module) = (write(directory.path(), "relay.mlir", &imports), parse(imports));
    let mut c = terrace::analysis::c_abi::header(&module);
    writeln!(c, "void *all[] = {{{}}};", (0..prototypes.len()).map(|n| format!("back_{n},")).collect::<String>())
        .unwrap();
    for (ty, name) in &Catalogue::new(&module).types {
        let [narrow, wide] = [4, 8].map(|pointer| CLayout::of(ty, pointer).size);
        writeln!(c, "_Static_assert(sizeof({name}) == (sizeof(void *) == 4 ? {narrow} : {wide}), \"{name}\");")
            .unwrap();
    }
    let c = write(directory.path(), "all.c", &c);
    for target in PROCESSORS {
        let actual = extract_declarations(&terrace(["lower", &source, "--to", "llvm-ir", "--target", target]).ok());
        let flags = ["-ffreestanding", "-S", "-emit-llvm", "-o-", "-target", target, &c];
        let expected = extract_declarations(&run(Command::new("clang-22").args(flags)).ok());
        assert_eq!((actual.len(), expected.len()), (prototypes.len(), prototypes.len()));
        actual.iter().zip(&expected).for_each(|(actual, expected)| assert_eq!(actual, expected, "on {target}"));
    }
}

/// Adds a `STEP(place, value)` for each field of the value at `lvalue`, with values that follow from `seed`.
fn visit(ty: &CType, lvalue: &str, step: &str, seed: &mut u32, c: &mut String) {
    *seed += 1;
    let (kind, value) = match ty {
        CType::Bool => ("", format!("{}", *seed % 2)),
        CType::Int { .. } => {
            ("", format!("(__typeof__({lvalue}))(((terrace_u128)0xF1E2D3C4B5A69788 << 63) / {seed} | 0x8080)"))
        }
        CType::Dec => {
            return visit(&CType::Int { bits: 128, is_signed: true }, &format!("{lvalue}.attos"), step, seed, c);
        }
        CType::Float(_) => ("", format!("{seed}.25")),
        CType::Pointer(_) => ("", format!("(void *)0x7F00000{seed}0")),
        CType::Str => ("_STR", format!("\"{}\"", "text ".repeat(*seed as usize % 9))),
        CType::List(_) => ("_LIST", seed.to_string()),
        CType::Record(fields) => {
            let fields = fields.iter().map(|(name, ty)| (terrace::dialects::c_identifier(name.as_str()), ty));
            return fields.for_each(|(name, ty)| visit(ty, &format!("{lvalue}.{name}"), step, seed, c));
        }
        CType::Union(variants) => {
            let tag = *seed as usize % variants.len();
            let ((name, payload), is_enum) = (&variants[tag], ty.children().iter().all(|child| child.is_void()));
            writeln!(c, "{step}({lvalue}{}, {tag});", if is_enum { "" } else { ".tag" }).unwrap();
            let field = |at| if payload.len() == 1 { String::new() } else { format!("._{at}") };
            return (0..)
                .zip(payload)
                .for_each(|(at, ty)| visit(ty, &format!("{lvalue}.as.{name}{}", field(at)), step, seed, c));
        }
        _ => unreachable!("the table has no {ty}"),
    };
    writeln!(c, "{step}{kind}({lvalue}, {value});").unwrap();
}

/// Calls each export with known values, which its import checks and answers with known values again.
fn generate_relay_host(module: &Module) -> String {
    let (header, catalogue) = (terrace::analysis::c_abi::header(module), Catalogue::new(module));
    let (mut c, mut main) = (header.clone() + include_str!("hosts/relay.h"), String::new());
    for (n, prototype) in module.interface.imports.values().enumerate() {
        let line = header.lines().find(|line| line.contains(&format!("back_{n}("))).unwrap().trim_end_matches(';');
        let (result, params) = line[..line.len() - 1].split_once(&format!("back_{n}(")).unwrap();
        let arguments = |step| {
            let (mut c, seed) = (String::new(), &mut (n as u32));
            prototype.params.iter().for_each(|(name, ty)| visit(ty, name.as_str(), step, seed, &mut c));
            c
        };
        let answer = |step| {
            let mut c = String::new();
            visit(&prototype.result, "r", step, &mut (n as u32), &mut c);
            c
        };
        writeln!(c, "{line} {{\n{}{result}r;\n{}return r;\n}}", arguments("CHECK"), answer("SET")).unwrap();
        let locals = if prototype.params.is_empty() { String::new() } else { params.replace(',', ";") };
        let names: Vec<_> = prototype.params.iter().map(|(name, _)| name.as_str()).collect();
        writeln!(main, "{{\n{locals};\n{}{result}r = there_{n}({});", arguments("SET"), names.join(", ")).unwrap();
        let owner = catalogue.types.get(&prototype.result).map_or("terrace_str", String::as_str);
        let release = if prototype.result.is_refcounted() { format!("{owner}_release(r);") } else { String::new() };
        writeln!(main, "{}{release}\n}}", answer("CHECK")).unwrap();
    }
    c + &format!("void calls(void) {{\n{main}}}\n")
}

/// Builds `source` as a static library with a header, links `host` with it, and runs that.
fn run_c_host(machine: Machine, source: &str, flags: &[&str], host: &str) -> String {
    let directory = tempfile::tempdir().unwrap();
    let stem = Path::new(source).file_stem().unwrap().to_string_lossy().to_lowercase();
    let [library, header, executable] =
        ["a", "h", "host"].map(|extension| directory.path().join(&stem).with_extension(extension));
    let mut build = machine.terrace(["build", source, "--emit", "staticlib", "--verify-each"]);
    assert_eq!(run(build.args(flags).arg("-o").arg(&library).arg("--header").arg(header)).stderr, "");
    let mut compile = machine.c_compiler();
    compile.args(["-Wall", "-Wextra", "-Werror", "-I"]).args([directory.path(), &root().join(host), &library]);
    run(compile.args(["-lm", "-o"]).arg(&executable)).ok();
    run(&mut machine.execute(&executable)).ok()
}

#[test]
fn c_calls_and_is_called_back() {
    let (directory, source) = (tempfile::tempdir().unwrap(), generate_relay_module(&generate_prototypes(25)));
    let host = write(directory.path(), "host.c", &generate_relay_host(&parse(source.clone())));
    let source = write(directory.path(), "relay.mlir", &source);
    for (machine, flags) in
        [(Machine::Host, ["-O1", "--strategy=default"]), (Machine::Aarch64, ["-O0", "--strategy=baseline"])]
    {
        assert_eq!(run_c_host(machine, &source, &flags, &host), "0 wrong, 0 leaked\n");
    }
}

#[test]
fn the_c_example_runs() {
    let expected = "only 7 pears\nno plums\n7 pears, 2 jars of Seville orange marmalade; took 1.35\n0 blocks are live\n\
                    crashed: Arithmetic overflowed\n";
    for machine in [Machine::Host, Machine::Aarch64] {
        assert_eq!(run_c_host(machine, "examples/hosts/Stock.roc", &["-O1"], "examples/hosts/host.c"), expected);
    }
}

#[test]
fn the_rust_example_runs() {
    let directory = tempfile::tempdir().unwrap();
    let library = directory.path().join("libstock.a").display().to_string();
    terrace(["build", "examples/hosts/Stock.roc", "-O1", "--emit", "staticlib", "-o", &library]).ok();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-Dwarnings", "-L."]).arg(root().join("examples/hosts/host.rs"));
    run(rustc.current_dir(&directory)).ok();
    let expected = "30 pears: Only(7)\n1 plums: Unknown\n7 pears, 2 jars of Seville orange marmalade; took 1.35\n";
    assert_eq!(run(&mut Command::new(directory.path().join("host"))).ok(), expected);
}

#[test]
fn a_host_supplies_handlers_and_a_library_keeps_its_globals() {
    let expected = "dbg: \"starting\"\n3 10\ndbg: 7\nexpect failed\nwrite: hello\n1 two 2.5\nclosed with 0 live\n\
                    dbg: \"starting\"\n3\ncrash: Index out of bounds\n";
    for strategy in ["--strategy=default", "--strategy=baseline"] {
        let printed = run_c_host(
            Machine::Host,
            "tests/hosts/handlers.roc",
            &["-O0", "--expects=keep", strategy],
            "tests/hosts/handlers.c",
        );
        assert_eq!(printed, expected);
    }
}
