// What a game does between ticks. If any item of a batch is refused, none is carried out.

using System;
using static Hordekeep.Interop;
using static Hordekeep.Native;

namespace Hordekeep
{
    public sealed unsafe partial class World
    {
        /// <summary>Adds a monster.</summary>
        public MonsterId Spawn(KindId kind, Vec2 position, float facing = 0, ulong userData = 0)
        {
            var monster = new NewMonster(kind, position, facing, userData);
            MonsterId id;
            Check(hk_spawn(Changing, &monster, 1, &id));
            return id;
        }

        /// <summary>Adds monsters, and writes their handles to <paramref name="ids"/> if that is given.</summary>
        public void Spawn(ReadOnlySpan<NewMonster> monsters, Span<MonsterId> ids = default)
        {
            if (!ids.IsEmpty) SameLength(monsters.Length, ids.Length, nameof(ids));
            fixed (NewMonster* first = monsters)
            fixed (MonsterId* handles = ids)
                Check(hk_spawn(Changing, first, (nuint)monsters.Length, handles));
        }

        /// <summary>Removes a monster.</summary>
        public void Despawn(MonsterId monster) => Check(hk_despawn(Changing, &monster, 1));

        /// <summary>Removes monsters. One may be listed twice.</summary>
        public void Despawn(ReadOnlySpan<MonsterId> monsters)
        {
            fixed (MonsterId* ids = monsters) Check(hk_despawn(Changing, ids, (nuint)monsters.Length));
        }

        /// <summary>Adds a player. Monsters never push one.</summary>
        public PlayerId AddPlayer(Vec2 position)
        {
            PlayerId id;
            Check(hk_add_player(Changing, position, &id));
            return id;
        }

        /// <summary>Puts a player somewhere, however far away. <see cref="Slide"/> respects the walls.</summary>
        public void MovePlayer(PlayerId player, Vec2 to) => MovePlayers(stackalloc[] { new Player(player, to) });

        /// <summary>Puts players in their places.</summary>
        public void MovePlayers(ReadOnlySpan<Player> players)
        {
            fixed (Player* first = players) Check(hk_move_players(Changing, first, (nuint)players.Length));
        }

        /// <summary>Removes a player, and its trail.</summary>
        public void RemovePlayer(PlayerId player) => Check(hk_remove_player(Changing, player));

        /// <summary>Commands a group to run to a place, and to ignore all on the way. It holds until it is done or replaced.</summary>
        public void CommandMove(ReadOnlySpan<MonsterId> monsters, Vec2 to)
        {
            fixed (MonsterId* ids = monsters) Check(hk_command_move(Changing, ids, (nuint)monsters.Length, to));
        }

        /// <summary>As <see cref="CommandMove"/>, but they fight what they sense on the way, and then go on.</summary>
        public void CommandAttackMove(ReadOnlySpan<MonsterId> monsters, Vec2 to)
        {
            fixed (MonsterId* ids = monsters) Check(hk_command_attack_move(Changing, ids, (nuint)monsters.Length, to));
        }

        /// <summary>Commands a group to go for a target, seen or not, until it is gone.</summary>
        public void CommandAttack(ReadOnlySpan<MonsterId> monsters, Target target)
        {
            fixed (MonsterId* ids = monsters) Check(hk_command_attack(Changing, ids, (nuint)monsters.Length, target));
        }

        /// <summary>Commands a group to stay, and to attack what is in reach.</summary>
        public void CommandHold(ReadOnlySpan<MonsterId> monsters)
        {
            fixed (MonsterId* ids = monsters) Check(hk_command_hold(Changing, ids, (nuint)monsters.Length));
        }

        /// <summary>Gives a group back to its kinds' own behaviour.</summary>
        public void CommandRelease(ReadOnlySpan<MonsterId> monsters)
        {
            fixed (MonsterId* ids = monsters) Check(hk_command_release(Changing, ids, (nuint)monsters.Length));
        }

        /// <summary>Sends one monster walking to a place. Unlike a command, this ends if it notices a target.</summary>
        public void Order(MonsterId monster, Vec2 to) => Check(hk_order(Changing, monster, to));

        /// <summary>Has one monster patrol these stops in order, while it is calm.</summary>
        public void SetRound(MonsterId monster, ReadOnlySpan<Vec2> stops)
        {
            fixed (Vec2* first = stops) Check(hk_set_round(Changing, monster, first, (nuint)stops.Length));
        }

        /// <summary>Makes monsters alert to whoever hit them. Their own senses take over from then on.</summary>
        public void Alert(ReadOnlySpan<MonsterId> monsters, Target target)
        {
            fixed (MonsterId* ids = monsters) Check(hk_alert(Changing, ids, (nuint)monsters.Length, target));
        }

        /// <summary>Stops monsters from sensing and acting for a time, or for what is left of a longer stun.</summary>
        public void Stun(ReadOnlySpan<MonsterId> monsters, float seconds)
        {
            fixed (MonsterId* ids = monsters) Check(hk_stun(Changing, ids, (nuint)monsters.Length, seconds));
        }

        /// <summary>Multiplies monsters' speeds until the next such call: 0.5 slows, 0 roots, and 1 puts them back.</summary>
        public void SetSpeedScale(ReadOnlySpan<MonsterId> monsters, float scale)
        {
            fixed (MonsterId* ids = monsters) Check(hk_set_speed_scale(Changing, ids, (nuint)monsters.Length, scale));
        }

        /// <summary>Makes monsters of another kind. They keep their handles and user data.</summary>
        public void SetKind(ReadOnlySpan<MonsterId> monsters, KindId kind)
        {
            fixed (MonsterId* ids = monsters) Check(hk_set_kind(Changing, ids, (nuint)monsters.Length, kind));
        }

        /// <summary>Knocks each monster back by its velocity, which fades in 0.4 s: 10 carries it about 2 tiles.</summary>
        public void Push(ReadOnlySpan<MonsterId> monsters, ReadOnlySpan<Vec2> velocities)
        {
            fixed (MonsterId* ids = monsters)
            fixed (Vec2* values = velocities)
                Check(hk_push(Changing, ids, values, SameLength(monsters.Length, velocities.Length, nameof(velocities))));
        }

        /// <summary>Puts each monster in its place, at rest.</summary>
        public void Teleport(ReadOnlySpan<MonsterId> monsters, ReadOnlySpan<Vec2> places)
        {
            fixed (MonsterId* ids = monsters)
            fixed (Vec2* values = places)
                Check(hk_teleport(Changing, ids, values, SameLength(monsters.Length, places.Length, nameof(places))));
        }

        /// <summary>Turns each monster at once, to so many degrees from +x toward +y.</summary>
        public void Face(ReadOnlySpan<MonsterId> monsters, ReadOnlySpan<float> facings)
        {
            fixed (MonsterId* ids = monsters)
            fixed (float* values = facings)
                Check(hk_face(Changing, ids, values, SameLength(monsters.Length, facings.Length, nameof(facings))));
        }

        /// <summary>Keeps a number of the game's own with each monster.</summary>
        public void SetUserData(ReadOnlySpan<MonsterId> monsters, ReadOnlySpan<ulong> data)
        {
            fixed (MonsterId* ids = monsters)
            fixed (ulong* values = data)
                Check(hk_set_user_data(Changing, ids, values, SameLength(monsters.Length, data.Length, nameof(data))));
        }

        /// <summary>Makes a noise, which calm monsters hear within both its loudness and their "hearing", in tiles.</summary>
        public void MakeNoise(Vec2 at, float loudness) => Check(hk_make_noise(Changing, at, loudness));

        /// <summary>Changes a tile. Sight, collision and routes follow at once.</summary>
        public void SetTerrain(int x, int y, TerrainId terrain) => Check(hk_set_terrain(Changing, x, y, terrain));
    }
}
