//! What the user chooses about a picture's look.

use clap::ValueEnum;
use hordekeep::{Kind, KindId, State, TerrainId, Tile, World};
use rayon::prelude::*;

use super::palette::{self, Colour, Look};

/// Something that can be drawn or left out.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// The waypoints that monsters patrol between
    Waypoints,
    /// The graph that routes are found on
    Edges,
    /// The way that each walker has yet to go
    Routes,
    /// View cones, cut by walls and cover
    Cones,
    /// The six feelers
    Feelers,
    /// Each alert monster's last detected point
    Detected,
    /// Breadcrumbs, fading with age
    Crumbs,
    /// Where monsters and players have been
    Tracks,
    /// Each monster's state, in words
    Labels,
    /// Attacks, fire, guesses, noises and shared alerts
    Events,
}

impl Overlay {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Colouring {
    State,
    Faction,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What is drawn")]
pub struct StyleArgs {
    /// Overlays to add to waypoints, crumbs, tracks and events
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    show: Vec<Overlay>,
    /// Overlays to leave out
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    hide: Vec<Overlay>,
    /// What a monster's colour tells [default: faction if monsters hunt monsters, else state]
    #[arg(long, alias = "color", value_name = "BY")]
    colour: Option<Colouring>,
}

pub struct Style {
    /// A bit for each overlay that shows.
    overlays: u16,
    pub colouring: Colouring,
    /// The factions' names, in the order of their first kinds.
    factions: Vec<String>,
    /// Each kind's place among them.
    faction_of_kind: Vec<usize>,
    /// By the index of each terrain.
    looks: Vec<Look>,
    /// The terrains that the map began with, other than floor and wall.
    terrains: Vec<TerrainId>,
}

impl Style {
    pub fn new(args: &StyleArgs, world: &World) -> Self {
        use Overlay::{Crumbs, Events, Tracks, Waypoints};
        let bits = |list: &[Overlay]| list.iter().fold(0, |bits, one| bits | 1 << *one as u16);
        let (kinds, mut factions) = (&world.config().kinds, Vec::new());
        let enrol = |kind: &Kind| {
            let known = factions.iter().position(|name| *name == kind.faction);
            known.unwrap_or_else(|| {
                factions.push(kind.faction.clone());
                factions.len() - 1
            })
        };
        let faction_of_kind = kinds.iter().map(enrol).collect();
        let mut hunted = kinds.iter().flat_map(|kind| kind.hunts.iter().flatten());
        let usual = match hunted.any(|name| factions.contains(name)) {
            true => Colouring::Faction,
            false => Colouring::State,
        };
        Self {
            overlays: (bits(&[Waypoints, Crumbs, Tracks, Events]) | bits(&args.show))
                & !bits(&args.hide),
            colouring: args.colour.unwrap_or(usual),
            factions,
            faction_of_kind,
            looks: palette::of_terrains(&world.config().terrains),
            terrains: terrains_on(world),
        }
    }

    pub fn terrains(&self) -> &[TerrainId] {
        &self.terrains
    }

    pub fn look(&self, terrain: TerrainId) -> &Look {
        &self.looks[terrain.index()]
    }

    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlays >> overlay as u16 & 1 == 1
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlays ^= 1 << overlay as u16;
    }

    pub fn factions(&self) -> &[String] {
        &self.factions
    }

    /// The faction of the kind with this index.
    pub fn faction_of(&self, kind: usize) -> usize {
        self.faction_of_kind[kind]
    }

    pub fn faction_colour(&self, kind: usize) -> Colour {
        palette::FACTIONS[self.faction_of(kind) % palette::FACTIONS.len()]
    }

    pub fn colour(&self, kind: KindId, state: State) -> Colour {
        match self.colouring {
            Colouring::State => palette::of_state(state),
            Colouring::Faction => self.faction_colour(kind.index()),
        }
    }
}

fn terrains_on(world: &World) -> Vec<TerrainId> {
    let [width, height] = world.map_size().map(|side| side as i32);
    let is_on_map = |&terrain: &TerrainId| {
        let is_in_row = |y| (0..width).any(|x| world.terrain(x, y) == terrain);
        (0..height).into_par_iter().any(is_in_row)
    };
    let own = (world.config().terrains.iter()).filter_map(|it| world.terrain_id(&it.name));
    let all = [Tile::Water.into(), Tile::Cover.into()]
        .into_iter()
        .chain(own);
    all.filter(is_on_map).collect()
}
