//! What a model is given on the command line: data files, and parameters with `-D`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::cli::answer::read;
use crate::cli::ending::Ending;
use crate::cli::input;
use crate::cli::watch::Watch;
use crate::minizinc::{GivenFile, Parameter, Source};
use crate::threads::lock;

pub(in crate::cli) struct Data {
    pub(in crate::cli) files: Vec<PathBuf>,
    pub(in crate::cli) parameters: Vec<Parameter>,
    /// Where MiniZinc's messages go, unless that is standard error.
    pub(in crate::cli) messages: Option<Arc<Mutex<String>>>,
    /// Standard input and pipes can be read only once, but a model may be opened again.
    kept: Mutex<HashMap<PathBuf, GivenFile>>,
}

impl Data {
    pub(in crate::cli) fn new(files: Vec<PathBuf>, parameters: Vec<Parameter>) -> Self {
        Self { files, parameters, messages: None, kept: Mutex::default() }
    }

    /// Adds data that is in no file. Messages call it `name`, whose extension gives its format.
    #[cfg(feature = "python")]
    pub(in crate::cli) fn add_text(&mut self, name: &str, text: String) {
        let file = GivenFile { path: name.into(), text: text.into(), is_plain: false };
        self.files.push(name.into());
        lock(&self.kept).insert(name.into(), file);
    }

    /// Reads a model's file and the data files.
    pub(super) fn source(&self, model: &Path, watch: &Watch) -> Result<Source, Ending> {
        let model = self.file(model, watch)?;
        let others = self.files.iter().map(|path| self.file(path, watch));
        let others = others.collect::<Result<_, _>>()?;
        Ok(Source {
            model,
            others,
            parameters: self.parameters.clone(),
            messages: self.messages.clone(),
        })
    }

    fn file(&self, path: &Path, watch: &Watch) -> Result<GivenFile, Ending> {
        let mut kept = lock(&self.kept);
        if let Some(file) = kept.get(path) {
            return Ok(file.clone());
        }
        let owned = path.to_owned();
        let file = watch.wait_for(|| read(owned))?.map_err(|error| Ending::unread(path, error))?;
        read::check_is_data(&file.text)
            .map_err(|why| Ending::Failed(input::locate(path, None, why)))?;
        if !file.is_plain {
            kept.insert(path.into(), file.clone());
        }
        Ok(file)
    }
}

/// Reads a file, or standard input.
fn read(path: PathBuf) -> io::Result<GivenFile> {
    if input::is_stdin(&path) {
        let text = input::whole(input::stdin("the model takes data in .dzn form"))?;
        return Ok(GivenFile { path, text, is_plain: false });
    }
    let text = input::whole(File::open(&path)?)?;
    let is_plain = path.is_file() && fs::read(&path)? == text;
    Ok(GivenFile { path, text, is_plain })
}
