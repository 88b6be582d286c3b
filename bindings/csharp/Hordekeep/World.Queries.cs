// Reading a world.

using System;
using static Hordekeep.Interop;
using static Hordekeep.Native;

namespace Hordekeep
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Every monster, as spans in one order over the library's own memory. They last until the world
        /// is next changed, and may be that change's input. Asking for one after that throws, but one
        /// that you kept cannot be checked.
        /// </summary>
        public readonly struct Columns
        {
            readonly World world;
            readonly long changes;
            readonly NativeColumns columns;

            internal Columns(World world, NativeColumns columns) =>
                (this.world, changes, this.columns) = (world, world.changes, columns);

            /// <summary>How many monsters there are.</summary>
            public int Count => world?.changes == changes
                ? (int)columns.Count
                : throw new InvalidOperationException("The world has changed. Read World.Monsters again.");

            /// <summary>Their handles.</summary>
            public ReadOnlySpan<MonsterId> Ids => new(columns.Ids, Count);

            /// <summary>The game's own numbers.</summary>
            public ReadOnlySpan<ulong> UserData => new(columns.UserData, Count);

            /// <summary>Their kinds.</summary>
            public ReadOnlySpan<KindId> Kinds => new(columns.Kinds, Count);

            /// <summary>Their centres.</summary>
            public ReadOnlySpan<Vec2> Positions => new(columns.Positions, Count);

            /// <summary>Their velocities over the last tick.</summary>
            public ReadOnlySpan<Vec2> Velocities => new(columns.Velocities, Count);

            /// <summary>Their facings, in degrees from +x toward +y.</summary>
            public ReadOnlySpan<float> Facings => new(columns.Facings, Count);

            /// <summary>What they are doing.</summary>
            public ReadOnlySpan<State> States => new(columns.States, Count);
        }

        /// <summary>All the monsters. The first reading after a change fills the columns, so change first and read last.</summary>
        public Columns Monsters
        {
            get
            {
                NativeColumns columns;
                Check(hk_monsters(Reading, &columns));
                return new Columns(this, columns);
            }
        }

        /// <summary>
        /// What happened in the last <see cref="Step"/> or <see cref="Advance"/>. The span lasts until the next
        /// of those, <see cref="Restore"/> or disposal, so you may change the world as you go through it.
        /// </summary>
        public ReadOnlySpan<MonsterEvent> Events
        {
            get
            {
                MonsterEvent* first;
                nuint count;
                Check(hk_events(Reading, &first, &count));
                return new(first, (int)count);
            }
        }

        /// <summary>Its age and size.</summary>
        public WorldInfo Info
        {
            get
            {
                WorldInfo info;
                Check(hk_get_info(Reading, &info));
                return info;
            }
        }

        /// <summary>What the last tick cost.</summary>
        public TickProfile Profile
        {
            get
            {
                TickProfile profile;
                Check(hk_profile(Reading, &profile));
                return profile;
            }
        }

        /// <summary>The kind with this name.</summary>
        public KindId FindKind(string name)
        {
            KindId kind;
            fixed (byte* text = Utf8(name, nameof(name))) Check(hk_find_kind(Reading, text, &kind));
            return kind;
        }

        /// <summary>The terrain with this name.</summary>
        public TerrainId FindTerrain(string name)
        {
            TerrainId terrain;
            fixed (byte* text = Utf8(name, nameof(name))) Check(hk_find_terrain(Reading, text, &terrain));
            return terrain;
        }

        /// <summary>Reads one monster, unless it is gone. For many, the columns are far quicker.</summary>
        public bool TryGetMonster(MonsterId monster, out MonsterInfo info)
        {
            MonsterInfo found = default;
            var status = hk_get_monster(Reading, monster, &found);
            if (status != Status.Stale) Check(status);
            info = found;
            return status == Status.Ok;
        }

        /// <summary>The players, in no particular order.</summary>
        public ReadOnlySpan<Player> GetPlayers(ref Player[] buffer)
        {
            nuint count;
            while (true)
                fixed (Player* first = buffer)
                    if (Filled(hk_players(Reading, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>The monsters' centres this fraction of the way through the last tick, in the columns' order.</summary>
        public ReadOnlySpan<Vec2> Interpolate(float fraction, ref Vec2[] buffer)
        {
            nuint count;
            while (true)
                fixed (Vec2* first = buffer)
                    if (Filled(hk_interpolate(Reading, fraction, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>The monsters whose centres are in a circle, regardless of walls.</summary>
        public ReadOnlySpan<Monster> MonstersInCircle(Vec2 centre, float radius, ref Monster[] buffer)
        {
            nuint count;
            while (true)
                fixed (Monster* first = buffer)
                    if (Filled(hk_monsters_in_circle(Reading, centre, radius, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>The monsters whose centres are in a rectangle: what a camera shows.</summary>
        public ReadOnlySpan<Monster> MonstersInRect(Vec2 min, Vec2 max, ref Monster[] buffer)
        {
            nuint count;
            while (true)
                fixed (Monster* first = buffer)
                    if (Filled(hk_monsters_in_rect(Reading, min, max, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>The first wall or body on a segment. It passes through players, water, cover and the ignored.</summary>
        public Hit Cast(Vec2 from, Vec2 to, ReadOnlySpan<MonsterId> ignored = default)
        {
            Hit hit;
            fixed (MonsterId* ids = ignored) Check(hk_cast(Reading, from, to, ids, (nuint)ignored.Length, &hit));
            return hit;
        }

        /// <summary>Where a disc ends if it takes this step, sliding along walls and water: for a player.</summary>
        public Vec2 Slide(Vec2 from, Vec2 step, float radius)
        {
            Vec2 end;
            Check(hk_slide(Reading, from, step, radius, &end));
            return end;
        }

        /// <summary>Finds whether each ray touches no wall or cover, which is the monsters' own line of sight.</summary>
        public void RaysAreClear(ReadOnlySpan<Segment> rays, Span<bool> clear)
        {
            fixed (Segment* first = rays)
            fixed (bool* answers = clear)
                Check(hk_rays_are_clear(Reading, first, SameLength(rays.Length, clear.Length, nameof(clear)), answers));
        }

        /// <summary>The points of a short route, with both its ends. If there is no way, there are none.</summary>
        public ReadOnlySpan<Vec2> Route(Vec2 from, Vec2 to, ref Vec2[] buffer)
        {
            nuint count;
            while (true)
                fixed (Vec2* first = buffer)
                    if (Filled(hk_route(Reading, from, to, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Whether a monster of this kind can be spawned at a place.</summary>
        public bool Fits(KindId kind, Vec2 at)
        {
            bool fits;
            Check(hk_fits(Reading, kind, at, &fits));
            return fits;
        }

        /// <summary>The floor tile that is nearest to a tile.</summary>
        public TilePos NearestFloor(int x, int y)
        {
            TilePos tile;
            Check(hk_nearest_floor(Reading, x, y, &tile));
            return tile;
        }

        /// <summary>A tile's terrain. Everything off the map is wall.</summary>
        public TerrainId GetTerrain(int x, int y)
        {
            TerrainId terrain;
            Check(hk_get_terrain(Reading, x, y, &terrain));
            return terrain;
        }

        /// <summary>Every tile's terrain, row by row from the top.</summary>
        public ReadOnlySpan<TerrainId> GetGrid(ref TerrainId[] buffer)
        {
            nuint count;
            while (true)
                fixed (TerrainId* first = buffer)
                    if (Filled(hk_grid(Reading, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }
    }
}
