//! Each example with a `.out` file prints exactly that.

use crate::support::{files, read, terrace};

#[test]
fn examples_print_their_output_under_both_presets() {
    for expected in files("examples", ".out") {
        let source =
            ["roc", "mlir"].map(|extension| expected.with_extension(extension)).into_iter().find(|path| path.exists());
        let source = source.unwrap().display().to_string();
        for (preset, level) in [("default", "-O1"), ("baseline", "-O0")] {
            let printed = terrace(["run", &source, level, "--verify-each", "--strategy", preset]).ok();
            assert_eq!(printed, read(&expected), "{source} under {preset}");
        }
    }
}
