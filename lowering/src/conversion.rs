//! Dialect conversion: rewrites every illegal op by a pattern, and every type by a type converter.
//!
//! Guarantees a valid module that has only legal ops, or an error at the op that could not be converted. Each value is
//! converted to one value.

use crate::edit::{Substitution, for_each_func};
use rustc_hash::FxHashMap;
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, OpDef, Type, Value};

/// How many times the ops that one pattern builds may need other patterns.
const MAX_PATTERN_DEPTH: usize = 64;

/// Builds the replacement of an op, and returns the values that replace its results, or why it cannot.
///
/// The op's values already have their converted types, and its regions hold only legal ops. The pattern may move or
/// [inline](crate::edit::inline_block) those regions, and may build illegal ops and types, which are converted in turn.
pub type ConversionPattern = fn(&mut Builder, Op, &OriginalTypes) -> Result<Vec<Value>, String>;

/// The types that an op had before conversion.
pub struct OriginalTypes {
    pub operands: Vec<Type>,
    pub results: Vec<Type>,
}

pub struct Conversion {
    pub is_legal: fn(&Op) -> bool,
    /// What a type becomes, once the types inside it have been converted. It must leave its own results unchanged.
    pub convert_type: fn(Type) -> Type,
    pub patterns: &'static [(&'static OpDef, ConversionPattern)],
}

impl Conversion {
    pub fn apply(&self, module: &mut Module) -> Result<(), Diagnostic> {
        let (converted_types, original_types, substitution) = Default::default();
        let mut driver = Driver { conversion: self, converted_types, original_types, substitution };
        module.types.values_mut().for_each(|definition| *definition = driver.convert_type(*definition));
        let mut outcome = Ok(());
        for_each_func(module, |func, _| {
            if outcome.is_err() {
                return;
            }
            (driver.original_types, driver.substitution) = Default::default();
            let mut b = Builder::new(std::mem::take(&mut func.locals), func.loc);
            driver.convert_new_values(&mut b);
            outcome = driver.convert_block(&mut b, &mut func.body, 0);
            driver.substitution.apply(&mut func.body);
            (func.locals, func.result) = (b.locals, driver.convert_type(func.result));
        });
        outcome.and_then(|()| terrace_dialects::verify(module))
    }
}

struct Driver<'a> {
    conversion: &'a Conversion,
    converted_types: FxHashMap<Type, Type>,
    /// By the index of each value whose type has been converted.
    original_types: Vec<Type>,
    /// It is applied last, so that an operand still has the original type of the result that it was.
    substitution: Substitution,
}

impl Driver<'_> {
    fn convert_type(&mut self, ty: Type) -> Type {
        if let Some(&converted) = self.converted_types.get(&ty) {
            return converted;
        }
        let converted = (self.conversion.convert_type)(ty.map_children(|child| self.convert_type(child)));
        self.converted_types.insert(ty, converted);
        converted
    }

    fn convert_new_values(&mut self, b: &mut Builder) {
        for value in (self.original_types.len()..b.locals.count()).map(Value::from_index) {
            self.original_types.push(b.ty(value));
            let converted = self.convert_type(b.ty(value));
            b.locals.set_type(value, converted);
        }
    }

    fn convert_block(&mut self, b: &mut Builder, block: &mut Block, depth: usize) -> Result<(), Diagnostic> {
        b.begin();
        std::mem::take(&mut block.ops).into_iter().try_for_each(|op| self.convert_op(b, op, depth))?;
        block.ops = b.end([]).ops;
        Ok(())
    }

    fn convert_op(&mut self, b: &mut Builder, mut op: Op, depth: usize) -> Result<(), Diagnostic> {
        op.regions.iter_mut().try_for_each(|region| self.convert_block(b, region, depth))?;
        if (self.conversion.is_legal)(&op) {
            b.push(op);
            return Ok(());
        }
        let (def, loc, results) = (op.def, op.loc, op.results.clone());
        let create_error = |reason: &str| Diagnostic::error(loc, format!("cannot convert `{}`: {reason}", def.name));
        let found = self.conversion.patterns.iter().find(|(root, _)| *root == def);
        let (_, pattern) = found.ok_or_else(|| create_error("it is illegal, and has no pattern"))?;
        if depth == MAX_PATTERN_DEPTH {
            return Err(create_error(&format!("it is still illegal after {depth} patterns")));
        }
        let get_originals = |values: &[Value]| values.iter().map(|value| self.original_types[value.index()]).collect();
        let original_types = OriginalTypes { operands: get_originals(&op.operands), results: get_originals(&results) };
        op.regions.iter_mut().for_each(|region| self.substitution.apply(region));
        b.loc = loc;
        b.begin();
        let replacements = pattern(b, op, &original_types).map_err(|reason| create_error(&reason))?;
        let new_ops = b.end([]).ops;
        self.convert_new_values(b);
        let (expected, found) = (b.locals.types(&results), b.locals.types(&replacements));
        if expected != found {
            return Err(create_error(&format!("its pattern returns the types {found:?}, not {expected:?}")));
        }
        let changed = results.into_iter().zip(replacements).filter(|(result, replacement)| result != replacement);
        changed.for_each(|(result, replacement)| self.substitution.insert(result, replacement));
        new_ops.into_iter().try_for_each(|op| self.convert_op(b, op, depth + 1))
    }
}
