//! Bodies that [block](crate::Kind::blocks). A push can be overcome by a crowd, so these limit the
//! step itself, as a wall does.
//!
//! Each blocker nearby forbids a half-plane of steps that does not hold the zero step. A step is first
//! turned aside, then slides along the walls, and is not taken if it is still forbidden.

use glam::{IVec2, Vec2};

use crate::grid::{Point, TILE};
use crate::model::KindParams;

/// How deep a body may stand in a blocker. It touches, and so can strike.
const TOUCH: f32 = TILE as f32 / 128.0;
/// How deep a blocker may walk into a body that does not block, as a share of the smaller radius. The
/// overlap is what pushes that body back.
const SHOVE: f32 = 0.25;
/// A step that is turned aside leads this many units away from the blocker, which absorbs rounding.
const SKIN: f32 = 2.0;
/// How many times a step may be turned.
const TURNS: usize = 3;

/// The limit that one body sets to another's step.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// The unit vector away from the body.
    normal: Vec2,
    /// How far the step may go against that.
    gap: f32,
}

impl Barrier {
    /// The barrier that the second body is to the first, if it is one that this step could reach.
    #[inline]
    pub fn between(
        (at, kind, step): (Point, &KindParams, Vec2),
        (other_at, other_kind, other): (Point, u8, &KindParams),
    ) -> Option<Self> {
        let is_foreign = kind.layer == other.layer && !kind.allies.contains(Some(other_kind));
        if !(kind.blocks || other.blocks) || !is_foreign {
            return None;
        }
        let depth = match other.blocks {
            true => TOUCH,
            false => SHOVE * kind.radius.min(other.radius),
        };
        let away = other_at.offset_to(at);
        let gap = (away.length() - (kind.radius + other.radius - depth)).max(0.0);
        (gap < step.length()).then(|| Self {
            normal: away * (1.0 / away.length().max(1.0)),
            gap,
        })
    }

    /// How far a step goes past it.
    fn excess(self, step: Vec2) -> f32 {
        -step.dot(self.normal) - self.gap
    }
}

/// The step, turned aside from the barriers that it would pass, whatever their order.
pub fn deflect(mut step: Vec2, barriers: impl Iterator<Item = Barrier> + Clone) -> Vec2 {
    for _ in 0..TURNS {
        let passed = barriers
            .clone()
            .filter(|barrier| barrier.excess(step) > 0.0);
        // The bits of positive floats order as they do, and the normal's break ties.
        let rank = |it: &Barrier| [it.excess(step), it.normal.x, it.normal.y].map(f32::to_bits);
        let Some(worst) = passed.max_by_key(rank) else {
            break;
        };
        step += worst.normal * (worst.excess(step) + SKIN);
    }
    step.trunc()
}

/// Whether a step passes no barrier, and is no longer than the one that was wanted.
pub fn allow(step: IVec2, wanted: Vec2, mut barriers: impl Iterator<Item = Barrier>) -> bool {
    let step = step.as_vec2();
    step.length_squared() <= wanted.length_squared()
        && barriers.all(|barrier| barrier.excess(step) <= 0.0)
}
