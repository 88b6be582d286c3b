//! What monsters know and sense, drawn on the floor under them.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec2};
use hordekeep::{Sense, Target};

use super::palette::{Colour, FAINT, PLAYER, SOUND, SPARK, WAYPOINT};
use super::{Canvas, Figure, Ink, Scene, sight};

pub fn draw_waypoint(canvas: &mut Canvas, centre: Vec2, radius: f32) {
    canvas.ring(centre, radius, (radius * 0.3).max(1.0), WAYPOINT);
}

pub fn draw_cross(canvas: &mut Canvas, centre: Vec2, radius: f32, colour: Colour) {
    for arm in [Vec2::ONE, Vec2::ONE.perp()].map(|way| way * radius) {
        canvas.line(
            [centre - arm, centre + arm],
            (radius * 0.4).max(1.0),
            colour,
        );
    }
}

impl Scene<'_> {
    pub(super) fn draw_waypoints(&self, canvas: &mut Canvas) {
        let goals = self.world.exact_waypoints();
        for at in goals
            .map(|goal| DVec2::from(goal).as_vec2())
            .filter(|at| self.camera.sees(*at, 1.0))
        {
            draw_waypoint(canvas, self.camera.pixel(at), self.length(0.18, 1.5));
        }
    }

    pub(super) fn draw_edges(&self, canvas: &mut Canvas) {
        let [first, last] = self.tiles_in_view();
        let pixel = |tile: IVec2| self.camera.pixel(tile.as_vec2() + 0.5);
        // An edge can cross the view with both of its ends outside.
        let margin = super::MARGIN as i32;
        let row = |y| (first.x - margin..=last.x + margin).map(move |x| IVec2::new(x, y));
        let tiles = (first.y - margin..=last.y + margin).flat_map(row);
        for node in tiles {
            let Some(ends) = self.world.graph_neighbours(node.x, node.y) else {
                continue;
            };
            canvas.disc(pixel(node), self.length(0.08, 0.5), WAYPOINT);
            for end in ends.into_iter().map(IVec2::from) {
                canvas.line([pixel(node), pixel(end)], 1.0, Ink(WAYPOINT, 0.25));
            }
        }
    }

    pub(super) fn draw_route(&self, canvas: &mut Canvas, monster: &Figure) {
        let route = self.world.route_of(monster.id);
        let Some(&end) = route.last() else { return };
        let points = route.iter().rev().chain([&monster.at]);
        let ink = Ink(self.colour(monster), 0.55);
        canvas.dashes(points.map(|at| self.camera.pixel(*at)), ink);
        canvas.disc(self.camera.pixel(end), self.length(0.1, 1.0), ink);
    }

    pub(super) fn draw_cone(&self, canvas: &mut Canvas, monster: &Figure) {
        let kind = self.kind(monster);
        if self.camera.sees(monster.at, kind.sight) {
            let outline = sight::cone(self.world, kind, monster.at, monster.gaze);
            let outline = outline.into_iter().map(|at| self.camera.pixel(at));
            canvas.polygon(outline, Ink(self.colour(monster), 0.1));
        }
    }

    /// Those that find a wall or water are bright, and end at it.
    pub(super) fn draw_feelers(&self, canvas: &mut Canvas, monster: &Figure) {
        let (kind, heading) = (
            self.kind(monster),
            monster.velocity.normalize_or(monster.gaze),
        );
        for (end, is_blocked) in
            sight::feelers(self.world, kind, monster.state, monster.at, heading)
        {
            let ends = [monster.at, end].map(|at| self.camera.pixel(at));
            canvas.line(ends, 1.0, if is_blocked { SPARK } else { FAINT });
        }
    }

    pub(super) fn draw_last_detected(&self, canvas: &mut Canvas, monster: &Figure) {
        if let Some(at) = self
            .world
            .monster(monster.id)
            .and_then(|info| info.last_detected)
        {
            let (ends, colour) = (
                [at, monster.at].map(|at| self.camera.pixel(at)),
                self.colour(monster),
            );
            canvas.dashes(ends, Ink(colour, 0.55));
            draw_cross(canvas, ends[0], self.length(0.18, 2.0), colour);
        }
    }

    pub(super) fn draw_crumbs(&self, canvas: &mut Canvas, monsters: &[Figure]) {
        let life = self.world.config().trail_life.max(f32::EPSILON);
        let mut draw = |owner: Target, colour, radius| {
            for (at, age) in self.world.trail_of(owner) {
                let ink = Ink(colour, 0.9 - 0.8 * age / life);
                canvas.disc(self.camera.pixel(at), self.length(radius, 0.5), ink);
            }
        };
        for monster in monsters.iter().filter(|one| self.kind(one).leaves_trail) {
            draw(
                monster.id.into(),
                self.style.faction_colour(monster.kind.index()),
                0.07,
            );
        }
        for (player, _) in self.world.players() {
            draw(player.into(), PLAYER, 0.11);
        }
    }

    /// Joins each monster that acts on hearsay to the nearest of those that can have told it.
    pub(super) fn draw_shared_alerts(&self, canvas: &mut Canvas, monsters: &[Figure]) {
        let mut packs = BTreeMap::<_, Vec<&Figure>>::new();
        let pack = |monster: &Figure| {
            let target = self.world.monster(monster.id)?.target?;
            Some((self.style.faction_of(monster.kind.index()), target))
        };
        let is_told = |monster: &&Figure| {
            let info = self.world.monster(monster.id);
            info.is_some_and(|info| info.sense == Sense::Hearsay)
        };
        let alert = || monsters.iter().filter(|monster| monster.state.is_alert());
        for teller in alert().filter(|one| self.kind(one).shares_alert > 0.0 && !is_told(one)) {
            packs.entry(pack(teller)).or_default().push(teller);
        }
        for told in alert().filter(is_told) {
            let distance = |teller: &Figure| teller.at.distance(told.at);
            let is_heard = |teller: &&&Figure| {
                let (way, far) = (
                    (teller.at - told.at).normalize_or(Vec2::X),
                    distance(teller),
                );
                far <= self.kind(teller).shares_alert
                    && sight::clear_length(self.world, self.kind(told), told.at, way, far) >= far
            };
            let tellers = packs
                .get(&pack(told))
                .into_iter()
                .flatten()
                .filter(is_heard);
            if let Some(teller) = tellers.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                let ends = [teller.at, told.at].map(|at| self.camera.pixel(at));
                canvas.line(ends, self.length(0.06, 1.0), Ink(SOUND, 0.78));
            }
        }
    }
}
