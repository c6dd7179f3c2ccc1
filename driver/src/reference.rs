//! Describes a toolkit's ops, passes and strategies, from their declarations alone.

use crate::analyze::join;
use indexmap::IndexMap;
use std::fmt::{Display, Write};
use terrace_dialects::ops::rt;
use terrace_dialects::{AttributeTarget, OpDef, Operand, Ownership, Shape};
use terrace_lowering::{Axis, Pass, Strategy, Toolkit};
use terrace_runtime::routine;

const NOTICE: &str = "Generated from the declarations by `cargo run -- reference docs/reference`.";

/// The name and Markdown of each reference page.
pub fn pages(toolkit: &Toolkit) -> [(&'static str, String); 4] {
    [
        ("ops.md", ops(toolkit)),
        ("passes.md", passes(toolkit)),
        ("routines.md", format_routines()),
        ("strategies.md", strategies(toolkit)),
    ]
}

/// The passes as plain text.
pub fn pass_list(toolkit: &Toolkit) -> String {
    let describe = |pass: &Pass| {
        let lines =
            [pass.summary.into(), format!("{}; {}.", describe_position(toolkit, pass), runs_under(toolkit, pass))];
        let axes = pass.axes.iter().map(|axis| format!("{{{axis}=VALUE}} sets that axis of the strategy"));
        let options = pass.options.iter().map(|it| format!("{{{}={}}} {}", it.name, it.default, it.summary));
        let lines = lines.into_iter().chain(axes).chain(options).map(|line| format!("    {line}\n"));
        format!("{} ({})\n{}", pass.name, pass.level, lines.collect::<String>())
    };
    let rewrites = toolkit.rewrites.iter().map(|it| format!("    {}: {}\n", it.name, it.summary));
    let passes: String = distinct_passes(toolkit).map(describe).collect();
    format!("{passes}\nThe rewrites of `peephole`:\n{}", rewrites.collect::<String>())
}

fn distinct_passes(toolkit: &Toolkit) -> impl Iterator<Item = &Pass> {
    toolkit.passes.iter().map(|pass| (pass.name, pass)).collect::<IndexMap<_, _>>().into_values()
}

fn describe_position(toolkit: &Toolkit, pass: &Pass) -> String {
    let place = toolkit.get_order_constraint(pass.name);
    let after = place.after.map(|name| format!("after `{name}`"));
    let before = place.before.filter(|_| !pass.is_required).map(|name| format!("before `{name}`"));
    let limits = after.into_iter().chain(before).collect::<Vec<_>>().join(" and ");
    format!(
        "{}, {}",
        if pass.is_required { "Required" } else { "Optional" },
        if limits.is_empty() { "first" } else { &limits }
    )
}

/// The values of `axis` under which the strategy has `pass`, the other axes being as in `default`.
fn values_with(toolkit: &Toolkit, axis: &Axis, pass: &Pass) -> Vec<&'static str> {
    let has_pass = |value: &&str| {
        let mut strategy = Strategy::new(&toolkit.axes);
        strategy.set(&toolkit.axes, axis.name, value).is_ok() && (pass.is_enabled)(&strategy)
    };
    axis.choices.iter().map(|choice| choice.name).filter(has_pass).collect()
}

/// The same, if it makes a difference.
fn deciding_values(toolkit: &Toolkit, axis: &Axis, pass: &Pass) -> Option<Vec<&'static str>> {
    Some(values_with(toolkit, axis, pass)).filter(|values| (1..axis.choices.len()).contains(&values.len()))
}

fn runs_under(toolkit: &Toolkit, pass: &Pass) -> String {
    let condition = |axis: &Axis| {
        Some(join(deciding_values(toolkit, axis, pass)?.iter().map(|value| format!("`{}={value}`", axis.name)), " or "))
    };
    match join(toolkit.axes.iter().filter_map(condition), ", and ") {
        conditions if !conditions.is_empty() => format!("runs under {conditions}"),
        _ if (pass.is_enabled)(&Strategy::new(&toolkit.axes)) => "runs under every strategy".into(),
        _ => "runs only on request".into(),
    }
}

fn code(text: impl Display) -> String {
    format!("`{text}`")
}

fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", join(cells.iter().map(|cell| cell.replace('|', "\\|")), " | "));
    [headings.map(String::from), ["---"; N].map(String::from)].into_iter().chain(rows).map(line).collect()
}

fn passes(toolkit: &Toolkit) -> String {
    let mut page = format!(
        "# Passes\n\n{NOTICE} [The toolbox](../toolbox.md) shows how to run them. A required pass \
        that a strategy lacks is passed over.\n"
    );
    for pass in distinct_passes(toolkit) {
        let (place, runs) = (describe_position(toolkit, pass), runs_under(toolkit, pass));
        _ = write!(page, "\n## {}\n\n{}\n\nWorks towards `{}`. {place}; {runs}.", pass.name, pass.summary, pass.level);
        if !pass.axes.is_empty() {
            _ = write!(page, " Decides {}.", join(pass.axes.iter().map(code), ", "));
        }
        page.push('\n');
        if !pass.options.is_empty() {
            let rows = pass.options.iter().map(|it| [code(it.name), code(it.default), it.summary.into()]);
            _ = write!(page, "\n{}", table(["Option", "Default", "Meaning"], rows));
        }
    }
    let rows = toolkit.rewrites.iter().map(|it| [code(it.name), it.summary.into()]);
    page + "\n## The rewrites of `peephole`\n\n" + &table(["Rewrite", "What it does"], rows)
}

fn strategies(toolkit: &Toolkit) -> String {
    let mut page = format!(
        "# Strategies\n\n{NOTICE}\n\n`--strategy` takes a preset, `axis=value` pairs or a TOML file, separated by commas. \
         Later entries override earlier ones, and the first starts from `default`.\n"
    );
    for axis in &toolkit.axes {
        let rows = axis.choices.iter().enumerate().map(|(index, choice)| {
            let presets = [(index == 0).then_some("baseline"), (choice.name == axis.default).then_some("default")];
            let is_added =
                |pass: &&Pass| deciding_values(toolkit, axis, pass).is_some_and(|it| it.contains(&choice.name));
            let passes = join(distinct_passes(toolkit).filter(is_added).map(|pass| code(pass.name)), ", ");
            [code(choice.name), choice.summary.into(), join(presets.into_iter().flatten().map(code), ", "), passes]
        });
        let table = table(["Value", "Meaning", "Presets", "Passes that it adds"], rows);
        _ = write!(page, "\n## {}\n\n{}.\n\n{table}", axis.name, axis.summary);
    }
    page
}

const OP_LEGEND: &str = "\
In the syntax, `%name` is an operand, `%name...` any number of them, `$name` an attribute and `{name}` a region or a
list. All of one op's `T`s are the same type. An operand is only read unless it is marked: the op takes a reference from
one that it *consumes*, and adds a reference to one that it *retains*. A *borrowed* result has no reference of its own. An
op with no effect but to allocate is removed when its results are unused. [Extending](../extending.md#effects-and-traits)
explains the effects and traits.";

fn ops(toolkit: &Toolkit) -> String {
    let mut dialects: IndexMap<_, Vec<_>> = IndexMap::new();
    toolkit.ops.iter().for_each(|def| dialects.entry(def.dialect()).or_default().push(def));
    let section = |(dialect, defs): (&str, Vec<&OpDef>)| {
        let headings = ["Op", "Meaning", "Operands", "Results", "Effects", "Traits", "Stages"];
        format!("\n## {dialect}\n\n{}", table(headings, defs.into_iter().map(op_row)))
    };
    let sections: String = dialects.into_iter().map(section).collect();
    format!("# Ops\n\n{NOTICE}\n\n{OP_LEGEND}\n{sections}{}", format_types_and_attributes(toolkit))
}

fn format_types_and_attributes(toolkit: &Toolkit) -> String {
    let types = toolkit.ops.iter_types().map(|def| {
        [code(format!("!{}<{}>", def.name, def.syntax).trim_end_matches("<>")), "type".into(), def.summary.into()]
    });
    let attributes = toolkit.ops.iter_attributes().map(|def| {
        let kind = if def.target == AttributeTarget::Op { "attribute of ops" } else { "attribute of functions" };
        [code(format!("{} = {}", def.name, def.syntax).trim_end_matches(" = ")), kind.into(), def.summary.into()]
    });
    format!(
        "\n## Attributes and user-defined types\n\n{}",
        table(["Syntax", "Kind", "Meaning"], types.chain(attributes))
    )
}

fn format_routines() -> String {
    let format_types = |kinds| join(rt::types(kinds).iter().map(code), ", ");
    let rows = routine::all().map(|it| [code(it.name), format_types(it.parameters), format_types(it.results)]);
    let table = table(["Routine", "Parameters", "Results"], rows);
    format!(
        "# Routines\n\n{NOTICE}\n\nThese are the pure functions of the runtime that `rt.call @NAME` calls.\n\n{table}"
    )
}

fn op_row(def: &OpDef) -> [String; 7] {
    let operand = |operand: &Operand| match operand.ownership {
        Ownership::Read => shape(&operand.shape),
        Ownership::Consume => format!("consumes {}", shape(&operand.shape)),
        Ownership::Retain => format!("retains {}", shape(&operand.shape)),
    };
    let results = def.results.map_or("any number".into(), |results| join(results.iter().map(shape), ", "));
    let keywords = Some(join(def.keywords.iter().map(code), ", ")).filter(|all| !all.is_empty());
    let (first, last) = def.stages;
    [
        code(format!("{} {}", def.name, def.syntax).trim_end()),
        def.summary.to_string() + &keywords.map_or(String::new(), |all| format!(" Keywords: {all}.")),
        join(def.operands.iter().map(operand), ", "),
        results + if def.role.returns_borrowed() { " (borrowed)" } else { "" },
        def.effects.to_string(),
        def.traits.to_string(),
        if first == last { first.to_string() } else { format!("{first} to {last}") },
    ]
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Any => "any".into(),
        Shape::Is(ty) => code(ty),
        Shape::AnyInt => "integer".into(),
        Shape::AnyFloat => "float".into(),
        Shape::Bytes => code("list<i8>"),
        Shape::T => code("T"),
        Shape::IntT => "integer `T`".into(),
        Shape::FloatT => "float `T`".into(),
        Shape::NumberT => "number `T`".into(),
        Shape::ListOfT => code("list<T>"),
    }
}
