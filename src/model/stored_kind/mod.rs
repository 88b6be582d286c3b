//! How a [`Kind`] goes through serde, so that one which a game has stored still reads after `Kind`
//! gains keys.
//!
//! A format with names can simply lack a key. One without, such as postcard or bincode, cannot: a
//! reader that expects one more field takes it from whatever the game stored next. So in binary
//! formats a kind has the 28 fields of the first release for good. Later keys travel in the place
//! of `personality`, as an enum variant that no earlier release wrote, and only if they are set.

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize};

use super::kind::{Guess, Kind, Personality, Pursuit};

/// How many keys the first release had.
const FIRST_KEYS: usize = 28;

/// What is stored as `personality`. A new personality goes after `WithKeys`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Personality", rename_all = "kebab-case")]
enum Carrier<Key> {
    Aggressive,
    Shy,
    WithKeys(Personality, Vec<Key>),
}

impl<Key> Carrier<Key> {
    fn pack(personality: Personality, keys: Vec<Key>) -> Self {
        match personality {
            _ if !keys.is_empty() => Self::WithKeys(personality, keys),
            Personality::Aggressive => Self::Aggressive,
            Personality::Shy => Self::Shy,
        }
    }

    fn unpack(self) -> (Personality, Vec<Key>) {
        match self {
            Self::Aggressive => (Personality::Aggressive, Vec::new()),
            Self::Shy => (Personality::Shy, Vec::new()),
            Self::WithKeys(personality, keys) => (personality, keys),
        }
    }
}

/// Tells a binary format that a struct has only the first release's fields.
struct FirstKeysOnly<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for FirstKeysOnly<D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        (self.0).deserialize_struct(name, &fields[..FIRST_KEYS], visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// A key that may be missing. Unlike an `Option`, it tells a missing key from one set to `None`.
struct Given<T>(Option<T>);

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(|value| Self(Some(value)))
    }
}

/// JSON has no infinity, and writes `null` in its place.
fn null_as_infinity<'de, D: Deserializer<'de>>(from: D) -> Result<Given<f32>, D::Error> {
    // Not an `Option`, which some formats spell differently from a plain number.
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number")]
    enum Distance {
        Number(f32),
        Null,
    }
    Ok(Given(Some(match Distance::deserialize(from)? {
        Distance::Number(tiles) => tiles,
        Distance::Null => f32::INFINITY,
    })))
}

/// Implements serde's traits for a kind that has the first release's keys and these later ones,
/// each as `key: Type = the value of a kind stored without it`.
macro_rules! stored_kind {
    ($Kind:ident, later { $($later:tt)* }) => {
        stored_kind!($Kind, first {
            roams: bool, fov: f32, sight: f32, smell: f32, walk_speed: f32, run_speed: f32,
            turn_rate: f32, radius: f32, feeler: f32, flee_feeler: f32, reach: f32, cooldown: f32,
            look_time: f32, pursuit: Pursuit, guess: Guess, patrol_range: f32, flee_distance: f32,
            distress_time: f32, shares_alert: f32, surround: bool, keep_distance: f32,
            faction: String, hunts: Option<Vec<String>>, fears: Option<Vec<String>>,
            leaves_trail: bool, hearing: f32,
        } later { $($later)* });
    };
    (
        $Kind:ident,
        first { $($first:ident: $First:ty,)+ }
        later { $($(#[$how:meta])? $key:ident: $Type:ty = $absent:expr,)* }
    ) => {
        // The variants are spelt as the keys are, and there may be none.
        #[allow(non_camel_case_types, unused)]
        const _: () = {
            use serde::ser::{SerializeStruct, Serializer};

            #[derive(Serialize, Deserialize)]
            enum Key {
                $($key($Type),)*
            }

            #[derive(Deserialize)]
            #[serde(rename = "Kind", expecting = "struct Kind")]
            struct Stored {
                name: String,
                personality: Carrier<Key>,
                $($first: $First,)+
                $(#[serde(default)] $(#[$how])? $key: Given<$Type>,)*
            }

            impl Serialize for $Kind {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    let (is_text, mut carried) = (to.is_human_readable(), Vec::<Key>::new());
                    let mut len = FIRST_KEYS;
                    $(if is_text {
                        len += 1;
                    } else if self.$key != $absent {
                        carried.push(Key::$key(Clone::clone(&self.$key)));
                    })*
                    let mut to = to.serialize_struct("Kind", len)?;
                    to.serialize_field("name", &self.name)?;
                    to.serialize_field("personality", &Carrier::pack(self.personality, carried))?;
                    $(to.serialize_field(stringify!($first), &self.$first)?;)+
                    $(if is_text {
                        to.serialize_field(stringify!($key), &self.$key)?;
                    })*
                    to.end()
                }
            }

            impl<'de> Deserialize<'de> for $Kind {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    let stored = match from.is_human_readable() {
                        true => Stored::deserialize(from)?,
                        false => Stored::deserialize(FirstKeysOnly(from))?,
                    };
                    let (personality, carried) = stored.personality.unpack();
                    let mut kind = Self {
                        name: stored.name,
                        personality,
                        $($first: stored.$first,)+
                        $($key: stored.$key.0.unwrap_or($absent),)*
                    };
                    carried.into_iter().for_each(|key| match key {
                        $(Key::$key(value) => kind.$key = value,)*
                    });
                    Ok(kind)
                }
            }
        };
    };
}

// A new key goes at the end of this list. Binary formats know a key by its place here and leave out
// one that has this value, so neither may ever change.
stored_kind!(
    Kind,
    later {
        #[serde(deserialize_with = "null_as_infinity")]
        swarms: f32 = 0.0,
        returns: bool = false,
        leash: f32 = 0.0,
        touch: f32 = 0.0,
        loyalty: f32 = 0.0,
        mass: f32 = 1.0,
    }
);

#[cfg(test)]
mod tests;
