use super::Outcome;
use super::options::Lowering;
use crate::output::OutputFile;
use crate::{Failure, Session, Stage, output};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use terrace_frontend::{Entry, InlineExpects};
use terrace_lowering::Program;

/// Compile a program to an executable or a library
#[derive(clap::Args)]
pub struct Build {
    /// Roc (.roc), or the text of any stage from hl to llvm (.mlir)
    file: PathBuf,
    /// Where to write [default: the file's name, with the extension of what is written]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write this instead of an executable
    #[arg(long, value_name = "KIND")]
    emit: Option<Product>,
    /// Also write the C header of the exports and imports to this file
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// As -g, for the text of this stage (hl to llvm), which is written beside the output
    #[arg(long, value_name = "STAGE", hide_possible_values = true)]
    debug_stage: Option<Stage>,
    #[command(flatten)]
    lowering: Lowering,
}

#[derive(Clone, Copy)]
enum Product {
    Stage(Stage),
    Bitcode,
    Staticlib,
}

impl ValueEnum for Product {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Product>> = LazyLock::new(|| {
            let stages = Stage::value_variants().iter().copied().map(Product::Stage);
            stages.chain([Product::Bitcode, Product::Staticlib]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Stage(stage) => stage.to_possible_value(),
            Self::Bitcode => Some(PossibleValue::new("bitcode").help("LLVM bitcode, after optimisation")),
            Self::Staticlib => Some(PossibleValue::new("staticlib").help("A static library, with the runtime")),
        }
    }
}

impl Product {
    fn extension(self) -> String {
        match self {
            Self::Stage(Stage::Obj) => "o".into(),
            Self::Stage(Stage::Asm) => "s".into(),
            Self::Stage(Stage::LlvmIr | Stage::OptIr) => "ll".into(),
            Self::Stage(stage) if stage > Stage::Llvm => stage.name(),
            Self::Stage(stage) => format!("{}.mlir", stage.name()),
            Self::Bitcode => "bc".into(),
            Self::Staticlib => "a".into(),
        }
    }
}

impl Build {
    pub fn run(mut self, session: &mut Session) -> Outcome {
        self.lowering.debug |= self.debug_stage.is_some();
        session.expects = InlineExpects::Omit;
        self.lowering.apply(session)?;
        if self.emit.is_some() && !session.link_arguments.is_empty() {
            return Err(Failure::new("`--link` cannot be used with `--emit`, which links nothing"));
        }
        session.entry = if self.emit.is_some() { Entry::ProgramOrLibrary } else { Entry::Program };
        let mut program = session.load(&self.file)?;
        let name = Path::new(self.file.file_name().unwrap_or_default());
        let has_host = crate::platform::is_for_host(&program);
        let linked_extension = if has_host { session.get_host_output_extension()? } else { "" };
        let path = self
            .output
            .unwrap_or_else(|| name.with_extension(self.emit.map_or(linked_extension.into(), Product::extension)));
        let debug_text =
            self.debug_stage.map(|stage| (stage, path.with_added_extension(Product::Stage(stage).extension())));
        session.check_outputs(self.header.iter().chain(debug_text.iter().map(|(_, path)| path)).chain([&path]))?;
        let mut files = Vec::new();
        if let Some(header_path) = self.header {
            files.push(OutputFile::new(header_path, generate_header(&program)?));
        }
        if let Some((stage, text_path)) = debug_text {
            if stage > Stage::Llvm {
                return Err(Failure::new("--debug-stage takes a stage from hl to llvm"));
            }
            // The text is parsed again, so that every source location is in it.
            let text = String::from_utf8_lossy(&session.emit(program, stage)?).into_owned();
            let file = session.sources.add(text_path.display().to_string(), text.clone());
            program = session.parse(file)?;
            files.push(OutputFile::new(text_path, text));
        }
        let bytes = match self.emit {
            None if has_host => session.build_with_host(program)?,
            Some(Product::Stage(Stage::Obj)) if has_host => session.build_app_object(program)?,
            Some(Product::Staticlib) if has_host => session.build_app_archive(program)?,
            None => session.build(program)?,
            Some(Product::Stage(stage)) => session.emit(program, stage)?,
            Some(Product::Bitcode) => session.bitcode(program)?,
            Some(Product::Staticlib) => session.static_library(program)?,
        };
        files.push(OutputFile {
            path,
            bytes,
            mode: if self.emit.is_none() && linked_extension != "a" { output::EXECUTABLE } else { output::DATA },
        });
        output::write_together(&files).map(|()| 0)
    }
}

fn generate_header(program: &Program) -> Result<String, Failure> {
    if crate::platform::is_for_host(program) {
        return Err(Failure::new("a C header for a platform's host is not supported"));
    }
    let module = program.ir().filter(|module| module.interface.prototypes().next().is_some());
    module.map(terrace_analysis::c_abi::header).ok_or_else(|| {
        Failure::new("a header needs a Roc module without `main!`, or text from hl to rc with `c.export` or `c.import`")
    })
}
