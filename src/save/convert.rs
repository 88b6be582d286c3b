//! Between the live types and the latest records. Fields and variants are paired by name, and none
//! on either side can be left out.

use std::collections::{BTreeMap, VecDeque};

use super::latest;
use crate::base::{Handle, TargetKey};
use crate::grid::{Point, Tile};
use crate::model::{
    Body, Crumb, Errand, Gait, Intent, Memory, Post, RawEvent, Rings, Sense, Sighting, SlotsRecord,
};
use crate::nav::RouteRequest;
use crate::nav::field::{FieldRecord, FloodRecord, Source};
use crate::{EventKind, Guess, Kind, MonsterId, Personality, PlayerId, Pursuit, State, Target};

/// A live type that a snapshot stores.
pub trait Saved {
    type Record;
    fn save(&self) -> Self::Record;
    /// It checks nothing: whoever restores a world does that.
    fn load(record: &Self::Record) -> Self;
}

/// Implements [`Saved`] for a struct whose record has the same fields. Those after `unsaved` are not
/// in the record, and are loaded as their defaults.
macro_rules! saved_struct {
    ($Live:ident => $Record:ident { $($field:ident)+ } $(unsaved { $($unsaved:ident)+ })?) => {
        impl $crate::save::Saved for $Live {
            type Record = $crate::save::latest::$Record;

            #[inline]
            fn save(&self) -> Self::Record {
                Self::Record { $($field: $crate::save::Saved::save(&self.$field)),+ }
            }

            #[inline]
            fn load(record: &Self::Record) -> Self {
                Self {
                    $($field: $crate::save::Saved::load(&record.$field),)+
                    $($($unsaved: Default::default()),+)?
                }
            }
        }
    };
}
#[cfg(feature = "scenario")]
pub(crate) use saved_struct;

/// Implements [`Saved`] for an enum whose record has the same name and variants.
macro_rules! saved_enum {
    ($Name:ident { $($Variant:ident $(($value:ident))?)+ }) => {
        impl Saved for $Name {
            type Record = latest::$Name;

            #[inline]
            fn save(&self) -> Self::Record {
                match self {
                    $(Self::$Variant $(($value))? => latest::$Name::$Variant $(($value.save()))?),+
                }
            }

            #[inline]
            fn load(record: &Self::Record) -> Self {
                match record {
                    $(latest::$Name::$Variant $(($value))? => Self::$Variant $((Saved::load($value)))?),+
                }
            }
        }
    };
}

/// Implements [`Saved`] by two expressions.
macro_rules! saved_as {
    ($Live:ty => $Record:ty, |$live:ident| $save:expr, |$record:pat_param| $load:expr) => {
        impl Saved for $Live {
            type Record = $Record;

            #[inline]
            fn save(&self) -> $Record {
                let $live = self;
                $save
            }

            #[inline]
            fn load($record: &$Record) -> Self {
                $load
            }
        }
    };
}

macro_rules! saved_as_itself {
    ($($Type:ty),+) => {
        $(saved_as!($Type => $Type, |value| Clone::clone(value), |value| Clone::clone(value));)+
    };
}

saved_as_itself!(bool, u8, u16, u32, u64, i16, i32, f32, f64, String, BTreeMap<String, String>);

saved_as!(Point => latest::Point, |at| [at.x, at.y], |&[x, y]| Self::new(x, y));
saved_as!(Tile => [i32; 2], |tile| tile.to_array(), |&tile| Self::from(tile));
saved_as!(Handle => latest::Handle, |id| id.to_bits(), |&bits| Self::from_bits(bits));
saved_as!(MonsterId => latest::Handle, |id| id.0.save(), |bits| Self(Handle::load(bits)));
saved_as!(PlayerId => latest::Handle, |id| id.0.save(), |bits| Self(Handle::load(bits)));
saved_as!(TargetKey => latest::Key, |key| key.0, |&bits| Self(bits));

saved_enum!(Personality { Aggressive Shy });
saved_enum!(Pursuit { LastDetected AlertLevel });
saved_enum!(Guess { Nearest Extrapolate None });
saved_enum!(State {
    Patrol Idle Chase Track Search Confused Watch Flee Investigate Stunned Swarm
});
saved_enum!(Sense { Nothing Sight Smell Hearsay });
saved_enum!(Gait { Stand Wait Face Walk Run Engage Surround Flee Dodge });
saved_enum!(Errand { Roam Order Noise Round Home Detour });
saved_enum!(EventKind { Spotted Lost Guess Arrived Attack Fire GaveUp });
saved_enum!(Target { Player(id) Monster(id) });

saved_struct!(Kind => Kind {
    name personality roams fov sight smell walk_speed run_speed turn_rate radius feeler flee_feeler
    reach cooldown look_time pursuit guess patrol_range flee_distance distress_time shares_alert
    surround keep_distance faction hunts fears leaves_trail hearing swarms returns leash touch
    loyalty mass
});
saved_struct!(Body => Body { at velocity facing });
saved_struct!(Sighting => Sighting { at velocity tick });
saved_struct!(Memory => Memory {
    id goal errand timer steady_until ready distress distress_since mark sighting leg stop stalls
    evictions hugs_corner is_diverted is_rerouting is_leashed is_baffled has_claimed
});
saved_struct!(Post => Post { at facing });
saved_struct!(Rings => Rings { places });
saved_struct!(FieldRecord => Field { floods hurried });
saved_struct!(FloodRecord => Flood { sources changed settled });
saved_struct!(Source => Source { player tile });
saved_struct!(Crumb => Crumb { at tick });
saved_struct!(RouteRequest => Request { monster from goal asked });
saved_struct!(RawEvent => Event { monster kind target at });
saved_struct!(SlotsRecord => Slots { handles next_number free vacated });

impl Saved for Intent {
    type Record = latest::Intent;

    #[inline]
    fn save(&self) -> Self::Record {
        latest::Intent {
            state: self.state.save(),
            sense: self.sense.save(),
            gait: self.gait.save(),
            target: self.target.save(),
            aim: self.aim.save(),
            queues: self.queues,
            ring_bearing: self.ring_bearing,
            spin: self.spin,
        }
    }

    #[inline]
    fn load(record: &Self::Record) -> Self {
        Self {
            state: Saved::load(&record.state),
            sense: Saved::load(&record.sense),
            gait: Saved::load(&record.gait),
            target: Saved::load(&record.target),
            aim: Saved::load(&record.aim),
            queues: record.queues,
            ring_bearing: record.ring_bearing,
            spin: record.spin,
            // The rules wake on the next tick, which is harmless, and then set these anew.
            wake_tick: 0,
            wake_distance: f32::MIN,
        }
    }
}

impl<T: Saved> Saved for Option<T> {
    type Record = Option<T::Record>;

    fn save(&self) -> Self::Record {
        self.as_ref().map(T::save)
    }

    fn load(record: &Self::Record) -> Self {
        record.as_ref().map(T::load)
    }
}

impl<A: Saved, B: Saved> Saved for (A, B) {
    type Record = (A::Record, B::Record);

    fn save(&self) -> Self::Record {
        (self.0.save(), self.1.save())
    }

    fn load((a, b): &Self::Record) -> Self {
        (A::load(a), B::load(b))
    }
}

impl<T: Saved, const N: usize> Saved for [T; N] {
    type Record = [T::Record; N];

    fn save(&self) -> Self::Record {
        self.each_ref().map(T::save)
    }

    fn load(record: &Self::Record) -> Self {
        record.each_ref().map(T::load)
    }
}

macro_rules! saved_lists {
    ($($List:ident)+) => {$(
        impl<T: Saved> Saved for $List<T> {
            type Record = Vec<T::Record>;

            fn save(&self) -> Self::Record {
                self.iter().map(T::save).collect()
            }

            fn load(record: &Self::Record) -> Self {
                record.iter().map(T::load).collect()
            }
        }
    )+};
}

saved_lists!(Vec VecDeque);
