//! Programs that an unsound rewrite changes. Every level and optimisation level must do what the `hl` interpreter does.

use crate::support::{command, files, read, run, terrace};

#[test]
fn native_code_and_rc_match_the_hl_interpreter() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("program");
    for source in [".roc", ".mlir"].into_iter().flat_map(|extension| files("tests/miscompilations", extension)) {
        let path = source.to_str().unwrap();
        let expected = terrace(["run", "--interpret=hl", path]);
        assert_eq!(expected.stdout, read(source.with_extension("out")), "{path}");
        run(command(["build", "--cpu=native", "--verify-each", path, "-o"]).arg(&executable)).ok();
        for actual in [terrace(["run", "--check-each", path]), run(&mut std::process::Command::new(&executable))] {
            assert_eq!((actual.status, &actual.stdout), (expected.status, &expected.stdout), "{path}: {actual:?}");
            assert!(expected.stderr.starts_with(&actual.stderr), "{path}: {actual:?} against {expected:?}");
        }
    }
}
