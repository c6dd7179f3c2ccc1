//! Shows analyses as text, Graphviz or JSON.

mod control;
mod loops;
mod memory;

use crate::{Failure, Session};
use serde_json::{Value, json};
use std::fmt::Display;
use terrace_analysis::{Analyses, AnalysisCache, CallGraph};
use terrace_dialects::{Func, Module, Stage, Symbol};
use terrace_lowering::AnalysisPrinter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Analysis {
    /// The flow graph, with each node's ops
    Cfg,
    /// The dominator tree
    Dominance,
    /// The post-dominator tree
    PostDominance,
    /// The values that are live into and out of each node
    Liveness,
    /// Headers, latches, exits, and back and critical edges
    Loops,
    /// How often each node is estimated to run in one call
    Frequency,
    /// Which functions refer to which, and the recursive groups
    Callgraph,
    /// Which values are borrowed, and from what
    Borrows,
    /// Which updates and releases certainly find their operand unshared
    Uniqueness,
    /// Which values may share storage
    Aliases,
    /// How each type lies in registers and in memory
    Layout,
    /// What each function, loop and call may do besides computing values
    Effects,
    /// Which borrowed lists may be retained
    Escape,
    /// Each loop's induction variable, bounds and trip count
    Induction,
    /// Bounds on the integers in each loop nest, and the checks that they make redundant
    Ranges,
    /// Whether each loop's iterations are independent
    Dependence,
    /// How the values in each kernel differ between vector lanes
    Divergence,
}

impl Analysis {
    /// The highest stage in which it means something.
    pub fn stage(self) -> Stage {
        match self {
            Self::Borrows | Self::Uniqueness | Self::Aliases | Self::Layout => Stage::Rc,
            _ if self.consumer().is_some() => Stage::Rc,
            _ => Stage::Hl,
        }
    }

    /// The pass that uses the analysis, if lowering must stop before that pass to leave something to analyse.
    pub fn consumer(self) -> Option<&'static str> {
        match self {
            Self::Escape | Self::Induction | Self::Ranges => Some("version-loops"),
            Self::Dependence => Some("form-kernels"),
            Self::Divergence => Some("parallelize-loops"),
            _ => None,
        }
    }

    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

/// One analysis of one function, or of the module.
#[derive(Default)]
struct View {
    lines: Vec<String>,
    /// Each node's name and label.
    nodes: Vec<(String, Vec<String>)>,
    /// Each edge's ends and label.
    edges: Vec<(String, String, String)>,
}

/// Each of `analyses`, for each of `funcs`.
pub fn show(
    session: &mut Session,
    module: &Module,
    funcs: &[&Func],
    analyses: &[Analysis],
    as_dot: bool,
) -> Result<String, Failure> {
    if let Some(text) = analyses.iter().find(|it| as_dot && (it.stage() == Stage::Rc || **it == Analysis::Effects)) {
        return Err(Failure::new(format!("`{}` is not a graph; leave out --dot", text.name())));
    }
    let get_title =
        |(analysis, func): Subject| func.iter().fold(analysis.name(), |name, func| format!("{name} of @{func}"));
    let views = compute_views(session, module, funcs, analyses)?.into_iter();
    let views: Vec<_> = views.map(|(subject, view)| (get_title(subject), view)).collect();
    Ok(if as_dot {
        dot(&views)
    } else {
        join(views.iter().map(|(title, view)| format_section(title, &view.lines)), "\n")
    })
}

/// Each of `analyses` and `added`, for each of `funcs`: its lines of text and, for a graph, its nodes and edges.
pub fn format_json(
    session: &mut Session,
    module: &Module,
    funcs: &[&Func],
    analyses: &[Analysis],
    added: &[AnalysisPrinter],
) -> Result<String, Failure> {
    let convert_view = |name: &str, func: Option<Symbol>, view: View| {
        let edges = view.edges.iter().map(|(from, to, label)| json!({ "from": from, "to": to, "label": label }));
        json!({
            "analysis": name,
            "function": func.map(Symbol::as_str),
            "lines": view.lines,
            "nodes": view.nodes.iter().map(|(name, lines)| json!({ "name": name, "lines": lines })).collect::<Value>(),
            "edges": edges.collect::<Value>(),
        })
    };
    let views = compute_views(session, module, funcs, analyses)?.into_iter();
    let mut views: Vec<_> = views.map(|((analysis, func), view)| convert_view(&analysis.name(), func, view)).collect();
    let mut cache = AnalysisCache::default();
    for (analysis, func) in added.iter().flat_map(|analysis| funcs.iter().map(move |func| (analysis, func))) {
        let view = View { lines: (analysis.print)(module, func, &mut cache), ..View::default() };
        views.push(convert_view(analysis.name, Some(func.name), view));
    }
    Ok(format!("{:#}\n", json!({ "version": 1, "stage": module.stage.name(), "analyses": views })))
}

/// An analysis, and the function that it is of, unless it is of the module.
type Subject = (Analysis, Option<Symbol>);

fn compute_views(
    session: &mut Session,
    module: &Module,
    funcs: &[&Func],
    analyses: &[Analysis],
) -> Result<Vec<(Subject, View)>, Failure> {
    session.target = session.target.take().or(module.attributes.get("target").cloned());
    let facts: Vec<_> = funcs.iter().map(|func| Analyses::new(func)).collect();
    let (mut views, mut cache) = (Vec::new(), AnalysisCache::default());
    for &analysis in analyses {
        let lines = |lines| View { lines, ..View::default() };
        let mut each = |view: &mut dyn FnMut(&Analyses) -> View| {
            views.extend(facts.iter().map(|it| ((analysis, Some(it.func.name)), view(it))));
        };
        match analysis {
            Analysis::Callgraph => views.push(((analysis, None), call_graph(module, funcs))),
            Analysis::Layout => views.push((
                (analysis, None),
                lines(memory::layouts(module, funcs, &session.layouts(module)?.on(session.machine()?.target().arch))),
            )),
            Analysis::Borrows | Analysis::Uniqueness | Analysis::Aliases => {
                let layouts = session.layouts(module)?;
                let memory = memory::Memory::new(module, &layouts, &session.sources);
                each(&mut |facts| lines(memory.show(analysis, facts)));
            }
            _ if analysis == Analysis::Effects || analysis.consumer().is_some() => {
                each(&mut |facts| lines(loops::show(analysis, module, &session.sources, facts.func, &mut cache)));
            }
            _ => each(&mut |facts| control::Nodes::new(module, facts).show(analysis)),
        }
    }
    Ok(views)
}

/// An analysis that the toolkit adds, for each of `funcs`.
pub fn show_added(analysis: &AnalysisPrinter, module: &Module, funcs: &[&Func]) -> String {
    let mut cache = AnalysisCache::default();
    let show_func = |func: &&Func| {
        format_section(&format!("{} of @{}", analysis.name, func.name), &(analysis.print)(module, func, &mut cache))
    };
    join(funcs.iter().map(show_func), "\n")
}

fn format_section(title: &str, lines: &[String]) -> String {
    format!("{title}\n{}", join(lines.iter().map(|line| format!("  {line}\n")), ""))
}

fn call_graph(module: &Module, funcs: &[&Func]) -> View {
    let (calls, mut view) = (CallGraph::new(module), View::default());
    for func in funcs {
        let (name, mut callees) = (format!("@{}", func.name), indexmap::IndexMap::<_, usize>::new());
        func.body
            .walk(&mut |op| op.callee().into_iter().for_each(|it| *callees.entry(format!("@{it}")).or_default() += 1));
        let times = |count: usize| if count > 1 { format!(" x{count}") } else { String::new() };
        view.lines
            .push(format!("{name} -> {}", list(callees.iter().map(|(it, &count)| format!("{it}{}", times(count))))));
        view.edges.extend(callees.into_iter().map(|(callee, count)| (name.clone(), callee, times(count))));
    }
    let names =
        view.edges.iter().map(|(_, to, _)| to.clone()).chain(funcs.iter().map(|func| format!("@{}", func.name)));
    view.nodes = names.collect::<indexmap::IndexSet<_>>().into_iter().map(|name| (name.clone(), vec![name])).collect();
    let groups = calls.components().into_iter().filter(|group| group.len() > 1 || calls.refers_to_itself(group[0]));
    view.lines.extend(groups.map(|group| format!("recursive: {}", list(group.iter().map(|name| format!("@{name}"))))));
    view
}

/// One graph, with a cluster for each view.
fn dot(views: &[(String, View)]) -> String {
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', " ");
    let clusters = views.iter().enumerate().map(|(number, (title, view))| {
        let id = |name: &str| format!("\"{number}:{}\"", escape(name));
        let label = |lines: &[String]| join(lines.iter().map(|line| escape(line) + "\\l"), "");
        let nodes = view.nodes.iter().map(|(name, lines)| format!("    {} [label=\"{}\"];\n", id(name), label(lines)));
        let edges =
            view.edges.iter().map(|(a, b, text)| format!("    {} -> {} [label=\"{}\"];\n", id(a), id(b), escape(text)));
        format!(
            "  subgraph cluster_{number} {{\n    label=\"{}\";\n{}  }}\n",
            escape(title),
            join(nodes.chain(edges), "")
        )
    });
    format!("digraph {{\n  node [shape=box, fontname=monospace];\n{}}}\n", join(clusters, ""))
}

pub(crate) fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    Some(join(items, ", ")).filter(|all| !all.is_empty()).unwrap_or("none".into())
}
