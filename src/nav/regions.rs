//! Storage for regions: sets of nodes that are connected within one square block of the map.

use super::nodes::NONE;

/// Where a region is stored. It depends on the history of the doors, so no result may.
pub type RegionId = u32;

/// What a region or an area holds. Unlike its id, an area's size does not depend on history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub nodes: u32,
    pub goal_nodes: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The region one level up that holds this one. [`NONE`] for an area.
    pub parent: RegionId,
    /// A region with no nodes is vacant.
    pub size: Size,
    /// The key of any tile in its block.
    pub key: u32,
    /// 1 for a region of nodes, 2 for a region of those regions, and so on.
    pub level: u32,
    first_link: u32,
}

/// How many edges lead from a region to another of its level. A region's links form a list.
#[derive(Clone, Copy, Debug)]
struct Link {
    to: RegionId,
    edges: i32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Regions {
    regions: Vec<Region>,
    vacant: Vec<RegionId>,
    links: Vec<Link>,
    vacant_links: Vec<u32>,
}

impl Regions {
    /// One more than the highest id.
    pub fn id_count(&self) -> usize {
        self.regions.len()
    }

    /// Adds an empty region, which the caller must fill.
    pub fn add(&mut self, level: u32, key: u32, parent: RegionId) -> RegionId {
        let region = Region {
            parent,
            size: Size::default(),
            key,
            level,
            first_link: NONE,
        };
        store(&mut self.regions, &mut self.vacant, region)
    }

    /// The topmost region that holds this one.
    #[inline]
    pub fn root(&self, mut id: RegionId) -> RegionId {
        while self[id].parent != NONE {
            id = self[id].parent;
        }
        id
    }

    /// Moves a size out of one region and all that hold it, and into another and all that hold
    /// that. Either may be [`NONE`]. A region that is left empty becomes vacant.
    pub fn transfer(&mut self, size: Size, mut from: RegionId, mut to: RegionId) {
        while let Some(region) = self.regions.get_mut(to as usize) {
            region.size.nodes += size.nodes;
            region.size.goal_nodes += size.goal_nodes;
            to = region.parent;
        }
        while let Some(region) = self.regions.get_mut(from as usize) {
            region.size.nodes -= size.nodes;
            region.size.goal_nodes -= size.goal_nodes;
            if region.size.nodes == 0 {
                debug_assert_eq!(region.first_link, NONE, "an empty region has edges");
                self.vacant.push(from);
            }
            from = region.parent;
        }
    }

    /// The regions that edges lead to from this one, and how many lead to each.
    pub fn links(&self, id: RegionId) -> impl Iterator<Item = (RegionId, i32)> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self[id].first_link), move |before| link(before.next))
            .map(|link| (link.to, link.edges))
    }

    /// Counts more edges from one region to another, or fewer. Says whether that made or ended
    /// their link.
    pub fn count_edges(&mut self, from: RegionId, to: RegionId, edges: i32) -> bool {
        let (mut before, mut index) = (NONE, self[from].first_link);
        while let Some(link) = self.links.get(index as usize).filter(|link| link.to != to) {
            (before, index) = (index, link.next);
        }
        let Some(link) = self.links.get_mut(index as usize) else {
            let next = self[from].first_link;
            let link = Link { to, edges, next };
            self[from].first_link = store(&mut self.links, &mut self.vacant_links, link);
            return true;
        };
        link.edges += edges;
        let Link { edges, next, .. } = *link;
        if edges == 0 {
            match self.links.get_mut(before as usize) {
                Some(before) => before.next = next,
                None => self[from].first_link = next,
            }
            self.vacant_links.push(index);
        }
        edges == 0
    }
}

/// Puts an item in a vacant place, or else at the end, and says where.
fn store<T>(items: &mut Vec<T>, vacant: &mut Vec<u32>, item: T) -> u32 {
    let Some(index) = vacant.pop() else {
        items.push(item);
        return items.len() as u32 - 1;
    };
    items[index as usize] = item;
    index
}

impl std::ops::Index<RegionId> for Regions {
    type Output = Region;

    #[inline]
    fn index(&self, id: RegionId) -> &Region {
        &self.regions[id as usize]
    }
}

impl std::ops::IndexMut<RegionId> for Regions {
    #[inline]
    fn index_mut(&mut self, id: RegionId) -> &mut Region {
        &mut self.regions[id as usize]
    }
}
