using System;
using static Hordekeep.Interop;
using static Hordekeep.Native;

namespace Hordekeep
{
    /// <summary>
    /// A level, its monsters and its players. One tile is one unit, x runs right and y runs down, and a
    /// tick is 1/60 s. Many threads may read a world at once, while none changes it.
    /// </summary>
    /// <remarks>
    /// A method that takes <c>ref buffer</c> replaces it if it is null or too short, and returns the part
    /// that it filled. Keep the buffer from frame to frame, and there is no garbage.
    /// </remarks>
    public sealed unsafe partial class World : NativeObject
    {
        // Counts the calls that may have moved the columns.
        long changes;

        /// <summary>Makes an empty world from copies of a level and a config, which you still dispose of.</summary>
        /// <param name="level">Its map.</param>
        /// <param name="config">Its kinds, terrains and seed, or null for the defaults.</param>
        /// <param name="threads">How many threads it works on. 1 is the caller's, and 0 is one for each core.</param>
        public World(Level level, Config config = null, int threads = 0) : base(Create(level, config, threads)) { }

        World(NativeWorld* world) : base(world) { }

        NativeWorld* Reading => (NativeWorld*)Address;

        NativeWorld* Changing
        {
            get
            {
                changes++;
                return Reading;
            }
        }

        private protected override void Free(void* address)
        {
            changes++;
            hk_world_free((NativeWorld*)address);
        }

        static NativeWorld* Create(Level level, Config config, int threads)
        {
            if (level is null) throw new ArgumentNullException(nameof(level));
            NativeWorld* world;
            Check(hk_world_new(level.Handle, Config.HandleOf(config), (uint)threads, &world));
            return world;
        }

        /// <summary>Makes the world that <see cref="Save"/> saved, in this release or an earlier one.</summary>
        public static World FromSnapshot(ReadOnlySpan<byte> snapshot, int threads = 0)
        {
            NativeWorld* world;
            fixed (byte* first = snapshot) Check(hk_world_from_snapshot(first, (nuint)snapshot.Length, (uint)threads, &world));
            return new World(world);
        }

        /// <summary>Makes a copy, which shares this world's threads.</summary>
        public World Clone()
        {
            NativeWorld* world;
            Check(hk_world_clone(Reading, &world));
            return new World(world);
        }

        /// <summary>Makes a copy of the config, for you to dispose of.</summary>
        public Config CopyConfig()
        {
            NativeConfig* config;
            Check(hk_copy_config(Reading, &config));
            return new Config(config);
        }

        /// <summary>Replaces the kind of this name by the config's, for the living too.</summary>
        public void ReplaceKind(Config config, string name)
        {
            fixed (byte* text = Utf8(name, nameof(name))) Check(hk_replace_kind(Changing, Config.HandleOf(config), text));
        }

        /// <summary>Sorts the monsters and claims memory, which the next tick would otherwise do.</summary>
        public void Prepare() => Check(hk_prepare(Changing));

        /// <summary>Runs one tick.</summary>
        public void Step() => Check(hk_step(Changing));

        /// <summary>Runs as many ticks as a frame's time pays for, up to 15, and keeps the rest for the next.</summary>
        public Progress Advance(double seconds)
        {
            Progress progress;
            Check(hk_advance(Changing, seconds, &progress));
            return progress;
        }

        /// <summary>Writes a snapshot: the whole world but its threads and events.</summary>
        public ReadOnlySpan<byte> Save(ref byte[] buffer)
        {
            nuint count;
            while (true)
                fixed (byte* first = buffer)
                    if (Filled(hk_save(Reading, first, Capacity(buffer), &count), count, ref buffer))
                        return buffer.AsSpan(0, (int)count);
        }

        /// <summary>Becomes the world that was saved. The handles of whoever was spawned since will be given out again.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* first = snapshot) Check(hk_restore(Changing, first, (nuint)snapshot.Length));
        }

        /// <summary>A fingerprint of the state, which shows whether two peers are in step.</summary>
        public ulong Hash()
        {
            ulong hash;
            Check(hk_hash(Reading, &hash));
            return hash;
        }
    }
}
