//! The primitives that `library/Primitive.roc` declares, each as an op or two.

use super::mono::{Mono, Shape};
use super::{Emitted, Emitter, Typed};
use crate::check::Builtin;
use crate::number::NumberType;
use std::cmp::Ordering;
use terrace_dialects::ops::{arith, hl, io, list, math, num, proved, rt, str};
use terrace_dialects::{Attr, Op, OpDef, Symbol};

/// The op of a primitive that is the same at every type.
fn find_direct_op(name: &str) -> Option<&'static OpDef> {
    Some(match name {
        "add_wrap" => &arith::ADDI,
        "sub_wrap" => &arith::SUBI,
        "mul_wrap" => &arith::MULI,
        "bit_and" => &arith::ANDI,
        "bit_or" => &arith::ORI,
        "bit_xor" => &arith::XORI,
        "shl" => &arith::SHLI,
        "shr_zf" => &arith::SHRUI,
        "leading_zeros" => &math::CTLZ,
        "trailing_zeros" => &math::CTTZ,
        "count_ones" => &math::CTPOP,
        "neg" => &arith::NEGF,
        "abs" => &math::ABSF,
        "sqrt" => &math::SQRT,
        "floor" => &math::FLOOR,
        "ceil" => &math::CEIL,
        "round" => &math::ROUND,
        "trunc" => &math::TRUNC,
        "bitcast" => &arith::BITCAST,
        "list_with_capacity" => &list::WITH_CAPACITY,
        "list_len" => &list::LEN,
        "list_capacity" => &list::CAPACITY,
        "list_clear" => &list::CLEAR,
        "list_get" => &list::GET,
        "list_item" => &proved::GET,
        "list_indices" => &list::INDICES,
        "list_set" => &list::SET,
        "list_swap" => &list::SWAP,
        "list_append" => &list::APPEND,
        "list_prepend" => &list::PREPEND,
        "list_shift" => &list::SHIFT,
        "list_concat" => &list::CONCAT,
        "list_slice" => &list::SLICE,
        "list_reserve" => &list::RESERVE,
        "str_len" => &str::LEN,
        "str_byte" => &str::BYTE,
        "str_word" => &str::WORD,
        "str_concat" => &str::CONCAT,
        "str_eq" => &str::EQ,
        "str_slice" => &str::SLICE,
        "str_reserve" => &str::RESERVE,
        "str_to_list" => &str::TO_LIST,
        "str_from_list" => &str::FROM_LIST,
        "str_hash" => &str::HASH,
        _ => return None,
    })
}

/// The op of a primitive that depends on its first operand's number type, and whether it takes a signedness.
fn arithmetic(name: &str, ty: NumberType) -> Option<(&'static OpDef, bool)> {
    let either = |integer, float| if ty.is_float() { (float, false) } else { (integer, true) };
    Some(match name {
        "add" => either(&num::ADD, &arith::ADDF),
        "sub" => either(&num::SUB, &arith::SUBF),
        "mul" => either(&num::MUL, &arith::MULF),
        "div" => either(&num::DIV, &arith::DIVF),
        "rem" => either(&num::REM, &arith::REMF),
        "add_overflows" => (&num::ADD_OVERFLOWS, true),
        "sub_overflows" => (&num::SUB_OVERFLOWS, true),
        "mul_overflows" => (&num::MUL_OVERFLOWS, true),
        "shr" => (if ty.is_signed() { &arith::SHRSI } else { &arith::SHRUI }, false),
        _ => return None,
    })
}

/// The op that converts between two number types, unless the bits stay as they are.
fn cast(from: NumberType, to: NumberType) -> Option<&'static OpDef> {
    Some(match (from.is_float(), to.is_float(), from.bit_width().cmp(&to.bit_width())) {
        (true, false, _) => {
            if to.is_signed() {
                &arith::FPTOSI
            } else {
                &arith::FPTOUI
            }
        }
        (false, true, _) => {
            if from.is_signed() {
                &arith::SITOFP
            } else {
                &arith::UITOFP
            }
        }
        (_, _, Ordering::Equal) => return None,
        (true, true, Ordering::Less) => &arith::EXTF,
        (true, true, Ordering::Greater) => &arith::TRUNCF,
        (false, false, Ordering::Less) => {
            if from.is_signed() {
                &arith::EXTSI
            } else {
                &arith::EXTUI
            }
        }
        (false, false, Ordering::Greater) => &arith::TRUNCI,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn emit_primitive(&mut self, name: Symbol, arguments: &[Typed], result: Mono) -> Emitted {
        let (name, operands) = (name.as_str(), arguments.iter().map(|argument| argument.value));
        let number = arguments.first().and_then(|first| self.number(first.ty));
        if let Some(method @ ("append" | "concat" | "slice" | "clear")) = name.strip_prefix("list_")
            && self.has_zero_sized_items(result)
        {
            let owner = self.library_type("ZeroSizedList", &[]);
            return self.call_method(owner, method, arguments, result);
        }
        if let Some(def) = find_direct_op(name.strip_prefix("raw_").unwrap_or(name)) {
            return Ok(self.emit_op(Op::new(def, operands), result));
        }
        if let Some((number, (def, has_sign))) = number.and_then(|number| Some((number, arithmetic(name, number)?))) {
            let mut op = Op::new(def, operands);
            op.attrs.extend(has_sign.then_some(Attr::Keyword(if number.is_signed() { "signed" } else { "unsigned" })));
            return Ok(self.emit_op(op, result));
        }
        if let Some(routine) = name.strip_prefix("rt_") {
            return self.emit_routine(Op::new(&rt::CALL, operands).with(Attr::Symbol(routine.into())), result);
        }
        Ok(match (name, arguments, number, self.number(result)) {
            ("eq", [left, right], Some(number), _) => Typed {
                value: self.b.compare(if number.is_float() { "oeq" } else { "eq" }, left.value, right.value),
                ty: result,
            },
            ("lt" | "lte", &[left, right], Some(_), _) => self.emit_less(name, left, right),
            ("convert", &[value], Some(from), Some(to)) => match cast(from, to) {
                Some(def) => self.emit_op(Op::new(def, operands), result),
                None => Typed { ty: result, ..value },
            },
            ("width", [], _, Some(number)) => self.emit_constant(number.bit_width().into(), result),
            ("lowest", [], _, Some(number)) => self.emit_constant(number.limits().0, result),
            ("highest", [], _, Some(number)) => self.emit_constant(number.limits().1, result),
            ("infimum" | "supremum", [], _, Some(number)) => {
                let bounds = match number.is_float() {
                    true => [f64::NEG_INFINITY, f64::INFINITY].map(|it| self.layout(result).round_to_bits(it)),
                    false => number.limits().into(),
                };
                self.emit_constant(bounds[usize::from(name == "supremum")], result)
            }
            ("infimum" | "supremum", ..) => self.emit_crash("only a number has bounds")?,
            ("holds_only_numbers", [value], ..) => {
                let holds = self.holds_only_numbers(value.ty, &mut Vec::new());
                self.emit_boolean(holds)
            }
            ("has_number_items", [collection], ..) => {
                let has_numbers = self.number(self.argument(collection.ty, 0)).is_some();
                self.emit_boolean(has_numbers)
            }
            ("has_narrow_number_items", [list], ..) => {
                let width = self.b.ty(list.value).item().and_then(|item| item.bit_width());
                let has_numbers = self.number(self.argument(list.ty, 0)).is_some();
                self.emit_boolean(has_numbers && width <= Some(32))
            }
            ("has_integer_items", [list], ..) => {
                let has_integers = self.has_integer_items(list.ty);
                self.emit_boolean(has_integers)
            }
            ("list_eq", [list, _], ..) => match self.has_integer_items(list.ty) {
                true => self.emit_op(Op::new(&list::EQ, operands), result),
                false => self.emit_boolean(false),
            },
            ("list_hash", [list], ..) => match self.has_integer_items(list.ty) {
                true => self.emit_op(Op::new(&list::HASH, operands), result),
                false => self.emit_constant(0, result),
            },
            ("has_zero_sized_items", [list], ..) => {
                let is_zero_sized = self.has_zero_sized_items(list.ty);
                self.emit_boolean(is_zero_sized)
            }
            ("append_inspected", &[value, text], ..) => self.append_inspected(value, text)?,
            ("inspect", &[value], ..) => self.inspect(value)?,
            ("parse_tag", &[name, encoding, state, steps, missing], ..) => {
                self.parse_tag([name, encoding, state, steps, missing], result)?
            }
            ("box", ..) => self.emit_tag("Box", arguments, result)?,
            ("unbox", &[boxed], ..) => self.emit_tag_switch(boxed, result, |_, _, _, payload| Ok(payload[0]))?,
            ("list_map", ..) => self.over_list(&hl::MAP, arguments, result),
            ("list_filter", ..) => self.over_list(&hl::FILTER, arguments, result),
            ("list_fold", ..) => self.over_list(&hl::FOLD, arguments, result),
            ("inline" | "no_inline", ..) => {
                use terrace_dialects::annotations::{INLINE, NO_INLINE};
                self.annotations.insert(if name == "inline" { &INLINE } else { &NO_INLINE }, []);
                self.emit_unit()
            }
            ("echo!", ..) => {
                self.b.push(Op::new(&io::WRITE, operands));
                self.emit_unit()
            }
            _ => return self.reject(format!("internal error: there is no primitive `{name}` at this type")),
        })
    }

    /// Whether one number is below another (`lt`) or at most it (`lte`).
    pub(super) fn emit_less(&mut self, relation: &str, left: Typed, right: Typed) -> Typed {
        let predicates = match self.number(left.ty) {
            Some(number) if number.is_float() => ["olt", "ole"],
            Some(number) if number.is_signed() => ["slt", "sle"],
            _ => ["ult", "ule"],
        };
        Typed {
            value: self.b.compare(predicates[usize::from(relation == "lte")], left.value, right.value),
            ty: self.bool(),
        }
    }

    fn emit_routine(&mut self, call: Op, result: Mono) -> Emitted {
        let Shape::Record(_) = self.shape(result) else { return Ok(self.emit_op(call, result)) };
        let types = self.shape(result).children();
        let layouts = self.layouts_of(&types);
        let parts: Vec<_> =
            self.b.values(call, layouts).into_iter().zip(types).map(|(value, ty)| Typed { value, ty }).collect();
        self.emit_record(&parts, result)
    }

    /// An op over a list, whose region applies the last argument.
    fn over_list(&mut self, def: &'static OpDef, arguments: &[Typed], result: Mono) -> Typed {
        let (&function, operands) = arguments.split_last().expect("the primitive takes a function");
        let mut parameters = self.shape(function.ty).children();
        parameters.pop();
        let region = self
            .emit_region(&parameters, |emitter, parameters| Ok(vec![emitter.emit_apply(function, parameters)?.value]));
        self.emit_op(Op::new(def, operands.iter().map(|operand| operand.value)).with_regions([region]), result)
    }

    fn has_integer_items(&mut self, list: Mono) -> bool {
        self.number(self.argument(list, 0)).is_some_and(|number| !number.is_float())
    }

    fn has_zero_sized_items(&mut self, list: Mono) -> bool {
        let mut stack = vec![self.argument(list, 0)];
        // The bound ends the search of a recursive type, which has a size.
        for _ in 0..64 {
            let Some(ty) = stack.pop() else { return true };
            let core = self.core(ty);
            match self.structure(ty) {
                Shape::Union(tags) if tags.len() > 1 => return false,
                shape @ (Shape::Record(_) | Shape::Union(_)) if self.builtin(core).is_none() => {
                    stack.extend(shape.children());
                }
                _ => return false,
            }
        }
        false
    }

    /// `seen` has the answer for each type met so far, which is "no" for one that is met inside itself.
    fn holds_only_numbers(&mut self, ty: Mono, seen: &mut Vec<(Mono, bool)>) -> bool {
        if let Some(&(_, known)) = seen.iter().find(|(other, _)| *other == ty) {
            return known;
        }
        let (index, core) = (seen.len(), self.core(ty));
        seen.push((ty, false));
        seen[index].1 = match (self.builtin(core), self.structure(ty)) {
            (Some(Builtin::Str | Builtin::List | Builtin::Box), _) | (_, Shape::Function(..)) => false,
            (_, shape) => shape.children().into_iter().all(|part| self.holds_only_numbers(part, seen)),
        };
        seen[index].1
    }
}
