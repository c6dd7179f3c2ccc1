//! Expressions, in Roc's order of evaluation.

use super::mono::{Mono, Shape, field_index};
use super::{Emitted, Emitter, Typed};
use crate::check::{DefId, LocalId, Source};
use crate::typed::{Expr, ExprKind};
use rustc_hash::FxHashSet;
use terrace_dialects::ops::{arith, hl};
use terrace_dialects::{Op, Symbol};

impl Emitter<'_, '_> {
    /// Gives a local its value, and the value the local's name.
    pub(super) fn define_local(&mut self, local: LocalId, value: Typed) {
        if self.b.locals.name(value.value).is_none() && !self.is_expanding {
            self.b.locals.set_name(value.value, self.checker[local].name.as_str().trim_matches(['$', '!']));
        }
        self.env.insert(local, value);
    }

    pub(super) fn emit_expr_as(&mut self, expr: &Expr, ty: Mono) -> Emitted {
        let value = self.emit_expr(expr)?;
        self.convert(value, ty)
    }

    fn emit_exprs(&mut self, exprs: &[Expr]) -> Emitted<Vec<Typed>> {
        exprs.iter().map(|expr| self.emit_expr(expr)).collect()
    }

    /// The value of an expression, at that expression's own type.
    pub(super) fn emit_expr(&mut self, expr: &Expr) -> Emitted {
        let outer = self.b.loc;
        self.set_location(expr.loc);
        let ty = self.mono(expr.ty);
        let value = self.emit_expr_kind(expr, ty).and_then(|value| self.convert(value, ty));
        self.b.loc = outer;
        value
    }

    fn emit_expr_kind(&mut self, expr: &Expr, ty: Mono) -> Emitted {
        match &expr.kind {
            ExprKind::Literal(literal) => self.emit_literal(literal, ty),
            ExprKind::Interpolation(first, parts) => self.emit_interpolation(first, parts, ty),
            ExprKind::Bytes(bytes) => Ok(self.emit_bytes(bytes, ty)),
            // A var has no value only where every path that would have assigned it has left.
            ExprKind::Local(local) => {
                self.env.get(local).copied().map_or_else(|| self.terminate(Op::new(&hl::UNREACHABLE, [])), Ok)
            }
            ExprKind::Def(def) => self.read_def(*def, ty),
            ExprKind::Method(receiver, name) => {
                let receiver = self.mono(*receiver);
                match self.method(receiver, name.as_str()) {
                    Some(def) if !matches!(self.shape(ty), Shape::Function(..)) && self.is_function(def) => {
                        self.call_def(def, &[], ty)
                    }
                    Some(def) => self.read_def(def, ty),
                    None => self.emit_lambda(ty, |emitter, arguments, result| {
                        emitter.call_method(receiver, name.as_str(), arguments, result)
                    }),
                }
            }
            ExprKind::Call(callee, arguments) if matches!(callee.kind, ExprKind::Def(_) | ExprKind::Method(..)) => {
                let arguments = self.emit_exprs(arguments)?;
                self.emit_call(callee, &arguments, ty)
            }
            ExprKind::Call(callee, arguments) => {
                let (function, arguments) = (self.emit_expr(callee)?, self.emit_exprs(arguments)?);
                self.emit_apply(function, &arguments)
            }
            ExprKind::Lambda(..) => {
                self.emit_lambda(ty, |emitter, arguments, result| emitter.emit_function_body(expr, arguments, result))
            }
            ExprKind::Tag(name, payload) => {
                let payload = self.emit_exprs(payload)?;
                self.emit_tag(name.as_str(), &payload, ty)
            }
            ExprKind::List(items) => self.emit_list(items, ty),
            ExprKind::Record(base, fields) => self.emit_record_expr(base.as_deref(), fields, ty),
            ExprKind::Field(record, name) => {
                let record = self.emit_expr(record)?;
                match field_index(&self.fields(record.ty), *name) {
                    Some(index) => Ok(self.emit_get(record, index)),
                    None => self.emit_dead_code_trap(),
                }
            }
            ExprKind::Wrap(inner) => self.emit_expr(inner),
            ExprKind::Inspect(value) => self.emit_expr(value).and_then(|value| self.inspect(value)),
            ExprKind::Not(operand) => self.emit_condition(operand).map(|operand| self.emit_not(operand)),
            ExprKind::Error => self.reject("internal error: erroneous code was compiled"),
            _ => Ok(self.emit_control(expr, Some(ty))?.unwrap_or_else(|| self.emit_unit())),
        }
    }

    pub(super) fn emit_not(&mut self, operand: Typed) -> Typed {
        let all = self.emit_boolean(true);
        self.emit_op(Op::new(&arith::XORI, [operand.value, all.value]), all.ty)
    }

    fn emit_record_expr(&mut self, base: Option<&Expr>, given: &[(Symbol, Expr)], ty: Mono) -> Emitted {
        let fields = self.fields(ty);
        let indices: Option<Vec<_>> = given.iter().map(|(name, _)| field_index(&fields, *name)).collect();
        let Some(indices) = indices else { return self.emit_dead_code_trap() };
        let mut values = vec![None; fields.len()];
        // The fields that stay are read first, so that the old record is dead once the others have been.
        if let Some(base) = base {
            let base = self.emit_expr_as(base, ty)?;
            let replaced = FxHashSet::from_iter(&indices);
            for index in (0..fields.len()).filter(|index| !replaced.contains(index)) {
                values[index] = Some(self.emit_get(base, index));
            }
        }
        for ((_, expr), index) in
            given.iter().zip(indices).filter(|((_, expr), _)| !matches!(expr.kind, ExprKind::Unset))
        {
            let value = self.emit_expr(expr)?;
            values[index] = Some(self.emit_present_field(value, &fields[index])?);
        }
        let values = values
            .into_iter()
            .zip(&*fields)
            .map(|(value, field)| value.map_or_else(|| self.emit_omitted_field(field), Ok));
        let values = values.collect::<Emitted<Vec<_>>>()?;
        self.emit_record(&values, ty)
    }

    /// Calls the function that `callee` names. Its own type says which version to call, since an
    /// argument's may be the structural equivalent of a parameter's.
    pub(super) fn emit_call(&mut self, callee: &Expr, arguments: &[Typed], result: Mono) -> Emitted {
        let ty = self.mono(callee.ty);
        let Shape::Function(parameters, returned) = self.shape(ty).clone() else { return self.emit_dead_code_trap() };
        let arguments = arguments.iter().zip(&*parameters).map(|(&argument, &ty)| self.convert(argument, ty));
        let arguments = arguments.collect::<Emitted<Vec<_>>>()?;
        let value = match callee.kind {
            ExprKind::Def(def) => self.call_def(def, &arguments, returned),
            ExprKind::Method(receiver, name) => {
                let receiver = self.mono(receiver);
                self.call_method(receiver, name.as_str(), &arguments, returned)
            }
            _ => self.emit_expr(callee).and_then(|function| self.emit_apply(function, &arguments)),
        };
        self.convert(value?, result)
    }

    pub(super) fn emit_apply(&mut self, function: Typed, arguments: &[Typed]) -> Emitted {
        let Shape::Function(parameters, result) = self.shape(function.ty).clone() else {
            return self.emit_dead_code_trap();
        };
        let mut operands = vec![function.value];
        for (&argument, &ty) in arguments.iter().zip(&*parameters) {
            operands.push(self.convert(argument, ty)?.value);
        }
        Ok(self.emit_op(Op::new(&hl::APPLY, operands), result))
    }

    /// A type's item of this name, whether it is written or derived.
    pub(super) fn item(&self, receiver: Mono, name: &str) -> Option<DefId> {
        if let Shape::Nominal(id, _) = self.shape(receiver) { self.checker.item(*id, name.into()) } else { None }
    }

    /// A type's method of this name, if it has one written out.
    pub(super) fn method(&self, receiver: Mono, name: &str) -> Option<DefId> {
        self.item(receiver, name).filter(|&def| !matches!(self.checker[def].source, Source::Derived))
    }

    pub(super) fn call_method(&mut self, receiver: Mono, name: &str, arguments: &[Typed], result: Mono) -> Emitted {
        match self.method(receiver, name) {
            Some(def) => self.call_def(def, arguments, result),
            None if receiver == Mono::UNKNOWN => self.emit_dead_code_trap(),
            None => self.call_derived(receiver, name, arguments, result),
        }
    }

    /// Calls one of the library's routines for the compiler's own use.
    pub(super) fn call_support(&mut self, name: &str, arguments: &[Typed], result: Mono) -> Emitted {
        let support = self.library_type("Support", &[]);
        self.call_method(support, name, arguments, result)
    }
}
