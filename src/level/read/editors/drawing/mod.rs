//! From what an editor's file draws to walls, other terrains and markers. Each editor's reader only
//! lists its level as a [`Drawing`], so one rule and one way of naming parts serve them all.

mod labels;
mod names;
mod notes;
mod paint;
mod parts;
mod refusals;
mod roles;
mod rule;
mod select;

pub use self::labels::Labels;
pub use self::names::{is_class_property, same};
use self::parts::Painter;
pub use self::parts::{Drawing, Figure, Form, Layer, Part, whole_shift};
use self::roles::Roles;
use crate::Result;
use crate::level::LoadOptions;
use crate::level::read::reading::Reading;

impl Drawing {
    pub fn read(&self, options: &LoadOptions) -> Result<Reading> {
        let mut reading = Reading::new(self.size[0], self.size[1])?;
        let (mut roles, painter) = (Roles::new(self, options)?, &mut Painter::new(self));
        refusals::check(&roles)?;
        let art = roles.drop_art(painter)?;
        reading.notes = notes::chosen(&roles, options);
        paint::ground(&roles, painter, &mut reading)?;
        paint::markers(&roles, &mut reading)?;
        notes::left_out(&roles, &art, painter, &mut reading);
        Ok(reading)
    }

    /// For each layer, whether it has any wall or, in a level with none, any other ground.
    pub fn layers_in_use(&self, options: &LoadOptions) -> Result<Vec<bool>> {
        let roles = Roles::new(self, options)?;
        let has_walls = (0..self.parts.len()).any(|part| roles.is_wall(part));
        let is_used = |part| roles.is_wall(part) || !has_walls && roles.is_claimed(part);
        let is_ground = |part: &Part| !has_walls && part.form == Form::Value;
        Ok(self.layers_with(|index, part| is_used(index) || is_ground(part)))
    }
}
