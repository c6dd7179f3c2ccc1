//! Patterns. One that fixes a whole value is also how the IR writes a literal.

use crate::{Module, Type, TypeKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Any,
    /// Binds the value to the arm's parameter with this index, and matches it against the inner pattern.
    Bind(u32, Box<Pattern>),
    /// The first alternative that matches. All bind the same parameters.
    Or(Vec<Pattern>),
    /// The bits of an integer or float, zero-extended. Floats match by IEEE equality.
    Number(u128),
    Str(String),
    /// A variant, by index, and its payload.
    Tag(u32, Vec<Pattern>),
    /// Every field, in the type's order.
    Record(Vec<Pattern>),
    /// The first items and, if the list may be longer, the items between (as a list) and the last items.
    List(Vec<Pattern>, Option<(Box<Pattern>, Vec<Pattern>)>),
}

impl Pattern {
    /// Binds the arm's parameter `index` to anything.
    pub fn bind(index: usize) -> Self {
        Self::Bind(index as u32, Box::new(Self::Any))
    }

    /// Whether this fixes a whole value and binds nothing.
    pub fn is_literal(&self) -> bool {
        match self {
            Self::Number(_) | Self::Str(_) => true,
            Self::Tag(_, subpatterns) | Self::Record(subpatterns) | Self::List(subpatterns, None) => {
                subpatterns.iter().all(Self::is_literal)
            }
            Self::Any | Self::Bind(..) | Self::Or(_) | Self::List(_, Some(_)) => false,
        }
    }

    /// Checks this pattern against `ty`, and adds each parameter that it binds, with its type, to `bound`.
    pub(crate) fn check(&self, module: &Module, ty: Type, bound: &mut Vec<(u32, Type)>) -> Result<(), String> {
        let mut check_parts = |patterns: &[Self], types: Vec<Type>| {
            if patterns.len() != types.len() {
                return Err(format!("a pattern for {ty} has {} subpatterns, not {}", patterns.len(), types.len()));
            }
            patterns.iter().zip(types).try_for_each(|(pattern, ty)| pattern.check(module, ty, bound))
        };
        match (self, module.definition(ty).kind()) {
            (Self::Any, _) | (Self::Str(_), TypeKind::Str) => Ok(()),
            (Self::Number(bits), TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_))
                if ty.truncate(*bits) == *bits =>
            {
                Ok(())
            }
            (Self::Tag(index, payload), TypeKind::Union(variants)) if (*index as usize) < variants.len() => {
                check_parts(payload, module.field_types(ty, *index))
            }
            (Self::Record(fields), TypeKind::Record(_)) => check_parts(fields, module.field_types(ty, 0)),
            (Self::List(first, rest), TypeKind::List(item)) => {
                let last = rest.iter().flat_map(|(_, last)| last);
                first.iter().chain(last).try_for_each(|pattern| pattern.check(module, *item, bound))?;
                rest.iter().try_for_each(|(between, _)| between.check(module, ty, bound))
            }
            (Self::Bind(index, inner), _) => {
                bound.push((*index, ty));
                inner.check(module, ty, bound)
            }
            (Self::Or(alternatives), _) => {
                let mut agreed = None;
                for alternative in alternatives {
                    let mut own = Vec::new();
                    alternative.check(module, ty, &mut own)?;
                    own.sort_by_key(|(index, _)| *index);
                    if *agreed.get_or_insert_with(|| own.clone()) != own {
                        return Err("the alternatives of a pattern must bind the same values at the same types".into());
                    }
                }
                bound.extend(agreed.ok_or("a pattern has no alternatives")?);
                Ok(())
            }
            _ => Err(format!("a pattern does not fit the type {ty}")),
        }
    }
}
