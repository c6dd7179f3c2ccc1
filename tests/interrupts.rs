//! An interrupted command leaves no child process, no temporary file and no new output.

use crate::support::{Workspace, command};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::time::{Duration, Instant};

/// Stands in for the linker. The program that it makes records its process ID and sleeps.
const LINKER: &str = r#"for output; do :; done
printf '#!/bin/sh\necho $$ >pid.new; mv pid.new pid; exec sleep 300\n' >"$output""#;

#[test]
fn an_interrupted_comparison_cleans_up() {
    for (signal, is_sent_to_group) in [(Signal::TERM, false), (Signal::INT, true)] {
        let workspace = Workspace::new(&["order.mlir"]);
        workspace.write_file("linker", LINKER);
        workspace.run_script("mkdir tmp; echo old >results.json").ok();
        let mut compare = std::process::Command::new("env");
        // A test runner in the background has SIGINT ignored.
        compare.arg("--default-signal").arg(command([""; 0]).get_program());
        compare.args(["compare", "order.mlir", "-O0", "--json=results.json"]).current_dir(workspace.path());
        compare.env("CC", "sh linker").env("TMPDIR", workspace.path().join("tmp"));
        let mut child = compare.process_group(0).stderr(Stdio::null()).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(120);
        while !workspace.path().join("pid").exists() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        let send_signal = if is_sent_to_group { kill_process_group } else { kill_process };
        send_signal(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        let status = std::fs::read_to_string(format!("/proc/{}/status", workspace.read_file("pid").trim()));
        assert!(status.as_ref().ok().is_none_or(|status| status.contains("zombie")), "{status:?}");
        assert_eq!(workspace.run_script("ls -A tmp; cat results.json").ok(), "old\n");
    }
}
