//! The search for seekers that have too many rows in range to test them one by one.
//!
//! Such seekers stand in a crowd, or see far. Those of one kind in one square of the map form a
//! squad, and share the costly part: a flood that rules out what walls hide, and one pass over the
//! rest that picks out their subjects. The subjects are then tried in rings, nearest first, so that
//! each clear ray rules out those beyond it.

use std::ops::Range;

use super::Mode;
use super::cones::{Context, Source, Sources};
use super::nearest::{Candidates, FAR};
use super::scan::subject_misses;
use crate::fast::scanner::{Hit, Hits, Pairs};
use crate::fast::store::{BLOCK, COARSE_SHIFT, STRIP_SHIFT, coarse, coarse_limit};
use crate::grid::view_flood::{SIDE, ViewFlood};
use crate::grid::{Point, TILE};
use crate::simd::{MAX_LANES, Scalar, Simd, dispatch, set_lanes};

/// A square with more seekers than this has a squad for each quarter.
const MOST_IN_A_SQUARE: usize = 24;
/// With no more subjects than this, it is quicker to cast every ray than to try the nearest first.
const FEW_SUBJECTS: usize = 4;
/// What rounding to coarse places may add to the distances between three of them, in coarse steps.
const SLACK: i32 = 6;

#[derive(Default)]
pub struct Squads {
    /// From the high bits down: the square, the kind, whether it expects few, the quarter of the
    /// square, and the source.
    keys: Vec<u64>,
    members: Vec<Member>,
    flood: Box<ViewFlood>,
    /// The squared coarse distance from the squad's middle, and the row, of each subject not yet tried.
    subjects: Vec<(i32, i32)>,
    ring: Ring,
    /// The last squad's middle, and how far from there its nearest subject was, if it had many.
    hint: Option<(Point, i32)>,
    hits: Hits,
    /// How many rows and subjects have been tested.
    pub tested: u64,
}

const QUARTER_SHIFT: u32 = 20;
const SQUAD_SHIFT: u32 = QUARTER_SHIFT + 2;

#[derive(Clone, Copy)]
struct Member {
    source: Source,
    /// How far it is from the squad's middle, in coarse steps.
    offset: i32,
    /// The squared coarse distance within which it needs to try everyone.
    limit: i32,
    /// The squared coarse distance within which it has tried all of the present ring.
    tried: i32,
}

/// The subjects that are being tried.
#[derive(Default)]
struct Ring {
    rows: Vec<i32>,
    /// Their coarse places, and a vector of padding.
    coarse: Vec<i32>,
}

impl Context<'_> {
    /// Whether a seeker looks only about as far as its last target, and so will find few others.
    fn expects_few(&self, index: i32) -> bool {
        self.observers.mode != Mode::Listen && self.ranges.bound[index] != FAR
    }
}

impl Squads {
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        context: Context,
        sources: &Sources,
        candidates: &mut Candidates,
    ) {
        let (bodies, mut keys) = (context.observers.bodies, std::mem::take(&mut self.keys));
        keys.extend(sources.iter().map(|source| {
            let (index, tile) = (
                source.index(),
                bodies.at(source.index()).tile().as_u64vec2(),
            );
            let square = (tile.y / SIDE as u64) << 12 | (tile.x / SIDE as u64);
            let kind = u64::from(bodies.kind(index)) << 1 | u64::from(context.expects_few(index));
            let quarter = (tile.y >> 2 & 1) << 1 | (tile.x >> 2 & 1);
            (square << 7 | kind) << SQUAD_SHIFT | quarter << QUARTER_SHIFT | source.number as u64
        }));
        keys.sort_unstable();
        self.hint = None;
        for square in keys.chunk_by(|a, b| a >> SQUAD_SHIFT == b >> SQUAD_SHIFT) {
            let shift = if square.len() > MOST_IN_A_SQUARE {
                QUARTER_SHIFT
            } else {
                SQUAD_SHIFT
            };
            for squad in square.chunk_by(|a, b| a >> shift == b >> shift) {
                let sources = squad.iter().map(|key| Source {
                    number: (key % (1 << QUARTER_SHIFT)) as i32,
                });
                self.search_for_squad(context, sources, candidates);
            }
        }
        self.hand_over(context, candidates);
        keys.clear();
        self.keys = keys;
    }

    fn search_for_squad(
        &mut self,
        context: Context,
        sources: impl Iterator<Item = Source> + Clone,
        candidates: &mut Candidates,
    ) {
        let (
            Context {
                observers, cones, ..
            },
            bodies,
        ) = (context, context.observers.bodies);
        let mut places = sources.clone().map(|source| bodies.at(source.index()));
        let first = places.next().unwrap_or_default();
        let [min, max] = places.fold([first; 2], |corners, at| enclose(corners, [at; 2]));
        let middle = Point::new(min.x.midpoint(max.x), min.y.midpoint(max.y));
        let (corner, mut seeds, mut area) =
            (first.tile() & !(SIDE as i32 - 1), [0; SIDE], [first; 2]);
        self.members.clear();
        for source in sources {
            let at = bodies.at(source.index());
            seeds[(at.tile().y - corner.y) as usize] |= 1 << (at.tile().x - corner.x);
            area = enclose(area, cones.corners(source));
            let offset = at.distance(middle) as i32 >> COARSE_SHIFT;
            self.members.push(Member {
                source,
                offset,
                limit: cones.limit(source),
                tried: -1,
            });
        }
        let kind = bodies.kind(self.members[0].source.index());
        self.flood.fill(
            observers.obstacles()(observers.view.sim.footing(kind)).walls,
            corner,
            seeds,
            area.map(Point::tile),
        );
        if context.expects_few(self.members[0].source.index()) {
            self.list_subjects(context, middle, area, [-1, self.reach()]);
            self.take_ring(context, i32::MAX);
            return self.try_ring(context, false, candidates);
        }
        // The last squad stood next to this one, so its nearest subject tells how far to look first.
        let hint = self.hint.take().map(|(last, nearest)| {
            nearest + (last.distance(middle) as i32 >> COARSE_SHIFT) + self.width()
        });
        let first_reach = hint.map_or(self.reach(), |hint| hint.min(self.reach()));
        for reaches in [[-1, first_reach], [first_reach, i32::MAX]] {
            let reaches = reaches.map(|reach| reach.min(self.reach()));
            if reaches[0] < reaches[1] {
                self.list_subjects(context, middle, area, reaches);
                self.try_nearest_first(context, middle, candidates);
            }
        }
    }

    /// The width of a ring that is sure to hold each member's nearest subject, if it holds the middle's.
    fn width(&self) -> i32 {
        let widest = self.members.iter().map(|member| member.offset).max();
        2 * widest.unwrap_or(0) + SLACK
    }

    /// How far from the middle a subject may be of use, in coarse steps.
    fn reach(&self) -> i32 {
        self.members.iter().map(Member::reach).max().unwrap_or(0)
    }

    /// Lists the subjects that are further from the middle than the first reach, and within the second.
    fn list_subjects(
        &mut self,
        context: Context,
        middle: Point,
        [min, max]: [Point; 2],
        reaches: [i32; 2],
    ) {
        let (index, [top, bottom]) = (context.observers.index(context.whom), self.flood.rows());
        let (isa, limits) = (
            context.observers.view.isa,
            reaches.map(|reach| reach * reach.abs()),
        );
        let reach = (reaches[1] + 1) << COARSE_SHIFT;
        let (top, bottom) = (
            (top * TILE).max(middle.y - reach),
            (bottom * TILE).min(middle.y + reach),
        );
        let (min_x, max_x) = (min.x.max(middle.x - reach), max.x.min(middle.x + reach));
        self.subjects.clear();
        for strip in index.strips.between(top, bottom) {
            let first = (strip as i32) << (STRIP_SHIFT - 16);
            let Some([left, right]) = self
                .flood
                .columns(first, first + (1 << (STRIP_SHIFT - 16)) - 1)
            else {
                continue;
            };
            let rows =
                index
                    .strips
                    .run(strip, min_x.max(left * TILE), max_x.min((right + 1) * TILE));
            self.tested += rows.len() as u64;
            pick_subjects(isa, context, rows, (coarse(middle), limits), self);
        }
    }

    fn try_nearest_first(&mut self, context: Context, middle: Point, candidates: &mut Candidates) {
        if self.subjects.len() <= FEW_SUBJECTS {
            self.take_ring(context, i32::MAX);
            return self.try_ring(context, false, candidates);
        }
        let mut width = self.width().max(TILE >> COARSE_SHIFT);
        while let Some(&(nearest, _)) = self.subjects.iter().min() {
            let nearest = (nearest as f32).sqrt() as i32;
            self.hint.get_or_insert((middle, nearest));
            self.members.retain(|member| member.reach() > nearest);
            if self.members.is_empty() {
                return;
            }
            self.take_ring(context, (nearest + width).min(self.reach()).pow(2));
            for only_nearest in [true, false] {
                self.try_ring(context, only_nearest, candidates);
                self.hand_over(context, candidates);
                candidates.cast(context.observers);
                for Member { source, limit, .. } in &mut self.members {
                    if let found @ ..FAR = candidates.distances()[source.index()] {
                        *limit = coarse_limit(Scalar.ints(found).as_floats())
                            .sum()
                            .min(*limit);
                    }
                }
            }
            width *= 2;
        }
    }

    /// Moves the subjects within a squared distance to the ring.
    fn take_ring(&mut self, context: Context, limit: i32) {
        let (Ring { rows, coarse }, index) =
            (&mut self.ring, context.observers.index(context.whom));
        rows.clear();
        rows.extend(
            self.subjects
                .extract_if(.., |subject| subject.0 <= limit)
                .map(|(_, row)| row),
        );
        coarse.clear();
        coarse.extend(
            rows.iter()
                .map(|&row| index.coarse[row as usize])
                .chain([0; MAX_LANES]),
        );
        self.members.iter_mut().for_each(|member| member.tried = -1);
    }

    fn try_ring(&mut self, context: Context, only_nearest: bool, candidates: &mut Candidates) {
        if !self.ring.rows.is_empty() {
            try_ring(
                context.observers.view.isa,
                context,
                only_nearest,
                self,
                candidates,
            );
        }
    }

    fn hand_over(&mut self, context: Context, candidates: &mut Candidates) {
        if self.hits.len() > 0 {
            candidates.offer(context.observers, context.whom, Pairs::Sought(&self.hits));
            self.hits.clear();
        }
    }
}

impl Member {
    fn reach(&self) -> i32 {
        (self.limit as f32).sqrt() as i32 + self.offset + SLACK
    }
}

fn enclose([a, b]: [Point; 2], [c, d]: [Point; 2]) -> [Point; 2] {
    [
        Point::new(a.x.min(c.x), a.y.min(c.y)),
        Point::new(b.x.max(d.x), b.y.max(d.y)),
    ]
}

dispatch! {
    /// Lists the rows of interest that the flood reaches, between two squared distances of a coarse place.
    fn pick_subjects(context: Context, rows: Range<usize>, annulus: (i32, [i32; 2]), squads: &mut Squads) = pick_in_lanes
}

#[inline(always)]
fn pick_in_lanes<S: Simd>(
    simd: S,
    context: Context,
    rows: Range<usize>,
    (middle, [inner, outer]): (i32, [i32; 2]),
    squads: &mut Squads,
) {
    let (
        Context {
            observers,
            whom,
            cones,
            ..
        },
        source,
    ) = (context, squads.members[0].source);
    let (index, ignored) = (observers.index(whom), simd.ints(cones.ignored(source)));
    let (places, coarse) = (index.places.view(), &index.coarse[..]);
    for first in simd.starts(rows.clone()) {
        let is_ignored = subject_misses(
            whom,
            observers.mode,
            places.identities(simd, first),
            ignored,
        );
        let offset = simd.load(coarse, first).sub_halves(simd.ints(middle));
        let distance = offset.dot_halves(offset);
        let misses =
            (is_ignored | (distance - (inner + 1)) | (simd.ints(outer) - distance)).is_negative();
        if !misses.all() {
            let distances = distance.to_array();
            for lane in set_lanes((!misses & simd.tail_mask(first, rows.end)).bits()) {
                if squads.flood.reaches(places.at(first + lane).tile()) {
                    squads
                        .subjects
                        .push((distances[lane], (first + lane) as i32));
                }
            }
        }
    }
}

dispatch! {
    /// Lists each member's hits in the ring: all, or only the nearest and those about as near.
    fn try_ring(context: Context, only_nearest: bool, squads: &mut Squads, candidates: &mut Candidates) = try_ring_in_lanes
}

#[inline(always)]
fn try_ring_in_lanes<S: Simd>(
    simd: S,
    context: Context,
    only_nearest: bool,
    squads: &mut Squads,
    candidates: &mut Candidates,
) {
    let len = squads.ring.rows.len();
    for number in 0..squads.members.len() {
        let Member {
            source,
            mut limit,
            tried,
            ..
        } = squads.members[number];
        if limit <= tried {
            continue;
        }
        let cone = context.cones.splat(simd, source);
        if only_nearest {
            let mut least = simd.ints(limit);
            for first in simd.starts(0..len) {
                let (distance, is_outside) = cone.test(simd.load(&squads.ring.coarse, first));
                // One that hunts its own kind finds itself, at no distance.
                let counts =
                    !(is_outside | (distance - 1)).is_negative() & simd.tail_mask(first, len);
                least = least.min(counts.select_ints(distance, limit));
            }
            let least = least.to_array()[..S::LANES]
                .iter()
                .copied()
                .fold(limit, i32::min);
            // The margin takes in those that rounding may have put behind the nearest.
            limit = limit.min(least + least / 64 + 2_000);
        }
        for first in simd.starts(0..len) {
            let (distance, is_outside) = cone.test(simd.load(&squads.ring.coarse, first));
            let misses = (is_outside | (simd.ints(limit) - distance) | (distance - (tried + 1)))
                .is_negative();
            for subject in set_lanes((!misses).bits())
                .map(|lane| first + lane)
                .filter(|&subject| subject < len)
            {
                squads.hits.push(Hit {
                    row: squads.ring.rows[subject],
                    source: source.number,
                });
                if squads.hits.len() == BLOCK {
                    squads.hand_over(context, candidates);
                }
            }
        }
        squads.members[number].tried = limit;
        squads.tested += len as u64;
    }
}
