//! Inline `expect`s. One that is to be omitted is emitted under an `if true`, so that compile-time evaluation still
//! checks it, and is removed afterwards.

use super::{Emitted, Emitter};
use crate::typed::Expr;
use rustc_hash::FxHashSet;
use terrace_dialects::ops::{hl, io};
use terrace_dialects::{Module, Op, Symbol, Value};

/// The conditions of those `if`s.
#[derive(Default)]
pub struct Guards {
    in_current_function: FxHashSet<Value>,
    by_function: Vec<(Symbol, FxHashSet<Value>)>,
}

impl Guards {
    pub fn finish_function(&mut self, name: Symbol) {
        if !self.in_current_function.is_empty() {
            self.by_function.push((name, std::mem::take(&mut self.in_current_function)));
        }
    }

    pub fn remove_expects(&self, module: &mut Module) {
        for (name, guards) in &self.by_function {
            module.funcs[name].rewrite(|b, op| {
                let is_guard = op.results.iter().any(|result| guards.contains(result));
                if !(is_guard || op.is(&hl::IF) && guards.contains(&op.operands[0])) {
                    b.push(op);
                }
            });
        }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn inline_expect(&mut self, condition: &Expr) -> Emitted<()> {
        if self.omitted_expects.is_none() {
            return self.check_expect(condition);
        }
        let guard = self.emit_boolean(true);
        self.omitted_expects.iter_mut().for_each(|guards| _ = guards.in_current_function.insert(guard.value));
        self.emit_if(guard, true, |emitter| emitter.check_expect(condition));
        Ok(())
    }

    fn check_expect(&mut self, condition: &Expr) -> Emitted<()> {
        let condition = self.emit_condition(condition)?;
        self.emit_if(condition, false, |emitter| {
            let text = emitter.emit_text("expect failed").value;
            emitter.b.push(Op::new(&io::EXPECT_FAILED, [text]));
            Ok(())
        });
        Ok(())
    }
}
