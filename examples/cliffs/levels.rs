//! Levels that are unlike the generated dungeon, drawn in text.

/// A small generator of random numbers, so that every run does the same work.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

/// A square of floor inside a wall.
pub fn open(side: usize) -> String {
    draw(side, |_, _| false)
}

/// An open level with a pillar on one tile in a hundred.
pub fn pillars(side: usize) -> String {
    let mut dice = Dice(1);
    draw(side, |_, _| dice.below(100) == 0)
}

/// A maze of one-tile corridors, dug depth first, with one way between any two places. Then
/// `loops` in a thousand of the walls between its cells are opened.
pub fn maze(side: usize, loops: usize) -> String {
    let (mut dice, mut is_floor) = (Dice(1), vec![false; side * side]);
    let mut path = vec![(1, 1)];
    is_floor[side + 1] = true;
    while let Some(&(x, y)) = path.last() {
        let cells = [(x + 2, y), (x, y + 2), (x.max(3) - 2, y), (x, y.max(3) - 2)];
        let is_rock = |&(x, y): &(usize, usize)| x.max(y) < side - 1 && !is_floor[y * side + x];
        let choices: Vec<_> = cells.into_iter().filter(is_rock).collect();
        if choices.is_empty() {
            path.pop();
            continue;
        }
        let (next_x, next_y) = choices[dice.below(choices.len())];
        is_floor[next_y * side + next_x] = true;
        is_floor[y.midpoint(next_y) * side + x.midpoint(next_x)] = true;
        path.push((next_x, next_y));
    }
    draw(side, |x, y| {
        let is_opened = (x + y) % 2 == 1 && dice.below(1_000) < loops;
        !is_floor[y * side + x] && !is_opened
    })
}

fn draw(side: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> String {
    let mut text = String::with_capacity(side * (side + 1));
    for y in 0..side {
        for x in 0..side {
            let is_rim = x.min(y) == 0 || x.max(y) == side - 1;
            text.push(if is_rim || is_wall(x, y) { '#' } else { '.' });
        }
        text.push('\n');
    }
    text
}
