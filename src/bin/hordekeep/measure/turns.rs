//! Worlds that are compared take short turns, so that whatever the machine does to one it does to all.

use std::thread;
use std::time::Duration;

use anyhow::Result;

/// The quickest world's turn lasts about this long. In a shorter turn, refilling the caches that
/// the others emptied would count for much. In a longer one, the worlds would meet different noise.
const TURN_MS: f64 = 10.0;
/// The most ticks in a turn, so that small worlds still alternate often.
const TURN_TICKS: u32 = 32;
/// Lets the workers of the world that has just had its turn stop spinning, and sleep.
const PAUSE: Duration = Duration::from_micros(200);

/// Has each world play as many ticks as `lengths` gives it, in turns and in a random order.
///
/// `play` is given a world's index and a number of ticks, and returns their milliseconds. After
/// every world has had a turn, `goes_on` is given the ticks so far, and may end the turns early.
pub fn take_turns(
    lengths: &[u32],
    mut play: impl FnMut(usize, u32) -> Result<f64>,
    mut goes_on: impl FnMut(u32) -> bool,
) -> Result<()> {
    if let [ticks] = lengths {
        return play(0, *ticks).map(drop);
    }
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    let (mut done, mut tick_ms) = (0, TURN_MS);
    loop {
        order.retain(|world| lengths[*world] > done);
        if order.is_empty() || !goes_on(done) {
            return Ok(());
        }
        // Turns vary in length, so that no tick is the first of its turn in every repeat.
        let fitting = (TURN_MS / tick_ms).min(TURN_TICKS.into());
        let turn = ((fitting * (0.75 + fastrand::f64() / 2.0)).round() as u32).max(1);
        fastrand::shuffle(&mut order);
        tick_ms = f64::MAX;
        for &world in &order {
            thread::sleep(PAUSE);
            let ticks = turn.min(lengths[world] - done);
            tick_ms = tick_ms.min(play(world, ticks)? / f64::from(ticks));
        }
        done += turn;
    }
}
