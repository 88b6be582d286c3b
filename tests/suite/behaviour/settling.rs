//! Many that belong at one point come to rest round it.

use glam::Vec2;
use hordekeep::{EventKind, MonsterId, Order};

use crate::scene::{Scene, assert_in, in_every_view, in_four_views};

/// A block that starts in the drawing's corner, and has so many to a column.
pub fn block(scene: &mut Scene, kind: &str, count: usize, column: usize) -> Vec<MonsterId> {
    let place = |index| Vec2::new((index / column) as f32, (index % column) as f32) + 0.5;
    (0..count)
        .map(|index| scene.spawn(kind, place(index), 0.0))
        .collect()
}

/// Each arrives once within the limit, and a few seconds later none moves or lies on another.
#[track_caller]
pub fn assert_all_settle(scene: &mut Scene, ids: &[MonsterId], limit: u32) {
    let arrivals = |scene: &Scene| {
        let log = scene.log.iter();
        log.filter(|event| event.kind == EventKind::Arrived).count()
    };
    scene.until(limit, |scene| arrivals(scene) >= ids.len());
    scene.run(480);
    let places = Vec::from_iter(ids.iter().map(|&id| scene.at(id)));
    scene.run(300);
    let moved = ids
        .iter()
        .zip(&places)
        .map(|(&id, &at)| scene.distance(id, at));
    let moved = moved.fold(0.0, f32::max);
    let gaps = (0..ids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let gap = gaps
        .map(|(a, b)| places[a].distance(places[b]))
        .fold(9.0, f32::min);
    // A crowd that was pressed together goes on easing apart, too slowly to be seen.
    assert_in(moved, ..0.2);
    assert_in(gap, 0.5..);
    for &id in ids {
        assert_eq!(scene.events(id, EventKind::Arrived).len(), 1);
    }
}

/// Sends 200 to one point, each by a call of its own.
fn send_one_by_one(send: impl Fn(&mut Scene, MonsterId, Vec2)) {
    in_four_views(|view| {
        let plan = view
            .room(32, 20)
            .guards()
            .kind("guard", |kind| kind.returns = true);
        let mut scene = plan.start();
        let (ids, point) = (block(&mut scene, "guard", 200, 20), Vec2::new(22.5, 10.5));
        ids.iter().for_each(|&id| send(&mut scene, id, point));
        assert_all_settle(&mut scene, &ids, 3_600);
        assert!(ids.iter().all(|&id| scene.distance(id, point) < 7.5));
    });
}

#[test]
fn guards_that_are_ordered_to_one_point_all_arrive_and_come_to_rest() {
    send_one_by_one(|scene, id, point| scene.order(id, point));
}

#[test]
fn so_do_those_that_are_commanded_there_one_by_one() {
    send_one_by_one(|scene, id, point| scene.command(&[id], Order::Move(point)));
}

#[test]
fn so_do_those_whose_only_stop_is_there() {
    send_one_by_one(|scene, id, point| {
        let stop = scene.in_world(point);
        scene.act(|world| world.set_round(id, [stop]));
    });
}

#[test]
fn a_round_that_leads_nowhere_raises_arrived_once_until_it_leads_somewhere() {
    in_every_view(|view| {
        for marks in ["A", "AA", "AB", "BAB"] {
            let mut scene = view.draw("M...A.D.B").guards().start();
            let guard = scene.spawn("skeleton", 'M', 0.0);
            let stops = Vec::from_iter(marks.chars().map(|mark| scene.in_world(mark)));
            scene.door('D', true);
            scene.act(|world| world.set_round(guard, stops.clone()));
            scene.run(600);
            assert_eq!(scene.events(guard, EventKind::Arrived).len(), 1, "{marks}");
            scene.door('D', false);
            scene.run(400);
            let goes_on = scene.events(guard, EventKind::Arrived).len() > 1;
            assert_eq!(goes_on, marks.contains('B'));
        }
    });
}
