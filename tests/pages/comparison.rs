//! The comparison page, in a browser, opened from `file://`.

use crate::browser::{Browser, assert_any_contains};
use crate::support::{Workspace, read, root};
use serde_json::{Value, json};

/// The width inside the default margins of A4, in CSS pixels.
const A4_WIDTH: u32 = 718;

#[test]
fn each_measure_has_its_own_ratios_figure_and_downloads() {
    let workspace = Workspace::new(&[]);
    let programs = format!("'{0}/bench/rbtree/main.roc' '{0}/bench/rbtree-ck/main.roc'", root().display());
    let variants = "--also reuse=off --also reuse=cells,tail=mutual,allocator=malloc --variant again= --runs=3";
    workspace
        .run_script(&format!(
            "terrace compare {programs} {variants} --html page.html --csv out.csv --json out.json -- 50000"
        ))
        .ok();
    let mut browser = Browser::open(&workspace.path().join("page.html"));
    browser.save_screenshot("comparison");
    assert_eq!(browser.list_texts("#overview tbody td:first-child")[..2], ["default", "reuse=off"]);
    assert_any_contains(browser.list_texts("#program-0 .source"), "Node(");
    assert_any_contains(browser.list_texts("#program-0 .axis text"), " ms");
    assert_eq!(browser.evaluate("all('#figure .interval').length"), 2 * 2);

    // Too few runs are not drawn as noise, and one executable's runs are drawn once.
    assert_eq!(browser.list_texts("#program-0 .verdict"), ["reference", "too few runs", "too few runs", "same code"]);
    assert_eq!(browser.evaluate("getComputedStyle(all('.too-few-runs rect')[0]).fill"), "none");
    assert_eq!(browser.evaluate("all('#program-0 circle').length"), 3 * 3);
    assert_any_contains(browser.list_texts("#program-0 .plot"), "same executable as default");

    browser.click("#measures button", "Allocations");
    browser.save_screenshot("comparison-allocations");
    let results: Value = serde_json::from_str(&workspace.read_file("out.json")).unwrap();
    let [reference, variant] =
        [0, 1].map(|it| results["programs"][0]["variants"][it]["counts"]["allocations"].as_f64().unwrap());
    assert_eq!(browser.list_texts("#program-0 .more .ratio"), [format!("{:.2}×", variant / reference)]);
    assert_eq!(browser.list_texts("#program-0 .rank"), ["lowest", "tied", "tied"]);
    assert_any_contains(browser.list_texts("#figure text"), "Allocations relative to default");

    browser.click("#downloads a", "SVG");
    assert!(browser.wait_for_download("allocations.svg").contains("Allocations relative to default"));
    browser.click("#downloads a", "CSV");
    assert_eq!(browser.wait_for_download("results.csv"), workspace.read_file("out.csv"));
    browser.click("#downloads a", "JSON");
    workspace.write_file("downloaded.json", &browser.wait_for_download("results.json"));
    assert_eq!(workspace.run_script("terrace report downloaded.json --csv -").ok(), workspace.read_file("out.csv"));

    browser.click("#measures button", "Time");
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    browser.set_viewport(A4_WIDTH, 1000);
    browser.save_screenshot("comparison-print");
    let cut_cells = "all('td, th, #figure svg').filter((it) => it.getBoundingClientRect().right > document.documentElement.clientWidth).length";
    assert_eq!(browser.evaluate(cut_cells), 0);
}

#[test]
fn the_fastest_variant_and_its_ties_are_marked() {
    let mut results: Value = serde_json::from_str(&read("tests/format-1/results.json")).unwrap();
    let samples = [[2.0, 2.1, 2.2, 2.0, 2.1, 2.2], [1.0, 1.1, 1.0, 1.1, 1.0, 1.1], [1.1, 1.0, 1.1, 1.1, 1.1, 1.1]];
    for (row, (samples, median)) in results["programs"][0]["variants"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .zip(samples.into_iter().zip([2.1, 1.05, 1.1]))
    {
        (row["time"]["samples"], row["time"]["median"]) = (json!(samples), json!(median));
        row["cpu_time"] = row["time"].clone();
    }
    results["programs"][0]["background_load"] = json!(0.5);
    let workspace = Workspace::new(&[]);
    workspace.write_file("results.json", &results.to_string());
    workspace.run_script("terrace report results.json --html page.html").ok();
    let mut browser = Browser::open(&workspace.path().join("page.html"));
    assert_eq!(browser.list_texts(".verdict"), ["reference", "fasterfastest", "fastertied"]);
    assert_any_contains(browser.list_texts(".warning"), "other work used up to 50% of its CPU time");
}
