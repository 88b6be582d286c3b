//! Copies the columns into their new order.

use crate::fast::store::Columns;
use crate::simd::{List, Simd, dispatch, prefetch_at, same_length, same_length_mut};

/// Columns copied in one sweep: few enough that their addresses stay in registers.
const AT_ONCE: usize = 3;
/// A band's part of a column ends before the CPU would have learned to fetch ahead by itself.
const ROWS_AHEAD: usize = 128;

/// Where one band's rows come from.
#[derive(Default)]
pub struct Shuffle {
    /// The old row of each new one.
    pub sources: Vec<i32>,
    /// For each vector of those, the first of the eight rows that it is picked from.
    windows: Vec<i32>,
    /// Each new row whose source is outside its vector's window, and that source.
    strays: List<2>,
}

dispatch! {
    pub fn copy_rows(from: &Columns<&[i32]>, shuffle: &mut Shuffle, to: &mut Columns<&mut [i32]>) = copy_rows_in_lanes
}

/// The sources of one vector nearly all lie within eight rows, where a shuffle fetches them far
/// quicker than a gather. The strays are then copied one by one.
#[inline(always)]
fn copy_rows_in_lanes<S: Simd>(
    simd: S,
    from: &Columns<&[i32]>,
    shuffle: &mut Shuffle,
    to: &mut Columns<&mut [i32]>,
) {
    shuffle.find_windows(simd);
    let (from, mut to) = (from.each(), to.each_mut());
    let ((from, []), (to, [])) = (from.as_chunks::<AT_ONCE>(), to.as_chunks_mut::<AT_ONCE>())
    else {
        unreachable!("the columns make whole groups")
    };
    for (from, to) in from.iter().zip(to) {
        let to = to.each_mut().map(|column| &mut ***column);
        shuffle.copy(
            simd,
            same_length(from.map(|column| *column)),
            same_length_mut(to),
        );
    }
}

impl Shuffle {
    #[inline(always)]
    fn find_windows<S: Simd>(&mut self, simd: S) {
        let vectors = self.sources.chunks_exact(S::LANES);
        self.windows.clear();
        self.windows
            .extend(vectors.clone().map(|rows| rows[S::LANES / 2] - 4));
        let mut strays = self.strays.refill(self.sources.len());
        for (vector, (rows, &window)) in vectors.zip(&self.windows).enumerate() {
            let rows = simd.load(rows, 0);
            let is_within = ((rows - window) >> 3).eq(0);
            strays.push_lanes(!is_within, [simd.count_from(vector * S::LANES), rows]);
        }
        for index in self.windows.len() * S::LANES..self.sources.len() {
            strays.push_if(true, [index as i32, self.sources[index]]);
        }
    }

    #[inline(always)]
    fn copy<S: Simd>(&self, simd: S, from: [&[i32]; AT_ONCE], mut to: [&mut [i32]; AT_ONCE]) {
        let vectors = self.sources.chunks_exact(S::LANES).zip(&self.windows);
        for (vector, (rows, &window)) in vectors.enumerate() {
            let (picks, row) = (simd.load(rows, 0) - window, vector * S::LANES);
            let window = window as u32 as usize;
            for (from, to) in from.iter().zip(&mut to) {
                prefetch_at(from, window + ROWS_AHEAD);
                prefetch_at(to, row + ROWS_AHEAD);
                let eight = from[window..window + 8].try_into().expect("eight rows");
                picks.pick(eight).store(to, row);
            }
        }
        for [row, source] in self.strays.items().iter() {
            for (from, to) in from.iter().zip(&mut to) {
                to[row as usize] = from[source as usize];
            }
        }
    }
}
