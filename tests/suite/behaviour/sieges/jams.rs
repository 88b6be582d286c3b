//! Hordes that jam at gates and at walls.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use hordekeep::{EventKind, Kind, State};

use super::{SECOND, breaking, muster, spawn, world_of};
use crate::scene::assert_in;

/// How 300 swarmers get through a wall that has gaps in these rows.
#[derive(Debug)]
struct Passage {
    ticks: u32,
    /// How many came through each gap.
    counts: Vec<usize>,
    /// The most times that one of them went from the mouth of one gap to that of another.
    changes_of_mind: usize,
    longest_run: f32,
}

fn pass_gates(rows: &[i32], turn: fn(Vec2) -> Vec2) -> Passage {
    const WALL: i32 = 30;
    let size = Vec2::splat(81.0);
    let [to_world, to_drawing] = [|at: Vec2, turn: fn(Vec2) -> Vec2| turn(at - 40.5) + 40.5; 2];
    let letter = |tile: IVec2| {
        let tile = to_drawing(tile.as_vec2() + 0.5, turn).as_ivec2();
        if tile.x == WALL && !rows.contains(&tile.y) {
            '#'
        } else {
            '.'
        }
    };
    let mut world = world_of(size.as_ivec2(), letter, |_| {});
    world
        .add_player(to_world(Vec2::new(75.5, 40.5), turn))
        .unwrap();
    let place =
        |index: i32| Vec2::new(8.0, 35.6) + 0.7 * IVec2::new(index / 15, index % 15).as_vec2();
    let spawned = (0..300).map(|index| spawn(&mut world, "skeleton", to_world(place(index), turn)));
    let mut left = Vec::from_iter(spawned.map(|id| (id, 0.0, Vec::new())));
    let mut passage = Passage {
        ticks: 0,
        counts: vec![0; rows.len()],
        changes_of_mind: 0,
        longest_run: 0.0,
    };
    while !left.is_empty() && passage.ticks < 120 * SECOND {
        world.step();
        passage.ticks += 1;
        left.retain_mut(|(id, run, mouths)| {
            let monster = world.monster(*id).unwrap();
            let at = to_drawing(monster.position, turn);
            let gap = rows
                .iter()
                .position(|&row| (at.y - row as f32 - 0.5).abs() < 1.0);
            *run += monster.velocity.length() / 60.0;
            if at.x > WALL as f32 - 6.0 && gap.is_some() && mouths.last() != gap.as_ref() {
                mouths.extend(gap);
            }
            if at.x > WALL as f32 + 0.5 {
                passage.counts[gap.unwrap()] += 1;
                passage.changes_of_mind = passage.changes_of_mind.max(mouths.len() - 1);
                passage.longest_run = passage.longest_run.max(*run);
            }
            at.x <= WALL as f32 + 0.5
        });
    }
    passage
}

#[test]
fn a_jam_at_one_gate_sends_a_fifth_or_more_to_the_next_and_nobody_dithers() {
    // Each is its own inverse.
    let turns: [fn(Vec2) -> Vec2; 3] = [|at| at, |at| -at, |at| Vec2::new(at.y, at.x)];
    let alone = pass_gates(&[40], turns[0]);
    for (turn, second) in turns.into_iter().zip([44, 32, 48]).chain([(turns[1], 54)]) {
        let both = pass_gates(&[40, second], turn);
        assert_in(both.counts[1], 60..=240);
        assert_in(both.ticks, ..alone.ticks * 4 / 5);
        assert_in(both.changes_of_mind, ..=1);
        assert_in(both.longest_run, ..2.0 * alone.longest_run);
    }
}

#[test]
fn no_jam_sends_anyone_on_a_way_three_times_as_long() {
    // A rooted body plugs the first gap for good.
    for (second, is_taken) in [(24, true), (50, false)] {
        let letter = |at: IVec2| {
            if at.x == 20 && at.y != 20 && at.y != second {
                '#'
            } else {
                '.'
            }
        };
        let mut world = world_of(IVec2::new(40, 60), letter, |kinds| {
            let mut plug = kinds[0].clone().named("plug");
            (plug.faction, plug.swarms, plug.run_speed) = ("plugs".into(), 0.0, 0.0);
            (plug.radius, plug.blocks, plug.mass) = (0.49, true, 1e6);
            kinds[0].sight = 0.0;
            kinds.push(plug);
        });
        world.add_player([26.5, 20.5]).unwrap();
        spawn(&mut world, "plug", Vec2::new(20.5, 20.5));
        muster(&mut world, 100, 10, Vec2::new(10.0, 17.0));
        (0..20 * SECOND).for_each(|_| world.step());
        let places = world.monsters().positions();
        let through = places.iter().filter(|at| at.x > 21.0).count();
        let furthest = places.iter().map(|at| at.y).fold(0.0, f32::max);
        assert!(if is_taken {
            through > 50
        } else {
            furthest < 35.0
        });
    }
}

/// The share of a fort's 116 outer tiles that 2,500 swarmers attack in the last seconds of a siege.
fn share_of_faces_hit(terrain: char, corner: Vec2, change: impl FnOnce(&mut Kind)) -> f32 {
    let letter = |at: IVec2| match (2 * at - 129).abs().max_element() {
        29 => terrain,
        _ => '.',
    };
    let mut world = world_of(IVec2::splat(130), letter, |kinds| change(&mut kinds[0]));
    world.add_player([65.0, 65.0]).unwrap();
    muster(&mut world, 2_500, 50, corner);
    let mut hit = BTreeSet::new();
    for tick in 0..45 * SECOND {
        world.step();
        let tiles = world.events().iter().filter_map(|event| event.tile);
        hit.extend(tiles.filter(|_| tick > 42 * SECOND));
    }
    hit.len() as f32 / 116.0
}

#[test]
fn a_horde_that_comes_at_a_corner_laps_round_the_fort() {
    let raiding = |kind: &mut Kind| kind.raids = vec!["house".into()];
    let shares = [
        share_of_faces_hit('p', Vec2::splat(5.0), breaking("palisade", 10.0)),
        share_of_faces_hit('p', Vec2::new(90.0, 5.0), breaking("palisade", 1.0)),
        share_of_faces_hit('h', Vec2::splat(90.0), raiding),
    ];
    assert!(shares.iter().all(|&share| share > 0.55), "{shares:?}");
}

#[test]
fn a_jam_makes_nobody_in_range_give_up() {
    let letter = |at: IVec2| if at.x == 20 { 'p' } else { '.' };
    let mut world = world_of(IVec2::new(30, 5), letter, |kinds| {
        kinds[0].swarms = 26.0;
        breaking("palisade", 5.0)(&mut kinds[0]);
    });
    world.add_player([24.5, 2.5]).unwrap();
    muster(&mut world, 140, 20, Vec2::new(5.5, 0.4));
    for _ in 0..10 * SECOND {
        world.step();
        assert!(world.events().iter().all(|it| it.kind != EventKind::Lost));
    }
    assert!(
        world
            .monsters()
            .states()
            .iter()
            .all(|&it| it == State::Swarm)
    );
}
