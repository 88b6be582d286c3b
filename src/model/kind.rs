//! Kinds of monster, and the table of their keys.

use std::collections::BTreeMap;
use std::convert::identity as same;

use super::keys::Domain::{self, ByTerrain, Byte, Faction, Factions, Flag, Number, Terrains};
use super::keys::{BadValue, Key, Value, choice, keys};
use super::params::{feeler_units, ticks, units, whole_units};
use crate::{Error, Result, limits};

/// The faction of every player.
pub const PLAYERS: &str = "players";

choice! {
    /// How a kind treats others when [`Kind::hunts`] and [`Kind::fears`] are unset.
    pub enum Personality {
        /// Hunts players.
        Aggressive = "aggressive",
        /// Fears players and aggressive monsters, and looks about while it idles.
        Shy = "shy",
    }
}

choice! {
    /// What a hunter does when it can neither see nor smell its target.
    pub enum Pursuit {
        /// Goes to where it last sensed the target, looks around, and then makes its [`Guess`].
        LastDetected = "last-detected",
        /// Looks around on the spot for 200 ticks, and then patrols at random.
        AlertLevel = "alert-level",
    }
}

choice! {
    /// Where a hunter patrols to when it gives up.
    pub enum Guess {
        /// The waypoint nearest to where the target really is.
        Nearest = "nearest",
        /// The waypoint nearest to where the target's last seen velocity leads.
        Extrapolate = "extrapolate",
        /// A random waypoint.
        None = "none",
    }
}

const RANGE: Domain = Number(0.0, limits::RANGE, "tiles");
const FAR: Domain = Number(0.0, 100_000.0, "tiles");
const FEELER: Domain = Number(0.0, limits::FEELER, "tiles");
const SPEED: Domain = Number(0.0, limits::SPEED, "tiles/s");
const DURATION: Domain = Number(0.0, limits::DURATION, "s");

// A new key goes last, with a default that leaves behaviour as it was. A stored kind that lacks a key
// takes its default, so a default never changes.
keys! {
    /// A kind of monster. Start from a built-in one and change its fields.
    ///
    /// Lengths are in tiles, times in seconds and angles in degrees. One that is stored through serde,
    /// in any format, still reads in a later release whose kinds have more keys.
    ///
    /// ```
    /// let mut hound = hordekeep::Kind::skeleton().named("hound");
    /// hound.smell = 12.0;
    /// assert!(hound.validate().is_ok());
    ///
    /// // A heavy guard, hard to creep up on or to distract, that strays at most 8 tiles from its post.
    /// let mut guard = hordekeep::Kind::skeleton().named("guard");
    /// (guard.roams, guard.returns, guard.leash) = (false, true, 8.0);
    /// (guard.mass, guard.touch, guard.loyalty) = (4.0, 1.0, 2.0);
    /// assert!(guard.validate().is_ok());
    /// ```
    pub struct Kind, listed in KIND_KEYS, converted to ConvertedKind {
        /// What traces and pictures call it. No two kinds of a world share a name.
        name;
        /// Whether it hunts or flees by default.
        personality: Personality = Personality::Aggressive, Personality::CHOICE;
        /// Whether it patrols while calm.
        roams: bool = true, Flag => same as bool;
        /// Its field of view, from edge to edge.
        fov: f32 = 90.0, Number(0.0, 360.0, "degrees");
        /// How far it sees; 0 is blind.
        sight: f32 = 10.0, RANGE => units as f32;
        /// How far it smells its target's crumbs.
        smell: f32 = 6.0, RANGE;
        /// Its speed while calm, capped by `run_speed`.
        walk_speed: f32 = 1.5, SPEED;
        /// Its speed while chasing or fleeing.
        run_speed: f32 = 3.5, SPEED;
        /// How fast it turns.
        turn_rate: f32 = 540.0, Number(0.0, 100_000.0, "degrees/s");
        /// The size of its body, which goes only where it fits.
        radius: f32 = 0.3, Number(0.01, limits::RADIUS, "tiles") => whole_units as f32;
        /// The length of its feelers.
        feeler: f32 = 0.75, FEELER => feeler_units as f32;
        /// The length of its feelers while it flees.
        flee_feeler: f32 = 2.0, FEELER => feeler_units as f32;
        /// The range of its attack or fire.
        reach: f32 = 0.8, RANGE => units as f32;
        /// The time between attacks, or breaths of fire.
        cooldown: f32 = 1.0, DURATION => ticks as u32;
        /// How long it looks for a lost target.
        look_time: f32 = 1.0, DURATION => ticks as u32;
        /// What a hunter does when it loses its target.
        pursuit: Pursuit = Pursuit::LastDetected, Pursuit::CHOICE => same as Pursuit;
        /// Where a hunter goes when it gives up.
        guess: Guess = Guess::Nearest, Guess::CHOICE => same as Guess;
        /// How far off a random waypoint may be, in a straight line; 0 is anywhere.
        patrol_range: f32 = 64.0, FAR => same as f32;
        /// How near a threat comes before it flees.
        flee_distance: f32 = 3.0, RANGE => units as f32;
        /// How long it flees before it breathes fire.
        distress_time: f32 = 2.0, DURATION => ticks as u32;
        /// How far it tells its faction of a target that it sees.
        shares_alert: f32 = 0.0, RANGE;
        /// Whether chasers spread round their target.
        surround: bool = false, Flag => same as bool;
        /// How far a chaser backs away from its target; at most `reach`.
        keep_distance: f32 = 0.0, RANGE => units as f32;
        /// The faction that it belongs to.
        faction: String = "skeletons".into(), Faction;
        /// The factions that it chases, such as `"players"`. Unset, an aggressive kind hunts players.
        hunts: Option<Vec<String>> = None, Factions;
        /// The factions that it flees. Unset, a shy kind fears players and every aggressive kind.
        fears: Option<Vec<String>> = None, Factions;
        /// Whether it drops crumbs, as players do.
        leaves_trail: bool = false, Flag => same as bool;
        /// How far it hears a noise, by walking distance.
        hearing: f32 = 0.0, RANGE => same as f32;
        /// From how far, by walking distance, it runs to what it hunts or raids.
        swarms: f32 = 0.0, Number(0.0, f32::INFINITY, "tiles") => same as f32;
        /// Whether it walks back to its post when calm. It must not roam.
        returns: bool = false, Flag => same as bool;
        /// How far from its post it gives up a chase; 0 is no leash.
        leash: f32 = 0.0, FAR => units as f32;
        /// It notices a target this near on any side, unless a wall lies between.
        touch: f32 = 0.0, RANGE => units as f32;
        /// While it sees its target, another must be nearer by more than this to replace it.
        loyalty: f32 = 0.0, RANGE => units as f32;
        /// Overlapping bodies each give way in proportion to the other's mass. A player pushes as an
        /// equal.
        mass: f32 = 1.0, Number(0.001, 1_000_000.0, "") => same as f32;
        /// The terrains that are plain floor to its body, its routes and its sight, such as `"wall"`.
        crosses: Vec<String> = Vec::new(), Terrains;
        /// Bodies push only those of their own layer. Players are in layer 0.
        layer: u8 = 0, Byte => same as u8;
        /// Whether it stops the bodies of other factions in its layer, as a wall would.
        blocks: bool = false, Flag => same as bool;
        /// The terrains that it attacks its way through while it swarms or is commanded, each with how
        /// much further a tile of it counts.
        breaks: BTreeMap<String, f32> = BTreeMap::new(), ByTerrain(0.0, 1_000.0, "tiles");
        /// The terrains whose tiles it swarms to, and attacks.
        raids: Vec<String> = Vec::new(), Terrains;
    }
}

impl Kind {
    /// The Skeleton: it patrols, chases players and tracks them by smell.
    pub fn skeleton() -> Self {
        Self::with_defaults("skeleton")
    }

    /// The Fire Imp: it watches, flees, and breathes fire when it has fled too long.
    pub fn imp() -> Self {
        Self {
            name: "imp".into(),
            personality: Personality::Shy,
            roams: false,
            fov: 110.0,
            sight: 8.0,
            turn_rate: 720.0,
            radius: 0.25,
            reach: 4.0,
            cooldown: 1.5,
            faction: "imps".into(),
            ..Self::skeleton()
        }
    }

    /// A skeleton that keeps five tiles from its target and attacks from up to seven.
    pub fn archer() -> Self {
        Self {
            name: "archer".into(),
            keep_distance: 5.0,
            reach: 7.0,
            ..Self::skeleton()
        }
    }

    /// The same kind under another name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        let name = name.into();
        Self { name, ..self }
    }

    /// Checks each value against its limits. The error begins with the name of the field.
    pub fn validate(&self) -> Result<()> {
        if let Some(bad) = self.bad_value() {
            return Err(bad.into());
        }
        let feared = |name: &&String| self.fears.iter().flatten().any(|other| other == *name);
        match self.hunts.iter().flatten().find(feared) {
            Some(name) => Err(Error::invalid(format!(
                "hunts and fears both list {name:?}: take it out of one"
            ))),
            None => Ok(()),
        }
    }

    /// The first key whose value is out of range, or at odds with another key's.
    pub(crate) fn bad_value(&self) -> Option<BadValue> {
        let out_of_range = KIND_KEYS.iter().find_map(|key| key.out_of_range(self));
        let (key, value, problem) = if out_of_range.is_some() {
            return out_of_range;
        } else if self.keep_distance > self.reach {
            let reach = self.reach;
            let problem = format!("must be at most reach ({reach}), or it could never attack");
            ("keep_distance", Value::Number(self.keep_distance), problem)
        } else if self.returns && self.roams {
            let problem = "a kind that roams has no post to return to; set roams to false";
            ("returns", Value::Flag(true), problem.into())
        } else if self.faction == PLAYERS {
            let problem = "that faction is the players' own; choose another name";
            ("faction", Value::Word(PLAYERS.into()), problem.into())
        } else {
            return None;
        };
        Some(BadValue {
            key,
            value,
            problem,
        })
    }

    /// The keys that do not have their default values.
    pub(crate) fn changed_keys(&self) -> impl Iterator<Item = &'static Key<Self>> {
        let defaults = Self::with_defaults("");
        (KIND_KEYS.iter()).filter(move |key| (key.get)(self) != (key.get)(&defaults))
    }
}
