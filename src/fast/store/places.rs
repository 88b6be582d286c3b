//! The four hot columns that neighbours read: where each monster is, who it is, and how it stands.

use crate::grid::{Point, Points};
use crate::limits;
use crate::simd::{Ints, MAX_LANES, Simd};

/// Rows of padding after the last monster, so that a kernel can load two vectors from any row.
const PADDING: usize = 2 * MAX_LANES;
/// The `y` of a padding row, which is out of every range.
const NOWHERE: i32 = -(1 << 29);

#[derive(Clone, Debug, Default)]
pub struct Places {
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    /// An [`Identity`].
    pub identity: Vec<i32>,
    /// A [`Stance`](super::Stance).
    pub stance: Vec<i32>,
    len: usize,
}

impl Places {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn reserve(&mut self, len: usize) {
        for column in [
            &mut self.x,
            &mut self.y,
            &mut self.identity,
            &mut self.stance,
        ] {
            column.reserve_exact(len + PADDING);
        }
    }

    /// Makes room for `len` monsters, and marks the rest as padding.
    #[inline]
    pub fn resize(&mut self, len: usize) {
        self.x.resize(len + PADDING, 0);
        self.y.resize(len + PADDING, NOWHERE);
        self.identity.resize(len + PADDING, 0);
        self.stance.resize(len + PADDING, 0);
        if len < self.len {
            self.y[len..].fill(NOWHERE);
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn at(&self, row: usize) -> Point {
        Point::new(self.x[row], self.y[row])
    }

    #[inline(always)]
    pub fn slot(&self, row: usize) -> usize {
        Identity(self.identity[row]).slot()
    }

    /// The columns, for a loop to keep in registers.
    #[inline(always)]
    pub fn view(&self) -> PlacesView<'_> {
        let len = self.x.len();
        PlacesView {
            x: &self.x,
            y: &self.y[..len],
            identity: &self.identity[..len],
        }
    }

    /// The rows that hold monsters, to cut into tasks.
    pub fn writable(&mut self) -> PlacesMut<'_> {
        let len = self.len;
        PlacesMut {
            x: &mut self.x[..len],
            y: &mut self.y[..len],
            identity: &mut self.identity[..len],
            stance: &mut self.stance[..len],
        }
    }
}

/// The columns, known to be equally long, so that they share one test of the bounds.
#[derive(Clone, Copy)]
pub struct PlacesView<'a> {
    x: &'a [i32],
    y: &'a [i32],
    identity: &'a [i32],
}

impl PlacesView<'_> {
    #[inline(always)]
    pub fn at(self, row: usize) -> Point {
        Point::new(self.x[row], self.y[row])
    }

    #[inline(always)]
    pub fn identity(self, row: usize) -> Identity<i32> {
        Identity(self.identity[row])
    }

    #[inline(always)]
    pub fn places<S: Simd>(self, simd: S, row: usize) -> Points<S> {
        Points::new(simd.load(self.x, row), simd.load(self.y, row))
    }

    /// The places and the identities of the rows that the lanes name.
    #[inline(always)]
    pub fn gather<S: Simd>(self, rows: Ints<S>) -> (Points<S>, Identity<Ints<S>>) {
        let at = Points::new(rows.gather(self.x), rows.gather(self.y));
        (at, Identity(rows.gather(self.identity)))
    }

    #[inline(always)]
    pub fn identities<S: Simd>(self, simd: S, row: usize) -> Identity<Ints<S>> {
        Identity(simd.load(self.identity, row))
    }
}

/// Some of the rows, for one task to write.
pub struct PlacesMut<'a> {
    pub x: &'a mut [i32],
    pub y: &'a mut [i32],
    pub identity: &'a mut [i32],
    pub stance: &'a mut [i32],
}

impl PlacesMut<'_> {
    /// Cuts off the first `rows` rows, or all that are left.
    pub fn split_off(&mut self, rows: usize) -> Self {
        let front = ..rows.min(self.x.len());
        let [x, y, identity, stance] = [
            &mut self.x,
            &mut self.y,
            &mut self.identity,
            &mut self.stance,
        ]
        .map(|column| column.split_off_mut(front).unwrap_or_default());
        Self {
            x,
            y,
            identity,
            stance,
        }
    }
}

/// What neighbours know of a monster, in one lane. From the low bits up: its kind, whether it saw
/// its target on the last tick, and its slot.
#[derive(Clone, Copy)]
pub struct Identity<T>(pub T);

const SEES: i32 = limits::KINDS.ilog2() as i32;
const SLOT: i32 = SEES + 1;
const KIND_MASK: i32 = (1 << SEES) - 1;
const _: () = assert!(crate::base::Handle::SLOTS << SLOT <= 1 << 31);

impl Identity<i32> {
    pub fn new(slot: usize, kind: u8) -> Self {
        Self((slot as i32) << SLOT | i32::from(kind))
    }

    #[inline(always)]
    pub fn seeing(self, sees: bool) -> Self {
        Self(self.0 & !(1 << SEES) | i32::from(sees) << SEES)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 >> SLOT) as usize
    }

    #[inline(always)]
    pub fn kind(self) -> u8 {
        (self.0 & KIND_MASK) as u8
    }
}

impl<S: Simd> Identity<Ints<S>> {
    #[inline(always)]
    pub fn slots(self) -> Ints<S> {
        self.0 >> SLOT
    }

    #[inline(always)]
    pub fn kinds(self) -> Ints<S> {
        self.0 & KIND_MASK
    }

    /// Negative if the bit of its kind is set, counting from the highest and modulo 32.
    #[inline(always)]
    pub fn kind_bit(self, kinds: Ints<S>) -> Ints<S> {
        kinds << (self.0 & 31)
    }

    /// Negative if it saw nobody. This is kept up to date only while some kind shares alerts.
    #[inline(always)]
    pub fn blind_bit(self) -> Ints<S> {
        (self.0 ^ -1) << (31 - SEES)
    }
}
