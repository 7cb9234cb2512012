//! The `minizinc` command for one model and its data, with a temporary folder for all that it needs.

use std::cell::OnceCell;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;

use serde_json::Value;
use tempfile::TempDir;

use super::configuration::{own_program, write_configuration};
use super::error::Error;
use super::files::{self, ModelFile, decode, read_text};
use super::items;
use super::source::{GivenFile, Source, tell};
use super::tokens::Tokens;
use crate::interrupt::Interrupt;

pub(super) const NOT_FLATTENED: &str = "MiniZinc could not flatten the model";

/// The setting by which an absent integer has the value 0.
const ABSENT_ZERO: &str = "mzn_absent_zero";

/// Removes the folder when dropped.
pub(crate) struct Invocation<'a> {
    source: &'a Source,
    pub interrupt: Interrupt,
    /// The user's own `.mzn` files, with those that they include.
    pub own_files: Rc<[ModelFile]>,
    /// Whether MiniZinc's messages wait for [`Self::pass_on_messages`]. If not, they go straight to standard error.
    pub is_quiet: bool,
    standard_library: OnceCell<PathBuf>,
    version: OnceCell<[u32; 3]>,
    arguments: Vec<OsString>,
    /// The position among the arguments of each `.mzn` file that is given.
    model_arguments: Vec<usize>,
    /// The folders that the arguments add to MiniZinc's search for included files.
    include_folders: Vec<PathBuf>,
    folder: TempDir,
    stand_ins: Vec<StandIn>,
}

/// A file of the temporary folder that MiniZinc gets in place of one of the user's.
pub(super) struct StandIn {
    pub file: String,
    /// What messages are to call it.
    pub original: String,
}

/// Ends the process when dropped.
pub(super) struct Process(Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> Result<(Self, ChildStdout), Error> {
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(unstarted)?;
        let out = child.stdout.take().expect("it is piped");
        Ok((Self(child), out))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl<'a> Invocation<'a> {
    pub fn new(source: &'a Source, interrupt: Interrupt) -> Result<Self, Error> {
        let mut invocation = Self {
            source,
            interrupt,
            own_files: Rc::default(),
            is_quiet: false,
            standard_library: OnceCell::new(),
            version: OnceCell::new(),
            arguments: Vec::new(),
            model_arguments: Vec::new(),
            include_folders: Vec::new(),
            folder: private_folder().map_err(unwritten)?,
            stand_ins: Vec::new(),
        };
        for (number, file) in source.files().enumerate() {
            invocation.add_file(number, file)?;
        }
        for parameter in &source.parameters {
            invocation.arguments.extend(["-D".into(), parameter.assignment().into()]);
        }
        let standard_library = || invocation.standard_library();
        invocation.own_files =
            files::read_own(source, &invocation.include_folders, standard_library)?.into();
        Ok(invocation)
    }

    /// A quiet invocation of the same model and data, with no solver chosen yet.
    pub fn again(&self) -> Result<Self, Error> {
        let (standard_library, version) = (self.standard_library.clone(), self.version.clone());
        let fresh = Self::new(self.source, self.interrupt.clone())?;
        Ok(Self { is_quiet: true, standard_library, version, ..fresh })
    }

    /// Writes a solver with this library into the folder, and chooses it.
    pub(super) fn choose_solver(&mut self, files: &[(&str, &str)]) -> Result<(), Error> {
        // Under the usual name, MiniZinc would prefer a ferz that is installed.
        let write =
            |own: PathBuf| write_configuration(self.folder.path(), "ferz-relay", &own, files);
        let solver = own_program().and_then(write).map_err(unwritten)?;
        self.add_arguments(["--solver".into(), solver.into()]);
        Ok(())
    }

    /// The folder of MiniZinc's own library.
    pub(super) fn standard_library(&self) -> Result<&Path, Error> {
        if let Some(known) = self.standard_library.get() {
            return Ok(known);
        }
        let folders = self.output(self.command().arg("--config-dirs"))?;
        let folders: Value = serde_json::from_str(&folders).map_err(|error| self.refuse(error))?;
        let root = Path::new(folders["mznStdlibDir"].as_str().unwrap_or_default());
        Ok(self.standard_library.get_or_init(|| root.join("std")))
    }

    /// MiniZinc's version.
    pub(super) fn version(&self) -> Result<[u32; 3], Error> {
        if let Some(&known) = self.version.get() {
            return Ok(known);
        }
        let banner = self.output(self.command().arg("--version"))?;
        let mut numbers = banner.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
        Ok(*self.version.get_or_init(|| [(); 3].map(|()| numbers.next().unwrap_or(0))))
    }

    pub(super) fn add_arguments(&mut self, arguments: impl IntoIterator<Item = OsString>) {
        self.arguments.extend(arguments);
    }

    /// Visits each of the source's [`items`].
    pub fn for_each_item(&self, mut visit: impl FnMut(&[u8])) {
        items::visit_all(self.source, &self.own_files, &mut visit);
    }

    /// Whether the user's files or parameters have this word.
    pub(super) fn mentions(&self, word: &str) -> bool {
        let has_word = |tokens: &Tokens| (0..tokens.len()).any(|at| tokens.get(at) == word);
        self.own_files.iter().any(|file| has_word(&file.tokens))
            || self.source.parameters.iter().any(|parameter| parameter.name == word)
    }

    /// Whether a variable of the model may be optional.
    pub fn may_declare_optionals(&self) -> bool {
        self.mentions("opt") || self.mentions("any")
    }

    pub(super) fn may_declare_predicates(&self) -> bool {
        self.mentions("predicate") || self.mentions("function")
    }

    /// Whether the model may turn off [`ABSENT_ZERO`].
    pub fn frees_absent_values(&self) -> bool {
        let names_it = |file: &GivenFile| String::from_utf8_lossy(&file.text).contains(ABSENT_ZERO);
        self.source.files().any(names_it) || self.mentions(ABSENT_ZERO)
    }

    fn add_file(&mut self, number: usize, file: &GivenFile) -> Result<(), Error> {
        let (path, extension) = (&file.path, file.extension());
        if file.is_model() {
            self.model_arguments.push(self.arguments.len());
        }
        if file.is_plain && path.extension().is_some_and(|own| own == extension) {
            self.arguments.push(undashed(path).into());
            return Ok(());
        }
        // MiniZinc goes by a file's exact extension, and knows no byte-order mark.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let copy = format!("{number}-{stem}.{extension}");
        self.add_text(&copy, &file.text)?;
        self.stand_ins.push(StandIn { file: copy, original: path.display().to_string() });
        let folder = Path::new(".").join(path).with_file_name("");
        self.arguments.extend(["-I".into(), folder.clone().into()]);
        self.include_folders.push(folder);
        Ok(())
    }

    /// Gives later commands one more file.
    pub fn add_text(&mut self, name: &str, text: &[u8]) -> Result<(), Error> {
        self.arguments.push(self.path(name).into());
        self.write(name, text)
    }

    pub(super) fn write(&self, name: &str, text: &[u8]) -> Result<(), Error> {
        fs::write(self.path(name), text).map_err(unwritten)
    }

    /// Later commands get the first of these files instead of the given `.mzn` files.
    pub(super) fn replace_models(&mut self, stand_ins: Vec<StandIn>) {
        for (&position, stand_in) in self.model_arguments.iter().zip(&stand_ins) {
            self.arguments[position] = self.folder.path().join(&stand_in.file).into();
        }
        self.stand_ins.extend(stand_ins);
    }

    /// A file in the temporary folder.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new("minizinc");
        command.args(&self.arguments);
        command.env("TMPDIR", self.folder.path()).stdin(Stdio::null());
        if self.is_quiet
            && let Ok(messages) = File::create(self.path("messages"))
        {
            command.stderr(messages);
        }
        // Out of reach of the terminal's Ctrl-C, after which the best solution is still to be formatted.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }

    /// Runs a command that comes before the solving one, and gives its standard output.
    /// Its messages are passed on only if it fails, since the solving one would repeat them.
    pub fn output(&self, command: &mut Command) -> Result<String, Error> {
        if let Some(text) = self.try_output(command)? {
            return Ok(text);
        }
        self.pass_on_messages();
        Err(self.refuse(NOT_FLATTENED))
    }

    /// The FlatZinc that a command compiles, in silence.
    pub fn compile(&self, command: &mut Command) -> Result<String, Error> {
        let flat = self.path("compiled.fzn");
        command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
        self.try_output(command)?.ok_or_else(|| self.refuse(NOT_FLATTENED))?;
        read_text(&flat).map_err(|error| self.refuse(error))
    }

    /// Like [`Self::output`], but silent, with `None` if the command fails.
    fn try_output(&self, command: &mut Command) -> Result<Option<String>, Error> {
        command.stderr(File::create(self.path("messages")).map_err(unwritten)?);
        let (mut process, out) = Process::start(command)?;
        let text = self.wait_for(move || decode(out))?;
        let text = text.map_err(|error| self.refuse(error))?;
        Ok(process.0.wait().is_ok_and(|status| status.success()).then_some(text))
    }

    /// Runs a job that may block or take long, and abandons it if the interrupt comes first.
    pub fn wait_for<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        self.interrupt.wait_for(job).map_err(Error::unstarted)?.ok_or(Error::Stopped)
    }

    /// Prints a warning where MiniZinc's own go.
    pub(super) fn warn(&self, warning: &str) {
        tell(self.source.messages.as_deref(), &format!("warning: {warning}\n"));
    }

    /// Whether its messages must not go straight to standard error.
    pub(super) fn keeps_messages(&self) -> bool {
        self.source.messages.is_some()
    }

    /// Prints what the last command said, except that there is no solution, which a verdict says better.
    pub fn pass_on_messages(&self) {
        let said = self.messages();
        let is_news =
            |message: &&str| !message.trim_start().starts_with("Warning: model inconsistency");
        let mut news: String = said.split_inclusive("\n\n").filter(is_news).collect();
        for StandIn { file, original } in &self.stand_ins {
            news = news.replace(&*self.path(file).to_string_lossy(), original);
        }
        tell(self.source.messages.as_deref(), &news);
    }

    /// `why`, followed by the first error that the last command reported.
    pub fn with_error(&self, why: String) -> String {
        let said = self.messages();
        let error = said.lines().find_map(|line| line.strip_prefix("Error:"));
        let words = Vec::from_iter(error.unwrap_or_default().split_whitespace());
        if words.is_empty() { why } else { format!("{why}: {}", words.join(" ")) }
    }

    fn messages(&self) -> String {
        read_text(&self.path("messages")).unwrap_or_default()
    }

    pub fn refuse(&self, why: impl std::fmt::Display) -> Error {
        Error::Failed(format!("{}: {why}", self.source.model.path.display()))
    }
}

/// A temporary folder that only its owner can read, since it holds the user's model and data.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("ferz-").tempdir()
}

/// The path in a form that is not taken for an option.
fn undashed(path: &Path) -> PathBuf {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_dashed { "." } else { "" }).join(path)
}

fn unstarted(error: io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::unstarted(error);
    }
    Error::Failed(
        "a .mzn model needs the `minizinc` program, which is not on the PATH; install it with \
        `apt-get install minizinc` or `brew install minizinc`, or from https://www.minizinc.org/downloads/"
            .into(),
    )
}

fn unwritten(error: io::Error) -> Error {
    let folder = env::temp_dir();
    Error::Failed(format!("cannot use the temporary folder {}: {error}", folder.display()))
}
