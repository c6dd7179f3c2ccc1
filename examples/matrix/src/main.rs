//! A matrix dialect. `tile-matrices` turns products into blocks of `matrix.generate`, and `lower-matrices` turns what is
//! left into loops over lists.

use terrace::dialects::Parameter::{self, Int};
use terrace::dialects::interpret::{EvalContext, Iteration, Outcome, RuntimeValue, Semantics};
use terrace::dialects::ops::{arith, list};
use terrace::dialects::{AttributeDef, AttributeTarget, Builder, Control, Diagnostic, Module, Op, OpDef, Shape, Stage};
use terrace::dialects::{Type, TypeDef, Value};
use terrace::lowering::edit::{count_to, inline_block};
use terrace::lowering::{Context, Conversion, Level, OriginalTypes, Pass, Toolkit, Transform};
use terrace::runtime::Trap;

static DENSE: TypeDef =
    TypeDef::new("matrix.dense", "A matrix of numbers. It is interpreted as a list in row-major order.")
        .syntax("{int}x{int}x{type}")
        .check(|parameters| match parameters {
            [Int(1..=4096), Int(1..=4096), Parameter::Type(element)] if element.bit_width() == Some(64) => Ok(()),
            _ => Err("expected 1 to 4096 rows and columns of i64 or f64".into()),
        });

static TILE: AttributeDef =
    AttributeDef::new("matrix.tile", AttributeTarget::Op, "How many terms a product sums in each sweep.")
        .syntax("{int}")
        .check(|size| if matches!(size, [Int(1..)]) { Ok(()) } else { Err("the tile size must be positive".into()) });

/// The row count, the column count and the element type.
fn get_shape(ty: Type) -> Result<(i64, i64, Type), String> {
    match DENSE.get_parameters(ty) {
        Some(&[Int(rows), Int(columns), Parameter::Type(element)]) => Ok((rows, columns, element)),
        _ => Err(format!("expected a matrix, found {ty}")),
    }
}

static GENERATE: OpDef = OpDef::new("matrix.generate", "The matrix of what the region yields for each row and column.")
    .syntax("{region} : type")
    .results(&[Shape::Any])
    .control(Control::Iterate)
    .stages(Stage::Hl, Stage::Hl)
    .pure()
    .check(|c| c.region(&[Type::I64; 2], &[get_shape(c.result())?.2]))
    .semantics(Semantics::Iterate(interpret_generate));

static GET: OpDef = OpDef::new("matrix.get", "The element at a row-major index. Crashes if that is out of bounds.")
    .syntax("%matrix[%index] : type")
    .operands(&[Shape::Any.read(), Shape::INDEX.read()])
    .results(&[Shape::NumberT])
    .stages(Stage::Hl, Stage::Hl)
    .may_crash()
    .trap(Trap::OutOfBounds)
    .check(|c| c.types("the result", &c.op.results, &[get_shape(c.operand(0))?.2]))
    .computes(|s| s.give(s.heap.item(s.view(0)?, s.index(1)?)?));

static MULTIPLY: OpDef = OpDef::new("matrix.multiply", "The product of two matrices.")
    .syntax("%left, %right : type")
    .operands(&[Shape::Any.read(), Shape::Any.read()])
    .results(&[Shape::Any])
    .stages(Stage::Hl, Stage::Hl)
    .pure()
    .check(|c| {
        let ((rows, columns, element), (_, depth, _)) = (get_shape(c.result())?, get_shape(c.operand(0))?);
        let matrix = |rows, columns| DENSE.instantiate([Int(rows), Int(columns), Parameter::Type(element)]);
        c.types("operands", &c.op.operands, &[matrix(rows, depth), matrix(depth, columns)])
    })
    .computes(interpret_multiply);

fn interpret_generate(s: &mut EvalContext) -> Outcome<Iteration> {
    let ((rows, columns, element), mut elements) = (get_shape(s.result_type()).unwrap(), Vec::new());
    Ok(Box::new(move |heap, passed| {
        elements.extend(passed.pop());
        let index = elements.len() as i64;
        if index == rows * columns {
            passed.push(heap.new_list(element, std::mem::take(&mut elements))?.into());
            return Ok(false);
        }
        passed.extend([index / columns, index % columns].map(|it| RuntimeValue::index(it as usize)));
        Ok(true)
    }))
}

fn interpret_multiply(s: &mut EvalContext) -> Outcome {
    let ((rows, columns, ty), depth) = (get_shape(s.result_type()).unwrap(), get_shape(s.operand_type(0)).unwrap().1);
    let load = |operand, index: i64| s.heap.bits(&s.heap.item(s.view(operand)?, index as usize)?);
    let compute_element = |index: i64| {
        let sum = (0..depth).try_fold(0u128, |sum, k| {
            let (a, b) = (load(0, index / columns * depth + k)?, load(1, k * columns + index % columns)?);
            let float_sum = || ty.round_to_bits(ty.float(sum) + ty.float(a) * ty.float(b));
            Ok(if ty.is_float() { float_sum() } else { ty.truncate(sum + a * b) })
        });
        sum.map(RuntimeValue::from)
    };
    let elements = (0..rows * columns).map(compute_element).collect::<Outcome<_>>()?;
    s.heap.new_list(ty, elements).and_then(|product| s.give(product))
}

fn build_generate(b: &mut Builder, ty: Type, build_element: impl FnOnce(&mut Builder, Value, Value) -> Value) -> Value {
    let [row, column] = [Type::I64; 2].map(|ty| b.locals.value(ty));
    let mut region = b.yielding_block(|b| vec![build_element(b, row, column)]);
    region.params = vec![row, column];
    b.value(Op::new(&GENERATE, []).with_regions([region]), ty)
}

fn build_get(b: &mut Builder, matrix: Value, row: Value, column: Value) -> Value {
    let (_, columns, element) = get_shape(b.ty(matrix)).unwrap();
    let row_start = b.binary_with(&arith::MULI, row, columns as u128);
    let index = b.binary(&arith::ADDI, row_start, column);
    b.value(Op::new(&GET, [matrix, index]), element)
}

/// Each sweep adds one tile of terms to every element, in their original order.
fn tile_multiply(b: &mut Builder, op: Op, types: &OriginalTypes) -> Result<Vec<Value>, String> {
    let (ty, (_, depth, element)) = (types.results[0], get_shape(types.operands[0])?);
    let tile_size = if let Some(&[Int(size)]) = op.dictionary.get(&TILE) { size.min(depth) } else { depth } as u128;
    let [add, multiply] = if element.is_float() { [&arith::ADDF, &arith::MULF] } else { [&arith::ADDI, &arith::MULI] };
    let zeros = build_generate(b, ty, |b, _, _| b.constant(0, element));
    let [depth, tile_count] = [depth as u128, (depth as u128).div_ceil(tile_size)].map(|it| b.constant(it, Type::I64));
    Ok(count_to(b, tile_count, vec![zeros], |b, tile, sums| {
        let start = b.binary_with(&arith::MULI, tile, tile_size);
        let remaining_count = b.binary(&arith::SUBI, depth, start);
        let term_count = b.binary_with(&arith::MINUI, remaining_count, tile_size);
        vec![build_generate(b, ty, |b, row, column| {
            let earlier_sum = build_get(b, sums[0], row, column);
            count_to(b, term_count, vec![earlier_sum], |b, offset, sum| {
                let k = b.binary(&arith::ADDI, start, offset);
                let factors = [build_get(b, op.operands[0], row, k), build_get(b, op.operands[1], k, column)];
                let term = b.infer(Op::new(multiply, factors));
                vec![b.binary(add, sum[0], term)]
            })[0]
        })]
    }))
}

fn lower_generate(b: &mut Builder, op: Op, types: &OriginalTypes) -> Result<Vec<Value>, String> {
    let (rows, columns, element) = get_shape(types.results[0])?;
    let [rows, columns, size] = [rows, columns, rows * columns].map(|count| b.constant(count as u128, Type::I64));
    let empty = b.value(Op::new(&list::WITH_CAPACITY, [size]), Type::list(element));
    Ok(count_to(b, rows, vec![empty], |b, row, elements| {
        count_to(b, columns, elements, |b, column, elements| {
            let element = inline_block(b, &op.regions[0], &[row, column], &[element])[0];
            vec![b.binary(&list::APPEND, elements[0], element)]
        })
    }))
}

const TILING: Conversion =
    Conversion { is_legal: |op| !op.is(&MULTIPLY), convert_type: |ty| ty, patterns: &[(&MULTIPLY, tile_multiply)] };

const LOWERING: Conversion = Conversion {
    is_legal: |op| op.def.dialect() != "matrix",
    convert_type: |ty| DENSE.get_parameters(ty).map_or(ty, |_| Type::list(ty.children()[0])),
    patterns: &[(&GENERATE, lower_generate), (&GET, |b, op, _| Ok(vec![b.infer(Op::new(&list::GET, op.operands))]))],
};

/// Computes `x + y` as the product of `[x, y]` and a column of ones, so that generated programs have matrices.
fn insert_products(module: &mut Module, _: &mut Context) -> Result<(), Diagnostic> {
    let matrix = |rows, columns| DENSE.instantiate([Int(rows), Int(columns), Parameter::Type(Type::I64)]);
    for func in module.funcs.values_mut() {
        func.rewrite(|b, op| {
            if !op.is(&arith::ADDI) || b.ty(op.result()) != Type::I64 {
                return b.push(op);
            }
            let terms = build_generate(b, matrix(1, 2), |b, _, column| {
                let is_first = b.compare_with("eq", column, 0);
                b.select(is_first, op.operands[0], op.operands[1])
            });
            let ones = build_generate(b, matrix(2, 1), |b, _, _| b.constant(1, Type::I64));
            let mut product = Op::new(&MULTIPLY, [terms, ones]);
            product.dictionary.insert(&TILE, [Int(1)]);
            let operands = [b.value(product, matrix(1, 1)), b.constant(0, Type::I64)];
            b.push(Op::new(&GET, operands).with_results(op.results));
        });
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    let mut toolkit = Toolkit::default();
    toolkit.ops.add_type(&DENSE);
    toolkit.ops.add_attribute(&TILE);
    [&GENERATE, &GET, &MULTIPLY].into_iter().for_each(|def| toolkit.ops.add(def));
    for pass in [
        Pass::optional("insert-products", Level::Flow, "Adds matrices, for fuzzing.", insert_products).on_request(),
        Pass::required("tile-matrices", Level::Flow, "Tiles products.", Transform::Ir(|it, _| TILING.apply(it))),
        Pass::required("lower-matrices", Level::Flow, "Lowers to lists.", Transform::Ir(|it, _| LOWERING.apply(it))),
    ] {
        toolkit.add_pass_before("compile-matches", pass);
    }
    terrace::main(toolkit)
}
