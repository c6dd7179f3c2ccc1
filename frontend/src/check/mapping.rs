//! The derived `map` and `map!` of a structural tag union, which transform the one payload that stands out.

use super::report::ExpectationOrigin;
use super::{Checker, Entry, Node, Presence, RowKind, TypeId, VarKind};
use terrace_dialects::Symbol;

/// A payload that is nested deeper than this counts as holding something. That also ends the walk of a recursive type.
const MAX_EMPTY_DEPTH: usize = 6;

fn is_map(name: Symbol) -> bool {
    ["map", "map!"].contains(&name.as_str())
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl Checker<'_> {
    /// Each payload of a union: its tag, its position and its type.
    fn collect_payloads(&self, union: TypeId) -> Vec<(Symbol, usize, TypeId)> {
        let Node::Row(RowKind::Union, ..) = self.types.node(union) else { return Vec::new() };
        let tags = self.types.flatten(union).0;
        tags.iter()
            .flat_map(|tag| tag.parts.iter().enumerate().map(|(position, &ty)| (tag.name, position, ty)))
            .collect()
    }

    /// Whether `ty` is sure to have at most one value, judged by at most `depth` levels of it.
    fn is_zero_sized(&mut self, ty: TypeId, depth: usize) -> bool {
        let children = match self.types.node(ty).clone() {
            _ if depth == 0 => return false,
            Node::Nominal(id, arguments) if self[id].builtin.is_none() => vec![self.expand(id, &arguments).0],
            Node::Tuple(elements) => elements.to_vec(),
            Node::Row(kind, ..) => {
                let (entries, rest) = self.types.flatten(ty);
                let may_grow = self.types.as_var(rest).is_some_and(|rest| rest.kind != VarKind::Omitted);
                let has_choice = entries.iter().any(|entry| entry.presence == Presence::Optional)
                    || kind == RowKind::Union && entries.len() > 1;
                if has_choice || may_grow && !entries.is_empty() {
                    return false;
                }
                entries.iter().flat_map(|entry| entry.parts.iter().copied()).collect()
            }
            _ => return false,
        };
        children.into_iter().all(|child| self.is_zero_sized(child, depth - 1))
    }

    /// The tag and position of the payload that `map` transforms: the only one, or else
    /// the only one that holds anything.
    pub fn find_mapped_payload(&mut self, mut union: TypeId) -> Option<(Symbol, usize)> {
        if let Node::Nominal(id, arguments) = self.types.node(union).clone() {
            union = self.expand(id, &arguments).0;
        }
        let mut payloads = self.collect_payloads(union);
        if payloads.len() > 1 {
            payloads.retain(|&(_, _, ty)| !self.is_zero_sized(ty, MAX_EMPTY_DEPTH));
        }
        only(payloads.into_iter()).map(|(tag, position, _)| (tag, position))
    }

    /// Resolves a call of `map` on a union that has stayed structural, and returns whether there was one.
    pub(super) fn derive_deferred_map(&mut self, first: usize) -> bool {
        let mappable = (first..self.pending.deferred.len()).find_map(|index| {
            let (union, call) = self.pending.deferred[index];
            Some((index, is_map(call.name).then(|| self.find_mapped_payload(union))??))
        });
        let Some((index, (tag, position))) = mappable else { return false };
        let (union, call) = self.pending.deferred.remove(index);
        let ((tags, rest), to) = (self.types.flatten(union), self.fresh());
        let (mut tags, mut from) = (tags.to_vec(), to);
        for entry in tags.iter_mut().filter(|entry| entry.name == tag) {
            let mut payload = entry.parts.to_vec();
            from = std::mem::replace(&mut payload[position], to);
            *entry = Entry::tag(tag, payload);
        }
        let mapped = self.types.row(RowKind::Union, tags, rest);
        let transform = self.function(&[from], to);
        let method = self.function(&[union, transform], mapped);
        self.expect(method.with_origin(ExpectationOrigin::Method(call.name)), call.ty, call.loc);
        true
    }
}
