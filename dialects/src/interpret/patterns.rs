//! Between patterns and values: matching, building a literal, and writing a value as one.

use super::value::{Life, RuntimeValue, State};
use super::{EvalContext, Heap, Outcome, View};
use crate::{Module, Pattern, Type, TypeKind};

/// Literals nest no deeper than this, so that whatever walks one may recurse.
const MAX_LITERAL_DEPTH: usize = 64;

impl EvalContext<'_, '_> {
    /// Whether `runtime_value`, of type `ty`, fits `pattern`. [Binds](Self::bind) what the pattern names.
    pub fn matches(&mut self, pattern: &Pattern, runtime_value: &RuntimeValue, ty: Type) -> Outcome<bool> {
        match pattern {
            Pattern::Any => Ok(true),
            Pattern::Bind(index, inner) => {
                self.bind(*index as usize, runtime_value.clone());
                self.matches(inner, runtime_value, ty)
            }
            Pattern::Or(alternatives) => {
                for alternative in alternatives {
                    if self.matches(alternative, runtime_value, ty)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Pattern::Number(expected) => {
                let found = self.heap.bits(runtime_value)?;
                Ok(if ty.is_float() { ty.float(found) == ty.float(*expected) } else { found == *expected })
            }
            Pattern::Str(text) => Ok(*self.heap.bytes(self.heap.view(runtime_value)?)? == *text.as_bytes()),
            Pattern::Tag(variant, _) if self.heap.variant(runtime_value)? != *variant => Ok(false),
            Pattern::Tag(variant, patterns) => self.match_fields(patterns, runtime_value, ty, *variant),
            Pattern::Record(patterns) => self.match_fields(patterns, runtime_value, ty, 0),
            Pattern::List(first, rest) => {
                let (list, item) = (self.heap.view(runtime_value)?, ty.item().unwrap_or(ty));
                let last = rest.as_ref().map_or(&[][..], |(_, last)| last);
                let between = match list.len().checked_sub(first.len() + last.len()) {
                    Some(between) if between == 0 || rest.is_some() => between,
                    _ => return Ok(false),
                };
                for (index, pattern) in (0..).zip(first).chain((first.len() + between..).zip(last)) {
                    if !self.matches(pattern, &self.heap.item(list, index)?, item)? {
                        return Ok(false);
                    }
                }
                let Some((pattern, _)) = rest else { return Ok(true) };
                self.matches(pattern, &list.clone().slice(first.len(), between).into(), ty)
            }
        }
    }

    fn match_fields(
        &mut self,
        patterns: &[Pattern],
        runtime_value: &RuntimeValue,
        ty: Type,
        variant: u32,
    ) -> Outcome<bool> {
        let Some(field_values) = self.heap.load_fields(runtime_value, variant)? else { return Ok(true) };
        // Most patterns only bind their fields, and have no need of the types.
        let mut types = None;
        for (index, (pattern, field_value)) in patterns.iter().zip(field_values.iter()).enumerate() {
            let needs_type = match pattern {
                Pattern::Bind(_, inner) => **inner != Pattern::Any,
                other => *other != Pattern::Any,
            };
            let part_type =
                if needs_type { types.get_or_insert_with(|| self.module.field_types(ty, variant))[index] } else { ty };
            if !self.matches(pattern, field_value, part_type)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The static value that `literal` describes.
    pub fn static_data(&self, literal: &Pattern, ty: Type) -> RuntimeValue {
        let node = |variant, field_values: &[Pattern]| {
            let is_small =
                matches!(field_values, [Pattern::Number(bits)] if self.module.is_held_in_reference(ty, variant, *bits));
            let is_cell = self.module.cell_size(ty, variant).is_some() && !is_small;
            let field_values = field_values
                .iter()
                .zip(self.module.field_types(ty, variant))
                .map(|(field_value, ty)| self.static_data(field_value, ty));
            RuntimeValue::node(
                Life::new(if is_cell { State::Static } else { State::Inline }),
                variant,
                field_values.collect(),
            )
        };
        match (literal, ty.item()) {
            (Pattern::Number(bits), _) => (*bits).into(),
            (Pattern::Str(text), _) => View::static_str(text.as_bytes()).into(),
            (Pattern::Tag(variant, payload), _) => node(*variant, payload),
            (Pattern::Record(fields), _) => node(0, fields),
            (Pattern::List(items, _), Some(item)) => {
                self.heap.static_list(item, items.iter().map(|literal| self.static_data(literal, item))).into()
            }
            _ => unreachable!("the verifier has checked the literal"),
        }
    }
}

/// Writes values as literals, within a budget of nodes and string bytes.
pub(super) struct Quoter<'a, 'm> {
    pub module: &'a Module,
    pub heap: &'a Heap<'m>,
    pub budget: usize,
}

impl Quoter<'_, '_> {
    pub fn quote(&mut self, runtime_value: &RuntimeValue, ty: Type, depth: usize) -> Option<Pattern> {
        self.budget = self.budget.checked_sub(1).filter(|_| depth < MAX_LITERAL_DEPTH)?;
        let heap = self.heap;
        Some(match self.module.definition(ty).kind() {
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) => Pattern::Number(runtime_value.bits()?),
            TypeKind::Str => {
                let bytes = heap.bytes(heap.view(runtime_value).ok()?).ok()?;
                self.budget = self.budget.checked_sub(bytes.len())?;
                Pattern::Str(str::from_utf8(&bytes).ok()?.into())
            }
            TypeKind::List(item) => {
                let list = heap.view(runtime_value).ok()?;
                let items = (0..list.len()).map(|index| self.quote(&heap.item(list, index).ok()?, *item, depth + 1));
                Pattern::List(items.collect::<Option<_>>()?, None)
            }
            kind @ (TypeKind::Record(_) | TypeKind::Union(_)) => {
                let variant = heap.variant(runtime_value).ok()?;
                let field_values = heap.load_fields(runtime_value, variant).ok()?;
                let typed = field_values
                    .iter()
                    .flat_map(|field_values| field_values.iter())
                    .zip(self.module.field_types(ty, variant));
                let field_values =
                    typed.map(|(field_value, ty)| self.quote(field_value, ty, depth + 1)).collect::<Option<_>>()?;
                if matches!(kind, TypeKind::Record(_)) {
                    Pattern::Record(field_values)
                } else {
                    Pattern::Tag(variant, field_values)
                }
            }
            _ => return None,
        })
    }
}
