//! Format version 2, which release 0.2 wrote.

use super::{Event, Handle, Player, Request, Upgrade, monster};
use crate::base::ColdSort;
use crate::save::Sink;
use crate::{Kind, Result, base};

/// A kind of version 1, and then the keys that were new.
type SecondKind = (Kind, f32, bool, [f32; 4]);
/// The sources, the tiles that have changed, and how many are settled.
type Flood = (Vec<(Handle, [i32; 2])>, Vec<u32>, u32);
/// A speed scale, a push, and the ticks until the monster has settled.
type Effect = (f32, [f32; 2], u8);

pub fn upgrade(body: &[u8]) -> Result<Vec<u8>> {
    let mut old = Upgrade::new(body);
    old.copy::<u64>("seed")?;
    old.copy::<f32>("trail_life")?;
    let kinds = old.read::<Vec<SecondKind>>()?.into_iter().map(kind);
    old.to.put("kinds", &Vec::from_iter(kinds));
    old.copy::<[u32; 2]>("size")?;
    old.copy::<Vec<u8>>("walls")?;
    old.copy::<Vec<u8>>("opaque")?;
    let slots = old.copy_clock_and_slots()?;
    old.copy::<Vec<Player>>("players")?;
    old.copy::<Vec<Request>>("requests")?;
    old.copy::<Vec<u8>>("rings")?;
    old.copy::<Option<([Flood; 3], u8)>>("field")?;
    let effects = old.read::<Vec<(base::Handle, Effect)>>()?.into_iter();
    let mut effects = Vec::from_iter(effects.map(|(id, effect)| (id.slot(), effect)));
    effects.cold_sort_by_key(|&(slot, _)| slot);
    old.to.put_each("effects", effects.iter());
    old.copy::<Vec<Event>>("events")?;
    if old.read::<bool>()? {
        old.copy_scenario()?;
        old.copy::<(f64, Vec<Handle>)>("scenario.battle")?;
        old.copy::<Vec<[u16; 3]>>("scenario.area")?;
    }
    monster::write(old.read()?, slots, &mut old.to)?;
    old.finish()
}

fn kind((first, swarms, returns, [leash, touch, loyalty, mass]): SecondKind) -> Kind {
    Kind {
        swarms,
        returns,
        leash,
        touch,
        loyalty,
        mass,
        ..first
    }
}
