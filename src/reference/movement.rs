//! Separation, steering and collision, one monster at a time.
//!
//! Floats round, so each formula keeps the order of operations that the kernels use.

use glam::{IVec2, Vec2};

use super::{Actor, ReferenceBackend, Tiles};
use crate::grid::{Point, TILE, angle};
use crate::model::motion::*;
use crate::model::{Effect, Gait, Intent, KindParams, Monster, Players, State};
use crate::sim::SimState;

/// What the bodies that overlap a monster do to it.
#[derive(Clone, Default)]
pub struct Crowding {
    push: IVec2,
    /// How much of the pushing comes from those ahead of it in its queue.
    press: i32,
}

/// What decides who queues behind whom, as it stood when the tick began.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    rank: i32,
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
            facing,
            is_confused,
        }
    }

    fn queues_behind(self, other: Self) -> bool {
        let turn = i32::from(other.facing.wrapping_sub(self.facing) as i16);
        let faces_its_way = (-angle::TURN / 4..angle::TURN / 4).contains(&turn);
        other.rank >= self.rank && (faces_its_way || other.is_confused)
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
        let (toward, _) = split(at.offset_to(monster.intent.aim));
        let back = if monster.intent.gait == Gait::Flee {
            toward
        } else {
            -toward
        };
        let mut crowding = Crowding::default();
        let mut add = |other: Point, other_radius: f32, share: f32, queues: bool| {
            let away = other.offset_to(at);
            let span = radius + other_radius;
            if away.length_squared() < span * span {
                *pairs += 1;
                let push = away
                    * ((span - away.length()).clamp(0.0, DEEPEST) / away.length().max(1.0))
                    * share;
                crowding.push = crowding.push.wrapping_add(push.as_ivec2());
                if queues {
                    crowding.press = crowding.press.wrapping_add(push.dot(back).max(0.0) as i32);
                }
            }
            other == at
        };
        let (mut stacked, mut on_players) = (false, 0);
        self.monster_buckets
            .near(at, radius + 0.5 * TILE as f32, |slot, other| {
                let Some(actor) = &self.actors[slot] else {
                    return;
                };
                let (params, queues) = (
                    &sim.kinds[actor.monster.kind],
                    stance.queues_behind(actor.stance),
                );
                let share = share_of_push(mass, params.mass);
                stacked |=
                    slot != monster.memory.id.slot() && add(other, params.radius, share, queues);
            });
        self.player_buckets
            .near(at, radius + Players::RADIUS, |_, other| {
                on_players += i32::from(add(
                    other,
                    Players::RADIUS,
                    1.0,
                    stance.rank > Gait::Walk as i32,
                ));
            });
        for _ in 0..on_players + i32::from(stacked) {
            crowding.push = crowding
                .push
                .wrapping_add(unstacking_push(sim.random_for(monster.memory.id)).into());
        }
        crowding
    }
}

/// Moves and turns a monster by one tick.
pub fn advance(
    monster: &mut Monster,
    params: &KindParams,
    effect: Effect,
    crowding: &Crowding,
    tiles: &Tiles,
) {
    let [walk, run] = [params.walk, params.run].map(|speed| (speed * effect.scale).min(FASTEST));
    let (at, gait) = (monster.body.at, monster.intent.gait);
    let offset = at.offset_to(monster.intent.aim);
    let velocity = monster.body.step().as_vec2();
    let wish = wish(monster, params, [walk, run], offset);
    let feeler = if gait == Gait::Flee {
        params.flee_feeler
    } else {
        params.feeler
    };
    let walls_felt = feel(tiles, at, split(velocity + wish * HEADING_BIAS).0, feeler);
    let wanted = at_most(blend(monster.intent, wish, walls_felt, crowding), run);
    let step = match effect.unsettled {
        0 => velocity + at_most(wanted - velocity, run * ACCELERATION),
        _ => at_most(wanted + effect.push, FASTEST_PUSHED),
    };
    let step = slide(tiles, at, step, params.radius);

    let body = &mut monster.body;
    body.at = Point::new(at.x + step.x, at.y + step.y);
    body.velocity = step.as_i16vec2().to_array();
    let turn = match gait {
        Gait::Stand | Gait::Wait => monster.intent.spin.into(),
        _ if offset.length() <= TOO_NEAR_TO_FACE => monster.intent.spin.into(),
        _ => i32::from(angle::angle(offset).wrapping_sub(body.facing) as i16)
            .clamp(-params.turn, params.turn),
    };
    body.facing = body.facing.wrapping_add(turn as u16);
}

/// The velocity that its gait asks for, before walls and other bodies count.
fn wish(monster: &Monster, params: &KindParams, [walk, run]: [f32; 2], offset: Vec2) -> Vec2 {
    let (toward, distance) = split(offset);
    let seek = |top: f32| ((distance - STOP_SHORT) * APPROACH).clamp(0.0, top);
    let pace = match monster.intent.gait {
        Gait::Stand | Gait::Wait | Gait::Face => 0.0,
        Gait::Walk => seek(walk),
        Gait::Run => seek(run),
        Gait::Engage | Gait::Surround => {
            let closing = (distance - params.reach) * APPROACH + run;
            let backing = (params.keep_distance - distance) * APPROACH;
            closing.clamp(0.0, run) - backing.clamp(0.0, run)
        }
        Gait::Flee => -run,
        Gait::Dodge => {
            return angle::direction(u16::from(monster.intent.ring_bearing) << 8) * run;
        }
    };
    if monster.intent.gait != Gait::Surround || distance >= params.reach + CIRCLING_BAND {
        return toward * pace;
    }
    let round =
        (u16::from(monster.intent.ring_bearing) << 8).wrapping_sub(angle::angle(offset)) as i16;
    let circling = f32::from(round) * (-angle::RADIANS_PER_STEP * CIRCLING) * distance;
    toward * pace + toward.perp() * circling.clamp(-run, run)
}

/// Casts six feelers, 60 degrees apart. The result points away from the walls that they touch.
fn feel(tiles: &Tiles, at: Point, heading: Vec2, length: f32) -> Vec2 {
    let (ahead, aside) = (heading * 0.5, heading.perp() * SIN_60);
    let mut away = Vec2::ZERO;
    for line in [heading, ahead + aside, ahead - aside] {
        away += line * (tiles.feel(at, line, length) - tiles.feel(at, -line, length));
    }
    away * (1.0 / length.max(1.0))
}

/// Bends the wished velocity away from walls, slows it in a queue, and adds the pushes.
fn blend(
    Intent { gait, queues, .. }: Intent,
    wish: Vec2,
    walls_felt: Vec2,
    crowding: &Crowding,
) -> Vec2 {
    let (course, speed) = split(wish);
    let (walks, press) = (gait == Gait::Walk, crowding.press as f32);
    let tolerance = if walks && !queues {
        WALKER_TOLERANCE
    } else {
        0.0
    };
    let pace = (tolerance + FULL_PRESS - press) * (1.0 / FULL_PRESS);
    let pace = pace.clamp(if walks { CRAWL } else { 0.0 }, 1.0);

    // What holds it back and is not its queue is something to get past.
    let (mut push, press) = (crowding.push.as_vec2() * PUSH, press * PUSH);
    let obstruction = |push: Vec2| -(push.dot(course) + press);
    let veer = (obstruction(push) * (KEEP_RIGHT / (FULL_VEER * PUSH))).clamp(0.0, KEEP_RIGHT);
    let swerve = if gait == Gait::Flee {
        FLEE_SWERVE
    } else {
        SWERVE
    };
    let bend = walls_felt.dot(course.perp()) * swerve + veer;
    if walks {
        let most = Vec2::splat(speed * WALKER_JOSTLE);
        push = push.clamp(-most, most);
    }
    let shove = (obstruction(push) - speed * SETBACK).clamp(0.0, speed);
    (wish + wish.perp() * bend) * (pace / (bend * bend + 1.0).sqrt()) + push + course * shove
}

/// Cuts a step short where it would enter a wall, so that the body slides along it.
///
/// It works in a mirror image in which the nearest corner of the monster's tile is the origin.
fn slide(tiles: &Tiles, at: Point, step: Vec2, radius: f32) -> IVec2 {
    let within = IVec2::new(at.x % TILE, at.y % TILE);
    let mirrored = within.cmpgt(IVec2::splat(TILE / 2));
    let sign = IVec2::select(mirrored, IVec2::NEG_ONE, IVec2::ONE);
    let place = IVec2::select(mirrored, TILE - within, within).as_vec2();
    let is_wall = |way: IVec2| tiles.is_wall(at.tile() + way * sign);
    let corner = is_wall(IVec2::NEG_ONE) && !is_wall(IVec2::NEG_X) && !is_wall(IVec2::NEG_Y);

    let mut step = step * sign.as_vec2();
    if corner {
        let (normal, distance) = split(place);
        step += normal * (-step.dot(normal) - (distance - radius - SKIN).max(0.0)).max(0.0);
    }
    for (axis, way) in IVec2::AXES.into_iter().enumerate() {
        if is_wall(-way) {
            step[axis] = step[axis].max(radius - place[axis]);
        }
        let room = TILE as f32 - radius - place[axis];
        if step[axis] > room && (-1..=1).any(|aside| is_wall(way + way.perp() * aside)) {
            step[axis] = room;
        }
    }
    let step = step.as_ivec2();
    let grazes = corner
        && (place + step.as_vec2()).max(Vec2::ZERO).length_squared()
            < (radius + 1.0) * (radius + 1.0);
    sign * if grazes { step.max(IVec2::ZERO) } else { step }
}

/// The direction and the length.
fn split(vector: Vec2) -> (Vec2, f32) {
    (vector * (1.0 / vector.length().max(1.0)), vector.length())
}

fn at_most(vector: Vec2, limit: f32) -> Vec2 {
    vector * (limit / vector.length().max(1.0)).min(1.0)
}
