//! Finds the nearest player or monster that each monster sees or touches or, failing that, is told of.
//!
//! The work narrows in three steps. A coarse test picks candidates, a vector of neighbours at a
//! time. An exact test of range and view makes rays of those. The nearest clear ray wins.
//!
//! A monster that saw someone on the last tick will nearly always see them again about as far away.
//! So it looks only that far at first, and further only if it finds nobody.

mod cones;
mod confirm;
mod glances;
mod lister;
mod nearest;
mod ranges;
mod scan;
mod squads;

use super::Percepts;
use crate::base::Tally;
use crate::fast::audiences::LISTENERS;
use crate::fast::scanner::{Hits, Near, Pairs, Scanner};
use crate::fast::store::{Bodies, Column, Intents, SpatialIndex, Subset};
use crate::fast::tables::Interests;
use crate::fast::view::TickView;
use crate::grid::{Obstacles, Walls};
use crate::rules::glancing::has_glances;
use crate::sim::Footing;
use crate::simd::{Floats, Ints, Simd, set_lanes};
use cones::{Cones, Context, Sources};
use glances::Glances;
use nearest::{Candidates, Nearest};
use ranges::{Ranges, Seekers};
use squads::Squads;

/// With more monsters than this for each player, it is cheaper to show each player to the monsters
/// round it than to have every monster search the players.
const FEW_PLAYERS: usize = 6;

#[derive(Default)]
pub struct Scratch {
    nearest: Nearest,
    glances: Glances,
    searcher: Searcher,
}

#[derive(Default)]
struct Searcher {
    ranges: Ranges,
    seekers: Seekers,
    /// Those of the seekers that share an index.
    audience: Seekers,
    sweep: Sweep,
}

/// One search of one index.
#[derive(Default)]
struct Sweep {
    cones: Cones,
    scanner: Scanner,
    crowded: Sources,
    squads: Squads,
}

/// A way of noticing someone.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Look,
    /// A look all round, at a shorter range, that cover does not stop.
    Touch,
    /// For those that have noticed nobody: the word of an ally that saw someone on the last tick.
    Listen,
}

#[derive(Clone, Copy, PartialEq)]
enum Whom {
    Players,
    Monsters,
}

/// One block's monsters, as they use one sense.
#[derive(Clone, Copy)]
struct Observers<'a> {
    view: &'a TickView<'a>,
    bodies: &'a Bodies,
    intents: &'a Intents,
    mode: Mode,
    interests: &'a Interests,
    /// The monsters that they search, unless that is all of them.
    subjects: Option<&'a Subset>,
    /// The bits of the squared range beyond which each row looks for no monster, if any glances.
    caps: Option<&'a Column>,
}

impl<'a> Observers<'a> {
    fn index(&self, whom: Whom) -> &'a SpatialIndex {
        match whom {
            Whom::Players => self.view.players,
            Whom::Monsters => self.subjects.map_or(self.view.monsters, |it| &it.index),
        }
    }

    /// What stops this sense for every kind, if a monster can stand in it.
    fn cover(&self) -> Option<&'a Walls> {
        let (view, plain) = (self.view, self.view.sim.map.plain());
        let has_cover =
            self.mode != Mode::Touch && view.tables.eyes_in_use <= 1 && plain.has_layers();
        has_cover.then(|| plain.opaque())
    }

    /// What stops this sense, for a footing.
    fn obstacles(&self) -> fn(&Footing) -> Obstacles {
        match self.mode {
            Mode::Touch => Footing::touch_obstacles,
            Mode::Look | Mode::Listen => Footing::sight_obstacles,
        }
    }

    /// Cuts the squared ranges of some rows to their glances.
    #[inline(always)]
    fn capped<S: Simd>(&self, whom: Whom, indices: Ints<S>, ranges: Floats<S>) -> Floats<S> {
        match (self.caps, whom) {
            (Some(caps), Whom::Monsters) => ranges.min(indices.gather(caps).as_floats()),
            _ => ranges,
        }
    }

    fn attend_to(&self, whom: Whom) -> bool {
        match whom {
            Whom::Players => {
                self.interests.player_reach.is_some() && self.view.players.places.len() > 0
            }
            Whom::Monsters => self.interests.any_monsters,
        }
    }
}

#[inline(never)]
pub fn run(
    view: &TickView,
    bodies: &Bodies,
    intents: &Intents,
    percepts: &mut Percepts,
    Scratch {
        nearest,
        glances,
        searcher,
    }: &mut Scratch,
    tally: &mut Tally,
) {
    let (mut candidates, tables) = (Candidates::new(nearest, percepts, tally), view.tables);
    for (mode, interests) in [
        (Mode::Touch, &tables.touch),
        (Mode::Look, &tables.sight),
        (Mode::Listen, &tables.hearsay),
    ] {
        let mut observers = Observers {
            view,
            bodies,
            intents,
            mode,
            interests,
            subjects: view.subjects.of(LISTENERS).filter(|_| mode == Mode::Listen),
            caps: None,
        };
        if mode == Mode::Look && tables.any_sees_far && has_glances(view.sim) {
            observers.caps = Some(glances.take(&observers, &mut candidates));
        }
        if observers.attend_to(Whom::Players) || observers.attend_to(Whom::Monsters) {
            searcher.run(&observers, &mut candidates);
        }
    }
    if tables.hearsay.any_monsters && has_glances(view.sim) {
        candidates.keep_words(
            view,
            bodies,
            intents,
            searcher.ranges.keepers.columns().index,
        );
    }
    tally.total.sight_candidates += std::mem::take(&mut searcher.sweep.scanner.tested)
        + std::mem::take(&mut searcher.sweep.squads.tested);
}

impl Searcher {
    fn run(&mut self, observers: &Observers, candidates: &mut Candidates) {
        let view = observers.view;
        let shows_players = view.players.places.len() * FEW_PLAYERS < view.monsters.places.len();
        let seek = if shows_players {
            &observers.interests.monsters
        } else {
            &observers.interests.longest
        };
        ranges::begin(
            view.isa,
            observers,
            candidates.distances(),
            seek,
            &mut self.ranges,
            &mut self.seekers,
        );
        if shows_players {
            self.show_players(observers, candidates);
        } else {
            self.scan(observers, Whom::Players, candidates);
        }
        self.scan(observers, Whom::Monsters, candidates);
        candidates.cast(observers);
        if observers.mode != Mode::Listen {
            ranges::list_unsettled(
                view.isa,
                observers.bodies,
                candidates.distances(),
                &self.ranges,
                &mut self.seekers,
            );
        }
        while self
            .ranges
            .widen(observers, candidates.distances(), &mut self.seekers)
        {
            self.scan(observers, Whom::Players, candidates);
            self.scan(observers, Whom::Monsters, candidates);
            candidates.cast(observers);
        }
    }

    fn show_players(&mut self, observers: &Observers, candidates: &mut Candidates) {
        let (view, Some(reach)) = (observers.view, observers.interests.player_reach) else {
            return;
        };
        let near = Near {
            bodies: observers.bodies,
            others: view.players,
            only: None,
            limits: (&self.ranges.coarse, 0),
            reach,
        };
        self.sweep.scanner.show(view, near, &mut |hits| {
            candidates.offer(observers, Whom::Players, Pairs::Shown(hits));
        });
    }

    fn scan(&mut self, observers: &Observers, whom: Whom, candidates: &mut Candidates) {
        let is_empty = observers.index(whom).places.len() == 0;
        if self.seekers.len() == 0 || is_empty || !observers.attend_to(whom) {
            return;
        }
        let (view, ranges, sweep) = (observers.view, &self.ranges, &mut self.sweep);
        let in_use = view.subjects.in_use & !(1 << LISTENERS);
        if whom == Whom::Players || observers.mode == Mode::Listen || in_use == 0 {
            return sweep.run(observers, whom, (&self.seekers, ranges), candidates);
        }
        let own = set_lanes(in_use).map(|number| (1 << number, view.subjects.of(number)));
        for (audiences, subjects) in own.chain([(!in_use, None)]) {
            let (observers, picked) = (
                &Observers {
                    subjects,
                    ..*observers
                },
                &mut self.audience,
            );
            if observers.index(whom).places.len() > 0 {
                ranges::pick_audiences(view.isa, observers, audiences, &self.seekers, picked);
                sweep.run(observers, whom, (picked, ranges), candidates);
            }
        }
    }
}

impl Sweep {
    fn run(
        &mut self,
        observers: &Observers,
        whom: Whom,
        (seekers, ranges): (&Seekers, &Ranges),
        candidates: &mut Candidates,
    ) {
        let Self {
            cones,
            scanner,
            crowded,
            squads,
        } = self;
        let isa = observers.view.isa;
        cones::aim_cones(isa, observers, whom, seekers, ranges, cones);
        let context = Context {
            observers,
            whom,
            cones,
            ranges,
        };
        let mut take = |hits: &Hits| candidates.offer(observers, whom, Pairs::Sought(hits));
        scan::scan(isa, context, seekers, scanner, crowded, &mut take);
        if crowded.len() > 0 {
            squads.search(context, crowded, candidates);
        }
    }
}
