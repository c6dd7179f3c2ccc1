//! Debug information: DWARF lines and function names, and the source locations of crashes.
//!
//! Helpers, such as those that count and allocate, get no lines, so LLVM charges them to the op that calls them.

use super::builder::POINTER;
use super::module::context;
use super::{Emitter, Memory, MlirModule, Word};
use crate::attributes::DEBUG;
use melior::ir::attribute::{FlatSymbolRefAttribute, StringAttribute};
use melior::ir::operation::{Operation, OperationLike, OperationMutLike, OperationRefMut, WalkOrder, WalkResult};
use melior::ir::{Attribute, BlockLike, Location, RegionLike};
use rustc_hash::FxHashMap;
use terrace_dialects::text::Quoted;
use terrace_dialects::{Loc, Op, Position, Sources};

const SITE: &str = "terrace_crash_site";

impl Emitter<'_> {
    fn reports_crash_location_at(&self, loc: Loc) -> bool {
        self.ir.attributes.contains_key(DEBUG) && !self.target.arch.is_gpu() && !self.sources.is_library(loc)
    }

    /// Sets the location of any crash that follows, and returns the previous one. A library has one for each thread.
    fn replace_crash_site(&mut self, text: Word) -> Word {
        if self.ir.is_library() {
            return self.runtime("terrace_replace_crash_site", &[text], &[POINTER])[0];
        }
        self.global(SITE, 8, None);
        let site = self.address(SITE);
        let previous = self.load(site, 0, POINTER, Memory::Allocator);
        self.store(site, 0, text, Memory::Allocator);
        previous
    }

    /// Names the source location of the op being written as that of any crash that follows.
    /// Returns the previous location, if the op has one of its own.
    pub(super) fn note_crash_site(&mut self) -> Option<Word> {
        let at = self.sources.position(self.body.loc.filter(|&loc| self.reports_crash_location_at(loc))?)?;
        let (name, text) = (format!("site.{}", self.symbols.len()), format!("{at}\0"));
        self.global(&name, text.len(), Some(text.as_bytes()));
        let text = self.address(&name);
        Some(self.replace_crash_site(text))
    }

    /// Writes a call. A crash inside the library belongs to the innermost such call from outside it.
    pub(super) fn call_from_site(&mut self, op: &Op) -> Vec<Word> {
        let call = |e: &mut Self| e.emit_call(op);
        if !self.reports_crash_location_at(op.loc) || !self.sources.is_library(self.ir.funcs[&op.symbol()].loc) {
            return call(self);
        }
        let outer = self.note_crash_site();
        let results = call(self);
        outer.into_iter().for_each(|outer| _ = self.replace_crash_site(outer));
        results
    }
}

fn get_position(location: Location) -> Option<(String, usize, usize)> {
    let at = Some(location).filter(Location::is_file_line_col_range)?;
    let file = at.file_line_col_range_filename().as_string_ref().as_str().ok()?.into();
    Some((file, at.file_line_col_range_start_line(), at.file_line_col_range_start_column()))
}

/// The name that the source gives a function, without the types and suffixes that specialising adds.
pub fn find_source_name<'a>(name: &'a str, from_definition: &'a str) -> &'a str {
    let written = from_definition.split(|c: char| !c.is_alphanumeric() && !"_!".contains(c)).next().unwrap_or_default();
    let is_its_own = format!("_{}_", name.replace('.', "_")).contains(&format!("_{}_", written.trim_end_matches('!')));
    if is_its_own && !written.is_empty() && name != terrace_dialects::Module::ENTRY { written } else { name }
}

struct Scopes<'a> {
    sources: &'a Sources,
    directory: String,
    is_optimised: bool,
}

impl Scopes<'_> {
    fn file(&self, name: &str) -> String {
        format!("#llvm.di_file<{} in {}>", Quoted(name), Quoted(&self.directory))
    }

    /// They are parsed together, because only within one text does `distinct[0]` mean the same unit.
    fn subprograms(&self, functions: &[(&str, Position)]) -> Vec<Attribute<'static>> {
        let Some((_, first)) = functions.iter().min_by_key(|(_, at)| at.file.starts_with('<')) else { return vec![] };
        let unit = format!(
            "#llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = {}, \
             producer = \"Terrace\", isOptimized = {}, emissionKind = Full, nameTableKind = None>",
            self.file(first.file),
            self.is_optimised
        );
        let subprogram = |(number, (name, at)): (usize, &(&str, Position))| {
            let definition = self.sources.text_from(*at).unwrap_or_default();
            let name = Quoted(name.strip_prefix("fn.").map_or(name, |name| find_source_name(name, definition)));
            let (file, line) = (self.file(at.file), at.line);
            format!(
                "#llvm.di_subprogram<id = distinct[{number}]<>, compileUnit = {unit}, scope = {file}, name = {name}, \
                 file = {file}, line = {line}, scopeLine = {line}, subprogramFlags = \"Definition\", \
                 type = #llvm.di_subroutine_type<>>"
            )
        };
        let all = (1..).zip(functions).map(subprogram).collect::<Vec<_>>().join(",");
        let all = parse(&format!("[{all}]"));
        let all = melior::ir::attribute::ArrayAttribute::try_from(all).expect("it is an array");
        (0..all.len()).filter_map(|index| all.element(index).ok()).collect()
    }

    /// Puts a function in its scope, and the ops that were inlined from another file in a scope for that file.
    fn enter(&self, mut function: OperationRefMut<'static, '_>, home: &str, subprogram: Attribute<'static>) {
        let mut others = FxHashMap::default();
        function.set_location(Location::fused(context(), &[function.location()], subprogram));
        let is_foreign = |op: &OperationRefMut| get_position(op.location()).filter(|(file, ..)| file != home);
        function.walk_mut(WalkOrder::PreOrder, |mut op| {
            if let Some((file, ..)) = is_foreign(&op) {
                let scope = *others.entry(file).or_insert_with_key(|file| self.in_file(subprogram, file));
                op.set_location(Location::fused(context(), &[op.location()], scope));
            }
            WalkResult::Advance
        });
    }

    #[allow(unsafe_code)]
    fn in_file(&self, scope: Attribute<'static>, file: &str) -> Attribute<'static> {
        use melior::ir::AttributeLike;
        let (context, file) = (context().to_raw(), parse(&self.file(file)).to_raw());
        // SAFETY: these are a scope and a file, in this context.
        unsafe { Attribute::from_raw(mlir_sys::mlirLLVMDILexicalBlockFileAttrGet(context, scope.to_raw(), file, 0)) }
    }
}

fn parse(text: &str) -> Attribute<'static> {
    Attribute::parse(context(), text).expect("the debug attributes parse")
}

fn get_text_attribute<'c>(op: &Operation<'c>, attribute: &str) -> Option<&'c str> {
    let attribute = op.attribute(attribute).ok()?;
    let symbol = FlatSymbolRefAttribute::try_from(attribute).map(|symbol| symbol.value());
    symbol.or_else(|_| StringAttribute::try_from(attribute).map(|text| text.value())).ok()
}

/// Moves an entry or wrapper to the location of the first function of the program that it calls, if it calls any.
/// LLVM drops the lines of whatever it inlines into a function that has none.
fn join_callee(mut function: OperationRefMut<'static, '_>, locations: &FxHashMap<&str, Location<'static>>) -> bool {
    let mut callee = None;
    function.walk(WalkOrder::PreOrder, |op| {
        callee = get_text_attribute(&op, "callee").and_then(|name| locations.get(name).copied());
        if callee.is_some() { WalkResult::Interrupt } else { WalkResult::Advance }
    });
    let Some(location) = callee else { return false };
    function.walk_mut(WalkOrder::PreOrder, |mut op| {
        op.set_location(location);
        WalkResult::Advance
    });
    true
}

impl MlirModule {
    /// Has translation make DWARF of the locations of a module in the LLVM dialect. It changes no code.
    pub fn add_line_tables(&mut self, sources: &Sources, is_optimised: bool) {
        let ops = std::iter::successors(self.0.body().first_operation_mut(), |op| op.next_in_block_mut());
        let has_body = |op: &OperationRefMut| op.region(0).is_ok_and(|region| region.first_block().is_some());
        let defined = ops.filter(|op| has_body(op) && op.name().as_string_ref().as_str() == Ok("llvm.func"));
        let mut functions: Vec<_> = defined.filter_map(|op| Some((op, get_text_attribute(&op, "sym_name")?))).collect();
        // A profiler's unwinder reads `.eh_frame`, which a function that never throws would otherwise not be in.
        let unwind_table = parse("#llvm.uwtableKind<async>");
        functions.iter_mut().for_each(|(op, _)| op.set_attribute("uwtable_kind", unwind_table));
        // In text that was read as MLIR, every function is source.
        let is_source = |name: &str| name.starts_with("fn.") || self.1.is_some();
        let locations = functions.iter().filter(|(_, name)| is_source(name)).map(|(op, name)| (*name, op.location()));
        let locations = locations.collect();
        functions.retain(|&(op, name)| is_source(name) || join_callee(op, &locations));
        let functions: Vec<_> =
            functions.iter().filter_map(|(op, name)| Some((*op, name, get_position(op.location())?))).collect();
        let directory = std::env::current_dir().unwrap_or_default().display().to_string();
        let scopes = Scopes { sources, directory, is_optimised };
        let named = functions.iter().map(|(_, name, (file, line, column))| {
            (**name, Position { file: self.1.as_ref().unwrap_or(file), line: *line, column: *column })
        });
        for ((op, _, (file, ..)), subprogram) in functions.iter().zip(scopes.subprograms(&Vec::from_iter(named))) {
            scopes.enter(*op, file, subprogram);
        }
    }
}
