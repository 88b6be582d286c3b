//! Sorts the kinds by which monsters they look for.

use crate::model::KindTable;
use crate::simd::Table;

/// The kinds of any further audiences count as in none.
const MOST: usize = 16;
/// Stands for no audience. It too can be a bit of a set of audiences.
const NONE: usize = MOST;

/// The kinds that look for the same kinds, which are not their own.
#[derive(Clone, Debug)]
pub struct Audience {
    /// A bit for each kind.
    pub seekers: u64,
    pub subjects: u64,
    /// Negative for a kind that is among the subjects.
    pub is_subject: Table,
}

#[derive(Clone, Debug)]
pub struct Audiences {
    pub all: Vec<Audience>,
    /// The number of each kind's audience, or [`NONE`].
    pub by_kind: Table,
}

impl Audiences {
    pub fn new(kinds: &KindTable) -> Self {
        let (mut all, mut by_kind) = (Vec::<Audience>::new(), Vec::new());
        for (seeker, kind) in kinds.iter().enumerate() {
            let subjects = kind.detects.kinds;
            let known = all.iter().position(|it| it.subjects == subjects);
            let number = match subjects == 0 || subjects >> seeker & 1 == 1 {
                true => NONE,
                false => known.unwrap_or(all.len()),
            };
            if let Some(audience) = all.get_mut(number) {
                audience.seekers |= 1 << seeker;
            } else if number != NONE {
                let sign = |other: usize| -((subjects >> other & 1) as i32);
                all.push(Audience {
                    seekers: 1 << seeker,
                    subjects,
                    is_subject: Table::of_ints((0..kinds.iter().len()).map(sign)),
                });
            }
            by_kind.push(number as i32);
        }
        let by_kind = Table::of_ints(by_kind);
        Self { all, by_kind }
    }
}
