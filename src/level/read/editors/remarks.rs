//! What both editors' readers tell the user.

use super::super::quote;
use super::{LoadOptions, Reading, names};
use crate::level::mask::Mask;

pub const NO_WALLS: &str = "nothing is marked as wall: --walls can name what is";

impl Reading {
    /// Names something that looked like walls and was not taken, if it would have added any.
    pub(super) fn passed_over(&mut self, what: &str, mut tiles: Mask) {
        for taken in [&self.walls, &self.solid, &self.water, &self.cover] {
            tiles.remove(taken);
        }
        if let count @ 1.. = tiles.count() {
            self.notes.push(format!(
                "passed over, on {count} of the floor's tiles: {what}; --walls can name what is wall"
            ));
        }
    }

    /// Names the flag for whatever is named like water or cover, unless that flag is given.
    pub(super) fn suggest<'a>(
        &mut self,
        options: &LoadOptions,
        offered: impl Iterator<Item = &'a str> + Clone,
    ) {
        type Test = fn(&str) -> bool;
        let kinds: [(_, _, Test, _); 2] = [
            ("water", &options.water, names::means_water, "only bodies"),
            ("cover", &options.cover, names::means_cover, "only sight"),
        ];
        for (noun, _, is_meant, stops) in kinds.iter().filter(|kind| kind.1.is_none()) {
            let mut found = offered.clone().filter(|name| is_meant(name)).peekable();
            if let Some(first) = found.peek().map(|name| quote(name)) {
                self.notes.push(format!(
                    "named like {noun}, and not read as such: {}; with --{noun} {first} it stops {stops}",
                    names::list(found)
                ));
            }
        }
    }

    /// Says that layers which scroll at their own speed are taken where they are stored.
    pub(super) fn note_parallax<'a>(&mut self, layers: impl Iterator<Item = &'a str>) {
        let mut layers = layers.peekable();
        if layers.peek().is_some() {
            let layers = names::list(layers);
            let note = format!("the parallax of layer {layers} is ignored");
            self.notes.push(note);
        }
    }
}
