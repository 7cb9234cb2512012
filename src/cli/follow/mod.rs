//! Following a search step by step: `--trace` as [`text`], and `--tree` as a picture.

mod text;
mod tree;
mod words;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::Args;

use self::text::Narrator;
use self::tree::Tree;
use self::words::Words;
use super::args::Search;
use super::ending::Ending;
use super::task::Task;
use crate::problems::picture::SVG;
use crate::problems::problem::Format;
use crate::trace::{Step, Trace};
use crate::{Kernel, Learning, Options};

#[derive(Args, Clone, Default)]
pub(super) struct Follow {
    /// Print each decision, what it removes, each failure and each backtrack
    #[arg(long)]
    trace: bool,
    /// Draw the search tree in this file
    #[arg(long, value_name = "FILE.svg")]
    tree: Option<PathBuf>,
    /// Show the domains at each node of the tree
    #[arg(long, requires = "tree")]
    domains: bool,
}

/// What has been seen of one instance's search.
pub(super) struct Follower(Arc<Mutex<Seen>>);

struct Seen {
    words: Words,
    narrator: Option<Narrator>,
    tree: Option<Tree>,
}

impl Follow {
    pub fn is_asked(&self) -> bool {
        self.trace || self.tree.is_some()
    }

    /// Refuses a search that cannot be followed, and a file that cannot be written.
    pub fn admit(&self, search: &Search) -> Result<(), Ending> {
        let why = match (&self.tree, search.kernel) {
            (Some(_), Kernel::Packed | Kernel::Local) => {
                "`--tree` draws the search of the general kernel only; leave out `--kernel`"
            }
            (None, Kernel::Packed) if self.trace => {
                "`--trace` cannot follow the packed kernel, which searches many nodes at once; leave out `--kernel`"
            }
            (Some(_), _) if search.learning == Learning::On => {
                "a search that learns has no tree to draw; `--trace` can follow it"
            }
            (path, _) => return path.as_deref().map_or(Ok(()), tree::admit),
        };
        Err(Ending::Failed(why.into()))
    }

    /// Makes a search with these options tell its steps, if that is asked for.
    pub fn start(
        &self,
        task: &Task<'_>,
        options: Options,
    ) -> Result<(Options, Option<Follower>), Ending> {
        if !self.is_asked() {
            return Ok((options, None));
        } else if self.tree.is_some() && task.index > 0 {
            return Err(Ending::refused(
                "`--tree` draws the search of one instance, and this is a second",
            ));
        }
        let tree = self.tree.clone().map(|path| Tree::new(path, self.domains));
        tree.iter().for_each(|_| task.spool.owe_file());
        let seen = Seen {
            words: Words::of(task.instance),
            narrator: self.trace.then(Narrator::default),
            tree,
        };
        let seen = Arc::new(Mutex::new(seen));
        let (follower, spool) = (Follower(Arc::clone(&seen)), Arc::clone(task.spool));
        // A document stays whole.
        let is_apart = matches!(task.format(), Format::Json | Format::Jsonl | Format::Own(SVG));
        let hear = move |step: &Step<'_>| {
            let Seen { words, narrator, tree } = &mut *lock(&seen);
            tree.iter_mut().for_each(|tree| tree.hear(step, words));
            match narrator.as_mut().map(|it| it.tell(step, words)) {
                Some(lines) if is_apart => _ = io::stderr().write_all(lines.as_bytes()),
                Some(lines) => spool.write(|out| out.extend(lines.bytes())),
                None => {}
            }
        };
        Ok((options.trace(Trace(Arc::new(hear))), Some(follower)))
    }
}

impl Follower {
    /// Writes the tree, if there is one.
    pub fn finish(&self, task: &Task<'_>, is_stopped: bool) -> Result<(), Ending> {
        let Some(tree) = &lock(&self.0).tree else { return Ok(()) };
        task.spool.hold(true);
        tree.write(is_stopped)
    }
}

fn lock(seen: &Mutex<Seen>) -> MutexGuard<'_, Seen> {
    seen.lock().unwrap_or_else(PoisonError::into_inner)
}
