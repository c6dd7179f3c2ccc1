//! The rules of platform headers, and the selection of package versions.

use crate::support::run;
use std::path::{Path, PathBuf};
use terrace_dialects::{Diagnostic, Module, Sources, verify};
use terrace_frontend::{Entry, InlineExpects, PackageStore, PackageUrl, compile_with_packages};

/// Holds each package in a directory that is named by its hash, and claims that each has this size.
struct Store(tempfile::TempDir, u64);

impl PackageStore for Store {
    fn find_replacement(&self, _: &str, _: &Path) -> Option<&str> {
        None
    }

    fn fetch_package(&self, url: &PackageUrl, _: u64) -> Result<(PathBuf, u64), Diagnostic> {
        Ok((self.0.path().join(&url.hash), self.1))
    }
}

/// Compiles the first of `files`, and returns its module and its number of tests, or else its first error.
fn compile_files(files: &[(String, String)], entry: Entry, package_bytes: u64) -> Result<(Module, usize), String> {
    let store = Store(tempfile::tempdir().unwrap(), package_bytes);
    for (name, text) in files {
        let path = store.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let compile = || {
        let mut sources = Sources::default();
        let file = sources.load(&store.0.path().join(&files[0].0)).unwrap();
        compile_with_packages(&mut sources, file, entry, InlineExpects::Keep, &store)
    };
    let compiled = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(512 << 20).spawn_scoped(scope, compile).unwrap().join().unwrap()
    });
    let module =
        compiled.module.ok_or_else(|| compiled.diagnostics.into_iter().find(Diagnostic::is_error).unwrap().message)?;
    verify(&module).unwrap();
    Ok((module, compiled.tests.len()))
}

const PLATFORM: &str = r#"platform ""
    requires { [Model : model] for init : U8 -> model, main! : () => Try({}, [Exit(I32), ..]) }
    exposes []
    packages {}
    provides { "start": start! }
    hosted { "host_log": log! }
    targets: { x64musl: { inputs: ["libhost.a", app] } }

log! : Str => {}

start! : () => Box(Model)
start! = || {
    log!(Str.inspect(main!()))
    Box.box(init(1))
}
"#;
const APP: &str = "app [init, main!] { pf: platform \"pf/main.roc\" }\ninit = |n| [n]\nmain! = || Err(Other(1.U8))\n";

fn compile_app(app: &str, platform: &str) -> Result<Module, String> {
    let files = [("app.roc".into(), app.into()), ("pf/main.roc".into(), platform.into())];
    compile_files(&files, Entry::Program, 0).map(|(module, _)| module)
}

#[test]
fn app_determines_required_types() {
    let text = compile_app(APP, PLATFORM).unwrap().to_string();
    assert!(text.contains("c.export @start() -> roc<box<list<i8>>>") && text.contains("Other(i8)"), "{text}");
    compile_app(APP, &PLATFORM.replace("requires {", "requires {} {")).unwrap();
}

#[test]
fn rejects_invalid_platforms() {
    for (old, new, expected) in [
        ("Box.box(init(1))", "Box.box([1.U8])", "not what the function returns"),
        ("log! : Str => {}", "log! : Str -> {}", "must be a function type with `=>`"),
        ("log! : Str => {}", "log! = |_| {}", "has a definition"),
        ("log! : Str => {}", "log! : a => {}", "outside any `Box`"),
        ("log! : Str => {}", "log! : Str => (U8 -> U8)", "a function is outside any `Box`"),
        ("log! : Str => {}", "log! : Str => { size ?: U8 }", "optional field"),
        ("log! : Str => {}", "log! : Str => Box(a)", "none of its parameters has"),
        ("\"host_log\": log!", "", "does not list it in `hosted`"),
        ("\"host_log\"", "\"start\"", "the symbol `start` appears twice"),
        ("\"host_log\"", "\"roc_alloc\"", "is reserved"),
        ("\"start\": start!", "\"start\": begin!", "does not define `begin!`"),
        ("\"start\": start!", "", "provides nothing"),
        ("\"libhost.a\"", "\"../libhost.a\"", "must be relative"),
        (", app]", "]", "do not include `app`"),
        ("app] }", "app], output: Library }", "one of `Exe`, `Shared`, `Archive`"),
        ("app] }", "app], global_base: base }", "does not define `base`"),
        ("app] }", "app], global_base: 1 - 2 }", "fits in a U64"),
        ("app] }", "app], global_base: start! }", "not supported in a setting"),
        ("app] }", "app], import_memory: 1 }", "one of `No`, `Zeroed`"),
        ("app] } }", "app], stack_size: size } }\nsize = size + 1", "limit of 200"),
    ] {
        let platform = PLATFORM.replace(old, new).replace("log!(Str", "_ = log!(Str");
        let error = compile_app(APP, &platform).map(drop).unwrap_err();
        assert!(error.contains(expected), "{new}: {error}");
    }
}

#[test]
fn rejects_invalid_apps() {
    for (old, new, expected) in [
        ("init = ", "start = ", "requires `init`"),
        ("Other(1.U8)", "Exit(1.U8)", "does not match"),
        ("Err(Other(1.U8))", "Ok(echo!(\"\"))", "`echo!` is not defined"),
        ("platform \"pf", "\"pf", "has no `package` header"),
        (" }", ", second: platform \"pf/main.roc\" }", "only one platform"),
    ] {
        let error = compile_app(&APP.replace(old, new), PLATFORM).map(drop).unwrap_err();
        assert!(error.contains(expected), "{new}: {error}");
    }
}

/// A dependency on `name`, whose hash is that name and the version's letters: `a` for 1, `b` for 2 and `z` for 0.
fn format_dependency(package: &str) -> (String, String) {
    let (name, version) = package.split_once('@').unwrap();
    let letters = version.replace('.', "").replace('0', "z").replace('1', "a").replace('2', "b");
    (format!("{name}: \"https://example.org/{name}/{version}/{name}{letters}.tar.zst\""), format!("{name}{letters}"))
}

/// Each of `packages` is its name and version, and then those of its dependencies. The first is the app. Each has a
/// value `Version.text`, which lists the packages that it sees.
fn create_graph(packages: &[&str]) -> Vec<(String, String)> {
    let create_files = |(index, line): (usize, &&str)| {
        let (own, dependencies) = line.split_once(' ').unwrap_or((line, ""));
        let record: Vec<_> = dependencies.split_whitespace().map(|it| format_dependency(it).0).collect();
        let names = dependencies.split_whitespace().map(|it| it.split_once('@').unwrap().0);
        let imports: String = names.clone().map(|name| format!("import {name}.Version as V{name}\n")).collect();
        let text = format!("\"{own}({})\"", names.map(|name| format!("${{V{name}.text}}")).collect::<String>());
        if index == 0 {
            return vec![("app.roc".into(), format!("app [] {{ {} }}\n{imports}main = {text}", record.join(", ")))];
        }
        let directory = format_dependency(own).1;
        vec![
            (format!("{directory}/main.roc"), format!("package [Version] {{ {} }}", record.join(", "))),
            (format!("{directory}/Version.roc"), format!("{imports}Version :: [].{{ text = {text} }}\nexpect False")),
        ]
    };
    packages.iter().enumerate().flat_map(create_files).collect()
}

fn evaluate_graph(packages: &[&str]) -> Result<String, String> {
    compile_files(&create_graph(packages), Entry::Main, 0)
        .map(|(module, _)| run(&module, &[]).1.trim().replace('"', ""))
}

#[test]
fn selects_highest_compatible_version() {
    let packages = [
        "app p@1.0.0 q@1.0.0",
        "p@1.0.0 x@1.0.0",
        "q@1.0.0 x@1.2.0",
        "x@1.0.0 y@1.2.0",
        "x@1.2.0 y@1.1.0",
        "y@1.1.0",
        "y@1.2.0",
    ];
    // `y@1.2.0` is named only by a version that was not selected.
    assert_eq!(evaluate_graph(&packages).unwrap(), "app(p@1.0.0(x@1.2.0(y@1.1.0()))q@1.0.0(x@1.2.0(y@1.1.0())))");
}

#[test]
fn keeps_incompatible_versions() {
    let packages = ["app p@1.0.0 x@0.1.0", "p@1.0.0 x@0.2.0", "x@0.1.0", "x@0.2.0"];
    assert_eq!(evaluate_graph(&packages).unwrap(), "app(p@1.0.0(x@0.2.0())x@0.1.0())");
}

#[test]
fn rejects_version_above_that_of_app() {
    let packages = ["app p@1.0.0 x@1.0.0", "p@1.0.0 x@1.1.0", "x@1.0.0", "x@1.1.0"];
    assert_eq!(evaluate_graph(&packages).unwrap_err(), "this is version 1.0.0, but 1.1.0 is needed");
}

#[test]
fn limits_size_of_dependency_with_its_own() {
    let files = create_graph(&["app p@1.0.0 q@1.0.0", "p@1.0.0 q@1.0.0", "q@1.0.0"]);
    assert!(compile_files(&files, Entry::Main, 50 << 20).is_ok());
    assert!(compile_files(&files, Entry::Main, 51 << 20).map(drop).unwrap_err().contains("limit of 100 MiB"));
}

#[test]
fn skips_tests_of_downloaded_packages() {
    let mut files = create_graph(&["app p@1.0.0", "p@1.0.0"]);
    assert_eq!(compile_files(&files, Entry::Tests, 0).unwrap().1, 0);
    files[0].1 = files[0].1.replace("https://example.org/p/1.0.0/pazz.tar.zst", "pazz/main.roc");
    assert_eq!(compile_files(&files, Entry::Tests, 0).unwrap().1, 1);
}

#[test]
fn identical_modules_declare_one_type() {
    let app =
        "app [] { a: \"a/main.roc\", b: \"b/main.roc\" }\nimport a.Id as A\nimport b.Id as B\nmain = B.get(A.one)";
    let module = "import Base\nId :: U8.{\n one = Id.(Base.one)\n get : Id -> U8\n get = |Id.(n)| n\n}";
    let compile = |bases: [u8; 2]| {
        let mut files = vec![("app.roc".to_owned(), app.to_owned())];
        for (directory, base) in ["a", "b"].into_iter().zip(bases) {
            let texts = [
                ("main", "package [Id] {}".into()),
                ("Id", module.into()),
                ("Base", format!("Base :: [].{{ one = {base}.U8 }}")),
            ];
            files.extend(texts.map(|(name, text)| (format!("{directory}/{name}.roc"), text)));
        }
        compile_files(&files, Entry::Main, 0).map(|(module, _)| run(&module, &[]).1)
    };
    assert_eq!(compile([1, 1]).unwrap(), "1\n");
    assert!(compile([1, 2]).unwrap_err().contains("wrong type"));
}
