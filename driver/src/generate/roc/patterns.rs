//! `match` expressions with nested, overlapping and guarded arms.

use super::Generator;
use super::evaluation::{Code, Frame, Value};
use super::expressions::TEXTS;
use super::types::Type;

enum Pattern {
    /// Binds this slot.
    Variable(usize),
    Literal(Value),
    /// A tuple, a record, a list of this length, or the tag of this name.
    Children(Option<&'static str>, Vec<Pattern>),
    /// The first items of a list, and the slot that the others are bound to.
    Prefix(Vec<Pattern>, usize),
}

impl Pattern {
    fn bind(&self, value: &Value, frame: &mut Frame) -> bool {
        let children = value.get_children();
        let mut bind_children =
            |patterns: &[Self]| patterns.iter().zip(children).all(|(it, child)| it.bind(child, frame));
        let (slot, bound) = match self {
            Self::Literal(literal) => return literal == value,
            Self::Children(name, patterns) => {
                let tag = if let Value::Tag(tag, _) = value { Some(*tag) } else { None };
                return tag == *name && children.len() == patterns.len() && bind_children(patterns);
            }
            Self::Variable(slot) => (*slot, value.clone()),
            Self::Prefix(patterns, slot) => match children.get(patterns.len()..) {
                Some(rest) if bind_children(patterns) => (*slot, rest.to_vec().into()),
                _ => return false,
            },
        };
        frame.set(slot, bound);
        true
    }
}

impl Generator {
    pub fn generate_match(&mut self, result: &Type, depth: usize) -> Code {
        let subject_type = self.choose_type(|ty| ty.name != "Bool");
        let subject = self.generate_expression(&subject_type, depth);
        let (mut text, mut arms) = (format!("(match {subject} {{\n"), Vec::new());
        for remaining in (0..self.rng.usize(2..=4)).rev() {
            let outer_scope = self.scope.clone();
            let (pattern_text, pattern) = self.generate_pattern(&subject_type, if remaining == 0 { 0 } else { 2 });
            let guard = (remaining > 0 && self.chance(30)).then(|| self.generate_condition());
            let body = self.generate_expression(result, depth);
            self.scope = outer_scope;
            let guard_text = guard.as_ref().map(|guard| format!(" if {guard}")).unwrap_or_default();
            text += &format!("{pattern_text}{guard_text} => {body}\n");
            arms.push((pattern, guard, body));
        }
        Code::new(text + "})", move |frame| {
            let subject = (subject.run)(frame)?;
            for (pattern, guard, body) in &arms {
                if pattern.bind(&subject, frame)
                    && guard.as_ref().map_or(Ok(true), |guard| (guard.run)(frame).map(|it| it.is_true()))?
                {
                    return (body.run)(frame);
                }
            }
            unreachable!("the last arm matches every value")
        })
    }

    /// Declares the variables that the pattern binds. At depth 0 it matches every value.
    fn generate_pattern(&mut self, ty: &Type, depth: usize) -> (String, Pattern) {
        if depth == 0 || ty.name == "Bool" {
            let variable = self.declare_variable(ty);
            return (variable.name, Pattern::Variable(variable.slot));
        }
        if ty.arguments.is_empty() {
            let literal = match ty.as_integer() {
                Some(integer_type) => Value::from(self.choose_integer(integer_type)),
                None => self.pick(TEXTS).into(),
            };
            return (literal.to_string(), Pattern::Literal(literal));
        }
        let (tag, child_types) = match (ty.name, self.rng.usize(..3)) {
            ("List", length) => (None, vec![ty.arguments[0].clone(); length]),
            ("Union", length) => (Some(["Empty", "One", "Two"][length]), ty.arguments[..length].to_vec()),
            ("Try", _) => (Some("Ok"), ty.arguments.clone()),
            _ => (None, ty.arguments.clone()),
        };
        let generate_child = |ty: &Type| {
            let depth = self.rng.usize(..depth);
            self.generate_pattern(ty, depth)
        };
        let (mut texts, children): (Vec<_>, Vec<_>) = child_types.iter().map(generate_child).unzip();
        let text = match (ty.name, tag) {
            ("List", _) if self.chance(60) => {
                let rest = self.declare_variable(ty);
                texts.push(format!(".. as {}", rest.name));
                return (format!("[{}]", texts.join(", ")), Pattern::Prefix(children, rest.slot));
            }
            ("List", _) => format!("[{}]", texts.join(", ")),
            ("Record", _) => format!("{{ first: {}, second: {} }}", texts[0], texts[1]),
            (_, Some(tag)) if texts.is_empty() => tag.into(),
            _ => format!("{}({})", tag.unwrap_or_default(), texts.join(", ")),
        };
        (text, Pattern::Children(tag, children))
    }
}
