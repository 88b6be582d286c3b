//! Where a round body fits among the walls.

use super::{Point, TILE, TilePos, Walls};

impl Walls {
    /// Whether a body of this radius, which is under half a tile, is out of every wall.
    pub fn fits(&self, at: Point, radius: i32) -> bool {
        // So small a body has a corner of its box in every tile that it overlaps.
        let corners = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
        corners.into_iter().all(|[x, y]| {
            let tile = Point::new(at.x + x * radius, at.y + y * radius).tile();
            !self.is_wall(tile) || gap_squared(at, tile) >= i64::from(radius).pow(2)
        })
    }

    /// The nearest place to `at` where the body fits. The map must have some floor.
    pub fn settle(&self, at: Point, radius: i32) -> Point {
        let mut at = self
            .nearest_floor(at, self.width().max(self.height()))
            .unwrap_or(at);
        let home = at.tile();
        let middle = at.nearest_in(home, radius);
        // Faces come before corners: stepping clear of a face may clear its corners too.
        while let Some(wall) = self
            .overlapped(at, radius)
            .min_by_key(|wall| wall.manhattan_distance(home))
        {
            at.x = if wall.x == home.x { at.x } else { middle.x };
            at.y = if wall.y == home.y { at.y } else { middle.y };
        }
        at
    }

    fn overlapped(&self, at: Point, radius: i32) -> impl Iterator<Item = TilePos> {
        let first = Point::new(at.x - radius, at.y - radius).tile();
        let last = Point::new(at.x + radius, at.y + radius).tile();
        let tiles = (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| TilePos::new(x, y)));
        tiles.filter(move |&tile| {
            self.is_wall(tile) && gap_squared(at, tile) < i64::from(radius).pow(2)
        })
    }

    /// The nearest point of floor, if there is one within so many tiles. It searches rings of tiles
    /// outward, until no further ring could hold a nearer one.
    pub fn nearest_floor(&self, at: Point, tiles: i32) -> Option<Point> {
        let home = at.tile();
        if !self.is_wall(home) {
            return Some(at);
        }
        let mut best = (i64::MAX, home.to_array());
        for ring in 1..=tiles {
            if best.0 < (i64::from(ring - 1) * i64::from(TILE)).pow(2) {
                break;
            }
            for along in -ring..=ring {
                let sides = [(along, -ring), (along, ring), (-ring, along), (ring, along)];
                let tiles = sides.into_iter().map(|side| home + TilePos::from(side));
                for tile in tiles.filter(|&tile| !self.is_wall(tile)) {
                    best = best.min((gap_squared(at, tile), tile.to_array()));
                }
            }
        }
        (best.0 < i64::MAX).then(|| at.nearest_in(best.1.into(), 1))
    }
}

fn gap_squared(at: Point, tile: TilePos) -> i64 {
    let nearest = at.nearest_in(tile, 0);
    i64::from(at.x - nearest.x).pow(2) + i64::from(at.y - nearest.y).pow(2)
}
