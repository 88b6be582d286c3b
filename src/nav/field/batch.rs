//! Legs for many runners at once. One leg is a long chain of arithmetic, which lanes share.

use super::leg::{Leg, Runner, Runners};
use super::{Field, Flood};
use crate::grid::{Points, Walls};
use crate::simd::{Isa, Simd, dispatch, work_list};

work_list! {
    /// A [`Runner`], with its floats as bits.
    StoredRunners of StoredRunner { x, y, radius, aisle }
}

work_list! {
    /// A [`Leg`], as the bits of its floats.
    StoredLegs of StoredLeg { x, y, length }
}

/// What stands in place of a length.
const NO_LEG: i32 = -1;
const UNSETTLED: i32 = -2;

/// The legs of a batch of runners.
#[derive(Default)]
pub struct Legs {
    runners: StoredRunners,
    legs: StoredLegs,
}

impl Legs {
    /// Works out the leg of each runner, in place of the last batch.
    #[inline]
    pub fn find(
        &mut self,
        isa: Isa,
        field: &Field,
        walls: &Walls,
        runners: impl Iterator<Item = Runner>,
    ) {
        let mut list = self.runners.refill();
        for Runner { at, radius, aisle } in runners {
            let [radius, aisle]: [i32; 2] = bytemuck::cast([radius, aisle]);
            let (x, y) = (at.x, at.y);
            list.push_if(
                true,
                StoredRunner {
                    x,
                    y,
                    radius,
                    aisle,
                },
            );
        }
        drop(list);
        find_legs(isa, field, walls, self);
    }

    /// What [`Way::leg`](super::Way::leg) gives the runner at this place in the batch, if a flood has
    /// settled its tile.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Option<Leg>> {
        let StoredLeg { x, y, length } = self.legs.items().get(index);
        (length != UNSETTLED).then(|| {
            (length != NO_LEG).then(|| Leg {
                heading: bytemuck::cast([x, y]),
                length: bytemuck::cast(length),
            })
        })
    }
}

dispatch! {
    fn find_legs(field: &Field, walls: &Walls, batch: &mut Legs) = find_legs_in_lanes
}

#[inline(always)]
fn find_legs_in_lanes<S: Simd>(simd: S, field: &Field, walls: &Walls, batch: &mut Legs) {
    let (list, mut legs) = (batch.runners.items(), batch.legs.refill());
    for start in list.starts(simd) {
        let (runner, live) = list.lanes(simd, start);
        let runners = Runners {
            at: Points::new(runner.x, runner.y),
            radius: runner.radius.as_floats(),
            aisle: runner.aisle.as_floats(),
        };
        let tile = Points::new(runner.x >> 16, runner.y >> 16);
        let is_near = !field.near.distances(tile).is_negative();
        let mut distances = [simd.ints(-1); 9];
        let floods: [(&Flood, _); 2] = [(&field.near, is_near), (&field.far, !is_near)];
        for (flood, serves) in floods {
            if (serves & live).any() {
                for (distance, own) in distances.iter_mut().zip(flood.distances_around(tile)) {
                    *distance = serves.select_ints(own, *distance);
                }
            }
        }
        let (heading, length, has_leg) = runners.legs(
            walls,
            tile,
            distances[4],
            distances,
            field.near.has_speeds(),
        );
        let length = has_leg.select_ints(length.as_bits(), NO_LEG);
        let leg = StoredLeg {
            x: heading.x.as_bits(),
            y: heading.y.as_bits(),
            length: distances[4].is_negative().select_ints(UNSETTLED, length),
        };
        legs.push_lanes(live, leg);
    }
}
