// What the wrapper adds to the C library, which has tests of its own: that each call passes the right
// things, and exceptions, disposal, buffers and garbage.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using Hordekeep;

static class Tests
{
    const string HallText = "####################\n#..................#\n#..................#\n" +
                            "#........#.........#\n#..................#\n####################";

    static int Main()
    {
        Action[] tests =
        {
            KeysOfEveryTypeReachTheWorld, LevelsComeFromTextFilesAndSeeds, TheColumnsTheQueriesAndOneMonsterAgree,
            ShotsStepsAndRoutesMeetTheWalls, EachCommandIsObeyed, EachEditShowsInTheMonster, CopiesPlayAlike,
            ErrorsAreExceptions, WhatIsGoneCannotBeUsed, ASteadyFrameMakesNoGarbage,
        };
        var failed = 0;
        foreach (var test in tests)
        {
            try { test(); }
            catch (Exception error)
            {
                Console.Error.WriteLine($"{test.Method.Name}: {error}");
                failed++;
            }
        }
        Console.WriteLine($"CSharp: {tests.Length - failed} passed, {failed} failed");
        return failed > 0 ? 1 : 0;
    }

    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new InvalidProgramException($"line {line} does not hold");
    }

    static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
    {
        try { call(); }
        catch (T error) { return error; }
        throw new InvalidProgramException($"line {line} threw nothing");
    }

    static Vec2 V(double x, double y) => new((float)x, (float)y);

    static bool IsNear(Vec2 a, Vec2 b, float margin = 0.001f) => Math.Abs(a.X - b.X) <= margin && Math.Abs(a.Y - b.Y) <= margin;

    // Its skeletons stand still while they are calm.
    static World Hall()
    {
        using var config = new Config();
        config.Set("kind.skeleton.roams", false);
        config.Set("kind.skeleton.hearing", 20);
        using var level = Level.FromText(HallText);
        return new World(level, config);
    }

    static MonsterInfo Info(this World world, MonsterId id) =>
        world.TryGetMonster(id, out var info) ? info : throw new InvalidProgramException("it is gone");

    static void Run(this World world, int ticks)
    {
        while (ticks-- > 0) world.Step();
    }

    static MonsterEvent Await(this World world, EventKind kind)
    {
        for (var tick = 0; tick < 600; tick++)
        {
            world.Step();
            foreach (var happened in world.Events)
            {
                if (happened.Kind == kind) return happened;
            }
        }
        throw new InvalidProgramException($"no {kind} came");
    }

    static void KeysOfEveryTypeReachTheWorld()
    {
        using var config = new Config();
        foreach (var name in new[] { "grüne Mauer", "gate" })
        {
            config.AddTerrain(name);
            config.Set($"terrain.{name}.like", "wall");
        }
        config.AddKind("幽霊", like: "imp");
        config.Set("kind.幽霊.crosses", new[] { "grüne Mauer", "gate" });
        config.Set("kind.imp.crosses", Array.Empty<string>());
        config.Set("kind.skeleton.swarms", float.PositiveInfinity);
        config.Set("kind.skeleton.breaks", new Dictionary<string, float> { ["grüne Mauer"] = 5, ["gate"] = 1 });
        var tiles = new[] { TerrainId.Floor, TerrainId.Floor, TerrainId.Cover + 2, TerrainId.Floor, TerrainId.Water, TerrainId.Cover + 1 };
        using var level = Level.FromGrid(tiles, 6, 1, config);
        using var world = new World(level, config, threads: 1);

        TerrainId[] grid = null;
        Expect(world.GetGrid(ref grid).ToArray().SequenceEqual(tiles) && world.GetTerrain(2, 0) == world.FindTerrain("gate"));
        Expect(world.Fits(world.FindKind("幽霊"), V(2.5, 0.5)) && !world.Fits(KindId.Imp, V(2.5, 0.5)));
        Expect(world.FindKind("archer") == KindId.Archer && world.NearestFloor(5, 0).X == 3);

        world.Spawn(KindId.Skeleton, V(0.5, 0.5));
        world.AddPlayer(V(3.5, 0.5));
        var blow = world.Await(EventKind.Attack);
        Expect((blow.Tile.X, blow.Tile.Y, blow.Target.Player, blow.Target.Monster) == (2, 0, PlayerId.Nobody, MonsterId.Nobody));

        config.Set("kind.imp.sight", 3);
        world.ReplaceKind(config, "imp");
        using var copy = world.CopyConfig();
        Expect(copy.GetNumber("kind.imp.sight") == 3);
    }

    static void LevelsComeFromTextFilesAndSeeds()
    {
        using var marked = Level.FromText("#P.z#");
        var markers = marked.GetMarkers();
        Expect(markers.Length == 2 && (markers[1].Name, markers[1].Class) == ("z", "") && IsNear(markers[1].Position, V(3.5, 0.5)));
        Expect(marked.Warnings == "" && Throws<HordekeepException>(() => Level.Load("nowhere.tmx")).Status == Status.Io);

        marked.SetWaypoints(new[] { V(3.75, 0.5) });
        using var world = new World(marked);
        world.Spawn(KindId.Skeleton, V(1.5, 0.5));
        Expect(IsNear(world.Await(EventKind.Arrived).At, V(3.75, 0.5)));

        using var dungeon = Level.Dungeon(1, 600);
        using var large = new World(dungeon);
        Expect(dungeon.GetMarkers().Length == 0 && large.Info.Width * large.Info.Height > 600);
    }

    static void TheColumnsTheQueriesAndOneMonsterAgree()
    {
        using var world = Hall();
        var ids = new MonsterId[2];
        world.Spawn(new[] { new NewMonster(KindId.Skeleton, V(2.5, 1.5), 0, 11), new NewMonster(KindId.Imp, V(17.5, 4.5), 90, 22) }, ids);
        var player = world.AddPlayer(V(18, 1));
        world.MovePlayer(player, V(8.5, 1.5));
        world.Prepare();
        var progress = world.Advance(10.5 / 60);
        Expect(progress.Ticks == 10 && Math.Abs(progress.Fraction - 0.5) < 0.001 && world.Profile.TotalMs > 0);
        var spotted = world.Events[0];
        Expect((spotted.Kind, spotted.Monster, spotted.UserData, spotted.Target.Player) == (EventKind.Spotted, ids[0], 11UL, player));

        var all = world.Monsters;
        Expect(all.Ids.ToArray().SequenceEqual(ids) && all.UserData[1] == 22 && all.Kinds[1] == KindId.Imp);
        Expect(all.States[0] == State.Chase && all.Velocities[0].X > 3 && all.Facings[1] == 90);
        Vec2[] places = null;
        Player[] players = null;
        var (at, velocity) = (all.Positions[0], all.Velocities[0]);
        Expect(IsNear(world.Interpolate(0, ref places)[0], V(at.X - velocity.X / 60, at.Y - velocity.Y / 60)));
        Expect(world.GetPlayers(ref players).Length == 1 && IsNear(players[0].Position, V(8.5, 1.5)));

        var found = new Monster[1];
        var imp = world.MonstersInCircle(V(17, 4), 1, ref found)[0];
        Expect((imp.Id, imp.UserData, imp.Kind, imp.State, imp.Facing) == (ids[1], 22UL, KindId.Imp, State.Idle, all.Facings[1]));
        Expect(world.MonstersInRect(V(0, 0), V(20, 6), ref found).Length == 2 && found[0].Id != found[1].Id);
        Expect(world.MonstersInRect(V(0, 0), V(1, 1), ref found).IsEmpty);
        var chaser = world.Info(ids[0]);
        Expect(chaser.Sense == Sense.Sight && IsNear(chaser.Goal, V(8.5, 1.5)) && IsNear(chaser.Monster.Position, at));

        world.Despawn(all.Ids);
        Expect(world.Monsters.Ids.IsEmpty && !world.TryGetMonster(ids[0], out _));
    }

    static void ShotsStepsAndRoutesMeetTheWalls()
    {
        using var world = Hall();
        var imp = world.Spawn(KindId.Imp, V(5.5, 3.5));
        var (body, wall) = (world.Cast(V(1.5, 3.5), V(15, 3.5)), world.Cast(V(1.5, 3.5), V(15, 3.5), new[] { imp }));
        Expect(body.Kind == HitKind.Monster && body.Monster == imp && IsNear(body.At, V(5.25, 3.5)));
        Expect((wall.Kind, wall.Monster, wall.Tile.X, wall.Tile.Y) == (HitKind.Wall, MonsterId.Nobody, 9, 3));
        Expect(IsNear(world.Slide(V(2, 2), V(2, -2), 0.25f), V(4, 1.25)));

        var clear = new bool[2];
        world.RaysAreClear(new[] { new Segment(V(8, 3.5), V(11, 3.5)), new Segment(V(8, 1.5), V(11, 1.5)) }, clear);
        Expect(!clear[0] && clear[1]);
        Vec2[] route = null;
        Expect(world.Route(V(7.5, 3.5), V(11.5, 3.5), ref route).Length > 2 && IsNear(route[0], V(7.5, 3.5)));
        for (var y = 1; y < 5; y++) world.SetTerrain(9, y, TerrainId.Water);
        Expect(world.Route(V(7.5, 3.5), V(11.5, 3.5), ref route).IsEmpty);
    }

    static void EachCommandIsObeyed()
    {
        using var world = Hall();
        var squad = new[] { world.Spawn(KindId.Skeleton, V(1.5, 1.5)) };
        var player = world.AddPlayer(V(7.5, 2.5));
        world.CommandMove(squad, V(14.5, 1.5));
        world.Await(EventKind.Arrived);
        world.Run(60);
        world.CommandHold(squad);
        world.Face(squad, new[] { 180f });
        world.Run(60);
        Expect(IsNear(world.Info(squad[0]).Monster.Position, V(14.5, 1.5), 0.5f));
        world.CommandRelease(squad);
        Expect(world.Await(EventKind.Attack).Target.Player == player);

        world.Teleport(squad, new[] { V(1.5, 1.5) });
        world.CommandAttackMove(squad, V(14.5, 1.5));
        Expect(world.Await(EventKind.Attack).Target.Player == player);
        world.RemovePlayer(player);
        Expect(IsNear(world.Await(EventKind.Arrived).At, V(14.5, 1.5), 1));
        var victim = world.Spawn(KindId.Skeleton, V(2.5, 4.5));
        world.CommandAttack(squad, victim);
        Expect(world.Await(EventKind.Attack).Target.Monster == victim);
    }

    static void EachEditShowsInTheMonster()
    {
        using var world = Hall();
        var one = new[] { world.Spawn(KindId.Skeleton, V(2.5, 1.5), facing: 90, userData: 5) };
        Monster Row() => world.Info(one[0]).Monster;
        Expect(Row().Facing == 90 && Row().UserData == 5);
        world.Push(one, new[] { V(10, 0) });
        world.Stun(one, 0.6f);
        world.SetUserData(one, new[] { ulong.MaxValue });
        world.Run(30);
        Expect(Row().State == State.Stunned && IsNear(Row().Position, V(4.5, 1.5), 0.2f) && Row().UserData == ulong.MaxValue);

        world.Run(10);
        world.SetSpeedScale(one, 0);
        world.MakeNoise(V(8, 2), 10);
        world.Run(60);
        Expect(Row().State == State.Investigate && IsNear(Row().Position, V(4.5, 1.5), 0.2f));
        world.SetSpeedScale(one, 1);
        world.Order(one[0], V(4.5, 4.5));
        Expect(IsNear(world.Await(EventKind.Arrived).At, V(4.5, 4.5)));
        world.SetRound(one[0], new[] { V(7.5, 1.5), V(1.5, 1.5) });
        Expect(IsNear(world.Await(EventKind.Arrived).At, V(7.5, 1.5)));

        var player = world.AddPlayer(V(18.5, 4.5));
        world.Alert(one, player);
        Expect(world.Info(one[0]).Target.Player == player);
        world.SetKind(one, KindId.Imp);
        Expect(Row().Kind == KindId.Imp);
    }

    static void CopiesPlayAlike()
    {
        using var world = Hall();
        world.Spawn(KindId.Skeleton, V(2.5, 1.5));
        world.AddPlayer(V(8.5, 1.5));
        byte[] buffer = null;
        var snapshot = world.Save(ref buffer);
        var start = world.Hash();
        using World loaded = World.FromSnapshot(snapshot), clone = world.Clone();
        foreach (var each in new[] { world, loaded, clone }) each.Run(30);
        Expect(world.Hash() != start && loaded.Hash() == world.Hash() && clone.Hash() == world.Hash());
        world.Restore(snapshot);
        Expect(world.Hash() == start);
    }

    static void ErrorsAreExceptions()
    {
        using var world = Hall();
        using var config = new Config();
        var two = new[] { world.Spawn(KindId.Imp, V(2, 2)), world.Spawn(KindId.Imp, V(4, 2)) };
        var error = Throws<HordekeepException>(() => world.FindKind("Ölgötze"));
        Expect(error.Status == Status.Invalid && error.Message.Contains("no kind \"Ölgötze\""));
        Expect(Throws<HordekeepException>(() => world.Despawn(MonsterId.Nobody)).Status == Status.Stale);
        Monster[] found = null;
        Expect(Throws<HordekeepException>(() => world.MonstersInCircle(V(double.NaN, 0), 1, ref found)).Message.Contains("NaN"));
        Expect(Throws<ArgumentException>(() => world.Push(two, new Vec2[1])).ParamName == "velocities");
        Expect(Throws<ArgumentException>(() => world.Spawn(new NewMonster[3], two)).ParamName == "ids");
        Throws<ArgumentException>(() => world.RaysAreClear(new Segment[2], new bool[1]));
        Throws<ArgumentException>(() => config.AddKind("a\0b", "imp"));
        Throws<ArgumentNullException>(() => config.AddTerrain(null));
        Throws<ArgumentNullException>(() => new World(null).Dispose());
    }

    static void WhatIsGoneCannotBeUsed()
    {
        var world = Hall();
        var before = world.Monsters;
        world.Spawn(KindId.Imp, V(2, 2));
        Throws<InvalidOperationException>(() => _ = before.Positions);
        var last = world.Monsters;
        world.Dispose();
        world.Dispose();
        Throws<InvalidOperationException>(() => _ = last.Ids);
        Throws<ObjectDisposedException>(world.Step);

        var level = Level.FromText(HallText);
        level.Dispose();
        Throws<ObjectDisposedException>(() => new World(level).Dispose());
    }

    static void ASteadyFrameMakesNoGarbage()
    {
        using var world = Hall();
        for (var x = 2; x < 18; x++) world.Spawn(KindId.Skeleton, V(x, 1.5));
        var player = world.AddPlayer(V(10, 4.5));
        Monster[] found = null;
        Vec2[] places = null;
        var events = 0;
        void Frame()
        {
            world.MovePlayer(player, world.Slide(V(10, 4.5), V(0.1, 0), 0.3f));
            var progress = world.Advance(0.02);
            events += world.Events.Length;
            Span<MonsterId> one = stackalloc[] { world.MonstersInCircle(V(10, 3), 30, ref found)[0].Id };
            world.Push(one, stackalloc[] { world.Cast(V(1, 1), V(9, 2), one).At });
            world.CommandHold(one);
            world.Despawn(one);
            Expect(!world.TryGetMonster(one[0], out _) && world.Profile.TotalMs > 0);
            world.Spawn(KindId.Skeleton, V(5, 4.5));
            Expect(world.Interpolate(progress.Fraction, ref places).Length == world.Monsters.Positions.Length);
        }
        Frame();
        var allocated = GC.GetAllocatedBytesForCurrentThread();
        for (var frame = 0; frame < 200; frame++) Frame();
        Expect(GC.GetAllocatedBytesForCurrentThread() == allocated && events > 0);
    }
}
