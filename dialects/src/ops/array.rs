//! Loops whose iterations are independent, and the ops that such loops are lowered to.
//!
//! The region of a *kernel* gets a row and a column, both counted from 0, and yields an item that holds no references.
//! It runs row by row. `parallelize-loops` and `vectorize-loops` lower a kernel to an *uncounted* region, in which
//! nothing allocates or changes a reference count, and in which one list is written in place.

use super::list::item_type;
use crate::interpret::{EvalContext, Heap, Iteration, Outcome, RuntimeValue, Semantics, Stop, View};
use crate::{Control, Effects, OpDef, Shape, Stage, Traits, Type, VerifyContext, VerifyResult};

const fn on_lists(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).stages(Stage::Rc, Stage::Rc).traits(Traits::EXACT_OWNERSHIP)
}

const fn kernel(name: &'static str, summary: &'static str) -> OpDef {
    on_lists(name, summary)
        .syntax("%list, %rows, %columns -> types {region}")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .results(&[Shape::ListOfT])
        .control(Control::Iterate)
        .effects(Effects::WRITES.union(Effects::ALLOCATES))
        .traits(Traits::FRESH_RESULT)
}

const fn updating_kernel(name: &'static str, summary: &'static str) -> OpDef {
    kernel(name, summary)
        .operands(operands![consume ListOfT, read INDEX, read INDEX, read INDEX, read INDEX])
        .effects(Effects::WRITES)
}

dialect! {
    APPEND = kernel("array.append", "Pushes each item to a unique list that has room reserved for them all.")
        .check(|c| check_kernel(c, item_type(c.result()), &[]))
        .semantics(Semantics::Iterate(|s| run_kernel(s, |_, _, _, _| Ok(None), |heap, list, _, _, item| heap.push(list, item))));

    APPEND_ROWS = kernel("array.append_rows", "Pushes each row, as a new list, to a unique list that has room for them.")
        .check(|c| check_kernel(c, row_item_type(c)?, &[]))
        .semantics(Semantics::Iterate(append_rows));

    UPDATE = updating_kernel(
        "array.update",
        "Replaces the items at `start + row * pitch + column`, which are in bounds, of a unique list. \
         The region also gets the old item and, if it has a borrowed fourth parameter, the list as it is so far.",
    )
        .syntax("%list[%start, %pitch], %rows, %columns -> types {region}")
        .check(|c| {
            let has_list = c.op.regions[0].params.get(3).is_some_and(|&list| c.func.locals.is_borrowed(list));
            let item = item_type(c.result());
            check_kernel(c, item, &[item, c.result()][..1 + usize::from(has_list)])
        })
        .semantics(Semantics::Iterate(|s| {
            let (start, pitch) = (s.index(1)?, s.index(2)?);
            let index = move |row: usize, column| start.wrapping_add(row.wrapping_mul(pitch)).wrapping_add(column);
            run_kernel(
                s,
                move |heap, list, row, column| heap.item(list, index(row, column)).map(Some),
                move |heap, list, row, column, item| heap.write_item(&list, index(row, column), item).map(|()| list),
            )
        }));

    UPDATE_ROWS = updating_kernel(
        "array.update_rows",
        "Replaces item `left + column` of list `top + row`, which are in bounds, in a table whose lists are unique.",
    )
        .syntax("%table[%top, %left], %rows, %columns -> types {region}")
        .check(|c| check_kernel(c, row_item_type(c)?, &[]))
        .semantics(Semantics::Iterate(|s| {
            let (top, left) = (s.index(1)?, s.index(2)?);
            run_kernel(s, |_, _, _, _| Ok(None), move |heap, table, row, column, item| {
                let list = heap.item(&table, top.wrapping_add(row))?;
                heap.write_item(&heap.view(&list)?.clone(), left.wrapping_add(column), item).map(|()| table)
            })
        }));

    AHEAD = on_lists(
        "array.ahead",
        "The item in row 0 and this column. It stands in a loop that asks for the columns in turn, from 0, \
         so the items of later columns may be computed early.",
    )
        .syntax("%column, %columns -> types {region}")
        .operands(operands![read INDEX, read INDEX])
        .results(&[Shape::Any])
        .control(Control::Iterate)
        .check(|c| check_kernel(c, c.result(), &[]))
        .semantics(Semantics::Iterate(|s| {
            let column = s.index(0)?;
            Ok(Box::new(move |_, passed| {
                let is_first = passed.is_empty();
                passed.extend([0, column].into_iter().filter(|_| is_first).map(RuntimeValue::index));
                Ok(is_first)
            }))
        }));

    IN_PLACE = updating_kernel("array.in_place", "Runs its uncounted region once, which may write the unique list.")
        .syntax("%list -> types {region}")
        .operands(operands![consume ListOfT])
        .traits(Traits::UNCOUNTED_REGION)
        .check(|c| check_uncounted_region(c, &[]))
        .semantics(Semantics::Iterate(|s| run_chunks(s, vec![Vec::new()], |_| ())));

    WIDE = updating_kernel(
        "array.wide",
        "`array.in_place`, compiled for wider vectors than the target has. It may run only if `array.has_wide_vectors`.",
    )
        .syntax("%list -> types {region}")
        .operands(operands![consume ListOfT])
        .traits(Traits::UNCOUNTED_REGION)
        .check(|c| check_uncounted_region(c, &[]))
        .semantics(Semantics::Iterate(|s| run_chunks(s, vec![Vec::new()], |_| ())));

    HAS_WIDE_VECTORS = on_lists("array.has_wide_vectors", "Whether the processor can run `array.wide`, as the interpreter can.")
        .syntax("")
        .results(&[Shape::BOOL])
        .effects(Effects::READS)
        .computes(|s| s.give(RuntimeValue::bool(true)));

    PARALLEL = updating_kernel(
        "array.parallel",
        "`array.in_place` for each of some rectangles that cover the rows and columns, in any order and on any thread. \
         The region gets the top, bottom, left and right of one. They are cut after every `height` rows or, if that \
         is 1, every `width` columns, and only if the condition is true. The first to crash in row order ends the program.",
    )
        .syntax("%list, %rows, %columns by %height, %width if %condition -> types {region}")
        .operands(operands![consume ListOfT, read INDEX, read INDEX, read INDEX, read INDEX, read BOOL])
        .traits(Traits::UNCOUNTED_REGION.union(Traits::PARALLEL_REGION))
        .check(|c| check_uncounted_region(c, &[Type::I64; 4]))
        .semantics(Semantics::Iterate(run_parallel));

    LOAD = on_lists("array.load", "The item at an index, which is in bounds, of a list that is being written in place.")
        .syntax("%list[%index] : type")
        .operands(operands![read ListOfT, read INDEX])
        .results(&[Shape::T])
        .effects(Effects::READS)
        .partial()
        .check(check_trivial_items)
        .computes(|s| s.give(load_item(s, s.index(1)?)?));

    STORE = on_lists("array.store", "Overwrites the item at an index, which is in bounds, of such a list.")
        .syntax("%list[%index], %item")
        .operands(operands![read ListOfT, read INDEX, read T])
        .effects(Effects::WRITES)
        .partial()
        .check(check_trivial_items)
        .computes(|s| store_item(s, s.index(1)?, s.operand(2).clone()));

    GROW = on_lists("array.grow", "Adds this many undefined items to a unique list that has room reserved for them.")
        .syntax("%list, %count : type")
        .operands(operands![consume ListOfT, read INDEX])
        .results(&[Shape::ListOfT])
        .pure()
        .partial()
        .traits(Traits::FRESH_RESULT)
        .check(check_trivial_items)
        .computes(|s| {
            let (count, undefined) = (s.index(1)?, RuntimeValue::Undefined(s.op.loc));
            s.heap.spend(count)?;
            s.update(|heap, list| (0..count).try_fold(list, |list, _| heap.push(list, undefined.clone())))
        });

    SCRATCH = on_lists(
        "array.scratch",
        "A list of this many undefined items that may be written in place. It is not counted, and any thread may make one.",
    )
        .syntax("%length : type")
        .operands(operands![read INDEX])
        .results(&[Shape::ListOfT])
        .effects(Effects::WRITES)
        .check(|c| check_trivial_item(c, item_type(c.result())))
        .computes(|s| s.heap.allocate_scratch(item_type(s.result_type()), s.index(0)?).and_then(|list| s.give(list)));

    FREE_SCRATCH = on_lists("array.free_scratch", "Frees a list that `array.scratch` made.")
        .syntax("%list")
        .operands(operands![consume ListOfT])
        .effects(Effects::WRITES)
        .computes(|s| s.take_view(0).and_then(|list| s.heap.free_scratch(&list)));

    MISALIGNMENT = on_lists(
        "array.misalignment",
        "A number below 64. It is a hint: how many items lie between an aligned address and the item at this index.",
    )
        .syntax("%list[%index]")
        .operands(operands![read ListOfT, read INDEX])
        .results(&[Shape::INDEX])
        .effects(Effects::READS)
        .computes(|s| s.give(RuntimeValue::index(s.heap.buffer_offset(s.view(0)?).wrapping_add(s.index(1)?).wrapping_add(1) % 64)));

    LIKELY = OpDef::new("array.likely", "Its operand, which is seldom false. What runs if it is need not be fast.")
        .syntax("%condition")
        .operands(operands![read BOOL])
        .results(&[Shape::BOOL])
        .effects(Effects::NONE)
        .computes(|s| s.give(s.bits(0)?));

    HAS_ROOM = on_lists("array.has_room", "Whether the list is unique, and has room to push an item. It may always be false.")
        .syntax("%list")
        .operands(operands![read ListOfT])
        .results(&[Shape::BOOL])
        .effects(Effects::READS)
        .check(check_trivial_items)
        .computes(|s| has_room(s).and_then(|has_room| s.give(RuntimeValue::bool(has_room))));

    PUSH_IF = on_lists("array.push_if", "`rc.push` if the condition is true, with no branch. The list has room either way.")
        .syntax("%list, %item, %condition : type")
        .operands(operands![consume ListOfT, read T, read BOOL])
        .results(&[Shape::ListOfT])
        .pure()
        .partial()
        .traits(Traits::FRESH_RESULT)
        .check(check_trivial_items)
        .computes(|s| {
            if !has_room(s)? {
                return Err(s.heap.invalid("`array.push_if` needs a unique list that has room"));
            }
            let item = (s.bits(2)? == 1).then(|| s.operand(1).clone());
            s.update(|heap, list| {
                let list = heap.make_room(list, 1)?;
                item.into_iter().try_fold(list, |list, item| heap.push(list, item))
            })
        });

    IS_UNIQUE = on_lists("array.is_unique", "Whether nothing else refers to the list's buffer.")
        .syntax("%list")
        .operands(operands![read ListOfT])
        .results(&[Shape::BOOL])
        .effects(Effects::READS)
        .computes(|s| s.give(RuntimeValue::bool(s.heap.is_unique(s.view(0)?))));
}

fn has_room(s: &EvalContext) -> Outcome<bool> {
    let list = s.view(0)?;
    Ok(s.heap.is_unique(list) && s.heap.capacity(list)? > list.len())
}

fn row_item_type(c: &VerifyContext) -> Result<Type, String> {
    Ok(item_type(c.result()).item().ok_or("expected a list of lists")?)
}

fn check_trivial_item(c: &VerifyContext, item: Type) -> VerifyResult {
    c.require(c.module.is_trivial(item), || format!("its items must be numbers, or records of them, and not {item}"))
}

fn check_trivial_items(c: &VerifyContext) -> VerifyResult {
    check_trivial_item(c, item_type(c.operand(0)))
}

fn check_kernel(c: &VerifyContext, item: Type, other_params: &[Type]) -> VerifyResult {
    let borrows = c.op.regions[0].params.iter().take(3).any(|&param| c.func.locals.is_borrowed(param));
    c.require(!borrows, || "only a list can be borrowed".into())?;
    check_trivial_item(c, item)?;
    c.region(&[&[Type::I64; 2], other_params].concat(), &[item])
}

fn check_uncounted_region(c: &VerifyContext, other_params: &[Type]) -> VerifyResult {
    c.region(&[&[c.result()], other_params].concat(), &[])
}

/// Reports an index that is out of bounds as an error in the IR, since native code does not check it.
pub(super) fn require_in_bounds<T>(s: &EvalContext, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|stop| match *stop {
        Stop::Crash { .. } => s.heap.invalid(format!("`{}` is out of bounds", s.op.def.name)),
        _ => stop,
    })
}

pub(super) fn load_item(s: &EvalContext, index: usize) -> Outcome<RuntimeValue> {
    require_in_bounds(s, s.heap.item(s.view(0)?, index))
}

pub(super) fn store_item(s: &mut EvalContext, index: usize, item: RuntimeValue) -> Outcome {
    let list = s.view(0)?.clone();
    let outcome = s.heap.write_item(&list, index, item);
    require_in_bounds(s, outcome)
}

/// The last two operands.
fn get_extent(s: &EvalContext) -> Outcome<(usize, usize)> {
    Ok((s.index(s.op.operands.len() - 2)?, s.index(s.op.operands.len() - 1)?))
}

/// Runs the region with what `read` finds at each row and column, and passes the item that it yields to `write`.
fn run_kernel(
    s: &mut EvalContext,
    read: impl Fn(&mut Heap, &View, usize, usize) -> Outcome<Option<RuntimeValue>> + 'static,
    write: impl Fn(&mut Heap, View, usize, usize, RuntimeValue) -> Outcome<View> + 'static,
) -> Outcome<Iteration> {
    let ((rows, columns), mut current) = (get_extent(s)?, Some(s.take_view(0)?));
    let (mut row, mut column, passes_list) = (0, 0, s.op.regions[0].params.len() == 4);
    Ok(Box::new(move |heap, passed| {
        let mut list = current.take().expect("the iteration has not ended");
        if let Some(item) = passed.pop() {
            list = write(heap, list, row, column, item)?;
            (row, column) = if column + 1 < columns { (row, column + 1) } else { (row + 1, 0) };
        }
        if row == rows || columns == 0 {
            passed.push(list.into());
            return Ok(false);
        }
        passed.extend([row, column].map(RuntimeValue::index).into_iter().chain(read(heap, &list, row, column)?));
        passed.extend(passes_list.then(|| list.clone().into()));
        current = Some(list);
        Ok(true)
    }))
}

/// As natively, every row is allocated before the first iteration.
fn append_rows(s: &mut EvalContext) -> Outcome<Iteration> {
    let ((rows, columns), item) = (get_extent(s)?, item_type(item_type(s.result_type())));
    let mut pending = (0..rows).map(|_| s.heap.list_with_capacity(item, columns)).collect::<Outcome<Vec<_>>>()?;
    pending.reverse();
    let mut current = Some(s.take_view(0)?);
    Ok(Box::new(move |heap, passed| {
        let mut list = current.take().expect("the iteration has not ended");
        if let Some((item, row)) = passed.pop().and_then(|item| Some((item, pending.pop()?))) {
            pending.push(heap.push(row, item)?);
        }
        while let Some(full) = pending.pop_if(|row| row.len() == columns) {
            list = heap.push(list, full.into())?;
        }
        let Some(row) = pending.last() else {
            passed.push(list.into());
            return Ok(false);
        };
        passed.extend([rows - pending.len(), row.len()].map(RuntimeValue::index));
        current = Some(list);
        Ok(true)
    }))
}

/// Runs the uncounted region once with the list and each of `chunks`, and then calls `finish`.
fn run_chunks(s: &mut EvalContext, chunks: Vec<Vec<usize>>, finish: fn(&mut Heap)) -> Outcome<Iteration> {
    let (list, mut chunks) = (s.take(0), chunks.into_iter());
    s.heap.enter_uncounted_region();
    Ok(Box::new(move |heap, passed| {
        passed.push(list.clone());
        let Some(chunk) = chunks.next() else {
            heap.exit_uncounted_region();
            finish(heap);
            return Ok(false);
        };
        passed.extend(chunk.into_iter().map(RuntimeValue::index));
        Ok(true)
    }))
}

fn run_parallel(s: &mut EvalContext) -> Outcome<Iteration> {
    /// The rows, and the columns, are each cut into at most this many ranges.
    const MAX_RANGES: usize = 3;
    let [rows, columns, height, width] = [s.index(1)?, s.index(2)?, s.index(3)?, s.index(4)?];
    if s.bits(5)? == 0 {
        return run_chunks(s, vec![vec![0, rows, 0, columns]], |_| ());
    }
    if [rows, columns, height, width].contains(&0) {
        return Err(s.heap.invalid("a parallel loop whose condition is true needs nonzero sizes"));
    }
    let cut = |length: usize, grain: usize| {
        let size = length.div_ceil(grain).div_ceil(MAX_RANGES).saturating_mul(grain);
        (0..length).step_by(size).map(move |start| [start, start.saturating_add(size).min(length)])
    };
    // Only a single row is cut into columns, so that the chunks are consecutive in row order.
    let mut chunks: Vec<Vec<usize>> = match rows {
        ..=MAX_RANGES if height == 1 => {
            (0..rows).flat_map(|row| cut(columns, width).map(move |range| [[row, row + 1], range].concat())).collect()
        }
        _ => cut(rows, height).map(|range| [range, [0, columns]].concat()).collect(),
    };
    if s.heap.begin_parallel_loop()? {
        // The rotation puts some chunks before their predecessors and some after.
        chunks.reverse();
        let shift = usize::from(chunks.len() > 2);
        chunks.rotate_right(shift);
    }
    run_chunks(s, chunks, |heap| heap.end_parallel_loop())
}
