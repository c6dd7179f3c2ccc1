//! `arrays=affine`: writes each [planned](plan) nest as a `func.func` of `affine` ops over `memref`, which is what MLIR's
//! loop passes work on. Each loop counts from 0 to its trip count, because `affine` bounds are signed.

mod plan;

pub(super) use plan::Nest;

use super::builder::{I64, mlir_type, mlir_types, scalars, values};
use super::emitter::array;
use super::functions::Body;
use super::module::context;
use super::{Emitter, Word};
use melior::dialect::arith;
use melior::dialect::func;
use melior::ir::Identifier;
use melior::ir::attribute::{DenseI64ArrayAttribute, FlatSymbolRefAttribute, StringAttribute, TypeAttribute};
use melior::ir::r#type::FunctionType;
use melior::ir::{Block, BlockLike, Region, RegionLike, Type, ValueLike};
use plan::View;
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{flow, proved};
use terrace_dialects::{Func, Op, OpId, Value};

type MlirValue = melior::ir::Value<'static, 'static>;

/// The values of the function that holds a nest.
struct Scope<'n> {
    nest: &'n Nest,
    symbols: &'n [MlirValue],
    trip_counts: &'n [MlirValue],
    memrefs: &'n [MlirValue],
    /// The counters of the enclosing loops.
    dimensions: Vec<MlirValue>,
}

fn parse_type(text: &str) -> Type<'static> {
    Type::parse(context(), text).expect("the emitter's types parse")
}

impl Emitter<'_> {
    pub(super) fn plan_affine_nests(&self, func: &Func) -> FxHashMap<OpId, Nest> {
        let arch = self.target.arch;
        if !self.strategy.is("arrays", "affine") || arch.is_gpu() || arch.pointer_bytes() != 8 {
            return FxHashMap::default();
        }
        ["affine", "func", "memref"].into_iter().for_each(|dialect| _ = context().get_or_load_dialect(dialect));
        plan::plan_nests(func)
    }

    /// Defines the nest's function, and calls it.
    pub(super) fn emit_affine_nest(&mut self, op: &Op, nest: &Nest) -> Vec<Word> {
        let trip_counts: Vec<_> =
            nest.loops.values().map(|&(is_signed, bounds)| self.emit_trip_count(is_signed, bounds)).collect();
        let variables: Vec<_> =
            nest.free_numbers.iter().filter(|(_, bits)| bits.is_none()).map(|&(it, _)| it).collect();
        let mut arguments = values(&self.flatten(&variables));
        for word in [self.flatten(&Vec::from_iter(nest.symbols.iter().copied())), trip_counts.clone()].concat() {
            arguments.push(self.cast_index(word.value, Type::index(context())));
        }
        let mut final_lists: FxHashMap<_, _> = nest.roots.values().map(|&list| (list, self.words(list))).collect();
        for view in &nest.views {
            let list = final_lists.get_mut(&view.get_list()).expect("a view is of a root");
            arguments.push(self.emit_memref(view, list, &trip_counts));
        }
        let (name, result_types) =
            (format!("affine.{}", self.symbols.len()), self.scalars_of(&filter_numbers(nest, &op.results)));
        self.define_nest(&name, op, nest, &variables, &arguments);
        let callee = FlatSymbolRefAttribute::new(context(), &name);
        let call = func::call(context(), callee, &arguments, &mlir_types(&result_types), self.location);
        let mut numbers = self.append_typed(call, &result_types).into_iter();
        let get_words = |result| {
            nest.roots.get(result).map_or_else(|| Vec::from_iter(numbers.next()), |root| final_lists[root].clone())
        };
        op.results.iter().flat_map(get_words).collect()
    }

    fn emit_trip_count(&mut self, is_signed: bool, bounds: [Value; 2]) -> Word {
        let [start, limit] = array(&self.flatten(&bounds));
        let end = self.binary(if is_signed { "maxsi" } else { "maxui" }, start, limit);
        self.binary("subi", end, start)
    }

    fn cast_index(&mut self, value: MlirValue, ty: Type<'static>) -> MlirValue {
        self.append_op(arith::index_cast(value, ty, self.location))[0]
    }

    /// Builds the memref from its descriptor. If the view is of appended items, they are added to the length in `list`.
    fn emit_memref(&mut self, view: &View, list: &mut [Word], trip_counts: &[Word]) -> MlirValue {
        let item = self.ty(view.get_list()).item().expect("a view is of a list");
        let ([data, _, length], one) = (array(list), self.index(1));
        let (data, sizes, strides, layout) = match view {
            View::Strided { strides, .. } => {
                let layout = if strides.is_empty() {
                    String::new()
                } else {
                    format!(", strided<[{}1]>", "?, ".repeat(strides.len()))
                };
                (data, vec![length; strides.len() + 1], [self.flatten(strides), vec![one]].concat(), layout)
            }
            View::Appended { loops, .. } => {
                let sizes: Vec<_> = loops.iter().map(|&index| trip_counts[index]).collect();
                let mut strides = vec![one];
                sizes.iter().rev().for_each(|&size| strides.insert(0, self.binary("muli", strides[0], size)));
                list[2] = self.binary("addi", length, strides.remove(0));
                (self.element_at(data, length, self.layouts.element(item).size), sizes, strides, String::new())
            }
        };
        let rank = sizes.len();
        let descriptor_type =
            parse_type(&format!("!llvm.struct<(ptr, ptr, i64, array<{rank} x i64>, array<{rank} x i64>)>"));
        let mut fields = vec![(vec![0], data), (vec![1], data), (vec![2], self.index(0))];
        for (field, words) in [(3, sizes), (4, strides)] {
            fields.extend((0..).zip(words).map(|(dimension, word)| (vec![field, dimension], word)));
        }
        let mut descriptor = self.append_op(melior::dialect::llvm::poison(descriptor_type, self.location))[0];
        for (position, word) in fields {
            let position = DenseI64ArrayAttribute::new(context(), &position);
            descriptor = self.append_op(melior::dialect::llvm::insert_value(
                context(),
                descriptor,
                position,
                word.value,
                self.location,
            ))[0];
        }
        let cast =
            self.builder("builtin.unrealized_conversion_cast", &[]).with(|cast| cast.add_operands(&[descriptor]));
        self.append(cast, &[parse_type(&format!("memref<{}{item}{layout}>", "?x".repeat(rank)))])[0]
    }

    /// `arguments` are those for `variables`, then for the symbols, the trip counts and the views.
    fn define_nest(&mut self, name: &str, op: &Op, nest: &Nest, variables: &[Value], arguments: &[MlirValue]) {
        self.symbols.insert(name.into());
        let (entry, param_types) = (Block::new(&[]), Vec::from_iter(arguments.iter().map(ValueLike::r#type)));
        let params: Vec<_> = param_types.iter().map(|&ty| entry.add_argument(ty, self.location)).collect();
        let free_numbers: Vec<_> = nest.free_numbers.iter().map(|&(value, _)| value).collect();
        let (outer_words, outer_body) =
            (self.flatten(&free_numbers), std::mem::replace(&mut self.body, Body::new(entry)));
        let mut params = &params[..];
        let [numbers, symbols, trip_counts] = [variables.len(), nest.symbols.len(), nest.loops.len()]
            .map(|count| params.split_off(..count).expect("there is a parameter for each"));
        self.bind_numbers(variables, numbers);
        for (value, bits) in nest.free_numbers.iter().filter_map(|&(value, bits)| Some((value, bits?))) {
            let constant = self.constant(bits, self.words(value)[0].ty);
            self.bind(&[value], &[constant]);
        }
        let results = self
            .emit_affine_loop(op, &mut Scope { nest, symbols, trip_counts, memrefs: params, dimensions: Vec::new() });
        self.append_op(func::r#return(&values(&results), self.location));
        self.bind(&free_numbers, &outer_words);
        let region = std::mem::replace(&mut self.body, outer_body).region;
        let ty = FunctionType::new(context(), &param_types, &mlir_types(&scalars(&results)));
        let attributes = [
            ("sym_visibility", StringAttribute::new(context(), "private").into()),
            ("llvm.linkage", self.parsed("#llvm.linkage<internal>")),
        ]
        .map(|(name, value)| (Identifier::new(context(), name), value));
        let (name, ty) = (StringAttribute::new(context(), name), TypeAttribute::new(ty.into()));
        self.module.0.body().append_operation(func::func(context(), name, ty, region, &attributes, self.location));
    }

    fn bind_numbers(&mut self, numbers: &[Value], mlir_values: &[MlirValue]) {
        let words = self.scalars_of(numbers).into_iter().zip(mlir_values).map(|(ty, &value)| Word { value, ty });
        self.bind(numbers, &Vec::from_iter(words));
    }

    /// Returns the results that are numbers. A list is not carried, since its memref does not change.
    fn emit_affine_loop(&mut self, op: &Op, scope: &mut Scope) -> Vec<Word> {
        let (nest, body, start) = (scope.nest, &op.regions[0], self.words(op.operands[1])[0]);
        let initial_values = self.flatten(&filter_numbers(nest, &op.operands[2..]));
        let (region, block) = (Region::new(), Block::new(&[]));
        let param_types = [Type::index(context())].into_iter().chain(mlir_types(&scalars(&initial_values)));
        let params: Vec<_> = param_types.map(|ty| block.add_argument(ty, self.location)).collect();
        let outer_block = std::mem::replace(&mut self.body.insertion_block, region.append_block(block));
        let counter = Word { value: self.cast_index(params[0], mlir_type(I64)), ty: I64 };
        let index = self.binary("addi", counter, start);
        self.bind(&body.params[..1], &[index]);
        self.bind_numbers(&filter_numbers(nest, &body.params[1..]), &params[1..]);
        scope.dimensions.push(params[0]);
        let next_values = self.emit_affine_block(body, scope);
        scope.dimensions.pop();
        self.op("affine.yield", &next_values, &[]);
        self.body.insertion_block = outer_block;
        self.locate(op.loc);
        let trip_count = scope.trip_counts[nest.loops.get_index_of(&op.id()).expect("the loop is planned")];
        let operands = [vec![trip_count], values(&initial_values)].concat();
        let builder = (self.builder("affine.for", &[]).with(|it| it.add_operands(&operands).add_regions([region])))
            .attribute("lowerBoundMap", self.parsed("affine_map<() -> (0)>"))
            .attribute("upperBoundMap", self.parsed("affine_map<()[s0] -> (s0)>"))
            .attribute("step", self.parsed("1 : index"))
            .sizes("operandSegmentSizes", &[0, 1, initial_values.len() as i32]);
        self.finish(builder, &scalars(&initial_values))
    }

    /// Returns the numbers that the block yields.
    fn emit_affine_block(&mut self, block: &terrace_dialects::Block, scope: &mut Scope) -> Vec<Word> {
        for op in &block.ops[..block.ops.len() - 1] {
            self.locate(op.loc);
            let results = if op.is(&flow::FOR) {
                self.emit_affine_loop(op, scope)
            } else if op.is(&flow::IF) {
                let condition = self.words(op.operands[0])[0];
                self.switch(condition, &[1], |e, index| e.emit_affine_block(&op.regions[index], scope))
            } else if scope.nest.accesses.contains_key(&op.id()) {
                self.emit_affine_access(op, scope)
            } else {
                self.toolkit.lowerings[op.def](self, op)
            };
            self.bind(&filter_numbers(scope.nest, &op.results), &results);
        }
        self.flatten(&filter_numbers(scope.nest, &block.terminator().operands))
    }

    fn emit_affine_access(&mut self, op: &Op, scope: &Scope) -> Vec<Word> {
        let access = &scope.nest.accesses[&op.id()];
        let (memref, result_types) =
            (scope.memrefs[access.view], self.scalars_of(&filter_numbers(scope.nest, &op.results)));
        let Some(subscripts) = &access.subscripts else {
            let index = self.cast_index(self.words(op.operands[1])[0].value, Type::index(context()));
            let load = self.append_op(melior::dialect::memref::load(memref, &[index], self.location));
            return vec![Word { value: load[0], ty: result_types[0] }];
        };
        let list_names = |prefix, count| Vec::from_iter((0..count).map(|index| format!("{prefix}{index}"))).join(", ");
        let (dimensions, symbols) = (list_names('d', scope.dimensions.len()), list_names('s', scope.symbols.len()));
        let map = self.parsed(&format!("affine_map<({dimensions})[{symbols}] -> ({})>", subscripts.join(", ")));
        let builder = match op.is(&proved::GET) {
            true => self.builder("affine.load", &[]),
            false => self.builder("affine.store", &self.words(op.operands[op.operands.len() - 1])),
        };
        let operands = [&[memref], &scope.dimensions[..], scope.symbols].concat();
        self.finish(builder.with(|it| it.add_operands(&operands)).attribute("map", map), &result_types)
    }
}

fn filter_numbers(nest: &Nest, values: &[Value]) -> Vec<Value> {
    values.iter().copied().filter(|value| !nest.roots.contains_key(value)).collect()
}
