//! The verbs for a program that has loaded this library: one question about one model, answered on a thread
//! of its own. It leaves the process's signals and streams alone, and gives [events](super::writers::events).

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;
use std::{mem, thread};

use clap::FromArgMatches;

use super::answer::Start;
use super::args::{Arguments, Command};
use super::built::Built;
use super::ending::{Ending, INTERNAL_ERROR, Totals};
use super::program::Program;
use super::progress::Recorder;
use super::request::Request;
use super::spool::{Contents, Spool};
use super::subject::Subject;
use super::task::Task;
use super::verbs;
use super::watch::Watch;
use super::writers::Sketch;
use crate::puzzle::{Instance, Marks, Picture, Scene, Verb};
use crate::threads::lock;
use crate::{Cancel, Model, Solution, Stats};

pub(crate) struct Question {
    /// The verb, a model's file and the options, as on the command line.
    pub arguments: Vec<String>,
    /// It takes the place of that file.
    pub model: Option<Arc<Model>>,
    /// JSON for a MiniZinc model's parameters, and for the file that `--answer` or `--start` names.
    pub data: Option<String>,
    pub answer: Option<String>,
    /// As `--on` and `--clues`, but a name may have a comma.
    pub on: Vec<String>,
    pub clues: Vec<String>,
}

/// A question that is being answered.
pub(crate) struct Call {
    spool: Arc<Spool>,
    watch: Watch,
    messages: Arc<Mutex<String>>,
    /// Since the stop, or since the last output after it.
    silent_ticks: u32,
    has_ended: bool,
}

/// What has happened since the last look.
pub(crate) struct News {
    pub events: Vec<u8>,
    pub warnings: Vec<String>,
    /// One for each finding, which they may come before.
    pub drawings: Vec<Drawing>,
    pub end: Option<(End, Stats)>,
}

pub(crate) enum End {
    Complete,
    /// These two say why.
    Stopped(&'static str),
    Refused(String),
}

/// A finding that can be drawn.
pub(crate) struct Drawing(Sketch, Arc<Model>);

impl Call {
    pub fn start(question: Question) -> Result<Self, String> {
        let (started, messages) = (Instant::now(), Arc::default());
        let mut request = request(question).map_err(refusal)?;
        let (watch, spool) = (Watch::new(started, request.time_limit), Arc::<Spool>::default());
        request.options = watch.limit(request.options);
        request.data.messages = Some(Arc::clone(&messages));
        let call = Self {
            spool: Arc::clone(&spool),
            watch: watch.clone(),
            messages,
            silent_ticks: 0,
            has_ended: false,
        };
        let work = move || {
            let totals = RefCell::default();
            let result =
                panic::catch_unwind(AssertUnwindSafe(|| answer(&request, &watch, &spool, &totals)));
            // The model is the caller's alone again, so that a change to it makes no copy.
            drop(request);
            spool.finish(
                result.unwrap_or_else(|_| Err(Ending::Failed(INTERNAL_ERROR.into()))),
                totals.into_inner(),
            );
        };
        thread::Builder::new().spawn(work).map_err(|error| refusal(Ending::unstarted(error)))?;
        Ok(call)
    }

    /// What stops the search, after which it still reports what it has found.
    pub fn cancel(&self) -> Cancel {
        self.watch.interrupt().cancel
    }

    /// Waits a tick at most.
    pub fn poll(&mut self) -> News {
        let mut contents = Contents::default();
        self.spool.swap(&mut contents);
        let Contents { bytes: events, notes, sketches, mut end, .. } = contents;
        if let Some(cause) = self.watch.cause() {
            self.silent_ticks = if events.is_empty() { self.silent_ticks + 1 } else { 0 };
            if self.silent_ticks > self.spool.grace() {
                end.get_or_insert_with(|| (Err(Ending::Stopped(cause)), Totals::default()));
            }
        }
        self.has_ended |= end.is_some();
        let mut warnings = Vec::from_iter(
            notes.iter().filter_map(|note| note.strip_prefix("warning: ")).map(String::from),
        );
        let end = end.map(|(result, totals)| {
            let said = mem::take(&mut *lock(&self.messages));
            let end = match result {
                Ok(()) => End::Complete,
                Err(Ending::Stopped(cause)) => End::Stopped(cause.describe()),
                Err(ending) => {
                    End::Refused(format!("{}\n{said}", refusal(ending)).trim_end().into())
                }
            };
            if !matches!(end, End::Refused(_)) && !said.trim().is_empty() {
                warnings.push(said.trim().into());
            }
            (end, totals.stats)
        });
        let drawings = sketches.into_iter().map(|(sketch, model)| Drawing(sketch, model)).collect();
        News { events, warnings, drawings, end }
    }

    /// Stops the search, and waits until it has tidied up.
    pub fn close(&mut self) {
        if !mem::replace(&mut self.has_ended, true) {
            self.watch.cancel();
            self.spool.drain(&mut Contents::default());
        }
    }
}

impl Drawing {
    pub fn text(&self) -> String {
        self.0.notes.join("\n")
    }

    pub fn svg(&self) -> String {
        let instance = Built::from(Arc::clone(&self.1));
        svg(instance.picture(&self.0.scene(&instance)))
    }
}

/// The picture of a solution.
pub(crate) fn draw(model: Arc<Model>, solution: &Solution) -> String {
    let (instance, marks) =
        (Built::from(model), Marks { solution: Some(solution), ..Marks::default() });
    svg(instance.picture(&Scene::new(&instance, Verb::Solve, marks, &[], &[])))
}

fn svg(picture: Picture) -> String {
    let mut text = Vec::new();
    picture.write(&mut text);
    String::from_utf8_lossy(&text).into()
}

fn request(
    Question { arguments, model, data, answer, on, clues }: Question,
) -> Result<Request, Ending> {
    let words = ["ferz".into()].into_iter().chain(arguments).chain(["--format=jsonl".into()]);
    // To build the grammar takes longer than to answer a small question.
    static GRAMMAR: LazyLock<Mutex<clap::Command>> =
        LazyLock::new(|| Program::new(&[]).command().into());
    let matches = lock(&GRAMMAR).try_get_matches_from_mut(words);
    let parsed =
        matches.and_then(|matches| Arguments::from_arg_matches(&matches)).map_err(|error| {
            // Advice on the command line's usage follows a blank line.
            let text = error.to_string();
            Ending::refused(
                text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
            )
        })?;
    let Command::Verb(command) = parsed.command else {
        return Err(Ending::refused("that is no verb"));
    };
    let mut request = super::request(*command)?;
    (request.is_embedded, request.flags.on, request.flags.clues) = (true, on, clues);
    if let Some(model) = model {
        request.subject = Subject::Built(model);
    }
    if let Some(text) = data {
        request.data.add_text("data.json", text);
    }
    if let Some((name, text)) = request.flags.answer.clone().zip(answer) {
        request.start = Some(Start::parse(name, text, &request.subject, request.question.verb)?);
    }
    Ok(request)
}

fn answer(
    request: &Request,
    watch: &Watch,
    spool: &Arc<Spool>,
    totals: &RefCell<Totals>,
) -> Result<(), Ending> {
    // A stopped run then waits until MiniZinc's files are removed.
    spool.set_pending(true);
    let instance = request.only_instance(request.source(None, watch)?)?;
    spool.set_pending(false);
    verbs::answer(&Task {
        request,
        watch,
        instance: &*instance,
        model: instance.model(),
        line: None,
        index: 0,
        threads: request.threads,
        deadline: None,
        spool,
        recorder: &Recorder::default(),
        totals,
    })
}

fn refusal(ending: Ending) -> String {
    match ending {
        Ending::Failed(why) | Ending::Refused(why) => why,
        Ending::Stopped(_) | Ending::PipeClosed => INTERNAL_ERROR.into(),
    }
}
