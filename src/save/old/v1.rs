//! Format version 1, which release 0.1 wrote.

use serde::Deserialize;

use super::monster::{self, Body, Errand, Intent, Memory, Monster, Sighting, State};
use super::{Crumb, Event, Handle, Player, Point, Request, Upgrade};
use crate::save::require;
use crate::{Kind, Result};

pub fn upgrade(body: &[u8]) -> Result<Vec<u8>> {
    let mut old = Upgrade::new(body);
    old.copy::<u64>("seed")?;
    old.copy::<f32>("trail_life")?;
    // A kind is stored as games stored one at the time, which `Kind` still reads.
    old.copy::<Vec<Kind>>("kinds")?;
    old.copy::<[u32; 2]>("size")?;
    old.copy::<Vec<u8>>("walls")?;
    let slots = old.copy_clock_and_slots()?;
    let monsters = old.read::<Vec<FirstMonster>>()?.into_iter();
    monster::write(monsters.map(Monster::from).collect(), slots, &mut old.to)?;
    old.copy::<Vec<Player>>("players")?;
    old.copy::<Vec<Request>>("requests")?;
    old.copy::<Vec<u8>>("rings")?;
    // The chasers round each target were counted. Now their places are dealt from where they stand.
    old.read::<[Vec<[u8; 2]>; 2]>()?;
    old.copy::<Vec<Event>>("events")?;
    let scenario = old.read::<&[u8]>()?;
    require(old.rest.is_empty(), "it goes on after its last record")?;
    if !scenario.is_empty() {
        old.rest = scenario;
        old.copy_scenario()?;
        // Readers of this version have always passed over any bytes after the scenario.
        old.rest = &[];
    }
    old.finish()
}

#[derive(Deserialize)]
struct FirstMonster {
    kind: u8,
    body: Body,
    intent: Intent,
    _wake: (u32, f32),
    id: Handle,
    goal: Option<Point>,
    timer: u32,
    steady_until: u32,
    ready: u32,
    distress: [u32; 2],
    mark: f32,
    sighting: Sighting,
    leg: u16,
    stalls: u8,
    hugs_corner: bool,
    is_diverted: bool,
    user_data: u64,
    crumbs: Vec<Crumb>,
    route: Option<(Point, Vec<[u16; 2]>)>,
}

impl From<FirstMonster> for Monster {
    fn from(old: FirstMonster) -> Self {
        // Errands were not stored, but only orders and noises set `steady_until`.
        let errand = match old.intent.state {
            State::Investigate => Errand::Noise,
            _ if old.steady_until != 0 => Errand::Order,
            _ => Errand::Roam,
        };
        let memory = Memory {
            id: old.id,
            goal: old.goal,
            errand,
            timer: old.timer,
            steady_until: old.steady_until,
            ready: old.ready,
            distress: old.distress,
            mark: old.mark,
            sighting: old.sighting,
            leg: old.leg,
            stalls: old.stalls,
            hugs_corner: old.hugs_corner,
            is_diverted: old.is_diverted,
            ..Memory::default()
        };
        let bytes = |tiles: Vec<[u16; 2]>| {
            let numbers = tiles.into_iter().flatten();
            numbers.flat_map(u16::to_le_bytes).collect()
        };
        Self {
            kind: old.kind,
            body: old.body,
            intent: old.intent,
            memory,
            user_data: old.user_data,
            crumbs: old.crumbs,
            route: old.route.map(|(goal, tiles)| (goal, bytes(tiles))),
            post: None,
            round: Vec::new(),
        }
    }
}
