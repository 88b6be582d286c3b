//! The rule that says which parts of a level are wall: all that is marked as solid, by a property,
//! a collision shape, its name or its layer, unless it stands for a creature.

use std::collections::BTreeSet;

use super::labels::Labels;
use super::names::{self, Meaning, Meaning::*};
use super::parts::{Drawing, Form, Part};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Solid, since its layer is for collisions.
    InCollisionLayer,
    /// Solid, since its layer is named for walls.
    InWallLayer,
    ByProperty,
    ByShapes,
    ByName,
    /// Solid, since it is the only IntGrid value and nothing else is.
    Alone,
    /// Solid, since an option names it.
    Asked,
    /// An IntGrid value for water, in a layer of walls.
    Wet,
    /// The file does not say whether it is solid.
    Unclear,
    Spawn,
    Open,
}

impl Verdict {
    pub fn is_solid(self) -> bool {
        self <= Self::Asked
    }

    fn is_by_layer(self) -> bool {
        self <= Self::InWallLayer
    }
}

/// What the rule needs to know of a whole level.
pub struct Rule<'a> {
    drawing: &'a Drawing,
    /// What each layer's name or properties, or else its group's, say of its parts.
    pub layers: Vec<Meaning>,
    has_named_walls: Vec<bool>,
    has_collision_layer: bool,
    /// How many IntGrid values are painted on each layer.
    values: Vec<usize>,
    /// The labels that the scenario turns into monsters and bots.
    spawns: &'a [String],
}

impl<'a> Rule<'a> {
    pub fn new(drawing: &'a Drawing, spawns: &'a [String]) -> Self {
        let mut layers = Vec::new();
        for layer in &drawing.layers {
            let group = layer.group.map_or(Unknown, |group| layers[group]);
            layers.push(layer_meaning(&layer.labels, group));
        }
        let mut values = vec![BTreeSet::new(); layers.len()];
        for part in drawing.parts.iter().filter(|part| is_painted_value(part)) {
            values[part.layer].insert(part.number);
        }
        let values = values.iter().map(BTreeSet::len).collect();
        let has_named_walls =
            drawing.layers_with(|_, part| names::is_solid(&part.labels.meaning()));
        Self {
            drawing,
            has_collision_layer: layers.contains(&Collision),
            layers,
            has_named_walls,
            values,
            spawns,
        }
    }

    /// One for each part.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let parts = self.drawing.parts.iter();
        let mut verdicts: Vec<_> = parts.map(|part| self.verdict(part)).collect();
        self.settle_values(&mut verdicts);
        // A layer named for both floor and walls needs some other mark to tell them apart.
        if !verdicts.contains(&Verdict::InCollisionLayer) {
            let is_marked = self.drawing.layers_with(|at, _| verdicts[at].is_solid());
            for (part, verdict) in self.drawing.parts.iter().zip(&mut verdicts) {
                let is_mixed = self.layers[part.layer] == Mixed && !is_marked[part.layer];
                if is_mixed && part.form == Form::Tile && part.labels.meaning() == Unknown {
                    *verdict = Verdict::Unclear;
                }
            }
        }
        verdicts
    }

    /// An LDtk level's IntGrid values are its logic. If some are solid, the tiles that picture them
    /// add nothing. If nothing is, they are too likely to be the walls to be passed over.
    fn settle_values(&self, verdicts: &mut [Verdict]) {
        let parts = &self.drawing.parts;
        let mut solid = parts.iter().zip(&*verdicts).filter(|it| it.1.is_solid());
        let has_values = solid.clone().any(|(part, _)| part.form == Form::Value);
        // A solid entity does not say what the other values are. Nor does a rock, if 0 may be air.
        let has_air = parts
            .iter()
            .any(|it| it.form == Form::Blank && !it.cells.is_empty());
        let has_walls = solid.any(|(part, verdict)| {
            let is_rock = part.labels.meaning() == Obstacle && has_air;
            verdict.is_by_layer() || part.form != Form::Sprite && !is_rock
        });
        let is_alone = self.values.iter().sum::<usize>() == 1;
        for (part, verdict) in parts.iter().zip(verdicts) {
            if part.form == Form::AutoTile && has_values && verdict.is_by_layer() {
                *verdict = Verdict::Open;
            } else if is_painted_value(part) && !has_walls && *verdict == Verdict::Open {
                *verdict = match (part.labels.meaning(), self.layers[part.layer]) {
                    (Unknown, Unknown | Obstacle) if is_alone => Verdict::Alone,
                    (Unknown | Ground, Unknown | Obstacle | Ground | Mixed) => Verdict::Unclear,
                    _ => Verdict::Open,
                };
            }
        }
    }

    fn verdict(&self, part: &Part) -> Verdict {
        let (layer, own) = (self.layers[part.layer], part.labels.is_solid());
        let is_wall_layer = names::is_solid(&layer);
        let is_one_of_several = is_painted_value(part) && self.values[part.layer] > 1;
        if self.is_spawn(part) {
            Verdict::Spawn
        } else if matches!(part.form, Form::Point | Form::Blank) || self.is_scenery(part) {
            Verdict::Open
        } else if is_wall_layer && part.form == Form::Value && part.labels.meaning() == Water {
            Verdict::Wet
        } else if is_wall_layer && is_one_of_several && part.labels.names().next().is_none() {
            Verdict::Unclear
        } else if layer == Collision && self.goes_with_layer(part) {
            Verdict::InCollisionLayer
        } else if own == Some(false) {
            Verdict::Open
        } else if layer == Wall && self.goes_with_layer(part) {
            Verdict::InWallLayer
        } else if own == Some(true) {
            Verdict::ByProperty
        } else if part.has_shapes && !(part.is_object() && part.labels.meaning() == Passage) {
            // The shape of a coin or a portal says where it is touched.
            Verdict::ByShapes
        } else if self.is_named_solid(part) {
            Verdict::ByName
        } else {
            Verdict::Open
        }
    }

    /// Whether a part's layer keeps it out of play: by its parallax, or by turning collisions off.
    fn is_scenery(&self, part: &Part) -> bool {
        let (layer, meaning) = (&self.drawing.layers[part.layer], self.layers[part.layer]);
        let is_off = layer
            .labels
            .solid()
            .is_some_and(|it| !it.0 && names::meaning(it.1) == Collision);
        match part.form {
            Form::Value if matches!(meaning, Backdrop | Decoration) => true,
            _ => layer.has_parallax && !names::is_solid(&meaning) || is_off && part.is_tile(),
        }
    }

    /// An IntGrid value called a tree stops bodies, unless a collision layer says what does.
    fn is_named_solid(&self, part: &Part) -> bool {
        let layer = self.drawing.layers[part.layer].labels.name();
        match part.labels.meaning() {
            _ if names::is_place(layer, part.labels.name()) && part.labels.class().is_empty() => {
                false
            }
            Obstacle => part.form == Form::Value && !self.has_collision_layer,
            meaning => names::is_solid(&meaning),
        }
    }

    /// Whether a part is solid if its layer is, as a ladder or a trigger is not.
    pub fn goes_with_layer(&self, part: &Part) -> bool {
        match (part.form, part.labels.meaning()) {
            (Form::Point | Form::Blank, _) => false,
            _ if part.opts_out || self.is_spawn(part) => false,
            (Form::AutoTile, _) => self.values[part.layer] == 0,
            // Any tile serves to paint a collision layer.
            (Form::Tile | Form::Stamp, _) if self.layers[part.layer] != Wall => true,
            (_, Passage) | (Form::Value, Floor | Backdrop | Decoration) => false,
            (_, Floor | Ground | Door) | (Form::Value, Water) => !self.has_named_walls[part.layer],
            // Some games keep all their objects in one layer, and tell the walls by name.
            (Form::Shape | Form::Sprite, Cover | Decoration | Unknown) => {
                !self.has_named_walls[part.layer] || part.labels.names().next().is_none()
            }
            _ => true,
        }
    }

    pub fn is_key_of_spawns(&self, label: &str) -> bool {
        self.spawns.iter().any(|key| names::same(key, label))
    }

    pub fn is_spawn(&self, part: &Part) -> bool {
        let (own, layer) = (part.labels.meaning(), &self.drawing.layers[part.layer]);
        let is_key = |label: &str| self.is_key_of_spawns(label);
        let mut labels = part.labels.names().chain(part.labels.values());
        let group = layer
            .group
            .filter(|_| part.is_object() && self.layers[part.layer] == Unknown);
        let is_among_creatures = self.layers[group.unwrap_or(part.layer)] == Creature;
        let is_spawn = own == Creature
            || is_among_creatures && !matches!(own, Collision | Wall | Obstacle | Door)
            || is_key(layer.labels.name()) && !names::is_solid(&own)
            || !self.spawns.is_empty() && labels.any(is_key);
        is_spawn && !matches!(part.form, Form::Blank | Form::AutoTile)
    }
}

/// What a layer's labels say of its parts, within a group that has this meaning.
fn layer_meaning(labels: &Labels, group: Meaning) -> Meaning {
    match (labels.is_solid(), labels.meaning(), group) {
        (Some(true), ..) => Collision,
        (Some(false), own @ (Floor | Ground | Creature), _) => own,
        (Some(false), ..) => Passage,
        (_, own @ (Creature | Passage), _) => own,
        (_, _, Collision) => Collision,
        (_, own @ (Collision | Floor | Ground | Backdrop | Decoration), _) => own,
        (_, _, Wall) => Wall,
        (_, Unknown, Floor | Ground | Decoration | Passage) => group,
        (_, own, _) => own,
    }
}

fn is_painted_value(part: &Part) -> bool {
    part.form == Form::Value && !part.cells.is_empty()
}
