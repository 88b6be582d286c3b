//! A progress bar, which shows only on a terminal and clears itself when it is dropped.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// It is drawn between ticks by the thread that steps them, so it takes no time from one.
pub fn bar(label: String, length: u64) -> ProgressBar {
    let template = "{prefix}: {msg:10} [{wide_bar}] {percent:>3}% {eta:>4}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::stderr_with_hz(8))
        .with_style(style.progress_chars("=> "))
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}
