//! All the hot columns: what a tick reads of a monster that has nothing to decide.

use super::block::{pack, unpack};
use super::{BLOCK, Block, Identity, Places, Tag, UNREAD};
use crate::model::{Body, Intent, Monster, Sense, State};

/// A row a monster, in the order of the last sort, and then those spawned since.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub places: Places,
    pub blocks: Vec<Block>,
}

impl Rows {
    /// The size of one monster's hot columns.
    pub const BYTES: usize = 3 * size_of::<i32>() + size_of::<Block>() / BLOCK;

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Makes room for this many rows.
    pub fn reserve(&mut self, len: usize) {
        self.places.reserve(len);
        self.blocks.reserve_exact(len.div_ceil(BLOCK));
    }

    /// Appends a monster, out of order until the next sort, and gives its row.
    pub fn push(&mut self, monster: &Monster) -> usize {
        let row = self.len();
        self.places.resize(row + 1);
        if row / BLOCK == self.blocks.len() {
            self.add_block();
        }
        self.write(row, monster);
        row
    }

    /// Inlined, this would have every `push` probe a block's worth of stack.
    #[inline(never)]
    fn add_block(&mut self) {
        self.blocks.push(Block::default());
    }

    pub fn write(&mut self, row: usize, monster: &Monster) {
        let Monster {
            body,
            kind,
            memory,
            intent,
        } = monster;
        let identity = Identity::new(memory.id.slot(), *kind).seeing(intent.sense == Sense::Sight);
        let places = &mut self.places;
        (places.x[row], places.y[row], places.identity[row]) = (body.at.x, body.at.y, identity.0);
        let (Block { intents, motion }, index) = (&mut self.blocks[row / BLOCK], Block::index(row));
        motion.velocity[index] = pack(body.velocity);
        motion.pose[index] = body.facing.into();
        motion.wall_window[index] = UNREAD;
        intents.tag[index] = Tag::new(*kind, monster.schedule()).0;
        intents.set(&mut motion.pose, index, intent);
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
        let Block { intents, motion } = &self.blocks[row / BLOCK];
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
