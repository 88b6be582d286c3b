//! Changing a kind while the world runs.

use super::commands::put;
use super::population::require_room;
use super::{KindId, World};
use crate::model::{KindParams, KindTable, Monster};
use crate::nav::Graph;
use crate::rules::Agent;
use crate::sim::{Footing, Outbox, SimState};
use crate::{Kind, Result};

impl World {
    /// Replaces a kind, for its living monsters too: an upgrade, or a balance patch. Any key may
    /// change, and so may the name.
    ///
    /// A monster carries on with what it was doing if its new keys allow that, and otherwise changes
    /// as it would under [`set_kind`](Self::set_kind). One that no longer fits where it stands is put
    /// on the nearest place where it does.
    ///
    /// It costs a pass over all the monsters. A way of moving that no kind had before costs a pass
    /// over the map too, as making a world does.
    ///
    /// ```
    /// # use hordekeep::{Config, Level, World};
    /// # let mut world = World::new(Level::from_text("........")?, Config::default())?;
    /// let skeleton = world.kind_id("skeleton").expect("built in");
    /// let mut quicker = world.config().kinds[skeleton.index()].clone();
    /// quicker.run_speed *= 1.5;
    /// world.replace_kind(skeleton, quicker)?;
    /// # Ok::<(), hordekeep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the id is of another world, the new kind fits nowhere on the map, or [`World::new`] would
    /// refuse the kinds with this one among them. Nothing then changes.
    pub fn replace_kind(&mut self, id: KindId, kind: Kind) -> Result<()> {
        let replaced = self.own_kind(id)?;
        let mut kinds = self.config.kinds.clone();
        kinds[id.index()] = kind;
        let table = KindTable::new(&kinds, &self.sim.map.table)?;
        let new_footing = self.footing_to_add(&table, replaced, &kinds[id.index()])?;

        let old_mobility = self.sim.footing(replaced).mobility;
        self.config.kinds = kinds;
        let old = self.sim.replace_kinds(table, new_footing);
        let has_new_footing = self.sim.footing(replaced).mobility != old_mobility;
        // An engine lays its tables and its trails out for the kinds that it starts with.
        self.switch_backend();
        self.edit_all(|sim, monster, outbox| {
            let old = &old[monster.kind];
            if monster.kind == replaced {
                refit(sim, monster, outbox, old, has_new_footing);
            }
            // The other kinds may now hunt or fear this one, or reach it from further off.
            Agent::new(sim, monster, outbox).revise_kind(old);
        });
        Ok(())
    }

    /// The footing of a new kind, unless the map has it already. Refuses a kind that fits nowhere.
    fn footing_to_add(&self, table: &KindTable, index: u8, kind: &Kind) -> Result<Option<Footing>> {
        let (map, mobility) = (
            &self.sim.map,
            table.mobilities()[usize::from(table[index].footing)],
        );
        if let Some(known) = map.footings.iter().find(|it| it.mobility == mobility) {
            return require_room(known, kind).map(|()| None);
        }
        let footing = map.new_footing(mobility, |cells, goals| {
            (self.execution).install(|parallelism| Graph::build(cells, goals, parallelism))
        });
        require_room(&footing, kind).map(|()| Some(footing))
    }
}

/// Suits a monster's body, route and post to its kind, which had the keys of `old` until now.
pub(super) fn refit(
    sim: &SimState,
    monster: &mut Monster,
    outbox: &mut Outbox,
    old: &KindParams,
    has_new_footing: bool,
) {
    let new = &sim.kinds[monster.kind];
    let at = sim.footing(monster.kind).settle(monster.body.at, new.core);
    if has_new_footing {
        put(sim, monster, outbox, at);
    } else if at != monster.body.at || new.run < old.run {
        (monster.body.at, monster.body.velocity) = (at, [0; 2]);
    }
    let mut agent = Agent::new(sim, monster, outbox);
    match new.keeps_post() && !old.keeps_post() || new.returns && !old.returns {
        true => agent.take_post_here(),
        false => agent.refit_post(),
    }
}
