//! Which passes have changed a generated program, and which rewrites and remarks one has reached.

use super::fingerprint::compute_fingerprint;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Module};
use terrace_lowering::{Level, Observer, Pass, Program, REMARK_SITES, Remark, Toolkit};

/// An observer whose clones share what they have seen.
#[derive(Clone, Default)]
pub struct Coverage {
    reached: Rc<RefCell<Reached>>,
    /// The program before the running pass, with its fingerprint. It is renewed only for a pass that has not been reached.
    previous: Option<(u64, Module)>,
}

#[derive(Default)]
struct Reached {
    passes: FxHashSet<&'static str>,
    /// The topic of a rewrite's remark is its name.
    topics: FxHashSet<&'static str>,
    remark_sites: FxHashSet<(&'static str, u32)>,
}

impl Coverage {
    /// Describes each pass, rewrite and built-in remark that no program has reached. The passes below `rc` are left
    /// out, since they run in another process.
    pub fn find_unreached(&self, toolkit: &Toolkit) -> Vec<String> {
        let reached = self.reached.borrow();
        let names: IndexSet<_> =
            toolkit.passes.iter().filter(|it| it.level <= Level::Rc && !it.is_read_only).map(|it| it.name).collect();
        let passes = names.into_iter().filter(|name| !reached.passes.contains(name));
        let rewrites = toolkit.rewrites.iter().map(|it| it.name).filter(|name| !reached.topics.contains(name));
        let sites = REMARK_SITES.iter().filter(|(file, line)| {
            !reached.remark_sites.iter().any(|(path, reached_line)| reached_line == line && path.ends_with(file))
        });
        let mut descriptions: Vec<_> = passes.map(|name| format!("the pass `{name}`")).collect();
        descriptions.extend(rewrites.map(|name| format!("the rewrite `{name}`")));
        descriptions.extend(sites.map(|(file, line)| format!("the remark at {file}:{line}")));
        descriptions
    }
}

/// Leaves out the attributes, which the pass manager changes.
fn print_without_attributes(module: &Module) -> String {
    Module { attributes: Default::default(), ..module.clone() }.to_string()
}

impl Observer for Coverage {
    fn before(&mut self, pass: &Pass, program: &Program) -> Result<(), Diagnostic> {
        let is_reached = self.reached.borrow().passes.contains(pass.name);
        if let Some(module) = program.ir().filter(|_| !is_reached) {
            let fingerprint = compute_fingerprint(module);
            self.previous.take_if(|(previous, _)| *previous != fingerprint);
            self.previous.get_or_insert_with(|| (fingerprint, module.clone()));
        }
        Ok(())
    }

    fn after(&mut self, pass: &Pass, program: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        let mut reached = self.reached.borrow_mut();
        reached.topics.extend(remarks.iter().map(|remark| remark.topic));
        reached.remark_sites.extend(remarks.iter().map(|remark| (remark.site.file(), remark.site.line())));
        // A pass that only renumbers values changes the fingerprint, and not the text.
        if let Some(((fingerprint, previous), module)) = self.previous.as_ref().zip(program.ir())
            && !reached.passes.contains(pass.name)
            && *fingerprint != compute_fingerprint(module)
            && print_without_attributes(previous) != print_without_attributes(module)
        {
            reached.passes.insert(pass.name);
        }
        Ok(())
    }

    fn are_remarks_enabled(&self) -> bool {
        true
    }
}
