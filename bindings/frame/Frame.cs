// The frame of main.rs, through the C# wrapper. Usage: dotnet Frame.dll SNAPSHOT MOVES

using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using Hordekeep;

const int Frames = 4, Queries = 200, Deaths = 50, Stride = 7919;

using var world = World.FromSnapshot(File.ReadAllBytes(args[0]), threads: 1);
var moves = MemoryMarshal.Cast<byte, Player>(File.ReadAllBytes(args[1])).ToArray();
var (players, frames, tally) = (world.Info.Players, 0, 0UL);
Monster[] found = null;

while (Console.ReadLine() != null)
{
    Frame();
    var start = Stopwatch.GetTimestamp();
    for (var i = 0; i < Frames; i++) Frame();
    var ns = (long)((Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency);
    Console.WriteLine($"{ns} {tally} {world.Hash()}");
}

int Row(int number, int count) => (frames * Queries + number) * Stride % count;

void Frame()
{
    world.MovePlayers(moves.AsSpan(frames * players, players));
    world.Step();
    var sum = 0UL;
    foreach (ref readonly var happened in world.Events) sum += happened.UserData + 1;

    var all = world.Monsters;
    foreach (var at in all.Positions) sum += at.X > 0 && at.Y > 0 ? 1UL : 0;
    for (var i = 0; i < Queries; i++)
    {
        var asker = Row(i, all.Count);
        sum += Query(i, all.Ids.Slice(asker, 1), all.Positions[asker]);
    }

    Span<MonsterId> dead = stackalloc MonsterId[Deaths];
    Span<NewMonster> born = stackalloc NewMonster[Deaths];
    for (var i = 0; i < Deaths; i++)
    {
        var dying = (Row(0, all.Count) + i) % all.Count;
        dead[i] = all.Ids[dying];
        born[i] = new NewMonster(all.Kinds[dying], all.Positions[Row(i, all.Count)], 0, (ulong)frames);
    }
    world.Despawn(dead);
    world.Spawn(born);
    frames++;
    tally += sum;
}

ulong Query(int number, ReadOnlySpan<MonsterId> shooter, Vec2 at)
{
    if (number % 4 == 0) return world.Cast(at, new Vec2(at.X + 16, at.Y + 12), shooter).Kind == HitKind.Monster ? 1UL : 0;
    var monsters = number % 4 == 1
        ? world.MonstersInRect(new Vec2(at.X - 16, at.Y - 9), new Vec2(at.X + 16, at.Y + 9), ref found)
        : world.MonstersInCircle(at, 5, ref found);
    var worth = 0UL;
    foreach (ref readonly var monster in monsters) worth += monster.UserData + 1;
    return worth;
}
