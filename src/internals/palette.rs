//! The colours of the tool's pictures and of the web page. Those of the states and the factions
//! stay apart under each kind of colour blindness.

use crate::{State, Terrain, Tile};

/// Red, green and blue.
pub type Colour = [u8; 3];

const fn hex(code: u32) -> Colour {
    [(code >> 16) as u8, (code >> 8) as u8, code as u8]
}

pub const ROCK: Colour = hex(0x0e1015);
/// Wall that borders on floor.
pub const WALL: Colour = hex(0x4b5263);
pub const FLOOR: Colour = hex(0x232833);
pub const WATER: Colour = hex(0x123f6b);
pub const COVER: Colour = hex(0x2c4420);
pub const PANEL: Colour = hex(0x171a21);
pub const TEXT: Colour = hex(0xe6e8ec);
pub const FAINT: Colour = hex(0x8d95a5);
pub const PLAYER: Colour = hex(0xffffff);
pub const WAYPOINT: Colour = hex(0x5f86b3);
pub const FLAME: Colour = hex(0xff7a1a);
pub const SPARK: Colour = hex(0xffe9a0);
pub const SOUND: Colour = hex(0x4fe0c0);

/// In the order of [`State::ALL`]: hunting is warm, and fear is blue.
pub const STATES: [Colour; State::ALL.len()] = [
    hex(0xb8c0b4),
    hex(0x748a92),
    hex(0xd93e13),
    hex(0xfc8e22),
    hex(0xf8e26d),
    hex(0xcc6dcc),
    hex(0x87e0fa),
    hex(0x3d74ff),
    hex(0x1aa460),
    hex(0x595849),
    hex(0xffbd99),
];

/// From Okabe and Ito's palette. Further factions use them again.
pub const FACTIONS: [Colour; 7] = [
    hex(0xf0e442),
    hex(0x56b4e9),
    hex(0x009e73),
    hex(0xd55e00),
    hex(0xcc79a7),
    hex(0x0072b2),
    hex(0xe69f00),
];

/// The density map's colours, which grow lighter, each with its monsters a floor tile.
pub const HEAT: [(f32, Colour); 6] = [
    (0.0, hex(0x2b2f55)),
    (0.125, hex(0x35608d)),
    (0.25, hex(0x21918c)),
    (0.5, hex(0x5ec962)),
    (1.0, hex(0xfde725)),
    (2.0, hex(0xffffe0)),
];

/// How the tiles of a terrain are drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub name: String,
    pub colour: Colour,
    pub pattern: Pattern,
}

/// What a terrain does, so that terrains differ in more than colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Plain floor, and plain wall.
    None,
    /// Slow floor.
    Specks,
    /// Quick floor.
    Slabs,
    /// What is like wall.
    Planks,
    /// What is like water.
    Ripples,
    /// What is like cover.
    Blades,
}

impl Pattern {
    fn of(terrain: &Terrain) -> Self {
        match terrain.like {
            Tile::Wall => Self::Planks,
            Tile::Water => Self::Ripples,
            Tile::Cover => Self::Blades,
            Tile::Floor if terrain.speed < 1.0 => Self::Specks,
            Tile::Floor if terrain.speed > 1.0 => Self::Slabs,
            Tile::Floor => Self::None,
        }
    }

    /// For a world's own terrains. What bodies walk on is dark, so that they stand out.
    fn colours(self) -> &'static [u32] {
        match self {
            Self::None => &[0x33304a, 0x1f3b3b],
            Self::Specks => &[0x3e2c1a, 0x3b3a17],
            Self::Slabs => &[0x454545, 0x2f4a58],
            Self::Planks => &[0x6c8a9b, 0x8f4550, 0x94703c, 0x5d7a55],
            Self::Ripples => &[0x0f5257, 0x5e1f14],
            Self::Blades => &[0x4a5220, 0x44364d],
        }
    }

    /// Its marks on a tile, as `[left, top, width, height]` in tiles.
    pub fn marks(self) -> &'static [[f32; 4]] {
        match self {
            Self::None => &[],
            Self::Specks => &[
                [0.2, 0.25, 0.1, 0.1],
                [0.65, 0.4, 0.1, 0.1],
                [0.35, 0.72, 0.1, 0.1],
            ],
            Self::Slabs => &[[0.0, 0.0, 1.0, 0.04], [0.0, 0.0, 0.04, 1.0]],
            Self::Planks => &[[0.22, 0.0, 0.06, 1.0], [0.72, 0.0, 0.06, 1.0]],
            Self::Ripples => &[[0.1, 0.24, 0.34, 0.06], [0.56, 0.7, 0.34, 0.06]],
            Self::Blades => &[[0.24, 0.1, 0.06, 0.34], [0.7, 0.56, 0.06, 0.34]],
        }
    }
}

/// The look of each terrain of a world that has these of its own, by [`TerrainId::index`](crate::TerrainId::index).
/// A colour follows from what the terrain does, and differs from that of every other.
pub fn of_terrains(own: &[Terrain]) -> Vec<Look> {
    let plain = [
        (FLOOR, Pattern::None),
        (ROCK, Pattern::None),
        (WATER, Pattern::Ripples),
        (COVER, Pattern::Blades),
    ];
    let plain = Tile::NAMES.into_iter().zip(plain);
    let own = own.iter().enumerate().map(|(place, terrain)| {
        let pattern = Pattern::of(terrain);
        let alike = own[..place].iter().filter(|it| Pattern::of(it) == pattern);
        let (rank, colours) = (alike.count(), pattern.colours());
        let lightening = 0.08 * (rank / colours.len()) as f32;
        let colour = mix(hex(colours[rank % colours.len()]), TEXT, lightening);
        (terrain.name.as_str(), (colour, pattern))
    });
    let look = |(name, (colour, pattern)): (&str, _)| Look {
        name: name.into(),
        colour,
        pattern,
    };
    plain.chain(own).map(look).collect()
}

pub fn of_state(state: State) -> Colour {
    STATES[state as usize]
}

/// The marks of a pattern on a ground of this colour.
pub fn of_pattern(ground: Colour) -> Colour {
    mix(ground, TEXT, 0.2)
}

pub fn of_density(density: f32) -> Colour {
    let next = HEAT.partition_point(|(stop, _)| *stop <= density);
    let ((low, from), (high, to)) = (HEAT[next.max(1) - 1], HEAT[next.min(HEAT.len() - 1)]);
    mix(from, to, (density - low) / (high - low).max(f32::EPSILON))
}

/// The colour this share of the way from one to the other.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let share = share.clamp(0.0, 1.0);
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * share + 0.5) as u8
    })
}

/// The colours that pictures mostly consist of, for a format that has room for under 256.
pub fn common(terrains: &[Terrain]) -> Vec<Colour> {
    let mut colours = vec![WALL, PANEL];
    let mut ramp = |from, to, shares: &[f32]| {
        colours.extend(shares.iter().map(|share| mix(from, to, *share)));
    };
    let marks = [PLAYER, WAYPOINT, FLAME, SPARK, SOUND];
    for ink in STATES.into_iter().chain(FACTIONS).chain(marks) {
        ramp(FLOOR, ink, &[0.1, 0.2, 0.35, 0.55, 0.78, 1.0]);
        ramp(ROCK, ink, &[0.45]);
    }
    // View cones reach over water.
    for ink in STATES.into_iter().chain(FACTIONS) {
        ramp(WATER, ink, &[0.1]);
    }
    for (from, to) in [(PANEL, TEXT), (PANEL, FAINT), (ROCK, FLOOR)] {
        ramp(from, to, &[0.25, 0.5, 0.75, 1.0]);
    }
    for pair in HEAT.windows(2) {
        ramp(pair[0].1, pair[1].1, &[0.0, 0.25, 0.5, 0.75]);
        ramp(ROCK, pair[0].1, &[0.33, 0.66]);
    }
    let looks = of_terrains(terrains);
    colours.extend(looks.iter().map(|look| look.colour));
    let patterned = looks.iter().filter(|look| look.pattern != Pattern::None);
    colours.extend(patterned.map(|look| of_pattern(look.colour)));
    colours.truncate(255);
    colours
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Vec3};

    use super::*;

    /// Full colour vision, then Machado, Oliveira and Fernandes's (2009) matrices for the lack of
    /// each cone, row by row.
    const VISIONS: [[[f32; 3]; 3]; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [
            [0.152, 1.053, -0.205],
            [0.115, 0.786, 0.099],
            [-0.004, -0.048, 1.052],
        ],
        [
            [0.367, 0.861, -0.228],
            [0.280, 0.673, 0.047],
            [-0.012, 0.043, 0.969],
        ],
        [
            [1.256, -0.077, -0.179],
            [-0.078, 0.931, 0.148],
            [0.005, 0.691, 0.304],
        ],
    ];
    const TO_XYZ: [[f32; 3]; 3] = [
        [0.434, 0.376, 0.190],
        [0.213, 0.715, 0.072],
        [0.018, 0.109, 0.873],
    ];

    /// In CIELAB, where about 2 is the least difference that can be noticed.
    fn as_seen(colour: Colour, vision: &[[f32; 3]; 3]) -> Vec3 {
        let apply = |rows, vector: Vec3| Mat3::from_cols_array_2d(rows).transpose() * vector;
        let linear = Vec3::from(
            colour
                .map(f32::from)
                .map(|c| ((c / 255.0 + 0.055) / 1.055).powf(2.4)),
        );
        let seen = apply(vision, linear).clamp(Vec3::ZERO, Vec3::ONE);
        let [x, y, z] = apply(&TO_XYZ, seen).to_array().map(f32::cbrt);
        Vec3::new(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
    }

    #[test]
    fn colour_blind_readers_can_tell_states_and_factions_apart() {
        for set in [&STATES[..], &FACTIONS] {
            let colours = [set, &[FLOOR, PLAYER]].concat();
            for (vision, (index, &one)) in VISIONS
                .iter()
                .flat_map(|v| colours.iter().enumerate().map(move |c| (v, c)))
            {
                for &other in &colours[..index] {
                    let gap = as_seen(one, vision).distance(as_seen(other, vision));
                    assert!(
                        gap > 15.0,
                        "{one:?} and {other:?} are {gap} apart in {vision:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn every_terrain_has_a_colour_of_its_own_in_a_gif_too() {
        for (like, speed) in Tile::ALL
            .into_iter()
            .flat_map(|like| [0.5, 1.0, 2.0].map(|it| (like, it)))
        {
            let terrain = Terrain {
                like,
                speed,
                ..Terrain::new("")
            };
            let terrains = vec![terrain; crate::limits::TERRAINS];
            let (looks, common) = (of_terrains(&terrains), common(&terrains));
            assert!(common.len() < 256, "a GIF needs an entry for transparency");
            for (index, look) in looks.iter().enumerate() {
                assert!(common.contains(&look.colour));
                assert!(
                    looks[..index]
                        .iter()
                        .all(|other| other.colour != look.colour)
                );
            }
        }
    }
}
