//! Sorts of tile, and the table of their keys.

use std::convert::identity as same;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::keys::{BadValue, Domain, Field, Value, keys};
use crate::grid::{Ground, TerrainId, TerrainSet};
use crate::{Error, Result, limits};

keys! {
    /// A sort of tile that a world has beside floor, wall, water and cover.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, Terrain, Tile, World};
    /// let (mut mud, mut gate) = (Terrain::new("mud"), Terrain::new("gate"));
    /// (mud.speed, gate.like) = (0.4, Tile::Wall);
    /// let mut config = Config::default();
    /// config.terrains = vec![mud, gate];
    /// config.kinds[0].crosses = vec!["gate".into()];
    ///
    /// let mut world = World::new(Level::from_text("........")?, config)?;
    /// let gate = world.terrain_id("gate").expect("listed above");
    /// world.set_terrain(3, 0, gate)?;
    /// assert_eq!((world.terrain(3, 0), world.tile(3, 0)), (gate, Tile::Wall));
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    pub struct Terrain, listed in TERRAIN_KEYS, converted to TerrainParams {
        /// What kinds and levels call it. No two terrains of a world share a name.
        name;
        /// What it stops.
        like: Ground = Ground::Floor, Domain::Choice(&Ground::NAMES) => same as Ground;
        /// The share of its pace that a body keeps while its centre is on the tile.
        speed: f32 = 1.0, Domain::Number(0.1, limits::TERRAIN_SPEED, "") => same as f32;
    }
}

impl Field for Ground {
    fn to_value(&self) -> Value {
        Value::Word(Self::NAMES[*self as usize].into())
    }

    fn from_value(value: Value) -> Option<Self> {
        let word = String::from_value(value)?;
        (Self::ALL.into_iter()).find(|&ground| Self::NAMES[ground as usize] == word)
    }
}

impl Terrain {
    /// A terrain that is plain floor, until its fields are changed.
    pub fn new(name: impl Into<String>) -> Self {
        Self::with_defaults(&name.into())
    }

    /// Checks each value against its limits. The error begins with the name of the field.
    pub fn validate(&self) -> Result<()> {
        self.bad_value().map_or(Ok(()), |bad| Err(bad.into()))
    }

    /// The first key whose value is out of range.
    pub(crate) fn bad_value(&self) -> Option<BadValue> {
        TERRAIN_KEYS.iter().find_map(|key| key.out_of_range(self))
    }
}

/// All the terrains of one world, by their ids.
#[derive(Clone, Debug)]
pub struct TerrainTable {
    names: Vec<String>,
    params: Vec<TerrainParams>,
}

impl TerrainTable {
    pub fn new(own: &[Terrain]) -> Result<Self> {
        if own.len() > limits::TERRAINS {
            let (count, limit) = (own.len(), limits::TERRAINS);
            return Err(Error::invalid(format!(
                "{count} terrains: a world has at most {limit} beside floor, wall, water and cover"
            )));
        }
        let mut table = Self {
            names: Ground::NAMES.map(String::from).into(),
            params: (Ground::ALL.map(|like| TerrainParams { like, speed: 1.0 })).into(),
        };
        for terrain in own {
            let checked = match table.find(&terrain.name).map(TerrainId::own_place) {
                Some(None) => Err(Error::invalid("every world has it; choose another name")),
                Some(_) => Err(Error::invalid("two terrains have this name")),
                None => terrain.validate(),
            };
            checked.map_err(|error| error.at(format_args!("terrain {:?}", terrain.name)))?;
            table.names.push(terrain.name.clone());
            table.params.push(terrain.convert());
        }
        Ok(table)
    }

    /// Every terrain, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TerrainId, &TerrainParams)> {
        (self.params.iter().enumerate()).map(|(index, params)| (TerrainId(index as u8), params))
    }

    /// Whether any terrain is quicker or slower than floor.
    #[inline]
    pub fn has_speeds(&self) -> bool {
        self.params.iter().any(|terrain| terrain.speed != 1.0)
    }

    /// `None` for a terrain of another world.
    pub fn name(&self, terrain: TerrainId) -> Option<&str> {
        self.names.get(terrain.index()).map(String::as_str)
    }

    pub fn find(&self, name: &str) -> Option<TerrainId> {
        let index = self.names.iter().position(|known| known == name)?;
        Some(TerrainId(index as u8))
    }

    /// [`Self::find`], with an error that lists the terrains.
    pub fn id(&self, name: &str) -> Result<TerrainId> {
        self.find(name).ok_or_else(|| {
            let names = &self.names;
            Error::invalid(format!(
                "there is no terrain {name:?}; the terrains are {names:?}"
            ))
        })
    }

    pub fn set(&self, names: &[String]) -> Result<TerrainSet> {
        names.iter().map(|name| self.id(name)).collect()
    }
}

/// A text format stores a field for each key. A binary one has no field names, so it stores a list
/// of keys by name, which a later release with more keys still reads.
impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            let keys = TERRAIN_KEYS.iter().map(|key| (key.name, (key.get)(self)));
            return (&self.name, Vec::from_iter(keys)).serialize(to);
        }
        let mut to = to.serialize_struct("Terrain", Self::FIELDS.len())?;
        to.serialize_field("name", &self.name)?;
        self.serialize_keys(&mut to)?;
        to.end()
    }
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_struct("Terrain", Self::FIELDS, TerrainVisitor);
        }
        let (name, keys): (String, Vec<(String, Value)>) = Deserialize::deserialize(from)?;
        let mut terrain = Self::new(name);
        super::keys::set_by_name(&mut terrain, TERRAIN_KEYS, keys)?;
        Ok(terrain)
    }
}

struct TerrainVisitor;

impl<'de> Visitor<'de> for TerrainVisitor {
    type Value = Terrain;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("struct Terrain")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Terrain, A::Error> {
        let mut terrain = Terrain::new("");
        while let Some(field) = map.next_key_seed(super::keys::FieldName(Terrain::FIELDS))? {
            if field.is_empty() {
                return Err(de::Error::custom(
                    "a terrain has a name, `like` and `speed`",
                ));
            }
            map.next_value_seed(FieldReader(&mut terrain, field))?;
        }
        Ok(terrain)
    }
}

/// Reads the named field into a terrain.
struct FieldReader<'a>(&'a mut Terrain, &'a str);

impl<'de> DeserializeSeed<'de> for FieldReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.deserialize_field(self.1, from)
    }
}
