//! Reads the generic form of `hl`, `flow` and `rc` with MLIR's parser, which accepts whatever `mlir-opt` prints.

use super::MlirModule;
use super::module::context;
use melior::ir::operation::{OperationLike, OperationRef};
use melior::ir::{BlockLike, Location, RegionLike, RegionRef, Value, ValueLike};
use terrace_dialects::text::{GenericBlock, GenericOp, GenericValue, read_generic};
use terrace_dialects::{Diagnostic, FileId, Loc, Module, Registry, Sources};

pub(crate) fn parse_generic(sources: &Sources, file: FileId, registry: &Registry) -> Result<Module, Vec<Diagnostic>> {
    context().set_allow_unregistered_dialects(true);
    let parsed = MlirModule::parse(sources, file);
    context().set_allow_unregistered_dialects(false);
    let root = parsed.and_then(|module| LineTable::new(sources, file).import_op(module.0.as_operation()));
    read_generic(&root.map_err(|error| vec![error])?, registry)
}

/// Maps MLIR's locations in one file to Terrace's.
pub(super) struct LineTable<'a> {
    file: FileId,
    text: &'a str,
    line_starts: Vec<usize>,
}

fn get_id(value: Value) -> usize {
    value.to_raw().ptr.addr()
}

fn import_value(value: Value) -> GenericValue {
    GenericValue { id: get_id(value), ty: value.r#type().to_string() }
}

impl<'a> LineTable<'a> {
    pub fn new(sources: &'a Sources, file: FileId) -> Self {
        let text = sources.text(file);
        Self {
            file,
            text,
            line_starts: [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect(),
        }
    }

    /// The rest of the line from `location`.
    pub fn find_loc(&self, location: Location) -> Option<Loc> {
        let location = Some(location).filter(Location::is_file_line_col_range)?;
        let line_start = self.line_starts.get(location.file_line_col_range_start_line().checked_sub(1)?)?;
        let start = line_start + location.file_line_col_range_start_column().checked_sub(1)?;
        Some(Loc::new(self.file, start..start + self.text.get(start..)?.lines().next()?.len()))
    }

    fn import_op(&self, op: OperationRef) -> Result<GenericOp, Diagnostic> {
        let loc = self.find_loc(op.location()).unwrap_or(Loc::new(self.file, 0..0));
        let get_text = |name: melior::ir::Identifier| name.as_string_ref().as_str().unwrap_or_default().to_owned();
        Ok(GenericOp {
            name: get_text(op.name()),
            loc,
            operands: op.operands().map(get_id).collect(),
            results: op.results().map(|result| import_value(result.into())).collect(),
            attributes: op.attributes().map(|(name, value)| (get_text(name), value.to_string())).collect(),
            regions: op.regions().map(|region| self.import_region(region, loc)).collect::<Result<_, _>>()?,
        })
    }

    fn import_region(&self, region: RegionRef, loc: Loc) -> Result<GenericBlock, Diagnostic> {
        let Some(block) = region.first_block() else { return Ok(GenericBlock::default()) };
        if block.next_in_region().is_some() {
            return Err(Diagnostic::error(loc, "a region of `hl`, `flow` or `rc` has only one block"));
        }
        let params = (0..block.argument_count()).flat_map(|index| block.argument(index));
        let ops = std::iter::successors(block.first_operation(), |op| op.next_in_block());
        Ok(GenericBlock {
            params: params.map(|param| import_value(param.into())).collect(),
            ops: ops.map(|op| self.import_op(op)).collect::<Result<_, _>>()?,
        })
    }
}
