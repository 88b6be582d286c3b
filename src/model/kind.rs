//! Kinds of monster, as users describe them.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{Error, Result, limits};

/// The faction of every player.
pub const PLAYERS: &str = "players";

/// How a kind treats others when [`Kind::hunts`] and [`Kind::fears`] are unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Personality {
    /// Hunts players.
    Aggressive,
    /// Fears players and aggressive monsters, and looks about while it idles.
    Shy,
}

/// What a hunter does when it can neither see nor smell its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pursuit {
    /// Goes to where it last sensed the target, looks around, and then makes its [`Guess`].
    LastDetected,
    /// Looks around on the spot for 200 ticks, and then patrols at random.
    AlertLevel,
}

/// Where a hunter patrols to when it gives up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Guess {
    /// The waypoint nearest to where the target really is.
    Nearest,
    /// The waypoint nearest to where the target's last seen velocity leads.
    Extrapolate,
    /// A random waypoint.
    None,
}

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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// What traces and pictures call it. No two kinds of a world share a name.
    pub name: String,
    /// Whether it hunts or flees by default.
    pub personality: Personality,
    /// Whether it patrols when calm. If not, it idles where it stands.
    pub roams: bool,
    /// The whole angle of its field of view.
    pub fov: f32,
    /// How far it sees; 0 makes it blind.
    pub sight: f32,
    /// How far it smells its target's breadcrumbs; 0 turns smell off.
    pub smell: f32,
    /// Tiles a second on patrol.
    pub walk_speed: f32,
    /// Tiles a second when alert, and the most that it ever moves.
    pub run_speed: f32,
    /// Degrees a second that its facing can change.
    pub turn_rate: f32,
    /// The radius of its body, from 0.01 to 0.499.
    pub radius: f32,
    /// The length of its six feelers.
    pub feeler: f32,
    /// The length of its feelers while it flees.
    pub flee_feeler: f32,
    /// How near a target must be for an attack, or for fire.
    pub reach: f32,
    /// The time between attacks, or between breaths of fire.
    pub cooldown: f32,
    /// How long it looks for a lost target before its alert drops.
    pub look_time: f32,
    /// What it does when it loses a target that it hunts.
    pub pursuit: Pursuit,
    /// Where it goes when it gives up.
    pub guess: Guess,
    /// How far away, in a straight line, a random patrol goal may be; 0 is anywhere.
    pub patrol_range: f32,
    /// How near a threat must be for it to flee.
    pub flee_distance: f32,
    /// How long it flees before it breathes fire.
    pub distress_time: f32,
    /// How far it tells its faction of a target that it sees; 0 keeps it silent.
    pub shares_alert: f32,
    /// Whether chasers spread round their target instead of queueing behind it.
    pub surround: bool,
    /// It backs away from a target that it chases when that is nearer than this.
    pub keep_distance: f32,
    /// The faction that it belongs to.
    pub faction: String,
    /// The factions that it chases, of which `"players"` is one. `None` follows the personality.
    pub hunts: Option<Vec<String>>,
    /// The factions that it flees. `None` follows the personality.
    pub fears: Option<Vec<String>>,
    /// Whether it drops breadcrumbs, as players do.
    pub leaves_trail: bool,
    /// How far it hears a noise, by walking; 0 makes it deaf.
    pub hearing: f32,
    /// While it senses no target, it runs to the nearest player within this far of walking, if it
    /// hunts players; 0 turns that off.
    pub swarms: f32,
    /// Whether it walks back to its post whenever it is calm: to where it was spawned, teleported
    /// or last ordered. It needs `roams` to be false.
    pub returns: bool,
    /// It drops its alert and goes back when it is this far from its post or, with none, from where
    /// its alert began; 0 is no leash.
    pub leash: f32,
    /// It notices a target this near whichever way it faces, and through cover; 0 turns that off.
    pub touch: f32,
    /// It leaves a target that it still sees only for one that is nearer by more than this.
    pub loyalty: f32,
    /// Two bodies share a push in inverse proportion to their masses.
    pub mass: f32,
}

/// A refused field of a kind, in parts, so that a file's reader can say where it was written.
pub struct BadValue {
    pub key: &'static str,
    value: String,
    pub problem: String,
}

impl Kind {
    /// The Skeleton: it patrols, chases players and tracks them by smell.
    pub fn skeleton() -> Self {
        Self {
            name: "skeleton".into(),
            personality: Personality::Aggressive,
            roams: true,
            fov: 90.0,
            sight: 10.0,
            smell: 6.0,
            walk_speed: 1.5,
            run_speed: 3.5,
            turn_rate: 540.0,
            radius: 0.3,
            feeler: 0.75,
            flee_feeler: 2.0,
            reach: 0.8,
            cooldown: 1.0,
            look_time: 1.0,
            pursuit: Pursuit::LastDetected,
            guess: Guess::Nearest,
            patrol_range: 64.0,
            flee_distance: 3.0,
            distress_time: 2.0,
            shares_alert: 0.0,
            surround: false,
            keep_distance: 0.0,
            faction: "skeletons".into(),
            hunts: None,
            fears: None,
            leaves_trail: false,
            hearing: 0.0,
            swarms: 0.0,
            returns: false,
            leash: 0.0,
            touch: 0.0,
            loyalty: 0.0,
            mass: 1.0,
        }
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
            let BadValue {
                key,
                value,
                problem,
            } = bad;
            return Err(Error::invalid(format!("{key} = {value}: {problem}")));
        }
        let feared = |name: &&String| self.fears.iter().flatten().any(|other| other == *name);
        match self.hunts.iter().flatten().find(feared) {
            Some(name) => Err(Error::invalid(format!(
                "hunts and fears both list {name:?}: take it out of one"
            ))),
            None => Ok(()),
        }
    }

    /// The first field whose value is refused.
    pub(crate) fn bad_value(&self) -> Option<BadValue> {
        let bad = |key, value: &dyn Display, problem| {
            let value = value.to_string();
            Some(BadValue {
                key,
                value,
                problem,
            })
        };
        for (key, value, low, high) in self.bounded_values() {
            if !(low..=high).contains(&value) {
                return bad(
                    key,
                    &value,
                    format!("must be a number from {low} to {high}"),
                );
            }
        }
        if self.keep_distance > self.reach {
            let reach = self.reach;
            let problem = format!("must be at most reach ({reach}), or it could never attack");
            return bad("keep_distance", &self.keep_distance, problem);
        }
        if self.returns && self.roams {
            let problem = "a kind that roams has no post to return to; set roams to false";
            return bad("returns", &true, problem.into());
        }
        if self.faction == PLAYERS {
            let problem = "that faction is the players' own; choose another name";
            return bad("faction", &format_args!("{PLAYERS:?}"), problem.into());
        }
        None
    }

    fn bounded_values(&self) -> [(&'static str, f32, f32, f32); 23] {
        use limits::{DURATION, FEELER, RANGE, SPEED};
        [
            ("fov", self.fov, 0.0, 360.0),
            ("sight", self.sight, 0.0, RANGE),
            ("smell", self.smell, 0.0, RANGE),
            ("walk_speed", self.walk_speed, 0.0, SPEED),
            ("run_speed", self.run_speed, 0.0, SPEED),
            ("turn_rate", self.turn_rate, 0.0, 100_000.0),
            ("radius", self.radius, 0.01, 0.499),
            ("feeler", self.feeler, 0.0, FEELER),
            ("flee_feeler", self.flee_feeler, 0.0, FEELER),
            ("reach", self.reach, 0.0, RANGE),
            ("cooldown", self.cooldown, 0.0, DURATION),
            ("look_time", self.look_time, 0.0, DURATION),
            ("patrol_range", self.patrol_range, 0.0, 100_000.0),
            ("flee_distance", self.flee_distance, 0.0, RANGE),
            ("distress_time", self.distress_time, 0.0, DURATION),
            ("shares_alert", self.shares_alert, 0.0, RANGE),
            ("keep_distance", self.keep_distance, 0.0, RANGE),
            ("hearing", self.hearing, 0.0, RANGE),
            ("swarms", self.swarms, 0.0, f32::INFINITY),
            ("leash", self.leash, 0.0, 100_000.0),
            ("touch", self.touch, 0.0, RANGE),
            ("loyalty", self.loyalty, 0.0, RANGE),
            ("mass", self.mass, 0.001, 1_000_000.0),
        ]
    }
}
