//! Finds the parts that a graph has fallen into, without walking the largest of them whole.

use super::search::Stamps;

/// A breadth-first flood from one seed.
#[derive(Clone, Debug, Default)]
struct Flood {
    /// The vertex to expand next and the one reached last, as places in [`Splitter::reached`].
    next: Option<usize>,
    last: usize,
    /// Floods that have met are in one part, which bears the number of one of them.
    part: usize,
}

/// Scratch memory for [`Self::split`].
#[derive(Clone, Debug, Default)]
pub struct Splitter {
    floods: Vec<Flood>,
    /// Each vertex reached, and the place of the next that the same flood reached.
    reached: Vec<(u32, Option<usize>)>,
    flooded_by: Stamps,
    neighbours: Vec<u32>,
}

impl Splitter {
    /// Appends to `cut_off` one seed from each connected part that the seeds are in, but for one
    /// part. Floods from all the seeds advance in turn, until only that one is still growing.
    ///
    /// The vertices are below `vertices`, and `list_neighbours` appends those of one to a list.
    pub fn split(
        &mut self,
        seeds: &[u32],
        vertices: usize,
        mut list_neighbours: impl FnMut(u32, &mut Vec<u32>),
        cut_off: &mut Vec<u32>,
    ) {
        self.start(seeds, vertices);
        let mut parts = seeds.len();
        for turn in (0..seeds.len()).cycle() {
            if parts <= 1 {
                break;
            }
            let Some(place) = self.floods[turn].next else {
                continue;
            };
            list_neighbours(self.reached[place].0, &mut self.neighbours);
            parts -= self.take_neighbours(turn);
            self.floods[turn].next = self.reached[place].1;
            if parts > 1 && self.floods[turn].next.is_none() && self.is_enclosed(turn) {
                cut_off.push(seeds[turn]);
                parts -= 1;
            }
        }
    }

    fn start(&mut self, seeds: &[u32], vertices: usize) {
        self.flooded_by.clear(vertices);
        self.floods.clear();
        self.reached.clear();
        for (index, &seed) in seeds.iter().enumerate() {
            self.flooded_by.lower(seed, index as u32);
            self.reached.push((seed, None));
            self.floods.push(Flood {
                next: Some(index),
                last: index,
                part: index,
            });
        }
    }

    /// Adds the listed neighbours to a flood. Returns how many other parts it met and took in.
    fn take_neighbours(&mut self, turn: usize) -> usize {
        let (part, mut met) = (self.floods[turn].part, 0);
        for vertex in self.neighbours.drain(..) {
            let Some(owner) = self.flooded_by.get(vertex) else {
                self.flooded_by.lower(vertex, turn as u32);
                let place = self.reached.len();
                self.reached[std::mem::replace(&mut self.floods[turn].last, place)].1 = Some(place);
                self.reached.push((vertex, None));
                continue;
            };
            let other = self.floods[owner as usize].part;
            if other != part {
                met += 1;
                for flood in self.floods.iter_mut().filter(|flood| flood.part == other) {
                    flood.part = part;
                }
            }
        }
        met
    }

    /// Whether the part that a flood is in can reach no more.
    fn is_enclosed(&self, turn: usize) -> bool {
        let part = self.floods[turn].part;
        let mut members = self.floods.iter().filter(|flood| flood.part == part);
        members.all(|flood| flood.next.is_none())
    }
}
