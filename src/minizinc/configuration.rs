//! The solver configuration through which MiniZinc knows ferz and its library.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use serde_json::json;

use crate::flatzinc::STD_FLAGS;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes the library and the configuration into `folder`, and gives the configuration's path.
pub(crate) fn write_configuration(
    folder: &Path,
    name: &str,
    executable: &Path,
    files: &[(&str, &str)],
) -> io::Result<PathBuf> {
    // A folder for each version, so that no file of an older library stays in use.
    let library = format!("ferz-{VERSION}-library");
    for (name, text) in files {
        let path = folder.join(&library).join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    let configuration = json!({
        "id": format!("rs.{name}"),
        "name": name,
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": VERSION,
        "tags": ["cp", "int"],
        "executable": executable.to_string_lossy(),
        "mznlib": library,
        "stdFlags": STD_FLAGS,
        "extraFlags": [
            ["--learning", "Whether to learn from failures", "opt:auto:on:off", "auto"],
            ["--presolve", "Whether to rewrite the model before the search", "opt:on:off", "on"],
            ["--workers", "Only these workers of the portfolio, with commas", "string", ""],
            ["--without", "Workers of the portfolio, or parts, to leave out", "string", ""],
        ],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = folder.join("ferz.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}

/// The `ferz` command, where the running program is an interpreter that has loaded this library.
pub(crate) static COMMAND: OnceLock<PathBuf> = OnceLock::new();

/// The program that MiniZinc is to start as its solver.
pub(crate) fn own_program() -> io::Result<PathBuf> {
    COMMAND.get().cloned().map_or_else(std::env::current_exe, Ok)
}
