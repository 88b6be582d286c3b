//! Readers of format versions 1 and 2, which turn a snapshot into today's sections.
//!
//! Those versions are one run of values in postcard's encoding, with no names. **The types here are
//! frozen:** files hold their fields and variants by position. A value that has kept its form is
//! only copied to its section, so its type is a bare tuple.

mod monster;
pub mod v1;
pub mod v2;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Sink, Writer, damaged, require};
use crate::Result;

type Point = [i32; 2];
type Handle = u64;
/// Each slot's latest holder, the next spawn number, the free slots and the vacated ones.
type Slots = (Vec<Handle>, u64, Vec<u32>, Vec<u32>);
/// A place and a tick.
type Crumb = (Point, u32);
/// The present place, the previous one, and the trail.
type Player = (Point, Point, Vec<Crumb>);
/// A monster, a start, a goal and a tick.
type Request = (Handle, Point, Option<Point>, u32);
/// A monster, the variant of the event, the variant and handle of its target, and a place.
type Event = (Handle, u32, Option<(u32, Handle)>, Point);

/// A name, a seed, a number of ticks and a workload.
type Origin = (String, u64, u32, BTreeMap<String, String>);
type Cue = (u32, Point, Action);
type Path = ((u32, Point), Vec<(u32, Point)>);
type Bot = (Point, Point, [Point; 16], u8, u8);
type Churner = (Vec<(Handle, (u8, u16))>, f64, u32, u32, Vec<[i32; 2]>);

#[derive(Serialize, Deserialize)]
enum Action {
    Door(bool),
    Noise(f32),
}

/// An old body that is being read, and the sections that it has given so far.
struct Upgrade<'a> {
    rest: &'a [u8],
    to: Writer,
}

impl<'a> Upgrade<'a> {
    fn new(body: &'a [u8]) -> Self {
        let to = Writer::new(2 * body.len());
        Self { rest: body, to }
    }

    fn read<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.rest).map_err(damaged)?;
        self.rest = rest;
        Ok(value)
    }

    /// Reads a value that has kept its form, and makes it a section.
    fn copy<T: DeserializeOwned + Serialize>(&mut self, name: &'static str) -> Result<T> {
        let value = self.read()?;
        self.to.put(name, &value);
        Ok(value)
    }

    /// What both versions store between the tiles and the monsters or players. Gives the monsters' slots.
    fn copy_clock_and_slots(&mut self) -> Result<Slots> {
        self.copy::<Vec<Point>>("waypoints")?;
        self.copy::<bool>("has_doors")?;
        self.copy::<u32>("tick")?;
        self.copy::<f64>("owed")?;
        let slots = self.copy("monster_slots")?;
        self.copy::<Slots>("player_slots")?;
        Ok(slots)
    }

    /// What both versions store of a scenario.
    fn copy_scenario(&mut self) -> Result<()> {
        let origin = self.read::<Origin>()?;
        self.to.put("scenario.origin", &Some(origin));
        self.copy::<u64>("scenario.seed")?;
        self.copy::<Vec<Cue>>("scenario.cues")?;
        self.copy::<Vec<(Handle, Path)>>("scenario.scripted")?;
        self.copy::<Vec<(Handle, Bot)>>("scenario.bots")?;
        self.copy::<Churner>("scenario.churner").map(drop)
    }

    fn finish(self) -> Result<Vec<u8>> {
        require(self.rest.is_empty(), "it goes on after its last record")?;
        Ok(self.to.into_body())
    }
}
