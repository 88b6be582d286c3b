using System;
using System.Text;
using static Hordekeep.Interop;
using static Hordekeep.Native;

namespace Hordekeep
{
    /// <summary>A place that a level's designer marked: an object, an entity, a letter or a dot of colour.</summary>
    public sealed class Marker
    {
        internal unsafe Marker(NativeMarker marker) => (Name, Class, Layer, Position) =
            (Text(marker.Name), Text(marker.ClassName), Text(marker.Layer), marker.Position);

        /// <summary>Its name or letter.</summary>
        public string Name { get; }

        /// <summary>Its class, or "".</summary>
        public string Class { get; }

        /// <summary>The layer that holds it, or "".</summary>
        public string Layer { get; }

        /// <summary>Its middle.</summary>
        public Vec2 Position { get; }
    }

    /// <summary>A map, and the places that monsters patrol between.</summary>
    public sealed unsafe class Level : NativeObject
    {
        Level(NativeLevel* level) : base(level) { }

        internal NativeLevel* Handle => (NativeLevel*)Address;

        private protected override void Free(void* address) => hk_level_free((NativeLevel*)address);

        /// <summary>Makes a level from tiles, row by row from the top. Terrains that you added need the config.</summary>
        public static Level FromGrid(ReadOnlySpan<TerrainId> tiles, int width, int height, Config config = null)
        {
            NativeLevel* level;
            fixed (TerrainId* first = tiles)
                Check(hk_level_from_grid(first, (nuint)tiles.Length, (nuint)width, (nuint)height, Config.HandleOf(config), &level));
            return new Level(level);
        }

        /// <summary>Reads a level that is drawn in text: # is wall, . floor, ~ water and % cover.</summary>
        public static Level FromText(string text, Config config = null) => FromBytes(Encoding.UTF8.GetBytes(text), config);

        /// <summary>
        /// Reads a file's content: text, Moving AI, Tiled, LDtk, PNG or PGM, as the config says.
        /// It opens no file, so a Tiled map must embed its tilesets.
        /// </summary>
        public static Level FromBytes(ReadOnlySpan<byte> bytes, Config config = null)
        {
            NativeLevel* level;
            fixed (byte* first = bytes) Check(hk_level_from_bytes(first, (nuint)bytes.Length, Config.HandleOf(config), &level));
            return new Level(level);
        }

        /// <summary>Reads a level file and the files that it links to, as the config says.</summary>
        public static Level Load(string path, Config config = null)
        {
            NativeLevel* level;
            fixed (byte* text = Utf8(path, nameof(path))) Check(hk_level_load(text, Config.HandleOf(config), &level));
            return new Level(level);
        }

        /// <summary>Generates a connected dungeon of about this many floor tiles.</summary>
        public static Level Dungeon(ulong seed, int floorTiles)
        {
            NativeLevel* level;
            Check(hk_level_dungeon(seed, (nuint)floorTiles, &level));
            return new Level(level);
        }

        /// <summary>What was ambiguous in the file and how it was read, a line each, or "".</summary>
        public string Warnings
        {
            get
            {
                byte* text;
                Check(hk_level_warnings(Handle, &text));
                return Text(text);
            }
        }

        /// <summary>The markers, in the order of the file.</summary>
        public Marker[] GetMarkers()
        {
            NativeMarker[] buffer = null;
            nuint count;
            while (true)
                fixed (NativeMarker* first = buffer)
                    if (Filled(hk_level_markers(Handle, first, Capacity(buffer), &count), count, ref buffer))
                        return Array.ConvertAll(buffer.AsSpan(0, (int)count).ToArray(), marker => new Marker(marker));
        }

        /// <summary>Makes these the only places that monsters patrol between.</summary>
        public void SetWaypoints(ReadOnlySpan<Vec2> places)
        {
            fixed (Vec2* first = places) Check(hk_level_set_waypoints(Handle, first, (nuint)places.Length));
        }
    }
}
