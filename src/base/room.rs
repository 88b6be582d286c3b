//! Gives back the memory that a storm took, such as the first tick's alerts in a large crowd.

/// The room that a list keeps after a storm. An ordinary tick of any horde needs far less.
const KEPT_ROOM: usize = 16_384;

/// Shrinks a list that has far more room than `needed` items take. The margin is wide, so that a
/// list whose length only wavers is never reallocated.
#[inline]
pub fn trim_room<T>(list: &mut Vec<T>, needed: usize) {
    let room = needed.max(KEPT_ROOM);
    if list.capacity() > 4 * room {
        list.shrink_to(room);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_goes_back_after_a_storm_and_not_during_one() {
        let mut list = Vec::<u8>::with_capacity(1_000_000);
        trim_room(&mut list, 300_000);
        assert_eq!(list.capacity(), 1_000_000);
        trim_room(&mut list, 10);
        assert_eq!(list.capacity(), KEPT_ROOM);
    }
}
