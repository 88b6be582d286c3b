//! Moves a disc of any size through the walls, sliding along those that it meets.
//!
//! Every move is swept, so nothing tunnels. Lengths are in tiles.

use glam::DVec2;

use super::{Point, TILE, TilePos, Walls};

/// The least radius. A thinner disc could end in a wall once its place is rounded to `f32`.
const THINNEST: f64 = 1.0 / 256.0;
/// After this far, or a quarter of its radius, a disc takes up its own course again. So it rolls
/// round a corner, and does not leave along the tangent.
const STRIDE: f64 = 0.125;
/// The most walls that one stride meets, and the most pushes that free a disc.
const TURNS: usize = 4;
/// An overlap that is only rounding.
const SLACK: f64 = 1e-9;

/// Where a disc ends up. One that starts in a wall is first moved clear. All numbers are finite.
pub fn slide(walls: &Walls, from: DVec2, step: DVec2, radius: f64) -> DVec2 {
    let mut disc = Disc {
        walls,
        at: onto_floor(walls, from),
        radius: radius.max(THINNEST),
    };
    disc.step_clear();
    let strides = (step.length() / STRIDE.max(disc.radius / 4.0)).ceil();
    let (free_end, mut is_free) = (disc.at + step, true);
    for _ in 0..strides as u32 {
        let before = disc.at;
        is_free &= disc.stride(step / strides);
        if !is_free && disc.at == before {
            break;
        }
    }
    // The sum of the strides is rounded differently.
    if is_free { free_end } else { disc.at }
}

/// `at` if it is on the floor and touches no wall, and otherwise the nearest point that is so.
fn onto_floor(walls: &Walls, at: DVec2) -> DVec2 {
    let [first, last] = [-0.25, 0.25].map(|side| (at + side * THINNEST).floor().as_ivec2());
    if walls.box_is_floor(first, last) {
        return at;
    }
    let size = TilePos::new(walls.width(), walls.height());
    let units = (at * f64::from(TILE)).as_ivec2();
    let units = units.clamp(TilePos::ZERO, size * TILE - 1);
    let floor = walls.nearest_floor(Point::new(units.x, units.y), size.max_element());
    let tile = floor.expect("a map has floor").tile().as_dvec2();
    at.clamp(tile + THINNEST, tile + 1.0 - THINNEST)
}

struct Disc<'a> {
    walls: &'a Walls,
    at: DVec2,
    radius: f64,
}

/// Where a moving disc meets a wall.
struct Contact {
    /// How much of the step it has made by then.
    share: f64,
    /// The way out of the wall.
    normal: DVec2,
}

impl Disc<'_> {
    /// Leaves the walls that it overlaps, the deepest first, as far as there is room.
    fn step_clear(&mut self) {
        for _ in 0..TURNS {
            let ways = self.walls_near(DVec2::ZERO).map(|wall| self.way_out(wall));
            let deepest = ways.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            match deepest {
                Some(way) if way.length() > SLACK => _ = self.stride(way),
                _ => return,
            }
        }
    }

    /// The shortest move that ends its overlap with a wall.
    fn way_out(&self, wall: TilePos) -> DVec2 {
        let away = self.at - self.at.clamp(wall.as_dvec2(), wall.as_dvec2() + 1.0);
        away.normalize_or_zero() * (self.radius - away.length()).max(0.0)
    }

    /// Moves, turning what is left of the step along each wall that it meets. True if it met none.
    fn stride(&mut self, step: DVec2) -> bool {
        let mut rest = step;
        for turn in 0..TURNS {
            let contacts = self
                .walls_near(rest)
                .filter_map(|wall| self.contact(wall, rest));
            let Some(Contact { share, normal }) = contacts.min_by(Contact::order) else {
                self.at += rest;
                return turn == 0;
            };
            self.at += rest * share;
            rest = rest.reject_from_normalized(normal) * (1.0 - share);
            if rest.dot(step) <= SLACK * step.length_squared() {
                break;
            }
        }
        false
    }

    /// The walls in the box that it sweeps.
    fn walls_near(&self, step: DVec2) -> impl Iterator<Item = TilePos> {
        let (walls, end) = (self.walls, self.at + step);
        let beyond = TilePos::new(walls.width(), walls.height());
        let tile = |at: DVec2| at.floor().as_ivec2().clamp(TilePos::NEG_ONE, beyond);
        let first = tile(self.at.min(end) - self.radius);
        let last = tile(self.at.max(end) + self.radius);
        (first.y..=last.y)
            .filter(move |&y| !walls.run_is_floor(y, first.x, last.x))
            .flat_map(move |y| (first.x..=last.x).map(move |x| TilePos::new(x, y)))
            .filter(|&tile| walls.is_wall(tile))
    }

    fn contact(&self, wall: TilePos, step: DVec2) -> Option<Contact> {
        let faces = [0, 1].map(|axis| self.face_contact(wall, axis, step));
        let corners = [[-1, -1], [1, -1], [-1, 1], [1, 1]]
            .map(|side| self.corner_contact(wall, side.into(), step));
        let contacts = faces.into_iter().chain(corners).flatten();
        contacts
            .filter(|one| one.share < 1.0)
            .min_by(Contact::order)
    }

    /// With the face that looks toward the step along this axis.
    fn face_contact(&self, wall: TilePos, axis: usize, step: DVec2) -> Option<Contact> {
        let (within, across) = (self.at - wall.as_dvec2(), 1 - axis);
        let gap = if step[axis] > 0.0 {
            -within[axis]
        } else {
            within[axis] - 1.0
        };
        let share = (gap - self.radius).max(0.0) / step[axis].abs();
        let meets = (0.0..=1.0).contains(&(within[across] + step[across] * share));
        (gap >= 0.0 && meets).then(|| Contact {
            share,
            normal: DVec2::AXES[axis] * -step[axis].signum(),
        })
    }

    /// With the corner on this side, if it juts out. The seams of a flat wall must catch nothing.
    fn corner_contact(&self, wall: TilePos, side: TilePos, step: DVec2) -> Option<Contact> {
        if [side.with_x(0), side.with_y(0)]
            .into_iter()
            .any(|way| self.walls.is_wall(wall + way))
        {
            return None;
        }
        let to_corner = (wall + side.max(TilePos::ZERO)).as_dvec2() - self.at;
        let course = step.try_normalize()?;
        let (ahead, aside) = (course.dot(to_corner), course.perp_dot(to_corner).abs());
        if ahead <= 0.0 || aside >= self.radius.min(to_corner.length()) - SLACK {
            return None;
        }
        let distance = (ahead - (self.radius * self.radius - aside * aside).sqrt()).max(0.0);
        Some(Contact {
            share: distance / step.length(),
            normal: (course * distance - to_corner).normalize_or(-course),
        })
    }
}

impl Contact {
    fn order(a: &Self, b: &Self) -> std::cmp::Ordering {
        a.share.total_cmp(&b.share)
    }
}
