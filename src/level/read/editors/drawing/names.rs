//! What the name of a layer, a class, a value or a property means.

use Meaning::*;

/// Where a thing has several names, the earliest of these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// A monster or a player, or the place where one starts.
    Creature,
    /// It exists to stop bodies.
    Collision,
    Floor,
    Wall,
    /// Bodies go through it.
    Passage,
    /// It would stop a body, unless it is only a picture.
    Obstacle,
    Water,
    Cover,
    /// It stops bodies in some games and not in others.
    Door,
    /// Floor when seen from above, and solid when seen from the side.
    Ground,
    /// It is drawn behind the level.
    Backdrop,
    Decoration,
    /// Walls and floor together.
    Mixed,
    #[default]
    Unknown,
}

/// Each word also stands for its plural. An accent that was saved as Windows-1252 is read as U+FFFD.
const NOUNS: [(Meaning, &str); 11] = [
    (Collision, "obstacle obstruction blocker barrier"),
    (
        Wall,
        "wall mur muro pared parede wände w\u{fffd}nde muur стена стены 壁 墙",
    ),
    (Floor, "floor flooring walkable passable boden suelo piso"),
    (
        Creature,
        "player hero enemy enemie monster mob npc creature character actor unit boss spawn spawner \
         spawnpoint playerstart playerspawn start zombie skeleton ghoul ghost goblin orc imp slime \
         bat rat spider snake lizard wolf wolve troll ogre demon dragon vampire mummy golem guard \
         soldier knight archer mage wizard bandit villager alien robot minion critter animal",
    ),
    (
        Passage,
        "ladder stair staircase rope vine bridge doorway opening exit entrance portal warp teleport \
         teleporter checkpoint waypoint goal coin pickup collectible item air empty none oneway way",
    ),
    (
        Obstacle,
        "rock boulder tree trunk stump cliff mountain pillar column statue fence hedge building \
         house crate barrel table furniture block boundary boundarie border altar well fountain bed \
         desk shelf shelve bookshelf counter car",
    ),
    (
        Water,
        "water lake river sea ocean pond moat lava pit hole chasm abyss liquid",
    ),
    (Cover, "cover bush smoke curtain reed"),
    (Door, "door gate spike trap hazard"),
    (
        Ground,
        "ground land grass dirt sand mud snow ice path road carpet room platform",
    ),
    (
        Decoration,
        "decor deco decoration decorative decal detail ornament overlay torch banner painting \
         flower rug effect fx",
    ),
];
const SOLID: &str =
    "solid blocked blocking impassable impassible unpassable unwalkable nonwalkable";
/// The stems of the words for a collision, in several languages and misspellings.
const COLLISION_STEMS: &str = "collid collis colis colid kollis koliz коллиз 碰撞";
const NEGATIONS: &str = "no non not ignore disable disabled";
/// With one of these, a name is about something other than what stops a body.
const ASIDES: &str = "shadow shading light lighting camera bullet projectile sight vision sound \
    trigger sensor hurtbox debug fake secret illusory illusion unused backup color colour minimap";
/// With one of these, a name says where something is drawn: `Above player`, `Behind walls`.
const PLACES: &str = "above below behind under over on through";
/// After a word for a wall, one of these names something that is drawn on it or over it.
const ON_WALLS: &str = "top cap prop above over roof ceiling art stuff mounted lamp lever switch";
/// Words that leave a name's meaning as it is.
const FILLERS: &str = "is has can layer level lvl tile tilemap grid int map object box shape rect \
    area mask main base a b c h v left right up down upper lower front back bottom middle north \
    south east west inner outer inside outside interior exterior side corner edge horizontal \
    vertical stone brick wood metal copy enabled point position location marker zone face";

/// What a name means as a whole. Its last noun counts, so `Inner Walls` and `Walls level 2` are
/// walls, and `Wall torches` are not.
pub fn meaning(name: &str) -> Meaning {
    let mut words = words(name);
    // `Light walls` and `Walls light` are pale, and a `Wall light` is a lamp.
    if words.iter().any(|word| noun(word) == Wall)
        && !words.ends_with(&["wall", "light"].map(String::from))
    {
        words.retain(|word| word != "light");
    }
    let sides: Vec<_> = words.split(|word| word == "and").map(phrase).collect();
    match sides.iter().copied().min().unwrap_or_default() {
        _ if sides.iter().any(is_solid) && sides.iter().any(is_underfoot) => Mixed,
        meaning => meaning,
    }
}

pub fn is_solid(meaning: &Meaning) -> bool {
    matches!(meaning, Collision | Wall)
}

pub fn is_underfoot(meaning: &Meaning) -> bool {
    matches!(meaning, Floor | Ground)
}

/// Whether a name in this layer is a place's, as `Great wall` is in `Rooms`.
pub fn is_place(layer: &str, name: &str) -> bool {
    let lists_places = |word: String| ["rooms", "regions", "places"].contains(&&*word);
    name.contains(' ') && words(layer).pop().is_some_and(lists_places)
}

fn phrase(words: &[String]) -> Meaning {
    let has = |list| words.iter().any(|word| is_in(list, word));
    if has(NEGATIONS) {
        return if has("walk walkable passable") {
            Collision
        } else {
            Passage
        };
    } else if has(ASIDES) {
        return if has("trigger sensor hurtbox fake secret") {
            Passage
        } else {
            Decoration
        };
    } else if words.iter().any(|word| is_collision(word)) {
        return Collision;
    } else if has("background bg backdrop") {
        return Backdrop;
    } else if has(SOLID) {
        return Collision;
    }
    let nouns = words.iter().enumerate().map(|(at, word)| (at, noun(word)));
    let mut nouns = nouns.filter(|(_, meaning)| *meaning != Unknown);
    // A plural never describes a later noun: `Walls ground floor` are walls.
    let is_plural = |at: usize| words[at].ends_with('s') && !words[at].ends_with("ss");
    let plural =
        (nouns.clone()).rfind(|(at, it)| is_plural(*at) && (is_solid(it) || *it == Creature));
    let (at, meaning) = match (plural, nouns.next_back()) {
        (_, Some(last @ (_, Decoration))) => last,
        (Some(plural), _) => plural,
        // `wall_ice` is a wall of ice.
        (None, Some((_, Ground))) if noun(&words[0]) == Wall => (0, Wall),
        (None, Some(last)) => last,
        (None, None) => return Unknown,
    };
    // A later word describes a wall, as in `wall_cracked`, unless it is a plural: `Wall hangings`.
    let describes = |later| is_plural(at) || meaning == Wall && !is_plural(later);
    let mut rest = (at + 1..words.len()).filter(|later| !is_in(FILLERS, &words[*later]));
    let is_other = rest.any(|later| !describes(later) || is_in(ON_WALLS, &words[later]));
    match meaning {
        _ if words[..at].iter().any(|word| is_in(PLACES, word)) => Unknown,
        Collision | Wall if is_other => Obstacle,
        Creature if is_other && !is_in("player enemy monster mob npc spawn zombie", &words[at]) => {
            Unknown
        }
        _ => meaning,
    }
}

/// Whether a property makes its owner solid, if that is what it is about. `collides` is, and
/// `collisionDamage` and `dieOnCollision` are not.
pub fn says_solid(name: &str, value: &str) -> Option<bool> {
    let mut words = words(name);
    let is_plain = (words.len() == 1 || words.first().is_some_and(|it| it == "is"))
        && (value.is_empty() || flag(value).is_some());
    words.retain(|word| !is_in(FILLERS, word) && word != "top");
    let is_negated = words.iter().any(|word| is_in(NEGATIONS, word));
    words.retain(|word| !is_in(NEGATIONS, word));
    let is_aside = |word: &String| is_in(ASIDES, word) || is_in(PLACES, word);
    let blocks = match &words.iter().map(|word| &**word).collect::<Vec<_>>()[..] {
        _ if words.iter().any(is_aside) => return None,
        ["body", "type"] if same(value, "static") => true,
        ["walkable" | "passable" | "walk" | "traversable"] => false,
        ["block" | "blocks"] | ["block" | "blocks", "movement" | "move" | "path"] => true,
        [word] if is_plain && is_solid(&noun(word)) => true,
        [.., word] if is_collision(word) || is_in(SOLID, word) => true,
        _ => return None,
    };
    // Some games only ask whether the property is there, and others give the collider's type.
    let is_open = matches!(meaning(value), Passage | Floor | Decoration)
        || is_in("top platform 0.0 -1 f n off", &value.to_lowercase());
    let holds = flag(value).unwrap_or(!is_open);
    (holds || !is_negated).then_some((holds != is_negated) == blocks)
}

/// Whether a property's value says what its owner is, as in `type = wall`.
pub fn is_class_property(name: &str) -> bool {
    let last = words(name).pop();
    last.is_some_and(|word| is_in("class type kind category terrain", &word))
}

/// A value that is a yes or a no.
pub fn flag(value: &str) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| same(word, value));
    let is_yes = is_among(["true", "yes", "1"]);
    (is_yes || is_among(["false", "no", "0"])).then_some(is_yes)
}

/// Whether two names differ only in case.
pub fn same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.trim().chars().flat_map(char::to_lowercase));
    a.eq(b)
}

fn noun(word: &str) -> Meaning {
    let found = NOUNS.iter().find(|(_, nouns)| is_in(nouns, word));
    let is_compound =
        (word.ends_with("wall") || word.ends_with("walls")) && !word.starts_with("bg");
    found.map_or(if is_compound { Wall } else { Unknown }, |(meaning, _)| {
        *meaning
    })
}

fn is_collision(word: &str) -> bool {
    let is_negated = word.starts_with("no") || word.starts_with("un");
    !is_negated && COLLISION_STEMS.split(' ').any(|stem| word.contains(stem))
}

fn is_in(list: &str, word: &str) -> bool {
    let mut endings = list.split(' ').filter_map(|it| word.strip_prefix(it));
    endings.any(|ending| matches!(ending, "" | "s" | "es"))
}

/// The lower-case words of `snake_case`, `camelCase` or prose, from a name's first 100 characters.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower_case) = (String::new(), false);
    for character in name.chars().take(100) {
        if after_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        match character {
            '&' | '+' => spaced.push_str(" and "),
            _ => spaced.extend(character.to_lowercase()),
        }
        after_lower_case = character.is_lowercase();
    }
    let words = spaced.split(|it: char| !it.is_alphabetic() && it != char::REPLACEMENT_CHARACTER);
    words
        .filter(|word| !word.is_empty())
        .map(|word| {
            word.strip_suffix("layer")
                .filter(|it| it.len() > 3)
                .unwrap_or(word)
                .into()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_as_a_whole() {
        for (expected, names) in [
            (
                Wall,
                "Walls|Inner Walls|Walls level 2|wall_north|StoneWall|WALLS|Walls ground floor",
            ),
            (
                Wall,
                "Walls & doors|Dungeon walls|Walls dungeon|Murs|boss_wall|wall layer 2|innerwalls|wallslayer",
            ),
            (
                Wall,
                "wall_cracked|wall_ice|Wall room 2|Walls light|light_wall|W\u{fffd}nde",
            ),
            (Decoration, "Wall light|Wall lights|Light blockers"),
            (
                Collision,
                "Collisions_props|Solid objects|Obstacles|Kollision|Not walkable",
            ),
            (
                Collision,
                "Player collision|collision_water|Colliders|Blocked",
            ),
            (
                Decoration,
                "Obstacle shadows|Wall torches|Walls decor|Camera collision|Walls backup",
            ),
            (
                Obstacle,
                "Wall tops|Walls above player|Walls_top|Wall hangings|Wall-mounted|Trees|skeleton statue",
            ),
            (
                Passage,
                "no_collision|SecretWall|Collision triggers|one_way",
            ),
            (Creature, "Enemies|PlayerStart|spawn_point|enemy_flyer|NPCs"),
            (
                Unknown,
                "Above Player|Behind walls|Wallpaper|Boss arena|TilePos Layer 1",
            ),
            (Backdrop, "Background walls|Walls_bg|Solid background"),
            (Mixed, "Floor and walls|Walls+Ground"),
        ] {
            for name in names.split('|') {
                assert_eq!(meaning(name), expected, "{name}");
            }
        }
    }

    #[test]
    fn a_property_counts_if_it_is_about_being_solid() {
        for (expected, properties) in [
            (
                Some(true),
                "collides=true ge_collide=1 isWall=yes blocked= collider=box canWalk=0",
            ),
            (
                Some(true),
                "blocksMovement=true notWalkable=true collision=2 Passable=F",
            ),
            (
                Some(false),
                "solid=False walkable=true noCollision=true collision=none collision=top",
            ),
            (
                None,
                "dieOnCollision=true collisionDamage=1 wallJump=true blocksSight=1 noCollision=0",
            ),
        ] {
            for (name, value) in properties.split(' ').filter_map(|it| it.split_once('=')) {
                assert_eq!(says_solid(name, value), expected, "{name}={value}");
            }
        }
    }
}
