//! Roc's loops under `arrays=gpu`: in the interpreter, against a mock driver, and on an NVIDIA GPU where there is one.

use crate::support::{Workspace, command, files, read, root, run};
use std::path::PathBuf;

fn list_kernels() -> Vec<PathBuf> {
    [files("bench/kernels", ""), files("bench/later_kernels", "")].concat()
}

#[test]
fn offloaded_kernels_are_right_in_the_interpreter() {
    for directory in list_kernels() {
        let mut command = command(["run", "--interpret=rc", "--strategy=arrays=gpu", "--verify-each", "--remarks"]);
        let arguments = read(directory.join("args-small"));
        let output = run(command.arg(directory.join("main.roc")).arg("--").args(arguments.split_whitespace()));
        assert!(output.stderr.contains("loop offloaded"), "{}", directory.display());
        assert_eq!(output.ok(), read(directory.join("expected-small")), "{}", directory.display());
    }
}

/// Builds `main` with a mock driver, and `expected` without GPU code. The mock runs the kernels' LLVM IR, compiled for the
/// processor. That covers everything but the PTX and the device.
#[cfg(target_arch = "x86_64")]
fn build_with_mock(source: &str) -> Workspace {
    let (workspace, root, tools) = (Workspace::new(&[]), root(), env!("LLVM_SYS_221_PREFIX"));
    let script = format!(
        "PATH={tools}/bin:$PATH {0}/tests/gpu/build-with-mock {0}/{source} . && terrace build {0}/{source} -O0 -o expected",
        root.display()
    );
    workspace.run_script(&script).ok();
    workspace
}

#[test]
#[cfg(target_arch = "x86_64")]
fn both_sides_see_the_current_contents_of_a_buffer() {
    let workspace = build_with_mock("tests/gpu/transfers.roc");
    let output = workspace.run_script("TERRACE_THREADS=4 TERRACE_GPU_STATISTICS=1 LD_LIBRARY_PATH=. ./main");
    assert!(output.stderr.starts_with("launches: 10\n"), "{output:?}");
    assert_eq!(output.ok(), workspace.run_script("./expected").ok());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_launch_reaches_the_driver_when_its_last_block_is_partial() {
    let output =
        build_with_mock("examples/launch.mlir").run_script("TERRACE_GPU_STATISTICS=1 LD_LIBRARY_PATH=. ./main");
    // The other launch fills the list.
    assert!(output.stderr.starts_with("launches: 2\n"), "{output:?}");
    assert_eq!(output.ok(), format!("{}\n", (0..1_000_000).map(u32::count_ones).sum::<u32>()));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_buffer_stays_on_the_device_between_launches() {
    let workspace = build_with_mock("bench/kernels/diffusion/main.roc");
    let [few_steps, more_steps] = [2, 6].map(|step_count| {
        let output =
            workspace.run_script(&format!("TERRACE_GPU_STATISTICS=1 LD_LIBRARY_PATH=. ./main 600 {step_count}"));
        let copied_bytes = output.stderr.lines().find_map(|line| line.strip_prefix("copied bytes: "));
        copied_bytes.unwrap().parse::<usize>().unwrap()
    });
    // Each launch fetches its failure flag.
    assert_eq!(more_steps - few_steps, 4 * size_of::<u64>());
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_mock_driver_gives_the_results_and_crashes_of_the_processor() {
    let workspace = build_with_mock("tests/gpu/loops.roc");
    let run_with_mock = |failing_function, overflow_index| {
        let variables = format!("TERRACE_GPU_STATISTICS=1 MOCK_FAILS={failing_function} LD_LIBRARY_PATH=.");
        workspace.run_script(&format!("{variables} ./main {overflow_index}"))
    };
    let expected = workspace.run_script("./expected 999999").ok();
    let output = run_with_mock("", 999_999);
    assert!(output.stderr.starts_with("launches: 6\n"), "{output:?}");
    assert_eq!(output.ok(), expected);
    for function in ["cuInit", "cuMemAlloc_v2", "cuModuleLoadData", "cuLaunchKernel"] {
        let output = run_with_mock(function, 999_999);
        assert!(output.stderr.starts_with("launches: 0\n"), "{function}: {output:?}");
        assert_eq!(output.ok(), expected, "{function}");
    }
    let (crash, expected_crash) = (run_with_mock("", 1234), workspace.run_script("./expected 1234"));
    assert!(expected_crash.stderr.contains("overflow"), "{expected_crash:?}");
    assert!(crash.status == Some(1) && crash.stderr.starts_with(&expected_crash.stderr), "{crash:?}");
    let lost = run_with_mock("cuMemcpy", 999_999);
    assert!(lost.status == Some(1) && lost.stderr.contains("The GPU failed with CUDA error 999"), "{lost:?}");
}

#[test]
#[ignore = "needs NVIDIA's ptxas"]
fn ptxas_accepts_the_kernels() {
    for directory in list_kernels() {
        let script = format!(
            "set -e; terrace build {}/main.roc --strategy arrays=gpu -O0 -o main
            objcopy -O binary --only-section .terrace.ptx main section; tr -d '\\0' <section >main.ptx
            ptxas -arch sm_90 main.ptx && ! grep fma main.ptx",
            directory.display()
        );
        Workspace::new(&[]).run_script(&script).ok();
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU and its driver"]
fn kernels_are_right_on_an_nvidia_gpu() {
    Workspace::new(&[]).run_script("nvidia-smi").ok();
    for directory in list_kernels() {
        let mut command = command(["run", "--strategy=arrays=gpu"]);
        command.arg(directory.join("main.roc")).arg("--").args(read(directory.join("args")).split_whitespace());
        assert_eq!(run(&mut command).ok(), read(directory.join("expected")), "{}", directory.display());
    }
}
