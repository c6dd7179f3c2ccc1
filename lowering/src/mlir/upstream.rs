//! Lowers the dialects that only upstream input, upstream passes and `arrays=affine` bring into a module.

use super::MlirModule;
use melior::ir::operation::{OperationLike, OperationRef, WalkOrder, WalkResult};
use melior::ir::{BlockLike, Location};
use terrace_dialects::{Diagnostic, Loc, Sources};

/// Leaves only dialects that `convert-to-llvm` or `convert-scf-to-cf` handles.
const PIPELINE: &str = "convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-vector-to-llvm";

const CAST: &str = "builtin.unrealized_conversion_cast";

fn get_name(op: OperationRef) -> String {
    op.name().as_string_ref().as_str().unwrap_or_default().into()
}

impl MlirModule {
    /// Runs `conversion`, the pipeline that reaches the LLVM dialect, and reports the first op that it leaves.
    pub(crate) fn convert_to_llvm(&mut self, conversion: &str, sources: &Sources) -> Result<(), Diagnostic> {
        // Otherwise Terrace has emitted every op, and both extra walks would only cost time.
        let mut symbols = std::iter::successors(self.0.body().first_operation(), |op| op.next_in_block());
        if self.1.is_none() && symbols.all(|op| get_name(op).starts_with("llvm.")) {
            return self.run_pipeline(conversion);
        }
        self.run_pipeline(&format!("{PIPELINE},{conversion}"))?;
        let mut remaining = None;
        self.0.as_operation().walk(WalkOrder::PreOrder, |op| {
            let name = get_name(op);
            // A cast is left beside any other op, so it is reported only if there is none.
            if name.starts_with("llvm.") || name == "builtin.module" || (name == CAST && remaining.is_some()) {
                return WalkResult::Advance;
            }
            let loc = self.find_loc(op.location(), sources).unwrap_or(Loc::UNKNOWN);
            remaining = Some(Diagnostic::error(loc, format!("lowering `{name}` to the LLVM dialect is not supported")));
            if name == CAST { WalkResult::Advance } else { WalkResult::Interrupt }
        });
        remaining.map_or(Ok(()), |error| Err(error.with_help("lower it first with `--passes 'mlir(PASS)'`")))
    }

    fn find_loc(&self, location: Location, sources: &Sources) -> Option<Loc> {
        let location = Some(location).filter(Location::is_file_line_col_range)?;
        let name = location.file_line_col_range_filename();
        let name = self.1.as_deref().or(name.as_string_ref().as_str().ok())?;
        let file = sources.files().find(|&file| sources.name(file) == name)?;
        super::generic::LineTable::new(sources, file).find_loc(location)
    }
}
