//! Finds a language's programs, and the folders that they are installed in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use super::language::{Language, Tool};

/// The parts of an installation that its programs need. The folder itself may be a home folder.
const PARTS: [&str; 8] =
    ["bin", "conf", "include", "lib", "lib64", "libexec", "pyvenv.cfg", "release"];

pub(super) struct Toolchain {
    pub tools: Vec<PathBuf>,
    /// What a sandbox must show for them to work.
    pub parts: Vec<PathBuf>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let (mut tools, mut parts) = (Vec::new(), Vec::new());
        for tool in language.tools {
            let (path, mut homes) = locate(tool, language.name)?;
            let real = path.canonicalize()?;
            homes.extend(
                [&path, &real].into_iter().filter_map(|path| Some(path.parent()?.parent()?.into())),
            );
            parts.extend(homes.iter().flat_map(|home| PARTS.map(|part| home.join(part))));
            parts.push(real);
            tools.push(path);
        }
        parts.retain(|part| part.exists());
        parts.sort();
        parts.dedup();
        Ok(Self { tools, parts })
    }
}

/// The tool's path, and the other folders that it names.
fn locate(tool: &Tool, language: &str) -> Result<(PathBuf, Vec<PathBuf>)> {
    let Tool { name, ask_path, package } = tool;
    let found = which::which(name).map_err(|_| {
        anyhow!("{language} needs {name}, which is not on the PATH; on Debian or Ubuntu: apt install {package}")
    })?;
    if ask_path.is_empty() {
        return Ok((std::path::absolute(found)?, Vec::new()));
    }
    let said = Command::new(&found).args(*ask_path).stdin(Stdio::null()).output();
    let said = said.with_context(|| format!("cannot start {}", found.display()))?;
    let text = String::from_utf8_lossy(&said.stdout);
    let mut paths =
        text.lines().map(Path::new).filter(|path| path.is_absolute()).map(PathBuf::from);
    let path = paths.next().filter(|_| said.status.success());
    ensure!(
        path.is_some(),
        "{} does not work: {}",
        found.display(),
        String::from_utf8_lossy(&said.stderr).trim()
    );
    Ok((path.unwrap_or(found), paths.collect()))
}
