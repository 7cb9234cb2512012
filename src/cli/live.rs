//! The line at the foot of a terminal that says where a long search stands.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A search that ends sooner shows nothing.
pub(super) const DELAY: Duration = Duration::from_secs(1);

pub(super) fn has_terminal() -> bool {
    static HAS: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    *HAS
}

/// It leaves no trace when it is dropped.
#[derive(Default)]
pub(super) struct LiveLine {
    /// With when the search first had something to say.
    text: Option<(String, Instant)>,
    bar: Option<ProgressBar>,
}

impl LiveLine {
    /// Takes any new text, and draws the line if it is time to.
    pub(super) fn update(&mut self, news: Option<String>, started: Instant) {
        if let Some(news) = news {
            self.text = Some((news, self.text.take().map_or_else(Instant::now, |text| text.1)));
        }
        if let Some((text, _)) = self.text.as_ref().filter(|text| text.1.elapsed() >= DELAY) {
            let style = || ProgressStyle::with_template("{wide_msg}").expect("it is well formed");
            let bar = self.bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
            bar.set_message(format!("{} s: {text}", started.elapsed().as_secs()));
        }
    }

    /// Makes room for other output, until the next update.
    pub(super) fn clear(&mut self) {
        self.bar.take().inspect(ProgressBar::finish_and_clear);
    }
}

impl Drop for LiveLine {
    fn drop(&mut self) {
        self.clear();
    }
}
