//! Memory dependence: whether the iterations of a loop, or of one inside another, are independent.
//!
//! They are if each appends one item to a list, or writes only the item at an index that is affine in the loop indices,
//! and the loops carry nothing else. Assumes `rc`, with that list already unique and large enough.

use crate::{CountedLoop, ListUses, LoopCarriedBuffer, TermBuilder, is_speculatable};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, flow, list, proved, rc};
use terrace_dialects::{Arithmetic, Op, Role, Type, Value};

/// One loop of a nest. Its start and its trip count are terms outside the nest.
#[derive(Clone)]
pub struct NestLevel<'a> {
    pub loop_op: &'a Op,
    pub counted: CountedLoop,
    /// The parameter that carries the list, and its index.
    pub list: Value,
    pub param_index: usize,
    pub start: Value,
    pub trip_count: Value,
    /// Whether the trip count fits in 64 bits.
    pub is_exact: Value,
}

impl<'a> NestLevel<'a> {
    /// Every op of an iteration but the test and the `continue`.
    pub fn ops(&self) -> impl Iterator<Item = &'a Op> + Clone + use<'a> {
        let (ops, test_index) = (&self.loop_op.regions[0].ops, self.counted.test_index);
        ops[..test_index].iter().chain(&ops[test_index + 1..ops.len() - 1])
    }

    /// The list that the back edge passes.
    pub fn next_list(&self) -> Value {
        self.loop_op.regions[0].terminator().operands[self.param_index]
    }
}

/// Where the iterations write.
#[derive(Clone, Copy)]
pub enum WritePattern {
    Append,
    /// Each row is a new list, which is appended to a table.
    AppendRows,
    /// At `start + row * pitch + column`.
    Update {
        start: Value,
        pitch: Value,
    },
}

/// How an iteration reaches its own item. Each version of the list can stand for that item as it then is.
pub struct ItemAccesses {
    pub versions: FxHashSet<Value>,
    /// The results of the reads of the item. Any other read of the list comes before the first write.
    pub reads: FxHashSet<Value>,
    /// Whether every iteration that does not crash makes one write, which is known to be in bounds.
    pub is_unconditional: bool,
}

pub struct IndependentNest<'a> {
    pub rows: Option<NestLevel<'a>>,
    pub columns: NestLevel<'a>,
    pub pattern: WritePattern,
    pub accesses: ItemAccesses,
    /// The outer loop's ops that every item needs: those before the inner loop, and the releases after it.
    pub row_prologue: Vec<&'a Op>,
    pub row_epilogue: Vec<&'a Op>,
}

/// Why the iterations of a loop are not known to be independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    NotCounted,
    EarlyExit,
    Carried(Value),
    /// It carries no list.
    NoWrite,
    LiveIndex,
    NonRectangular,
    ImperfectNest,
    /// The list is not written at exactly one index, or its uniqueness and capacity checks remain.
    IrregularWrite(Value),
    NonTrivialItems(Value),
    ReadAfterWrite(Value),
    NonUnitStride(Value),
}

impl Dependence {
    /// The reason in words, with each value as `name` writes it.
    pub fn describe(self, name: impl Fn(Value) -> String) -> String {
        match self {
            Self::NotCounted => "no induction variable with a step of 1 and an invariant limit".into(),
            Self::EarlyExit => "an iteration can exit early".into(),
            Self::Carried(value) => format!("loop-carried dependence on {}", name(value)),
            Self::NoWrite => "it writes no list".into(),
            Self::LiveIndex => "its induction variable is used after the loop".into(),
            Self::NonRectangular => "the inner loop's bounds depend on the outer loop".into(),
            Self::ImperfectNest => "imperfect nest: the outer loop does more than run the inner one".into(),
            Self::IrregularWrite(list) => {
                format!("{} is not written at one index per iteration, or may be shared", name(list))
            }
            Self::NonTrivialItems(list) => format!("the items of {} are not numbers or records of them", name(list)),
            Self::ReadAfterWrite(list) => format!("possible read-after-write dependence on {}", name(list)),
            Self::NonUnitStride(list) => format!("non-unit-stride write to {}", name(list)),
        }
    }
}

/// The coefficients of `constant + row * per_row + column * per_column`, in wrapping arithmetic.
type AffineForm = [Value; 3];
const PER_ROW: usize = 1;
const PER_COLUMN: usize = 2;

struct Analyzer<'t, 'a> {
    terms: &'t mut TermBuilder<'a>,
    inner_values: FxHashSet<Value>,
    forms: FxHashMap<Value, Option<AffineForm>>,
}

impl<'a> IndependentNest<'a> {
    pub fn new(loop_op: &'a Op, terms: &mut TermBuilder) -> Result<Self, Dependence> {
        let mut analyzer = Analyzer { terms, inner_values: loop_op.collect_inner_values(), forms: Default::default() };
        let outer = analyzer.analyze_level(loop_op)?;
        let carries_list =
            |op: &&Op| op.is(&flow::LOOP) && op.operands.iter().any(|&it| analyzer.terms.ty(it).item().is_some());
        let inner = outer.ops().find(carries_list);
        let as_rows = inner.map(|inner| Self::analyze_rows(outer.clone(), inner, &mut analyzer));
        if let Some(Ok(nest)) = as_rows {
            return Ok(nest);
        }
        analyzer.forms.clear();
        analyzer.define_index(&outer, PER_COLUMN);
        let (accesses, pattern) =
            analyzer.analyze_write(&outer).map_err(|error| as_rows.and_then(Result::err).unwrap_or(error))?;
        let (row_prologue, row_epilogue) = Default::default();
        Ok(Self { rows: None, columns: outer, pattern, accesses, row_prologue, row_epilogue })
    }

    fn analyze_rows(outer: NestLevel<'a>, inner: &'a Op, analyzer: &mut Analyzer) -> Result<Self, Dependence> {
        analyzer.define_index(&outer, PER_ROW);
        let columns = analyzer.analyze_level(inner)?;
        analyzer.define_index(&columns, PER_COLUMN);
        let (accesses, pattern) = analyzer.analyze_write(&columns)?;
        let row_prologue = outer.ops().take_while(|op| op.id() != inner.id()).collect::<Vec<_>>();
        let (exit, exit_ops) = columns.counted.exit_block(inner).ops.split_last().expect("a block has a terminator");
        let row_epilogue = exit_ops.iter().chain(outer.ops().skip(row_prologue.len() + 1)).collect();
        if exit.target() != Some(inner.label()) || exit.operands[..] != [columns.list] {
            return Err(Dependence::ImperfectNest);
        }
        let mut nest = Self { rows: None, columns, pattern, accesses, row_prologue, row_epilogue };
        nest.check_outer_loop(&outer, analyzer.terms)?;
        Ok(Self { rows: Some(outer), ..nest })
    }

    /// Checks that the outer loop does no more than pass the list, or a new row, to the inner one.
    fn check_outer_loop(&mut self, rows: &NestLevel, terms: &TermBuilder) -> Result<(), Dependence> {
        let (inner, counted) = (self.columns.loop_op, self.columns.counted);
        let (initial, last) = (inner.operands[self.columns.param_index], inner.result());
        if (initial, last) != (rows.list, rows.next_list()) {
            let allocates_row =
                |op: &&Op| op.is(&list::WITH_CAPACITY) && op.result() == initial && op.operands[0] == counted.limit;
            let pushes_row =
                |op: &&Op| op.is(&rc::PUSH) && op.operands[..] == [rows.list, last] && op.result() == rows.next_list();
            let fills_row = matches!(self.pattern, WritePattern::Append)
                && terms.as_constant(counted.start) == Some(0)
                && !counted.includes_limit;
            let allocation = self.row_prologue.iter().position(allocates_row).filter(|_| fills_row);
            let (allocation, push) =
                allocation.zip(self.row_epilogue.iter().position(pushes_row)).ok_or(Dependence::ImperfectNest)?;
            self.row_prologue.remove(allocation);
            self.row_epilogue.remove(push);
            self.pattern = WritePattern::AppendRows;
        }
        let lists = [rows.list, initial, last, rows.next_list(), self.columns.list];
        let uses_list = |op: &&Op| op.any(|op| op.operands.iter().any(|operand| lists.contains(operand)));
        let is_removable = |op: &&Op| {
            op.is_refcount_op() || is_speculatable(op, &terms.func.locals, &terms.defs) || op.is(&proved::ADD)
        };
        if self.row_prologue.iter().chain(&self.row_epilogue).any(uses_list) {
            Err(Dependence::ReadAfterWrite(rows.list))
        } else if self.row_prologue.iter().any(|op| op.any(|op| op.is_loop() || op.def.role == Role::Call))
            || !self.row_epilogue.iter().all(is_removable)
        {
            Err(Dependence::ImperfectNest)
        } else {
            self.row_epilogue.retain(|op| op.is_refcount_op());
            Ok(())
        }
    }
}

impl Analyzer<'_, '_> {
    fn analyze_level<'a>(&mut self, loop_op: &'a Op) -> Result<NestLevel<'a>, Dependence> {
        let counted =
            CountedLoop::new(loop_op, &self.terms.defs).filter(|it| self.terms.ty(it.index).bit_width() <= Some(64));
        let (counted, body) = (counted.ok_or(Dependence::NotCounted)?, &loop_op.regions[0]);
        if !counted.has_no_early_exit(loop_op) {
            return Err(Dependence::EarlyExit);
        }
        let carried =
            || body.params.iter().copied().enumerate().filter(|&(_, param)| !counted.is_induction_variable(param));
        let list = carried().find(|&(_, param)| self.terms.ty(param).item().is_some());
        if let Some((_, other)) = carried().find(|&param| Some(param) != list) {
            return Err(Dependence::Carried(other));
        }
        let (param_index, list) = list.ok_or(Dependence::NoWrite)?;
        let header_values: Vec<_> =
            body.params.iter().chain(body.ops[..counted.test_index].iter().flat_map(|op| &op.results)).collect();
        let flag = counted.done_flag.map(|(flag, _)| flag);
        let uses_flag = |op: &Op| op.any(|op| flag.is_some_and(|flag| op.operands.contains(&flag)));
        if counted.exit_block(loop_op).collect_free_values().iter().any(|it| *it != list && header_values.contains(&it))
            || body.ops.iter().enumerate().any(|(index, op)| index != counted.test_index && uses_flag(op))
        {
            return Err(Dependence::LiveIndex);
        }
        let bounds = self.as_invariant(counted.start).zip(self.as_invariant(counted.limit));
        let (start, limit) = bounds.ok_or(Dependence::NonRectangular)?;
        let [trip_count, is_exact] = self.terms.trip_count(&counted, start, limit);
        Ok(NestLevel { loop_op, counted, list, param_index, start, trip_count, is_exact })
    }

    fn define_index(&mut self, level: &NestLevel, coefficient: usize) {
        let ty = self.terms.ty(level.start);
        let mut form = [level.start, self.terms.constant(0, ty), self.terms.constant(0, ty)];
        form[coefficient] = self.terms.constant(1, ty);
        self.forms.insert(level.counted.index, Some(form));
    }

    fn analyze_write(&mut self, level: &NestLevel) -> Result<(ItemAccesses, WritePattern), Dependence> {
        let (list, irregular) = (level.list, Dependence::IrregularWrite(level.list));
        let versions = LoopCarriedBuffer::new(level.loop_op, level.param_index).ok_or(irregular)?.versions;
        if !self.terms.ty(list).item().is_some_and(|item| self.terms.module.is_trivial(item)) {
            return Err(Dependence::NonTrivialItems(list));
        }
        let ListUses { reads, writes, jumps, .. } = ListUses::new(level.ops(), &versions, &self.terms.func.locals)
            .filter(|uses| uses.queries.is_empty())
            .ok_or(irregular)?;
        let first_write = *writes.first().ok_or(irregular)?;
        let is_unconditional = writes.len() == 1 && jumps.is_empty() && !first_write.def.effects.may_trap();
        let mut accesses = ItemAccesses { versions, reads: FxHashSet::default(), is_unconditional };
        if first_write.is(&rc::PUSH) {
            let pushes_once = writes.iter().all(|op| op.is(&rc::PUSH) && op.operands[0] == list)
                && level.next_list() != list
                && !jumps.iter().any(|jump| jump.operands.contains(&list));
            return match pushes_once {
                false => Err(irregular),
                true if reads.is_empty() => Ok((accesses, WritePattern::Append)),
                true => Err(Dependence::ReadAfterWrite(list)),
            };
        }
        if !writes.iter().all(|op| op.is(&rc::STORE) || op.is(&proved::STORE)) {
            return Err(irregular);
        }
        let write_index = first_write.operands[1];
        let form = self.affine_form(write_index).filter(|form| self.terms.as_constant(form[PER_COLUMN]) == Some(1));
        let form @ [start, pitch, _] = form.ok_or(Dependence::NonUnitStride(list))?;
        if writes.iter().any(|write| self.affine_form(write.operands[1]) != Some(form)) {
            return Err(irregular);
        }
        for read in reads {
            if self.affine_form(read.operands[1]) == Some(form) {
                accesses.reads.insert(read.result());
            } else if read.operands[0] != list || !self.is_likely_disjoint(read.operands[1], write_index) {
                return Err(Dependence::ReadAfterWrite(list));
            }
        }
        Ok((accesses, WritePattern::Update { start, pitch }))
    }

    /// Whether a read has a stride of 0 or 1, and does not appear to be just behind the write.
    ///
    /// This only judges profit. A loop with such a read stays on one thread, and its vectors test the distance.
    fn is_likely_disjoint(&mut self, read_index: Value, write_index: Value) -> bool {
        let defs = &self.terms.defs;
        let sum = defs.get(write_index).filter(|op| op.is_arithmetic(Arithmetic::Add)).map(|op| &op.operands);
        if sum.is_some_and(|sum| sum.contains(&read_index) && sum.iter().any(|&it| defs.constant(it).is_some())) {
            return false;
        }
        let operands = defs.get(read_index).map(|op| op.operands.clone()).unwrap_or_default();
        let is_difference = |value| {
            self.inner_values.contains(&value) && defs.get(value).is_some_and(|op| op.is_arithmetic(Arithmetic::Sub))
        };
        !operands.into_iter().chain([read_index]).any(is_difference)
            && self
                .affine_form(read_index)
                .is_some_and(|form| matches!(self.terms.as_constant(form[PER_COLUMN]), Some(0 | 1)))
    }

    /// The term for a value that is the same in every iteration.
    fn as_invariant(&mut self, value: Value) -> Option<Value> {
        self.affine_form(value).filter(|form| self.is_invariant(form)).map(|form| form[0])
    }

    fn is_invariant(&self, form: &AffineForm) -> bool {
        form[1..].iter().all(|&coefficient| self.terms.as_constant(coefficient) == Some(0))
    }

    fn affine_form(&mut self, value: Value) -> Option<AffineForm> {
        if let Some(&known) = self.forms.get(&value) {
            return known;
        }
        let form = self.compute_affine_form(value, self.terms.ty(value));
        *self.forms.entry(value).or_insert(form)
    }

    fn compute_affine_form(&mut self, value: Value, ty: Type) -> Option<AffineForm> {
        let zero = self.terms.constant(0, ty);
        if !self.inner_values.contains(&value) {
            return Some([self.terms.freeze(value), zero, zero]);
        }
        let op = self.terms.defs.get(value)?.clone();
        if op.is(&arith::CONSTANT) {
            return Some([self.terms.constant(op.number(), ty), zero, zero]);
        }
        if op.is(&list::LEN) && !self.inner_values.contains(&op.operands[0]) {
            return Some([self.terms.length(op.operands[0]), zero, zero]);
        }
        let def = op.def.wrapping_form()?;
        let (a, b) = (self.affine_form(op.operands[0])?, self.affine_form(op.operands[1])?);
        let (a, b) = match (op.is_arithmetic(Arithmetic::Mul), self.is_invariant(&a), self.is_invariant(&b)) {
            (false, ..) => (a, b),
            (_, true, _) => (b, [a[0]; 3]),
            (_, _, true) => (a, [b[0]; 3]),
            _ => return None,
        };
        Some([0, 1, 2].map(|coefficient| self.terms.binary(def, a[coefficient], b[coefficient])))
    }
}
