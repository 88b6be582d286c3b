//! The monsters' hot columns: all that a tick reads of a monster that has nothing to decide.

use crate::base::TargetKey;
use crate::fast::store::Column;
use crate::grid::Point;
use crate::model::{Body, DropSchedule, Gait, Intent, Monster, Sense, State};
use crate::simd::{Ints, MAX_LANES, Mask, Simd};

/// Rows of padding before the first monster and after the last, so that kernels can load whole
/// vectors, at any shift, with no tail loop. The first monster is in row `PAD`.
pub const PAD: usize = 2 * MAX_LANES;

/// The `y` of a padding row, which lies in no strip.
const NOWHERE: i32 = -(1 << 29);

/// The `window` of a row that has come to a new tile, or has had a door change near it.
pub const UNCUT: i32 = -1;

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident),*) => {
        /// One `T` for each hot column: a vector, a slice, or one row's value.
        #[derive(Clone, Debug, Default)]
        pub struct Columns<T> {
            $($(#[$doc])* pub $name: T,)*
        }

        impl<T> Columns<T> {
            const COUNT: usize = [$(stringify!($name)),*].len();

            #[inline(always)]
            pub fn view<'a, U>(&'a self, f: impl Fn(&'a T) -> U) -> Columns<U> {
                Columns { $($name: f(&self.$name),)* }
            }

            #[inline(always)]
            pub fn each(&self) -> [&T; Columns::<()>::COUNT] {
                [$(&self.$name),*]
            }

            #[inline(always)]
            pub fn each_mut(&mut self) -> [&mut T; Columns::<()>::COUNT] {
                [$(&mut self.$name),*]
            }

            #[inline(always)]
            pub fn map<'a, U>(&'a mut self, mut f: impl FnMut(&'a mut T) -> U) -> Columns<U> {
                Columns { $($name: f(&mut self.$name),)* }
            }
        }
    };
}

columns! {
    x,
    y,
    /// The last tick's step: x in the low half, y in the high.
    velocity,
    /// The facing in the low half, and the spin in the high.
    pose,
    slot,
    /// A [`Tag`].
    tag,
    aim_x,
    aim_y,
    /// A [`TargetKey`], or -1.
    target,
    wake_tick,
    /// The bits of an `f32`.
    wake_distance,
    /// The walls round its tile, a bit each, or [`UNCUT`].
    window
}

/// The hot columns, kept sorted by place. Each is `PAD` rows, the monsters, and more padding.
#[derive(Clone, Debug)]
pub struct Rows {
    columns: Columns<Column>,
    len: usize,
}

impl Default for Rows {
    fn default() -> Self {
        let mut next = 0;
        let columns = Columns::<()>::default().map(|()| {
            next += 1;
            Column::new(next)
        });
        let mut rows = Self { columns, len: 0 };
        rows.resize(0);
        rows
    }
}

impl Rows {
    /// The whole columns, padding included.
    #[inline]
    pub fn columns(&self) -> Columns<&[i32]> {
        self.columns.view(|column| &**column)
    }

    /// The columns from the first monster to the end of the last vector, to cut into chunks.
    pub fn writable(&mut self) -> Columns<&mut [i32]> {
        let rows = self.padded_range();
        self.columns.map(|column| &mut column[rows.clone()])
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The rows that hold monsters.
    pub fn range(&self) -> std::ops::Range<usize> {
        PAD..PAD + self.len
    }

    /// The rows that a sweep visits: the monsters, rounded up to whole vectors.
    pub fn padded_range(&self) -> std::ops::Range<usize> {
        PAD..PAD + self.len.next_multiple_of(MAX_LANES)
    }

    /// Makes room for `len` monsters, and marks the rest as padding.
    pub fn resize(&mut self, len: usize) {
        self.len = len;
        let rows = self.padded_range().end + PAD;
        for column in self.columns.each_mut() {
            column.resize(rows);
        }
        self.columns.y[..PAD].fill(NOWHERE);
        self.columns.y[PAD + len..].fill(NOWHERE);
    }

    /// Appends a monster, out of order until the next sort, and gives its row.
    pub fn push(&mut self, monster: &Monster) -> usize {
        let row = self.range().end;
        self.resize(self.len + 1);
        self.write(row, monster);
        row
    }

    pub fn write(&mut self, row: usize, monster: &Monster) {
        let Monster {
            body,
            kind,
            memory,
            intent,
        } = monster;
        let mut columns = self.columns.map(|column| &mut **column);
        (columns.x[row], columns.y[row]) = (body.at.x, body.at.y);
        columns.velocity[row] = pack(body.velocity);
        columns.pose[row] = body.facing.into();
        columns.slot[row] = memory.id.slot() as i32;
        columns.tag[row] = Tag::born(*kind, monster.schedule()).0;
        columns.set_intent(row, intent);
        self.forget_window(row);
    }

    pub fn forget_window(&mut self, row: usize) {
        self.columns.window[row] = UNCUT;
    }
}

impl<T: AsRef<[i32]>> Columns<T> {
    #[inline(always)]
    pub fn at(&self, row: usize) -> Point {
        Point::new(self.x.as_ref()[row], self.y.as_ref()[row])
    }

    #[inline(always)]
    pub fn aim(&self, row: usize) -> Point {
        Point::new(self.aim_x.as_ref()[row], self.aim_y.as_ref()[row])
    }

    #[inline(always)]
    pub fn tag(&self, row: usize) -> Tag<i32> {
        Tag(self.tag.as_ref()[row])
    }

    #[inline(always)]
    pub fn slot(&self, row: usize) -> usize {
        self.slot.as_ref()[row] as usize
    }

    #[inline(always)]
    pub fn body(&self, row: usize) -> Body {
        Body {
            at: self.at(row),
            velocity: unpack(self.velocity.as_ref()[row]),
            facing: self.pose.as_ref()[row] as u16,
        }
    }

    #[inline(always)]
    pub fn intent(&self, row: usize) -> Intent {
        let (tag, target) = (self.tag(row), self.target.as_ref()[row]);
        Intent {
            state: tag.state(),
            sense: tag.sense(),
            gait: tag.gait(),
            target: (target >= 0).then_some(TargetKey(target)),
            aim: self.aim(row),
            queues: tag.0 >> QUEUES & 1 == 1,
            ring_bearing: (tag.0 >> PLACE) as u8,
            spin: unpack(self.pose.as_ref()[row])[1],
            wake_tick: self.wake_tick.as_ref()[row] as u32,
            wake_distance: f32::from_bits(self.wake_distance.as_ref()[row] as u32),
        }
    }
}

impl Columns<&mut [i32]> {
    #[inline(always)]
    pub fn set_intent(&mut self, row: usize, intent: &Intent) {
        self.tag[row] = self.tag(row).with(intent).0;
        self.pose[row] = pack([self.pose[row] as i16, intent.spin]);
        (self.aim_x[row], self.aim_y[row]) = (intent.aim.x, intent.aim.y);
        self.target[row] = intent.target.map_or(-1, |key| key.0);
        self.wake_tick[row] = intent.wake_tick as i32;
        self.wake_distance[row] = intent.wake_distance.to_bits() as i32;
    }

    /// The columns, known to the compiler to be equally long. See [`same_length`](crate::simd::same_length).
    #[inline(always)]
    pub fn same_length(mut self) -> Self {
        let len = self.x.len();
        self.map(|column| &mut std::mem::take(column)[..len])
    }

    /// Cuts off the first `rows` rows, or all that are left.
    pub fn split_off(&mut self, rows: usize) -> Self {
        self.map(|column| {
            let whole = std::mem::take(column);
            let front;
            (front, *column) = whole.split_at_mut(rows.min(whole.len()));
            front
        })
    }
}

/// Two halves in one lane.
#[inline(always)]
fn pack([low, high]: [i16; 2]) -> i32 {
    i32::from(low as u16) | i32::from(high) << 16
}

#[inline(always)]
pub fn unpack(halves: i32) -> [i16; 2] {
    [halves as i16, (halves >> 16) as i16]
}

/// A monster's small fields in one lane. From the low bits up: kind (8), the beat of its
/// crumbs (3), place (8), state (4), sense (2), whether it queues (1) and gait (4).
#[derive(Clone, Copy)]
pub struct Tag<T>(pub T);

const BEAT: i32 = 8;
const PLACE: i32 = 11;
const STATE: i32 = 19;
const SENSE: i32 = 23;
const QUEUES: i32 = 25;
const GAIT: i32 = 26;

impl Tag<i32> {
    fn born(kind: u8, schedule: DropSchedule) -> Self {
        Self(i32::from(kind) | (schedule.beat() as i32) << BEAT)
    }

    #[inline(always)]
    fn with(self, intent: &Intent) -> Self {
        let (state, sense, gait) = (intent.state as i32, intent.sense as i32, intent.gait as i32);
        let kept = self.0 & ((1 << PLACE) - 1) | i32::from(intent.queues) << QUEUES;
        Self(
            kept | i32::from(intent.ring_bearing) << PLACE
                | state << STATE
                | sense << SENSE
                | gait << GAIT,
        )
    }

    #[inline(always)]
    pub fn kind(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn state(self) -> State {
        State::ALL[(self.0 >> STATE) as usize & 15]
    }

    #[inline(always)]
    pub fn sense(self) -> Sense {
        Sense::ALL[(self.0 >> SENSE) as usize & 3]
    }

    #[inline(always)]
    pub fn gait(self) -> Gait {
        Gait::ALL[(self.0 >> GAIT) as usize & 7]
    }
}

impl<S: Simd> Tag<Ints<S>> {
    #[inline(always)]
    pub fn kinds(self) -> Ints<S> {
        self.0 & 0xff
    }

    #[inline(always)]
    pub fn beats(self) -> Ints<S> {
        (self.0 >> BEAT) & 7
    }

    #[inline(always)]
    pub fn places(self) -> Ints<S> {
        (self.0 >> PLACE) & 0xff
    }

    #[inline(always)]
    pub fn states(self) -> Ints<S> {
        (self.0 >> STATE) & 15
    }

    #[inline(always)]
    pub fn senses(self) -> Ints<S> {
        (self.0 >> SENSE) & 3
    }

    #[inline(always)]
    pub fn queues(self) -> Mask<S> {
        self.0.has_bit(QUEUES)
    }

    #[inline(always)]
    pub fn gaits(self) -> Ints<S> {
        self.0 >> GAIT
    }

    #[inline(always)]
    pub fn has_gait(self, gait: Gait) -> Mask<S> {
        self.gaits().eq(gait as i32)
    }
}
