//! Casts a batch of rays from monsters to candidates, and keeps each monster's nearest clear one.

use std::ops::Range;

use crate::base::{Tally, TargetKey};
use crate::fast::{CHUNK, TickView};
use crate::grid::Points;
use crate::model::Sense;
use crate::simd::{Isa, List, MAX_LANES, Simd, dispatch, same_length, same_length_mut};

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
    pub tally: Tally,
}

impl Default for Nearest {
    fn default() -> Self {
        Self {
            rows: 0..0,
            distance: vec![FAR; CHUNK + MAX_LANES],
            subject: vec![0; CHUNK + MAX_LANES],
            pairs: List::default(),
            clear: List::default(),
            tally: Tally::default(),
        }
    }
}

impl Nearest {
    pub fn reset(&mut self, rows: Range<usize>) {
        self.rows = rows;
        self.distance.fill(FAR);
    }

    #[inline(always)]
    pub fn cast_if_full(&mut self, scene: &TickView, purpose: Purpose) {
        if self.pairs.len() >= FULL_BATCH {
            self.cast(scene, purpose);
        }
    }

    /// Casts the pairs' rays, and empties the list.
    #[inline(never)]
    pub fn cast(&mut self, scene: &TickView, purpose: Purpose) {
        let kinds = scene.kinds_of(self.pairs.column(0));
        self.tally
            .count(kinds, |work, rays| work.sight_rays += rays);
        cast_pairs(
            scene.isa,
            scene,
            purpose == Purpose::SeePlayers,
            &self.pairs,
            &mut self.clear,
        );
        self.pairs.clear();
        let (clear, first_row) = (self.clear.items().iter(), self.rows.start);
        let nearest = [&mut self.distance[..], &mut self.subject[..]];
        if purpose == Purpose::Listen {
            let is_heard = |&[row, teller, _]: &[i32; 3]| {
                is_worth_hearing(scene, row as usize, teller as usize)
            };
            keep_nearest(scene, clear.filter(is_heard), first_row, nearest);
        } else {
            keep_nearest(scene, clear, first_row, nearest);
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

#[inline(never)]
fn keep_nearest(
    scene: &TickView,
    clear: impl Iterator<Item = [i32; 3]>,
    first_row: usize,
    nearest: [&mut [i32]; 2],
) {
    let [distances, subjects] = same_length_mut(nearest);
    for [row, subject, distance] in clear {
        let index = row as usize - first_row;
        let (best, holder) = (distances[index], subjects[index]);
        distances[index] = best.min(distance);
        subjects[index] = std::hint::select_unpredictable(distance < best, subject, holder);
        if distance == best && outranks(scene, subject, holder) {
            subjects[index] = subject;
        }
    }
}

fn is_worth_hearing(scene: &TickView, listener: usize, teller: usize) -> bool {
    debug_assert_eq!(scene.columns.tag(teller).sense(), Sense::Sight);
    scene.sim.heeds(
        scene.columns.slot(listener),
        TargetKey(scene.columns.target[teller]),
    )
}

/// Breaks a tie by who the two are, since their rows must not show in a result.
#[cold]
fn outranks(scene: &TickView, subject: i32, holder: i32) -> bool {
    let target = |number| match Subject::new(number) {
        Subject::Player(player) => scene.sim.target(scene.players.keys[player]),
        Subject::Monster(row) => scene
            .sim
            .target(TargetKey::monster(scene.columns.slot(row))),
    };
    target(subject) < target(holder)
}

dispatch! {
    fn cast_pairs(scene: &TickView, players: bool, pairs: &List<2>, clear: &mut List<3>) = cast_pairs_in_lanes
}

#[inline(always)]
fn cast_pairs_in_lanes<S: Simd>(
    simd: S,
    scene: &TickView,
    players: bool,
    pairs: &List<2>,
    clear: &mut List<3>,
) {
    let (xs, ys, mark) = match players {
        true => (&*scene.players.x, &*scene.players.y, PLAYER),
        false => (scene.columns.x, scene.columns.y, 0),
    };
    let (pairs, mut clear) = (pairs.items(), clear.refill(pairs.len()));
    for start in pairs.starts(simd) {
        let ([rows, subjects], live) = pairs.lanes(simd, start);
        let (x, y) = (subjects.gather(xs), subjects.gather(ys));
        let (from, to) = (scene.columns.places_of(rows), Points { x, y });
        let distance = from.offset_to(to).length_squared().as_bits();
        let is_clear = scene.sim.walls.rays_are_clear(from, to, live);
        clear.push_lanes(is_clear, [rows, subjects | mark, distance]);
    }
}

dispatch! {
    fn list_winners(nearest: &Nearest, winners: &mut Winners) = list_winners_in_lanes
}

#[inline(always)]
fn list_winners_in_lanes<S: Simd>(simd: S, nearest: &Nearest, winners: &mut Winners) {
    let (len, found) = (
        nearest.rows.len(),
        same_length([&nearest.distance, &nearest.subject]),
    );
    let (mut players, mut monsters) = (winners.players.refill(len), winners.monsters.refill(len));
    for index in simd.starts(0..len) {
        let [distance, subject] = simd.load_each(found, index);
        let (has_one, is_monster) = (distance.lt(FAR), subject.lt(PLAYER));
        let fields = [simd.count_from(index), subject & (PLAYER - 1)];
        players.push_lanes(has_one & !is_monster, fields);
        monsters.push_lanes(has_one & is_monster, fields);
    }
}
