//! Matches with nested, overlapping and guarded arms.

use super::values::TEXTS;
use super::{Destructured, Generator};
use terrace_dialects::ops::hl;
use terrace_dialects::{Attr, Op, Pattern, Type, TypeKind, Value, Values};

/// What one arm's pattern binds and destructures.
#[derive(Default)]
struct Bindings {
    params: Vec<Value>,
    destructured: Vec<Destructured>,
}

impl Generator<'_> {
    /// A match on `subject` with results of these types.
    pub(super) fn emit_match(&mut self, subject: Value, types: &[Type]) -> Values {
        let ty = self.b.ty(subject);
        let (mut patterns, mut regions) = (Vec::new(), Vec::new());
        let mut arm = |g: &mut Self, may_guard: bool, pattern: &dyn Fn(&mut Self, &mut Bindings) -> Pattern| {
            let mut bindings = Bindings::default();
            patterns.push(pattern(g, &mut bindings));
            regions.push(g.build_region_with_params(bindings.params, |g, _| {
                g.scope.destructured.extend(bindings.destructured);
                if g.chance(75) {
                    g.scope.values.retain(|&value| value != subject);
                }
                if may_guard && g.chance(30) {
                    let condition = g.emit_condition();
                    g.b.push(Op::new(&hl::GUARD, [condition]));
                }
                g.finish_region(types);
            }));
        };
        for _ in 0..self.pick(&[0, 0, 1, 1, 2, 3]) {
            arm(self, true, &|g, bindings| g.choose_refutable_pattern(ty, 2, bindings));
        }
        let variants = self.module.variants(ty).map_or(0, |variants| variants.len() as u32);
        let covered = if variants <= 4 && self.chance(80) { variants } else { variants.min(1) };
        for variant in (0..variants).rev().take(covered as usize) {
            arm(self, false, &|g, bindings| Pattern::Tag(variant, g.choose_field_patterns(ty, variant, 0, bindings)));
        }
        if self.module.fields(ty).is_some() {
            arm(self, false, &|g, bindings| Pattern::Record(g.choose_field_patterns(ty, 0, 0, bindings)));
        } else if covered < variants.max(1) {
            arm(self, false, &|g, bindings| g.choose_pattern(ty, 0, bindings));
        }
        let op = Op::new(&hl::MATCH, [subject]).with(Attr::Patterns(patterns)).with_regions(regions);
        self.b.values(op, types.iter().copied())
    }

    fn bind_pattern(&mut self, ty: Type, inner: Pattern, bindings: &mut Bindings) -> Pattern {
        bindings.params.push(self.b.locals.value(ty));
        Pattern::Bind(bindings.params.len() as u32 - 1, Box::new(inner))
    }

    /// At depth 0, one that always matches.
    fn choose_pattern(&mut self, ty: Type, depth: usize, bindings: &mut Bindings) -> Pattern {
        let tests = depth > 0 && self.chance(45);
        let inner = if tests { self.choose_refutable_pattern(ty, depth - 1, bindings) } else { Pattern::Any };
        if self.chance(if tests { 25 } else { 80 }) { self.bind_pattern(ty, inner, bindings) } else { inner }
    }

    fn choose_patterns(&mut self, types: &[Type], depth: usize, bindings: &mut Bindings) -> Vec<Pattern> {
        types.iter().map(|&ty| self.choose_pattern(ty, depth, bindings)).collect()
    }

    fn choose_field_patterns(&mut self, ty: Type, variant: u32, depth: usize, bindings: &mut Bindings) -> Vec<Pattern> {
        let patterns = self.choose_patterns(&self.module.field_types(ty, variant), depth, bindings);
        let bound = |pattern: &Pattern| match pattern {
            Pattern::Bind(index, _) => Some(bindings.params[*index as usize]),
            _ => None,
        };
        if !patterns.is_empty() {
            bindings.destructured.push(Destructured { ty, variant, fields: patterns.iter().map(bound).collect() });
        }
        patterns
    }

    fn choose_refutable_pattern(&mut self, ty: Type, depth: usize, bindings: &mut Bindings) -> Pattern {
        if self.chance(12) {
            return self.choose_or_pattern(ty, bindings);
        }
        match self.module.definition(ty).kind() {
            TypeKind::Int(_) | TypeKind::Float(_) => Pattern::Number(self.choose_bits(ty)),
            TypeKind::Str => Pattern::Str(self.pick(&TEXTS).into()),
            TypeKind::Record(_) => Pattern::Record(self.choose_field_patterns(ty, 0, depth, bindings)),
            TypeKind::Union(variants) => {
                let variant = self.rng.u32(..variants.len() as u32);
                Pattern::Tag(variant, self.choose_field_patterns(ty, variant, depth, bindings))
            }
            TypeKind::List(item) => {
                let (first, last) = (self.rng.usize(..3), self.pick(&[0, 0, 1]));
                let first = self.choose_patterns(&vec![*item; first], depth, bindings);
                let rest = self.chance(65).then(|| {
                    (
                        Box::new(self.choose_pattern(ty, 0, bindings)),
                        self.choose_patterns(&vec![*item; last], depth, bindings),
                    )
                });
                Pattern::List(first, rest)
            }
            _ => Pattern::Any,
        }
    }

    /// Two alternatives. Where each binds a value of the same type, they share one parameter for it.
    fn choose_or_pattern(&mut self, ty: Type, bindings: &mut Bindings) -> Pattern {
        let mut sides = [(); 2].map(|()| {
            let mut own = Bindings::default();
            let pattern = self.choose_refutable_pattern(ty, 1, &mut own);
            (pattern, self.b.locals.types(&own.params))
        });
        let shared = sides[0].1.iter().copied().find(|ty| sides[1].1.contains(ty));
        let index = bindings.params.len() as u32;
        bindings.params.extend(shared.map(|ty| self.b.locals.value(ty)));
        for (pattern, types) in &mut sides {
            keep_one_binding(pattern, types.iter().rposition(|&ty| Some(ty) == shared), index);
        }
        Pattern::Or(sides.map(|(pattern, _)| pattern).into())
    }
}

/// Removes every binding but `kept`, which becomes `index`.
fn keep_one_binding(pattern: &mut Pattern, kept: Option<usize>, index: u32) {
    let visit = |pattern: &mut Pattern| keep_one_binding(pattern, kept, index);
    match pattern {
        Pattern::Bind(own, inner) => {
            visit(inner);
            if Some(*own as usize) == kept {
                *own = index;
            } else {
                *pattern = std::mem::replace(inner, Pattern::Any);
            }
        }
        Pattern::Or(fields) | Pattern::Tag(_, fields) | Pattern::Record(fields) => fields.iter_mut().for_each(visit),
        Pattern::List(first, rest) => {
            let rest = rest.iter_mut().flat_map(|(between, last)| last.iter_mut().chain([&mut **between]));
            first.iter_mut().chain(rest).for_each(visit);
        }
        Pattern::Any | Pattern::Number(_) | Pattern::Str(_) => {}
    }
}
