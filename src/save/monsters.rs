//! The two sections that hold most of a snapshot, and so have encodings that are quick to read.
//! All their numbers are little-endian.
//!
//! `monsters` has the living in the order of their slots, in batches of [`BATCH`]. A batch has four
//! parts: the kinds and bodies, the intents, the memories and the activities. Each part is
//! [`Packed`], and stored as a count of columns (8 bits) and then the columns: word 0 of each monster,
//! word 1 of each, and so on. Columns of zeros at the end are left out, so a part can gain fields.
//!
//! `routes` has, for each route, its monster's slot (32 bits), its goal (2 x 32), whether it is near
//! (8), and the length (16) and bytes of its [`StoredTiles`].

use super::{require, take, take_array, unknown};
use crate::Result;
use crate::base::{Handle, Packed};
use crate::grid::Point;
use crate::model::{Activity, Memory, Monster};
use crate::nav::{Route, StoredTiles};

pub const BATCH: usize = 64;
/// The most words of one part.
const WIDEST: usize = 8;

/// Adds a batch to these bytes.
pub fn write_batch(monsters: &[Monster], bytes: &mut Vec<u8>) {
    write_part(monsters, |one| (one.kind, one.body), bytes);
    write_part(monsters, |one| one.intent, bytes);
    write_part(monsters, |one| one.memory, bytes);
    write_part(monsters, |one| one.memory.activity, bytes);
}

/// Sets a list to the next batch, which has the monsters with these handles.
pub fn read_batch(bytes: &mut &[u8], ids: &[Handle], monsters: &mut Vec<Monster>) -> Result<()> {
    let blank = Monster::new(Handle::new(0, 0), 0, false, Point::default(), 0);
    monsters.resize(ids.len(), blank);
    read_part(bytes, monsters, |one, (kind, body)| {
        (one.kind, one.body) = (kind, body)
    })?;
    read_part(bytes, monsters, |one, intent| one.intent = intent)?;
    read_part(bytes, monsters, |one, memory: Memory| one.memory = memory)?;
    read_part(bytes, monsters, |one, activity: Activity| {
        (one.memory.activity, one.intent.state) = (activity, activity.state());
    })?;
    for (monster, &id) in monsters.iter_mut().zip(ids) {
        monster.memory.id = id;
    }
    Ok(())
}

/// One word of each monster of a batch.
type Column = [[u8; 8]; BATCH];

const ZEROS: Column = [[0; 8]; BATCH];

#[inline(always)]
fn pack<T: Packed>(value: &T) -> [u64; WIDEST] {
    const { assert!(T::BITS <= 64 * WIDEST) };
    let mut words = [0; WIDEST];
    value.pack(&mut words, 0);
    words
}

fn write_part<T: Packed>(monsters: &[Monster], part: impl Fn(&Monster) -> T, bytes: &mut Vec<u8>) {
    let (mut columns, width) = ([ZEROS; WIDEST], T::BITS.div_ceil(64));
    for (row, monster) in monsters.iter().enumerate() {
        let words = pack(&part(monster));
        for column in 0..width {
            columns[column][row] = words[column].to_le_bytes();
        }
    }
    let last = columns[..width].iter().rposition(|column| *column != ZEROS);
    let count = last.map_or(0, |last| last + 1);
    bytes.push(count as u8);
    for column in &columns[..count] {
        bytes.extend_from_slice(column[..monsters.len()].as_flattened());
    }
}

fn read_part<T: Packed>(
    bytes: &mut &[u8],
    monsters: &mut [Monster],
    put: impl Fn(&mut Monster, T),
) -> Result<()> {
    let later = || unknown("a state or a field of a monster");
    let (mut columns, width) = ([ZEROS; WIDEST], T::BITS.div_ceil(64));
    let count = usize::from(take(bytes, 1)?[0]);
    for column in columns[..width].get_mut(..count).ok_or_else(later)? {
        let column = column[..monsters.len()].as_flattened_mut();
        column.copy_from_slice(take(bytes, column.len())?);
    }
    let (mut lost, mut is_sound) = (0, true);
    for (row, monster) in monsters.iter_mut().enumerate() {
        let mut words = [0; WIDEST];
        for column in 0..width {
            words[column] = u64::from_le_bytes(columns[column][row]);
        }
        let Some(value) = T::unpack(&words, 0) else {
            return Err(later());
        };
        // A bit that is lost on the way back belongs to a field that this release lacks.
        let again = pack(&value);
        for column in 0..width {
            lost |= words[column] ^ again[column];
        }
        is_sound &= value.is_sound();
        put(monster, value);
    }
    require(is_sound, "a monster is wrong")?;
    (lost == 0).then_some(()).ok_or_else(later)
}

/// Adds a route to these bytes.
#[inline]
pub fn write_route(slot: usize, route: Route, bytes: &mut Vec<u8>) {
    let tiles = route.stored_tiles();
    for number in [slot as u32, route.goal.x as u32, route.goal.y as u32] {
        bytes.extend_from_slice(&number.to_le_bytes());
    }
    bytes.push(tiles.is_near.into());
    bytes.extend_from_slice(&(tiles.bytes.len() as u16).to_le_bytes());
    bytes.extend_from_slice(tiles.bytes);
}

/// Gives the next route's slot, goal and tiles.
#[inline]
pub fn read_route<'a>(bytes: &mut &'a [u8]) -> Result<(usize, Point, StoredTiles<'a>)> {
    let mut number = || take_array(bytes).map(u32::from_le_bytes);
    let (slot, goal) = (number()?, Point::new(number()? as i32, number()? as i32));
    let [is_near, low, high] = take_array(bytes)?;
    let tiles = StoredTiles {
        is_near: is_near != 0,
        bytes: take(bytes, u16::from_le_bytes([low, high]).into())?,
    };
    Ok((slot as usize, goal, tiles))
}
