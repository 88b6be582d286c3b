using System;
using System.Collections.Generic;
using System.Linq;
using static Hordekeep.Interop;
using static Hordekeep.Native;

namespace Hordekeep
{
    /// <summary>
    /// What is simulated besides the level, and how level files are read. Keys are named as in a scenario
    /// file. A value's type and range are checked at once, and how it fits with others when a world takes it.
    /// </summary>
    public sealed unsafe class Config : NativeObject
    {
        /// <summary>Makes a config with the kinds "skeleton", "imp" and "archer".</summary>
        /// <param name="seed">Decides every random choice.</param>
        public Config(ulong seed = 1) : base(Create()) => Check(hk_config_set_seed(Handle, seed));

        internal Config(NativeConfig* config) : base(config) { }

        internal NativeConfig* Handle => (NativeConfig*)Address;

        internal static NativeConfig* HandleOf(Config config) => config is null ? null : config.Handle;

        private protected override void Free(void* address) => hk_config_free((NativeConfig*)address);

        static NativeConfig* Create()
        {
            NativeConfig* config;
            Check(hk_config_new(&config));
            return config;
        }

        /// <summary>Adds a kind, as a copy of the one that is called <paramref name="like"/>.</summary>
        public void AddKind(string name, string like)
        {
            fixed (byte* own = Utf8(name, nameof(name)), model = Utf8(like, nameof(like)))
                Check(hk_config_add_kind(Handle, own, model));
        }

        /// <summary>Adds a terrain, which is plain floor until its keys are set.</summary>
        public void AddTerrain(string name)
        {
            fixed (byte* text = Utf8(name, nameof(name))) Check(hk_config_add_terrain(Handle, text));
        }

        /// <summary>Sets a number, such as "kind.zombie.run_speed" or "terrain.mud.speed".</summary>
        public void Set(string key, float number)
        {
            fixed (byte* path = Utf8(key, nameof(key))) Check(hk_config_set_number(Handle, path, number));
        }

        /// <summary>Sets a flag, such as "kind.zombie.roams".</summary>
        public void Set(string key, bool flag)
        {
            fixed (byte* path = Utf8(key, nameof(key))) Check(hk_config_set_flag(Handle, path, flag));
        }

        /// <summary>Sets a word, such as "kind.zombie.faction", "terrain.gate.like" or "map.walls".</summary>
        public void Set(string key, string word)
        {
            fixed (byte* path = Utf8(key, nameof(key)), text = Utf8(word, nameof(word)))
                Check(hk_config_set_word(Handle, path, text));
        }

        /// <summary>Sets a list of words, such as "kind.zombie.hunts".</summary>
        public void Set(string key, IEnumerable<string> words) => SetList(key, words.ToArray(), null);

        /// <summary>Sets a table of numbers, such as "kind.zombie.breaks".</summary>
        public void Set(string key, IReadOnlyDictionary<string, float> table) =>
            SetList(key, table.Keys.ToArray(), table.Values.ToArray());

        /// <summary>Reads a number, such as "kind.imp.radius".</summary>
        public float GetNumber(string key)
        {
            float number;
            fixed (byte* path = Utf8(key, nameof(key))) Check(hk_config_get_number(Handle, path, &number));
            return number;
        }

        // The words lie end to end in one array, so that one `fixed` pins them all.
        void SetList(string key, string[] words, float[] numbers)
        {
            var texts = Array.ConvertAll(words, word => Utf8(word, nameof(words)));
            fixed (byte* path = Utf8(key, nameof(key)), all = texts.SelectMany(text => text).ToArray())
            fixed (byte** starts = new byte*[words.Length])
            fixed (float* values = numbers)
            {
                for (int i = 0, offset = 0; i < texts.Length; offset += texts[i++].Length) starts[i] = all + offset;
                var count = (nuint)words.Length;
                Check(numbers is null
                    ? hk_config_set_words(Handle, path, starts, count)
                    : hk_config_set_table(Handle, path, starts, values, count));
            }
        }
    }
}
