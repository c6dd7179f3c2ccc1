//! Packages by URL, in the cache directory that Roc's own compiler uses.

mod bundle;
mod download;

use crate::interrupt::TemporaryDirectory;
use std::path::{Path, PathBuf};
use std::{fs, io};
use terrace_dialects::{Diagnostic, Loc};
use terrace_frontend::{PackageStore, PackageUrl};

/// Where the packages that Roc headers name come from.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Dependencies")]
pub struct Packages {
    /// Download nothing; a package that is not in the cache is an error
    #[arg(long, global = true)]
    pub offline: bool,
    /// Use the URL or root file NEW wherever a header names the URL or path OLD
    #[arg(long = "replace-dep", global = true, num_args = 2, value_names = ["OLD", "NEW"])]
    pub replacements: Vec<String>,
}

impl Packages {
    /// The same options, for another `terrace` process.
    pub fn to_arguments(&self) -> Vec<String> {
        let replacements = self.replacements.chunks(2).flat_map(|pair| [&["--replace-dep".to_owned()], pair].concat());
        replacements.chain(self.offline.then(|| "--offline".into())).collect()
    }
}

impl PackageStore for Packages {
    fn find_replacement(&self, location: &str, path: &Path) -> Option<&str> {
        let is_same_file =
            |old: &str| fs::canonicalize(old).is_ok_and(|old| path.canonicalize().is_ok_and(|it| it == old));
        let mut pairs = self.replacements.as_chunks().0.iter().rev();
        pairs.find(|[old, _]| old == location || is_same_file(old)).map(|[_, new]| new.as_str())
    }

    fn fetch_package(&self, url: &PackageUrl, max_bytes: u64) -> Result<(PathBuf, u64), Diagnostic> {
        let describe = |error: io::Error| Diagnostic::error(Loc::UNKNOWN, format!("cannot get {}: {error}", url.text));
        let cache = crate::output::find_cache_directory().map_err(describe)?.join("roc/packages");
        let directory = cache.join(&url.hash);
        if !directory.join("main.roc").exists() {
            if self.offline {
                let error = Diagnostic::error(Loc::UNKNOWN, format!("{} is not in {}", url.text, cache.display()));
                return Err(error.with_help("run without `--offline`, or name a local copy with `--replace-dep`"));
            }
            install_package(url, max_bytes, &cache).map_err(describe)?;
        }
        measure_directory(&directory).map(|byte_count| (directory, byte_count)).map_err(describe)
    }
}

/// The package appears in the cache by one rename, once it has been verified and extracted.
fn install_package(url: &PackageUrl, max_bytes: u64, cache: &Path) -> io::Result<()> {
    let staging = fs::create_dir_all(cache).and_then(|()| TemporaryDirectory::new_in(cache))?;
    let (extracted, destination) = (staging.path().join("package"), cache.join(&url.hash));
    let mut bundle = tempfile::tempfile_in(staging.path())?;
    download::download_bundle(url, max_bytes, &mut bundle)?;
    bundle::extract_bundle(bundle, max_bytes, &extracted)?;
    // Another compiler may have installed it meanwhile.
    fs::rename(extracted, &destination).or_else(|error| match destination.join("main.roc").exists() {
        true => Ok(()),
        false => Err(io::Error::other(format!("cannot create {}: {error}", destination.display()))),
    })
}

fn measure_directory(directory: &Path) -> io::Result<u64> {
    let measure_entry = |entry: io::Result<fs::DirEntry>| {
        let (path, metadata) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        if metadata.is_dir() { measure_directory(&path) } else { Ok(metadata.len()) }
    };
    directory.read_dir()?.map(measure_entry).sum()
}
