//! What happens by the clock: players' paths, doors and noises.

use serde::{Deserialize, Serialize};

use crate::grid::Point;

/// Where a scripted player is: straight between keys, and still before and after them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    first: (u32, Point),
    /// By rising tick.
    later: Vec<(u32, Point)>,
}

impl Path {
    /// `None` if there are no keys. Their ticks must rise.
    pub fn new(keys: Vec<(u32, Point)>) -> Option<Self> {
        let (&first, later) = keys.split_first()?;
        let later = later.to_vec();
        Some(Self { first, later })
    }

    /// Whether one read from a snapshot is safe to follow.
    pub fn is_sound(&self) -> bool {
        let keys = || [&self.first].into_iter().chain(&self.later);
        keys().is_sorted_by(|a, b| a.0 < b.0) && keys().all(|key| key.1.is_place())
    }

    pub fn at(&self, tick: u32) -> Point {
        let next = self.later.partition_point(|(key, _)| *key <= tick);
        let (start, from) = self.later[..next].last().unwrap_or(&self.first);
        let Some((end, to)) = self.later.get(next).filter(|_| tick > *start) else {
            return *from;
        };
        let (elapsed, duration) = (i64::from(tick - start), i64::from(end - start));
        let between = |from: i32, to: i32| {
            let way = (i64::from(to) - i64::from(from)) * elapsed;
            from + (way + duration / 2).div_euclid(duration) as i32
        };
        Point::new(between(from.x, to.x), between(from.y, to.y))
    }
}

/// Something that happens at a place when a tick begins. Tick 0 is the set-up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cue {
    pub tick: u32,
    pub at: Point,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Action {
    Door { closed: bool },
    Noise { loudness: f32 },
}

/// The cues of one tick, out of cues in the order of their ticks.
pub fn due(cues: &[Cue], tick: u32) -> impl Iterator<Item = &Cue> {
    let first = cues.partition_point(|cue| cue.tick < tick);
    cues[first..].iter().take_while(move |cue| cue.tick == tick)
}
