//! A level's own terrains. It knows them by name, and a world's config says what they are.

use super::{Level, LoadOptions, goals};
use crate::grid::{Ground, Point, TerrainId, TilePos, Tiles};
use crate::{Error, Result, limits};

/// A terrain that a level file is to have, and the parts of the file that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnTerrain {
    pub name: String,
    pub like: Ground,
    pub parts: String,
}

impl LoadOptions {
    /// Reads some parts of the file, named as the [walls](Self::walls) are, as one of
    /// [`Config::terrains`](crate::Config::terrains). Where parts overlap, what each terrain is `like`
    /// decides: mud under a wall is wall, and a gate in a wall is a gate. The names `"wall"`, `"water"`
    /// and `"cover"` add to those fields.
    ///
    /// ```
    /// # use hordekeep::{Level, LoadOptions, Tile};
    /// let mut options = LoadOptions::default();
    /// options.add_terrain("mud", Tile::Floor, "m")?;
    /// options.add_terrain("gate", Tile::Wall, "+")?;
    /// let level = Level::from_bytes_with(b"#.m+#", &options)?;
    /// assert_eq!([level.terrain(2, 0), level.terrain(3, 0)], ["mud", "gate"]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is `"floor"` or was added before, or is one more than [`limits::TERRAINS`].
    pub fn add_terrain(&mut self, name: &str, like: Ground, parts: &str) -> Result<()> {
        let mut names = self.terrains.iter().map(|it| it.name.clone()).collect();
        let place = terrain_named(&mut names, name)?.own_place();
        let field = match name {
            "wall" => &mut self.walls,
            "water" => &mut self.water,
            "cover" => &mut self.cover,
            _ if place == Some(self.terrains.len()) => {
                let (name, parts) = (name.into(), parts.into());
                self.terrains.push(OwnTerrain { name, like, parts });
                return Ok(());
            }
            "floor" => {
                return Err(Error::invalid(
                    "floor is all that nothing else is: give these parts a terrain of their own",
                ));
            }
            _ => {
                return Err(Error::invalid(format!(
                    "the terrain {name:?} is given twice: name all its parts at once, with commas"
                )));
            }
        };
        *field = Some(
            field
                .take()
                .map_or(parts.into(), |named| named + "," + parts),
        );
        Ok(())
    }
}

impl Level {
    /// Gives a terrain to each tile for which `is_part(x, y)` holds. The name is `"floor"`, `"wall"`,
    /// `"water"`, `"cover"`, or one of [`Config::terrains`](crate::Config::terrains). The level takes
    /// any of those last for floor: only a world knows what they stop.
    ///
    /// ```
    /// # use hordekeep::Level;
    /// let level = Level::from_text("........")?.with_terrain("mud", |x, _| x >= 4)?;
    /// assert_eq!([level.terrain(3, 0), level.terrain(4, 0)], ["floor", "mud"]);
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the level would have more than [`limits::TERRAINS`] of its own, or no floor.
    pub fn with_terrain(
        mut self,
        name: &str,
        mut is_part: impl FnMut(usize, usize) -> bool,
    ) -> Result<Self> {
        let (terrain, size) = (
            terrain_named(&mut self.terrain_names, name)?,
            self.walls.size(),
        );
        self.with_tiles(|tiles| {
            let all = (0..size.y).flat_map(|y| (0..size.x).map(move |x| TilePos::new(x, y)));
            for tile in all.filter(|tile| is_part(tile.x as usize, tile.y as usize)) {
                tiles.set(tile, terrain);
            }
        })
    }

    /// The name of a tile's terrain. Everything off the map is wall.
    pub fn terrain(&self, x: i32, y: i32) -> &str {
        let terrain = self.terrains.get(&self.walls, [x, y].into());
        match terrain.own_place() {
            Some(place) => &self.terrain_names[place],
            None => Ground::NAMES[terrain.index()],
        }
    }

    /// The level as a world has it whose own terrains have these names, and are like these grounds.
    pub(crate) fn suited_to(mut self, terrains: &[(&str, Ground)]) -> Result<Self> {
        let names: Vec<String> = terrains.iter().map(|&(name, _)| name.into()).collect();
        let id = |name: &String| {
            let place = names.iter().position(|known| known == name);
            place.map(TerrainId::own).ok_or_else(|| {
                Error::invalid(format!(
                    "the level has a terrain {name:?}, which is not among the config's: {names:?}"
                ))
            })
        };
        let renumbered: Vec<_> = self.terrain_names.iter().map(id).collect::<Result<_>>()?;
        self.terrain_names = names;
        self.with_tiles(|tiles| tiles.redefine(terrains.iter().map(|it| it.1), &renumbered))
    }

    pub(crate) fn into_map(self) -> (Tiles, Vec<Point>) {
        let Self {
            walls,
            terrains,
            goals,
            ..
        } = self;
        (Tiles { walls, terrains }, goals)
    }

    /// Changes the tiles. Goals that were found from the walls are found again, if those change.
    fn with_tiles(mut self, change: impl FnOnce(&mut Tiles)) -> Result<Self> {
        let mut tiles = Tiles {
            walls: self.walls.clone(),
            terrains: std::mem::take(&mut self.terrains),
        };
        change(&mut tiles);
        if tiles.walls.floor_tiles() == 0 {
            return Err(Error::invalid(
                "the map has no floor: every tile's terrain stops bodies",
            ));
        }
        if self.has_placed_goals && tiles.walls != self.walls {
            self.goals = goals::place(&tiles.walls);
        }
        Tiles {
            walls: self.walls,
            terrains: self.terrains,
        } = tiles;
        Ok(self)
    }
}

/// The terrain with this name, which is added to a level's own if it is new.
fn terrain_named(own: &mut Vec<String>, name: &str) -> Result<TerrainId> {
    let index = (Ground::NAMES
        .into_iter()
        .chain(own.iter().map(String::as_str)))
    .position(|known| known == name);
    if let Some(index) = index {
        return Ok(TerrainId(index as u8));
    }
    if own.len() == limits::TERRAINS {
        return Err(Error::invalid(format!(
            "the terrain {name:?} is one too many: a level has at most {} beside floor, wall, water and cover",
            limits::TERRAINS
        )));
    }
    own.push(name.into());
    Ok(TerrainId::own(own.len() - 1))
}
