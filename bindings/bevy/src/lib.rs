//! A Bevy plugin for [`hordekeep`], the monster AI for large hordes.
//!
//! Add [`HordePlugin`], insert a [`Horde`], and give entities a [`Monster`] or a [`Player`]:
//!
//! ```
//! # mod bevy { pub mod prelude {
//! #     pub use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_transform::prelude::*};
//! #     pub use bevy_time::TimePlugin as DefaultPlugins;
//! # } }
//! use bevy::prelude::*;
//! use bevy_hordekeep::hordekeep::{Config, EventKind, Level, World};
//! use bevy_hordekeep::{Horde, HordePlugin, Layout, Monster, MonsterEvent, Player};
//!
//! fn set_up(mut commands: Commands) -> Result {
//!     let world = World::new(Level::from_text("........")?, Config::default())?;
//!     commands.insert_resource(Horde::new(world, Layout::xy(16.0))?);
//!     commands.spawn((Monster::new("skeleton"), Transform::from_xyz(24.0, -8.0, 0.0)));
//!     commands.spawn((Player, Transform::from_xyz(104.0, -8.0, 0.0)));
//!     Ok(())
//! }
//!
//! fn kill(event: On<MonsterEvent>, mut commands: Commands) {
//!     if let (EventKind::Attack, Some(victim)) = (event.kind, event.target) {
//!         commands.entity(victim).try_despawn();
//!     }
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((DefaultPlugins, HordePlugin)).add_systems(Startup, set_up).add_observer(kill);
//! # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1));
//! # let mut players_after = |frames| {
//! #     (0..frames).for_each(|_| app.update());
//! #     app.world().resource::<Horde>().world().player_count()
//! # };
//! # assert_eq!([players_after(2), players_after(128)], [1, 0]);
//! ```
//!
//! # Time
//! The engine runs 60 ticks a second whatever the rate of `Time<Fixed>`, so a fixed step may run
//! no tick or several. With `Time::<Fixed>::from_hz(60.0)` it runs exactly one, which costs least.
//!
//! To pause, pause `Time<Virtual>`, or give [`HordeSystems::Step`] a run condition. Entities still
//! join, leave and take commands meanwhile.
//!
//! # Space
//! Points, lengths and velocities are Bevy's, as the [`Layout`] sets them out. The keys of a
//! [`Kind`](hordekeep::Kind) stay in tiles. The plugin reads and writes `Transform`, and never
//! `GlobalTransform`, so monsters and players that have parents must share one frame of reference.

mod commands;
mod components;
mod error;
mod horde;
mod layout;
mod motion;
mod queries;
mod roster;
mod step;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_time::{Time, Virtual};

pub use commands::Order;
pub use components::{Monster, MonsterState, Player, Upright};
pub use error::{HordeError, Refused};
pub use horde::Horde;
pub use hordekeep;
pub use layout::{Layout, Plane};
pub use motion::Body;
pub use queries::Hit;
pub use step::MonsterEvent;

/// Runs the [`Horde`], while there is one. It needs Bevy's `TimePlugin`, which `DefaultPlugins` and
/// `MinimalPlugins` both have.
#[derive(Clone, Copy, Debug, Default)]
pub struct HordePlugin;

/// The plugin's systems, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HordeSystems {
    /// In `FixedUpdate`: new monsters and players join, and monsters whose `Transform` the game has
    /// moved are teleported. It also runs in each frame in which virtual time stands still.
    Sync,
    /// In `FixedUpdate`: the players move to their `Transform`s, the ticks that are due run and
    /// send their [`MonsterEvent`]s, and each [`Body`] and [`MonsterState`] is updated.
    Step,
    /// Once a frame, between the fixed steps and `Update`: monsters' `Transform`s are written.
    Interpolate,
}

impl Plugin for HordePlugin {
    fn build(&self, app: &mut App) {
        let step = (step::run_ticks, motion::read_bodies).chain();
        let step = step.distributive_run_if(roster::is_adopted);
        let interpolate = motion::write_transforms.run_if(roster::is_adopted);
        app.init_resource::<roster::Roster>()
            .init_resource::<motion::LastDrawn>()
            .add_message::<MonsterEvent>()
            .add_message::<Refused>()
            .add_observer(roster::on_insert)
            .add_observer(roster::on_remove)
            .add_observer(roster::on_disable)
            .add_observer(roster::on_enable)
            .add_systems(
                FixedUpdate,
                (sync(), step.in_set(HordeSystems::Step)).chain(),
            )
            .add_systems(
                RunFixedMainLoop,
                (
                    sync().run_if(|time: Res<Time<Virtual>>| time.delta().is_zero()),
                    interpolate.in_set(HordeSystems::Interpolate),
                )
                    .chain()
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            );
    }
}

fn sync() -> ScheduleConfigs<ScheduleSystem> {
    let join = (roster::admit, motion::teleport).chain();
    (roster::adopt, join.distributive_run_if(roster::is_adopted))
        .chain()
        .in_set(HordeSystems::Sync)
}
