//! The rows that say what a picture's shapes and colours mean. Counts are of the whole world.

use hordekeep::{Kind, State};

use super::palette::{self, HEAT, Look, Pattern, SOUND, SPARK, TEXT};
use super::panel::{Row, Swatch};
use super::{Colouring, Overlay, Scene};
use crate::measure::units::grouped;

/// In pixels.
pub const LEGEND_WIDTH: u32 = 190;

impl Scene<'_> {
    pub fn legend(&self) -> Vec<Row> {
        let is_density = self.is_density_map();
        let (mut kinds, mut states) = (
            vec![0; self.world.config().kinds.len()],
            [0; State::ALL.len()],
        );
        let monsters = self.world.monsters();
        for (kind, state) in monsters.kinds().iter().zip(monsters.states()) {
            kinds[kind.index()] += 1;
            states[*state as usize] += 1;
        }
        let players = grouped(self.world.player_count() as u64);
        let mut rows = vec![Row::key(Swatch::Player, "player").with(players)];
        rows.extend(self.kind_rows(&kinds, is_density));
        rows.push(Row::default());
        rows.extend(self.state_rows(&states, is_density));
        rows.push(Row::default());
        rows.extend(self.terrain_rows(is_density));
        if is_density {
            rows.push(Row::text("monsters a floor tile"));
            rows.extend(
                HEAT.map(|(stop, colour)| Row::key(Swatch::Patch(colour), stop.to_string())),
            );
            return rows;
        }
        if self.camera.is_detailed() {
            rows.extend(self.mark_rows());
        }
        rows
    }

    /// A density map shows only the terrains that stop bodies.
    fn terrain_rows(&self, is_density: bool) -> impl Iterator<Item = Row> {
        let looks = self.style.terrains().iter().map(|it| self.style.look(*it));
        let is_closed = |look: &Look| matches!(look.pattern, Pattern::Planks | Pattern::Ripples);
        (looks.filter(move |look| !is_density || is_closed(look)))
            .map(|look| Row::key(Swatch::Ground(look.colour, look.pattern), &look.name))
    }

    fn kind_rows(&self, counts: &[u64], is_density: bool) -> Vec<Row> {
        let (kinds, mut rows) = (&self.world.config().kinds, Vec::new());
        let by_faction = self.style.colouring == Colouring::Faction;
        for (faction, name) in self.style.factions().iter().enumerate() {
            let is_member =
                |kind: &usize| counts[*kind] > 0 && self.style.faction_of(*kind) == faction;
            for (place, kind) in (0..kinds.len()).filter(is_member).enumerate() {
                let colour = if by_faction {
                    self.style.faction_colour(kind)
                } else {
                    TEXT
                };
                if by_faction && place == 0 {
                    rows.extend([Row::default(), Row::text(format!("{name}:"))]);
                }
                let row = match is_density {
                    true => Row::text(&kinds[kind].name),
                    false => Row::key(Swatch::Kind(kind, colour), &kinds[kind].name),
                };
                rows.push(row.with(grouped(counts[kind])));
            }
        }
        rows
    }

    /// The common states are listed even when empty, so that the rows keep still in a film.
    fn state_rows(&self, counts: &[u64], is_density: bool) -> impl Iterator<Item = Row> {
        let is_listed = move |state: &&State| match state {
            State::Investigate => self.anyone_hears(),
            State::Stunned | State::Swarm => counts[**state as usize] > 0,
            _ => true,
        };
        State::ALL.iter().filter(is_listed).map(move |&state| {
            let row = match is_density || self.style.colouring == Colouring::Faction {
                true => Row::text(state.name()),
                false => Row::key(Swatch::Patch(palette::of_state(state)), state.name()),
            };
            row.with(grouped(counts[state as usize]))
        })
    }

    fn mark_rows(&self) -> impl Iterator<Item = Row> {
        let shows = |overlay| self.style.shows(overlay);
        let events = shows(Overlay::Events);
        let anyone = |test: fn(&Kind) -> bool| self.world.config().kinds.iter().any(test);
        let anyone_tells = anyone(|kind| kind.shares_alert > 0.0);
        let anyone_breaks = anyone(|kind| !(kind.breaks.is_empty() && kind.raids.is_empty()));
        let effects = [
            (
                anyone(|kind| kind.layer > 0),
                Swatch::Wings,
                "in a higher layer",
            ),
            (shows(Overlay::Crumbs), Swatch::Crumbs, "crumbs"),
            (shows(Overlay::Waypoints), Swatch::Waypoint, "waypoint"),
            (shows(Overlay::Detected), Swatch::Detected, "last detected"),
            (events, Swatch::Spotted, "spotted"),
            (events, Swatch::Ring(SPARK), "best guess"),
            (events, Swatch::Attack, "attack"),
            (events && anyone_breaks, Swatch::Blow, "attack on a tile"),
            (events, Swatch::Fire, "fire"),
            (events && anyone_tells, Swatch::Line(SOUND), "shared alert"),
            (events && self.anyone_hears(), Swatch::Ring(SOUND), "noise"),
        ];
        let shown = effects.into_iter().filter(|(is_shown, ..)| *is_shown);
        shown.map(|(_, swatch, name)| Row::key(swatch, name))
    }

    pub fn anyone_hears(&self) -> bool {
        self.world
            .config()
            .kinds
            .iter()
            .any(|kind| kind.hearing > 0.0)
    }
}
