//! A monster's small fields, packed into one lane.

use crate::limits;
use crate::model::{DropSchedule, Gait, Intent, Sense, State};
use crate::simd::{Ints, Mask, ShortMask, Shorts, Simd};

#[derive(Clone, Copy)]
pub struct Tag<T>(pub T);

/// Where a field lies. Each is as wide as its values need, so a new state, sense or gait moves
/// the fields above it and needs no edit here.
#[derive(Clone, Copy)]
struct Field {
    shift: i32,
    bits: i32,
}

const KIND: Field = Field { shift: 0, bits: 0 }.then(limits::KINDS);
const BEAT: Field = KIND.then(DropSchedule::INTERVAL as usize);
const RING_BEARING: Field = BEAT.then(256);
const STATE: Field = RING_BEARING.then(State::ALL.len());
const SENSE: Field = STATE.then(Sense::ALL.len());
const QUEUES: Field = SENSE.then(2);
const COMMANDED: Field = QUEUES.then(2);
/// The last, so that reading it takes no mask.
const GAIT: Field = COMMANDED.then(Gait::ALL.len());
const _: () = assert!(
    GAIT.shift + GAIT.bits < 32,
    "the tag is full: give a field a column"
);

impl Field {
    /// The field after this one, for so many values.
    const fn then(self, values: usize) -> Self {
        Self {
            shift: self.shift + self.bits,
            bits: values.next_power_of_two().ilog2() as i32,
        }
    }

    #[inline(always)]
    fn get(self, tag: i32) -> usize {
        (tag >> self.shift & ((1 << self.bits) - 1)) as usize
    }

    #[inline(always)]
    fn lanes<S: Simd>(self, tags: Ints<S>) -> Ints<S> {
        (tags >> self.shift) & ((1 << self.bits) - 1)
    }

    #[inline(always)]
    fn is<S: Simd>(self, tags: Ints<S>, value: i32) -> Mask<S> {
        (tags & (((1 << self.bits) - 1) << self.shift)).eq(value << self.shift)
    }
}

impl Tag<i32> {
    /// The fields that never change.
    pub fn new(kind: u8, schedule: DropSchedule) -> Self {
        Self(i32::from(kind) | (schedule.beat() as i32) << BEAT.shift)
    }

    #[inline(always)]
    pub fn with(self, intent: &Intent) -> Self {
        Self(
            self.0 & ((1 << RING_BEARING.shift) - 1)
                | i32::from(intent.ring_bearing) << RING_BEARING.shift
                | (intent.state as i32) << STATE.shift
                | (intent.sense as i32) << SENSE.shift
                | i32::from(intent.queues) << QUEUES.shift
                | i32::from(intent.is_commanded) << COMMANDED.shift
                | (intent.gait as i32) << GAIT.shift,
        )
    }

    #[inline(always)]
    pub fn ring_bearing(self) -> u8 {
        RING_BEARING.get(self.0) as u8
    }

    #[inline(always)]
    pub fn state(self) -> State {
        State::ALL[STATE.get(self.0)]
    }

    #[inline(always)]
    pub fn sense(self) -> Sense {
        Sense::ALL[SENSE.get(self.0)]
    }

    #[inline(always)]
    pub fn has_sense(self, sense: Sense) -> bool {
        SENSE.get(self.0) == sense as usize
    }

    #[inline(always)]
    pub fn is_queueing(self) -> bool {
        QUEUES.get(self.0) == 1
    }

    #[inline(always)]
    pub fn is_commanded(self) -> bool {
        COMMANDED.get(self.0) == 1
    }

    #[inline(always)]
    pub fn gait(self) -> Gait {
        Gait::ALL[GAIT.get(self.0)]
    }
}

impl<S: Simd> Tag<Ints<S>> {
    #[inline(always)]
    pub fn kinds(self) -> Ints<S> {
        KIND.lanes(self.0)
    }

    #[inline(always)]
    pub fn beats(self) -> Ints<S> {
        BEAT.lanes(self.0)
    }

    #[inline(always)]
    pub fn ring_bearings(self) -> Ints<S> {
        RING_BEARING.lanes(self.0)
    }

    #[inline(always)]
    pub fn states(self) -> Ints<S> {
        STATE.lanes(self.0)
    }

    #[inline(always)]
    pub fn senses(self) -> Ints<S> {
        SENSE.lanes(self.0)
    }

    #[inline(always)]
    pub fn senses_by(self, sense: Sense) -> Mask<S> {
        SENSE.is(self.0, sense as i32)
    }

    #[inline(always)]
    pub fn is_in(self, state: State) -> Mask<S> {
        STATE.is(self.0, state as i32)
    }

    #[inline(always)]
    pub fn gaits(self) -> Ints<S> {
        self.0 >> GAIT.shift
    }

    #[inline(always)]
    pub fn has_gait(self, gait: Gait) -> Mask<S> {
        self.gaits().eq(gait as i32)
    }
}

/// How each of two vectors of rows moves: its gait, then whether it is commanded, and in the lowest
/// bit whether it queues.
#[derive(Clone, Copy)]
pub struct Gaits<S: Simd>(pub Shorts<S>);

impl<S: Simd> Gaits<S> {
    #[inline(always)]
    pub fn new([a, b]: [Ints<S>; 2]) -> Self {
        Self(Shorts::new([a >> QUEUES.shift, b >> QUEUES.shift]))
    }

    #[inline(always)]
    pub fn are(self, gait: Gait) -> ShortMask<S> {
        Shorts(self.0.0 | 0x3_0003).eq(4 * gait as i16 + 3)
    }

    /// Whether each comes after this one in the order of the gaits.
    #[inline(always)]
    pub fn are_after(self, gait: Gait) -> ShortMask<S> {
        self.0.gt(4 * gait as i16 + 3)
    }

    /// Those whose top speed is their `run_speed`.
    #[inline(always)]
    pub fn run(self) -> ShortMask<S> {
        self.0.gt(4 * Gait::Walk as i16 + 1)
    }

    /// Those that walk, and do not slow down behind others.
    #[inline(always)]
    pub fn walk_freely(self) -> ShortMask<S> {
        Shorts(self.0.0 | 0x2_0002).eq(4 * Gait::Walk as i16 + 2)
    }
}
