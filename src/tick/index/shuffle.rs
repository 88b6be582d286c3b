//! Copies the columns into their new order.

use crate::simd::{Ints, List, Simd, dispatch, prefetch};
use crate::store::Columns;

/// Where one band's rows come from.
#[derive(Default)]
pub struct Shuffle {
    /// The old row of each new one.
    pub sources: Vec<i32>,
    /// For each vector of those, the first of the sixteen rows that it is picked from.
    windows: Vec<usize>,
    /// The new rows whose source is outside their vector's window.
    strays: List<1>,
}

dispatch! {
    pub fn copy_rows(from: &Columns<&[i32]>, shuffle: &mut Shuffle, to: &mut Columns<&mut [i32]>) = copy_rows_in_lanes
}

/// The sources of one vector nearly all lie within sixteen rows, where two shuffles fetch them far
/// quicker than a gather. The strays are then copied one by one.
#[inline(always)]
fn copy_rows_in_lanes<S: Simd>(
    simd: S,
    from: &Columns<&[i32]>,
    shuffle: &mut Shuffle,
    to: &mut Columns<&mut [i32]>,
) {
    let Shuffle {
        sources,
        windows,
        strays,
    } = shuffle;
    let vectors = sources.chunks_exact(S::LANES);
    windows.clear();
    windows.extend(vectors.clone().map(|rows| rows[S::LANES / 2] as usize - 8));
    strays.clear();
    for (vector, (rows, &window)) in vectors.clone().zip(&*windows).enumerate() {
        let is_within = ((simd.load(rows, 0) - window as i32) >> 4).eq(0);
        strays.push_lanes(!is_within, [simd.count_from(vector * S::LANES)]);
    }
    for index in windows.len() * S::LANES..sources.len() {
        strays.push_if(true, [index as i32]);
    }
    let mut columns = from.each().into_iter().zip(to.each_mut()).peekable();
    while let Some((from, to)) = columns.next() {
        // A band's part of a column ends before the CPU would have learned to fetch ahead.
        let (next_from, next_to) = columns
            .peek()
            .map_or((*from, *from), |(from, to)| (**from, &***to));
        let parts = to
            .chunks_exact_mut(S::LANES)
            .zip(next_to.chunks_exact(S::LANES));
        for (((to, next_to), rows), &window) in parts.zip(vectors.clone()).zip(&*windows) {
            prefetch(&next_from[window]);
            prefetch(&next_to[0]);
            pick_of_sixteen(simd.load(rows, 0) - window as i32, &from[window..][..16]).store(to, 0);
        }
        for &index in strays.column(0) {
            to[index as usize] = from[sources[index as usize] as usize];
        }
    }
}

#[inline(always)]
fn pick_of_sixteen<S: Simd>(index: Ints<S>, values: &[i32]) -> Ints<S> {
    let (halves, _) = values.as_chunks::<8>();
    index
        .lt(8)
        .ints(index.pick(&halves[0]), index.pick(&halves[1]))
}
