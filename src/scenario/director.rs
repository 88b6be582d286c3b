//! Does for a scenario what a game would do: moves the players, works the doors, makes the noises,
//! gives the commands.

use super::area::Homes;
use super::battle::Battle;
use super::bot::{Bot, Scratch, Surroundings};
use super::churn::Churner;
use super::commands::Directive;
use super::damage::Damage;
use super::script::{self, Action, Cue, Path};
use crate::base::{Random, Workers};
use crate::grid::Point;
use crate::save::{Reader, Sink};
use crate::{PlayerId, Result, World};

/// Keys that keep the random streams apart.
const BOT_STREAM: u64 = u64::from_be_bytes(*b"bot runs");
const BATTLE_STREAM: u64 = u64::from_be_bytes(*b"recruits");
const CHURN_STREAM: u64 = u64::from_be_bytes(*b"churning");
/// The routes of fewer bots than this are quicker on one thread.
const FEWEST_BOTS_FOR_THREADS: usize = 32;

#[derive(Clone, Debug)]
pub struct Director {
    seed: u64,
    /// In the order of their ticks.
    cues: Vec<Cue>,
    /// Likewise.
    pub directives: Vec<Directive>,
    scripted: Vec<(PlayerId, Path)>,
    bots: Vec<(PlayerId, Bot)>,
    pub churner: Churner,
    pub battle: Battle,
    pub damage: Damage,
    pub homes: Homes,
    scratch: Scratch,
}

impl Director {
    pub fn write_sections(&self, to: &mut impl Sink) {
        to.put("scenario.seed", &self.seed);
        to.put("scenario.cues", &self.cues);
        to.put("scenario.commands", &self.directives);
        to.put("scenario.scripted", &self.scripted);
        to.put("scenario.bots", &self.bots);
        to.put("scenario.churner", &self.churner);
        to.put("scenario.battle", &self.battle);
        self.homes.write_sections(to);
        self.damage.write_sections(to);
    }

    /// The result is yet to be checked, by [`Self::is_sound`].
    pub fn from_sections(from: &mut Reader) -> Result<Self> {
        Ok(Self {
            seed: from.take("scenario.seed")?,
            cues: from.take("scenario.cues")?,
            directives: from.take("scenario.commands")?,
            scripted: from.take("scenario.scripted")?,
            bots: from.take("scenario.bots")?,
            churner: from.take("scenario.churner")?,
            battle: from.take("scenario.battle")?,
            damage: Damage::from_sections(from)?,
            homes: Homes::from_sections(from)?,
            scratch: Scratch::default(),
        })
    }

    pub fn new(seed: u64, cues: Vec<Cue>) -> Self {
        Self {
            seed,
            cues,
            directives: Vec::new(),
            scripted: Vec::new(),
            bots: Vec::new(),
            churner: Churner::default(),
            battle: Battle::default(),
            damage: Damage::default(),
            homes: Homes::default(),
            scratch: Scratch::default(),
        }
    }

    /// Whether one read from a snapshot is safe to run in that snapshot's world.
    pub fn is_sound(&self, world: &World) -> bool {
        self.cues.iter().all(|cue| cue.at.is_place())
            && self.directives.iter().all(|it| it.is_sound(world.walls()))
            && self.scripted.iter().all(|(_, path)| path.is_sound())
            && self.bots.iter().all(|(_, bot)| bot.is_sound())
            && self.churner.is_sound(world.monster_slots())
            && self.homes.are_sound(world.walls())
    }

    pub fn add_scripted(&mut self, world: &mut World, path: &Path) -> Result<()> {
        let player = world.add_player_at(path.at(0))?;
        self.scripted.push((player, path.clone()));
        Ok(())
    }

    /// Adds a bot, with its first goal chosen.
    pub fn add_bot(&mut self, world: &mut World, at: Point, random: &mut Random) -> Result<()> {
        let mut bot = Bot::new(at);
        bot.start(&mut surroundings(world, &mut self.scratch), random);
        self.bots.push((world.add_player_at(bot.at)?, bot));
        Ok(())
    }

    /// Finds the new bots' first routes, which in a maze take longer than all else.
    pub fn route_bots(&mut self, world: &World) {
        let (walls, graph) = (world.walls(), world.graph());
        let are_many = self.bots.len() >= FEWEST_BOTS_FOR_THREADS;
        world.execution().run(are_many, |exec| {
            let mut workers = Workers::<Scratch>::default();
            workers.resize(exec.threads, false);
            let bots = self.bots.iter_mut().filter(|(_, bot)| bot.needs_route());
            workers.for_each_task(bots, |scratch, (_, bot)| {
                bot.find_route(&mut Surroundings {
                    walls,
                    graph,
                    scratch,
                });
            });
            self.scratch = std::mem::take(workers.first());
        });
    }

    /// Stops moving the first player that it still moves.
    pub fn release_player(&mut self) -> Option<PlayerId> {
        if self.scripted.is_empty() {
            return (!self.bots.is_empty()).then(|| self.bots.remove(0).0);
        }
        Some(self.scripted.remove(0).0)
    }

    /// Makes the world what the monsters find when `tick` begins. A player that has been removed
    /// from the world is forgotten.
    #[inline(never)]
    pub fn script(&mut self, world: &mut World, tick: u32) -> Result<()> {
        self.damage.change_tiles(world, tick);
        self.play_cues(world, tick)?;
        let stream = |purpose| Random::keyed([self.seed, purpose, tick.into()]);
        if self.battle.is_on() {
            let enlist = |monster, kind| self.churner.enlist(monster, kind);
            let random = &mut stream(BATTLE_STREAM);
            (self.battle).replace_the_fallen(world, &self.homes, random, enlist)?;
        }
        (self.churner).stir(world, &self.homes, tick, &mut stream(CHURN_STREAM))?;
        (self.scripted)
            .retain(|(player, path)| world.move_player_to(*player, path.at(tick)).is_ok());
        let mut random = stream(BOT_STREAM);
        self.bots.retain_mut(|(player, bot)| {
            bot.run(&mut surroundings(world, &mut self.scratch), &mut random);
            world.move_player_to(*player, bot.at).is_ok()
        });
        self.give_commands(world, tick)
    }

    pub fn give_commands(&self, world: &mut World, tick: u32) -> Result<()> {
        let first = self.directives.partition_point(|it| it.tick < tick);
        let mut due = (self.directives[first..].iter()).take_while(|it| it.tick == tick);
        due.try_for_each(|directive| directive.give(world))
    }

    /// Takes note of the blows of the tick that has just run.
    pub fn count_blows(&mut self, world: &World) {
        if self.battle.is_on() {
            self.battle.count_the_fallen(world);
        }
        if self.damage.is_on() {
            self.damage.count_blows(world);
        }
    }

    pub fn cues_at(&self, tick: u32) -> impl Iterator<Item = &Cue> {
        script::due(&self.cues, tick)
    }

    pub fn play_cues(&self, world: &mut World, tick: u32) -> Result<()> {
        self.cues_at(tick).try_for_each(|cue| {
            let tile = cue.at.tile();
            let outcome = match cue.action {
                Action::Door { closed } => world.set_wall(tile.x, tile.y, closed),
                Action::Noise { loudness } => world.make_noise_at(cue.at, loudness),
            };
            outcome.map_err(|error| error.at(format_args!("tick {tick}, tile {tile}")))
        })
    }
}

fn surroundings<'a>(world: &'a World, scratch: &'a mut Scratch) -> Surroundings<'a> {
    Surroundings {
        walls: world.walls(),
        graph: world.graph(),
        scratch,
    }
}
