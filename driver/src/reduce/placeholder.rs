//! Placeholders for the values that an edit removes.

use terrace_dialects::ops::{arith, flow, hl};
use terrace_dialects::{Attr, Locals, Module, Op, Pattern, Stage, Type, TypeKind, Value};

/// The most subpatterns that are tried in building one constant.
const MAX_CONSTANT_SIZE: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placeholder {
    /// The latest value in scope that has the type, or else as `Least`.
    Nearest,
    /// Zero, an empty list, the variant with the fewest fields.
    Least,
    /// One, a list of one item, the variant with the most fields.
    Small,
}

impl Placeholder {
    pub const ALL: [Self; 3] = [Self::Nearest, Self::Small, Self::Least];

    /// The replacement for `value`: one of `scope`, or itself as the result of a constant that is added to `ops`.
    pub fn create_replacement(
        self,
        value: Value,
        scope: &[Value],
        locals: &Locals,
        module: &Module,
        ops: &mut Vec<Op>,
    ) -> Option<Value> {
        let ty = locals.ty(value);
        let nearest = || scope.iter().copied().rfind(|&other| locals.ty(other) == ty);
        if self == Self::Nearest
            && let Some(found) = nearest()
        {
            return Some(found);
        }
        let literal = if module.stage == Stage::Hl { &hl::LITERAL } else { &flow::LITERAL };
        let op = match self.constant(module, ty, &mut Vec::new(), &mut { MAX_CONSTANT_SIZE }) {
            Some(Pattern::Number(bits)) => Op::new(&arith::CONSTANT, []).with(Attr::Number(bits)),
            Some(pattern) => Op::new(literal, []).with(Attr::Literal(pattern.into())),
            None => return nearest(),
        };
        ops.push(op.with_results([value]));
        Some(value)
    }

    /// `open` holds the types that are being made. One may hold itself once, at its least.
    fn constant(self, module: &Module, ty: Type, open: &mut Vec<Type>, budget: &mut usize) -> Option<Pattern> {
        *budget = budget.checked_sub(1)?;
        let placeholder = match open.iter().filter(|&&it| it == ty).count() {
            0 => self,
            1 => Self::Least,
            _ => return None,
        };
        let is_small = placeholder == Self::Small;
        open.push(ty);
        let mut all = |types: &[Type]| {
            types.iter().map(|&ty| placeholder.constant(module, ty, open, budget)).collect::<Option<Vec<_>>>()
        };
        let pattern = match module.definition(ty).kind() {
            TypeKind::Float(32) if is_small => Some(Pattern::Number(1f32.to_bits().into())),
            TypeKind::Float(_) if is_small => Some(Pattern::Number(1f64.to_bits().into())),
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) => Some(Pattern::Number(is_small.into())),
            TypeKind::Str => Some(Pattern::Str("a".repeat(is_small.into()))),
            TypeKind::List(item) => Some(Pattern::List(all(&[*item][..is_small.into()]).unwrap_or_default(), None)),
            TypeKind::Record(_) => all(&module.field_types(ty, 0)).map(Pattern::Record),
            TypeKind::Union(variants) => {
                let mut order: Vec<_> = (0..).zip(variants).collect();
                order.sort_by_key(|(_, variant)| variant.payload.len());
                let mut make = |(index, variant): (u32, &terrace_dialects::Variant)| {
                    Some(Pattern::Tag(index, all(&variant.payload)?))
                };
                if is_small {
                    order.into_iter().rev().find_map(&mut make)
                } else {
                    order.into_iter().find_map(&mut make)
                }
            }
            _ => None,
        };
        open.pop();
        pattern
    }
}
