//! How a [`Kind`] goes through serde. Every key is stored by name, and one that is missing takes its
//! default, so a new key needs no change here.
//!
//! In a text format, a kind is a struct with a field for each key. A binary format such as postcard
//! has no field names, and a reader that expects one more field would take it from whatever the game
//! stored next. There a kind is its name and a [`Head`], which lists the keys that are not at their
//! defaults. Releases 0.1 and 0.2 stored keys by position, and [`positional`] reads those.

mod positional;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::positional::{FIRST_FIELDS, LaterKey};
use super::keys::{Domain, FieldName, Value, set_by_name};
use super::kind::{KIND_KEYS, Kind, Personality};

/// The second field of a stored kind. It began as the personality alone, and its variant tells which
/// release's form follows. Variants are stored by position, so a new personality goes last.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Personality", rename_all = "kebab-case")]
enum Head {
    Aggressive,
    Shy,
    /// Release 0.2's form, if the kind used a key that 0.1 lacked.
    WithKeys(Personality, Vec<LaterKey>),
    /// Today's binary form. No field follows it.
    ByName(Vec<(String, Value)>),
}

impl Head {
    /// Puts its keys into `kind`, and says whether they are all that the kind has.
    fn apply<E: de::Error>(self, kind: &mut Kind) -> Result<bool, E> {
        let is_whole = matches!(self, Self::ByName(_));
        match self {
            Self::Aggressive => kind.personality = Personality::Aggressive,
            Self::Shy => kind.personality = Personality::Shy,
            Self::WithKeys(personality, keys) => {
                kind.personality = personality;
                keys.into_iter().for_each(|key| key.apply(kind));
            }
            Self::ByName(keys) => set_by_name(kind, KIND_KEYS, keys)?,
        }
        Ok(is_whole)
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let is_text = to.is_human_readable();
        let mut to = to.serialize_struct("Kind", if is_text { Self::FIELDS.len() } else { 2 })?;
        to.serialize_field("name", &self.name)?;
        if is_text {
            self.serialize_keys(&mut to)?;
        } else {
            let keys = (self.changed_keys()).map(|key| (key.name.into(), (key.get)(self)));
            to.serialize_field("personality", &Head::ByName(keys.collect()))?;
        }
        to.end()
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let fields = match from.is_human_readable() {
            true => Self::FIELDS,
            false => FIRST_FIELDS,
        };
        from.deserialize_struct("Kind", fields, KindVisitor { fields })
    }
}

struct KindVisitor {
    /// The most fields that this format can have stored, in their order.
    fields: &'static [&'static str],
}

impl<'de> Visitor<'de> for KindVisitor {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("struct Kind")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Kind, A::Error> {
        let mut kind = Kind::with_defaults("");
        for field in self.fields {
            match seq.next_element_seed(FieldReader(&mut kind, field))? {
                Some(false) => {}
                None if positional::is_required(field) => {
                    return Err(de::Error::missing_field(field));
                }
                Some(true) | None => break,
            }
        }
        Ok(kind)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Kind, A::Error> {
        let (mut kind, mut seen, mut is_whole) = (Kind::with_defaults(""), Vec::new(), false);
        while let Some(field) = map.next_key_seed(FieldName(Kind::FIELDS))? {
            if seen.contains(&field) {
                return Err(de::Error::duplicate_field(field));
            }
            seen.extend(Some(field).filter(|field| !field.is_empty()));
            is_whole |= map.next_value_seed(FieldReader(&mut kind, field))?;
        }
        // Every writer stores these. One that is missing was misspelt, and a default would hide that.
        let is_missing = |field: &&&str| positional::is_required(field) && !seen.contains(field);
        match FIRST_FIELDS.iter().find(is_missing) {
            Some(field) if !is_whole => Err(de::Error::missing_field(field)),
            _ => Ok(kind),
        }
    }
}

/// Reads the named field into a kind, and says whether that has made the kind whole.
struct FieldReader<'a>(&'a mut Kind, &'a str);

impl<'de> DeserializeSeed<'de> for FieldReader<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        let Self(kind, field) = self;
        match KIND_KEYS.iter().find(|key| key.name == field) {
            _ if field == "personality" => return Head::deserialize(from)?.apply(kind),
            Some(key) if matches!(key.domain, Domain::Number(_, f32::INFINITY, _)) => {
                (key.set)(kind, Value::Number(number_or_infinity(from)?));
            }
            _ => kind.deserialize_field(field, from)?,
        }
        Ok(false)
    }
}

/// JSON has no infinity, and writes `null` in its place.
fn number_or_infinity<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    // Not an `Option`, which some formats spell differently from a plain number.
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number")]
    enum Stored {
        Number(f32),
        Null,
    }
    Ok(match Stored::deserialize(from)? {
        Stored::Number(number) => number,
        Stored::Null => f32::INFINITY,
    })
}
