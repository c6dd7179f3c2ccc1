//! Scalar replacement of the records that hold a value, so that liveness tells their fields apart.

use crate::edit::Substitution;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::UniquenessDemand;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Builder, Func, Module, Op, Value};

/// The most fields, at any depth, that are read out of one record.
const MAX_FIELD_COUNT: usize = 256;

/// The classes of values that are connected by being fields of records, and that hold references.
pub struct RecordClasses(UnionFind<usize>);

impl RecordClasses {
    pub fn new(func: &Func, demand: &UniquenessDemand) -> Self {
        let mut classes = UnionFind::new(func.locals.count());
        func.body.walk(&mut |op| {
            let holds_references = |value| !demand.get_contents(func.ty(value)).is_empty();
            if (op.is(&flow::GET) || op.is(&flow::RECORD)) && holds_references(op.result()) {
                for &operand in op.operands.iter().filter(|&&operand| holds_references(operand)) {
                    classes.union(operand.index(), op.result().index());
                }
            }
        });
        Self(classes)
    }

    /// A value that is newer than the classes is in one of its own.
    pub fn get_class(&self, value: Value) -> usize {
        self.0.try_find(value.index()).unwrap_or(value.index())
    }
}

/// The fields of some records, each of which has one SSA name that is defined no later than the record's first use.
#[derive(Default)]
pub struct Records {
    fields: FxHashMap<Value, Vec<Value>>,
    holders: FxHashMap<Value, Vec<Value>>,
}

impl Records {
    /// Reads every field of each record in the classes of `seeds` where that record is defined, and nowhere else.
    /// A seed may be renamed. The reads that stay unused are left for dead-code removal.
    pub fn scalarize(func: &mut Func, seeds: &[Value], module: &Module, demand: &UniquenessDemand) -> Self {
        let classes = RecordClasses::new(func, demand);
        let selected: FxHashSet<_> = seeds.iter().map(|&seed| classes.get_class(seed)).collect();
        let mut scalarizer = Scalarizer {
            module,
            demand,
            is_selected: &|value| selected.contains(&classes.get_class(value)),
            b: Builder::new(std::mem::take(&mut func.locals), func.loc),
            substitution: Substitution::default(),
            records: Self::default(),
        };
        scalarizer.scalarize_block(&mut func.body);
        func.locals = scalarizer.b.locals;
        scalarizer.records
    }

    fn insert(&mut self, record: Value, fields: Vec<Value>) {
        fields.iter().for_each(|&field| self.holders.entry(field).or_default().push(record));
        self.fields.insert(record, fields);
    }

    /// The values inside `value` that are not taken apart, each with the field indices that lead to it.
    pub fn collect_leaves(&self, value: Value) -> Vec<(Vec<u32>, Value)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(Vec::new(), value)]);
        while let Some((path, value)) = pending.pop() {
            match self.fields.get(&value).filter(|_| leaves.len() < MAX_FIELD_COUNT) {
                Some(fields) => {
                    pending.extend((0..).zip(fields).map(|(index, &it)| ([&path[..], &[index]].concat(), it)))
                }
                None => leaves.push((path, value)),
            }
        }
        leaves
    }

    /// `value`, then each record that holds it at any depth.
    pub fn collect_aliases(&self, value: Value) -> Vec<Value> {
        let mut aliases = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([value]);
        let mut index = 0;
        while let Some(alias) = aliases.get_index(index) {
            aliases.extend(self.holders.get(alias).into_iter().flatten());
            index += 1;
        }
        aliases.into_iter().collect()
    }

    /// Given pairs of an old and a new leaf, builds each live record that holds one again. Returns the pairs, with
    /// those of the records.
    pub fn rebuild_holders(
        &self,
        b: &mut Builder,
        leaves: &[(Value, Value)],
        is_live: impl Fn(Value) -> bool,
    ) -> Vec<(Value, Value)> {
        let aliases: Vec<_> = leaves.iter().flat_map(|&(old, _)| self.collect_aliases(old)).collect();
        let mut pairs = leaves.to_vec();
        aliases.iter().filter(|&&alias| is_live(alias)).for_each(|&it| _ = self.rebuild(b, it, &aliases, &mut pairs));
        pairs.retain(|&(old, _)| is_live(old));
        pairs
    }

    fn rebuild(&self, b: &mut Builder, value: Value, aliases: &[Value], pairs: &mut Vec<(Value, Value)>) -> Value {
        if let Some(&(_, new)) = pairs.iter().find(|&&(old, _)| old == value) {
            return new;
        }
        if !aliases.contains(&value) {
            return value;
        }
        let fields: Vec<_> = self.fields[&value].iter().map(|&field| self.rebuild(b, field, aliases, pairs)).collect();
        let new = b.locals.duplicate(value);
        b.push(Op::new(&flow::RECORD, fields).with_results([new]));
        pairs.push((value, new));
        new
    }
}

struct Scalarizer<'a> {
    module: &'a Module,
    demand: &'a UniquenessDemand,
    is_selected: &'a dyn Fn(Value) -> bool,
    b: Builder,
    substitution: Substitution,
    records: Records,
}

impl Scalarizer<'_> {
    fn scalarize_block(&mut self, block: &mut Block) {
        self.b.begin();
        self.b.loc = block.ops[0].loc;
        self.read_selected(&block.params);
        for mut op in std::mem::take(&mut block.ops) {
            op.operands.iter_mut().for_each(|operand| *operand = self.substitution.get(*operand));
            op.regions.iter_mut().for_each(|region| self.scalarize_block(region));
            if op.is(&flow::GET)
                && let Some(fields) = self.records.fields.get(&op.operands[0])
            {
                let field = fields[op.field() as usize];
                self.substitution.insert(op.result(), field);
                self.b.locals.name(op.result()).into_iter().for_each(|name| self.b.locals.set_name(field, name));
                continue;
            }
            if op.is(&flow::RECORD) && (self.is_selected)(op.result()) {
                self.records.insert(op.result(), op.operands.to_vec());
            }
            let results = op.results.clone();
            self.b.loc = op.loc;
            self.b.push(op);
            self.read_selected(&results);
        }
        block.ops = self.b.end([]).ops;
    }

    fn read_selected(&mut self, values: &[Value]) {
        for &value in values.iter().filter(|&&value| (self.is_selected)(value)) {
            self.read_fields(value, &mut { MAX_FIELD_COUNT });
        }
    }

    fn read_fields(&mut self, record: Value, budget: &mut usize) {
        let ty = self.b.ty(record);
        let Some(fields) = self.module.fields(ty).filter(|fields| fields.len() <= *budget) else { return };
        if self.demand.get_contents(ty).is_empty() || self.records.fields.contains_key(&record) {
            return;
        }
        *budget -= fields.len();
        let read = |(index, field): (u32, &terrace_dialects::Field)| {
            self.b.value(Op::new(&flow::GET, [record]).with(Attr::Field(index)), field.ty)
        };
        let values: Vec<_> = (0..).zip(fields).map(read).collect();
        values.iter().for_each(|&field| self.read_fields(field, budget));
        self.records.insert(record, values);
    }
}
