//! Settings that are known by name. [`keys!`] declares each one once, and validation, scenario
//! files, storage, the random tests and the manual's table all go through the list that it makes.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Error;

/// One key of a `T`.
pub struct Key<T> {
    /// The name of its field, and its name in every file.
    pub name: &'static str,
    /// Its field's documentation.
    pub meaning: &'static str,
    /// The values that it takes.
    pub domain: Domain,
    /// Reads it.
    pub get: fn(&T) -> Value,
    /// Writes it, or gives `None` for a value of the wrong type. The range is not checked.
    pub set: fn(&mut T, Value) -> Option<()>,
    /// Its field as `{:?}` prints it, which is how results have always recorded it.
    pub debug: fn(&T) -> String,
}

/// The values that a key takes.
#[derive(Clone, Copy, Debug)]
pub enum Domain {
    /// True or false.
    Flag,
    /// A number from the first to the second, in the unit that is named.
    Number(f32, f32, &'static str),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// The name of a faction, which need not exist yet.
    Faction,
    /// A list of factions that exist, or unset.
    Factions,
    /// A whole number from 0 to 255.
    Byte,
    /// A list of terrains that exist.
    Terrains,
    /// A table from terrains that exist to numbers, as [`Self::Number`] describes those.
    ByTerrain(f32, f32, &'static str),
}

/// The value of any key. Binary formats store a variant by its position, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A number.
    Number(f32),
    /// A name, or the word for a choice.
    Word(String),
    /// A list of names, or unset.
    Words(Option<Vec<String>>),
    /// A number for each of some names.
    Table(BTreeMap<String, f32>),
}

/// Prints the value as a scenario file has it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => write!(f, "{word:?}"),
            Self::Words(Some(words)) => write!(f, "{words:?}"),
            Self::Words(None) => f.write_str("unset"),
            Self::Table(table) if table.is_empty() => f.write_str("{}"),
            Self::Table(table) => {
                let entry = |(name, number)| format!("{name:?} = {number}");
                write!(
                    f,
                    "{{ {} }}",
                    Vec::from_iter(table.iter().map(entry)).join(", ")
                )
            }
        }
    }
}

/// A refused value, in parts, so that a file's reader can say where it was written.
pub struct BadValue {
    pub key: &'static str,
    pub value: Value,
    pub problem: String,
}

impl From<BadValue> for Error {
    fn from(bad: BadValue) -> Self {
        Self::invalid(format!("{} = {}: {}", bad.key, bad.value, bad.problem))
    }
}

impl<T> Key<T> {
    /// Why this key's value in `owner` is out of range, if it is.
    pub fn out_of_range(&self, owner: &T) -> Option<BadValue> {
        let (Domain::Number(low, high, _) | Domain::ByTerrain(low, high, _)) = self.domain else {
            return None;
        };
        let value = (self.get)(owner);
        let fits = |number: &f32| (low..=high).contains(number);
        let what = match &value {
            Value::Number(number) if !fits(number) => "must be a number",
            Value::Table(table) if !table.values().all(fits) => "each must be a number",
            _ => return None,
        };
        Some(BadValue {
            key: self.name,
            problem: format!("{what} from {low} to {high}"),
            value,
        })
    }
}

/// A type that a key's field may have.
pub trait Field: Sized {
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! fields {
    ($($Variant:ident($Type:ty)),+) => {$(
        impl Field for $Type {
            fn to_value(&self) -> Value {
                Value::$Variant(self.clone())
            }

            fn from_value(value: Value) -> Option<Self> {
                match value {
                    Value::$Variant(inner) => Some(inner),
                    _ => None,
                }
            }
        }
    )+};
}

fields!(
    Flag(bool),
    Number(f32),
    Word(String),
    Words(Option<Vec<String>>),
    Table(BTreeMap<String, f32>)
);

impl Field for Vec<String> {
    fn to_value(&self) -> Value {
        Value::Words(Some(self.clone()))
    }

    fn from_value(value: Value) -> Option<Self> {
        Field::from_value(value).map(Option::unwrap_or_default)
    }
}

impl Field for u8 {
    fn to_value(&self) -> Value {
        Value::Number((*self).into())
    }

    fn from_value(value: Value) -> Option<Self> {
        let number = f32::from_value(value)?;
        Some(number as Self).filter(|&byte| f32::from(byte) == number)
    }
}

/// Writes values that were stored with the names of their keys.
pub fn set_by_name<T, E: de::Error>(
    owner: &mut T,
    keys: &[Key<T>],
    values: Vec<(String, Value)>,
) -> Result<(), E> {
    for (name, value) in values {
        let key = keys.iter().find(|key| key.name == name);
        let key = key.ok_or_else(|| E::custom(format_args!("unknown field `{name}`")))?;
        (key.set)(owner, value)
            .ok_or_else(|| E::custom(format_args!("`{name}` has an unknown value")))?;
    }
    Ok(())
}

/// Reads the name of a field. One that is not among these becomes the empty name.
pub struct FieldName(pub &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a key")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        let mut fields = self.0.iter().copied();
        Ok(fields.find(|field| field.as_bytes() == name).unwrap_or(""))
    }

    /// Packed CBOR numbers the fields.
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        Ok(self.0.get(index as usize).copied().unwrap_or(""))
    }
}

/// Declares an enum that a key may hold, with the word for each variant. `CHOICE` is its [`Domain`].
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        pub enum $Enum:ident { $($(#[$doc:meta])* $Variant:ident = $word:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $Enum {
            $($(#[$doc])* #[serde(rename = $word)] $Variant,)+
        }

        const _: () = {
            use $crate::model::keys::{Domain, Field, Value};

            impl $Enum {
                pub(crate) const CHOICE: Domain = Domain::Choice(&[$($word),+]);
            }

            impl Field for $Enum {
                fn to_value(&self) -> Value {
                    Value::Word(match self { $(Self::$Variant => $word.into(),)+ })
                }

                fn from_value(value: Value) -> Option<Self> {
                    match String::from_value(value)?.as_str() {
                        $($word => Some(Self::$Variant),)+
                        _ => None,
                    }
                }
            }
        };
    };
}

/// Declares a struct with a `name` and keys, the list of those keys, and a second struct that holds
/// them as the engines read them. Each row is:
///
/// ```text
/// /// What it means.
/// key: Type = default, domain => convert as EngineType;
/// ```
///
/// A row with no `=>` is left out of the second struct.
macro_rules! keys {
    (
        $(#[$attribute:meta])*
        pub struct $Struct:ident, listed in $KEYS:ident, converted to $Converted:ident {
            $(#[$name_doc:meta])*
            name;
            $(
                $(#[doc = $meaning:literal])+
                $key:ident: $Type:ty = $default:expr, $domain:expr
                $(=> $convert:ident as $Engine:ty)?;
            )+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $Struct {
            $(#[$name_doc])*
            pub name: String,
            $($(#[doc = $meaning])+ pub $key: $Type,)+
        }

        #[doc = concat!("Every key of a [`", stringify!($Struct), "`].")]
        pub const $KEYS: &[$crate::model::keys::Key<$Struct>] = {
            use $crate::model::keys::{Field, Key};
            &[$(Key {
                name: stringify!($key),
                meaning: concat!($($meaning),+).trim_ascii(),
                domain: $domain,
                get: |owner| owner.$key.to_value(),
                set: |owner, value| Field::from_value(value).map(|value| owner.$key = value),
                debug: |owner| format!("{:?}", owner.$key),
            }),+]
        };

        #[doc = concat!("The keys of a [`", stringify!($Struct), "`], in the engines' units.")]
        #[derive(Clone, Debug)]
        pub struct $Converted {
            $($(pub $key: $Engine,)?)+
        }

        impl $Struct {
            /// The names of the fields, as serde wants them.
            pub(crate) const FIELDS: &[&str] = &["name", $(stringify!($key)),+];

            pub(crate) fn with_defaults(name: &str) -> Self {
                Self { name: name.into(), $($key: $default,)+ }
            }

            pub(crate) fn convert(&self) -> $Converted {
                $Converted { $($($key: $convert(Clone::clone(&self.$key)),)?)+ }
            }

            /// Writes each key as a field of its own type.
            pub(crate) fn serialize_keys<S: serde::ser::SerializeStruct>(
                &self,
                to: &mut S,
            ) -> std::result::Result<(), S::Error> {
                $(to.serialize_field(stringify!($key), &self.$key)?;)+
                Ok(())
            }

            /// Reads one field as its own type. A value that belongs to no field is skipped.
            pub(crate) fn deserialize_field<'de, D: serde::Deserializer<'de>>(
                &mut self,
                field: &str,
                from: D,
            ) -> std::result::Result<(), D::Error> {
                use serde::Deserialize;
                match field {
                    "name" => self.name = Deserialize::deserialize(from)?,
                    $(stringify!($key) => self.$key = Deserialize::deserialize(from)?,)+
                    _ => _ = serde::de::IgnoredAny::deserialize(from)?,
                }
                Ok(())
            }
        }
    };
}

pub(crate) use {choice, keys};
