//! Turns files into solutions that can be run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::UTF_8;
use parking_lot::Mutex;

use super::language::{Language, Setup};
use super::languages;
use super::limits::Limits;
use super::process::hold_gate;
use super::sandbox::Sandbox;
use super::site::Site;
use super::solution::Solution;
use super::toolchain::Toolchain;
use crate::limits::MIB;
use crate::problems::{DEFAULT_SEED, Kind, Table, generate, text_form};

const MAX_SOURCE_BYTES: usize = MIB;

/// The language that a file's ending tells.
pub fn language_of(path: &Path) -> Option<&'static Language> {
    let ending = path.extension()?.to_str()?.to_ascii_lowercase();
    languages::ALL.iter().copied().find(|language| language.endings.contains(&&*ending))
}

/// Every ending that tells a language, as a list in words.
pub fn known_endings() -> String {
    let endings = languages::ALL.iter().flat_map(|language| language.endings);
    endings.map(|ending| format!(".{ending}")).collect::<Vec<_>>().join(", ")
}

/// A solution, or why its file does not build. That is its author's fault, and any other error ours.
pub type Built = Result<Solution, String>;

/// Where solutions are built. Threads may share it.
pub struct Workshop {
    root: PathBuf,
    limits: Limits,
    sandbox: Option<Arc<Sandbox>>,
    toolchains: Mutex<HashMap<&'static str, Arc<Toolchain>>>,
    folders: AtomicU64,
}

impl Workshop {
    /// All files go into `root`, a private folder that the caller removes.
    pub fn new(root: &Path, limits: Limits, sandbox: Option<Sandbox>) -> Result<Self> {
        let (root, sandbox) = (root.canonicalize()?, sandbox.map(Arc::new));
        Ok(Self { root, limits, sandbox, toolchains: Mutex::default(), folders: AtomicU64::new(0) })
    }

    /// How many builds or runs the machine has cores and memory for.
    pub fn most_runs(&self) -> usize {
        super::capacity::most_runs(self.limits)
    }

    /// Builds the file at `path`. It may use the headers and modules in the folder `beside`.
    pub fn build(&self, path: &Path, beside: Option<&Path>, kind: Kind) -> Result<Built> {
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
        let language = language_of(path).ok_or_else(|| {
            anyhow!(
                "cannot tell the language of {}, expected one of {}",
                path.display(),
                known_endings()
            )
        })?;
        read.with_context(|| format!("cannot read {}", path.display()))?;
        if bytes.len() > MAX_SOURCE_BYTES {
            return Ok(Err(format!(
                "the file is longer than the limit of {MAX_SOURCE_BYTES} bytes"
            )));
        }
        let beside = beside.map(Path::canonicalize).transpose()?;
        self.build_source(language, &UTF_8.decode(&bytes).0, &safe_name(path), beside, kind)
    }

    /// Any program that reads an `.in` file and prints an output.
    pub fn program(&self, command: &[OsString]) -> Result<Solution> {
        let name = command.first().context("no program is named")?;
        which::which(name).map_err(|_| anyhow!("cannot find a program {}", name.display()))?;
        Ok(Solution::program(self.site(None, None)?, command.to_vec()))
    }

    /// Builds and runs a program that is known to be good. After that, a failure is the solution's own.
    pub fn prove(&self, language: &'static Language, kind: Kind) -> Result<()> {
        let (source, name) =
            ((language.known_good)(kind.spec()), format!("check.{}", language.endings[0]));
        let check = || {
            let solution = self
                .build_source(language, &source, &name, None, kind)?
                .map_err(anyhow::Error::msg)?;
            let values = generate(kind, &[], 1, DEFAULT_SEED)?.next().context("no case")?.values;
            let returned =
                solution.runner().run(&values, false)?.map_err(|failed| anyhow!("{failed}"))?;
            let (numbers, tables) = (values.parameters().numbers(), values.parameters().tables());
            let first =
                numbers.first().map_or_else(|| tables[0].clone(), |&n| Table::from_iter([[n]]));
            let [given, wanted] = [String::from_utf8(returned)?, serde_json::to_string(&first)?]
                .map(|text| text_form::of_json_answer(&text));
            ensure!(given == wanted, "it returned {given:?}");
            Ok(())
        };
        check().with_context(|| {
            format!("a known-good {} program fails on this machine", language.name)
        })
    }

    fn build_source(
        &self,
        language: &'static Language,
        source: &str,
        name: &str,
        beside: Option<PathBuf>,
        kind: Kind,
    ) -> Result<Built> {
        let toolchain = self.toolchain(language)?;
        let site = self.site(Some(Arc::clone(&toolchain)), beside)?;
        let tools: Vec<&Path> = toolchain.tools.iter().map(PathBuf::as_path).collect();
        let (beside, folder) = (site.beside.as_deref(), &site.folder);
        let setup = Setup {
            spec: kind.spec(),
            source,
            name,
            beside,
            folder,
            tools: &tools,
            limits: self.limits,
        };
        let recipe = {
            let _gate = hold_gate();
            (language.prepare)(&setup)
                .with_context(|| format!("cannot write into {}", folder.display()))?
        };
        Solution::build(site, language, recipe)
    }

    fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>> {
        let mut toolchains = self.toolchains.lock();
        if !toolchains.contains_key(language.name) {
            toolchains.insert(language.name, Toolchain::find(language)?.into());
        }
        Ok(Arc::clone(&toolchains[language.name]))
    }

    fn site(&self, toolchain: Option<Arc<Toolchain>>, beside: Option<PathBuf>) -> Result<Site> {
        let folder = self.root.join(self.folders.fetch_add(1, Relaxed).to_string());
        let _gate = hold_gate();
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Site { folder, beside, toolchain, sandbox: self.sandbox.clone(), limits: self.limits })
    }
}

/// The file's name, with nothing that a tool could take for more than a name.
fn safe_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let safe = |(index, c): (usize, char)| {
        if c.is_alphanumeric() || index > 0 && "-.".contains(c) { c } else { '_' }
    };
    name.chars().enumerate().map(safe).collect()
}
