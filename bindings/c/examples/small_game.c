// The player paces a hall, and every monster that strikes a blow dies of it. This is the game of
// examples/small_game.rs, and ends on the same hash.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hordekeep.h"

static const char LEVEL[] = "################\n"
                            "#......#.......#\n"
                            "#......#..~~...#\n"
                            "#..............#\n"
                            "#..##......#...#\n"
                            "#..........#...#\n"
                            "#..............#\n"
                            "################";

static void check(hk_status status) {
  if (status != HK_STATUS_OK) {
    fprintf(stderr, "error: %s\n", hk_last_error());
    exit(1);
  }
}

static hk_world *make_world(void) {
  hk_config *config;
  check(hk_config_new(&config));
  check(hk_config_add_kind(config, "zombie", "skeleton"));
  check(hk_config_set_number(config, "kind.zombie.swarms", INFINITY));
  check(hk_config_set_number(config, "kind.zombie.run_speed", 2.5f));

  hk_level *level;
  hk_world *world;
  check(hk_level_from_bytes((const uint8_t *)LEVEL, strlen(LEVEL), config, &level));
  check(hk_world_new(level, config, 1, &world));
  hk_level_free(level);
  hk_config_free(config);
  return world;
}

static void spawn_row(hk_world *world, const char *name, float y) {
  static const float xs[6] = {1.5f, 3.5f, 5.5f, 8.5f, 12.5f, 14.5f};
  hk_kind_id kind;
  hk_new_monster row[6];
  check(hk_find_kind(world, name, &kind));
  for (int i = 0; i < 6; i++) row[i] = (hk_new_monster){.kind = kind, .position = {xs[i], y}};
  check(hk_spawn(world, row, 6, NULL));
}

int main(void) {
  hk_world *world = make_world();
  spawn_row(world, "zombie", 1.5f);
  spawn_row(world, "imp", 5.5f);
  hk_player player = {.position = {14, 6.5f}};
  check(hk_add_player(world, player.position, &player.id));

  for (int tick = 0; tick < 384; tick++) {
    player.position.x = 8 + (float)abs(tick - 192) / 32;
    check(hk_move_players(world, &player, 1));
    check(hk_step(world));

    const hk_event *events;
    size_t count;
    check(hk_events(world, &events, &count));
    for (size_t i = 0; i < count; i++) {
      if (events[i].kind == HK_EVENT_KIND_ATTACK) check(hk_despawn(world, &events[i].monster, 1));
    }
  }

  hk_columns monsters;
  uint64_t hash;
  check(hk_monsters(world, &monsters));
  check(hk_hash(world, &hash));
  printf("%d of 12 monsters are left\nhash %016" PRIx64 "\n", (int)monsters.count, hash);
  hk_world_free(world);
  return 0;
}
