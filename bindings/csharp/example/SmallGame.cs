// The player paces a hall, and every monster that strikes a blow dies of it. This is the game of
// examples/small_game.rs, and ends on the same hash.

using System;
using Hordekeep;

const string Hall = @"################
#......#.......#
#......#..~~...#
#..............#
#..##......#...#
#..........#...#
#..............#
################";

using var config = new Config();
config.AddKind("zombie", like: "skeleton");
config.Set("kind.zombie.swarms", float.PositiveInfinity);
config.Set("kind.zombie.run_speed", 2.5f);
using var level = Level.FromText(Hall);
using var world = new World(level, config);

foreach (var (name, y) in new[] { ("zombie", 1.5f), ("imp", 5.5f) })
{
    var kind = world.FindKind(name);
    var xs = new[] { 1.5f, 3.5f, 5.5f, 8.5f, 12.5f, 14.5f };
    world.Spawn(Array.ConvertAll(xs, x => new NewMonster(kind, new Vec2(x, y))));
}
var player = world.AddPlayer(new Vec2(14, 6.5f));

for (var tick = 0; tick < 384; tick++)
{
    world.MovePlayer(player, new Vec2(8 + Math.Abs(tick - 192) / 32f, 6.5f));
    world.Step();
    foreach (var happened in world.Events)
    {
        if (happened.Kind == EventKind.Attack) world.Despawn(happened.Monster);
    }
}
Console.WriteLine($"{world.Monsters.Count} of 12 monsters are left");
Console.WriteLine($"hash {world.Hash():x16}");
