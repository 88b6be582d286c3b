//! Changes to single keys, laid over a scenario's file.

use std::sync::Arc;

use super::map::SOURCE_KEYS;
use super::tree::{Citation, Node, Origin, Value};
use crate::{Error, Result};

/// No key of a scenario has more parts than this.
const DEEPEST_KEY: usize = 8;

impl Node {
    /// Sets a dotted key below this root. An item of a list is `monster[0]` or `monster.0`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();
        let dotted = key.replace('[', ".").replace(']', "");
        let path: Vec<&str> = dotted.split('.').map(str::trim).collect();
        if path.contains(&"") || path.len() > DEEPEST_KEY {
            return Err(Error::invalid(format!(
                "`{key}` is not a key: write one such as kind.skeleton.sight"
            )));
        }
        match path[..] {
            ["map", source] if SOURCE_KEYS.contains(&source) => {
                for other in SOURCE_KEYS {
                    self.unset("map", other);
                }
            }
            // Asking for bots in a scene does not ask for a crowd of monsters as well.
            ["crowd", "players"] if self.find("crowd").is_none() => {
                self.set("crowd.monsters", "0")?;
            }
            _ => {}
        }
        let setting = Self::parse_setting(key, value);
        let mut node = self;
        for part in path {
            node = node.descend(part, &setting.citation)?;
        }
        *node = setting;
        Ok(())
    }

    /// Takes a key out of one of this root's tables.
    pub fn unset(&mut self, table: &str, key: &str) {
        if let Some(Value::Table(entries, _)) = self.find_mut(table).map(|node| &mut node.value) {
            Arc::make_mut(entries).remove(key);
        }
    }

    /// Takes out the keys that describe the file's own drawn level, and that no setting gave.
    pub fn forget_the_drawing(&mut self) {
        let forget = |table: &mut Self, key: &str| {
            let is_ours = table
                .find(key)
                .is_some_and(|it| it.citation.file().is_some());
            if let (true, Value::Table(entries, _)) = (is_ours, &mut table.value) {
                Arc::make_mut(entries).remove(key);
            }
        };
        (self.find_mut("map").into_iter()).for_each(|map| forget(map, "repeat"));
        if let Some(Value::Table(tables, _)) = self.find_mut("terrain").map(|it| &mut it.value) {
            (Arc::make_mut(tables).values_mut()).for_each(|table| forget(table, "tiles"));
        }
    }

    /// The child of this name, which a table gains if it lacks it.
    fn descend(&mut self, part: &str, setting: &Citation) -> Result<&mut Node> {
        let key = self.citation.key();
        match &mut self.value {
            Value::Table(entries, _) => Ok(Arc::make_mut(entries)
                .entry(part.into())
                .or_insert_with(|| Node {
                    value: Value::table(Origin::Dotted),
                    citation: setting.clone(),
                })),
            Value::List(items) => {
                let count = items.len();
                let item = part
                    .parse()
                    .ok()
                    .and_then(|index: usize| items.get_mut(index));
                item.ok_or_else(|| {
                    setting.error(format_args!(
                        "`{key}` is a list of {count}: name an item, counting from {key}[0]"
                    ))
                })
            }
            _ => Err(setting.error(format_args!(
                "`{key}` is one value, with no keys of its own"
            ))),
        }
    }
}
