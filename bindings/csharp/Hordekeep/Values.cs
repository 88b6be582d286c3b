// The handles, and constructors for the structs of Native.g.cs.

using System;

namespace Hordekeep
{
    /// <summary>Names a monster. Once that is gone, the handle is stale for good. The first is 0.</summary>
    public enum MonsterId : ulong
    {
        /// <summary>No monster.</summary>
        Nobody = ulong.MaxValue,
    }

    /// <summary>Names a player, as a <see cref="MonsterId"/> names a monster.</summary>
    public enum PlayerId : ulong
    {
        /// <summary>No player.</summary>
        Nobody = ulong.MaxValue,
    }

    /// <summary>A kind's place in its config. Yours follow these, in order.</summary>
    public enum KindId : byte
    {
        /// <summary>Patrols, chases players, and tracks them by smell.</summary>
        Skeleton,
        /// <summary>Watches, flees, and breathes fire.</summary>
        Imp,
        /// <summary>A skeleton that keeps its distance.</summary>
        Archer,
    }

    /// <summary>A terrain's place in its config. Yours follow these, in order.</summary>
    public enum TerrainId : byte
    {
        /// <summary>Stops nothing.</summary>
        Floor,
        /// <summary>Stops bodies, sight and noise.</summary>
        Wall,
        /// <summary>Stops bodies only.</summary>
        Water,
        /// <summary>Stops sight only.</summary>
        Cover,
    }

    public partial struct Vec2
    {
        /// <summary>Makes one from its parts.</summary>
        public Vec2(float x, float y) => (X, Y) = (x, y);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"[{X}, {Y}]");
    }

    public partial struct Segment
    {
        /// <summary>Makes one from its ends.</summary>
        public Segment(Vec2 from, Vec2 to) => (From, To) = (from, to);
    }

    public partial struct Target
    {
        /// <summary>A monster as a target.</summary>
        public static implicit operator Target(MonsterId monster) =>
            new Target { Monster = monster, Player = PlayerId.Nobody };

        /// <summary>A player as a target.</summary>
        public static implicit operator Target(PlayerId player) =>
            new Target { Monster = MonsterId.Nobody, Player = player };
    }

    public partial struct NewMonster
    {
        /// <summary>Makes one from its parts.</summary>
        public NewMonster(KindId kind, Vec2 position, float facing = 0, ulong userData = 0) =>
            (Kind, Position, Facing, UserData) = (kind, position, facing, userData);
    }

    public partial struct Player
    {
        /// <summary>Makes one from its parts.</summary>
        public Player(PlayerId id, Vec2 position) => (Id, Position) = (id, position);
    }
}
