//! `ferz minizinc install`: registers ferz with MiniZinc.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::ending::{Ending, tell};
use crate::cli::saving::{self, Kind, Output};
use crate::flatzinc::LIBRARY;
use crate::minizinc::{own_program, write_configuration};

pub(in crate::cli) fn run(folder: Option<PathBuf>) -> Result<(), Ending> {
    let own = own_program()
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
    let written = write_configuration(&folder, "ferz", &executable, LIBRARY).map_err(|error| {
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
