//! Labels for the connected areas, kept right as doors join and part them.

use super::nodes::{NONE, Nodes, Slot};
use super::search::Marks;

/// What an area holds. Unlike its label, this does not depend on history.
#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub nodes: u32,
    pub goal_nodes: u32,
}

/// One of the floods that race each other after a door shuts.
#[derive(Clone, Debug, Default)]
struct Flood {
    reached: Vec<Slot>,
    expanded: usize,
    /// Floods that have met share a team.
    team: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Areas {
    areas: Vec<Area>,
    unused: Vec<u32>,
    stack: Vec<Slot>,
    floods: Vec<Flood>,
    flooded_by: Marks,
}

impl Areas {
    /// Labels all the nodes of a new graph.
    pub fn new(nodes: &mut Nodes) -> Self {
        let mut areas = Self::default();
        for slot in 0..nodes.slot_count() as Slot {
            if nodes[slot].area == NONE {
                let label = areas.unused_label();
                areas.spread(nodes, slot, label);
            }
        }
        areas
    }

    pub fn get(&self, label: u32) -> Area {
        self.areas[label as usize]
    }

    /// One more than the highest label.
    pub fn label_count(&self) -> usize {
        self.areas.len()
    }

    /// Moves a node to another area, or with [`NONE`] out of all.
    pub fn relabel(&mut self, nodes: &mut Nodes, slot: Slot, label: u32) {
        let goals = u32::from(nodes[slot].has_goal);
        let old_label = std::mem::replace(&mut nodes[slot].area, label);
        if let Some(new) = self.areas.get_mut(label as usize) {
            new.nodes += 1;
            new.goal_nodes += goals;
        }
        if let Some(old) = self.areas.get_mut(old_label as usize) {
            old.nodes -= 1;
            old.goal_nodes -= goals;
            if old.nodes == 0 {
                self.unused.push(old_label);
            }
        }
    }

    /// Gives the label of the largest of the seeds' areas to all the others, and to new nodes.
    pub fn join(&mut self, nodes: &mut Nodes, seeds: &[Slot]) {
        if seeds.is_empty() {
            return;
        }
        let labels = seeds.iter().map(|&seed| nodes[seed].area);
        let largest = labels
            .filter(|&label| label != NONE)
            .max_by_key(|&label| self.get(label).nodes);
        let label = largest.unwrap_or_else(|| self.unused_label());
        for &seed in seeds {
            self.spread(nodes, seed, label);
        }
    }

    /// Finds whether the seeds, which share a label, are still connected. Floods from all of them
    /// advance in turn until one team is left, so the largest part is never walked whole.
    pub fn split(&mut self, nodes: &mut Nodes, seeds: &[Slot]) {
        let mut all_floods = std::mem::take(&mut self.floods);
        all_floods.resize_with(all_floods.len().max(seeds.len()), Flood::default);
        let floods = &mut all_floods[..seeds.len()];
        self.flooded_by.clear(nodes.slot_count());
        for (team, (flood, &seed)) in floods.iter_mut().zip(seeds).enumerate() {
            flood.reached.clear();
            flood.reached.push(seed);
            (flood.expanded, flood.team) = (0, team);
            self.flooded_by.lower(seed, team as u32);
        }
        let mut teams = seeds.len();
        for turn in (0..seeds.len()).cycle() {
            if teams <= 1 {
                break;
            }
            if !floods[turn].is_spent() {
                teams -= self.advance(nodes, floods, turn);
                if teams > 1 && floods[turn].is_spent() {
                    teams -= usize::from(self.part_if_enclosed(nodes, floods, floods[turn].team));
                }
            }
        }
        self.floods = all_floods;
    }

    /// Expands one node of a flood. Returns how many other teams it met and took in.
    fn advance(&mut self, nodes: &Nodes, floods: &mut [Flood], turn: usize) -> usize {
        let (slot, team) = (
            floods[turn].reached[floods[turn].expanded],
            floods[turn].team,
        );
        floods[turn].expanded += 1;
        let mut met = 0;
        for edge in nodes.edges(slot) {
            let Some(owner) = self.flooded_by.get(edge.to) else {
                self.flooded_by.lower(edge.to, turn as u32);
                floods[turn].reached.push(edge.to);
                continue;
            };
            let other = floods[owner as usize].team;
            if other != team {
                met += 1;
                for flood in floods.iter_mut().filter(|flood| flood.team == other) {
                    flood.team = team;
                }
            }
        }
        met
    }

    /// Makes an area of what a team has reached, if it can reach no more.
    fn part_if_enclosed(&mut self, nodes: &mut Nodes, floods: &[Flood], team: usize) -> bool {
        let mut members = floods.iter().filter(|flood| flood.team == team);
        let enclosed = members.all(Flood::is_spent);
        if enclosed {
            let label = self.unused_label();
            self.spread(nodes, floods[team].reached[0], label);
        }
        enclosed
    }

    /// Labels all that `seed` reaches without crossing a node that has the label already.
    fn spread(&mut self, nodes: &mut Nodes, seed: Slot, label: u32) {
        self.stack.push(seed);
        while let Some(slot) = self.stack.pop() {
            if nodes[slot].area != label {
                self.relabel(nodes, slot, label);
                let ends = nodes.edges(slot).iter().map(|edge| edge.to);
                self.stack
                    .extend(ends.filter(|&to| nodes[to].area != label));
            }
        }
    }

    fn unused_label(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.areas.push(Area::default());
            self.areas.len() as u32 - 1
        })
    }
}

impl Flood {
    fn is_spent(&self) -> bool {
        self.expanded == self.reached.len()
    }
}
