//! The progress bar of long work, and Ctrl+C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};

use einmal_books::{Progress, Stage};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

pub struct Watcher {
    /// It draws only on a terminal.
    bar: ProgressBar,
    listening: Once,
    interrupted: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new() -> Self {
        Self { bar: ProgressBar::no_length(), listening: Once::new(), interrupted: Arc::default() }
    }

    /// From now on Ctrl+C asks the work to stop. Before, and the second time, it ends the process,
    /// which the books bear at any moment.
    pub fn catch_interrupt(&self) {
        self.listening.call_once(|| drop(catch_once(SIGINT, &self.interrupted)));
    }

    pub fn show(&self, Progress { stage, done, total }: Progress) -> ControlFlow<()> {
        self.catch_interrupt();
        let (label, amount) = match stage {
            Stage::Reading => ("Reading", "{decimal_bytes} of {decimal_total_bytes}"),
            Stage::Matching => ("Matching", "{human_pos} of {human_len} events"),
            Stage::Sorting => ("Sorting", "{human_pos} of {human_len} events"),
            Stage::Pricing => ("Pricing", "{percent} %"),
            Stage::Issuing => ("Issuing", "{human_pos} of {human_len} documents"),
            Stage::Exporting => ("Writing", "{human_pos} of {human_len} documents"),
        };
        if self.bar.prefix() != label {
            let template = format!("{{prefix:8}} {{bar:30}} {amount} {{msg}}");
            self.bar.set_style(
                ProgressStyle::with_template(&template).unwrap_or_else(|_| self.bar.style()),
            );
            self.bar.set_prefix(label);
        }
        self.bar.update(|bar| {
            bar.set_len(total);
            bar.set_pos(done);
        });
        if !self.interrupted.load(Ordering::Relaxed) {
            return ControlFlow::Continue(());
        }
        if matches!(stage, Stage::Matching | Stage::Sorting | Stage::Exporting) {
            self.bar.set_message("(too late to cancel; Ctrl+C again stops all the same)");
        }
        ControlFlow::Break(())
    }

    pub fn clear(&self) {
        if !self.bar.prefix().is_empty() {
            self.bar.finish_and_clear();
        }
    }
}

/// The signal sets the flag. Once that is set, the signal ends the process as it usually does.
pub fn catch_once(signal: i32, caught: &Arc<AtomicBool>) -> std::io::Result<()> {
    flag::register_conditional_default(signal, caught.clone())?;
    flag::register(signal, caught.clone()).map(drop)
}
