//! The function that a program starts in.

use super::constant::{Folded, Purpose};
use super::mono::Mono;
use super::{Emitted, Emitter, Typed};
use crate::typed::{Expr, ExprKind};
use terrace_dialects::ops::{arith, hl, io};
use terrace_dialects::{Loc, Module, Op};

/// What `@main` does.
pub enum Start {
    /// Calls `main!`, and turns its result into an exit status.
    Program(Expr),
    /// Prints a value.
    Print(Expr),
    /// Runs the tests, as [`Entry::Tests`](crate::Entry::Tests) says, and writes a record for each.
    Tests,
    /// There is no `@main`, and C calls these functions of the named module.
    Exports(terrace_dialects::Symbol, Vec<crate::check::DefId>),
    /// There is no `@main`, and the platform's host calls what that provides.
    Host,
    Nothing,
}

impl Emitter<'_, '_> {
    /// Specialises a program and evaluates its top-level values. Errors go to the checker's diagnostics.
    pub fn emit(mut self, start: &Start, will_run: bool) -> Option<Folded> {
        if let Start::Host = start {
            return self.emit_for_host(will_run);
        }
        let (text, status) = (self.str(), self.library_type("I32", &[]));
        let arguments = self.library_type("List", &[text]);
        self.b.loc = match start {
            Start::Program(expr) | Start::Print(expr) => expr.loc,
            _ => self.checker.tests.first().map_or(Loc::UNKNOWN, |&test| self.checker[test].loc),
        };
        let main = self.emit_func(Module::ENTRY.into(), &[arguments], status, |emitter, parameters| {
            emitter.b.locals.set_name(parameters[0].value, "arguments");
            match start {
                Start::Program(main) => return emitter.run_program(main, parameters[0], status),
                Start::Print(value) => emitter.emit_expr(value).and_then(|value| emitter.print("", value))?,
                Start::Tests => emitter.run_tests(parameters[0])?,
                Start::Nothing | Start::Exports(..) | Start::Host => {}
            }
            Ok(emitter.emit_constant(0, status))
        });
        match start {
            Start::Exports(library, defs) => self.export(*library, defs),
            _ => self.module.add(main),
        }
        self.finish_tasks();
        self.request_constants();
        self.finish_tasks();
        let purpose = match start {
            Start::Print(Expr { kind: ExprKind::Def(def), .. }) => Purpose::Print(*def),
            _ if will_run => Purpose::Run,
            _ => Purpose::Check,
        };
        (!self.has_failed).then(|| self.fold_constants(purpose)).flatten()
    }

    /// Requests every top-level value and converted literal, since even an unused one may be erroneous.
    pub(super) fn request_constants(&mut self) {
        self.instance = None;
        self.emit_func("unused".into(), &[], Mono::UNIT, |emitter, _| {
            for def in emitter.checker.values.clone() {
                if emitter.instance_counts.contains_key(&def) {
                    continue;
                }
                let value = emitter.checker.instantiate_isolated(def);
                emitter.b.loc = value.loc;
                let ty = emitter.mono(value.ty);
                emitter.request_global(def, ty)?;
            }
            for (literal, ty, loc) in emitter.checker.collect_custom_literals() {
                let ty = emitter.mono(ty);
                if emitter.facts(ty).local_types.is_empty() {
                    emitter.request_literal(&literal, ty, loc);
                }
            }
            Ok(emitter.emit_unit())
        });
    }

    /// Writes a line of `heading` and the inspected value.
    fn print(&mut self, heading: &str, value: Typed) -> Emitted<()> {
        let heading = (!heading.is_empty()).then(|| self.emit_text(heading));
        for part in [heading, Some(self.inspect(value)?), Some(self.emit_text("\n"))].into_iter().flatten() {
            self.b.push(Op::new(&io::WRITE, [part.value]));
        }
        Ok(())
    }

    fn run_program(&mut self, main: &Expr, arguments: Typed, status: Mono) -> Emitted {
        let ty = self.mono(main.ty);
        let result = *self.shape(ty).children().last().expect("`main!` is a function");
        let outcome = self.emit_call(main, &[arguments], result)?;
        self.emit_tag_switch(outcome, status, |emitter, _, tag, payload| {
            let (error, tags) = (payload[0], emitter.tags(payload[0].ty));
            let report_failure = |emitter: &mut Self| {
                emitter.print("Program exited with error: ", error).map(|()| emitter.emit_constant(1, status))
            };
            match () {
                _ if tag.name.as_str() == "Ok" => Ok(emitter.emit_constant(0, status)),
                _ if error.ty == Mono::UNKNOWN => emitter.terminate(Op::new(&hl::UNREACHABLE, [])),
                _ if tags.iter().all(|tag| tag.name.as_str() != "Exit") => report_failure(emitter),
                _ => emitter.emit_exit_check(error, status).and_then(|()| report_failure(emitter)),
            }
        })
    }

    /// Returns the status in `error`, if that is an `Exit`.
    fn emit_exit_check(&mut self, error: Typed, status: Mono) -> Emitted<()> {
        let arm = |emitter: &mut Self, _, tag: &super::mono::Tag, payload: &[Typed]| {
            if tag.name.as_str() != "Exit" {
                return Ok(emitter.emit_unit());
            }
            let code = emitter.emit_op(Op::new(&arith::EXTUI, [payload[0].value]), status);
            emitter.emit_return(code)
        };
        self.emit_tag_switch(error, Mono::UNIT, arm).map(drop)
    }

    fn run_tests(&mut self, arguments: Typed) -> Emitted<()> {
        let (number, text) = (self.u64(), self.str());
        let [first_index, stride_index] = [0, 1].map(|index| self.emit_constant(index, number));
        let first = self.call_support("parse_test_argument", &[arguments, first_index], number)?;
        let stride = self.call_support("parse_test_argument", &[arguments, stride_index], number)?;
        let boolean = self.bool();
        let write_record = |emitter: &mut Self, report: Typed| {
            let record = emitter.call_support("test_record", &[report], text)?;
            emitter.b.push(Op::new(&io::WRITE, [record.value]));
            Ok(())
        };
        let started = self.emit_text("");
        write_record(self, started)?;
        for (index, test) in self.checker.tests.clone().into_iter().enumerate() {
            self.set_location(self.checker[test].loc);
            let index = self.emit_constant(index as u128, number);
            let is_selected = self.call_support("is_test_selected", &[index, first, stride], boolean)?;
            self.emit_if(is_selected, true, |emitter| {
                emitter.call_def(test, &[], text).and_then(|report| write_record(emitter, report))
            });
        }
        Ok(())
    }
}
