//! The numbers that name things. C# has a type of its own for each, so its generator skips this file.

/// Names a monster. Once that is gone, the handle is stale for good. It stays good in a clone or a
/// snapshot of its world. The first is 0.
pub type hk_monster_id = u64;

/// Names a player, as an `hk_monster_id` names a monster.
pub type hk_player_id = u64;

/// A kind's place in its config: 0 to 2 for skeleton, imp and archer, and then yours in order.
pub type hk_kind_id = u8;

/// A terrain's place in its config: the four below, and then yours in order.
pub type hk_terrain_id = u8;

/// In place of a monster or a player: nobody.
pub const HK_NOBODY: u64 = 0xffff_ffff_ffff_ffff;

/// The terrain that stops nothing.
#[expect(dead_code, reason = "it is for the header")]
pub const HK_FLOOR: hk_terrain_id = 0;
/// The terrain that stops bodies, sight and noise.
pub const HK_WALL: hk_terrain_id = 1;
/// The terrain that stops bodies only.
pub const HK_WATER: hk_terrain_id = 2;
/// The terrain that stops sight only.
pub const HK_COVER: hk_terrain_id = 3;
