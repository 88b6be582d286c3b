//! Levels that are unlike the generated dungeon, drawn in text.

use hordekeep::internals::Random;

/// A square of floor inside a wall.
pub fn open(side: usize) -> String {
    draw([side; 2], |_, _| false)
}

/// An open level with a pillar on `percent` of its tiles.
pub fn pillars(side: usize, percent: u32) -> String {
    let mut random = Random::keyed([1]);
    draw([side; 2], |_, _| random.below(100) < percent)
}

/// A maze of one-tile corridors, dug depth first, with one way between any two places. Then
/// `loops` in a thousand of the walls between its cells are opened.
pub fn maze(side: usize, loops: u32) -> String {
    let (mut random, mut is_floor) = (Random::keyed([1]), vec![false; side * side]);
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
        let (next_x, next_y) = choices[random.below(choices.len() as u32) as usize];
        is_floor[next_y * side + next_x] = true;
        is_floor[y.midpoint(next_y) * side + x.midpoint(next_x)] = true;
        path.push((next_x, next_y));
    }
    draw([side; 2], |x, y| {
        let is_opened = (x + y) % 2 == 1 && random.below(1_000) < loops;
        !is_floor[y * side + x] && !is_opened
    })
}

pub fn draw([width, height]: [usize; 2], mut is_wall: impl FnMut(usize, usize) -> bool) -> String {
    let mut text = String::with_capacity((width + 1) * height);
    for y in 0..height {
        for x in 0..width {
            let is_rim = x.min(y) == 0 || x == width - 1 || y == height - 1;
            text.push(if is_rim || is_wall(x, y) { '#' } else { '.' });
        }
        text.push('\n');
    }
    text
}
