//! From version 1, with the values that keep an old world what it was.

use super::{
    Battle, Director, Errand, Event, EventKind, Gait, Intent, Kind, Memory, Monster, Rings, Route,
    Scenario, Snapshot, State,
};
use crate::save::v1;

/// A record from the same fields of the old one, and from these.
macro_rules! grown {
    ($Record:ident, $old:ident { $($kept:ident)+ } $($new:ident: $value:expr,)+) => {
        $Record { $($new: $value,)+ $($kept: $old.$kept,)+ }
    };
}

macro_rules! same_variants {
    ($Name:ident { $($Variant:ident)+ }) => {
        impl From<v1::$Name> for $Name {
            fn from(old: v1::$Name) -> Self {
                match old {
                    $(v1::$Name::$Variant => Self::$Variant,)+
                }
            }
        }
    };
}

same_variants!(State { Patrol Idle Chase Track Search Confused Watch Flee Investigate Stunned });
same_variants!(Gait { Stand Wait Face Walk Run Engage Surround Flee });
same_variants!(EventKind { Spotted Lost Guess Arrived Attack Fire });

impl From<v1::Snapshot> for Snapshot {
    fn from(old: v1::Snapshot) -> Self {
        grown! {
            Self, old {
                seed trail_life size walls waypoints has_doors tick owed monster_slots player_slots
                players requests
            }
            kinds: old.kinds.into_iter().map(kind).collect(),
            opaque: Vec::new(),
            field: None,
            monsters: old.monsters.into_iter().map(monster).collect(),
            // Places are now dealt anew from where the chasers stand, so no count of them is kept.
            rings: Rings { places: old.rings.places },
            effects: Vec::new(),
            events: old.events.into_iter().map(event).collect(),
            scenario: old.scenario.map(scenario),
        }
    }
}

fn kind(old: v1::Kind) -> Kind {
    grown! {
        Kind, old {
            name personality roams fov sight smell walk_speed run_speed turn_rate radius feeler
            flee_feeler reach cooldown look_time pursuit guess patrol_range flee_distance
            distress_time shares_alert surround keep_distance faction hunts fears leaves_trail hearing
        }
        swarms: 0.0,
        returns: false,
        leash: 0.0,
        touch: 0.0,
        loyalty: 0.0,
        mass: 1.0,
    }
}

fn monster(old: v1::Monster) -> Monster {
    grown! {
        Monster, old { kind body user_data crumbs }
        intent: intent(old.intent),
        memory: memory(old.memory, old.intent.state),
        route: old.route.map(|v1::Route { goal, tiles }| Route { goal, tiles }),
        post: None,
        round: Vec::new(),
    }
}

fn intent(old: v1::Intent) -> Intent {
    grown! {
        Intent, old { sense target aim queues ring_bearing spin }
        state: old.state.into(),
        gait: old.gait.into(),
    }
}

fn memory(old: v1::Memory, state: v1::State) -> Memory {
    // Only orders and noises set `steady_until`.
    let errand = match state {
        v1::State::Investigate => Errand::Noise,
        _ if old.steady_until != 0 => Errand::Order,
        _ => Errand::Roam,
    };
    grown! {
            Memory, old {
                id goal timer steady_until ready distress distress_since mark sighting leg stalls
                hugs_corner is_diverted
            }
            errand: errand,
            stop: 0,
            evictions: 0,
            is_rerouting: false,
            is_leashed: false,
    is_baffled: false,
            has_claimed: false,
        }
}

fn event(old: v1::Event) -> Event {
    grown! {
        Event, old { monster target at }
        kind: old.kind.into(),
    }
}

fn scenario(v1::Scenario { origin, director }: v1::Scenario) -> Scenario {
    let director = grown! {
        Director, director { seed cues scripted bots churner }
        battle: Battle::default(),
        area: Vec::new(),
    };
    Scenario { origin, director }
}
