//! The `array` dialect. A kernel's row, and a parallel loop's chunk, each become a function that reads the values which
//! it captures from one block of memory.

use super::builder::{BOOL, I64, POINTER};
use super::emitter::{array as to_array, symbol_of};
use super::functions::Kind;
use super::{Emitter, Lowering, Memory, Word};
use melior::ir::attribute::StringAttribute;
use melior::ir::operation::{OperationLike, OperationMutLike, WalkOrder, WalkResult};
use melior::ir::{BlockLike, TypeLike, ValueLike};
use terrace_analysis::{RegionKey, System, Target};
use terrace_dialects::ops::array;
use terrace_dialects::{Block, Op, OpDef, Pattern, Type, Value};
use terrace_runtime::abi;

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&array::LIKELY, |e, op| vec![e.expect(e.words(op.operands[0])[0], true)]),
    (&array::APPEND, |e, op| {
        let [data, header, length, rows, columns] = e.operands(op);
        emit_flat_kernel(e, op, data, [length, columns]);
        let added = e.binary("muli", rows, columns);
        vec![data, header, e.binary("addi", length, added)]
    }),
    (&array::UPDATE, |e, op| {
        let [data, header, length, start, pitch, ..] = e.operands::<7>(op);
        emit_flat_kernel(e, op, data, [start, pitch]);
        vec![data, header, length]
    }),
    (&array::APPEND_ROWS, |e, op| {
        let ([_, _, length, rows, columns], zero) = (e.operands(op), e.index(0));
        let table = e.push_rows(e.ty(op.result()), &e.words(op.operands[0]), rows, columns);
        emit_table_kernel(e, op, table[0], [length, zero]);
        table
    }),
    (&array::UPDATE_ROWS, |e, op| {
        let [data, header, length, top, left, ..] = e.operands::<7>(op);
        emit_table_kernel(e, op, data, [top, left]);
        vec![data, header, length]
    }),
    (&array::AHEAD, |e, op| {
        let arguments = [e.index(0), e.words(op.operands[0])[0]];
        let item = e.emit_region_once(&op.regions[0], &arguments);
        item.unwrap_or_else(|| e.scalars_of(&op.results).into_iter().map(|scalar| e.undefined(scalar)).collect())
    }),
    (&array::IN_PLACE, |e, op| {
        let list = e.words(op.operands[0]);
        e.emit_region_once(&op.regions[0], &list);
        list
    }),
    (&array::WIDE, emit_wide_region),
    (&array::HAS_WIDE_VECTORS, |e, _| {
        vec![if e.target.is_multiversioned {
            e.runtime_test("terrace_has_wide_vectors", &[])
        } else {
            e.constant((e.target.vector_bits >= 256).into(), BOOL)
        }]
    }),
    (&array::PARALLEL, emit_parallel_loop),
    (&array::GROW, |e, op| {
        let [data, header, length, count] = e.operands(op);
        vec![data, header, e.binary("addi", length, count)]
    }),
    (&array::SCRATCH, allocate_scratch),
    (&array::FREE_SCRATCH, |e, op| {
        let [_, header, length] = e.operands(op);
        let is_allocated = e.compare_with("ne", length, 0);
        e.emit_if(is_allocated, |e| drop(e.runtime("terrace_loop_buffer_free", &[header], &[])));
        Vec::new()
    }),
    (&array::MISALIGNMENT, |e, op| {
        let ([data, _, _, index], stride) = (e.operands(op), e.layouts.element(item_of(e.ty(op.operands[0]))).size);
        if !stride.is_power_of_two() {
            return vec![e.index(0)];
        }
        let address = e.address_at(data, index, stride);
        let address = e.convert(address, I64);
        let item_number = e.binary_with("divui", address, stride.into());
        vec![e.binary_with("remui", item_number, 64)]
    }),
];

pub(super) fn item_of(list: Type) -> Type {
    list.item().expect("it is a list")
}

/// An empty buffer costs no call, since most runs of a loop over blocks have none.
fn allocate_scratch(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let ([length], ty) = (e.operands(op), e.ty(op.result()));
    let (is_empty, stride) = (e.compare_with("eq", length, 0), e.index(e.layouts.element(item_of(ty)).size as usize));
    e.if_else(
        is_empty,
        |e| e.literal(&Pattern::List(Vec::new(), None), ty),
        |e| {
            let header = e.runtime("terrace_loop_buffer_allocate", &[length, stride], &[POINTER])[0];
            vec![e.emit_byte_offset(header, abi::LOOP_BUFFER_DATA as i64), header, length]
        },
    )
}

/// A kernel that writes item `start + row * pitch + column` of the list whose items are at `data`.
fn emit_flat_kernel(e: &mut Emitter, op: &Op, data: Word, [start, pitch]: [Word; 2]) {
    let item = item_of(e.ty(op.result()));
    emit_kernel(e, op, item, |e, row| {
        let offset = e.binary("muli", row, pitch);
        let index = e.binary("addi", start, offset);
        e.address_at(data, index, e.layouts.element(item).size)
    });
}

/// A kernel that writes item `left + column` of list `top + row`, in the table whose lists are at `data`.
fn emit_table_kernel(e: &mut Emitter, op: &Op, data: Word, [top, left]: [Word; 2]) {
    let row_type = item_of(e.ty(op.result()));
    emit_kernel(e, op, item_of(row_type), |e, row| {
        let index = e.binary("addi", top, row);
        let list = e.element_at(data, index, e.layouts.element(row_type).size);
        let items = e.load(list, abi::LIST_DATA, POINTER, Memory::Elements(row_type));
        e.address_at(items, left, e.layouts.element(item_of(row_type)).size)
    });
}

/// Each row is a call, so that LLVM can be told that nothing else in it refers to the row's items.
fn emit_kernel(e: &mut Emitter, op: &Op, item: Type, locate_row: impl FnOnce(&mut Emitter, Word) -> Word) {
    let (mut region, extents) = (op.regions[0].clone(), e.flatten(&op.operands[op.operands.len() - 2..]));
    // The list being written is in scope for the region as any captured value is.
    let own_list = region.params.split_off(region.params.len().min(3));
    e.bind(&own_list, &e.words(op.operands[0]));
    let (packing, memory) = (e.layouts.element(item), Memory::Elements(item));
    let (name, captures) = e.outline(op, &region.collect_free_values(), &[POINTER, I64, I64], |e, params| {
        let ([items, row, columns], zero) = (to_array(params), e.index(0));
        e.emit_cf_for("ult", [zero, columns], &[], |e, column, _| {
            let address = e.element_at(items, column, packing.size);
            let old_item = if op.is(&array::UPDATE) { e.load_packed(address, &packing, memory) } else { Vec::new() };
            if let Some(item) = e.emit_region_once(&region, &[vec![row, column], old_item].concat()) {
                e.store_packed(address, &packing, &item, memory);
            }
            Some(Vec::new())
        });
    });
    if own_list.is_empty() {
        e.mark_noalias(&name, 1, 4);
    }
    let zero = e.index(0);
    e.emit_for(false, [zero, extents[0]], &[], |e, row, _| {
        let items = locate_row(e, row);
        e.call(&name, Kind::Internal, &[captures, items, row, extents[1]], &[])
    });
}

/// The region becomes a function. It, and those of the kernels in it, get the features.
fn emit_wide_region(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (region, first_number) = (&op.regions[0], e.symbols.len());
    let captured = [vec![op.operands[0]], region.collect_free_values()].concat();
    let (name, captures) = e.outline(op, &captured, &[], |e, _| {
        e.emit_region_once(region, &e.words(op.operands[0]));
    });
    if e.target.is_multiversioned {
        let features = Target::WIDE_FEATURES.map(|feature| format!("\"+{feature}\"")).join(", ");
        let features = e.parsed(&format!("#llvm.target_features<[{features}]>"));
        let names: Vec<_> = (first_number..e.symbols.len()).map(|number| e.name_outlined(number)).collect();
        for mut function in std::iter::successors(e.module.0.body().first_operation_mut(), |op| op.next_in_block_mut())
        {
            let symbol = function.attribute("sym_name").and_then(StringAttribute::try_from);
            if symbol.is_ok_and(|symbol| names.iter().any(|name| name == symbol.value())) {
                function.set_attribute("target_features", features);
            }
        }
    }
    e.call(&name, Kind::Internal, &[captures], &[]);
    e.words(op.operands[0])
}

fn emit_parallel_loop(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (region, [_, _, _, rows, columns, height, width, condition]) = (&op.regions[0], e.operands(op));
    let captured = [vec![op.operands[0]], region.collect_free_values()].concat();
    let (name, captures) = e.outline(op, &captured, &[I64; 4], |e, bounds| {
        e.emit_region_once(region, &[&e.words(op.operands[0]), bounds].concat());
    });
    let zero = e.index(0);
    let run_whole = |e: &mut Emitter| e.call(&name, Kind::Internal, &[captures, zero, rows, zero, columns], &[]);
    // The runtime has threads only on Linux.
    if e.target.system == System::Linux {
        let run_chunks = |e: &mut Emitter| {
            let task = e.address(&name);
            e.runtime("terrace_share", &[task, captures, rows, columns, height, width], &[])
        };
        e.if_else(condition, run_chunks, run_whole);
    } else {
        run_whole(e);
    }
    e.words(op.operands[0])
}

const OUTLINED_SUFFIX: &str = ".kernel";

pub(super) fn is_outlined_name(symbol: &str) -> bool {
    symbol.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with(OUTLINED_SUFFIX)
}

impl Emitter<'_> {
    fn name_outlined(&self, number: usize) -> String {
        format!("{}{OUTLINED_SUFFIX}{number}", symbol_of(self.get_current_func().name))
    }

    /// Defines a function whose first parameter points to the scalars of `captured`. Returns its name and that pointer.
    fn outline(
        &mut self,
        op: &Op,
        captured: &[Value],
        params: &[super::Scalar],
        fill: impl FnOnce(&mut Self, &[Word]),
    ) -> (String, Word) {
        let (mut name, outer_words) = (self.name_outlined(self.symbols.len()), self.flatten(captured));
        let (captures, is_cold) = (self.store_to_stack(&outer_words), self.body.is_cold);
        // Many parallel loops are alike, such as each sum of a list. Only events and crash sites tell them apart.
        if op.is(&array::PARALLEL) && !self.is_counting() && !self.ir.attributes.contains_key(super::DEBUG) {
            let key = (RegionKey::new(&op.regions[0], captured, &self.get_current_func().locals), is_cold);
            name = self.parallel_tasks.entry(key).or_insert(name).clone();
            if self.symbols.contains(&name) {
                return (name, captures);
            }
        }
        self.define(&name, Kind::Internal, &[&[POINTER], params].concat(), &[], |e, params| {
            let words = e.load_from_stack(params[0], &super::builder::scalars(&outer_words));
            e.bind(captured, &words);
            (e.body.loc, e.body.is_cold) = (Some(op.loc), is_cold);
            fill(e, &params[1..]);
            e.return_scalars(&[]);
        });
        self.bind(captured, &outer_words);
        self.disable_tile_unrolling();
        (name, captures)
    }

    /// A loop that carries many vectors fills the registers, so unrolling it would spill them. This marks each such loop in
    /// the function that was defined last.
    fn disable_tile_unrolling(&mut self) {
        const MAX_UNROLLED_VECTORS: usize = 4;
        let annotation = self.parsed("#llvm.loop_annotation<unroll = <disable = true>>");
        let functions = std::iter::successors(self.module.0.body().first_operation_mut(), |op| op.next_in_block_mut());
        functions.last().expect("a function has been defined").walk_mut(WalkOrder::PreOrder, |mut op| {
            let vector_count = op.results().filter(|result| result.r#type().is_vector()).count();
            if vector_count > MAX_UNROLLED_VECTORS && op.name().as_string_ref().as_str() == Ok("scf.for") {
                op.set_attribute("loop_annotation", annotation);
            }
            WalkResult::Advance
        });
    }

    /// Emits a region in line, and returns what it yields, unless it always crashes.
    pub(super) fn emit_region_once(&mut self, region: &Block, arguments: &[Word]) -> Option<Vec<Word>> {
        let mut join = None;
        self.bind(&region.params, arguments);
        // MLIR's conversions skip a block that nothing leads to, as `after` would be if the region always crashed.
        let ([start, after], always) = ([(); 2].map(|()| self.add_block(&[]).0), self.constant(1, BOOL));
        self.branch_to(always, start, after);
        self.body.insertion_block = start;
        self.block(region, Some(&mut join));
        let yielded = self.enter(join);
        let end = std::mem::replace(&mut self.body.insertion_block, after);
        if yielded.is_some() {
            self.emit_unreachable();
            self.body.insertion_block = end;
        }
        yielded
    }
}
