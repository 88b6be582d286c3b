//! Drops this tick's breadcrumbs, before anybody sniffs.

use crate::base::{Tally, Workers};
use crate::fast::store::{BLOCK, Rows, Trails};
use crate::fast::tables::Tables;
use crate::grid::Point;
use crate::model::DropSchedule;
use crate::sim::SimState;
use crate::simd::{Isa, Simd, dispatch, work_list};

work_list! {
    /// A monster that drops a crumb, and where.
    BlockDrops of Dropped { slot, x, y }
}

/// One worker's share of a tick's crumbs.
#[derive(Default)]
pub struct Drops {
    of_block: BlockDrops,
    all: Vec<(usize, Point)>,
}

#[inline(never)]
pub fn drop_for_players(
    sim: &SimState,
    trails: &mut Trails,
    scratch: &mut Drops,
    tally: &mut Tally,
) {
    let (tick, players) = (sim.tick, &sim.population.players);
    trails.advance(tick);
    if DropSchedule::on_beat(tick) == DropSchedule::PLAYER {
        scratch.all.extend(
            players
                .slots
                .live_slots()
                .map(|slot| (slot, players.at(slot))),
        );
        scratch.deliver(tick, trails);
    }
    tally.total.crumbs += trails.live();
}

impl Drops {
    fn deliver(&mut self, tick: u32, trails: &mut Trails) {
        trails.drop_crumbs(tick, &self.all);
        self.all.clear();
    }
}

/// `rows` are as the last tick and the game's edits left them.
#[inline(never)]
pub fn drop_for_monsters(
    isa: Isa,
    sim: &SimState,
    tables: &Tables,
    rows: &Rows,
    trails: &mut Trails,
    workers: &mut Workers<impl AsMut<Drops> + Send>,
    tally: &mut Tally,
) {
    workers.for_each_task(0..rows.blocks.len(), |worker, block| {
        let Drops { of_block, all } = worker.as_mut();
        list_drops(isa, sim, tables, rows, block, of_block);
        all.extend(
            of_block
                .iter()
                .map(|one| (one.slot as usize, Point::new(one.x, one.y))),
        );
    });
    trails.advance(sim.tick);
    for worker in workers.iter_mut() {
        worker.as_mut().deliver(sim.tick, trails);
    }
    tally.total.crumbs += trails.live();
    if !tally.by_kind.is_empty() {
        for slot in sim.population.monsters.live_slots() {
            let crumbs = trails.crumbs(slot, sim.tick).count() as u64;
            tally.by_kind[usize::from(sim.population.kind_by_slot[slot])].crumbs += crumbs;
        }
    }
}

dispatch! {
    fn list_drops(sim: &SimState, tables: &Tables, rows: &Rows, block: usize, drops: &mut BlockDrops) = list_drops_in_lanes
}

#[inline(always)]
fn list_drops_in_lanes<S: Simd>(
    simd: S,
    sim: &SimState,
    tables: &Tables,
    rows: &Rows,
    block: usize,
    drops: &mut BlockDrops,
) {
    let beat = DropSchedule::on_beat(sim.tick).beat() as i32;
    let (intents, places, first_row) = (
        &rows.blocks[block].intents,
        rows.places.view(),
        block * BLOCK,
    );
    let (len, mut drops) = ((rows.len() - first_row).min(BLOCK), drops.refill());
    for index in simd.starts(0..len) {
        let (tag, at) = (
            intents.tags(simd, index),
            places.places(simd, first_row + index),
        );
        let slot = places.identities(simd, first_row + index).slots();
        let mut is_due = tag.beats().eq(beat)
            & tables.leaves_trail.ints(tag.kinds()).eq(1)
            & simd.tail_mask(index, len);
        if sim.population.monsters.has_removals() {
            is_due = is_due & sim.population.monsters.are_alive(slot);
        }
        drops.push_lanes(
            is_due,
            Dropped {
                slot,
                x: at.x,
                y: at.y,
            },
        );
    }
}
