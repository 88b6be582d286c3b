//! The game that each binding's `run-example` plays too. All of them end on the same hash.
//!
//! The player paces a hall, and every monster that strikes a blow dies of it.

use hordekeep::{Config, EventKind, Kind, Level, Result, World};

const LEVEL: &str = "\
################
#......#.......#
#......#..~~...#
#..............#
#..##......#...#
#..........#...#
#..............#
################";

fn main() -> Result<()> {
    let mut zombie = Kind::skeleton().named("zombie");
    (zombie.swarms, zombie.run_speed) = (f32::INFINITY, 2.5);
    let mut config = Config::default();
    config.kinds.push(zombie);
    let mut world = World::new(Level::from_text(LEVEL)?, config)?;

    for (name, y) in [("zombie", 1.5), ("imp", 5.5)] {
        let kind = world.kind_id(name).expect("it is in the config");
        for x in [1.5, 3.5, 5.5, 8.5, 12.5, 14.5] {
            world.spawn(kind, [x, y], 0.0)?;
        }
    }
    let player = world.add_player([14.0, 6.5])?;

    for tick in 0..384_i32 {
        // Steps of 1/32 of a tile are exact in any language's floats.
        let x = 8.0 + (tick - 192).abs() as f32 / 32.0;
        world.move_player(player, [x, 6.5])?;
        world.step();
        for event in world.events().to_vec() {
            if event.kind == EventKind::Attack {
                world.despawn(event.monster)?;
            }
        }
    }
    println!("{} of 12 monsters are left", world.monster_count());
    println!("hash {:016x}", world.hash());
    Ok(())
}
