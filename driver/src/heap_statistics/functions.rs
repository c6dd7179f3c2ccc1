//! Which source function each line belongs to. It is computed before lowering, which inlines and copies functions.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use terrace_dialects::{Module, Sources};
use terrace_lowering::mlir::find_source_name;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceFunction {
    pub file: String,
    pub line: usize,
    pub name: String,
}

/// For each file, the function of each line that has an op.
#[derive(Default)]
pub struct FunctionMap(FxHashMap<String, FxHashMap<usize, SourceFunction>>);

impl FunctionMap {
    pub fn new(module: &Module, sources: &Sources) -> Self {
        let mut definitions = Vec::new();
        for func in module.funcs.values().filter(|func| !sources.is_library(func.loc)) {
            let Some(start) = sources.position(func.loc) else { continue };
            let text = sources.text_from(start).unwrap_or_default();
            let name = find_source_name(func.name.as_str(), text);
            definitions.push((text.starts_with(name), start, name, func));
        }
        // A later one takes a line from an earlier: one that the user named from a derived one, and a nested one from its parent.
        definitions.sort_by_key(|&(is_named, start, ..)| (is_named, start));
        let mut map = Self::default();
        for (_, start, name, func) in definitions {
            let function = SourceFunction { file: start.file.into(), line: start.line, name: name.into() };
            let lines = map.0.entry(start.file.into()).or_default();
            let mut add_line = |line: usize| {
                if line >= start.line && lines.get(&line) != Some(&function) {
                    lines.insert(line, function.clone());
                }
            };
            add_line(start.line);
            func.body.walk(&mut |op| {
                sources
                    .position(op.loc)
                    .into_iter()
                    .filter(|_| op.loc.file == func.loc.file)
                    .for_each(|at| add_line(at.line));
            });
        }
        map
    }

    pub fn find_function(&self, file: &str, line: usize) -> Option<&SourceFunction> {
        self.0.get(file)?.get(&line)
    }

    /// Each function, in source order.
    pub fn list_functions(&self) -> std::collections::BTreeSet<&SourceFunction> {
        self.0.values().flat_map(|lines| lines.values()).collect()
    }
}
