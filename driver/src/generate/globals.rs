//! Globals that read one another, directly or through a function, and that write output while they are initialised.

use super::Generator;
use terrace_dialects::ops::hl;
use terrace_dialects::{Attr, Op, Symbol, Type, Value};

impl Generator<'_> {
    /// The reads form no cycle, and the order of the definitions is unrelated to them.
    pub(super) fn define_globals(&mut self) {
        let (first_index, has_effects) = (self.module.funcs.len(), self.chance(60));
        for _ in 0..self.rng.usize(1..=4) {
            let (name, ty) = (self.create_unique_name("global"), self.choose_type());
            self.define_function(name, &[], ty, |g, _| g.emit_initializer(name, ty, has_effects)).is_global = true;
            self.globals.push((name, ty));
            let last_index = self.module.funcs.len() - 1;
            self.module.funcs.move_index(last_index, self.rng.usize(first_index..=last_index));
        }
    }

    fn emit_initializer(&mut self, name: Symbol, ty: Type, has_effects: bool) -> Value {
        for _ in 0..self.rng.usize(..=3) {
            if has_effects && self.chance(60) {
                self.write_text(&format!("<{name}>"));
            }
            let Some((other, other_type)) = self.rng.choice(self.globals.iter().copied()) else { continue };
            let value = if self.chance(25) {
                let condition = self.emit_condition();
                self.emit_if_else(
                    condition,
                    |g| g.emit_global_read(other, other_type),
                    |g| g.construct_value(other_type),
                )
            } else {
                self.emit_global_read(other, other_type)
            };
            if has_effects && self.chance(50) {
                self.print_digest(value);
            }
            self.scope.values.push(value);
        }
        if self.chance(50) { self.construct_value(ty) } else { self.emit_computed_value(ty) }
    }

    fn emit_global_read(&mut self, global: Symbol, ty: Type) -> Value {
        let read = Op::new(&hl::READ, []).with(Attr::Symbol(global));
        if self.chance(70) {
            return self.b.value(read, ty);
        }
        let getter = self.create_unique_name("get_global");
        self.define_function(getter, &[], ty, |g, _| g.b.value(read, ty));
        self.emit_call(getter, &[], ty)
    }
}
