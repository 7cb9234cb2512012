//! The `minizinc` command for one model and its data, with a temporary folder for all that it needs.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::{env, iter};

use serde_json::Value;
use tempfile::TempDir;

use super::data::{Data, Parameter, has_extension};
use super::files::{self, ModelFile};
use super::install;
use super::tokens::Tokens;
use crate::cli::ending::Ending;
use crate::cli::input;
use crate::cli::watch::Watch;
use crate::problems::kit::answer;

pub(super) const NOT_FLATTENED: &str = "MiniZinc could not flatten the model";

/// The setting by which an absent integer has the value 0.
const ABSENT_ZERO: &str = "mzn_absent_zero";

/// Removes the folder when dropped.
pub(super) struct Invocation<'a> {
    model: &'a Path,
    data: &'a Data,
    /// The user's own `.mzn` files, with those that they include.
    pub(super) own_files: Rc<[ModelFile]>,
    standard_library: OnceCell<PathBuf>,
    version: OnceCell<[u32; 3]>,
    /// Whether a file that is given has [`ABSENT_ZERO`] in it.
    data_frees_absent_values: bool,
    arguments: Vec<OsString>,
    /// Each `.mzn` file that is given, with its text; and the position of each among the arguments.
    models: Vec<(PathBuf, Vec<u8>)>,
    places: Vec<usize>,
    folder: TempDir,
    /// Files of the folder that stand for the user's, each with what messages are to call it.
    stand_ins: Vec<(String, String)>,
    /// Whether MiniZinc's messages wait for [`Self::pass_on_messages`].
    pub(super) is_quiet: bool,
    pub(super) watch: &'a Watch,
}

/// Ends the process when dropped.
pub(super) struct Process(Child);

impl Process {
    pub(super) fn start(command: &mut Command) -> Result<(Self, ChildStdout), Ending> {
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
    pub(super) fn new(model: &'a Path, data: &'a Data, watch: &'a Watch) -> Result<Self, Ending> {
        let mut invocation = Self {
            model,
            data,
            own_files: Rc::default(),
            standard_library: OnceCell::new(),
            version: OnceCell::new(),
            data_frees_absent_values: false,
            arguments: Vec::new(),
            models: Vec::new(),
            places: Vec::new(),
            folder: private_folder().map_err(unwritten)?,
            stand_ins: Vec::new(),
            is_quiet: false,
            watch,
        };
        for (number, path) in
            iter::once(model).chain(data.files.iter().map(AsRef::as_ref)).enumerate()
        {
            invocation.add_file(number, path)?;
        }
        for Parameter { name, value } in &data.parameters {
            invocation.arguments.extend(["-D".into(), format!("{name}={value};").into()]);
        }
        invocation.own_files =
            files::read_own(&invocation.models, || invocation.standard_library())?.into();
        Ok(invocation)
    }

    /// A quiet invocation of the same model and data, with no solver chosen yet.
    pub(super) fn again(&self) -> Result<Self, Ending> {
        let (standard_library, version) = (self.standard_library.clone(), self.version.clone());
        let fresh = Self::new(self.model, self.data, self.watch)?;
        Ok(Self { is_quiet: true, standard_library, version, ..fresh })
    }

    /// Writes a solver with this library into the folder, and chooses it.
    pub(super) fn choose_solver(&mut self, files: &[(&str, &str)]) -> Result<(), Ending> {
        // Under the usual name, MiniZinc would prefer a ferz that is installed.
        let write = |own: PathBuf| install::write(self.folder.path(), "ferz-relay", &own, files);
        let solver = env::current_exe().and_then(write).map_err(unwritten)?;
        self.add_arguments(["--solver".into(), solver.into()]);
        Ok(())
    }

    /// The folder of MiniZinc's own library.
    pub(super) fn standard_library(&self) -> Result<&Path, Ending> {
        if let Some(known) = self.standard_library.get() {
            return Ok(known);
        }
        let folders = self.output(self.command().arg("--config-dirs"))?;
        let folders: Value = serde_json::from_str(&folders).map_err(|error| self.refuse(error))?;
        let root = Path::new(folders["mznStdlibDir"].as_str().unwrap_or_default());
        Ok(self.standard_library.get_or_init(|| root.join("std")))
    }

    /// MiniZinc's version.
    pub(super) fn version(&self) -> Result<[u32; 3], Ending> {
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

    /// Whether the user's files or parameters have this word.
    fn mentions(&self, word: &str) -> bool {
        let has_word = |tokens: &Tokens| (0..tokens.len()).any(|at| tokens.get(at) == word);
        self.own_files.iter().any(|file| has_word(&file.tokens))
            || self.data.parameters.iter().any(|parameter| parameter.name == word)
    }

    /// Whether a variable of the model may be optional.
    pub(super) fn may_declare_optionals(&self) -> bool {
        self.mentions("opt") || self.mentions("any")
    }

    pub(super) fn may_declare_predicates(&self) -> bool {
        self.mentions("predicate") || self.mentions("function")
    }

    /// Whether the model may turn off [`ABSENT_ZERO`].
    pub(super) fn frees_absent_values(&self) -> bool {
        self.data_frees_absent_values || self.mentions(ABSENT_ZERO)
    }

    fn add_file(&mut self, number: usize, path: &Path) -> Result<(), Ending> {
        let known = ["mzn", "mzc", "json"].into_iter().find(|known| has_extension(path, known));
        let extension = known.unwrap_or("dzn");
        let (text, is_plain) = self.data.keep(path, || read(path, self.watch))?;
        answer::check_is_data(&text)
            .map_err(|why| Ending::Failed(input::locate(path, None, why)))?;
        self.data_frees_absent_values |= String::from_utf8_lossy(&text).contains(ABSENT_ZERO);
        let is_checker = has_extension(Path::new(path.file_stem().unwrap_or_default()), "mzc");
        if extension == "mzn" && !is_checker {
            self.models.push((path.into(), text.clone()));
            self.places.push(self.arguments.len());
        }
        if is_plain && path.extension().is_some_and(|own| own == extension) {
            self.arguments.push(undashed(path).into());
            return Ok(());
        }
        // MiniZinc goes by a file's exact extension, and knows no byte-order mark.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let copy = format!("{number}-{stem}.{extension}");
        self.add_text(&copy, &text)?;
        self.stand_ins.push((copy, path.display().to_string()));
        let includes = Path::new(".").join(path).with_file_name("");
        self.arguments.extend(["-I".into(), includes.into()]);
        Ok(())
    }

    /// Gives later commands one more file.
    pub(super) fn add_text(&mut self, name: &str, text: &[u8]) -> Result<(), Ending> {
        self.arguments.push(self.path(name).into());
        self.write(name, text)
    }

    pub(super) fn write(&self, name: &str, text: &[u8]) -> Result<(), Ending> {
        fs::write(self.path(name), text).map_err(unwritten)
    }

    /// Takes files of the folder that stand for the user's, each with the name of that one.
    /// Later commands get the first of them instead of the given `.mzn` files.
    pub(super) fn replace_models(&mut self, stand_ins: Vec<(String, String)>) {
        for (&place, (file, _)) in self.places.iter().zip(&stand_ins) {
            self.arguments[place] = self.folder.path().join(file).into();
        }
        self.stand_ins.extend(stand_ins);
    }

    /// A file in the temporary folder.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn command(&self) -> Command {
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
    pub(super) fn output(&self, command: &mut Command) -> Result<String, Ending> {
        if let Some(text) = self.try_output(command)? {
            return Ok(text);
        }
        self.pass_on_messages();
        Err(self.refuse(NOT_FLATTENED))
    }

    /// The FlatZinc that a command compiles, in silence.
    pub(super) fn compile(&self, command: &mut Command) -> Result<String, Ending> {
        let flat = self.path("compiled.fzn");
        command.args(["--compile", "--no-output-ozn", "--fzn"]).arg(&flat);
        self.try_output(command)?.ok_or_else(|| self.refuse(NOT_FLATTENED))?;
        File::open(flat).and_then(input::whole_text).map_err(|error| self.refuse(error))
    }

    /// Like [`Self::output`], but silent, with `None` if the command fails.
    fn try_output(&self, command: &mut Command) -> Result<Option<String>, Ending> {
        command.stderr(File::create(self.path("messages")).map_err(unwritten)?);
        let (mut process, out) = Process::start(command)?;
        let text = self.watch.wait_for(move || input::whole_text(out))?;
        let text = text.map_err(|error| self.refuse(error))?;
        Ok(process.0.wait().is_ok_and(|status| status.success()).then_some(text))
    }

    /// Prints what the last command said, except that there is no solution, which a verdict says better.
    pub(super) fn pass_on_messages(&self) {
        let said = self.messages();
        let is_news =
            |message: &&str| !message.trim_start().starts_with("Warning: model inconsistency");
        let mut news: String = said.split_inclusive("\n\n").filter(is_news).collect();
        for (file, name) in &self.stand_ins {
            news = news.replace(&*self.path(file).to_string_lossy(), name);
        }
        let _ = io::stderr().write_all(news.as_bytes());
    }

    /// `why`, followed by the first error that the last command reported.
    pub(super) fn with_error(&self, why: String) -> String {
        let said = self.messages();
        let error = said.lines().find_map(|line| line.strip_prefix("Error:"));
        let words = Vec::from_iter(error.unwrap_or_default().split_whitespace());
        if words.is_empty() { why } else { format!("{why}: {}", words.join(" ")) }
    }

    fn messages(&self) -> String {
        File::open(self.path("messages")).and_then(input::whole_text).unwrap_or_default()
    }

    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> Ending {
        Ending::Failed(format!("{}: {why}", self.model.display()))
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

/// The text of a file or of standard input, and whether reading the path again gives just that.
fn read(path: &Path, watch: &Watch) -> Result<(Vec<u8>, bool), Ending> {
    let owned = path.to_owned();
    let read = watch.wait_for(move || {
        if input::is_stdin(&owned) {
            let text = input::whole(input::stdin("the model takes data in .dzn form"))?;
            return Ok((text, false));
        }
        let text = input::whole(File::open(&owned)?)?;
        let is_plain = owned.is_file() && fs::read(&owned)? == text;
        Ok((text, is_plain))
    });
    read?.map_err(|error| Ending::unread(path, error))
}

fn unstarted(error: io::Error) -> Ending {
    Ending::Failed(match error.kind() {
        io::ErrorKind::NotFound => {
            "a .mzn model needs the `minizinc` program, which is not on the \
            PATH; install it with `apt-get install minizinc` or `brew install minizinc`, or from \
            https://www.minizinc.org/downloads/"
                .into()
        }
        _ => format!("cannot run `minizinc`: {error}"),
    })
}

fn unwritten(error: io::Error) -> Ending {
    let folder = env::temp_dir();
    Ending::Failed(format!("cannot use the temporary folder {}: {error}", folder.display()))
}
