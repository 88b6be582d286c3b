//! One `--vary`: a key and its values.

use hordekeep::Scenario;
use serde_json::Value;

#[derive(Clone)]
pub struct Axis {
    pub key: String,
    /// As they were typed.
    pub values: Vec<String>,
}

impl Axis {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (key, list) = (text
            .split_once('=')
            .filter(|(key, _)| !key.trim().is_empty()))
        .ok_or("must be KEY=V1,V2,..., such as monsters=10k,100k")?;
        let values: Vec<String> = split(list).map(|value| value.trim().into()).collect();
        if values.iter().any(String::is_empty) {
            return Err("one of the values is empty".into());
        }
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = values.iter().find(|value| !seen.insert(typed(value))) {
            return Err(format!(
                "{twice} is there twice; --repeat runs a point again"
            ));
        }
        Ok(Self {
            key: key.trim().into(),
            values,
        })
    }

    /// The scenario key that it stands for, unless it is about the execution.
    pub fn scenario_key(&self) -> Option<&str> {
        match self.key.as_str() {
            "threads" | "simd" | "engine" => None,
            "monsters" => Some("crowd.monsters"),
            "players" => Some("crowd.players"),
            key => Some(key),
        }
    }
}

/// A value as JSON: `10k` is a number, and what is neither a number nor JSON is text.
pub fn typed(value: &str) -> Value {
    let number = || value.parse().ok().and_then(serde_json::Number::from_f64);
    (serde_json::from_str(value).ok())
        .or_else(|| Scenario::parse_count(value).map(Value::from))
        .or_else(|| number().map(Value::from))
        .unwrap_or_else(|| value.into())
}

/// Splits at the commas that are not inside a list, a table or double quotes.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    list.split(move |letter| {
        match letter {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    })
}
