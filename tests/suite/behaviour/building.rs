//! A game builds over the tiles on which a monster stands.

use hordekeep::{Execution, World};

use crate::scene::{assert_in, in_every_view};

#[test]
fn a_body_that_is_built_over_comes_out_on_the_side_that_it_could_have_walked_to() {
    // The tiles `a` to `d` are shut in each order, and the floor behind is to the left.
    let porches = [
        ".###../.#ab../.###..",
        ".####./.#abc./.####.",
        ".###../.#ab../.#cd../.###..",
        "..##../.#ab../.###..",
    ];
    in_every_view(|view| {
        for drawing in porches {
            for (order, radius) in [("abcd", 0.3), ("dcba", 0.3), ("bdca", 0.1), ("cbda", 0.49)] {
                let plan = view.draw(drawing).guards();
                let mut scene = plan.kind("skeleton", |kind| kind.radius = radius).start();
                let monster = scene.spawn("skeleton", [2.0 + radius, 1.0 + radius], 0.0);
                for mark in order.chars().filter(|&mark| drawing.contains(mark)) {
                    scene.door(mark, true);
                    scene.run(3);
                }
                assert_in(scene.at(monster).x, 4.0..);
            }
        }
    });
}

#[test]
fn the_wall_behind_may_be_new_too_and_a_snapshot_knows_which_was_built_last() {
    in_every_view(|view| {
        let mut scene = view.draw(".###../.wab../.###..").guards().start();
        let monster = scene.spawn("skeleton", [2.3, 1.5], 0.0);
        _ = ['w', 'b'].map(|mark| scene.door(mark, true));
        let bytes = scene.world().to_snapshot();
        scene.door('a', true);
        assert_in(scene.at(monster).x, 4.0..);

        let mut copy = World::from_snapshot(&bytes, Execution::default()).unwrap();
        let [x, y] = scene.in_world('a').as_ivec2().into();
        copy.set_wall(x, y, true).unwrap();
        assert_eq!(copy.hash(), scene.world().hash());
    });
}

#[test]
fn so_does_a_wide_body() {
    in_every_view(|view| {
        for order in ["abcdef", "fedcba", "cfbead"] {
            let plan = view.draw("..####../..#abc../..#def../..####..").guards();
            let mut scene = plan.kind("skeleton", |kind| kind.radius = 0.9).start();
            let monster = scene.spawn("skeleton", [3.95, 2.0], 0.0);
            order.chars().for_each(|mark| scene.door(mark, true));
            scene.step();
            assert_in(scene.at(monster).x, 6.0..);
        }
    });
}
