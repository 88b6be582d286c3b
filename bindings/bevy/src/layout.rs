//! Between Bevy's space, where y is up, and the map, whose rows run down.
//!
//! A **ground** point is a Bevy point without its height: in Bevy's units, along the map's axes.

use std::f32::consts::PI;

use bevy_math::{IVec2, Quat, Vec2, Vec3};

/// The plane that the map lies in. On either it reads as it does in its file, and is not mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// For 2D. Columns run along +x and rows along -y, and z is height. An unrotated monster faces +x.
    XY,
    /// For 3D. Columns run along +x and rows along +z, and y is height. A monster faces its
    /// `Transform::forward`.
    XZ,
}

impl Plane {
    #[inline]
    pub(crate) fn ground(self, point: Vec3) -> Vec2 {
        match self {
            Self::XY => Vec2::new(point.x, -point.y),
            Self::XZ => Vec2::new(point.x, point.z),
        }
    }

    /// The point over `ground` that is as high as `level_with`.
    #[inline]
    pub(crate) fn lift(self, ground: Vec2, level_with: Vec3) -> Vec3 {
        match self {
            Self::XY => Vec3::new(ground.x, -ground.y, level_with.z),
            Self::XZ => Vec3::new(ground.x, level_with.y, ground.y),
        }
    }

    /// The rotation for one of the engine's facings.
    #[inline]
    pub(crate) fn rotation(self, degrees: f32) -> Quat {
        match self {
            Self::XY => {
                let [sin, cos] = half_angle(-degrees);
                Quat::from_xyzw(0.0, 0.0, sin, cos)
            }
            Self::XZ => {
                let [sin, cos] = half_angle(-degrees - 90.0);
                Quat::from_xyzw(0.0, sin, 0.0, cos)
            }
        }
    }

    /// The engine's facing for a rotation.
    pub(crate) fn facing(self, rotation: Quat) -> f32 {
        self.bearing(match self {
            Self::XY => rotation * Vec3::X,
            Self::XZ => rotation * Vec3::NEG_Z,
        })
    }

    /// The engine's facing for a direction.
    pub(crate) fn bearing(self, direction: Vec3) -> f32 {
        let way = self.ground(direction).as_dvec2();
        way.y.atan2(way.x).to_degrees() as f32
    }
}

/// The sine and cosine that a quaternion needs, by Taylor series. `sin_cos` branches on the angle,
/// and a crowd's facings make those branches unpredictable.
#[inline]
fn half_angle(degrees: f32) -> [f32; 2] {
    /// A sum with this has no bits for a fraction, so it rounds without a call to `round`.
    const ROUNDER: f32 = (3 << 22) as f32;
    let turns = degrees / 360.0;
    let half = (turns - (turns + ROUNDER - ROUNDER)) * PI;
    let series = |powers: [f32; 5]| {
        let term = |rest: f32, n: f32| 1.0 - rest * (half * half * (n * (n - 1.0)).recip());
        powers.into_iter().fold(1.0, term)
    };
    [
        half * series([11.0, 9.0, 7.0, 5.0, 3.0]),
        series([10.0, 8.0, 6.0, 4.0, 2.0]),
    ]
}

/// Where the map lies in Bevy's space, and how large it is drawn.
///
/// The height of a point that goes in is ignored, and one that comes out has height 0. A tile is
/// named by its column and row in the level, from the top left, whatever the layout.
///
/// ```
/// use bevy_hordekeep::Layout;
/// use bevy_math::{IVec2, Vec3};
///
/// // A level of 10 rows of 16 pixels, with its bottom left corner at the origin.
/// let layout = Layout::xy(16.0).with_origin(Vec3::new(0.0, 160.0, 0.0));
/// assert_eq!(layout.tile_centre(IVec2::new(0, 9)), Vec3::new(8.0, 8.0, 0.0));
/// assert_eq!(layout.tile_at(Vec3::new(20.0, 150.0, 0.0)), IVec2::new(1, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The plane that the map lies in.
    pub plane: Plane,
    /// A tile's side in Bevy's units: pixels, say, or metres.
    pub tile_size: f32,
    /// Where the map's top left corner is.
    pub origin: Vec3,
}

impl Layout {
    /// A map for a 2D game, which lies right of the origin and below it.
    pub const fn xy(tile_size: f32) -> Self {
        Self {
            plane: Plane::XY,
            tile_size,
            origin: Vec3::ZERO,
        }
    }

    /// A map on the ground of a 3D game, which lies along +x and +z from the origin.
    pub const fn xz(tile_size: f32) -> Self {
        Self {
            plane: Plane::XZ,
            ..Self::xy(tile_size)
        }
    }

    /// Puts the map's top left corner here.
    #[must_use]
    pub const fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// The point for a place on the map, in tiles, such as a level's [`Marker`](hordekeep::Marker).
    pub fn to_point(&self, place: impl Into<[f32; 2]>) -> Vec3 {
        self.plane.lift(self.to_ground(place), Vec3::ZERO)
    }

    /// The place on the map, in tiles, that is under a point. The engine's own calls take it.
    pub fn to_place(&self, point: Vec3) -> Vec2 {
        self.plane.ground(point - self.origin) / self.tile_size
    }

    /// The tile under a point. It may be off the map, and is if the point is not finite.
    pub fn tile_at(&self, point: Vec3) -> IVec2 {
        match self.to_place(point) {
            place if place.is_finite() => place.floor().as_ivec2(),
            _ => IVec2::MIN,
        }
    }

    /// The point in the middle of a tile.
    pub fn tile_centre(&self, tile: IVec2) -> Vec3 {
        self.to_point(tile.as_vec2() + 0.5)
    }

    #[inline]
    pub(crate) fn to_ground(self, place: impl Into<[f32; 2]>) -> Vec2 {
        Vec2::from(place.into()) * self.tile_size + self.plane.ground(self.origin)
    }

    /// A step or a velocity, in tiles.
    pub(crate) fn to_tiles(self, vector: Vec3) -> Vec2 {
        self.plane.ground(vector) / self.tile_size
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_is_the_one_that_sin_cos_gives() {
        for degrees in (-720..=2_160).map(|quarters| quarters as f32 / 4.0) {
            let in_2d = (Plane::XY, Quat::from_rotation_z(-degrees.to_radians()));
            let in_3d = (
                Plane::XZ,
                Quat::from_rotation_y(-(degrees + 90.0).to_radians()),
            );
            for (plane, exact) in [in_2d, in_3d] {
                let found = plane.rotation(degrees);
                let is_same = |exact| found.abs_diff_eq(exact, 2e-6);
                assert!(is_same(exact) || is_same(-exact), "{degrees}: {found}");
            }
        }
    }
}
