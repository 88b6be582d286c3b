//! Sorts the kinds by which monsters they look for, or listen to.

use crate::model::{KindParams, KindTable};
use crate::simd::Table;

/// The number of the audience that listens.
pub const LISTENERS: usize = 0;
/// The most audiences. A kind that would need another gets [`NONE`].
const MOST: usize = 16;
/// Stands for no audience. It too can be a bit of a set of audiences.
const NONE: usize = MOST;

/// Kinds that search for the same monsters. Only the [`LISTENERS`] may search for their own kinds.
#[derive(Clone, Debug)]
pub struct Audience {
    /// A bit for each kind.
    pub seekers: u64,
    pub subjects: u64,
    /// Negative for a kind that is among the subjects.
    pub is_subject: Table,
    /// Whether a subject counts only while it sees someone.
    pub must_see: bool,
}

impl Audience {
    fn new(kinds: &KindTable, seekers: u64, subjects: u64) -> Self {
        let sign = |kind: usize| -((subjects >> kind & 1) as i32);
        Self {
            seekers,
            subjects,
            is_subject: Table::of_ints((0..kinds.iter().len()).map(sign)),
            must_see: false,
        }
    }

    fn of_listeners(kinds: &KindTable) -> Self {
        let those = |holds: &dyn Fn(&KindParams) -> bool| {
            let bit = |(kind, number): (_, u32)| u64::from(holds(kind)) << number;
            kinds.iter().zip(0..).map(bit).sum()
        };
        let tellers: u64 = those(&|kind| kind.alert_range_squared > 0.0);
        let listeners = those(&|kind| kind.allies.kinds & tellers != 0);
        Self {
            must_see: true,
            ..Self::new(kinds, listeners, tellers)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Audiences {
    pub all: Vec<Audience>,
    /// The number of the audience that each kind looks with, or [`NONE`].
    pub by_kind: Table,
}

impl Audiences {
    pub fn new(kinds: &KindTable) -> Self {
        let (mut all, mut by_kind) = (vec![Audience::of_listeners(kinds)], Vec::new());
        for (seeker, kind) in kinds.iter().enumerate() {
            let subjects = kind.detects.kinds;
            let known = (LISTENERS + 1..all.len()).find(|&it| all[it].subjects == subjects);
            let number = match subjects == 0 || subjects >> seeker & 1 == 1 {
                true => NONE,
                false => known.unwrap_or(all.len()),
            };
            if let Some(audience) = all.get_mut(number) {
                audience.seekers |= 1 << seeker;
            } else if number != NONE {
                all.push(Audience::new(kinds, 1 << seeker, subjects));
            }
            by_kind.push(number as i32);
        }
        let by_kind = Table::of_ints(by_kind);
        Self { all, by_kind }
    }
}
