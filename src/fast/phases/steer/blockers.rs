//! Keeps steps out of the bodies that [block](crate::model::blocking).

use glam::{I16Vec2, Vec2};

use crate::fast::minority::Minority;
use crate::fast::scanner::{Scanner, SomeKinds};
use crate::fast::store::{Bodies, Column, Identity, pack, unpack};
use crate::fast::view::TickView;
use crate::model::blocking::{Barrier, allow, deflect};

/// The barriers of one block.
#[derive(Default)]
pub struct Barriers {
    scanner: Scanner,
    /// Each with its row, in order of row.
    by_row: Vec<(i32, Barrier)>,
    /// The steps that those rows wanted, in halves.
    wanted: Column,
}

fn step_of(halves: i32) -> Vec2 {
    I16Vec2::from(unpack(halves)).as_vec2()
}

fn longest_step(steps: &[i32]) -> i32 {
    let squared = |&halves: &i32| I16Vec2::from(unpack(halves)).as_ivec2().length_squared();
    steps.iter().map(squared).max().unwrap_or(0).isqrt()
}

impl Barriers {
    /// Finds the barriers, and turns the steps aside from them.
    #[inline(never)]
    pub fn deflect(
        &mut self,
        view: &TickView,
        bodies: &Bodies,
        spans: &Column,
        steps: &mut Column,
    ) {
        self.find(view, bodies, spans, steps);
        for row in self.by_row.chunk_by(|a, b| a.0 == b.0) {
            let (index, barriers) = (row[0].0, row.iter().map(|entry| entry.1));
            self.wanted[index] = steps[index];
            steps[index] = pack(deflect(step_of(steps[index]), barriers).as_i16vec2().into());
        }
    }

    /// Stops those whose steps, now that walls have had their say, would pass a barrier.
    #[inline(never)]
    pub fn enforce(&self, steps: &mut Column) {
        for row in self.by_row.chunk_by(|a, b| a.0 == b.0) {
            let (index, barriers) = (row[0].0, row.iter().map(|entry| entry.1));
            let [step, wanted] = [steps[index], self.wanted[index]].map(step_of);
            if !allow(step.as_ivec2(), wanted, barriers) {
                steps[index] = 0;
            }
        }
    }

    fn find(&mut self, view: &TickView, bodies: &Bodies, spans: &Column, steps: &Column) {
        let (tables, kinds, places) = (view.tables, &view.sim.kinds, &view.monsters.places);
        let blockers = Minority {
            members: SomeKinds {
                values: &tables.blocks,
                threshold: 0,
            },
            widest: [tables.widest_blocker, tables.widest_radius],
            margin: longest_step(&(**steps)[..bodies.len()]) + 2,
        };
        self.by_row.clear();
        blockers.list_pairs((view, bodies), spans, &mut self.scanner, &mut |pairs| {
            for (index, row) in pairs.rows() {
                let (own, kind) = (bodies.kind(index), Identity(places.identity[row]).kind());
                let own = (bodies.at(index), &kinds[own], step_of(steps[index]));
                let barrier = Barrier::between(own, (places.at(row), kind, &kinds[kind]));
                self.by_row.extend(barrier.map(|barrier| (index, barrier)));
            }
        });
        self.by_row.sort_unstable_by_key(|entry| entry.0);
    }
}
