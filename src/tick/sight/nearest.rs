//! Casts a batch of rays from monsters to candidates, and keeps each monster's nearest clear one.

use std::ops::Range;

use crate::grid::Points;
use crate::mind::Sense;
use crate::simd::{Isa, List, MAX_LANES, Simd, dispatch};
use crate::store::Key;
use crate::tick::{CHUNK, Scene};

/// Set in the number of a subject that is a player.
const PLAYER: i32 = 1 << 30;
/// The bits of a squared distance that is further than any.
const FAR: i32 = f32::MAX.to_bits() as i32;
/// A batch is cast when it has this many rays, so that it stays in cache in any crush.
const FULL_BATCH: usize = 2048;

/// Whom a ray was cast to.
enum Subject {
    /// By index among the sorted players.
    Player(usize),
    /// By row.
    Monster(usize),
}

impl Subject {
    #[inline(always)]
    fn new(number: i32) -> Self {
        match number & PLAYER {
            0 => Self::Monster(number as usize),
            _ => Self::Player((number ^ PLAYER) as usize),
        }
    }
}

/// What the rays of a batch are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    SeePlayers,
    SeeMonsters,
    Listen,
}

/// The nearest subject so far, for each row of a chunk.
pub struct Nearest {
    pub rows: Range<usize>,
    /// The bits of its squared distance, which order as the floats do.
    pub distance: Vec<i32>,
    subject: Vec<i32>,
    /// Rays to cast: the monster's row, and the subject's index or row.
    pub pairs: List<2>,
    /// Those found clear, with their squared lengths.
    clear: List<3>,
    pub rays: u64,
}

impl Default for Nearest {
    fn default() -> Self {
        Self {
            rows: 0..0,
            distance: vec![FAR; CHUNK + MAX_LANES],
            subject: vec![0; CHUNK],
            pairs: List::default(),
            clear: List::default(),
            rays: 0,
        }
    }
}

impl Nearest {
    pub fn reset(&mut self, rows: Range<usize>) {
        self.rows = rows;
        self.distance.fill(FAR);
    }

    #[inline(always)]
    pub fn cast_if_full(&mut self, scene: &Scene, purpose: Purpose) {
        if self.pairs.len() >= FULL_BATCH {
            self.cast(scene, purpose);
        }
    }

    /// Casts the pairs' rays, and empties the list.
    #[inline(never)]
    pub fn cast(&mut self, scene: &Scene, purpose: Purpose) {
        self.rays += self.pairs.len() as u64;
        cast_pairs(
            scene.isa,
            scene,
            purpose == Purpose::SeePlayers,
            &self.pairs,
            &mut self.clear,
        );
        self.pairs.clear();
        for item in 0..self.clear.len() {
            let [row, subject, distance] = self.clear.get(item);
            if purpose == Purpose::Listen
                && !is_worth_hearing(scene, row as usize, subject as usize)
            {
                continue;
            }
            let index = row as usize - self.rows.start;
            let (best, holder) = (self.distance[index], self.subject[index]);
            let wins = if distance == best {
                outranks(scene, subject, holder)
            } else {
                distance < best
            };
            self.distance[index] = best.min(distance);
            self.subject[index] = std::hint::select_unpredictable(wins, subject, holder);
        }
    }

    pub fn list_winners(&self, isa: Isa, winners: &mut Winners) {
        list_winners(isa, self, winners);
    }
}

/// The chunk's index of each row that has a subject, and that subject. The two sorts are listed
/// apart, since a branch between them would be a coin toss.
#[derive(Default)]
pub struct Winners {
    pub players: List<2>,
    pub monsters: List<2>,
}

fn is_worth_hearing(scene: &Scene, listener: usize, teller: usize) -> bool {
    debug_assert_eq!(scene.columns.tag(teller).sense(), Sense::Sight);
    scene.stage.heeds(
        scene.columns.slot(listener),
        Key(scene.columns.target[teller]),
    )
}

/// Breaks a tie by who the two are, since their rows must not show in a result.
#[cold]
fn outranks(scene: &Scene, subject: i32, holder: i32) -> bool {
    let target = |number| match Subject::new(number) {
        Subject::Player(player) => scene.stage.target(scene.players.keys[player]),
        Subject::Monster(row) => scene.stage.target(Key::monster(scene.columns.slot(row))),
    };
    target(subject) < target(holder)
}

dispatch! {
    fn cast_pairs(scene: &Scene, players: bool, pairs: &List<2>, clear: &mut List<3>) = cast_pairs_in_lanes
}

#[inline(always)]
fn cast_pairs_in_lanes<S: Simd>(
    simd: S,
    scene: &Scene,
    players: bool,
    pairs: &List<2>,
    clear: &mut List<3>,
) {
    let (xs, ys, mark) = match players {
        true => (&*scene.players.x, &*scene.players.y, PLAYER),
        false => (scene.columns.x, scene.columns.y, 0),
    };
    clear.clear();
    for start in (0..pairs.len()).step_by(S::LANES) {
        let [rows, subjects] = pairs.lanes(simd, start);
        let (from, to) = (
            scene.places_of(rows),
            Points {
                x: subjects.gather(xs),
                y: subjects.gather(ys),
            },
        );
        let is_clear = scene
            .stage
            .walls
            .rays_are_clear(from, to, simd.before(start, pairs.len()));
        clear.push_lanes(
            is_clear,
            [
                rows,
                subjects | mark,
                from.offset_to(to).length_squared().as_bits(),
            ],
        );
    }
}

dispatch! {
    fn list_winners(nearest: &Nearest, winners: &mut Winners) = list_winners_in_lanes
}

#[inline(always)]
fn list_winners_in_lanes<S: Simd>(simd: S, nearest: &Nearest, winners: &mut Winners) {
    winners.players.clear();
    winners.monsters.clear();
    for index in (0..nearest.rows.len()).step_by(S::LANES) {
        let (has_one, subject) = (
            simd.load(&nearest.distance, index).lt(FAR),
            simd.load(&nearest.subject, index),
        );
        let (is_monster, fields) = (
            subject.lt(PLAYER),
            [simd.count_from(index), subject & (PLAYER - 1)],
        );
        winners.players.push_lanes(has_one & !is_monster, fields);
        winners.monsters.push_lanes(has_one & is_monster, fields);
    }
}
