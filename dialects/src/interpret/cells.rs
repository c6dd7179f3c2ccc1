//! Records, variants and cells on the [`Heap`]: reading them, taking them apart and reusing them.

use super::value::{Fields, Life, Node, RuntimeValue, State, Storage};
use super::{Heap, Outcome};
use std::cell::Ref;
use std::rc::Rc;
use terrace_runtime::Event;

const UNIQUE: State = State::Live { count: 1 };
const NO_STORAGE: RuntimeValue = RuntimeValue::Bare(0);

/// A release of `aggregate` that retains each of `kept`, which are its fields at the indices `fields`.
#[derive(Clone, Copy)]
pub struct Destructuring<'a> {
    aggregate: &'a RuntimeValue,
    variant: u32,
    fields: &'a [u32],
    kept: &'a [RuntimeValue],
}

impl<'a> Destructuring<'a> {
    /// `operands` are the aggregate, and then the kept fields.
    pub fn new(operands: &'a [RuntimeValue], variant: u32, fields: &'a [u32]) -> Self {
        Self { aggregate: &operands[0], variant, fields, kept: &operands[1..] }
    }
}

impl Heap<'_> {
    /// Allocates a cell of this many bytes.
    pub fn new_cell(
        &mut self,
        bytes: u32,
        storage: Storage,
        variant: u32,
        payload: impl IntoIterator<Item = RuntimeValue>,
    ) -> RuntimeValue {
        if !self.counted {
            return RuntimeValue::inline(variant, payload);
        }
        self.region_cells += usize::from(storage.is_in_region);
        RuntimeValue::node(
            Life { storage, ..self.allocate(bytes as usize, UNIQUE) },
            variant,
            payload.into_iter().collect(),
        )
    }

    /// How full the region is.
    pub fn region_mark(&self) -> usize {
        self.region_cells
    }

    /// Releases a value that must hold exactly the cells put in the region since `mark`.
    pub fn end_region(&mut self, value: RuntimeValue, mark: usize) -> Outcome {
        self.is_ending_region = true;
        let released = self.release(value);
        self.is_ending_region = false;
        released?;
        match self.region_cells.checked_sub(mark) {
            Some(0) => Ok(()),
            Some(left) => Err(self.invalid(format!("the region ends while {left} of its cells are still in use"))),
            None => Err(self.invalid("the value holds cells that are older than the region's mark")),
        }
    }

    #[inline]
    pub fn variant(&self, runtime_value: &RuntimeValue) -> Outcome<u32> {
        match runtime_value {
            RuntimeValue::Bare(variant) => Ok(*variant),
            _ => Ok(self.node(runtime_value)?.variant),
        }
    }

    #[inline]
    fn node<'d>(&self, runtime_value: &'d RuntimeValue) -> Outcome<&'d Node> {
        match runtime_value {
            RuntimeValue::Node(node) => self.check_alive(&node.life).map(|()| &**node),
            _ => Err(self.unusable(runtime_value)),
        }
    }

    /// The fields of a record or the payload of a union, which must be this variant. `None` stands for no fields.
    #[inline]
    pub fn load_fields<'d>(
        &self,
        runtime_value: &'d RuntimeValue,
        variant: u32,
    ) -> Outcome<Option<Ref<'d, [RuntimeValue]>>> {
        if self.variant(runtime_value)? != variant {
            return Err(self.invalid("the value is not the variant that this op names"));
        }
        Ok(match runtime_value {
            RuntimeValue::Node(node) => Some(Ref::map(node.field_values.borrow(), |field_values| &field_values[..])),
            _ => None,
        })
    }

    /// Stores `value` in a field of `node`, where every reference to that sees it, and returns what was there. No
    /// reference count changes. Natively only a cell can be mutated, so the type of `node` must be a box.
    pub fn replace_field(&self, node: &RuntimeValue, field: usize, value: RuntimeValue) -> Outcome<RuntimeValue> {
        let mut fields = self.node(node)?.field_values.borrow_mut();
        let stored = fields.get_mut(field).ok_or_else(|| self.invalid(format!("the value has no field {field}")))?;
        Ok(std::mem::replace(stored, value))
    }

    /// Returns the aggregate's fields, and whether it was a unique cell, which the caller must then dispose of.
    fn detach(&mut self, Destructuring { aggregate, variant, fields, kept }: Destructuring) -> Outcome<(Fields, bool)> {
        let Some(field_values) =
            self.load_fields(aggregate, variant)?.map(|field_values| field_values.iter().cloned().collect::<Fields>())
        else {
            return Ok((Fields::new(), false));
        };
        if !fields.iter().zip(kept).all(|(&field, field_value)| identical(&field_values[field as usize], field_value)) {
            return Err(self.invalid("a kept field is not what the value holds at that index"));
        }
        let state = self.node(aggregate)?.life.state.get();
        if state == UNIQUE || state == State::Inline {
            for (_, field_value) in (0..).zip(&field_values).filter(|(field, _)| fields.binary_search(field).is_err()) {
                self.release(field_value.clone())?;
            }
        } else {
            for field_value in kept {
                self.count(Event::Increment);
                self.retain(field_value)?;
            }
            self.count(Event::Decrement);
            self.release(aggregate.clone())?;
        }
        Ok((field_values, state == UNIQUE))
    }

    /// Performs `destructuring`, and frees a unique cell.
    pub fn take_apart(&mut self, destructuring: Destructuring) -> Outcome {
        if self.detach(destructuring)?.1 {
            let node = self.node(destructuring.aggregate)?;
            node.field_values.take();
            self.free(&node.life)?;
        }
        Ok(())
    }

    /// Like [`take_apart`](Self::take_apart), but returns the cell's storage, or a copy if it is shared, as a token.
    pub fn open(&mut self, destructuring: Destructuring, bytes: u32) -> Outcome<RuntimeValue> {
        let Destructuring { aggregate: cell, variant, .. } = destructuring;
        let (field_values, unique) = self.detach(destructuring)?;
        let state = State::Token { fresh: !unique };
        let life = if unique {
            let node = self.node(cell)?;
            self.check_size(node, bytes)?;
            node.field_values.take();
            self.carry_over(&node.life, node.life.bytes, state)
        } else {
            self.allocate(bytes as usize, state)
        };
        Ok(RuntimeValue::node(life, variant, field_values))
    }

    /// Like [`open`](Self::open), but a shared cell yields a token without storage.
    pub fn salvage(&mut self, destructuring: Destructuring, bytes: u32) -> Outcome<RuntimeValue> {
        if self.node(destructuring.aggregate)?.life.state.get() == UNIQUE {
            return self.open(destructuring, bytes);
        }
        self.take_apart(destructuring).map(|()| NO_STORAGE)
    }

    fn check_size(&self, node: &Node, bytes: u32) -> Outcome {
        match node.life.bytes {
            actual if actual == bytes as usize => Ok(()),
            actual => {
                Err(self.misuse(format!("mismatched size: a cell of {actual} bytes is used as {bytes}"), &node.life))
            }
        }
    }

    fn token<'d>(&self, token: &'d RuntimeValue, bytes: u32) -> Outcome<&'d Node> {
        let RuntimeValue::Node(node) = token else { return Err(self.unusable(token)) };
        if !matches!(node.life.state.get(), State::Token { .. }) {
            return Err(self.misuse("double free: the token has already been used", &node.life));
        }
        self.check_size(node, bytes).map(|()| &**node)
    }

    /// Builds a cell in a token's storage, which must already hold the `unchanged` fields of the payload.
    pub fn reuse(
        &mut self,
        token: &RuntimeValue,
        bytes: u32,
        is_unshared: bool,
        variant: u32,
        unchanged: &[u32],
        payload: &[RuntimeValue],
    ) -> Outcome<RuntimeValue> {
        if matches!(token, RuntimeValue::Bare(_)) {
            if !unchanged.is_empty() {
                return Err(self.invalid("a field is not written, but the token has no storage"));
            }
            return Ok(self.new_cell(
                bytes,
                Storage { is_unshared, ..Storage::default() },
                variant,
                payload.iter().cloned(),
            ));
        }
        let node = self.token(token, bytes)?;
        let old = node.field_values.take();
        let is_there = |field: usize| old.get(field).is_some_and(|old| identical(old, &payload[field]));
        if let Some(field) = unchanged.iter().find(|&&field| !is_there(field as usize)) {
            return Err(self.misuse(format!("field {field} is not written, but its value changes"), &node.life));
        }
        if node.life.state.get() == (State::Token { fresh: false }) {
            self.count(Event::Reuse);
        }
        let mut life = self.carry_over(&node.life, node.life.bytes, UNIQUE);
        life.storage.is_unshared = is_unshared;
        Ok(RuntimeValue::node(life, variant, payload.into()))
    }

    pub fn free_token(&mut self, token: &RuntimeValue, bytes: u32) -> Outcome {
        if matches!(token, RuntimeValue::Bare(_)) {
            return Ok(());
        }
        let node = self.token(token, bytes)?;
        node.field_values.take();
        self.free(&node.life)
    }

    /// Fills the hole of a context, and returns the outermost value.
    ///
    /// A context that is only its hole is bare. Any other holds its outermost and innermost cells, and its variant is
    /// the field of the latter that is the hole.
    pub fn fill(&self, context: &RuntimeValue, value: RuntimeValue) -> Outcome<RuntimeValue> {
        let field = self.variant(context)?;
        let Some(ends) = self.load_fields(context, field)? else { return Ok(value) };
        let mut innermost = self.node(&ends[1])?.field_values.borrow_mut();
        match &mut innermost[field as usize] {
            hole @ RuntimeValue::Hole => *hole = value,
            _ => return Err(self.invalid("the context's hole has already been filled")),
        }
        Ok(ends[0].clone())
    }

    /// Fills the hole of a context with `cell`, whose `field` becomes the hole.
    pub fn extend(
        &self,
        context: &RuntimeValue,
        cell: RuntimeValue,
        variant: u32,
        field: u32,
    ) -> Outcome<RuntimeValue> {
        let has_hole = self
            .load_fields(&cell, variant)?
            .is_some_and(|field_values| matches!(field_values[field as usize], RuntimeValue::Hole));
        let life = &self.node(&cell)?.life;
        if !has_hole || life.state.get() != UNIQUE {
            return Err(self.misuse("a context can grow only by a unique cell with a hole in that field", life));
        }
        Ok(RuntimeValue::inline(field, [self.fill(context, cell.clone())?, cell]))
    }
}

/// Whether native code would hold two values as the same bits.
fn identical(a: &RuntimeValue, b: &RuntimeValue) -> bool {
    match (a, b) {
        (RuntimeValue::Number(a), RuntimeValue::Number(b)) => a == b,
        (RuntimeValue::Bare(a), RuntimeValue::Bare(b)) => a == b,
        (RuntimeValue::Undefined(_), RuntimeValue::Undefined(_)) => true,
        (RuntimeValue::View(a), RuntimeValue::View(b)) => Rc::ptr_eq(&a.buffer, &b.buffer) && a.range() == b.range(),
        (RuntimeValue::Node(a), RuntimeValue::Node(b)) => {
            let same_parts =
                || a.field_values.borrow().iter().zip(b.field_values.borrow().iter()).all(|(a, b)| identical(a, b));
            let inline = [a, b].iter().all(|node| node.life.state.get() == State::Inline);
            Rc::ptr_eq(a, b) || inline && a.variant == b.variant && same_parts()
        }
        _ => false,
    }
}
