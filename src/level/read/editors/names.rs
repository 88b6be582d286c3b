//! What the names of layers, properties and values say about walls, water and cover.

use super::super::quote;

const SOLID: [&str; 10] = [
    "solid",
    "solids",
    "blocked",
    "blocking",
    "blocker",
    "blockers",
    "obstacle",
    "obstacles",
    "impassable",
    "unwalkable",
];
const NEGATIONS: [&str; 5] = ["no", "non", "not", "ignore", "disable"];
const WALL: [&str; 2] = ["wall", "walls"];
/// Words that add nothing to a name.
const FILLERS: [&str; 5] = ["is", "layer", "tile", "tiles", "grid"];
/// Words that may stand beside the one for collisions, and leave its meaning whole.
const BESIDE_COLLISION: [&str; 6] = ["has", "can", "box", "shape", "rect", "object"];
/// These and the next may also end in `s` or `es`.
const WATER: [&str; 12] = [
    "water", "lake", "river", "sea", "ocean", "pond", "moat", "lava", "pit", "chasm", "abyss",
    "liquid",
];
const COVER: [&str; 5] = ["cover", "bush", "smoke", "curtain", "reed"];

/// `Collisions`, `collides`, `isSolid`; not `no_collision`.
pub fn means_collision(name: &str) -> bool {
    affirms(name, is_collision)
}

/// `collides`, `hasCollision`, `Collider 2`; not `destroyOnCollision`, which says something else.
pub fn means_only_collision(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&&**word) && !BESIDE_COLLISION.contains(&&**word));
    matches!(&words[..], [word] if is_collision(word))
}

/// As [`means_only_collision`] or [`means_walls`].
pub fn means_only_solid(name: &str) -> bool {
    means_only_collision(name) || means_walls(name)
}

/// What a yes-or-no property says of being solid, if that is all that it is about.
pub fn says_solid(name: &str, value: bool) -> Option<bool> {
    let is_walkable = means_floor(name) && !same("floor", name);
    (means_only_solid(name) || is_walkable).then_some(value != is_walkable)
}

/// `Lake`, `deep_water`, `Pits`.
pub fn means_water(name: &str) -> bool {
    affirms(name, |word| is_one_or_many(word, &WATER))
}

/// `Bushes`, `smoke`, `TallGrass`.
pub fn means_cover(name: &str) -> bool {
    affirms(name, |word| is_one_or_many(word, &COVER)) || words(name) == ["tall", "grass"]
}

/// `Walls`, `wall layer 2`; not `Wall_tops`, which is more likely art.
pub fn means_walls(name: &str) -> bool {
    is_only(name, &WALL)
}

/// As [`means_collision`] or [`means_walls`], and also `stone_wall`.
pub fn means_a_kind_of_wall(name: &str) -> bool {
    means_collision(name) || affirms(name, |word| WALL.contains(&word))
}

/// `walkable`, `isPassable`, `Floor`.
pub fn means_floor(name: &str) -> bool {
    is_only(name, &["walkable", "passable", "floor", "floors"])
}

/// Whether a name that the user typed is this one.
pub fn same(typed: &str, name: &str) -> bool {
    typed.trim().to_lowercase() == name.trim().to_lowercase()
}

/// The names in a choice: the whole of it if that is `known`, else its parts between commas.
pub fn parts(choice: &str, known: impl Fn(&str) -> bool) -> Vec<&str> {
    if known(choice) {
        vec![choice]
    } else {
        choice.split(',').map(str::trim).collect()
    }
}

/// The names in a choice of water or cover: those that it takes, and those with a `-` before them.
pub fn taken_and_left(choice: &str, known: impl Fn(&str) -> bool) -> [Vec<&str>; 2] {
    let [mut taken, mut left] = [Vec::new(), Vec::new()];
    for part in parts(choice, &known) {
        match part.strip_prefix('-').filter(|_| !known(part)) {
            Some(name) => left.push(name),
            None => taken.push(part),
        }
    }
    [taken, left]
}

/// Names for a message: quoted, each once, and cut short if there are very many.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LONGEST: usize = 40;
    let mut quoted = Vec::new();
    for name in names.into_iter().map(|name| quote(name.as_ref())) {
        if quoted.len() == LONGEST {
            return quoted.join(", ") + " and more";
        } else if !quoted.contains(&name) {
            quoted.push(name);
        }
    }
    if quoted.is_empty() {
        "none".into()
    } else {
        quoted.join(", ")
    }
}

fn is_collision(word: &str) -> bool {
    word.starts_with("collid") || word.starts_with("collis") || SOLID.contains(&word)
}

fn is_one_or_many(word: &str, nouns: &[&str]) -> bool {
    let mut endings = nouns.iter().filter_map(|noun| word.strip_prefix(noun));
    endings.any(|ending| matches!(ending, "" | "s" | "es"))
}

fn affirms(name: &str, is_meant: impl Fn(&str) -> bool) -> bool {
    let words = words(name);
    words.iter().any(|word| is_meant(word))
        && !words.iter().any(|word| NEGATIONS.contains(&&**word))
}

fn is_only(name: &str, meant: &[&str]) -> bool {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&&**word));
    matches!(&words[..], [word] if meant.contains(&&**word))
}

/// The lower-case words of `snake_case`, `camelCase` or prose.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in name.chars() {
        if after_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        after_lower_case = character.is_lowercase();
    }
    let words = spaced.split(|character: char| !character.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}
