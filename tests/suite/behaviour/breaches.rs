//! Commanded monsters that break their way through.

use glam::Vec2;
use hordekeep::{Config, EventKind, Level, MonsterId, Order, Tile, World};

use super::settling::{assert_all_settle, block};
use crate::engines::{assert_same, reference};
use crate::scene::{Plan, Scene, assert_in, in_every_view, in_four_views};

/// `p` is a palisade, which skeletons count as `toll` tiles further.
fn breakers(plan: Plan, toll: f32) -> Plan {
    let plan = plan.terrain('p', "palisade", |terrain| terrain.like = Tile::Wall);
    plan.guards().kind("skeleton", |kind| {
        kind.breaks.insert("palisade".into(), toll);
    })
}

/// Steps until something holds, and opens each tile at its `nth` blow. Gives the blows.
fn besiege(scene: &mut Scene, nth: usize, mut is_over: impl FnMut(&Scene) -> bool) -> usize {
    let mut blows = Vec::new();
    while !is_over(scene) {
        assert_in(scene.tick(), ..1_800);
        scene.step();
        for [x, y] in Vec::from_iter(scene.world().events().iter().filter_map(|it| it.tile)) {
            blows.push([x, y]);
            if blows.iter().filter(|&&tile| tile == [x, y]).count() == nth {
                assert_eq!(scene.world().tile(x, y), Tile::Wall);
                scene.act(|world| world.set_wall(x, y, false));
            }
        }
    }
    blows.len()
}

fn has_raised(monster: MonsterId, kind: EventKind) -> impl Fn(&Scene) -> bool {
    move |scene| !scene.events(monster, kind).is_empty()
}

#[test]
fn a_breaker_goes_through_a_wall_only_if_that_is_nearer_and_only_under_a_command() {
    in_every_view(|view| {
        // The way round is 5 tiles longer.
        let drawing = "M..p..T/...#.../...#.../...#.../.......";
        for (toll, is_commanded, blows) in [(3.0, true, 3), (8.0, true, 0), (3.0, false, 0)] {
            let mut scene = breakers(view.draw(drawing), toll).start();
            let monster = scene.spawn("skeleton", 'M', 0.0);
            match is_commanded {
                true => scene.command(&[monster], Order::Move(scene.place('T'))),
                false => scene.order(monster, 'T'),
            }
            let is_over = has_raised(monster, EventKind::Arrived);
            assert_eq!(besiege(&mut scene, 3, is_over), blows);
            let ticks = scene.ticks_of(monster, EventKind::Attack);
            assert!(
                ticks
                    .windows(2)
                    .all(|it| (60..64).contains(&(it[1] - it[0])))
            );
        }
    });
}

#[test]
fn a_breaker_of_any_size_gets_through_a_thick_wall_to_its_target_but_not_through_stone() {
    in_four_views(|view| {
        for (wall, radius) in [("pp", 0.3), ("pp", 0.9), ("pp", 1.3), ("p#", 0.3)] {
            let drawing = vec![format!(".....{wall}......"); 6].join("/");
            let plan = breakers(view.draw(&drawing), 10.0);
            let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
            let monster = scene.spawn("skeleton", [2.0, 3.0], 0.0);
            let player = scene.player([11.5, 2.5]);
            scene.command(&[monster], Order::Attack(player.into()));
            let outcome = match wall {
                "pp" => EventKind::Attack,
                _ => EventKind::GaveUp,
            };
            let is_over = |scene: &Scene| {
                let last = scene.events(monster, outcome).pop();
                last.is_some_and(|event| event.target == Some(player.into()))
            };
            let blows = besiege(&mut scene, 2, is_over);
            let width = (2.0 * radius).ceil() as usize;
            assert_eq!(blows, if wall == "pp" { 4 * width } else { 0 });
        }
    });
}

#[test]
fn a_group_breaks_into_a_sealed_fort_and_rests_there() {
    in_four_views(|view| {
        let drawing = ["............p.........."; 10].join("/");
        let mut scene = breakers(view.draw(&drawing), 10.0).start();
        let ids = block(&mut scene, "skeleton", 40, 10);
        scene.command(&ids, Order::AttackMove(Vec2::new(18.5, 5.5)));
        let are_in = |scene: &Scene| ids.iter().all(|&id| scene.at(id).x > 13.0);
        assert_in(besiege(&mut scene, 10, are_in), 10..);
        assert_all_settle(&mut scene, &ids, 600);
    });
}

#[test]
fn a_group_with_no_way_gives_up_together_after_one_search() {
    in_four_views(|view| {
        let drawing = ["..........#..........p"; 20].join("/");
        let mut scene = breakers(view.draw(&drawing), 10.0).start();
        let place = |index: u8| [f32::from(index % 10) + 0.5, f32::from(index / 10) + 0.5];
        let ids = Vec::from_iter((0..200).map(|index| scene.spawn("skeleton", place(index), 0.0)));
        scene.command(&ids, Order::Move(Vec2::new(15.5, 10.5)));
        scene.run(10);
        let first = scene.ticks_of(ids[0], EventKind::GaveUp);
        assert_eq!(first.len(), 1);
        for &id in &ids {
            assert_eq!(scene.ticks_of(id, EventKind::GaveUp), first);
        }
    });
}

#[test]
fn a_breaker_does_not_give_a_new_order_up_because_the_last_had_no_way() {
    in_four_views(|view| {
        let mut scene = breakers(view.draw("S#.M.p.T"), 10.0).start();
        let monster = scene.spawn("skeleton", 'M', 0.0);
        scene.command(&[monster], Order::Move(scene.place('S')));
        scene.step();
        scene.command(&[monster], Order::Move(scene.place('T')));
        let is_over = has_raised(monster, EventKind::Arrived);
        assert_eq!(besiege(&mut scene, 1, is_over), 1);
    });
}

/// A square field with a wall along x = 3. Skeletons break water.
fn walled_off(side: usize) -> World {
    let mut config = Config::default();
    config.kinds[0].breaks.insert("water".into(), 3.0);
    World::new(Level::from_fn(side, side, |x, _| x == 3).unwrap(), config).unwrap()
}

#[test]
fn breakers_with_no_way_to_many_places_are_answered_a_few_in_each_tick() {
    let mut world = walled_off(200);
    let kind = world.kind_id("skeleton").unwrap();
    for y in (0..12).map(|row| 2.5 + 2.0 * row as f32) {
        let monster = world.spawn(kind, [1.5, y], 0.0).unwrap();
        world
            .command(&[monster], Order::Move(Vec2::new(6.5, y)))
            .unwrap();
    }
    let mut gave_up = 0;
    for _ in 0..40 {
        world.step();
        let count = world
            .events()
            .iter()
            .filter(|it| it.kind == EventKind::GaveUp)
            .count();
        assert_in(count, ..3);
        gave_up += count;
    }
    assert_eq!(gave_up, 12);
}

/// A breaker behind the wall of a field that takes six ticks to flood.
fn far_from_its_goal() -> (World, MonsterId, Vec2) {
    let (mut world, goal) = (walled_off(600), Vec2::new(590.5, 300.5));
    let kind = world.kind_id("skeleton").unwrap();
    let monster = world.spawn(kind, [1.5, 300.5], 0.0).unwrap();
    world.command(&[monster], Order::Move(goal)).unwrap();
    (world, monster, goal)
}

#[test]
fn a_long_search_takes_several_ticks_and_goes_on_alike_in_every_copy_while_tiles_change() {
    for gate in [Tile::Wall, Tile::Water, Tile::Floor] {
        let (mut world, monster, _) = far_from_its_goal();
        world.set_tile(3, 290, gate).unwrap();
        let (mut copies, mut gave_up) = (Vec::new(), false);
        while world.monster(monster).unwrap().is_waiting {
            assert_in(world.tick(), ..8);
            let loaded = World::from_snapshot(&world.to_snapshot(), reference()).unwrap();
            copies.extend([loaded, world.clone()]);
            for world in copies.iter_mut().chain([&mut world]) {
                // The flood has passed some of these, and has yet to come to others.
                let [x, half] = [70, 15].map(|it| 20 + it * world.tick() as i32);
                (300 - half..300 + half).for_each(|y| world.set_wall(x, y, true).unwrap());
                world.step();
            }
            copies
                .iter()
                .for_each(|copy| assert_same(copy, &world, "a copy"));
            gave_up |= world.events().iter().any(|it| it.kind == EventKind::GaveUp);
        }
        assert_in(world.tick(), 6..);
        assert_eq!(gave_up, gate == Tile::Wall);
    }
}

#[test]
fn a_long_search_ends_though_a_door_opens_or_the_goal_moves_on_every_tick() {
    for (opens_at, drift) in [(2, 0.0), (0, 1.0)] {
        let (mut world, monster, goal) = far_from_its_goal();
        for tick in 0..30 {
            world.set_wall(3, 290, tick < opens_at).unwrap();
            let order = Order::Move(goal + Vec2::Y * drift * tick as f32);
            world.command(&[monster], order).unwrap();
            world.step();
            assert_eq!(world.events(), []);
        }
        assert_in(world.monster(monster).unwrap().position.y, ..300.0);
    }
}

#[test]
fn a_search_whose_goal_never_rests_holds_up_no_other() {
    let (mut world, restless, goal) = far_from_its_goal();
    let kind = world.kind_id("skeleton").unwrap();
    let other = world.spawn(kind, [1.5, 10.5], 0.0).unwrap();
    world.set_wall(3, 5, false).unwrap();
    world
        .command(&[other], Order::Move(Vec2::new(6.5, 10.5)))
        .unwrap();
    for tick in 0..5 {
        let order = Order::Move(goal + Vec2::Y * 200.0 * (tick % 2) as f32);
        world.command(&[restless], order).unwrap();
        world.step();
    }
    assert!(!world.monster(other).unwrap().is_waiting);
}

#[test]
fn a_long_search_to_an_old_goal_leads_nobody_there_who_is_near_the_new_one() {
    let (mut world, far, old) = far_from_its_goal();
    let (kind, goal) = (world.kind_id("skeleton").unwrap(), old + Vec2::Y * 40.0);
    let near = world.spawn(kind, goal - Vec2::X * 100.0, 0.0).unwrap();
    world.set_wall(3, 290, false).unwrap();
    world.set_wall(540, 340, true).unwrap();
    world.step();
    world.command(&[near, far], Order::Move(goal)).unwrap();
    (0..20).for_each(|_| world.step());
    let velocity = world.monster(near).unwrap().velocity;
    assert!(velocity.x > 10.0 * velocity.y.abs(), "{velocity}");
}
