//! The engine as WebAssembly, from `web/measure`.

use anyhow::Result;

use super::Page;
use super::runs::name;
use crate::figures::{number, row, table, whole};
use crate::records::Browser;
use crate::results::Results;

pub fn fill(page: &mut Page, results: &Results) -> Result<()> {
    let unmeasured = || "The browser has not been measured for this page.".into();
    let text = results.browser.as_ref().map_or_else(unmeasured, describe);
    page.set("browser", text);
    Ok(())
}

fn describe(browser: &Browser) -> String {
    let holds = &browser.holds;
    let [most, low, high] = [holds.monsters, holds.low, holds.high].map(|n| whole(n as f64));
    let rows = [
        row!["scalar", number(browser.scalar_ms), number(1.0)],
        row!["`simd128`", number(browser.simd128_ms), browser.speedup],
    ];
    format!(
        "As WebAssembly in {}, **{most} monsters hold 60 Hz** on one thread, by their steady p99 \
         tick. The web page's own search found that count, and narrowed it to between {low} and \
         {high}.\n\n\
         The two paths below took turns in one worker on the same {} ticks of {}, and both ended \
         in the hash `{}`.\n\n{}",
        browser.browser,
        whole(browser.ticks as f64),
        name(&browser.scenario, browser.monsters),
        browser.hash,
        table(&["Path", "Raw p50, ms", "Times as fast as scalar"], &rows)
    )
}
