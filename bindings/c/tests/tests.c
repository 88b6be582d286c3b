// Uses the library as a game in C does, rightly and wrongly. .ci/bindings runs this under valgrind,
// so each test frees what it makes.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hordekeep.h"

#define V(x, y) ((hk_vec2){(float)(x), (float)(y)})
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define EXPECT(condition) expect(condition, __LINE__, #condition)
#define OK(call) EXPECT((call) == HK_STATUS_OK)
// The call gives this status, and a message that has this text in it.
#define FAILS(call, status, text) EXPECT((call) == HK_STATUS_##status && strstr(hk_last_error(), text))

enum { SKELETON, IMP };

static const char HALL[] = "####################\n"
                           "#..................#\n"
                           "#..................#\n"
                           "#........#.........#\n"
                           "#..................#\n"
                           "####################";

static int faults;

static void expect(bool holds, int line, const char *condition) {
  if (holds) return;
  fprintf(stderr, "%s:%d: %s\n  the last error: %s\n", __FILE__, line, condition, hk_last_error());
  faults++;
}

static bool is_near(hk_vec2 a, hk_vec2 b, float margin) { return hypotf(a.x - b.x, a.y - b.y) <= margin; }

static hk_config *new_config(void) {
  hk_config *config;
  OK(hk_config_new(&config));
  return config;
}

static hk_level *read_level(const char *text, const hk_config *config) {
  hk_level *level;
  OK(hk_level_from_bytes((const uint8_t *)text, strlen(text), config, &level));
  return level;
}

// Frees the level and the config, of which the world must have copies.
static hk_world *new_world(hk_level *level, hk_config *config) {
  hk_world *world;
  OK(hk_world_new(level, config, 1, &world));
  hk_level_free(level);
  hk_config_free(config);
  return world;
}

// Its skeletons stand still while they are calm.
static hk_world *hall(void) {
  hk_config *config = new_config();
  OK(hk_config_set_flag(config, "kind.skeleton.roams", false));
  OK(hk_config_set_number(config, "kind.skeleton.hearing", 20));
  return new_world(read_level(HALL, NULL), config);
}

static hk_monster_id spawn(hk_world *world, hk_kind_id kind, hk_vec2 at) {
  hk_monster_id id = HK_NOBODY;
  OK(hk_spawn(world, &(hk_new_monster){kind, at, 0, 7}, 1, &id));
  return id;
}

static hk_player_id add_player(hk_world *world, hk_vec2 at) {
  hk_player_id id = HK_NOBODY;
  OK(hk_add_player(world, at, &id));
  return id;
}

static hk_monster_info info(const hk_world *world, hk_monster_id id) {
  hk_monster_info result = {0};
  OK(hk_get_monster(world, id, &result));
  return result;
}

static uint64_t hash(const hk_world *world) {
  uint64_t result = 0;
  OK(hk_hash(world, &result));
  return result;
}

static void run(hk_world *world, int ticks) {
  while (ticks--) OK(hk_step(world));
}

// Steps until an event of this kind comes, which it must within ten seconds.
static hk_event await(hk_world *world, hk_event_kind kind) {
  for (int tick = 0; tick < 600; tick++) {
    const hk_event *events;
    size_t count;
    OK(hk_step(world));
    OK(hk_events(world, &events, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == kind) return events[i];
    }
  }
  EXPECT(!"the event came");
  return (hk_event){0};
}

static void keys_are_checked_as_they_are_set(void) {
  hk_config *config = new_config();
  const char *twice[] = {"mud", "mud"};
  float number, costs[] = {1, NAN};
  OK(hk_config_add_kind(config, "mr. imp", "imp"));
  OK(hk_config_set_number(config, "kind.mr. imp.sight", 3));
  FAILS(hk_config_set_number(config, "kind.mr. imp.sight", NAN), INVALID, "imp.sight: NaN: must be a number from 0 to 64");
  EXPECT(hk_config_get_number(config, "kind.mr. imp.sight", &number) == HK_STATUS_OK && number == 3);
  EXPECT(hk_config_get_number(config, "kind.mr. imp.radius", &number) == HK_STATUS_OK && number == 0.25f);
  OK(hk_config_set_number(config, "trail_life", 8));
  FAILS(hk_config_set_number(config, "trail_life", -1), INVALID, "from 0 to 60");
  EXPECT(hk_config_get_number(config, "trail_life", &number) == HK_STATUS_OK && number == 8);

  FAILS(hk_config_add_kind(config, "imp", "imp"), INVALID, "there is a kind");
  FAILS(hk_config_add_kind(config, "orc", "troll"), INVALID, "\"archer\"");
  FAILS(hk_config_add_kind(config, "\xff", "imp"), INVALID, "not UTF-8");
  FAILS(hk_config_add_terrain(config, "wall"), INVALID, "there is a terrain");
  FAILS(hk_config_set_number(config, "kind.imp.sihgt", 1), INVALID, "\"sight\"");
  FAILS(hk_config_set_number(config, "sight", 1), INVALID, "kind.NAME.KEY");
  FAILS(hk_config_set_number(config, "kind.imp.roams", 1), INVALID, "must be a flag");
  FAILS(hk_config_set_number(config, "kind.imp.layer", 0.5f), INVALID, "whole number");
  FAILS(hk_config_set_word(config, "kind.imp.guess", "best"), INVALID, "\"nearest\"");
  FAILS(hk_config_set_table(config, "kind.imp.breaks", twice, costs, 2), INVALID, "twice");
  FAILS(hk_config_set_table(config, "kind.imp.breaks", twice, costs + 1, 1), INVALID, "NaN");
  FAILS(hk_config_get_number(config, "kind.imp.roams", &number), INVALID, "not a number");

  // Keys that depend on each other may be set in any order, and the world checks them.
  hk_level *level = read_level(HALL, NULL);
  hk_world *world = (hk_world *)config;
  OK(hk_config_set_flag(config, "kind.skeleton.returns", true));
  FAILS(hk_world_new(level, config, 1, &world), INVALID, "set roams to false");
  EXPECT(world == NULL);
  OK(hk_config_set_flag(config, "kind.skeleton.roams", false));
  hk_world_free(new_world(level, config));
}

static void the_seed_and_the_waypoints_decide_a_patrol(void) {
  hk_vec2 ends[2];
  for (uint64_t seed = 0; seed < 2; seed++) {
    hk_config *config = new_config();
    hk_level *level;
    OK(hk_config_set_seed(config, seed));
    OK(hk_level_dungeon(1, 3000, &level));
    hk_world *world = new_world(level, config);
    hk_tile_pos tile;
    OK(hk_nearest_floor(world, 0, 0, &tile));
    hk_monster_id id = spawn(world, SKELETON, V(tile.x + 0.5, tile.y + 0.5));
    run(world, 300);
    ends[seed] = info(world, id).monster.position;
    hk_world_free(world);
  }
  EXPECT(!is_near(ends[0], ends[1], 0));

  hk_level *level = read_level(HALL, NULL);
  OK(hk_level_set_waypoints(level, &V(6.25, 1.5), 1));
  FAILS(hk_level_set_waypoints(level, &V(0.5, 0.5), 1), INVALID, "in a wall");
  hk_world *world = new_world(level, NULL);
  spawn(world, SKELETON, V(1.5, 1.5));
  EXPECT(is_near(await(world, HK_EVENT_KIND_ARRIVED).at, V(6.25, 1.5), 0));
  hk_world_free(world);
}

static void a_grid_keeps_its_terrains(void) {
  enum { MUD = HK_COVER + 1, GATE };
  hk_terrain_id tiles[] = {HK_FLOOR, HK_WALL, HK_WATER, HK_COVER, GATE, MUD}, read[6], terrain;
  hk_config *config = new_config();
  hk_level *level;
  size_t count;
  bool fits;
  OK(hk_config_add_terrain(config, "mud"));
  FAILS(hk_level_from_grid(tiles, 6, 3, 2, config, &level), INVALID, "the tile [1, 1] is 5");
  OK(hk_config_add_terrain(config, "gate"));
  OK(hk_config_set_word(config, "terrain.gate.like", "wall"));
  OK(hk_config_set_words(config, "kind.imp.crosses", (const char *[]){"gate"}, 1));
  FAILS(hk_level_from_grid(tiles, 6, 3, 3, config, &level), INVALID, "3 x 3");
  FAILS(hk_level_from_grid(NULL, 0, 0, 0, config, &level), INVALID, "0");
  OK(hk_level_from_grid(tiles, 6, 3, 2, config, &level));

  hk_world *world = new_world(level, config);
  OK(hk_grid(world, read, 6, &count));
  EXPECT(count == 6 && memcmp(read, tiles, 6) == 0);
  EXPECT(hk_find_terrain(world, "gate", &terrain) == HK_STATUS_OK && terrain == GATE);
  EXPECT(hk_fits(world, IMP, V(1.5, 1.5), &fits) == HK_STATUS_OK && fits);
  EXPECT(hk_fits(world, SKELETON, V(1.5, 1.5), &fits) == HK_STATUS_OK && !fits);
  OK(hk_set_terrain(world, 2, 0, MUD));
  EXPECT(hk_get_terrain(world, 2, 0, &terrain) == HK_STATUS_OK && terrain == MUD);
  FAILS(hk_set_terrain(world, 2, 0, 6), INVALID, "no terrain 6");
  FAILS(hk_set_terrain(world, 3, 0, MUD), INVALID, "off the map");
  FAILS(hk_find_terrain(world, "lava", &terrain), INVALID, "\"mud\"");
  hk_world_free(world);
}

static void a_level_file_is_read_by_the_configs_keys(void) {
  hk_config *config = new_config();
  OK(hk_config_set_word(config, "map.water", "w"));
  OK(hk_config_add_terrain(config, "mud"));
  OK(hk_config_add_terrain(config, "gate"));
  OK(hk_config_set_word(config, "terrain.gate.tiles", "+"));
  OK(hk_config_set_word(config, "terrain.gate.like", "wall"));
  hk_level *level = read_level("#.wz+", config), *missing;
  hk_marker marker;
  const char *warnings;
  size_t count;
  OK(hk_level_markers(level, &marker, 1, &count));
  EXPECT(count == 1 && !strcmp(marker.name, "z") && !*marker.class_name && is_near(marker.position, V(3.5, 0.5), 0));
  EXPECT(hk_level_warnings(level, &warnings) == HK_STATUS_OK && !*warnings);
  FAILS(hk_level_load("no such level.tmx", config, &missing), IO, "no such level.tmx");
  FAILS(hk_level_from_bytes((const uint8_t *)"###", 3, NULL, &missing), INVALID, "no floor");

  hk_world *world = new_world(level, config);
  hk_terrain_id terrain;
  EXPECT(hk_get_terrain(world, 2, 0, &terrain) == HK_STATUS_OK && terrain == HK_WATER);
  EXPECT(hk_get_terrain(world, 4, 0, &terrain) == HK_STATUS_OK && terrain == HK_COVER + 2);
  hk_world_free(world);
}

static void the_columns_the_queries_and_one_monster_agree(void) {
  hk_world *world = hall();
  hk_new_monster born[] = {{SKELETON, V(2.5, 1.5), 0, 11}, {IMP, V(17.5, 4.5), 90, 22}};
  hk_monster_id ids[2];
  OK(hk_spawn(world, born, 2, ids));
  OK(hk_prepare(world));
  hk_player_id player = add_player(world, V(8.5, 1.5));
  run(world, 20);

  hk_columns all;
  hk_monster found[2];
  hk_vec2 before[2];
  size_t count;
  OK(hk_monsters(world, &all));
  EXPECT(all.count == 2 && all.ids[0] == ids[0] && all.ids[1] == ids[1] && all.user_data[1] == 22);
  EXPECT(all.kinds[1] == IMP && all.states[0] == HK_STATE_CHASE && all.states[1] == HK_STATE_IDLE);
  EXPECT(all.velocities[0].x > 3 && all.positions[0].x > 3 && all.facings[1] == 90);
  OK(hk_interpolate(world, 0, before, 2, &count));
  hk_vec2 at = all.positions[0], velocity = all.velocities[0];
  EXPECT(is_near(before[0], V(at.x - velocity.x / 60, at.y - velocity.y / 60), 0.001f));

  OK(hk_monsters_in_circle(world, V(17, 4), 1, found, 2, &count));
  EXPECT(count == 1 && found->id == ids[1] && found->user_data == 22 && found->kind == IMP);
  EXPECT(found->facing == all.facings[1] && found->state == HK_STATE_IDLE);
  OK(hk_monsters_in_rect(world, V(0, 0), V(9, 2), found, 2, &count));
  EXPECT(count == 1 && is_near(found->position, at, 0) && is_near(found->velocity, velocity, 0));

  hk_monster_info chaser = info(world, ids[0]);
  EXPECT(chaser.target.player == player && chaser.target.monster == HK_NOBODY && chaser.sense == HK_SENSE_SIGHT);
  EXPECT(is_near(chaser.goal, V(8.5, 1.5), 0) && is_near(chaser.monster.position, at, 0));

  // The column of ids may be the input of the call that ends its loan.
  hk_world_info size;
  OK(hk_despawn(world, all.ids, all.count));
  OK(hk_get_info(world, &size));
  EXPECT(size.tick == 20 && size.monsters == 0 && size.players == 1 && size.width == 20 && size.height == 6);
  hk_world_free(world);
}

static void events_outlast_the_games_reaction(void) {
  hk_world *world = hall();
  hk_monster_id ids[] = {spawn(world, SKELETON, V(2.5, 1.5)), spawn(world, SKELETON, V(2.5, 2.5))};
  hk_player player = {add_player(world, V(18, 4)), V(6.5, 2)}, listed;
  hk_progress progress;
  const hk_event *events;
  size_t count;
  OK(hk_move_players(world, &player, 1));
  EXPECT(hk_players(world, &listed, 1, &count) == HK_STATUS_OK && is_near(listed.position, V(6.5, 2), 0));
  OK(hk_advance(world, 2.5 / 60, &progress));
  EXPECT(progress.ticks == 2 && fabsf(progress.fraction - 0.5f) < 0.001f);

  OK(hk_events(world, &events, &count));
  EXPECT(count == 2);
  for (size_t i = 0; i < count; i++) {
    hk_monster_id twice[] = {events[i].monster, events[i].monster};
    OK(hk_despawn(world, twice, 2));
    spawn(world, IMP, V(15, 2));
    EXPECT(events[i].kind == HK_EVENT_KIND_SPOTTED && events[i].monster == ids[i] && events[i].user_data == 7);
    EXPECT(events[i].target.player == player.id && is_near(events[i].at, V(6.5, 2), 0) && events[i].tile.x == -1);
  }

  hk_tick_profile cost;
  OK(hk_profile(world, &cost));
  double phases = cost.index_ms + cost.sight_ms + cost.smell_ms + cost.decide_ms + cost.separate_ms + cost.steer_ms + cost.plan_ms;
  EXPECT(0 < phases && phases <= cost.total_ms && cost.sight_rays >= 2);
  hk_world_free(world);
}

static void shots_steps_and_routes_meet_the_walls(void) {
  hk_world *world = hall();
  hk_monster_id id = spawn(world, IMP, V(5.5, 3.5));
  hk_hit hit;
  OK(hk_cast(world, V(1.5, 3.5), V(15, 3.5), NULL, 0, &hit));
  EXPECT(hit.kind == HK_HIT_KIND_MONSTER && hit.monster == id && is_near(hit.at, V(5.25, 3.5), 0.001f));
  OK(hk_cast(world, V(1.5, 3.5), V(15, 3.5), &id, 1, &hit));
  EXPECT(hit.kind == HK_HIT_KIND_WALL && hit.monster == HK_NOBODY && hit.tile.x == 9 && hit.tile.y == 3);
  OK(hk_cast(world, V(1.5, 1.5), V(15, 1.5), NULL, 0, &hit));
  EXPECT(hit.kind == HK_HIT_KIND_NOTHING && is_near(hit.at, V(15, 1.5), 0));

  hk_segment rays[] = {{V(8, 3.5), V(11, 3.5)}, {V(8, 1.5), V(11, 1.5)}};
  bool clear[2];
  hk_vec2 end, route[8];
  size_t count;
  EXPECT(hk_rays_are_clear(world, rays, 2, clear) == HK_STATUS_OK && !clear[0] && clear[1]);
  EXPECT(hk_slide(world, V(2, 2), V(2, -2), 0.25f, &end) == HK_STATUS_OK && is_near(end, V(4, 1.25), 0.001f));
  OK(hk_route(world, V(7.5, 3.5), V(11.5, 3.5), route, 8, &count));
  EXPECT(count > 2 && is_near(route[0], V(7.5, 3.5), 0) && is_near(route[count - 1], V(11.5, 3.5), 0));
  for (int y = 1; y < 5; y++) OK(hk_set_terrain(world, 9, y, HK_WATER));
  EXPECT(hk_route(world, V(7.5, 3.5), V(11.5, 3.5), route, 8, &count) == HK_STATUS_OK && count == 0);
  hk_world_free(world);
}

static void each_command_is_obeyed(void) {
  hk_world *world = hall();
  hk_monster_id id = spawn(world, SKELETON, V(1.5, 1.5));
  hk_player_id player = add_player(world, V(7.5, 2.5));

  // It runs past the player, and then holds its place in sight of them.
  OK(hk_command_move(world, &id, 1, V(14.5, 1.5)));
  await(world, HK_EVENT_KIND_ARRIVED);
  run(world, 60);
  OK(hk_command_hold(world, &id, 1));
  OK(hk_face(world, &id, &(float){180}, 1));
  run(world, 60);
  EXPECT(is_near(info(world, id).monster.position, V(14.5, 1.5), 0.5f));
  OK(hk_command_release(world, &id, 1));
  EXPECT(await(world, HK_EVENT_KIND_ATTACK).target.player == player);

  OK(hk_teleport(world, &id, &V(1.5, 1.5), 1));
  OK(hk_command_attack_move(world, &id, 1, V(14.5, 1.5)));
  EXPECT(await(world, HK_EVENT_KIND_ATTACK).target.player == player);
  OK(hk_remove_player(world, player));
  EXPECT(is_near(await(world, HK_EVENT_KIND_ARRIVED).at, V(14.5, 1.5), 1));

  hk_monster_id victim = spawn(world, SKELETON, V(2.5, 4.5));
  OK(hk_command_attack(world, &id, 1, (hk_target){victim, HK_NOBODY}));
  EXPECT(await(world, HK_EVENT_KIND_ATTACK).target.monster == victim);
  hk_world_free(world);
}

static void each_edit_shows_in_the_monster(void) {
  hk_world *world = hall();
  hk_monster_id id = spawn(world, SKELETON, V(2.5, 1.5));
  OK(hk_push(world, &id, &V(10, 0), 1));
  OK(hk_stun(world, &id, 1, 0.6f));
  run(world, 30);
  hk_monster pushed = info(world, id).monster;
  EXPECT(pushed.state == HK_STATE_STUNNED && is_near(pushed.position, V(4.5, 1.5), 0.2f));

  OK(hk_teleport(world, &id, &V(12, 2), 1));
  OK(hk_face(world, &id, &(float){90}, 1));
  OK(hk_set_user_data(world, &id, &(uint64_t){UINT64_MAX}, 1));
  hk_monster moved = info(world, id).monster;
  EXPECT(is_near(moved.position, V(12, 2), 0) && moved.facing == 90 && moved.user_data == UINT64_MAX);

  run(world, 10);
  OK(hk_set_speed_scale(world, &id, 1, 0));
  OK(hk_make_noise(world, V(16, 2), 10));
  run(world, 30);
  EXPECT(info(world, id).monster.state == HK_STATE_INVESTIGATE && is_near(info(world, id).monster.position, V(12, 2), 0));
  OK(hk_set_speed_scale(world, &id, 1, 1));
  OK(hk_order(world, id, V(12.5, 4.5)));
  EXPECT(is_near(await(world, HK_EVENT_KIND_ARRIVED).at, V(12.5, 4.5), 0));
  OK(hk_set_round(world, id, (hk_vec2[]){V(15.5, 1.5), V(11.5, 1.5)}, 2));
  EXPECT(is_near(await(world, HK_EVENT_KIND_ARRIVED).at, V(15.5, 1.5), 0));

  hk_player_id player = add_player(world, V(1.5, 4.5));
  OK(hk_alert(world, &id, 1, (hk_target){HK_NOBODY, player}));
  EXPECT(info(world, id).target.player == player);
  OK(hk_set_kind(world, &id, 1, IMP));
  EXPECT(info(world, id).monster.kind == IMP);
  hk_world_free(world);
}

static void a_replaced_kind_changes_the_living(void) {
  hk_world *world = hall();
  hk_monster_id id = spawn(world, SKELETON, V(1.5, 1.5));
  hk_config *config;
  add_player(world, V(10, 1.5));
  OK(hk_copy_config(world, &config));
  OK(hk_config_set_number(config, "kind.skeleton.run_speed", 7));
  OK(hk_config_add_kind(config, "orc", "imp"));
  OK(hk_replace_kind(world, config, "skeleton"));
  FAILS(hk_replace_kind(world, config, "orc"), INVALID, "no kind \"orc\"");
  hk_config_free(config);
  run(world, 40);
  EXPECT(fabsf(info(world, id).monster.velocity.x - 7) < 0.01f);
  hk_world_free(world);
}

static void copies_of_a_world_play_alike_on_any_threads(void) {
  hk_world *world = hall(), *loaded, *clone;
  spawn(world, SKELETON, V(2.5, 1.5));
  add_player(world, V(8.5, 1.5));
  size_t size;
  FAILS(hk_save(world, NULL, 0, &size), SHORT_BUFFER, "holds 0");
  uint8_t *bytes = malloc(size);
  OK(hk_save(world, bytes, size, &size));
  OK(hk_world_from_snapshot(bytes, size, 3, &loaded));
  OK(hk_world_clone(loaded, &clone));
  uint64_t start = hash(world);
  run(world, 30);
  run(loaded, 30);
  EXPECT(hash(world) != start && hash(loaded) == hash(world));
  hk_world_free(loaded);
  run(clone, 30);
  EXPECT(hash(clone) == hash(world));

  FAILS(hk_restore(world, bytes, size - 1), INVALID, "snapshot");
  FAILS(hk_world_from_snapshot(bytes, size - 1, 2, &loaded), INVALID, "snapshot");
  FAILS(hk_world_from_snapshot(bytes, size, (uint32_t)-1, &loaded), INVALID, "1024");
  OK(hk_restore(world, bytes, size));
  EXPECT(hash(world) == start);
  free(bytes);
  hk_world_free(clone);
  hk_world_free(world);
}

// In each batch the first item is good, and must be left alone too.
static void a_refused_call_changes_nothing(void) {
  hk_world *world = hall();
  hk_monster_id two[] = {spawn(world, SKELETON, V(2, 2)), spawn(world, IMP, V(4, 2))};
  hk_monster_id stale[] = {two[0], spawn(world, IMP, V(6, 2))};
  hk_player_id player = add_player(world, V(8, 2));
  hk_target target = {HK_NOBODY, player};
  hk_vec2 good = V(3, 3), nan = V(NAN, 3), places[] = {good, good};
  hk_progress progress;
  OK(hk_despawn(world, stale + 1, 1));
  uint64_t before = hash(world);

  FAILS(hk_spawn(world, (hk_new_monster[]){{0, good, 0, 0}, {0, V(0, 0), 0, 0}}, 2, NULL), INVALID, "monsters[1]: [0, 0] is in a wall");
  FAILS(hk_spawn(world, (hk_new_monster[]){{0, good, 0, 0}, {0, nan, 0, 0}}, 2, NULL), INVALID, "NaN");
  FAILS(hk_spawn(world, (hk_new_monster[]){{0, good, 0, 0}, {0, good, NAN, 0}}, 2, NULL), INVALID, "NaN");
  FAILS(hk_spawn(world, (hk_new_monster[]){{0, good, 0, 0}, {3, good, 0, 0}}, 2, NULL), INVALID, "no kind 3");
  FAILS(hk_move_players(world, (hk_player[]){{player, good}, {player, nan}}, 2), INVALID, "players[1]");
  FAILS(hk_move_players(world, (hk_player[]){{player, good}, {HK_NOBODY, good}}, 2), STALE, "players[1]");
  FAILS(hk_despawn(world, stale, 2), STALE, "monsters[1]: monster 2 is gone");
  FAILS(hk_despawn(world, two, (size_t)-1), INVALID, "negative");
  FAILS(hk_stun(world, stale, 2, 1), STALE, "gone");
  FAILS(hk_stun(world, two, 2, NAN), INVALID, "NaN");
  FAILS(hk_set_speed_scale(world, two, 2, NAN), INVALID, "NaN");
  FAILS(hk_set_kind(world, two, 2, 3), INVALID, "no kind 3");
  FAILS(hk_push(world, stale, places, 2), STALE, "gone");
  FAILS(hk_push(world, two, (hk_vec2[]){good, nan}, 2), INVALID, "velocities[1]");
  FAILS(hk_teleport(world, two, (hk_vec2[]){good, V(0, 0)}, 2), INVALID, "places[1]");
  FAILS(hk_face(world, two, (float[]){90, NAN}, 2), INVALID, "facings[1]");
  FAILS(hk_alert(world, two, 2, (hk_target){two[1], HK_NOBODY}), INVALID, "itself");
  FAILS(hk_alert(world, two, 2, (hk_target){0, 0}), INVALID, "nobody");
  FAILS(hk_command_move(world, two, 2, nan), INVALID, "NaN");
  FAILS(hk_command_attack(world, stale, 2, target), STALE, "gone");
  FAILS(hk_command_attack(world, two, 2, (hk_target){stale[1], HK_NOBODY}), STALE, "gone");
  FAILS(hk_order(world, stale[1], good), STALE, "gone");
  FAILS(hk_make_noise(world, nan, 1), INVALID, "NaN");
  FAILS(hk_add_player(world, nan, &player), INVALID, "NaN");
  FAILS(hk_add_player(world, good, NULL), NULL_POINTER, "`result`");
  FAILS(hk_remove_player(world, 99), STALE, "gone");
  FAILS(hk_advance(world, NAN, &progress), INVALID, "NaN");
  FAILS(hk_advance(world, -1, &progress), INVALID, "-1");
  FAILS(hk_advance(world, 1, NULL), NULL_POINTER, "`result`");
  EXPECT(hash(world) == before);
  hk_world_free(world);
}

static void a_bad_question_is_an_error_and_not_an_empty_answer(void) {
  hk_world *world = hall();
  hk_vec2 good = V(3, 3), nan = V(3, NAN), end;
  hk_monster found;
  hk_monster_info one;
  hk_hit hit;
  size_t count;
  bool flag;
  FAILS(hk_monsters_in_circle(world, nan, 1, &found, 1, &count), INVALID, "`centre`");
  FAILS(hk_monsters_in_circle(world, good, NAN, &found, 1, &count), INVALID, "radius");
  FAILS(hk_monsters_in_rect(world, good, nan, &found, 1, &count), INVALID, "`max`");
  FAILS(hk_monsters_in_rect(world, good, V(4, 2), &found, 1, &count), INVALID, "past");
  FAILS(hk_cast(world, good, nan, NULL, 0, &hit), INVALID, "`to`");
  FAILS(hk_slide(world, good, nan, 1, &end), INVALID, "`step`");
  FAILS(hk_slide(world, good, good, -1, &end), INVALID, "radius");
  FAILS(hk_rays_are_clear(world, &(hk_segment){good, nan}, 1, &flag), INVALID, "NaN");
  FAILS(hk_route(world, nan, good, &end, 1, &count), INVALID, "NaN");
  FAILS(hk_fits(world, IMP, nan, &flag), INVALID, "`at`");
  FAILS(hk_interpolate(world, NAN, &end, 1, &count), INVALID, "fraction");
  FAILS(hk_get_monster(world, HK_NOBODY, &one), STALE, "gone");
  hk_world_free(world);
}

// The buffers are on the heap, where valgrind sees a write past the end.
static void a_short_buffer_gets_the_first_items_and_the_count(void) {
  hk_world *world = hall();
  hk_monster *found = malloc(2 * sizeof *found), all[3];
  hk_terrain_id *tiles = malloc(22);
  size_t count;
  for (int i = 0; i < 3; i++) spawn(world, IMP, V(2 + i, 2));
  OK(hk_monsters_in_circle(world, V(3, 2), INFINITY, all, 3, &count));
  FAILS(hk_monsters_in_circle(world, V(3, 2), 5, found, 2, &count), SHORT_BUFFER, "holds 2 items, and there are 3");
  EXPECT(count == 3 && found[0].id == all[0].id && found[1].id == all[1].id);
  FAILS(hk_grid(world, tiles, 22, &count), SHORT_BUFFER, "120");
  EXPECT(count == 120 && tiles[20] == HK_WALL && tiles[21] == HK_FLOOR);
  free(found);
  free(tiles);
  hk_world_free(world);
}

static void a_null_pointer_is_named(void) {
  hk_world *world = hall(), *made;
  hk_config *config = new_config();
  hk_monster_id id = spawn(world, IMP, V(2, 2));
  hk_level *level;
  const hk_event *events;
  hk_kind_id kind;
  size_t count;
  FAILS(hk_step(NULL), NULL_POINTER, "`world`");
  FAILS(hk_events(NULL, &events, &count), NULL_POINTER, "`world`");
  FAILS(hk_events(world, &events, NULL), NULL_POINTER, "`count`");
  FAILS(hk_monsters(world, NULL), NULL_POINTER, "`result`");
  FAILS(hk_config_new(NULL), NULL_POINTER, "`result`");
  FAILS(hk_world_new(NULL, config, 1, &made), NULL_POINTER, "`level`");
  FAILS(hk_level_from_bytes(NULL, 1, NULL, &level), NULL_POINTER, "`bytes`");
  FAILS(hk_config_set_seed(NULL, 1), NULL_POINTER, "`config`");
  FAILS(hk_config_set_flag(config, NULL, true), NULL_POINTER, "`key`");
  FAILS(hk_config_set_words(config, "kind.imp.hunts", (const char *[]){NULL}, 1), NULL_POINTER, "`word`");
  FAILS(hk_find_kind(world, NULL, &kind), NULL_POINTER, "`name`");
  FAILS(hk_spawn(world, NULL, 1, NULL), NULL_POINTER, "`monsters`");
  FAILS(hk_push(world, &id, NULL, 1), NULL_POINTER, "`velocities`");
  FAILS(hk_grid(world, NULL, 1, &count), NULL_POINTER, "`buffer`");
  FAILS(hk_players(world, NULL, 0, NULL), NULL_POINTER, "`count`");
  OK(hk_spawn(world, NULL, 0, NULL));
  OK(hk_command_hold(world, NULL, 0));
  hk_world_free(NULL);
  hk_level_free(NULL);
  hk_config_free(config);
  hk_world_free(world);
}

int main(void) {
  void (*const tests[])(void) = {
      keys_are_checked_as_they_are_set,
      the_seed_and_the_waypoints_decide_a_patrol,
      a_grid_keeps_its_terrains,
      a_level_file_is_read_by_the_configs_keys,
      the_columns_the_queries_and_one_monster_agree,
      events_outlast_the_games_reaction,
      shots_steps_and_routes_meet_the_walls,
      each_command_is_obeyed,
      each_edit_shows_in_the_monster,
      a_replaced_kind_changes_the_living,
      copies_of_a_world_play_alike_on_any_threads,
      a_refused_call_changes_nothing,
      a_bad_question_is_an_error_and_not_an_empty_answer,
      a_short_buffer_gets_the_first_items_and_the_count,
      a_null_pointer_is_named,
  };
  int failed = 0;
  for (size_t i = 0; i < COUNT(tests); i++) {
    faults = 0;
    tests[i]();
    failed += faults > 0;
  }
  printf("C: %d passed, %d failed\n", (int)COUNT(tests) - failed, failed);
  return failed > 0;
}
