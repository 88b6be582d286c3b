// The frame of main.rs, through the C library. Usage: frame SNAPSHOT MOVES
#define _POSIX_C_SOURCE 199309L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "hordekeep.h"

enum { FRAMES = 4, QUERIES = 200, DEATHS = 50, STRIDE = 7919, MOST_FOUND = 4096 };

static hk_world *world;
static const hk_player *moves;
static size_t players, frames;
static uint64_t tally;

static void check(hk_status status) {
  if (status != HK_STATUS_OK) {
    fprintf(stderr, "error: %s\n", hk_last_error());
    exit(2);
  }
}

static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  void *bytes = NULL;
  if (file && fseek(file, 0, SEEK_END) == 0) {
    *size = (size_t)ftell(file);
    rewind(file);
    bytes = malloc(*size);
  }
  if (!bytes || fread(bytes, 1, *size, file) != *size) {
    perror(path);
    exit(2);
  }
  fclose(file);
  return bytes;
}

static uint64_t query(size_t number, hk_monster_id shooter, hk_vec2 at) {
  static hk_monster found[MOST_FOUND];
  size_t count;
  if (number % 4 == 0) {
    hk_hit hit;
    check(hk_cast(world, at, (hk_vec2){at.x + 16, at.y + 12}, &shooter, 1, &hit));
    return hit.kind == HK_HIT_KIND_MONSTER;
  } else if (number % 4 == 1) {
    hk_vec2 min = {at.x - 16, at.y - 9}, max = {at.x + 16, at.y + 9};
    check(hk_monsters_in_rect(world, min, max, found, MOST_FOUND, &count));
  } else {
    check(hk_monsters_in_circle(world, at, 5, found, MOST_FOUND, &count));
  }
  uint64_t worth = 0;
  for (size_t i = 0; i < count; i++) worth += found[i].user_data + 1;
  return worth;
}

static size_t row(size_t number, size_t count) { return (frames * QUERIES + number) * STRIDE % count; }

static void frame(void) {
  check(hk_move_players(world, moves + frames * players, players));
  check(hk_step(world));

  const hk_event *events;
  size_t count;
  uint64_t sum = 0;
  check(hk_events(world, &events, &count));
  for (size_t i = 0; i < count; i++) sum += events[i].user_data + 1;

  hk_columns all;
  check(hk_monsters(world, &all));
  for (size_t i = 0; i < all.count; i++) sum += all.positions[i].x > 0 && all.positions[i].y > 0;
  for (size_t i = 0; i < QUERIES; i++) {
    size_t asker = row(i, all.count);
    sum += query(i, all.ids[asker], all.positions[asker]);
  }

  hk_monster_id dead[DEATHS];
  hk_new_monster born[DEATHS];
  for (size_t i = 0; i < DEATHS; i++) {
    size_t dying = (row(0, all.count) + i) % all.count;
    dead[i] = all.ids[dying];
    born[i] = (hk_new_monster){all.kinds[dying], all.positions[row(i, all.count)], 0, frames};
  }
  check(hk_despawn(world, dead, DEATHS));
  check(hk_spawn(world, born, DEATHS, NULL));
  frames++;
  tally += sum;
}

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int main(int count, char **words) {
  if (count != 3) return 2;
  size_t size = 0;
  uint8_t *snapshot = read_file(words[1], &size);
  check(hk_world_from_snapshot(snapshot, size, 1, &world));
  free(snapshot);
  moves = read_file(words[2], &size);
  hk_world_info info;
  check(hk_get_info(world, &info));
  players = (size_t)info.players;

  while (getchar() != EOF) {
    frame();
    int64_t start = now();
    for (int i = 0; i < FRAMES; i++) frame();
    int64_t ns = now() - start;
    uint64_t hash;
    check(hk_hash(world, &hash));
    printf("%" PRId64 " %" PRIu64 " %" PRIu64 "\n", ns, tally, hash);
    fflush(stdout);
  }
  hk_world_free(world);
  return 0;
}
