//! Separation, one monster at a time.
//!
//! Floats round, so each formula keeps the order of operations that the kernels use.

use std::collections::BTreeMap;

use super::movement::{Crowding, course_of};
use super::{Actor, ReferenceBackend};
use crate::base::ColdSort;
use crate::grid::{Point, angle};
use crate::model::lumps::{Lump, MOST_IN_A_PATCH, WIDEST_CELL, cell_of};
use crate::model::motion::*;
use crate::model::{Gait, KindParams, Monster, Players, State};
use crate::sim::SimState;

/// What decides who queues behind whom, as it stood when the tick began.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    rank: i32,
    speed_class: i32,
    facing: u16,
    /// It then keeps its place in the queue, whichever way it turns.
    is_confused: bool,
}

impl Stance {
    pub fn of(monster: &Monster, params: &KindParams) -> Self {
        let is_confused = monster.intent.state == State::Confused;
        let rank = match monster.intent.gait {
            gait @ (Gait::Stand | Gait::Wait | Gait::Face | Gait::Walk) if !is_confused => {
                gait as i32
            }
            _ => running_rank(params),
        };
        let facing = monster.body.facing;
        Self {
            rank,
            speed_class: params.speed_class,
            facing,
            is_confused,
        }
    }

    fn queues_behind(self, other: Self) -> bool {
        let turn = i32::from(other.facing.wrapping_sub(self.facing) as i16);
        let faces_its_way = (-angle::TURN / 4..angle::TURN / 4).contains(&turn);
        other.rank >= self.rank
            && other.speed_class >= self.speed_class
            && (faces_its_way || other.is_confused)
    }
}

impl ReferenceBackend {
    pub(super) fn crowding(
        &self,
        Actor {
            monster, stance, ..
        }: &Actor,
        sim: &SimState,
        pairs: &mut u64,
    ) -> Crowding {
        let (at, kind) = (monster.body.at, &sim.kinds[monster.kind]);
        let (radius, mass) = (kind.radius, kind.mass);
        let (toward, _) = course_of(at.offset_to(monster.intent.aim));
        let back = if monster.intent.gait == Gait::Flee {
            toward
        } else {
            -toward
        };
        let (back, mut crowding, mut on_it) = (back.as_ivec2(), Crowding::default(), 0);
        let mut add = |other: Lump, other_radius: f32, share: f32, queues: bool| {
            let (away, span) = (other.at.offset_to(at), radius + other_radius);
            if away.length_squared() < span * span {
                let depth = (span - away.length()).clamp(0.0, DEEPEST);
                let push = (away * (depth * PUSH / away.length().max(1.0)) * share).as_ivec2();
                let press = if queues {
                    push.dot(back).max(0) >> 15
                } else {
                    0
                };
                crowding.push = crowding.push.wrapping_add(push * other.weight);
                crowding.press = crowding.press.wrapping_add(press * other.weight);
                on_it += other.weight * i32::from(other.at == at);
                *pairs += 1;
            }
        };
        // It meets itself among the others, and lies on itself unless it is in a lump.
        let range = radius
            + self.widest_radius
            + if self.has_lumps {
                WIDEST_CELL as f32
            } else {
                0.0
            };
        self.monster_buckets.near(at, range, |slot, _| {
            if let Some(
                other @ Actor {
                    pushes_as: Some(lump),
                    ..
                },
            ) = &self.actors[slot]
                && sim.kinds[other.monster.kind].layer == kind.layer
            {
                let params = &sim.kinds[other.monster.kind];
                let share = share_of_push(mass, params.mass);
                add(
                    *lump,
                    params.radius,
                    share,
                    stance.queues_behind(other.stance),
                );
            }
        });
        let mut is_on_a_player = false;
        self.player_buckets
            .near(at, radius + Players::RADIUS, |_, other| {
                if kind.layer != 0 {
                    return;
                }
                add(
                    Lump {
                        at: other,
                        weight: 1,
                    },
                    Players::RADIUS,
                    1.0,
                    stance.rank > Gait::Walk as i32,
                );
                is_on_a_player |= other == at;
            });
        if is_on_a_player || on_it > 1 {
            let push = unstacking_push(sim.random_for(monster.memory.id));
            crowding.push = crowding.push.wrapping_add(push.into());
        }
        crowding
    }

    /// The bodies that one step could bring it to, if any in the world blocks.
    pub(super) fn blockers(
        &self,
        Actor { monster, .. }: &Actor,
        sim: &SimState,
    ) -> Vec<(Point, u8)> {
        let range = sim.kinds[monster.kind].radius + self.widest_radius + FASTEST_PUSHED;
        let mut bodies = Vec::new();
        if self.has_blockers {
            (self.monster_buckets).near(monster.body.at, range, |slot, at| {
                bodies.push((at, self.monster(slot).kind))
            });
        }
        bodies
    }

    /// Makes lumps of the bodies in each crowded patch. A bucket holds whole patches.
    pub(super) fn form_lumps(&mut self, sim: &SimState) {
        self.has_lumps = false;
        for slots in self.monster_buckets.fuller_than(MOST_IN_A_PATCH) {
            let mut patches = BTreeMap::<_, Vec<_>>::new();
            for Monster {
                kind, body, memory, ..
            } in slots.into_iter().map(|slot| self.monster(slot))
            {
                let cell = cell_of(body.at, sim.kinds[*kind].radius);
                let patch = patches
                    .entry((*kind, (cell >> 2i32).to_array()))
                    .or_default();
                patch.push((cell.to_array(), memory.id, body.at));
            }
            for mut patch in patches
                .into_values()
                .filter(|patch| patch.len() > MOST_IN_A_PATCH)
            {
                patch.cold_sort_by_key(|&(cell, id, _)| (cell, id));
                for cell in patch.chunk_by(|a, b| a.0 == b.0) {
                    let mut lump = Some(Lump::new(cell.iter().map(|body| body.2)));
                    for (_, id, _) in cell {
                        // The oldest comes first, and pushes for them all.
                        self.actors[id.slot()]
                            .iter_mut()
                            .for_each(|actor| actor.pushes_as = lump.take());
                    }
                }
                self.has_lumps = true;
            }
        }
    }
}
