// hordekeep's C API. docs/engines.md introduces it.
// This file is written by bindings/c/generate. Do not edit it.
//
// One tile is one unit, x runs right and y runs down. Angles are degrees, from +x toward +y.
// A tick is 1/60 s.
//
// Errors
//   A call that fails changes nothing, even partway through a batch, and hk_last_error says why.
//   No panic leaves the library. Only running out of memory ends the process.
//
// Pointers
//   - You own each hk_config, hk_level and hk_world that you are given, until you pass it to its
//     _free function. They do not depend on each other, so free them in any order. A call that fails
//     to make one sets the pointer to NULL.
//   - What you pass in stays yours, and is not kept after the call. Text is UTF-8, and ends in a zero
//     byte. An array comes with its `count`, and may be NULL if that is 0. No other pointer may be
//     NULL unless its function says so. A result must not overlap another argument.
//   - A function that fills your buffer takes its `capacity`, in items, and sets `count` to the number
//     that there are. If they do not all fit, it writes the first ones and gives
//     HK_STATUS_SHORT_BUFFER. So a capacity of 0 asks for the count.
//   - Any other pointer that you are given is lent. Its function says for how long. Never free it or
//     write through it.
//
// Threads
//   Any number of threads may make calls that take an object as const. A call that takes it otherwise
//   must be the only one on that object.

#ifndef HORDEKEEP_H
#define HORDEKEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In place of a monster or a player: nobody.
#define HK_NOBODY 18446744073709551615ull

// How a call ended.
enum hk_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did what was asked.
  HK_STATUS_OK = 0,
  // A value or a file makes no sense, or is past a limit.
  HK_STATUS_INVALID = 1,
  // The handle's monster or player is gone.
  HK_STATUS_STALE = 2,
  // A file could not be read, or a thread could not be started.
  HK_STATUS_IO = 3,
  // A pointer is null.
  HK_STATUS_NULL_POINTER = 4,
  // The result does not fit the buffer.
  HK_STATUS_SHORT_BUFFER = 5,
  // The library is at fault. A world that it was changing can now only be freed.
  HK_STATUS_PANIC = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum hk_status hk_status;
#else
typedef int32_t hk_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened, and what the event's place is.
enum hk_event_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Its alert began. The place is the target's.
  HK_EVENT_KIND_SPOTTED,
  // Its alert dropped. The place is where it last sensed the target.
  HK_EVENT_KIND_LOST,
  // It made its best guess. The place is the waypoint that it chose.
  HK_EVENT_KIND_GUESS,
  // It came to the end of its journey, which is the place.
  HK_EVENT_KIND_ARRIVED,
  // It attacked the target or, if there is none, the tile. The place is theirs.
  HK_EVENT_KIND_ATTACK,
  // It breathed fire. The place is the target's.
  HK_EVENT_KIND_FIRE,
  // It gave an order up. The place is where it was sent.
  HK_EVENT_KIND_GAVE_UP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum hk_event_kind hk_event_kind;
#else
typedef uint8_t hk_event_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a monster is doing.
enum hk_state
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Walks a route, or stands while it has none.
  HK_STATE_PATROL,
  // Stays put.
  HK_STATE_IDLE,
  // Runs at its target.
  HK_STATE_CHASE,
  // Follows its target's smell.
  HK_STATE_TRACK,
  // Runs to where it last sensed its target.
  HK_STATE_SEARCH,
  // Looks around for a lost target.
  HK_STATE_CONFUSED,
  // Faces a threat.
  HK_STATE_WATCH,
  // Runs from a threat.
  HK_STATE_FLEE,
  // Walks to a noise.
  HK_STATE_INVESTIGATE,
  // Waits for a stun to wear off.
  HK_STATE_STUNNED,
  // Runs the way to a target that it does not sense.
  HK_STATE_SWARM,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum hk_state hk_state;
#else
typedef uint8_t hk_state;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a monster knows where its target is.
enum hk_sense
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has no target, or only remembers where that was.
  HK_SENSE_NOTHING,
  // It sees or touches the target.
  HK_SENSE_SIGHT,
  // It smells the target's trail.
  HK_SENSE_SMELL,
  // One of its faction tells it.
  HK_SENSE_HEARSAY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum hk_sense hk_sense;
#else
typedef uint8_t hk_sense;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a cast met first.
enum hk_hit_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing.
  HK_HIT_KIND_NOTHING,
  // A wall, or the edge of the map.
  HK_HIT_KIND_WALL,
  // A monster's body.
  HK_HIT_KIND_MONSTER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum hk_hit_kind hk_hit_kind;
#else
typedef uint8_t hk_hit_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is simulated besides the level, and how level files are read.
typedef struct hk_config hk_config;

// A map, and the places that monsters patrol between.
typedef struct hk_level hk_level;

// A level, its monsters and its players. The same calls in the same order give the same results on
// any machine, and on any number of threads.
typedef struct hk_world hk_world;

// A terrain's place in its config: the four below, and then yours in order.
typedef uint8_t hk_terrain_id;

// A place in tiles, or a velocity in tiles a second.
typedef struct hk_vec2 {
  // To the right.
  float x;
  // Down.
  float y;
} hk_vec2;

// A place that a level's designer marked: an object, an entity, a letter or a dot of colour.
typedef struct hk_marker {
  // Its name or letter.
  const char *name;
  // Its class, or "".
  const char *class_name;
  // The layer that holds it, or "".
  const char *layer;
  // Its middle.
  struct hk_vec2 position;
} hk_marker;

// What a frame's time paid for.
typedef struct hk_progress {
  // How many ticks ran.
  uint32_t ticks;
  // The part of a tick that is left over, by which to interpolate.
  float fraction;
} hk_progress;

// A kind's place in its config: 0 to 2 for skeleton, imp and archer, and then yours in order.
typedef uint8_t hk_kind_id;

// A monster to spawn.
typedef struct hk_new_monster {
  // Its kind.
  hk_kind_id kind;
  // Its centre. If its body would overlap a wall there, it is moved just clear.
  struct hk_vec2 position;
  // Its facing.
  float facing;
  // A number of the game's own, such as an entity. It is part of the hash.
  uint64_t user_data;
} hk_new_monster;

// Names a monster. Once that is gone, the handle is stale for good. It stays good in a clone or a
// snapshot of its world. The first is 0.
typedef uint64_t hk_monster_id;

// Names a player, as an `hk_monster_id` names a monster.
typedef uint64_t hk_player_id;

// A player and its place.
typedef struct hk_player {
  // Its handle.
  hk_player_id id;
  // Its centre, which may be in a wall.
  struct hk_vec2 position;
} hk_player;

// A monster or a player. The other is nobody, and so are both if there is no target.
typedef struct hk_target {
  // The monster, if it is one.
  hk_monster_id monster;
  // The player, if it is one.
  hk_player_id player;
} hk_target;

// Where a tile is.
typedef struct hk_tile_pos {
  // Its column, from the left.
  int32_t x;
  // Its row, from the top.
  int32_t y;
} hk_tile_pos;

// Something that a monster did. What it does to the game is the game's affair.
typedef struct hk_event {
  // What happened.
  hk_event_kind kind;
  // Who did it.
  hk_monster_id monster;
  // That monster's user data.
  uint64_t user_data;
  // To whom, if to anyone.
  struct hk_target target;
  // The place, as the kind describes it.
  struct hk_vec2 at;
  // The tile that is attacked, or else [-1, -1].
  struct hk_tile_pos tile;
} hk_event;

// Every monster, as arrays in one order, which changes only when monsters come and go.
typedef struct hk_columns {
  // The length of each array.
  size_t count;
  // Their handles.
  const hk_monster_id *ids;
  // The game's own numbers.
  const uint64_t *user_data;
  // Their kinds.
  const hk_kind_id *kinds;
  // Their centres.
  const struct hk_vec2 *positions;
  // Their velocities over the last tick.
  const struct hk_vec2 *velocities;
  // Their facings, from 0 to 360.
  const float *facings;
  // What they are doing.
  const hk_state *states;
} hk_columns;

// One monster's row of the columns.
typedef struct hk_monster {
  // Its handle.
  hk_monster_id id;
  // The game's own number.
  uint64_t user_data;
  // Its centre.
  struct hk_vec2 position;
  // Its velocity over the last tick.
  struct hk_vec2 velocity;
  // Its facing, from 0 to 360.
  float facing;
  // Its kind.
  hk_kind_id kind;
  // What it is doing.
  hk_state state;
} hk_monster;

// One monster, and why it does what it does.
typedef struct hk_monster_info {
  // Its row of the columns.
  struct hk_monster monster;
  // Whom it hunts or fears, if anyone.
  struct hk_target target;
  // The end of its journey, or the point that it chases or watches. With neither, its own position.
  struct hk_vec2 goal;
  // How it knew of its target in the last tick.
  hk_sense sense;
} hk_monster_info;

// A world's age and size.
typedef struct hk_world_info {
  // How many ticks have run.
  uint32_t tick;
  // How many monsters are alive.
  int32_t monsters;
  // How many players there are.
  int32_t players;
  // Tiles in a row of the map.
  int32_t width;
  // Tiles in a column of the map.
  int32_t height;
} hk_world_info;

// The wall time of the last tick and of its phases, and the work that it did.
typedef struct hk_tick_profile {
  // The whole tick.
  double total_ms;
  // Sorting the monsters by place.
  double index_ms;
  // Seeing.
  double sight_ms;
  // Dropping crumbs, and smelling them.
  double smell_ms;
  // The rules.
  double decide_ms;
  // The pushes between bodies.
  double separate_ms;
  // Moving.
  double steer_ms;
  // Routes, and the swarm field.
  double plan_ms;
  // Rays cast to see.
  uint64_t sight_rays;
  // Pairs of bodies that were near enough to push.
  uint64_t separation_pairs;
  // Monsters that the rules were run for.
  uint64_t decisions;
  // Routes searched for.
  uint64_t path_searches;
  // Tiles that the swarm field settled.
  uint64_t field_tiles;
} hk_tick_profile;

// Where a cast ended.
typedef struct hk_hit {
  // What it met.
  hk_hit_kind kind;
  // Where it first touched that, or else the end of the segment.
  struct hk_vec2 at;
  // The wall, if it met one.
  struct hk_tile_pos tile;
  // The monster, or nobody.
  hk_monster_id monster;
} hk_hit;

// A straight line between two places.
typedef struct hk_segment {
  // One end.
  struct hk_vec2 from;
  // The other.
  struct hk_vec2 to;
} hk_segment;

// The terrain that stops nothing.
#define HK_FLOOR 0

// The terrain that stops bodies, sight and noise.
#define HK_WALL 1

// The terrain that stops bodies only.
#define HK_WATER 2

// The terrain that stops sight only.
#define HK_COVER 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why the last call that failed on this thread did so, or "" if none has. The text is lent until
// another fails on this thread, or the thread ends.
const char *hk_last_error(void);

// Makes a config with the kinds "skeleton", "imp" and "archer", and the seed 1.
hk_status hk_config_new(struct hk_config **result);

// Frees a config, unless it is NULL.
void hk_config_free(struct hk_config *config);

// Sets the number that decides every random choice.
hk_status hk_config_set_seed(struct hk_config *config, uint64_t seed);

// Adds a kind, as a copy of the one that is called `like`.
hk_status hk_config_add_kind(struct hk_config *config, const char *name, const char *like);

// Adds a terrain, which is plain floor until its keys are set.
hk_status hk_config_add_terrain(struct hk_config *config, const char *name);

// Sets a number, such as "kind.zombie.run_speed", "terrain.mud.speed" or "trail_life".
//
// Keys are named as in a scenario file, and docs/behaviour.md lists those of kinds and terrains. A
// value's type and range are checked at once, and how it fits with others when a world takes it.
hk_status hk_config_set_number(struct hk_config *config, const char *key, float number);

// Sets a flag, such as "kind.zombie.roams".
hk_status hk_config_set_flag(struct hk_config *config, const char *key, bool flag);

// Sets a word, such as "kind.zombie.faction" or "terrain.gate.like".
//
// "map.walls", "map.water", "map.cover" and "terrain.NAME.tiles" say which parts of a level file are
// each, as docs/levels.md describes, with commas between names. "map.level" picks an LDtk level.
hk_status hk_config_set_word(struct hk_config *config, const char *key, const char *word);

// Sets a list of words, such as "kind.zombie.hunts". "map.spawns" lists the names in a level file
// that are markers, and never wall.
hk_status hk_config_set_words(struct hk_config *config,
                              const char *key,
                              const char *const *words,
                              size_t count);

// Sets a table with a number for each word, such as "kind.zombie.breaks".
hk_status hk_config_set_table(struct hk_config *config,
                              const char *key,
                              const char *const *words,
                              const float *numbers,
                              size_t count);

// Reads a number, such as "kind.imp.radius".
hk_status hk_config_get_number(const struct hk_config *config, const char *key, float *result);

// Makes a level from `width` x `height` tiles, row by row from the top. `config` may be NULL if none
// is a terrain that you added.
hk_status hk_level_from_grid(const hk_terrain_id *tiles,
                             size_t count,
                             size_t width,
                             size_t height,
                             const struct hk_config *config,
                             struct hk_level **result);

// Reads a level from a file's content: text, Moving AI, Tiled, LDtk, PNG or PGM. It opens no file,
// so a Tiled map must embed its tilesets. `config` says how to read it, and may be NULL.
hk_status hk_level_from_bytes(const uint8_t *bytes,
                              size_t count,
                              const struct hk_config *config,
                              struct hk_level **result);

// Reads a level file, and the files that it links to. `config` says how to read it, and may be NULL.
hk_status hk_level_load(const char *path, const struct hk_config *config, struct hk_level **result);

// Generates a connected dungeon of about this many floor tiles, on threads that end with the call.
hk_status hk_level_dungeon(uint64_t seed, size_t floor_tiles, struct hk_level **result);

// Frees a level, unless it is NULL.
void hk_level_free(struct hk_level *level);

// Makes these the only places that monsters patrol between.
hk_status hk_level_set_waypoints(struct hk_level *level, const struct hk_vec2 *places, size_t count);

// Lists the markers, in the order of the file. Their texts are lent until the level is freed.
hk_status hk_level_markers(const struct hk_level *level,
                           struct hk_marker *buffer,
                           size_t capacity,
                           size_t *count);

// What was ambiguous in the file and how it was read, a line each, or "". The text is lent until the
// level is freed.
hk_status hk_level_warnings(const struct hk_level *level, const char **result);

// Makes an empty world from copies of a level and a config. With a NULL `config` it has the defaults.
//
// With `threads` 1, it works on the thread that calls. Otherwise it starts that many of its own, up
// to 1,024, or one for each core if that is 0.
hk_status hk_world_new(const struct hk_level *level,
                       const struct hk_config *config,
                       uint32_t threads,
                       struct hk_world **result);

// Makes the world that `hk_save` saved, in this release or an earlier one. `threads` is as for
// `hk_world_new`.
hk_status hk_world_from_snapshot(const uint8_t *bytes,
                                 size_t count,
                                 uint32_t threads,
                                 struct hk_world **result);

// Makes a copy of a world, which shares its threads.
hk_status hk_world_clone(const struct hk_world *world, struct hk_world **result);

// Frees a world, unless it is NULL. Its threads have then ended, unless a clone has them.
void hk_world_free(struct hk_world *world);

// Makes a copy of a world's config, for you to free.
hk_status hk_copy_config(const struct hk_world *world, struct hk_config **result);

// Replaces the world's kind of this name by the config's, for the living too: an upgrade, or a patch.
hk_status hk_replace_kind(struct hk_world *world, const struct hk_config *config, const char *name);

// Sorts the monsters and claims memory, which the next tick would otherwise do. It changes no result.
hk_status hk_prepare(struct hk_world *world);

// Runs one tick.
hk_status hk_step(struct hk_world *world);

// Runs as many ticks as a frame's time pays for, and keeps the rest for the next frame. Of a frame
// longer than a quarter of a second, the excess is dropped.
hk_status hk_advance(struct hk_world *world, double seconds, struct hk_progress *result);

// Writes a snapshot: the whole world but its threads and events. Asking for the size costs as much
// as saving, so keep a roomy buffer.
hk_status hk_save(const struct hk_world *world, uint8_t *buffer, size_t capacity, size_t *count);

// Makes this the world that `hk_save` saved: a rollback, or a quick load. Drop the handles of whoever
// was spawned since, as they will be given out again.
hk_status hk_restore(struct hk_world *world, const uint8_t *bytes, size_t count);

// A fingerprint of the state, which shows whether two peers are in step.
hk_status hk_hash(const struct hk_world *world, uint64_t *result);

// Finds the kind with this name.
hk_status hk_find_kind(const struct hk_world *world, const char *name, hk_kind_id *result);

// Adds monsters, and writes their handles to `ids`, which has room for `count` or is NULL. If one is
// in a wall or does not fit, none is added.
hk_status hk_spawn(struct hk_world *world,
                   const struct hk_new_monster *monsters,
                   size_t count,
                   hk_monster_id *ids);

// Removes monsters. One may be listed twice, as when two blasts catch it.
hk_status hk_despawn(struct hk_world *world, const hk_monster_id *monsters, size_t count);

// Adds a player. Monsters never push one.
hk_status hk_add_player(struct hk_world *world, struct hk_vec2 position, hk_player_id *result);

// Puts players in their places, however far away. `hk_slide` finds a place that respects the walls.
hk_status hk_move_players(struct hk_world *world, const struct hk_player *players, size_t count);

// Removes a player, and its trail.
hk_status hk_remove_player(struct hk_world *world, hk_player_id player);

// Lists the players, in no particular order.
hk_status hk_players(const struct hk_world *world, struct hk_player *buffer, size_t capacity, size_t *count);

// Commands a group to run to a place, and to ignore all on the way. Each gets a place of its own, and
// raises `Arrived` or `GaveUp`. A command holds until it is done or replaced.
hk_status hk_command_move(struct hk_world *world,
                          const hk_monster_id *monsters,
                          size_t count,
                          struct hk_vec2 to);

// As `hk_command_move`, but they fight what they sense on the way, and then go on.
hk_status hk_command_attack_move(struct hk_world *world,
                                 const hk_monster_id *monsters,
                                 size_t count,
                                 struct hk_vec2 to);

// Commands a group to go for a target, seen or not, until it is gone.
hk_status hk_command_attack(struct hk_world *world,
                            const hk_monster_id *monsters,
                            size_t count,
                            struct hk_target target);

// Commands a group to stay, and to attack what is in reach.
hk_status hk_command_hold(struct hk_world *world, const hk_monster_id *monsters, size_t count);

// Gives a group back to its kinds' own behaviour.
hk_status hk_command_release(struct hk_world *world, const hk_monster_id *monsters, size_t count);

// Sends one monster walking to a place. Unlike a command, this ends if it notices a target.
hk_status hk_order(struct hk_world *world, hk_monster_id monster, struct hk_vec2 to);

// Has one monster patrol these stops in order, while it is calm. With none, it does as its kind does.
hk_status hk_set_round(struct hk_world *world,
                       hk_monster_id monster,
                       const struct hk_vec2 *stops,
                       size_t count);

// Makes monsters alert to whoever hit them. Their own senses take over from then on.
hk_status hk_alert(struct hk_world *world,
                   const hk_monster_id *monsters,
                   size_t count,
                   struct hk_target target);

// Stops monsters from sensing and acting for a time, or for what is left of a longer stun.
hk_status hk_stun(struct hk_world *world, const hk_monster_id *monsters, size_t count, float seconds);

// Multiplies monsters' speeds until the next such call: 0.5 slows, 0 roots, and 1 puts them back.
hk_status hk_set_speed_scale(struct hk_world *world,
                             const hk_monster_id *monsters,
                             size_t count,
                             float scale);

// Makes monsters of another kind. They keep their handles and user data.
hk_status hk_set_kind(struct hk_world *world, const hk_monster_id *monsters, size_t count, hk_kind_id kind);

// Knocks each monster back by its velocity, which fades in 0.4 s: 10 carries it about 2 tiles.
hk_status hk_push(struct hk_world *world,
                  const hk_monster_id *monsters,
                  const struct hk_vec2 *velocities,
                  size_t count);

// Puts each monster in its place, at rest.
hk_status hk_teleport(struct hk_world *world,
                      const hk_monster_id *monsters,
                      const struct hk_vec2 *places,
                      size_t count);

// Turns each monster at once.
hk_status hk_face(struct hk_world *world, const hk_monster_id *monsters, const float *facings, size_t count);

// Keeps a number of the game's own with each monster.
hk_status hk_set_user_data(struct hk_world *world,
                           const hk_monster_id *monsters,
                           const uint64_t *data,
                           size_t count);

// Makes a noise. A calm monster hears it if the walk to it is within both `loudness` and its kind's
// "hearing", in tiles.
hk_status hk_make_noise(struct hk_world *world, struct hk_vec2 at, float loudness);

// Changes a tile. Sight, collision and routes follow at once, and a monster in the way is moved clear.
hk_status hk_set_terrain(struct hk_world *world, int32_t x, int32_t y, hk_terrain_id terrain);

// What happened in the last `hk_step` or `hk_advance`. The array is lent until the next of those,
// `hk_restore` or `hk_world_free`, so you may change the world as you go through it.
hk_status hk_events(const struct hk_world *world, const struct hk_event **result, size_t *count);

// All the monsters. The arrays are lent until the next call that takes this world other than as
// const, and may be that call's input. The first reading after a change fills them, so change first
// and read last.
hk_status hk_monsters(const struct hk_world *world, struct hk_columns *result);

// Lists the monsters' centres this fraction of the way through the last tick, in the columns' order.
hk_status hk_interpolate(const struct hk_world *world,
                         float fraction,
                         struct hk_vec2 *buffer,
                         size_t capacity,
                         size_t *count);

// Reads one monster. For many, the columns are far quicker.
hk_status hk_get_monster(const struct hk_world *world, hk_monster_id monster, struct hk_monster_info *result);

// Reads a world's age and size.
hk_status hk_get_info(const struct hk_world *world, struct hk_world_info *result);

// Reads what the last tick cost.
hk_status hk_profile(const struct hk_world *world, struct hk_tick_profile *result);

// Lists the monsters whose centres are in a circle, regardless of walls. The order depends only on
// the world's state.
hk_status hk_monsters_in_circle(const struct hk_world *world,
                                struct hk_vec2 centre,
                                float radius,
                                struct hk_monster *buffer,
                                size_t capacity,
                                size_t *count);

// As `hk_monsters_in_circle`, for the rectangle from `min` to `max`: what a camera shows.
hk_status hk_monsters_in_rect(const struct hk_world *world,
                              struct hk_vec2 min,
                              struct hk_vec2 max,
                              struct hk_monster *buffer,
                              size_t capacity,
                              size_t *count);

// Finds the first wall or body on a segment: a hitscan shot. It passes through players, water and
// cover, and through the `ignored` monsters, such as the one that shoots.
hk_status hk_cast(const struct hk_world *world,
                  struct hk_vec2 from,
                  struct hk_vec2 to,
                  const hk_monster_id *ignored,
                  size_t count,
                  struct hk_hit *result);

// Finds where a disc ends if it takes this step, sliding along walls and water: for a player.
hk_status hk_slide(const struct hk_world *world,
                   struct hk_vec2 from,
                   struct hk_vec2 step,
                   float radius,
                   struct hk_vec2 *result);

// Finds whether each ray touches no wall or cover, which is the monsters' own line of sight. `clear`
// has room for `count`.
hk_status hk_rays_are_clear(const struct hk_world *world,
                            const struct hk_segment *rays,
                            size_t count,
                            bool *clear);

// Lists the points of a short route, with both its ends. If there is no way, there are none.
hk_status hk_route(const struct hk_world *world,
                   struct hk_vec2 from,
                   struct hk_vec2 to,
                   struct hk_vec2 *buffer,
                   size_t capacity,
                   size_t *count);

// Finds whether a monster of this kind can be spawned at a place.
hk_status hk_fits(const struct hk_world *world, hk_kind_id kind, struct hk_vec2 at, bool *result);

// Finds the floor tile that is nearest to a tile.
hk_status hk_nearest_floor(const struct hk_world *world, int32_t x, int32_t y, struct hk_tile_pos *result);

// Finds the terrain with this name.
hk_status hk_find_terrain(const struct hk_world *world, const char *name, hk_terrain_id *result);

// Reads a tile's terrain. Everything off the map is wall.
hk_status hk_get_terrain(const struct hk_world *world, int32_t x, int32_t y, hk_terrain_id *result);

// Lists every tile's terrain, row by row from the top.
hk_status hk_grid(const struct hk_world *world, hk_terrain_id *buffer, size_t capacity, size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HORDEKEEP_H */
