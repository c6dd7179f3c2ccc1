//! The loops that cover a kernel's rows and columns with tiles, and run what is left as scalar iterations.

use super::plan::is_lightweight;
use super::tile::{Environment, Position, Tile, ValueMap, build_fallible};
use crate::edit::{break_to, build_loop, copy_block, count_to};
use crate::loops::destination::Destination;
use crate::loops::remove_refcount_ops;
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, array, flow, num};
use terrace_dialects::{Block, Builder, Op, Type, Value};

struct Tiling<'a> {
    environment: &'a Environment<'a>,
    /// The same with tiles of one vector, if those cover what the others leave.
    remainder: Option<Environment<'a>>,
    destination: &'a Destination,
    /// What the tiles use for the values that the kernel's region does not define.
    captures: ValueMap,
}

pub fn build_loops(b: &mut Builder, environment: &Environment, destination: &Destination, has_poison: bool) {
    let (body, mut captures) = (&environment.plan.body, ValueMap::default());
    // A tile may test a number that no iteration would have used.
    for value in body.collect_free_values().into_iter().filter(|_| has_poison) {
        if b.ty(value).bit_width().is_some() {
            captures.insert(value, vec![vec![b.infer(Op::new(&num::FREEZE, [value]))]]);
        }
    }
    captures.extend(body.params.get(3).map(|&list| (list, vec![vec![destination.list]])));
    let narrow_plan =
        environment.plan.has_remainder_tiles(&b.locals).then(|| environment.plan.with_one_vector(&b.locals));
    let remainder = narrow_plan.as_ref().map(|plan| Environment { plan, ..*environment });
    let tiling = Tiling { environment, remainder, destination, captures };
    if environment.plan.rows > 1 {
        tiling.build_strips(b);
    } else {
        count_to(b, destination.rows, Vec::new(), |b, row, _| {
            tiling.build_row(b, row);
            Vec::new()
        });
    }
}

impl Tiling<'_> {
    /// Tiles one row. Scalar ranges and runs of tiles alternate, so that each has one copy in the code.
    fn build_row(&self, b: &mut Builder, row: Value) {
        let (plan, columns) = (self.environment.plan, self.destination.columns);
        let (width, margin) = (plan.width() as u128, plan.estimate_margin(&b.locals));
        let (zero, margin_width, row_start) =
            (b.constant(0, Type::I64), b.constant(margin, Type::I64), self.destination.build_row_start(b, row));
        let min_width = self.remainder.as_ref().map_or(width, |it| it.plan.width() as u128);
        // The margins run as scalars, so that a tile which speculates on boundaries meets none.
        let has_margins = b.compare_with("uge", columns, min_width + 2 * margin);
        let left = if margin == 0 { zero } else { b.select(has_margins, margin_width, zero) };
        let right = b.binary(&arith::SUBI, columns, left);
        let (is_narrow, tiled_count) = (b.compare_with("ult", columns, min_width), b.binary(&arith::SUBI, right, left));
        let last_column = b.binary_with(&arith::SUBI, right, width);
        // The last tile overlaps the one before, unless an iteration must not run twice.
        let (end, skew) = if plan.reads_old_item {
            let remainder = b.binary_with(&arith::REMUI, tiled_count, width);
            (b.binary(&arith::SUBI, right, remainder), None)
        } else {
            let has_tile = self.remainder.is_some().then(|| b.compare_with("uge", tiled_count, width));
            let end = has_tile.map_or(right, |has_tile| b.select(has_tile, right, left));
            (end, Some(self.build_skew(b, row_start, left)))
        };
        let stop = b.binary(&arith::ADDI, end, skew.unwrap_or(zero));
        let first_end = b.select(is_narrow, columns, left);
        // Carried: the next scalar range, the counter of the tile after it, and whether that range ends the row.
        build_loop(b, &[zero, first_end, left, is_narrow], &[], |b, segments, state| {
            let &[from, until, counter, is_last] = state else { unreachable!("four values are carried") };
            self.build_scalar_range(b, row, row_start, [from, until]);
            b.when(is_last, true, |b| b.push(break_to(segments, [])));
            build_loop(b, &[counter], &[Type::I64, Type::I64, Type::I64, Type::I1], |b, tiles, state| {
                let (counter, is_done) = (state[0], b.compare("uge", state[0], stop));
                b.when(is_done, true, |b| {
                    let from = self.build_remainder_tiles(b, row, row_start, [end, right]);
                    b.push(break_to(tiles, [from, columns, counter, is_done]));
                });
                let column = skew.map_or(counter, |skew| {
                    let column = b.binary(&arith::SUBI, counter, skew);
                    let column = b.binary(&arith::MAXSI, column, left);
                    b.binary(&arith::MINUI, column, last_column)
                });
                let next_counter = b.binary_with(&arith::ADDI, counter, width);
                let position = Position { rows: vec![row], row_starts: vec![row_start], column, overlap: None };
                let is_stored = build_fallible(b, |b, fallback| {
                    Tile::new(b, self.environment, self.captures.clone(), FxHashMap::default(), fallback)
                        .build(&position);
                });
                b.when(is_stored, false, |b| {
                    let until = b.binary_with(&arith::ADDI, column, width);
                    b.push(break_to(tiles, [column, until, next_counter, is_done]));
                });
                vec![next_counter]
            })
        });
    }

    /// Covers the columns `from..until` with tiles of one vector. Returns the first column that has still not run.
    fn build_remainder_tiles(
        &self,
        b: &mut Builder,
        row: Value,
        row_start: (Value, Value),
        [from, until]: [Value; 2],
    ) -> Value {
        let Some(environment) = &self.remainder else { return from };
        let width = environment.plan.width() as u128;
        build_loop(b, &[from], &[Type::I64], |b, tiles, state| {
            let (is_done, last_column) = (b.compare("uge", state[0], until), b.binary_with(&arith::SUBI, until, width));
            b.when(is_done, true, |b| b.push(break_to(tiles, [state[0]])));
            let column = b.binary(&arith::MINUI, state[0], last_column);
            let overlap = environment.plan.reads_old_item.then(|| b.binary(&arith::SUBI, state[0], column));
            let position = Position { rows: vec![row], row_starts: vec![row_start], column, overlap };
            let is_stored = build_fallible(b, |b, fallback| {
                Tile::new(b, environment, self.captures.clone(), FxHashMap::default(), fallback).build(&position);
            });
            b.when(is_stored, false, |b| b.push(break_to(tiles, [state[0]])));
            vec![b.binary_with(&arith::ADDI, column, width)]
        })[0]
    }

    /// How many columns to move each tile but the first back by, so that its stores do not straddle cache lines.
    fn build_skew(&self, b: &mut Builder, (list, row_start): (Value, Value), left: Value) -> Value {
        /// A skew can cost a row one more tile.
        const MIN_SKEWED_TILES: u128 = 32;
        if !is_lightweight(&self.environment.plan.body) {
            return b.constant(0, Type::I64);
        }
        let index = b.binary(&arith::ADDI, row_start, left);
        let misalignment = b.infer(Op::new(&array::MISALIGNMENT, [list, index]));
        let skew = b.binary_with(&arith::REMUI, misalignment, self.environment.plan.lanes as u128);
        let min_columns = MIN_SKEWED_TILES * self.environment.plan.width() as u128;
        let (is_long, zero) = (b.compare_with("uge", self.destination.columns, min_columns), b.constant(0, Type::I64));
        b.select(is_long, skew, zero)
    }

    /// Tiles several rows at once, a strip of columns at a time. If any tile fails, every iteration runs again as a scalar.
    fn build_strips(&self, b: &mut Builder) {
        let (plan, &Destination { rows, columns, .. }) = (self.environment.plan, self.destination);
        let is_tiled = build_fallible(b, |b, fallback| {
            let (is_wide, has_rows) =
                (b.compare_with("uge", columns, plan.width() as u128), b.compare_with("ne", rows, 0));
            let fits = b.binary(&arith::ANDI, is_wide, has_rows);
            let fits = self.destination.require_disjoint_rows(b, fits);
            b.when(fits, false, |b| b.push(break_to(fallback, [])));
            if plan.reads_old_item {
                return self.build_exact_strips(b);
            }
            build_overlapping_loop(b, columns, plan.width(), |b, column| {
                let last_column = b.binary_with(&arith::SUBI, columns, plan.width() as u128);
                let (column, zero) = (b.binary(&arith::MINUI, column, last_column), b.constant(0, Type::I64));
                let first = Position { rows: vec![zero; plan.rows], row_starts: Vec::new(), column, overlap: None };
                let mut packer = Tile::new(b, self.environment, self.captures.clone(), FxHashMap::default(), fallback);
                packer.build_panels(&first, &mut |packer| {
                    let (panels, fallback) = (packer.panels.clone(), packer.fallback);
                    build_overlapping_loop(packer.b, rows, plan.rows, |b, top| {
                        let position = self.locate_tile(b, top, column);
                        Tile::new(b, self.environment, self.captures.clone(), panels, fallback).build(&position);
                    });
                });
            });
        });
        b.when(is_tiled, false, |b| {
            let zero = b.constant(0, Type::I64);
            self.build_scalar_rectangle(b, [zero, rows], [zero, columns]);
        });
    }

    /// Strips that run each iteration once, for a kernel that cannot crash. What no tile stores runs as scalars.
    fn build_exact_strips(&self, b: &mut Builder) {
        let (plan, &Destination { rows, columns, .. }) = (self.environment.plan, self.destination);
        build_overlapping_loop(b, columns, plan.width(), |b, column| {
            let right = b.binary_with(&arith::ADDI, column, plan.width() as u128);
            build_overlapping_loop(b, rows, plan.rows, |b, top| {
                let is_stored = build_fallible(b, |b, fallback| {
                    let (fits, position) = (b.compare("ule", right, columns), self.locate_tile(b, top, column));
                    b.when(fits, false, |b| b.push(break_to(fallback, [])));
                    Tile::new(b, self.environment, self.captures.clone(), FxHashMap::default(), fallback)
                        .build(&position);
                });
                b.when(is_stored, false, |b| {
                    let bottom = b.binary_with(&arith::ADDI, top, plan.rows as u128);
                    let [bottom, right] =
                        [(bottom, rows), (right, columns)].map(|(end, limit)| b.binary(&arith::MINUI, end, limit));
                    self.build_scalar_rectangle(b, [top, bottom], [column, right]);
                });
            });
        });
    }

    fn build_scalar_rectangle(&self, b: &mut Builder, [top, bottom]: [Value; 2], columns: [Value; 2]) {
        let row_count = b.binary(&arith::SUBI, bottom, top);
        count_to(b, row_count, Vec::new(), |b, offset, _| {
            let row = b.binary(&arith::ADDI, top, offset);
            let row_start = self.destination.build_row_start(b, row);
            self.build_scalar_range(b, row, row_start, columns);
            Vec::new()
        });
    }

    /// A tile that reaches past the last row computes that row again.
    fn locate_tile(&self, b: &mut Builder, top: Value, column: Value) -> Position {
        let last_row = b.binary_with(&arith::SUBI, self.destination.rows, 1);
        let clamp_row = |offset| {
            let row = b.binary_with(&arith::ADDI, top, offset as u128);
            b.binary(&arith::MINUI, row, last_row)
        };
        let rows: Vec<_> = (0..self.environment.plan.rows).map(clamp_row).collect();
        let row_starts = rows.iter().map(|&row| self.destination.build_row_start(b, row)).collect();
        Position { rows, row_starts, column, overlap: None }
    }

    /// Runs the kernel's own region for the columns `from..until` of one row.
    fn build_scalar_range(
        &self,
        b: &mut Builder,
        row: Value,
        (list, row_start): (Value, Value),
        [from, until]: [Value; 2],
    ) {
        let (region, count) = (&self.environment.kernel.regions[0], b.binary(&arith::SUBI, until, from));
        let build_iteration = |b: &mut Builder, offset, _| {
            let column = b.binary(&arith::ADDI, from, offset);
            let (index, mut arguments) = (b.binary(&arith::ADDI, row_start, column), vec![row, column]);
            if region.params.len() > 2 {
                arguments.extend([b.infer(Op::new(&array::LOAD, [list, index])), list]);
            }
            let mut body = Block { params: Vec::new(), ops: region.ops.clone() };
            remove_refcount_ops(&mut body);
            let mut renamed = region.params.iter().copied().zip(arguments).collect();
            let mut body = copy_block(&body, None, &mut b.locals, &mut renamed);
            let loc = b.loc;
            b.rewrite(&mut body, &mut |b, op| push_with_ordered_reads(b, op, list));
            b.loc = loc;
            let item = body.ops.pop_if(|end| end.is(&flow::YIELD)).expect("a planned region yields").operands[0];
            b.ops().append(&mut body.ops);
            b.push(Op::new(&array::STORE, [list, index, item]));
            Vec::new()
        };
        // The loop is cold, so LLVM does not unroll or vectorize it again.
        let is_empty = b.compare_with("eq", count, 0);
        let is_empty = b.infer(Op::new(&array::LIKELY, [is_empty]));
        b.when(is_empty, false, |b| drop(count_to(b, count, Vec::new(), build_iteration)));
    }
}

/// Adds `op`. A read of `output` becomes an `array.load`, since that list changes in place.
fn push_with_ordered_reads(b: &mut Builder, mut op: Op, output: Value) {
    if op.is_list_read() && op.operands[0] == output {
        if op.def.effects.may_trap() {
            b.infer(Op::new(op.def, op.operands.clone()));
        }
        op.def = &array::LOAD;
    }
    b.push(op);
}

/// Runs `build_body` with each multiple of `step` that is below `limit`.
fn build_overlapping_loop(b: &mut Builder, limit: Value, step: usize, build_body: impl FnOnce(&mut Builder, Value)) {
    let rounded = b.binary_with(&arith::ADDI, limit, step as u128 - 1);
    let count = b.binary_with(&arith::DIVUI, rounded, step as u128);
    count_to(b, count, Vec::new(), |b, index, _| {
        let first = b.binary_with(&arith::MULI, index, step as u128);
        build_body(b, first);
        Vec::new()
    });
}
