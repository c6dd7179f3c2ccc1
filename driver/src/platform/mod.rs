//! Builds and runs an app with the host of its Roc platform.

mod link;
mod roc_target;
mod run;

pub(crate) use roc_target::RocTarget;

use crate::native::{Machine, Request};
use crate::{DebugInfo, Failure, Session, Stage};
use link::Linker;
use terrace_analysis::{Arch, System, Target};
use terrace_dialects::{Diagnostic, Loc};
use terrace_frontend::{LinkInput, OutputKind, TargetEntry, Targets};
use terrace_lowering::Program;
use terrace_lowering::mlir::FOR_HOST;

/// Whether `program` is an app on a platform, at any stage.
pub(crate) fn is_for_host(program: &Program) -> bool {
    program.ir().map_or_else(|| program.attribute(FOR_HOST).is_some(), |module| module.interface.host.is_some())
}

impl Session {
    /// Records the platform of the program that has just been read. If that suits only WebAssembly, so does the target.
    pub(crate) fn set_platform(&mut self, targets: Option<Targets>) -> Result<(), Failure> {
        self.platform = targets;
        let has_wasm = self.platform.iter().flat_map(|it| &it.entries).any(|entry| entry.name.as_str() == "wasm32");
        if has_wasm && self.target.is_none() && self.link_arguments.is_empty() && self.find_platform_entry()?.is_none()
        {
            (self.target, self.cpu) = (Some("wasm32".into()), self.cpu.take().filter(|cpu| cpu != "native"));
        }
        if let Some((entry, _)) = self.platform.as_ref().map(|_| self.find_platform_entry()).transpose()?.flatten() {
            let directory = self.get_inputs_directory(&entry);
            for input in &entry.inputs {
                if let LinkInput::File(path, _) = input {
                    self.sources.add_input_path(directory.join(path));
                }
            }
        }
        Ok(())
    }

    /// Unlike [`machine`](Self::machine), this does not depend on `cpu` and `features`, which may be for another target.
    fn identify_target(&self, target: Option<&str>) -> Result<Target, Failure> {
        Ok(Machine::new(Request { target, ..Request::default() }, self.opt_level)?.target())
    }

    fn get_inputs_directory(&self, entry: &TargetEntry) -> std::path::PathBuf {
        self.platform.iter().flat_map(|it| [it.inputs_directory.as_path(), entry.name.as_str().as_ref()]).collect()
    }

    /// The entry that `--target` names, or else the first that suits the target. With `--link`, there is none.
    fn find_platform_entry(&self) -> Result<Option<(TargetEntry, RocTarget)>, Failure> {
        let (target, requested) =
            (self.identify_target(self.target.as_deref())?, self.target.as_deref().unwrap_or_default());
        let is_suitable = |(entry, roc_target): &(TargetEntry, RocTarget)| match RocTarget::parse(requested) {
            Some(_) if requested != "wasm32" => entry.name.as_str() == requested,
            _ if requested.ends_with("musl") && roc_target.is_dynamic => false,
            _ => (roc_target.arch, roc_target.system) == (target.arch, target.system),
        };
        let entries = self.platform.iter().flat_map(|it| &it.entries).filter(|_| self.link_arguments.is_empty());
        Ok(entries.filter_map(|entry| Some((entry.clone(), RocTarget::parse(entry.name.as_str())?))).find(is_suitable))
    }

    fn describe_missing_inputs(&self, loc: Loc, message: String) -> Failure {
        let help = "name the host's objects and libraries with `--link`, or write the app alone with `--emit obj`";
        Diagnostic::error(loc, message).with_help(help).into()
    }

    /// The extension of what [`build_with_host`](Self::build_with_host) returns.
    pub(crate) fn get_host_output_extension(&self) -> Result<&'static str, Failure> {
        Ok(match (self.find_platform_entry()?.map(|(entry, _)| entry.output), self.machine()?.target().arch) {
            (Some(OutputKind::Archive), _) => "a",
            (_, Arch::Wasm32) => "wasm",
            (Some(OutputKind::Shared), _) => "so",
            _ => "",
        })
    }

    /// Compiles the app, and merges it with its runtime.
    fn create_linker(&mut self, program: Program) -> Result<Linker, Failure> {
        self.target = self.target.take().or(program.attribute("target"));
        let target = self.machine()?.target();
        if !matches!((target.arch, target.system), (Arch::X86_64 | Arch::Aarch64, System::Linux) | (Arch::Wasm32, _)) {
            let message = format!("building an app on a platform for {} is not supported", target.triple);
            return Err(Diagnostic::error(Loc::UNKNOWN, message)
                .with_help("the targets are x86-64 and AArch64 Linux, and wasm32")
                .into());
        }
        Linker::new(&self.emit(program, Stage::Obj)?, target, self.debug != DebugInfo::None)
    }

    /// The app as one object file, which needs only the host's symbols and the C memory functions.
    pub fn build_app_object(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        self.create_linker(program)?.read_object()
    }

    /// An archive of that object.
    pub(crate) fn build_app_archive(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        self.create_linker(program)?.create_archive(&[None])
    }

    /// The app linked with its platform's inputs, or with `link_arguments` if there are any.
    pub fn build_with_host(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        if !self.link_arguments.is_empty() {
            return self.create_linker(program)?.link_with_arguments(&self.link_arguments);
        }
        let Some((entry, roc_target)) = self.find_platform_entry()? else {
            let Some(platform) = &self.platform else {
                return Err(
                    self.describe_missing_inputs(Loc::UNKNOWN, "IR text does not say which host to link with".into())
                );
            };
            let target = self.target.clone().map_or_else(|| self.machine().map(|it| it.target().triple), Ok)?;
            let names: Vec<_> = platform.entries.iter().map(|entry| entry.name.as_str()).collect();
            let listed = if names.is_empty() { String::new() } else { format!(", only for {}", names.join(", ")) };
            return Err(self
                .describe_missing_inputs(platform.loc, format!("this platform lists no inputs for {target}{listed}")));
        };
        let directory = self.get_inputs_directory(&entry);
        let locate_input = |input: &LinkInput| match input {
            LinkInput::App => Ok(None),
            LinkInput::File(path, _) if directory.join(path).is_file() => Ok(Some(directory.join(path))),
            LinkInput::File(path, loc) => Err(self
                .describe_missing_inputs(*loc, format!("the input {} does not exist", directory.join(path).display()))),
        };
        let inputs = entry.inputs.iter().map(locate_input).collect::<Result<Vec<_>, _>>()?;
        self.cpu = self.cpu.take().or(roc_target.cpu.map(String::from));
        self.create_linker(program)?.link_entry(&entry, roc_target, &inputs)
    }
}
