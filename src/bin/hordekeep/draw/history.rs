//! What a picture shows of the recent past: tracks, and events that outlast their tick.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;
use hordekeep::{EventKind, KindId, Simulation, State, TICKS_PER_SECOND, Target, World};

use super::{Camera, MARGIN, MOST_FIGURES, Overlay, Style, place_of};

/// Ticks between two points of a track. It is odd, so that trembling would show.
const TRACK_PERIOD: u32 = 3;
/// A body's track is dropped once it is this far out of view, in tiles.
const TRACK_MARGIN: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Happening {
    Spotted,
    Attack,
    /// An attack on this tile.
    Blow([i32; 2]),
    Fire,
    Guess,
    Noise {
        loudness: f32,
    },
}

impl Happening {
    /// How many ticks it shows for.
    const fn life(self) -> u32 {
        match self {
            Self::Attack | Self::Blow(_) => 18,
            Self::Spotted | Self::Fire => 36,
            Self::Noise { .. } => 60,
            Self::Guess => 150,
        }
    }
}

pub struct Effect {
    pub what: Happening,
    /// Who did it, and where it stood.
    from: (Option<Target>, Vec2),
    /// To whom, and where.
    to: (Option<Target>, Vec2),
    tick: u32,
}

impl Effect {
    /// Where it comes from and goes to. Each end keeps with its body while that lives.
    pub fn ends(&self, world: &World) -> [Vec2; 2] {
        [self.from, self.to]
            .map(|(body, then)| body.and_then(|body| place_of(world, body)).unwrap_or(then))
    }

    /// How much of its life has passed, from 0 to 1.
    pub fn age(&self, world: &World) -> f32 {
        (world.tick() - self.tick) as f32 / self.what.life() as f32
    }
}

/// A place, and what the body there was doing if it is a monster.
pub type Step = (Vec2, Option<(KindId, State)>);

/// It keeps only what happens near the view, so its size does not grow with the world's.
pub struct History {
    track_ticks: u32,
    /// Of all tracks together. With more bodies in view, each track is shorter.
    most_points: usize,
    /// Oldest step first.
    pub(super) tracks: BTreeMap<Target, VecDeque<Step>>,
    pub(super) effects: Vec<Effect>,
}

impl History {
    pub fn new(track_seconds: f32, most_points: usize) -> Self {
        Self {
            track_ticks: (track_seconds * TICKS_PER_SECOND as f32) as u32,
            most_points,
            tracks: BTreeMap::new(),
            effects: Vec::new(),
        }
    }

    /// How many ticks back a picture can show.
    pub fn depth(&self) -> u32 {
        self.track_ticks.max(Happening::Guess.life())
    }

    /// Takes note of the tick that has just run.
    pub fn record(&mut self, simulation: &Simulation, camera: &Camera, style: &Style) {
        let world = simulation.world();
        self.effects.retain(|effect| effect.age(world) < 1.0);
        for (at, loudness) in simulation.noises() {
            self.add_noise(world, at, loudness);
        }
        if camera.is_detailed() {
            self.add_events(world, camera);
        }
        if !(camera.is_detailed() && style.shows(Overlay::Tracks)) {
            self.tracks.clear();
        } else if world.tick().is_multiple_of(TRACK_PERIOD) {
            self.extend_tracks(world, camera);
        }
    }

    pub fn add_noise(&mut self, world: &World, at: Vec2, loudness: f32) {
        self.effects.push(Effect {
            what: Happening::Noise { loudness },
            from: (None, at),
            to: (None, at),
            tick: world.tick(),
        });
    }

    fn add_events(&mut self, world: &World, camera: &Camera) {
        let near = world
            .events()
            .iter()
            .filter(|event| camera.sees(event.at, MARGIN));
        let effects = near.filter_map(|event| {
            let what = match event.kind {
                EventKind::Spotted => Happening::Spotted,
                EventKind::Attack => event.tile.map_or(Happening::Attack, Happening::Blow),
                EventKind::Fire => Happening::Fire,
                EventKind::Guess => Happening::Guess,
                _ => return None,
            };
            Some(Effect {
                what,
                from: (
                    Some(event.monster.into()),
                    world.monster(event.monster)?.position,
                ),
                to: (event.target, event.at),
                tick: world.tick(),
            })
        });
        let room = MOST_FIGURES.saturating_sub(self.effects.len());
        self.effects.extend(effects.take(room));
    }

    fn extend_tracks(&mut self, world: &World, camera: &Camera) {
        let monsters = super::figures(world, camera, TRACK_MARGIN)
            .map(|one| (one.id.into(), (one.at, Some((one.kind, one.state)))));
        let players = world
            .players()
            .filter(|(_, at)| camera.sees(*at, TRACK_MARGIN));
        let players = players.map(|(id, at)| (id.into(), (at, None)));
        let bodies: Vec<(Target, Step)> = players.chain(monsters).take(MOST_FIGURES).collect();
        let length = (self.track_ticks / TRACK_PERIOD) as usize;
        let length = length.min(self.most_points / bodies.len().max(1));
        let mut old = std::mem::take(&mut self.tracks);
        for (body, step) in bodies {
            let mut track = old.remove(&body).unwrap_or_default();
            track.push_back(step);
            track.drain(..track.len().saturating_sub(length));
            self.tracks.insert(body, track);
        }
    }
}
