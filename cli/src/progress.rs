//! The progress bar.

use indicatif::{ProgressBar, ProgressStyle};

/// It is drawn on standard error, and only if that is a terminal. It clears itself when dropped.
pub fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
