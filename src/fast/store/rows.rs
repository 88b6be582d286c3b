//! All the hot columns: what a tick reads of a monster that has nothing to decide.

use super::block::{pack, unpack};
use super::{BLOCK, Block, Identity, Places, RowValues, Stance, Tag, UNREAD};
use crate::model::{Body, Intent, Monster, Sense, State};
use crate::simd::{Scalar, Simd, Table};

/// A row a monster, in the order of the last sort, and then those spawned since.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub places: Places,
    pub blocks: Vec<Box<Block>>,
}

impl Rows {
    /// The size of one monster's hot columns.
    pub const BYTES: usize = 4 * size_of::<i32>() + size_of::<Block>() / BLOCK;

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Makes room for this many rows.
    pub fn reserve(&mut self, len: usize) {
        self.places.reserve(len);
        self.blocks.reserve_exact(len.div_ceil(BLOCK));
    }

    /// Appends a monster, out of order until the next sort, and gives its row.
    pub fn push(&mut self, monster: &Monster, running_stances: &Table) -> usize {
        let row = self.len();
        self.places.resize(row + 1);
        if row / BLOCK == self.blocks.len() {
            self.add_block();
        }
        self.write(row, monster, running_stances);
        row
    }

    /// Inlined, this would have every `push` probe a block's worth of stack.
    #[inline(never)]
    fn add_block(&mut self) {
        self.blocks.push(Box::default());
    }

    pub fn write(&mut self, row: usize, monster: &Monster, running_stances: &Table) {
        let Monster {
            body,
            kind,
            memory,
            intent,
        } = monster;
        let identity = Identity::new(memory.id.slot(), *kind).seeing(intent.sense == Sense::Sight);
        let places = &mut self.places;
        (places.x[row], places.y[row], places.identity[row]) = (body.at.x, body.at.y, identity.0);
        let (Block { intents, motion }, index) =
            (&mut *self.blocks[row / BLOCK], Block::index(row));
        motion.velocity[index] = pack(body.velocity);
        motion.pose[index] = body.facing.into();
        motion.wall_window[index] = UNREAD;
        intents.tag[index] = Tag::new(*kind, monster.schedule()).0;
        intents.set(&mut motion.pose, index, intent);
        let [tag, pose] = [intents.tag[index], motion.pose[index]].map(|word| Scalar.ints(word));
        places.stance[row] = Stance::new(running_stances, Tag(tag), pose).0.sum();
    }

    /// Takes newly sorted places, and moves the other columns to suit. A whole new crowd is in no
    /// order, so they go one at a time, which takes little room.
    pub fn reorder(&mut self, places: &Places, old_rows: &[i32]) {
        self.places.clone_from(places);
        let mut old = Vec::with_capacity(self.blocks.len() * BLOCK);
        for column in 0..RowValues::default().len() {
            old.clear();
            for block in &self.blocks {
                old.extend_from_slice(&(*block.columns()[column])[..BLOCK]);
            }
            let sources = old_rows[..places.len()].chunks(BLOCK);
            for (block, sources) in self.blocks.iter_mut().zip(sources) {
                for (value, &row) in block.columns_mut()[column].iter_mut().zip(sources) {
                    *value = old[row as usize];
                }
            }
        }
        self.blocks.truncate(places.len().div_ceil(BLOCK));
    }

    pub fn forget_walls(&mut self, row: usize) {
        self.blocks[row / BLOCK].motion.wall_window[Block::index(row)] = UNREAD;
    }

    #[inline(always)]
    pub fn body(&self, row: usize) -> Body {
        self.blocks[row / BLOCK].body(Block::index(row), self.places.at(row))
    }

    #[inline(always)]
    pub fn state(&self, row: usize) -> State {
        Tag(self.blocks[row / BLOCK].intents.tag[Block::index(row)]).state()
    }

    pub fn intent(&self, row: usize) -> Intent {
        let Block { intents, motion } = &*self.blocks[row / BLOCK];
        intents.get(&motion.pose, Block::index(row))
    }
}

impl Block {
    /// Where in its block a row of the world is.
    #[inline(always)]
    pub fn index(row: usize) -> i32 {
        (row % BLOCK) as i32
    }

    #[inline(always)]
    pub fn body(&self, index: i32, at: crate::grid::Point) -> Body {
        Body {
            at,
            velocity: unpack(self.motion.velocity[index]),
            facing: self.motion.pose[index] as u16,
        }
    }
}
