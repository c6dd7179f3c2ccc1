//! Executables under memory limits.

use crate::support::Workspace;

#[test]
fn a_program_starts_under_any_data_limit() {
    let workspace = Workspace::new(&["grow_lists.roc"]);
    workspace.run_script("terrace build -O1 grow_lists.roc").ok();
    for kibibytes in [1_000, 5_000, 20_000, 70_000, 150_000, 300_000, 600_000, 1_100_000] {
        // The three lists, of 8 bytes an item, take at most a fifth of the limit.
        let item_count = (kibibytes - 990).min(300_000) * 8;
        let output = workspace.run_script(&format!("ulimit -d {kibibytes}; ./grow_lists {item_count}"));
        assert_eq!(output.status, Some(0), "{kibibytes}: {output:?}");
    }
    assert_eq!(workspace.run_script("ulimit -d 20000; ./grow_lists 9000000").stderr, "error: out of memory\n");
    workspace.run_script("ulimit -d 400000; terrace run -O0 grow_lists.roc -- 10").ok();
}

#[test]
fn growing_lists_leave_no_resident_holes() {
    const ITEM_COUNT: u64 = 9_000_000;
    let script =
        format!("terrace compare grow_lists.roc -O1 --also default --runs 1 --no-counts --json - -- {ITEM_COUNT}");
    let results: serde_json::Value =
        serde_json::from_str(&Workspace::new(&["grow_lists.roc"]).run_script(&script).ok()).unwrap();
    let peak_bytes = results["programs"][0]["variants"][0]["peak_bytes"].as_u64().unwrap();
    assert!(peak_bytes < 3 * 8 * ITEM_COUNT * 11 / 10, "{peak_bytes}");
}
