//! Guards' posts and rounds. Both are by slot, and take no memory in a world that has none.

use crate::grid::Point;

/// Where a guard belongs or, for one on a leash with no post, where its alert began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Post {
    pub at: Point,
    pub facing: u16,
}

#[derive(Clone, Debug, Default)]
pub struct Duties {
    posts: Vec<Post>,
    rounds: Vec<Box<[Point]>>,
}

impl Duties {
    pub fn post(&self, slot: usize) -> Post {
        self.posts.get(slot).copied().unwrap_or_default()
    }

    pub fn set_post(&mut self, slot: usize, post: Post) {
        (self.posts).resize(self.posts.len().max(slot + 1), Post::default());
        self.posts[slot] = post;
    }

    /// Empty for a monster that has none.
    #[inline]
    pub fn round(&self, slot: usize) -> &[Point] {
        self.rounds.get(slot).map_or(&[], |stops| stops)
    }

    pub fn set_round(&mut self, slot: usize, stops: Box<[Point]>) {
        if !stops.is_empty() && slot >= self.rounds.len() {
            self.rounds.resize(slot + 1, Box::default());
        }
        if let Some(round) = self.rounds.get_mut(slot) {
            *round = stops;
        }
    }
}
