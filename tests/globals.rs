//! Globals are initialised in the same order natively and in the interpreter.

use crate::support::Workspace;

const MODES: [&str; 4] =
    ["--interpret=hl", "--interpret=rc --check-each", "-O1 --check-leaks", "-O0 --strategy=baseline"];

#[test]
fn a_read_initializes_its_global_on_demand() {
    let workspace = Workspace::new(&["global_cycle.mlir", "global_order.mlir"]);
    for (name, expected) in [("global_cycle", "14"), ("global_order", "abc\n")] {
        for mode in MODES {
            assert_eq!(workspace.run_script(&format!("terrace run {name}.mlir {mode}")).ok(), expected, "{mode}");
        }
        assert_eq!(workspace.run_script(&format!("terrace build {name}.mlir && ./{name}")).ok(), expected);
    }
}

#[test]
fn a_true_cycle_is_an_error() {
    let workspace = Workspace::new(&["global_cycle.mlir"]);
    workspace.run_script("sed -i 's/constant false/constant true/' global_cycle.mlir").ok();
    for mode in ["--interpret=hl", "-O0", "-O0 --strategy=baseline"] {
        let output = workspace.run_script(&format!("terrace run global_cycle.mlir {mode}"));
        assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
        assert!(output.stderr.starts_with("error: the value of @first needs itself"), "{output:?}");
    }
}

/// Each writes its name before and after its body.
const GLOBALS: [(&str, &str, &str); 4] = [
    ("unused_read", "str", "%ignored = hl.read @leaf : str\n%value = hl.literal \"\" : str"),
    ("leaf", "str", "%text = hl.literal \"sixteen letters.\" : str\n%value = str.concat %text, %text"),
    ("closure", "() -> str", "%value = hl.lambda () { %leaf = hl.read @leaf : str\nhl.return %leaf } : () -> str"),
    (
        "conditional_read",
        "str",
        "%false = arith.constant false : i1
        hl.if %false { %never = hl.read @unused_read : str\nio.write %never }
        %function = hl.read @closure : () -> str
        io.write %name
        %value = hl.apply %function() : str",
    ),
];

#[test]
fn every_order_of_globals_matches_the_interpreter() {
    let workspace = Workspace::new(&[]);
    let orders = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    for order in orders.filter(|order| (0..4).all(|index| order.contains(&index))) {
        let globals = order.map(|index: usize| {
            let (name, ty, body) = GLOBALS[index];
            format!(
                "hl.global @{name} : {ty} {{\n%name = hl.literal \"{name} \" : str\n\
                 io.write %name\n{body}\nio.write %name\nhl.return %value\n}}\n"
            )
        });
        let main = "hl.func @main() -> {} {\n%text = hl.read @conditional_read : str\nio.write %text\n\
                    %unit = hl.record () : {}\nhl.return %unit\n}";
        workspace.write_file("main.mlir", &(globals.concat() + main));
        let outputs = MODES.map(|mode| workspace.run_script(&format!("terrace run main.mlir {mode}")).ok());
        assert!(outputs.iter().all(|output| *output == outputs[0]), "{order:?}: {outputs:#?}");
    }
}
