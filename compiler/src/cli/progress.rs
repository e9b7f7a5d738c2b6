//! A progress bar that appears on a terminal only once the work has taken a while.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(2);
const REDRAW: Duration = Duration::from_millis(250);

/// The bar goes when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// The thread draws for as long as the sender lives.
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(stage: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {elapsed}");
        let bar = ProgressBar::hidden().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        // Until the work says how much there is, the bar is empty.
        bar.set_length(1);
        bar.set_message(stage);
        let (alive, ended) = mpsc::channel();
        let painted = bar.clone();
        let paint = move || {
            let goes_on_after = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if goes_on_after(PATIENCE) {
                painted.set_draw_target(ProgressDrawTarget::stderr());
                painted.tick();
                while goes_on_after(REDRAW) {
                    painted.tick();
                }
            }
        };
        Self { bar, painter: std::thread::Builder::new().spawn(paint).ok().map(|thread| (alive, thread)) }
    }

    /// Gives the bar, for the work to lengthen and to advance.
    pub fn stage(&self, stage: &'static str) -> &ProgressBar {
        self.bar.set_message(stage);
        &self.bar
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.painter.take() {
            drop(alive);
            _ = thread.join();
        }
        self.bar.finish_and_clear();
    }
}
