use std::path::{Path, PathBuf};
use terrace_dialects::interpret::Interpreter;
use terrace_dialects::{FileId, Module, Sources, verify};
use terrace_frontend::{Compiled, Entry, compile};

/// Compiles on a stack like the driver's, and verifies the module if there is one.
pub fn compile_and_verify(sources: &mut Sources, file: FileId, entry: Entry) -> Compiled {
    let work = || {
        let compiled = compile(sources, file, entry);
        if let Some(Err(error)) = compiled.module.as_ref().map(verify) {
            panic!("{}", error.render(sources, false));
        }
        compiled
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(512 << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

pub fn render_diagnostics(sources: &Sources, compiled: &Compiled) -> String {
    compiled.diagnostics.iter().map(|diagnostic| diagnostic.render(sources, false) + "\n\n").collect()
}

/// The module of a program, or else its first error's message.
pub fn compile_module(name: &str, source: &str, entry: Entry) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add(name, source.to_owned());
    let compiled = compile_and_verify(&mut sources, file, entry);
    let error = compiled.diagnostics.into_iter().find(|diagnostic| diagnostic.is_error());
    assert_ne!(compiled.module.is_some(), error.is_some());
    compiled.module.ok_or_else(|| error.unwrap().message)
}

/// A program's status and all that it wrote.
pub fn run(module: &Module, arguments: &[&str]) -> (i32, String) {
    let mut interpreter = Interpreter::new(module);
    let status = interpreter.run(arguments).unwrap();
    (
        status,
        String::from_utf8(interpreter.take_output().iter().flat_map(|written| written.native_text()).collect())
            .unwrap(),
    )
}

/// The text of `main` in a module with this name.
pub fn eval_in(name: &str, source: &str) -> Result<String, String> {
    Ok(run(&compile_module(name, source, Entry::Main)?, &[]).1.trim_end().to_owned())
}

pub fn eval(source: &str) -> Result<String, String> {
    eval_in("main.roc", source)
}

/// The name and the text of each file in a directory of these tests. There is at least one.
pub fn read_test_files(directory: &str) -> Vec<(String, String)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(directory);
    let mut paths: Vec<PathBuf> = directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(read).collect()
}
