//! From a scenario to its world at tick 0.

use super::area::{Area, Homes};
use super::battle::Battle;
use super::churn::Churner;
use super::damage::Damage;
use super::director::Director;
use super::file::{Crowd, Outline, Spawns, Spread};
use super::scatter::{SpawnKind, deal};
use crate::base::Random;
use crate::grid::Point;
use crate::{Execution, KindId, Level, Result, World, limits};

const CROWD_STREAM: u64 = u64::from_be_bytes(*b"scatters");
const BOT_STREAM: u64 = u64::from_be_bytes(*b"bot pose");

/// Who goes where on one level.
pub struct Cast {
    pub spawns: Spawns,
    pub area: Area,
    /// The size of each area, largest first, if the crowd keeps within a building.
    pub indoors: Option<Vec<usize>>,
    /// Those of the crowd.
    pub monsters: u32,
    pub bots: u32,
}

impl Cast {
    pub fn new(outline: &Outline, level: &Level) -> Result<Self> {
        let spawns = outline.map.spawns(level, &outline.config.kinds)?;
        let spread = outline.crowd.as_ref().map(|crowd| crowd.area);
        let is_unsaid = spread == Some(None) && !passes_walls(outline);
        let indoors = is_unsaid.then(|| level.indoors()).flatten();
        let area = match (spread.flatten(), &indoors) {
            (Some(Spread::Largest), _) => Area::largest(level),
            (_, Some(indoors)) => Area::of(&indoors.runs),
            _ => Area::default(),
        };
        let floor_tiles = area.size(&level.walls);
        let (monsters, bots) = crowd_counts(outline, &spawns, floor_tiles)?;
        if let Some(crowd) = &outline.crowd {
            crowd.require_room(monsters as usize, floor_tiles)?;
        }
        Ok(Self {
            spawns,
            area,
            indoors: indoors.map(|indoors| indoors.sizes),
            monsters,
            bots,
        })
    }

    /// Says how much of a crowd lands where it can never meet the rest, unless that was asked for.
    pub fn pockets(&self, outline: &Outline, level: &Level) -> Option<String> {
        let is_generated = !level.rooms().is_empty();
        let is_unsaid = outline.crowd.as_ref()?.area.is_none() && !passes_walls(outline);
        if is_generated || !is_unsaid || self.monsters + self.bots == 0 {
            return None;
        }
        let areas = self.indoors.clone().unwrap_or_else(|| level.area_sizes());
        let share = 1.0 - areas[0] as f64 / self.area.size(&level.walls) as f64;
        let percent = match 100.0 * share {
            ..1.0 => "under 1".into(),
            percent => format!("about {percent:.0}"),
        };
        (areas.len() > 1).then(|| {
            format!(
                "the floor has {} separate areas, so {percent}% of the crowd ({:.0} of {} \
                 monsters) is sealed off from the largest: area = \"largest\" in [crowd], or \
                 --set crowd.area=largest, keeps it together",
                areas.len(),
                share * f64::from(self.monsters),
                self.monsters
            )
        })
    }
}

/// Whether some of the crowd break, raid or cross tiles. A wall then says nothing of where it belongs.
fn passes_walls(outline: &Outline) -> bool {
    let mix = outline.crowd.iter().flat_map(|crowd| &crowd.mix);
    let mut present = (outline.config.kinds.iter().zip(mix)).filter(|(_, share)| **share > 0.0);
    present.any(|(kind, _)| kind.breaks.len() + kind.raids.len() + kind.crosses.len() > 0)
}

/// The crowd's monsters and bots on this much floor, if they and those that the file and the level
/// place fit in a world.
pub fn crowd_counts(outline: &Outline, spawns: &Spawns, floor_tiles: usize) -> Result<(u32, u32)> {
    let (Some(crowd), scene) = (&outline.crowd, &outline.scene) else {
        return Ok((0, 0));
    };
    let (monsters, bots) = crowd.counts(floor_tiles)?;
    let sums = [
        (
            "monster",
            monsters,
            [scene.monsters.len(), spawns.monsters.len()],
            limits::MONSTERS,
        ),
        (
            "player",
            bots,
            [scene.players.len(), spawns.bots.len()],
            limits::PLAYERS,
        ),
    ];
    for (noun, crowded, [listed, marked], limit) in sums {
        let (placed, and_spawns) = (
            listed + marked,
            if marked > 0 { " and map.spawns" } else { "" },
        );
        if crowded as usize + placed > limit {
            return Err(crowd.citation.error(format_args!(
                "{crowded} {noun}s in the crowd and {placed} from [[{noun}]]{and_spawns} are past \
                 the limit of {limit}; set `crowd.{noun}s` to at most {}",
                limit.saturating_sub(placed)
            )));
        }
    }
    Ok((monsters, bots))
}

/// Warns of keys that name terrains and can have no effect.
pub fn idle_keys(outline: &Outline, world: &World, homes: &Homes) -> Vec<String> {
    let (config, mut warnings) = (world.config(), Vec::new());
    let starts = outline.crowd.iter().flat_map(|crowd| &crowd.starts);
    for (kind, _) in starts.filter(|(kind, _)| homes.own(*kind).is_none()) {
        warnings.push(format!(
            "crowd.starts.{}: the map has no such tile that it can stand on, so it starts anywhere",
            config.kinds[*kind].name
        ));
    }
    for terrain in config.terrains.iter().filter(|it| !it.like.stops_bodies()) {
        let (name, mut kinds) = (&terrain.name, config.kinds.iter());
        if let Some(kind) = kinds.find(|kind| kind.breaks.contains_key(name)) {
            warnings.push(format!(
                "kind.{}.breaks: {name} stops nobody; give [terrain.{name}] `like = \"wall\"`",
                kind.name
            ));
        }
    }
    warnings
}

/// Monsters are spawned before players. Those of the file come first, then those of the level's
/// markers, and then those of the crowd.
pub fn build(
    outline: &Outline,
    level: Level,
    cast: Cast,
    execution: Execution,
) -> Result<(World, Director)> {
    let Outline { config, scene, .. } = outline;
    let cues = scene.cues(&level.walls)?;
    let mut director = Director::new(config.seed, cues.clone());
    let floor_tiles = cast.area.size(&level.walls);
    let mut world = World::with_execution(level, config.clone(), execution)?;
    let starts = outline
        .crowd
        .as_ref()
        .map_or(&[][..], |crowd| &crowd.starts);
    director.homes = Homes::new(cast.area, starts, &world);
    director.damage = Damage::new(outline.strengths.clone());
    director.battle = Battle::new(outline.kill_chance);
    director.play_cues(&mut world, 0)?;

    world.expect_crowd(scene.monsters.len() + cast.spawns.monsters.len() + cast.monsters as usize);
    for placed in &scene.monsters {
        placed.check(&world)?;
        let spawned = world.spawn_at(KindId(placed.kind as u8), placed.at, placed.facing);
        let monster = spawned.map_err(|error| placed.citation.blame(error))?;
        if !placed.round.is_empty() {
            let stops = placed.round.iter().map(|&(stop, _)| stop);
            world.set_round_of(monster, stops.collect())?;
        }
    }
    for (kind, at) in cast.spawns.monsters {
        let spawned = world.spawn_at(KindId(kind as u8), at, 0.0);
        spawned.map_err(|error| error.at("map.spawns"))?;
    }
    if let Some(Crowd { mix, citation, .. }) = &outline.crowd {
        director.churner = Churner::new(outline.churn, cast.monsters, floor_tiles);
        let mut random = Random::keyed([config.seed, CROWD_STREAM]);
        for kind in deal(mix).take(cast.monsters as usize) {
            let spawn_kind = SpawnKind::new(kind, config.kinds[kind].radius);
            let spawned = spawn_kind.spawn_anywhere(&mut world, &director.homes, &mut random);
            director
                .churner
                .enlist(spawned.map_err(|error| citation.blame(error))?, spawn_kind);
        }
    }

    for path in &scene.players {
        director.add_scripted(&mut world, path)?;
    }
    let mut random = Random::keyed([config.seed, BOT_STREAM]);
    for at in cast.spawns.bots {
        director.add_bot(&mut world, at, &mut random)?;
    }
    for _ in 0..cast.bots {
        let tile = director
            .homes
            .crowd
            .floor_tile(world.walls(), &mut random)?;
        director.add_bot(&mut world, Point::centre(tile), &mut random)?;
    }
    world.prepare();
    director.route_bots(&world);
    (scene.commands.iter()).try_for_each(|command| command.check(&world, &cues))?;
    director.directives = scene.directives();
    director.give_commands(&mut world, 0)?;
    Ok((world, director))
}
