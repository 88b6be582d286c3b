//! The places that a level's designer marked.

use glam::{DVec2, Vec2};

/// An object, an entity, a painted spawn, a letter or a dot of colour: where a monster, the player
/// or a chest starts. It need not stand on floor.
///
/// ```
/// let level = hordekeep::Level::from_text("#####\n#P.z#\n#####")?;
/// let zombie = &level.markers()[1];
/// assert_eq!((&*zombie.name, zombie.position.to_array()), ("z", [3.5, 1.5]));
/// # Ok::<(), hordekeep::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The object's name, the entity's identifier or the letter. An object with no name of its own
    /// has its class here, or else its layer.
    pub name: String,
    /// The object's class. For an entity, its field `class`, `type` or `kind`, or else its first
    /// tag. It may be empty.
    pub class: String,
    /// The layer that holds it, or empty in a text map.
    pub layer: String,
    /// The first few of its tags and of its fields' or properties' values, where they are words. Any
    /// that [`LoadOptions::spawns`](crate::LoadOptions::spawns) names come first.
    pub values: Vec<String>,
    /// Its middle, in tiles.
    pub position: Vec2,
}

impl Marker {
    /// Characters that are kept of a name, which a file may have a million markers share.
    const LONGEST_NAME: usize = 256;
    const MOST_VALUES: usize = 8;
    const LONGEST_VALUE: usize = 64;

    pub(super) fn new<'a>(
        [name, class, layer]: [&str; 3],
        values: impl IntoIterator<Item = &'a str>,
        position: DVec2,
    ) -> Self {
        let name = [name, class, layer].into_iter().find(|it| !it.is_empty());
        let kept = |text: &str| text.chars().take(Self::LONGEST_NAME).collect();
        let values = values
            .into_iter()
            .filter(|it| (1..=Self::LONGEST_VALUE).contains(&it.len()));
        Self {
            name: kept(name.unwrap_or_default()),
            class: kept(class),
            layer: kept(layer),
            values: values.take(Self::MOST_VALUES).map(String::from).collect(),
            position: position.as_vec2(),
        }
    }
}
