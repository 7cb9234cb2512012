//! The solver configuration and library through which MiniZinc knows ferz.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::json;

use crate::cli::ending::{Ending, tell};
use crate::cli::saving::{self, Kind, Output};
use crate::flatzinc::{LIBRARY, STD_FLAGS};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// `ferz minizinc install`.
pub(in crate::cli) fn run(folder: Option<PathBuf>) -> Result<(), Ending> {
    let own = env::current_exe()
        .map_err(|error| Ending::Failed(format!("cannot find ferz's own folder: {error}")))?;
    let executable = own.with_file_name(format!("fzn-ferz{}", env::consts::EXE_SUFFIX));
    if !executable.is_file() {
        return Err(Ending::Failed(format!(
            "{} is missing; MiniZinc runs that program, which is built and installed with ferz",
            executable.display()
        )));
    }
    let is_chosen = folder.is_some();
    let folder = folder.or_else(user_folder).ok_or_else(|| {
        Ending::Failed("there is no home folder; name a folder with --dir".into())
    })?;
    if folder.is_dir() {
        let path = &folder.join("ferz.msc");
        saving::admit(&[Output { option: "--dir", path, kind: Kind::Configuration }], &[])?;
    }
    let written = write(&folder, "ferz", &executable, LIBRARY).map_err(|error| {
        Ending::Failed(format!("{}: cannot write there: {error}", folder.display()))
    })?;
    let condition = if is_chosen { "with its folder in MZN_SOLVER_PATH, " } else { "" };
    tell(format_args!(
        "wrote {}; {condition}run `minizinc --solver ferz MODEL.mzn`",
        written.display()
    ));
    Ok(())
}

fn user_folder() -> Option<PathBuf> {
    let settings = match cfg!(windows) {
        true => Path::new(&env::var_os("APPDATA")?).join("MiniZinc"),
        false => env::home_dir()?.join(".minizinc"),
    };
    Some(settings.join("solvers"))
}

/// Writes the library and the configuration into `folder`, and gives the configuration's path.
pub(super) fn write(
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
        "extraFlags": [["--learning", "Whether to learn from failures", "opt:auto:on:off", "auto"]],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = folder.join("ferz.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}
