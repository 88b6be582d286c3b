//! When breadcrumbs fall, and how long they last.

use serde::{Deserialize, Serialize};

use crate::grid::Point;

/// One breadcrumb.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crumb {
    pub at: Point,
    /// When it fell.
    pub tick: u32,
}

/// The life of a crumb.
#[derive(Clone, Copy, Debug)]
pub struct TrailRule {
    /// A crumb can be smelled on the tick that it falls and on the next `life - 1`.
    pub life: u32,
}

impl TrailRule {
    /// The most live crumbs that one owner has.
    pub fn most_crumbs(self) -> usize {
        self.life.div_ceil(DropSchedule::INTERVAL) as usize
    }
}

/// The ticks on which a monster or a player drops crumbs: one in every `INTERVAL`, its beat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DropSchedule(u8);

impl DropSchedule {
    /// Ticks between crumbs.
    pub const INTERVAL: u32 = 8;
    /// Players drop on the first tick.
    pub const PLAYER: Self = Self(Self::INTERVAL as u8 - 1);

    /// Monsters take turns, so that no tick pays for all of them.
    pub fn monster(number: u8) -> Self {
        Self(number % Self::INTERVAL as u8)
    }

    /// The schedule that drops a crumb on this tick.
    pub fn on_beat(now: u32) -> Self {
        Self::monster(now.wrapping_neg() as u8)
    }

    /// Its number among the `INTERVAL` schedules.
    #[inline]
    pub fn beat(self) -> usize {
        usize::from(self.0) % Self::INTERVAL as usize
    }

    /// Ticks since it last dropped one: 0 if it drops one now.
    #[inline]
    pub fn newest_age(self, now: u32) -> u32 {
        (now + u32::from(self.0)) % Self::INTERVAL
    }
}
