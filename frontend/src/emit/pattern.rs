//! Patterns. What `hl.match` cannot test, such as a string with captures, is bound and tested by guards.

use super::control::Join;
use super::mono::{Mono, Shape, field_index, tag_index};
use super::{Emitted, Emitter, Typed};
use crate::check::LocalId;
use crate::typed::{Arm, Literal, Pattern};
use terrace_dialects::ops::{hl, str};
use terrace_dialects::{Attr, Loc, Op, Pattern as Test};

/// What becomes of one value that an arm binds.
#[derive(Clone, Copy)]
enum Use<'p> {
    Local(LocalId),
    /// A record, whose fields but these go to the local.
    Rest(LocalId, &'p [(terrace_dialects::Symbol, Pattern)]),
    Equals(&'p Literal, Loc),
    Captures(&'p str, &'p [(Pattern, Box<str>)]),
}

/// An arm's parameters.
type Bindings<'p> = Vec<(Use<'p>, Mono)>;

fn bind<'p>(bindings: &mut Bindings<'p>, purpose: Use<'p>, ty: Mono, inner: Test) -> Test {
    bindings.push((purpose, ty));
    Test::Bind(bindings.len() as u32 - 1, Box::new(inner))
}

/// Renumbers what `test` binds to agree with `first`, if both bind the same locals alike and nothing else.
fn align(test: &mut Test, own: &Bindings, first: &Bindings) -> Option<()> {
    match test {
        Test::Bind(index, inner) => {
            let (Use::Local(local), ty) = own[*index as usize] else { return None };
            *index = first
                .iter()
                .position(|&(other, at)| matches!(other, Use::Local(other) if other == local) && at == ty)?
                as u32;
            align(inner, own, first)
        }
        Test::Tag(_, subpatterns)
        | Test::Record(subpatterns)
        | Test::List(subpatterns, None)
        | Test::Or(subpatterns) => subpatterns.iter_mut().try_for_each(|subpattern| align(subpattern, own, first)),
        Test::List(subpatterns, Some((between, last))) => subpatterns
            .iter_mut()
            .chain([&mut **between])
            .chain(last)
            .try_for_each(|subpattern| align(subpattern, own, first)),
        Test::Any | Test::Number(_) | Test::Str(_) => Some(()),
    }
}

impl Emitter<'_, '_> {
    fn lower_patterns<'p>(
        &mut self,
        patterns: &'p [Pattern],
        types: &[Mono],
        bindings: &mut Bindings<'p>,
    ) -> Option<Vec<Test>> {
        patterns
            .iter()
            .zip(types.iter().cycle())
            .map(|(pattern, &ty)| self.lower_pattern(pattern, ty, bindings))
            .collect()
    }

    /// The `hl` pattern for a value of type `ty`, unless no such value can match.
    fn lower_pattern<'p>(&mut self, pattern: &'p Pattern, ty: Mono, bindings: &mut Bindings<'p>) -> Option<Test> {
        Some(match pattern {
            Pattern::Any => Test::Any,
            Pattern::Bind(local, inner) => {
                let inner = self.lower_pattern(inner, ty, bindings)?;
                bind(bindings, Use::Local(*local), ty, inner)
            }
            _ if ty == Mono::UNKNOWN => return None,
            Pattern::Literal(literal, loc) => self
                .lower_builtin_literal(literal, ty)
                .unwrap_or_else(|| bind(bindings, Use::Equals(literal, *loc), ty, Test::Any)),
            Pattern::Captures(first, subpatterns) => bind(bindings, Use::Captures(first, subpatterns), ty, Test::Any),
            Pattern::Tag(name, payload) => {
                let tags = self.tags(ty);
                let index = tag_index(&tags, *name)?;
                let payload = self.lower_patterns(payload, &tags[index].payload, bindings)?;
                self.tag_pattern(index, payload, ty)
            }
            Pattern::Record(given, rest) => {
                let fields = self.fields(ty);
                let mut tests = vec![Test::Any; fields.len()];
                for (name, pattern) in given {
                    let index = field_index(&fields, *name)?;
                    tests[index] = self.lower_pattern(pattern, fields[index].ty, bindings)?;
                }
                let test = self.wrap_pattern(Test::Record(tests), ty);
                if let Some(rest) = rest { bind(bindings, Use::Rest(*rest, given), ty, test) } else { test }
            }
            Pattern::List(first, rest) => {
                let item = [self.argument(ty, 0)];
                let first = self.lower_patterns(first, &item, bindings)?;
                let Some((between, last)) = rest else { return Some(Test::List(first, None)) };
                Test::List(
                    first,
                    Some((
                        Box::new(self.lower_pattern(between, ty, bindings)?),
                        self.lower_patterns(last, &item, bindings)?,
                    )),
                )
            }
            Pattern::Unwrap(inner) => match self.wrapped(ty) {
                Some(backing) => Test::Record(vec![self.lower_pattern(inner, backing, bindings)?]),
                None => self.lower_pattern(inner, ty, bindings)?,
            },
            Pattern::Or(_) => unreachable!("alternatives are only at the top of an arm"),
        })
    }

    /// The `hl` arms for one pattern. Alternatives share an arm unless they need guards of their own.
    fn lower_alternatives<'p>(&mut self, pattern: &'p Pattern, ty: Mono) -> Vec<(Test, Bindings<'p>)> {
        let patterns = if let Pattern::Or(patterns) = pattern { &patterns[..] } else { std::slice::from_ref(pattern) };
        let arm = |pattern| {
            let mut bindings = Bindings::new();
            Some((self.lower_pattern(pattern, ty, &mut bindings)?, bindings))
        };
        let arms: Vec<_> = patterns.iter().filter_map(arm).collect();
        let [(_, first), _, ..] = &arms[..] else { return arms };
        let aligned = arms
            .iter()
            .cloned()
            .map(|(mut test, own)| align(&mut test, &own, first).filter(|()| own.len() == first.len()).map(|()| test));
        match aligned.collect() {
            Some(tests) => vec![(Test::Or(tests), first.clone())],
            None => arms,
        }
    }

    fn emit_guard(&mut self, condition: Typed) {
        self.b.push(Op::new(&hl::GUARD, [condition.value]));
    }

    fn use_bindings(&mut self, bindings: &Bindings, values: &[Typed]) -> Emitted<()> {
        for (&(purpose, _), &value) in bindings.iter().zip(values) {
            match purpose {
                Use::Local(local) => self.define_local(local, value),
                Use::Rest(local, taken) => self.bind_rest(local, taken, value)?,
                Use::Captures(first, subpatterns) => self.emit_captures(value, first, subpatterns)?,
                Use::Equals(literal, loc) => {
                    self.set_location(loc);
                    let expected = self.emit_literal(literal, value.ty)?;
                    let is_equal = self.emit_equal(value, expected)?;
                    self.emit_guard(is_equal);
                }
            }
        }
        Ok(())
    }

    fn bind_rest(
        &mut self,
        local: LocalId,
        taken: &[(terrace_dialects::Symbol, Pattern)],
        record: Typed,
    ) -> Emitted<()> {
        let all = self.fields(record.ty);
        let kept = all.iter().enumerate().filter(|(_, field)| taken.iter().all(|(name, _)| *name != field.name));
        let (values, fields): (Vec<_>, Vec<_>) =
            kept.map(|(index, field)| (self.emit_get(record, index), *field)).unzip();
        let ty = self.intern(Shape::Record(fields.into()));
        self.emit_record(&values, ty).map(|rest| self.define_local(local, rest))
    }

    fn emit_captures(&mut self, text: Typed, first: &str, subpatterns: &[(Pattern, Box<str>)]) -> Emitted<()> {
        let bool = self.bool();
        let skip = |emitter: &mut Self, text: Typed, prefix: &str| {
            if prefix.is_empty() {
                return Ok(text);
            }
            let arguments = [text, emitter.emit_text(prefix)];
            let fits = emitter.call_method(text.ty, "starts_with", &arguments, bool)?;
            emitter.emit_guard(fits);
            emitter.call_method(text.ty, "drop_prefix", &arguments, text.ty)
        };
        let mut rest = skip(self, text, first)?;
        for (pattern, after) in subpatterns {
            if after.is_empty() {
                return self.destructure(pattern, rest);
            }
            let stop = self.emit_text(after);
            let captured = self.call_support("capture", &[rest, stop], text.ty)?;
            self.destructure(pattern, captured)?;
            rest = self.call_method(text.ty, "drop_prefix", &[rest, captured], text.ty)?;
            rest = skip(self, rest, after)?;
        }
        let empty = self.emit_text("");
        let is_over = self.emit_op(Op::new(&str::EQ, [rest.value, empty.value]), bool);
        self.emit_guard(is_over);
        Ok(())
    }

    /// Matches `subject` against each pattern in turn, and runs `body` with the index of the one that fits.
    fn emit_match<'p>(
        &mut self,
        subject: Typed,
        patterns: impl Iterator<Item = &'p Pattern>,
        join: Join,
        body: impl Fn(&mut Self, usize) -> Emitted<Option<Typed>>,
    ) -> Emitted<Option<Typed>> {
        let (mut tests, mut regions) = (Vec::new(), Vec::new());
        for (index, pattern) in patterns.enumerate() {
            for (test, bindings) in self.lower_alternatives(pattern, subject.ty) {
                let types: Vec<_> = bindings.iter().map(|(_, ty)| *ty).collect();
                tests.push(test);
                regions.push(self.emit_branch(join, &types, |emitter, values| {
                    emitter.use_bindings(&bindings, values)?;
                    body(emitter, index)
                }));
            }
        }
        if regions.is_empty() {
            return self.emit_crash("no pattern fits this value");
        }
        self.emit_join(Op::new(&hl::MATCH, [subject.value]).with(Attr::Patterns(tests)).with_regions(regions), join)
    }

    pub(super) fn match_arms(&mut self, subject: Typed, arms: &[Arm], join: Join) -> Emitted<Option<Typed>> {
        self.emit_match(subject, arms.iter().map(|arm| &arm.pattern), join, |emitter, index| {
            if let Some(guard) = &arms[index].guard {
                let holds = emitter.emit_condition(guard)?;
                emitter.emit_guard(holds);
            }
            emitter.emit_optional_value(&arms[index].body, join.ty)
        })
    }

    /// Binds the locals of a pattern that must fit.
    pub(super) fn destructure(&mut self, pattern: &Pattern, value: Typed) -> Emitted<()> {
        match pattern {
            Pattern::Any => Ok(()),
            Pattern::Bind(local, inner) => {
                self.define_local(*local, value);
                self.destructure(inner, value)
            }
            Pattern::Unwrap(inner) => {
                let backing = self.unwrap_once(value).unwrap_or(value);
                self.destructure(inner, backing)
            }
            Pattern::Record(given, rest) => {
                let fields = self.fields(value.ty);
                for (name, pattern) in given.iter().filter(|(_, pattern)| !matches!(pattern, Pattern::Any)) {
                    let Some(index) = field_index(&fields, *name) else { return self.emit_dead_code_trap() };
                    let field = self.emit_get(value, index);
                    self.destructure(pattern, field)?;
                }
                rest.map_or(Ok(()), |rest| self.bind_rest(rest, given, value))
            }
            _ => {
                let mut locals = Vec::new();
                pattern.collect_locals(&mut locals);
                self.emit_match(value, [pattern].into_iter(), Join { ty: None, vars: &locals }, |_, _| Ok(None))
                    .map(drop)
            }
        }
    }
}
