//! Structs against columns, in a sweep that needs a few fields of every monster, as the phases do:
//! how far from its goal will each be after one more step?

use anyhow::Result;
use hordekeep::internals::bench::warm;
use hordekeep::internals::kernels::MONSTER_BYTES;
use hordekeep::{MonsterInfo, Scenario, TICKS_PER_SECOND};

use super::{Pair, Technique};

pub const TECHNIQUE: Technique = Technique {
    name: "layout",
    sides: ["structs", "columns"],
    build,
};

/// A position, a step and a goal, each as x and y.
type Fields = [f32; 6];

/// As large as a whole monster, whose other fields the sweep does not read.
struct Record {
    fields: Fields,
    _others: [u8; MONSTER_BYTES - size_of::<Fields>()],
}

fn build(scenario: &Scenario) -> Result<Pair> {
    let simulation = warm(scenario)?;
    let world = simulation.world();
    let monsters = world.monsters().ids().iter();
    let monsters = monsters.filter_map(|id| world.monster(*id));
    let records: Vec<Record> = monsters.map(record).collect();
    let column = |field: usize| records.iter().map(|one| one.fields[field]).collect();
    let columns: [Vec<f32>; 6] = std::array::from_fn(column);
    Ok(Pair::new(
        records.len(),
        move |answers| sweep_structs(&records, answers),
        move |answers| sweep_columns(&columns, answers),
    ))
}

fn record(monster: MonsterInfo) -> Record {
    let (at, step) = (monster.position, monster.velocity / TICKS_PER_SECOND as f32);
    let goal = monster.goal.unwrap_or(at);
    Record {
        fields: [at.x, at.y, step.x, step.y, goal.x, goal.y],
        _others: [0; _],
    }
}

#[inline(never)]
fn sweep_structs(records: &[Record], answers: &mut [f32]) {
    for (answer, record) in answers.iter_mut().zip(records) {
        *answer = squared_distance_left(record.fields);
    }
}

#[inline(never)]
fn sweep_columns(columns: &[Vec<f32>; 6], answers: &mut [f32]) {
    let [a, b, c, d, e, f] = columns.each_ref().map(|column| &column[..answers.len()]);
    for row in 0..answers.len() {
        answers[row] = squared_distance_left([a[row], b[row], c[row], d[row], e[row], f[row]]);
    }
}

fn squared_distance_left([x, y, step_x, step_y, goal_x, goal_y]: Fields) -> f32 {
    let (across, down) = (goal_x - (x + step_x), goal_y - (y + step_y));
    across * across + down * down
}
