//! The `gpu` dialect. The region of a launch becomes a function with NVIDIA's kernel convention. The driver moves those
//! to a module of their own, whose PTX it makes the value of [`PTX_SYMBOL`].

use super::array::item_of;
use super::builder::{BOOL, I64, POINTER, scalars};
use super::functions::Kind;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_dialects::ops::gpu;
use terrace_dialects::{Op, OpDef, Type};

pub const PTX_SYMBOL: &str = "gpu.ptx";

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&gpu::ACCEPTS, |e, op| {
        let ([count, min_count], no) = (e.operands(op), e.constant(0, BOOL));
        let min_count = e.binary_with("maxui", min_count, 1);
        let is_long = e.compare("uge", count, min_count);
        e.if_else(is_long, |e| vec![e.runtime_test("terrace_gpu_is_available", &[])], |_| vec![no])
    }),
    (&gpu::UPLOAD, |e, op| {
        let is_private = e.index(usize::from(op.keyword() == gpu::PRIVATE));
        let arguments = [&e.describe_items(e.ty(op.result()))[..], &[is_private]].concat();
        e.update_view("terrace_gpu_upload", &e.words(op.operands[0]), &arguments)
    }),
    (&gpu::DOWNLOAD, |e, op| {
        let [list, device_list] = [0, 1].map(|index| e.store_to_stack(&e.words(op.operands[index])));
        let arguments = [[list, device_list], e.describe_items(e.ty(op.result()))].concat();
        e.runtime("terrace_gpu_download", &arguments, &[]);
        e.words(op.operands[0])
    }),
    (&gpu::FREE, |e, op| {
        let device_list = e.store_to_stack(&e.words(op.operands[0]));
        e.runtime("terrace_gpu_free", &[device_list], &[])
    }),
    (&gpu::LAUNCH, emit_launch),
    (&gpu::WAIT, |e, _| vec![e.runtime_test("terrace_gpu_wait", &[])]),
];

/// The kernel takes the address of the failure flag, the extents, and each scalar that it captures, as 64-bit words.
fn emit_launch(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (region, [.., rows, columns]) = (&op.regions[0], e.operands::<5>(op));
    let captured = [vec![op.operands[0]], region.collect_free_values()].concat();
    let (outer_words, name) = (e.flatten(&captured), format!("gpu_kernel_{}", e.symbols.len()));
    let captures = outer_words.iter().flat_map(|&word| e.split_into_words(word));
    let arguments = Vec::from_iter([rows, columns].into_iter().chain(captures));
    e.define(&name, Kind::DeviceKernel, &[vec![POINTER], scalars(&arguments)].concat(), &[], |e, params| {
        let (&[flag, rows, columns], mut captures) = params.split_first_chunk().expect("these come first");
        let words = Vec::from_iter(outer_words.iter().map(|word| e.join_words(&mut captures, word.ty)));
        e.bind(&captured, &words);
        e.body.loc = Some(op.loc);
        let [column, first_row] = ["x", "y"].map(|axis| {
            let [block, block_size, thread] = ["ctaid", "ntid", "tid"].map(|name| e.read_register(name, axis));
            let block_start = e.binary("muli", block, block_size);
            e.binary("addi", block_start, thread)
        });
        let [block_count, block_size] = ["nctaid", "ntid"].map(|name| e.read_register(name, "y"));
        let (row_stride, is_inside) = (e.binary("muli", block_count, block_size), e.compare("ult", column, columns));
        let ([header, body, exit], carried) = {
            let (header, carried) = e.add_block(&[I64]);
            ([header, e.add_block(&[]).0, e.add_block(&[]).0], carried)
        };
        let row = e.select(is_inside, first_row, rows);
        e.jump(header, &[row]);
        e.body.insertion_block = header;
        let has_row = e.compare("ult", carried[0], rows);
        e.branch_to(has_row, body, exit);
        e.body.insertion_block = body;
        if let Some(yielded) =
            e.emit_region_once(region, &[&e.words(op.operands[0])[..], &[carried[0], column]].concat())
        {
            let (has_failed, one) = (e.binary_with("xori", yielded[0], 1), e.index(1));
            e.emit_if(has_failed, |e| e.store(flag, 0, one, Memory::Unknown));
        }
        let next_row = e.binary("addi", carried[0], row_stride);
        e.jump(header, &[next_row]);
        e.body.insertion_block = exit;
        e.return_scalars(&[]);
    });
    e.bind(&captured, &outer_words);
    let name_symbol = format!("{name}.name");
    e.global(PTX_SYMBOL, 0, None);
    e.global(&name_symbol, name.len() + 1, Some(format!("{name}\0").as_bytes()));
    let call = [e.address(PTX_SYMBOL), e.address(&name_symbol), e.store_to_stack(&arguments), e.index(arguments.len())];
    e.runtime("terrace_gpu_launch", &call, &[]);
    e.words(op.operands[0])
}

impl Emitter<'_> {
    /// The stride of a list's items and then, if those are lists, the stride of theirs, or else 0.
    fn describe_items(&mut self, list: Type) -> [Word; 2] {
        let item = item_of(list);
        [Some(item), item.item()].map(|ty| self.index(ty.map_or(0, |ty| self.layouts.element(ty).size as usize)))
    }

    fn read_register(&mut self, name: &str, axis: &str) -> Word {
        let value = self.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.{axis}"), Scalar::Int(32));
        self.convert(value, I64)
    }

    /// A pointer stays one, so that LLVM knows it to be in global memory.
    fn split_into_words(&mut self, word: Word) -> Vec<Word> {
        match word.ty {
            POINTER => vec![word],
            Scalar::Int(128) => [word, self.binary_with("shrui", word, 64)].map(|half| self.convert(half, I64)).into(),
            _ => vec![self.convert(word, I64)],
        }
    }

    /// Undoes [`split_into_words`](Self::split_into_words) for the first of `words`, and removes them.
    fn join_words(&mut self, words: &mut &[Word], ty: Scalar) -> Word {
        let mut take = |e: &mut Self| e.convert(*words.split_off_first().expect("each scalar has its words"), ty);
        let low = take(self);
        if ty != Scalar::Int(128) {
            return low;
        }
        let high = take(self);
        let high = self.binary_with("shli", high, 64);
        self.binary("ori", low, high)
    }
}
