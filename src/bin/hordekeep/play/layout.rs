//! Which keys lie where a US keyboard has W, A, S and D.

use std::ffi::OsString;
use std::process::Command;

use minifb::Key;

pub const USES_X11: bool = cfg!(all(unix, not(target_os = "macos")));
/// Up, left, down and right: the name of each place in XKB, and what a US keyboard has there.
const PLACES: [(&str, &str); 4] = [("AD02", "w"), ("AC01", "a"), ("AC02", "s"), ("AC03", "d")];
const ARROWS: [Key; 4] = [Key::Up, Key::Left, Key::Down, Key::Right];

/// The name of the key in each of the [`PLACES`].
pub struct Layout([String; 4]);

impl Layout {
    /// On Windows and macOS, minifb names a key by its place. On X11 it names it by its symbol and
    /// keeps the place to itself, so the layout is asked of `xkbcomp`, which every X server needs.
    pub fn find() -> Self {
        let keymap = x11_display().and_then(|display| {
            let mut command = Command::new("xkbcomp");
            command.arg("-xkb").arg(display).arg("-").output().ok()
        });
        Self::read(&String::from_utf8_lossy(
            &keymap.map(|output| output.stdout).unwrap_or_default(),
        ))
    }

    fn read(keymap: &str) -> Self {
        Self(PLACES.map(|(place, us)| first_symbol(keymap, place).unwrap_or(us).into()))
    }

    /// The arrow that a key stands for, or else the key itself.
    pub fn translate(&self, key: Key) -> Key {
        // minifb's names for letters and common punctuation are those of X, but for their case.
        let name = format!("{key:?}");
        let place = (self.0.iter()).position(|symbol| symbol.eq_ignore_ascii_case(&name));
        place.map_or(key, |place| ARROWS[place])
    }
}

pub fn x11_display() -> Option<OsString> {
    std::env::var_os("DISPLAY").filter(|name| USES_X11 && !name.is_empty())
}

/// minifb takes a key's unshifted symbol in the first layout, whichever layout is in use.
fn first_symbol<'a>(keymap: &'a str, place: &str) -> Option<&'a str> {
    let (_, key) = keymap.split_once(&format!("key <{place}>"))?;
    let (key, _) = key.split_once('}')?;
    let (_, symbols) = key.split_once("[ ")?;
    symbols.split([',', ']']).next().map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_walk_by_their_place_and_a_place_that_is_not_listed_is_as_in_the_us() {
        let layout = Layout::read(
            r#"key <AD02> { [           comma,            less ] };
            key <AC01> {
                type[group1]= "ALPHABETIC",
                symbols[Group1]= [               q,               Q ],
                symbols[Group2]= [               a,               A ]
            };"#,
        );
        let keys = [Key::Comma, Key::Q, Key::S, Key::D, Key::W, Key::A];
        assert_eq!(
            keys.map(|key| layout.translate(key)),
            [Key::Up, Key::Left, Key::Down, Key::Right, Key::W, Key::A]
        );
    }
}
