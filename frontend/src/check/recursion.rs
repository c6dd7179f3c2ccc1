//! Rejects polymorphic recursion, so that every program has finitely many specialisations.
//!
//! A type variable flows into another when a use of a function or a nominal type binds the second to a type that
//! mentions the first. Around a cycle of flows, each variable must return unwrapped and in its own position.

use super::{Checker, Copies, DeclarationId, GENERIC, Node, TypeId};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// A use of the generic function or type `name`, with the type that it gives each variable.
struct Instantiation {
    name: Symbol,
    loc: Loc,
    bindings: Vec<(TypeId, TypeId)>,
}

/// What the current module has recorded.
#[derive(Default)]
pub struct Flows {
    instantiations: Vec<Instantiation>,
    /// Each variable of a signature, and the variable that stands for it in the body.
    signature_variables: Vec<(TypeId, TypeId)>,
}

impl Checker<'_> {
    /// Records that the use of `name` at `loc` replaced nodes with `copies`.
    pub(super) fn record_instantiation(&mut self, name: Symbol, loc: Loc, copies: Copies) {
        let bindings: Vec<_> = copies.into_iter().filter(|(node, _)| self.types.as_var(*node).is_some()).collect();
        if !bindings.is_empty() && !self.is_isolated {
            self.flows.instantiations.push(Instantiation { name, loc, bindings });
        }
    }

    /// Records that the variables in `named` stand for those of the same names in `signature`.
    pub(super) fn record_signature_variables(&mut self, signature: TypeId, named: &[(Symbol, TypeId)]) {
        for variable in self.types.variables([signature], GENERIC) {
            let kind = self.types.as_var(variable).map(|var| var.kind);
            let in_body = named.iter().find(|(name, _)| kind == Some(super::VarKind::Rigid(*name)));
            self.flows.signature_variables.extend(in_body.map(|&(_, in_body)| (variable, in_body)));
        }
    }

    /// Records each use of a generic nominal type in `backing`, the backing of `id`.
    pub(super) fn record_backing(&mut self, id: DeclarationId, backing: TypeId) {
        for node in self.types.collect_nodes(backing) {
            if let Node::Nominal(used, arguments) = self.types.node(node).clone()
                && !self[self[used].scope].is_library
            {
                let copies = self.template(used).0.iter().copied().zip(arguments.iter().copied()).collect();
                self.record_instantiation(self[used].name, self[id].loc(), copies);
            }
        }
    }

    /// Reports one use in each polymorphic recursion among the recorded flows.
    pub(super) fn check_recursion(&mut self) {
        let Flows { instantiations, signature_variables } = std::mem::take(&mut self.flows);
        let mut graph = DiGraphMap::<TypeId, ()>::from_edges(signature_variables);
        for &(variable, ty) in instantiations.iter().flat_map(|used| &used.bindings) {
            self.collect_generic_variables(ty).into_iter().for_each(|source| _ = graph.add_edge(source, variable, ()));
        }
        let groups = kosaraju_scc(&graph).into_iter().enumerate();
        let components: FxHashMap<_, _> =
            groups.flat_map(|(index, group)| group.into_iter().map(move |variable| (variable, index))).collect();
        let mut reported = FxHashSet::default();
        for Instantiation { name, loc, bindings } in instantiations {
            let mut cyclic = FxHashSet::default();
            let invalid = bindings.into_iter().find_map(|(variable, ty)| {
                let component = components.get(&variable)?;
                let sources = self.collect_generic_variables(ty);
                let is_cyclic = sources.iter().any(|source| components.get(source) == Some(component));
                let is_wrapped =
                    self.types.as_var(self.types.find_tail(ty)).is_none() || !self.types.flatten(ty).0.is_empty();
                (is_cyclic && (is_wrapped || !cyclic.insert(component))).then_some(component)
            });
            if invalid.is_some_and(|component| reported.insert(component)) {
                let error =
                    Diagnostic::error(loc, format!("this recursive use of `{name}` changes its type variables"));
                self.report_error(
                    error.with_help("pass each type variable unchanged, or replace it with a type without variables"),
                );
            }
        }
    }

    fn collect_generic_variables(&self, ty: TypeId) -> Vec<TypeId> {
        let mut nodes = self.types.collect_nodes(ty);
        nodes.retain(|&node| self.types.as_var(node).is_some_and(|var| var.level == GENERIC));
        nodes
    }
}
