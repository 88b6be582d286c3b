//! One number for the whole state, from the records that a snapshot stores.
//!
//! Every record is taken apart without `..`, so a new field does not compile until it is hashed or
//! passed over by name. Everyone is named by spawn number, so no slot shows in the result.

use std::convert::Infallible;

use super::latest::{
    Body, Crumb, Effect, Field, Flood, Intent, Memory, Monster, Player, Point, Post, Request,
    Rings, Route, Sighting, Slots, Snapshot, Source,
};
use super::{MonsterList, Saved, latest};
use crate::base::{Handle, TargetKey, mix};

/// The word of an `Option` that is `None`.
const NONE: u64 = u64::MAX;

struct Hasher(u64);

impl Hasher {
    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        for word in words {
            self.0 = mix(self.0.wrapping_add(1) ^ word);
        }
    }
}

/// A list of any length as one word. Each word is mixed with a key for its place, and no mix waits
/// for another. A mix is one to one, so a change to any one word changes the sum.
#[inline(always)]
fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    const KEY_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let add = |(sum, key): (u64, u64), word: u64| {
        (
            sum.wrapping_add(mix(word ^ key)),
            key.wrapping_add(KEY_STEP),
        )
    };
    words.into_iter().fold((0, KEY_STEP), add).0
}

pub fn hash(snapshot: &Snapshot<impl MonsterList>) -> u64 {
    let Snapshot {
        seed,
        tick,
        size,
        walls,
        opaque,
        monsters,
        players,
        requests,
        field,
        effects,
        player_slots,
        // These are hashed with the monsters and the players that they belong to.
        monster_slots: _,
        rings: _,
        // What a world is set up with shows once it has changed the state.
        trail_life: _,
        kinds: _,
        waypoints: _,
        // It only saves work.
        has_doors: _,
        // These are the game's side of the world, which no tick reads.
        owed: _,
        events: _,
        scenario: _,
    } = snapshot;
    let (mut hasher, by_slot) = (Hasher(*seed), BySlot::new(snapshot));
    hasher.words([(*tick).into(), point(size.map(|side| side as i32))]);
    hasher.words(wall_words(*size, walls));
    hasher.words(wall_words(*size, opaque));
    let Ok(()) = monsters.try_for_each(|monster| {
        let words = monster_words(monster, &by_slot);
        hasher.words([digest(words.iter().map(|(_, word)| *word))]);
        Ok::<_, Infallible>(())
    });
    for (id, player) in in_spawn_order(player_slots).into_iter().zip(players) {
        hasher.words(player_words(id, player));
    }
    hasher.words(requests.iter().flat_map(request_words));
    if let Some(Field { floods, hurried }) = field {
        hasher.words(
            floods
                .iter()
                .flat_map(flood_words)
                .chain([(*hurried).into()]),
        );
    }
    hasher.words(effects.iter().flat_map(effect_words));
    hasher.0
}

/// The first monster and field in which two snapshots with different hashes differ.
pub fn first_difference(a: &Snapshot, b: &Snapshot) -> String {
    let by_slot = [a, b].map(BySlot::new);
    let differ = |(ours, theirs): (&Monster, &Monster)| {
        let words = monster_words(ours, &by_slot[0]).into_iter();
        let mut pairs = words.zip(monster_words(theirs, &by_slot[1]));
        let ((field, _), _) = pairs.find(|(x, y)| x != y)?;
        let number = number(ours.memory.id);
        Some(format!("monster {number}, {field}:\n{ours:?}\n{theirs:?}"))
    };
    let place = a.monsters.iter().zip(&b.monsters).find_map(differ);
    place.unwrap_or_else(|| "the walls, the players, the queue or a push".into())
}

/// What a snapshot keeps by slot. Each pair is the monsters' list and then the players'.
struct BySlot<'a> {
    handles: [&'a [latest::Handle]; 2],
    places: &'a [u8],
}

impl<'a> BySlot<'a> {
    fn new<M>(snapshot: &'a Snapshot<M>) -> Self {
        let Rings { places } = &snapshot.rings;
        let slots = [&snapshot.monster_slots, &snapshot.player_slots];
        Self {
            handles: slots.map(|slots| &slots.handles[..]),
            places,
        }
    }

    fn target(&self, key: TargetKey) -> u64 {
        let handle = entry(self.handles[usize::from(key.is_player())], key.slot());
        2 * number(handle) + u64::from(!key.is_player())
    }
}

fn entry<T: Copy + Default>(list: &[T], slot: usize) -> T {
    list.get(slot).copied().unwrap_or_default()
}

/// The handles in use. Their order is what pairs them with the players' records.
fn in_spawn_order(slots: &Slots) -> Vec<Handle> {
    let Slots {
        handles,
        free,
        vacated,
        // It shows in the number of the next to be spawned.
        next_number: _,
    } = slots;
    let mut unused = [&free[..], vacated].concat();
    unused.sort_unstable();
    let mut handles: Vec<_> = handles.iter().map(Handle::load).collect();
    handles.retain(|handle| unused.binary_search(&(handle.slot() as u32)).is_err());
    handles.sort_unstable();
    handles
}

/// 32 tiles a word, with wall past the end of each row.
fn wall_words([width, _]: [u32; 2], walls: &[u8]) -> impl Iterator<Item = u64> {
    let word = |bytes: &[u8]| {
        let tiles = (bytes.iter().rev()).fold(u32::MAX, |word, &byte| word << 8 | u32::from(byte));
        u64::from(tiles)
    };
    let rows = walls.chunks(width.div_ceil(8) as usize);
    rows.flat_map(move |row| row.chunks(4).map(word))
}

/// A monster as words, each with a name for [`first_difference`].
#[inline(always)]
fn monster_words(monster: &Monster, by_slot: &BySlot) -> [(&'static str, u64); 22] {
    let Monster {
        kind,
        body: Body {
            at,
            velocity,
            facing,
        },
        intent,
        memory,
        crumbs,
        route,
        post,
        round,
        // The game's own, which no tick reads.
        user_data: _,
    } = monster;
    let Intent {
        state,
        sense,
        gait,
        target,
        aim,
        queues,
        ring_bearing,
        spin,
    } = *intent;
    let Memory {
        id,
        goal,
        errand,
        timer,
        steady_until,
        ready,
        distress,
        distress_since,
        mark,
        sighting:
            Sighting {
                at: seen_at,
                velocity: seen_velocity,
                tick: seen_tick,
            },
        leg,
        stop,
        stalls,
        evictions,
        hugs_corner,
        is_diverted,
        is_rerouting,
        is_leashed,
        is_baffled,
        has_claimed,
    } = *memory;
    let granted = entry(by_slot.places, Handle::load(&id).slot());
    let orders = flagged(flagged(steady_until, is_diverted), is_rerouting);
    let duty = flagged(flagged(join(stop, evictions), is_leashed), is_baffled);
    let target = target.map_or(NONE, |key| by_slot.target(TargetKey::load(&key)));
    [
        ("id", join(number(id), *kind)),
        ("state", state as u64),
        ("target", target),
        ("sense", sense as u64),
        ("gait", flagged(gait as u64, queues)),
        ("aim", point(aim)),
        ("goal", goal.map_or(NONE, point)),
        ("route", route.as_ref().map_or(0, route_word)),
        ("leg", flagged(leg, hugs_corner)),
        ("orders", join(orders, errand as u8)),
        ("duty", duty ^ duty_word(*post, round)),
        ("ring", flagged(join(granted, ring_bearing), has_claimed)),
        ("timer", timer.into()),
        ("cooldown", ready.into()),
        ("distress", join(distress, distress_since)),
        ("progress", join(mark.to_bits(), stalls)),
        ("last sighting", point(seen_at)),
        ("last seen velocity", join(halves(seen_velocity), seen_tick)),
        ("position", point(*at)),
        ("velocity", halves(*velocity)),
        ("facing", join(*facing, spin as u16)),
        ("trail", trail_word(crumbs)),
    ]
}

fn player_words(id: Handle, player: &Player) -> [u64; 4] {
    let Player {
        at,
        previous,
        crumbs,
    } = player;
    [
        id.number(),
        point(*at),
        point(*previous),
        trail_word(crumbs),
    ]
}

fn request_words(request: &Request) -> [u64; 3] {
    let Request {
        monster,
        from,
        asked,
        // The monster's own goal when it asked. It shows in the route that answers it.
        goal: _,
    } = *request;
    [number(monster), point(from), asked.into()]
}

fn effect_words(effect: &Effect) -> [u64; 3] {
    let Effect {
        monster,
        scale,
        push: [x, y],
        unsettled,
    } = *effect;
    [
        number(monster),
        join(scale.to_bits(), unsettled),
        join(x.to_bits(), y.to_bits()),
    ]
}

fn flood_words(flood: &Flood) -> [u64; 3] {
    let Flood {
        sources,
        changed,
        settled,
    } = flood;
    let source = |&Source { player, tile }: &Source| [number(player), point(tile)];
    [
        digest(sources.iter().flat_map(source)),
        digest(changed.iter().map(|&tile| tile.into())),
        (*settled).into(),
    ]
}

/// Two tiles a word. A route with none is as good as no route.
#[inline(always)]
fn route_word(Route { goal, tiles }: &Route) -> u64 {
    let tile = |&[x, y]: &[u16; 2]| join(x, y) as u32;
    let (pairs, odd) = tiles.as_chunks();
    let ends = [
        point(*goal),
        join(tiles.len() as u32, odd.first().map_or(0, tile)),
    ];
    let pairs = pairs.iter().map(|[a, b]| join(tile(a), tile(b)));
    if tiles.is_empty() {
        0
    } else {
        digest(ends.into_iter().chain(pairs))
    }
}

fn duty_word(post: Option<Post>, round: &[Point]) -> u64 {
    let post = post.map(|Post { at, facing }| [point(at), facing.into()]);
    let stops = round.iter().copied().map(point);
    digest(post.into_iter().flatten().chain(stops))
}

fn trail_word(crumbs: &[Crumb]) -> u64 {
    digest((crumbs.iter()).flat_map(|&Crumb { at, tick }| [point(at), tick.into()]))
}

fn number(handle: latest::Handle) -> u64 {
    Handle::load(&handle).number()
}

fn point([x, y]: Point) -> u64 {
    join(x as u32, y as u32)
}

fn halves([x, y]: [i16; 2]) -> u64 {
    join(x as u16, y as u16)
}

/// `high`, above all the bits of `low`'s type.
fn join<Low: Into<u64>>(high: impl Into<u64>, low: Low) -> u64 {
    high.into() << (8 * size_of::<Low>()) | low.into()
}

fn flagged(value: impl Into<u64>, flag: bool) -> u64 {
    value.into() << 1 | u64::from(flag)
}
