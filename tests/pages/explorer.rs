//! The explorer, in a browser, opened from `file://`.

use crate::browser::{Browser, assert_any_contains};
use crate::support::{Workspace, root};
use serde_json::json;
use std::fmt::Write;

const MARKUP: &str = "</script><img src=x onerror=document.title=1><!-- <script>";

/// Runs `terrace explore` with these arguments, in which `$ROOT` is the repository, and opens the page.
fn open_explorer(workspace: &Workspace, arguments: &str) -> Browser {
    workspace.run_script(&format!("ROOT='{}'; terrace explore -o page.html {arguments}", root().display())).ok();
    Browser::open(&workspace.path().join("page.html"))
}

/// Scrolls the source to the first line with this text, and clicks it.
fn select_source_line(browser: &mut Browser, text: &str) {
    browser.evaluate(&format!(
        "columns[0].view.scrollToRow(columns[0].view.lines.findIndex((it) => it.includes({})))",
        json!(text)
    ));
    browser.wait_until_idle();
    browser.click("[data-view=source] .row", text);
}

fn list_view_keys(browser: &mut Browser) -> serde_json::Value {
    browser.evaluate("all('section').map((it) => it.dataset.view)")
}

#[test]
fn a_line_is_followed_through_every_view() {
    let workspace = Workspace::new(&[]);
    let mut browser = open_explorer(&workspace, "$ROOT/bench/rbtree/main.roc -- 300000");
    select_source_line(&mut browser, "Node(Red, ins(l, key, value), k, v, r)");
    browser.save_screenshot("explorer");
    assert_any_contains(browser.list_texts("footer li"), "reuse taken");
    assert_any_contains(browser.list_texts("footer li"), "as reuse=off asks");
    assert_any_contains(browser.list_texts("[data-view=source] .cost.heap"), "300k");
    assert_any_contains(browser.list_texts("[data-view=source] .cost.time"), "%");
    browser.click("[data-view=source] .row", "Leaf => Node(Red, Leaf");
    let stages = [
        ("hl", "hl.tag"),
        ("flow", "flow.tag"),
        ("rc", "rc.alloc"),
        ("mlir", "llvm.store"),
        ("llvm", "llvm.store"),
        ("llvm-ir", "store"),
        ("opt-ir", "store"),
        ("asm", "\t"),
    ];
    for (stage, op) in stages {
        browser.choose_option("section:nth-child(2) .keys", stage);
        let lines = "columns[1].view.lines.filter((_, index) => columns[1].view.lineIds[index] == 29)";
        assert_any_contains(serde_json::from_value(browser.evaluate(lines)).unwrap(), op);
        assert!(!browser.list_texts("section:nth-child(2) .row.lit").is_empty(), "nothing is in view in {stage}");
    }

    browser.click("[data-view=source] .row", "Node(Red, ins(l, key, value), k, v, r)");
    assert_strategies_are_aligned(&mut browser);
    assert_passes_are_kept_by_name_and_filtered(&mut browser);

    // From an op back to its source.
    browser.click("#layouts button", "Stages");
    browser.click("[data-view=hl] .row", "hl.tag Node");
    assert_any_contains(browser.list_texts("[data-view=source] .row.lit"), "Node(");
    browser.requests.retain(|address| !address.contains("page.html") && !address.contains("blob:"));
    assert_eq!(browser.requests, [""; 0]);
}

fn assert_strategies_are_aligned(browser: &mut Browser) {
    browser.click("#layouts button", "Two strategies");
    browser.save_screenshot("explorer-strategies");
    assert_any_contains(browser.list_texts("section:nth-child(2) .row.lit.differs"), "rc.reuse");
    // The body of `ins` is in a helper on the left, and is still beside that on the right.
    assert!(!browser.list_texts("section:nth-child(3) .row.traced").is_empty());
    let right_rows = "columns[2].view.lines.filter((_, index) => columns[2].view.kinds[index] == 'differs')";
    assert_any_contains(serde_json::from_value(browser.evaluate(right_rows)).unwrap(), "rc.alloc");
    let rows = browser
        .evaluate("[1, 2].map((index) => columns[index].view.lines.findIndex((it) => it.includes('func @main(')))");
    assert!(rows[0] == rows[1] && rows[0] != -1, "{rows}");
    browser.evaluate("all('.listing')[2].scrollTop = 900");
    browser.wait_until_idle();
    assert_eq!(browser.evaluate("all('.listing')[1].scrollTop"), 900);
}

fn assert_passes_are_kept_by_name_and_filtered(browser: &mut Browser) {
    browser.click("#layouts button", "Passes");
    let list_headings =
        "[...new Set(columns[1].view.lines.filter((it) => it[0] == '@').map((it) => it.split(',')[0]))].sort()";
    let headings = browser.evaluate(list_headings);
    assert!(["@@ @ins", "@@ @main"].iter().all(|it| headings.as_array().unwrap().contains(&json!(it))), "{headings}");
    browser.choose_option(".filter", "@ins");
    assert_eq!(browser.evaluate(list_headings), json!(["@@ @ins"]));
    browser.choose_option("section:nth-child(2) .sides", "1");
    assert_eq!(list_view_keys(browser), json!(["source", "pass insert-counts"]));
    assert_any_contains(browser.list_texts("#timeline [aria-pressed=true]"), "insert-counts");
    browser.choose_option("section:nth-child(2) .sides", "0");
    browser.click("#timeline button", "reuse-cells");
    browser.save_screenshot("explorer-passes");
    assert_any_contains(browser.list_texts(".row.removed"), "rc.alloc");
    assert_any_contains(browser.list_texts(".row.added"), "rc.reuse");
    browser.choose_option("section:nth-child(2) .sides", "1");
    assert_any_contains(browser.list_texts(".notice"), "baseline has no pass reuse-cells.");
}

#[test]
fn search_history_graphs_and_selection_work_on_a_larger_program() {
    let workspace = Workspace::new(&[]);
    let mut browser = open_explorer(
        &workspace,
        "$ROOT/examples/maze.roc -O0 --disable-pass=loop-array-recursion --against=none --no-profile -- abc",
    );
    assert_any_contains(browser.list_texts("#caveats"), "the counted run exited with status 1");
    assert_search_is_kept_in_history(&mut browser);
    assert_graphs_are_readable(&mut browser);
    assert_long_selections_are_copied(&mut browser);

    // A fifth column is in view, and a column can be resized.
    browser.click("#add", "");
    assert_eq!(
        browser.evaluate("all('section').filter((it) => it.getBoundingClientRect().right <= innerWidth).length"),
        5
    );
    let width = browser.evaluate("all('section')[0].offsetWidth").as_f64().unwrap();
    browser.drag_mouse([width, 400.0], [width + 100.0, 400.0]);
    assert_eq!(browser.evaluate("all('section')[0].offsetWidth"), width + 100.0);
    browser.save_screenshot("explorer-columns");
}

fn assert_search_is_kept_in_history(browser: &mut Browser) {
    browser.click("#search", "");
    browser.type_text("trace_back");
    assert_any_contains(browser.list_texts("[data-view=rc] .row.match"), "@trace_back");
    browser.press_key("Enter", 0);
    assert_any_contains(browser.list_texts("[data-view=source] .row.lit"), "trace_back = |came_from");
    browser.click("#layouts button", "Graphs");
    let get_view =
        "[all('section').map((it) => it.dataset.view), all('.where')[0].textContent, all('#search')[0].value]";
    let view = browser.evaluate(get_view);
    browser.reload();
    assert_eq!(browser.evaluate(get_view), view);
    browser.evaluate("new Promise((resolve) => (addEventListener('popstate', () => resolve(0)), history.back()))");
    browser.wait_until_idle();
    assert_eq!(list_view_keys(browser), json!(["source", "hl", "rc", "asm"]));
}

fn assert_graphs_are_readable(browser: &mut Browser) {
    browser.click("#layouts button", "Graphs");
    browser.save_screenshot("explorer-graphs");
    let get_functions = "all('.functions').map((it) => it.value)";
    assert_eq!(browser.evaluate(get_functions), json!(["trace_back", "trace_back"]));
    assert_any_contains(browser.list_texts("[data-view='rc graph'] .node.lit"), "live: %");
    ["true", "false", "continue to b"]
        .into_iter()
        .for_each(|label| assert_any_contains(browser.list_texts(".edge-label"), label));
    assert!(browser.evaluate("all('.node text')[0].getBoundingClientRect().height").as_f64().unwrap() >= 12.0);
    let hidden_edge_count = "(() => {
        const { boxes, scroller } = columns[1].view;
        const isInBox = ({ x, y }) => boxes.some((it) => Math.abs(x - it.x) < it.width / 2 && y > it.y + 1 && y < it.y + it.height - 1);
        const listPoints = (edge) => Array.from({ length: edge.getTotalLength() / 8 }, (_, index) => edge.getPointAtLength(8 * index));
        return [...scroller.querySelectorAll('.edge')].filter((edge) => listPoints(edge).some(isInBox)).length;
    })()";
    assert_ne!(browser.evaluate("all('.edge.back').length"), 0);
    assert_eq!(browser.evaluate(hidden_edge_count), 0);
    let tree = "all(`[data-view='rc dominators'] .node`).length - all(`[data-view='rc dominators'] .edge`).length";
    assert_eq!(browser.evaluate(tree), 1);

    browser.choose_option(".functions", "main");
    browser.choose_option("section:nth-child(2) .keys", "rc dominators");
    assert_eq!(browser.evaluate(get_functions), json!(["main", "main"]));
}

#[test]
fn a_long_live_set_is_shown_whole() {
    const VALUE_COUNT: usize = 60;
    let definitions: String =
        (0..VALUE_COUNT).map(|index| format!("\tv{index} = args.len() * {}\n", index + 2)).collect();
    let sum = Vec::from_iter((0..VALUE_COUNT).map(|index| format!("v{index}"))).join(" + ");
    let source = format!(
        "main! = |args| {{\n{definitions}\tif args.is_empty() {{ echo!(\"none\") }}\n\techo!(({sum}).to_str())\n\tOk({{}})\n}}\n"
    );
    let workspace = Workspace::new(&[]);
    workspace.write_file("main.roc", &source);
    let mut browser = open_explorer(&workspace, "main.roc -O0 --against=none --no-counts");
    browser.click("#layouts button", "Graphs");
    browser.choose_option(".functions", "main");
    let count_live = "Math.max(...all('.node').map((node) => \
                      [...node.querySelectorAll('.live')].flatMap((it) => it.textContent.match(/%/g) ?? []).length))";
    assert!(browser.evaluate(count_live).as_u64() >= Some(VALUE_COUNT as u64));
}

fn assert_long_selections_are_copied(browser: &mut Browser) {
    browser.click("#layouts button", "Stages");
    let scroll_and_get_text = |browser: &mut Browser, index: usize| {
        browser.evaluate(&format!("columns[2].view.scrollToRow({index})"));
        browser.wait_until_idle();
        format!("all(`[data-view=rc] [data-index='{index}'] .text`)[0]")
    };
    let start = scroll_and_get_text(browser, 20);
    browser.evaluate(&format!("getSelection().collapse({start}, 0)"));
    let end = scroll_and_get_text(browser, 400);
    browser.evaluate(&format!("getSelection().extend({end}, {end}.childNodes.length)"));
    scroll_and_get_text(browser, 800);
    let copy = "(() => {
        const event = new ClipboardEvent('copy', { bubbles: true, cancelable: true, clipboardData: new DataTransfer() });
        document.body.dispatchEvent(event);
        return event.clipboardData.getData('text/plain');
    })()";
    assert_eq!(browser.evaluate(copy), browser.evaluate("columns[2].view.lines.slice(20, 401).join('\\n')"));
    browser.evaluate("all('.listing')[2].focus()");
    browser.press_key("a", Browser::CONTROL);
    assert_eq!(browser.evaluate(copy), browser.evaluate("columns[2].view.lines.join('\\n')"));
    browser.evaluate("getSelection().empty()");
}

#[test]
fn library_costs_are_ranked_by_the_calling_line() {
    let workspace = Workspace::new(&[]);
    workspace.write_file("Sizes.roc", "Sizes := [].{\n\tdouble : U64 -> U64\n\tdouble = |n|\n\t\tn * 2\n}\n");
    let source = "import Sizes\n\nmain! = |args| {\n\tvar $all = Set.empty()\n\tcount =\n\t\tSizes.double(\n\t\t\targs.len() + 500,\n\t\t)\n\
                  \tfor i in 0..<count {\n\t\t$all = $all.union(Set.from_list([i, i + 1, i + 2]))\n\t}\n\techo!($all.len().to_str())\n\tOk({})\n}\n";
    workspace.write_file("main.roc", source);
    let mut browser = open_explorer(&workspace, "main.roc -O0 --against=none");
    assert_eq!(browser.list_texts("[data-view=source] .row.heading .text"), ["main.roc", "Sizes.roc"]);
    browser.click("[data-view=source] .row", "Sizes.double(");
    assert_any_contains(browser.list_texts("[data-view=rc] .notice"), "is inlined");
    browser.click("#layouts button", "Costs");
    browser.click(".ranking tbody tr", "");
    browser.save_screenshot("explorer-costs");
    assert_any_contains(browser.list_texts("[data-view=source] .row.lit"), "Set.from_list");
    let allocations = browser.evaluate("[lowerings[0].counts[10].allocations, lowerings[0].totals.allocations]");
    assert!(
        allocations[0].as_u64() >= Some(1000)
            && allocations[0].as_u64() >= allocations[1].as_u64().map(|total| total - 5),
        "{allocations}"
    );
}

#[test]
fn a_long_program_keeps_the_document_small() {
    const FUNCTION_COUNT: usize = 1250;
    let (workspace, mut text) = (Workspace::new(&[]), String::from("step0 = |xs| xs\n"));
    for n in 1..=FUNCTION_COUNT {
        let body = format!(
            "\t[] => [{n}]\n\t[x, .. as rest] if x > {n} => step{}(rest)\n\t_ => step{0}(xs.append({n}))",
            n - 1
        );
        writeln!(text, "\n# Step {n}\nstep{n} : List(U64) -> List(U64)\nstep{n} = |xs| match xs {{\n{body}\n}}")
            .unwrap();
    }
    writeln!(text, "main! = |args| {{\n\techo!(step{FUNCTION_COUNT}([args.len()]).len().to_str())\n\tOk({{}})\n}}")
        .unwrap();
    assert!(text.lines().count() > 10_000);
    workspace.write_file("long.roc", &text);
    let mut browser = open_explorer(&workspace, "long.roc -O0 --against=none --no-counts");
    select_source_line(&mut browser, &format!("xs.append({FUNCTION_COUNT})"));
    for stage in ["hl", "rc", "asm"] {
        assert!(!browser.list_texts(&format!("[data-view={stage}] .row.lit")).is_empty(), "nothing is lit in {stage}");
    }
    browser.click("#search", "");
    browser.type_text("append(777)");
    assert_any_contains(browser.list_texts("[data-view=source] .row.match"), "xs.append(777)");
    assert!(browser.list_texts(".row").len() < 400);
}

#[test]
fn program_text_stays_text() {
    let workspace = Workspace::new(&[]);
    let text = format!("# {MARKUP}\nmain! = |args| {{\n\techo!(Str.join_with(args, \"{MARKUP}\"))\n\tOk({{}})\n}}\n");
    workspace.write_file("<img src=x> \"é\\.roc", &text);
    let mut browser = open_explorer(&workspace, "./*.roc -O0");
    browser.click("[data-view=source] .row", "echo!");
    for selector in ["[data-view=source] .row", "[data-view=hl] .row", "footer"] {
        assert_any_contains(browser.list_texts(selector), MARKUP);
    }
    for stage in ["mlir", "llvm-ir", "asm"] {
        browser.choose_option("section:nth-child(2) .keys", stage);
        assert!(!browser.list_texts("section:nth-child(2) .row.lit").is_empty(), "the file's name is lost in {stage}");
    }
    assert_eq!(browser.evaluate("all('img').length"), 0);
    workspace
        .run_script(&format!(
            "terrace compare ./*.roc -O0 --runs=1 --variant '<img>&=-O1' --html page.html -- '{MARKUP}'"
        ))
        .ok();
    let mut browser = Browser::open(&workspace.path().join("page.html"));
    assert_any_contains(browser.list_texts("section"), MARKUP);
    assert_any_contains(browser.list_texts("#figure text"), "<img>&");
    assert_eq!(browser.evaluate("all('img').length"), 0);
}
