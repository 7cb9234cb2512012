//! Following a search step by step: `--trace` as [`text`], and `--tree` as a picture.

mod names;
mod text;
mod tree;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use self::names::Names;
use self::text::Text;
use self::tree::Tree;
use super::args::{SearchArgs, TraceArgs};
use super::ending::Ending;
use super::task::Task;
use crate::minizinc::has_extension;
use crate::puzzle::Format;
use crate::threads::lock;
use crate::trace::{Step, Trace};
use crate::{Kernel, Learning, Options};

/// What has been seen of one instance's search.
pub(super) struct Tracer {
    names: Names,
    text: Option<Text>,
    tree: Option<Tree>,
}

type Shared = Arc<Mutex<Tracer>>;

/// Refuses a search that cannot be followed, and a tree that is not named as a picture.
pub(super) fn validate(args: &TraceArgs, search: &SearchArgs) -> Result<(), Ending> {
    let why = match (&args.tree, search.kernel) {
        (Some(_), Kernel::Packed | Kernel::Local) => {
            "`--tree` draws the search of the general kernel only; leave out `--kernel`"
        }
        (None, Kernel::Packed) if args.trace => {
            "`--trace` cannot follow the packed kernel, which searches many nodes at once; leave out `--kernel`"
        }
        (Some(_), _) if search.method.learning == Learning::On => {
            "a search that learns has no tree to draw; `--trace` can follow it"
        }
        (Some(path), _) if !has_extension(path, "svg") => {
            &format!("{}: `--tree` takes the name of a .svg file to write", path.display())
        }
        _ => return Ok(()),
    };
    Err(Ending::Failed(why.into()))
}

/// The task's options, under which a search tells its steps if that is asked for.
pub(super) fn start(task: &Task<'_>) -> Result<(Options, Option<Shared>), Ending> {
    let args = &task.request.flags.trace;
    if !args.is_asked() {
        return Ok((task.options(), None));
    }
    let tree = args.tree.clone().map(|path| Tree::new(path, args.domains));
    if tree.is_some() {
        task.spool.set_writes_file();
    }
    let (names, text) = (Names::of(task.instance), args.trace.then(Text::default));
    let tracer = Arc::new(Mutex::new(Tracer { names, text, tree }));
    let (shared, spool) = (Arc::clone(&tracer), Arc::clone(task.spool));
    // A document stays whole.
    let is_apart = matches!(task.format(), Format::Json | Format::Jsonl | Format::Svg);
    let observe = move |step: &Step<'_>| {
        let Tracer { names, text, tree } = &mut *lock(&shared);
        if let Some(tree) = tree {
            tree.observe(step, names);
        }
        match text.as_mut().map(|text| text.lines(step, names)) {
            Some(lines) if is_apart => _ = io::stderr().write_all(lines.as_bytes()),
            Some(lines) => spool.write(|out| out.extend(lines.bytes())),
            None => {}
        }
    };
    Ok((task.options().trace(Trace(Arc::new(observe))), Some(tracer)))
}

/// Writes the tree, if there is one.
pub(super) fn finish(tracer: &Shared, task: &Task<'_>, is_stopped: bool) -> Result<(), Ending> {
    let Some(tree) = &lock(tracer).tree else { return Ok(()) };
    task.spool.set_pending(true);
    tree.write(is_stopped)
}
