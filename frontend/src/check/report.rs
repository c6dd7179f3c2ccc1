//! The wording of type errors.

use super::types::Constraint;
use super::{Builtin, Checker, ClosedBy, DeclarationId, Node, Presence, RowKind, TypeId, VarKind};
use crate::number::NumberType;
use crate::syntax::ast::Name;
use crate::typed::Literal;
use terrace_dialects::{Diagnostic, Loc, Symbol, closest};

/// The type that a context requires, and the reason.
#[derive(Clone, Copy)]
pub struct Expected {
    pub ty: TypeId,
    pub origin: ExpectationOrigin,
}

#[derive(Clone, Copy)]
pub enum ExpectationOrigin {
    None,
    Annotation(Loc),
    /// A function's result, and the annotation that gives it.
    Result(Option<Loc>),
    Argument(Option<Symbol>, usize),
    Method(Symbol),
    Operand(Loc),
    Var(Symbol, Loc),
    Alternative,
    Branch,
    Condition,
    Default,
    Interpolation,
    Item,
    LoopBody,
    Main,
    NoElse,
    Not,
    Pattern,
    Propagated,
    PropagatedError,
    Statement,
    Try,
    Update,
    UpdatedField(Symbol),
    VarUpdate,
}

impl ExpectationOrigin {
    pub fn annotation(self) -> Option<Loc> {
        if let Self::Annotation(loc) | Self::Result(Some(loc)) = self { Some(loc) } else { None }
    }
}

impl TypeId {
    pub(super) fn with_origin(self, origin: ExpectationOrigin) -> Expected {
        Expected { ty: self, origin }
    }
}

impl From<TypeId> for Expected {
    fn from(ty: TypeId) -> Self {
        ty.with_origin(ExpectationOrigin::None)
    }
}

impl Expected {
    /// What a part of the value must be, for the same reason.
    pub fn part(self, ty: TypeId) -> Self {
        Self { ty, ..self }
    }
}

/// The innermost point at which two types differ.
pub enum Mismatch {
    Types(TypeId, TypeId),
    Entries { kind: RowKind, expected: TypeId, missing: Vec<Symbol>, extra: Vec<Symbol> },
    Payload(Symbol, usize, usize),
    Presence(Symbol),
    Openness(RowKind),
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn format_name_list(noun: &str, names: &[Symbol]) -> String {
    let shown: Vec<_> = names.iter().take(10).map(|name| format!("`{name}`")).collect();
    format!(
        "the {noun}{} {}{}",
        if names.len() == 1 { "" } else { "s" },
        shown.join(", "),
        if names.len() > 10 { ", …" } else { "" }
    )
}

/// The operator that calls a method.
fn find_operator_symbol(method: Symbol) -> Option<&'static str> {
    let operators = [
        ("plus", "+"),
        ("minus", "-"),
        ("times", "*"),
        ("div_by", "/"),
        ("div_trunc_by", "//"),
        ("rem_by", "%"),
        ("is_eq", "=="),
        ("is_lt", "<"),
        ("is_lte", "<="),
        ("is_gt", ">"),
        ("is_gte", ">="),
        ("negate", "-"),
        ("stream", "for!"),
        ("iter", "for"),
    ];
    operators.into_iter().find(|(name, _)| *name == method.as_str()).map(|(_, operator)| operator)
}

impl Checker<'_> {
    pub(super) fn report_mismatch(&mut self, expected: Expected, found: TypeId, loc: Loc, mismatch: Mismatch) {
        if let Mismatch::Types(a, b) = mismatch
            && let Some(error) =
                self.describe_out_of_range_literal(a, b).or_else(|| self.describe_out_of_range_literal(b, a))
        {
            let error = if error.loc == loc { error } else { error.with_label(loc, "because of this") };
            return self.diagnostics.push(error);
        }
        let [required, actual] = self.print_types([expected.ty, found]);
        let is_number = self.types.as_var(found).is_some_and(|var| matches!(var.kind, VarKind::Number(_)));
        let actual = if is_number { "a number".to_owned() } else { format!("`{actual}`") };
        let error = |message: &str| {
            Diagnostic::error(loc, message).with_label(loc, format!("expected `{required}`, found {actual}"))
        };
        let mut error = match expected.origin {
            ExpectationOrigin::None => error("mismatched types"),
            ExpectationOrigin::Annotation(at) => {
                error("this does not match its annotation").with_label(at, "the annotation")
            }
            ExpectationOrigin::Result(Some(at)) => {
                error("this is not what the function returns").with_label(at, "its annotation")
            }
            ExpectationOrigin::Result(None) => error("this is not what the function returns"),
            ExpectationOrigin::Argument(Some(name), index) => {
                error(&format!("argument {} of `{name}` has the wrong type", index + 1))
            }
            ExpectationOrigin::Argument(None, index) => error(&format!("argument {} has the wrong type", index + 1)),
            ExpectationOrigin::Method(name) => Diagnostic::error(loc, format!("`{name}` is used at the wrong type"))
                .with_label(loc, format!("it is `{required}`, but is used as {actual}")),
            ExpectationOrigin::Operand(left) => error("the two sides have different types")
                .with_label(left, format!("this is `{}`", self.print_type(expected.ty))),
            ExpectationOrigin::Var(name, at) => {
                error(&format!("`{name}` cannot change its type")).with_label(at, "declared here")
            }
            ExpectationOrigin::Alternative => error("the alternatives bind this name at different types"),
            ExpectationOrigin::Branch => error("this branch differs from those before it"),
            ExpectationOrigin::Condition => error("a condition must be a `Bool`"),
            ExpectationOrigin::Default => error("this default differs from the value that it replaces"),
            ExpectationOrigin::Interpolation => {
                error("only a `Str` can be interpolated").with_help("convert it with `.to_str()` or `Str.inspect`")
            }
            ExpectationOrigin::Item => error("this item differs from those before it"),
            ExpectationOrigin::Main => error("`main!` has the wrong type"),
            ExpectationOrigin::NoElse => {
                error("an `if` without `else` cannot have a value").with_help("add an `else` branch")
            }
            ExpectationOrigin::Pattern => error("this pattern does not fit the value"),
            ExpectationOrigin::Propagated => {
                Diagnostic::error(loc, "`?` returns an error that does not fit the function's result")
                    .with_label(loc, format!("this returns {actual}, but the function returns `{required}`"))
            }
            ExpectationOrigin::PropagatedError => {
                Diagnostic::error(loc, "this error does not fit the function's error type")
                    .with_label(loc, format!("this propagates {actual}, but the function's error type is `{required}`"))
            }
            ExpectationOrigin::LoopBody => error("the body of a loop must be `{}`")
                .with_help("assign its value to a var, or discard it with `_ = ...`"),
            ExpectationOrigin::Not => error("the operand of `!` must be a `Bool`"),
            ExpectationOrigin::UpdatedField(name) => {
                error(&format!("this update gives the field `{name}` a value of the wrong type"))
            }
            ExpectationOrigin::VarUpdate => error("a var update call that is used as a value must return a pair")
                .with_help("its first element is the value, and its second is assigned to the var"),
            ExpectationOrigin::Statement => {
                error("the value of this statement is not used").with_help("discard it with `_ = ...`")
            }
            ExpectationOrigin::Try => error("`?` and `??` need a `Try`"),
            ExpectationOrigin::Update => error("an update cannot add a field or change its type"),
        };
        if let Mismatch::Entries { expected, .. } | Mismatch::Types(expected, _) = mismatch
            && let Some(ClosedBy::Patterns(patterns)) = self.types.get_closure(expected)
        {
            error = error.with_label(patterns, "this has no catch-all, so it accepts only the tags that it names");
        }
        error.help.splice(0..0, self.explain_mismatch(&mismatch, [expected.ty, found], loc));
        self.diagnostics.push(error);
    }

    fn explain_mismatch(&mut self, mismatch: &Mismatch, whole: [TypeId; 2], loc: Loc) -> Vec<String> {
        match mismatch {
            &Mismatch::Types(a, b) => {
                let is_whole = self.types.find(a) == self.types.find(whole[0]);
                let [_, _, first, second] = self.print_types([whole[0], whole[1], a, b]);
                let mut help: Vec<_> =
                    (!is_whole).then(|| format!("`{first}` and `{second}` differ")).into_iter().collect();
                for (one, other) in [(a, b), (b, a)] {
                    help.extend(match (self.types.node(one), self.types.node(other)) {
                        (&Node::Nominal(id, _), Node::Row(..))
                            if self[id].builtin.is_none() && !self.is_transparent(id) =>
                        {
                            Some(self.describe_opaque_type(id, loc).message)
                        }
                        (Node::Nominal(..), Node::Row(..))
                            if self.types.get_closure(other) == Some(ClosedBy::Annotation) =>
                        {
                            Some("a record or union that an annotation writes is never a nominal type".to_owned())
                        }
                        (Node::Var(var), _) if let VarKind::Rigid(name) = var.kind => Some(format!(
                            "`{name}` is a variable of an annotation, so the code must work whatever type it is"
                        )),
                        _ => None,
                    });
                }
                if let (Some(Builtin::Number(_)), Some(Builtin::Number(_))) = (self.builtin(a), self.builtin(b)) {
                    help.push(format!(
                        "numbers are converted only by methods, such as those named `to_{}…`",
                        first.to_lowercase()
                    ));
                }
                help
            }
            Mismatch::Entries { kind, expected, missing, extra } => {
                let noun = if *kind == RowKind::Record { "field" } else { "tag" };
                let mut help = Vec::new();
                help.extend(
                    (!extra.is_empty()).then(|| format!("the expected type lacks {}", format_name_list(noun, extra))),
                );
                help.extend(
                    (!missing.is_empty()).then(|| format!("the type found lacks {}", format_name_list(noun, missing))),
                );
                let known: Vec<_> = self.types.flatten(*expected).0.iter().map(|entry| entry.name).collect();
                if *kind == RowKind::Union
                    && let Some(renamed) = super::renamed::describe_renamed_tag(&[&known[..], extra].concat())
                {
                    return vec![renamed];
                }
                let candidates = if missing.is_empty() { &known } else { missing };
                let misspelt =
                    extra.iter().find_map(|name| closest(name.as_str(), candidates.iter().map(|name| name.as_str())));
                help.extend(misspelt.map(|name| format!("did you mean `{name}`?")));
                if *kind == RowKind::Union && !missing.is_empty() {
                    help.push(
                        "a union written for an input, a local value or a nominal type has exactly the listed tags"
                            .to_owned(),
                    );
                }
                help
            }
            Mismatch::Payload(tag, required, found) => {
                vec![format!("`{tag}` holds {}, not {found}", count(*required, "value"))]
            }
            Mismatch::Presence(field) => {
                vec![format!("the field `{field}` is optional in one type and required in the other")]
            }
            Mismatch::Openness(RowKind::Record) => {
                vec!["one record may have further fields, and the other may not".to_owned()]
            }
            Mismatch::Openness(RowKind::Union) => vec!["one union is open (`..`) and the other is closed".to_owned()],
        }
    }

    /// The error for a literal of type `variable` that does not fit `ty`, if that is a built-in number.
    fn describe_out_of_range_literal(&self, variable: TypeId, ty: TypeId) -> Option<Diagnostic> {
        let Some(Builtin::Number(number)) = self.builtin(ty) else { return None };
        let variable = self.types.as_var(variable).map(|_| self.types.find(variable))?;
        let (numeral, loc) = self.literals.iter().rev().find_map(|(literal, ty, loc)| match literal {
            Literal::Number(numeral) if self.types.find(*ty) == variable && !numeral.fits(number) => {
                Some((numeral, *loc))
            }
            _ => None,
        })?;
        let (name, (lowest, highest)) = (number.name(), number.limits());
        let reason = match number {
            NumberType::Dec => "a `Dec` has up to 18 digits after the point, and lies within about ±1.7e20".to_owned(),
            _ if number.is_float() => "it is too large".to_owned(),
            _ if numeral.has_point || numeral.places > 0 => "it is not an integer".to_owned(),
            _ => format!("`{name}` runs from {}{lowest} to {highest}", if lowest > 0 { "-" } else { "" }),
        };
        Some(Diagnostic::error(loc, format!("this number does not fit in `{name}`")).with_label(loc, reason))
    }

    pub(super) fn describe_opaque_type(&self, id: DeclarationId, loc: Loc) -> Diagnostic {
        Diagnostic::error(
            loc,
            format!("`{}` is opaque, so only its own module can access its backing type", self[id].name),
        )
    }

    /// `error`, with a label on the call that first needed `constraint` if that is in another function.
    fn label_origin(&self, error: Diagnostic, constraint: Constraint) -> Diagnostic {
        if constraint.origin == constraint.loc || self.sources.is_library(constraint.origin) {
            return error;
        }
        error.with_label(constraint.origin, format!("`{}` is required here", constraint.name))
    }

    /// The error for an interpolated value of the wrong type, if `constraint` is that of a `Str` literal.
    pub(super) fn explain_interpolation(&self, receiver: TypeId, constraint: Constraint) -> Option<Diagnostic> {
        let is_trivial =
            self.builtin(receiver) == Some(Builtin::Str) && constraint.name.as_str() == "from_interpolation";
        let error = is_trivial.then(|| Diagnostic::error(constraint.loc, "only a `Str` can be interpolated"))?;
        Some(self.label_origin(error, constraint).with_help("convert it with `.to_str()` or `Str.inspect`"))
    }

    pub(super) fn describe_missing_method(&self, owner: DeclarationId, constraint: Constraint) -> Diagnostic {
        let Constraint { name, loc, .. } = constraint;
        let is_own = !self[self[owner].scope].is_library;
        let mut error = self.label_origin(self.describe_missing_member(owner, name, loc, "method"), constraint);
        if let Some(operator) = find_operator_symbol(name) {
            error.help.clear();
            error = error.with_label(loc, format!("`{operator}` needs it"));
        }
        match name.as_str() {
            "is_eq" | "to_hash" if is_own => {
                error.with_help(format!("add `{name} : _` to its `.{{ }}` block to derive it"))
            }
            "plus" if self[owner].builtin == Some(Builtin::Str) => {
                error.with_help("join strings with `.concat` or `\"${a}${b}\"`")
            }
            _ => error,
        }
    }

    pub(super) fn describe_undeclared_method(
        &self,
        variable: TypeId,
        Constraint { name, ty, loc, .. }: Constraint,
    ) -> Diagnostic {
        let [variable, ty] = self.print_types([variable, ty]);
        if variable.is_empty() {
            return Diagnostic::error(loc, format!("the annotation does not say that this open type has `{name}`"))
                .with_help(format!("name its row variable, as in `..others`, and add `where [others.{name} : ...]`"));
        }
        Diagnostic::error(loc, format!("the annotation does not say that `{variable}` has `{name}`"))
            .with_help(format!("add `where [{variable}.{name} : {ty}]` to it"))
    }

    pub(super) fn describe_structural_method(&self, receiver: TypeId, constraint: Constraint) -> Diagnostic {
        let Constraint { name, loc, .. } = constraint;
        let error = Diagnostic::error(loc, format!("`{}` has no method `{name}`", self.print_type(receiver)));
        let error = self.label_origin(error, constraint);
        error.with_help(match self.types.entry(receiver, RowKind::Record, name) {
            Some(_) => format!("to call the function in a field, write `(record.{name})(...)`"),
            None => {
                "only nominal types have methods: name the type in an annotation, or as in `Try.Ok(1)` and `Bool.True`"
                    .to_owned()
            }
        })
    }

    pub(super) fn describe_missing_field(&mut self, record: TypeId, Name { text: name, loc }: Name) -> Diagnostic {
        let structure = self.structure(record);
        let error = Diagnostic::error(loc, format!("`{}` has no field `{name}`", self.print_type(record)));
        match (self.types.entry(structure, RowKind::Record, name).map(|field| field.presence), self.types.node(record))
        {
            (Some(Presence::Optional), _) => Diagnostic::error(loc, format!("the field `{name}` is optional"))
                .with_help(format!("read it with `.?{name}`")),
            (Some(_), _) => Diagnostic::error(loc, format!("the field `{name}` is not optional"))
                .with_help(format!("read it with `.{name}`")),
            (None, &Node::Nominal(id, _)) if self.member(id, name).is_some() => {
                error.with_help(format!("to call the method, write `.{name}()`"))
            }
            (None, &Node::Nominal(id, _)) if self[id].builtin.is_none() && structure == record => {
                error.with_help(self.describe_opaque_type(id, loc).message)
            }
            _ => error.with_suggestion(
                name.as_str(),
                self.types.flatten(structure).0.iter().map(|field| field.name.as_str()),
            ),
        }
    }
}
