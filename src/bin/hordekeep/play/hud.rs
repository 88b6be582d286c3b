//! Lays out the window: the view, the costs and the legend, the keys, and a monster's reasons.

use clap::ValueEnum;
use glam::{UVec2, Vec2};
use hordekeep::{MonsterId, MonsterInfo, Phase, Sense, State, Target};

use super::game::Game;
use super::input::KEYS;
use crate::draw::palette::{FAINT, PANEL, SPARK, TEXT};
use crate::draw::panel::{self, PADDING, Row};
use crate::draw::{Canvas, LEGEND_WIDTH, Overlay, text_width};
use crate::measure::units::{counted, grouped};

/// In pixels.
const KEY_LINE_HEIGHT: f32 = 18.0;
const KEY_GAP: f32 = 14.0;
const REASONS_WIDTH: f32 = 300.0;

/// A key, what it does, and where in the strip of keys that is written.
struct Hint {
    key: String,
    action: String,
    overlay: Option<Overlay>,
    corner: Vec2,
}

/// The part of a window that shows the world.
pub fn view_size(window: UVec2) -> UVec2 {
    let width = window.x - LEGEND_WIDTH;
    let last_line = hints(width).last().map_or(0.0, |hint| hint.corner.y);
    UVec2::new(
        width,
        window.y - (last_line + KEY_LINE_HEIGHT + PADDING / 2.0) as u32,
    )
}

pub fn title(game: &Game) -> String {
    let (world, Vec2 { x, y }) = (game.world(), game.place());
    format!(
        "hordekeep: tick {}, {}, you at {x:.1}, {y:.1}{}",
        world.tick(),
        counted(world.monster_count() as u64, "monster"),
        if game.is_paused { " (paused)" } else { "" }
    )
}

pub fn draw(game: &Game, canvas: &mut Canvas) {
    let (scene, view, size) = (
        game.scene(),
        game.camera.size.as_vec2(),
        canvas.size().as_vec2(),
    );
    scene.draw(canvas);
    if let Some(rows) = game.chosen.and_then(|monster| reasons(game, monster)) {
        let size = Vec2::new(REASONS_WIDTH, panel::height(&rows));
        panel::draw(canvas, Vec2::splat(PADDING), size, &rows);
    }
    if let Some(remark) = game.remark().or(game.is_paused.then_some("paused")) {
        let rows = [Row::text(remark)];
        let size = Vec2::new(text_width(remark) + 2.0 * PADDING, panel::height(&rows));
        panel::draw(
            canvas,
            Vec2::new((view.x - size.x) / 2.0, view.y - size.y - PADDING).round(),
            size,
            &rows,
        );
    }
    draw_keys(game, canvas, view * Vec2::Y);
    let mut rows = costs(game);
    rows.extend(scene.legend());
    panel::draw(canvas, view * Vec2::X, size - view * Vec2::X, &rows);
}

fn hints(width: u32) -> Vec<Hint> {
    let keys = KEYS.map(|(key, action)| (key.into(), action.into(), None));
    let overlays = (Overlay::value_variants().iter().zip(1..))
        .map(|(overlay, digit)| ((digit % 10).to_string(), overlay.name(), Some(*overlay)));
    let mut next = Vec2::new(PADDING, PADDING / 2.0);
    let place = |(key, action, overlay): (String, String, _)| {
        let length = text_width(&format!("{key} {action}"));
        if next.x + length > width as f32 || key == "1" {
            next = Vec2::new(PADDING, next.y + KEY_LINE_HEIGHT);
        }
        let corner = next;
        next.x += length + KEY_GAP;
        Hint {
            key,
            action,
            overlay,
            corner,
        }
    };
    keys.into_iter().chain(overlays).map(place).collect()
}

/// An overlay that is off is written faintly.
fn draw_keys(game: &Game, canvas: &mut Canvas, corner: Vec2) {
    canvas.block(corner, canvas.size().as_vec2(), PANEL);
    for hint in hints(game.camera.size.x) {
        let is_on = hint.overlay.is_none_or(|overlay| game.style.shows(overlay));
        let indent = Vec2::X * (text_width(&hint.key) + text_width(" "));
        canvas.text(corner + hint.corner, &hint.key, SPARK);
        canvas.text(
            corner + hint.corner + indent,
            &hint.action,
            if is_on { TEXT } else { FAINT },
        );
    }
}

fn costs(game: &Game) -> Vec<Row> {
    let (ticks, frames) = game.pace.rates();
    let cost =
        |name: String, phases| Row::text(name).with(format!("{:.3} ms", game.pace.cost(phases)));
    let mut rows =
        vec![Row::text(&game.name).with(format!("tick {}", grouped(game.world().tick())))];
    rows.extend(game.map_file.iter().map(Row::text));
    rows.extend([
        Row::text("ticks a second").with(format!("{ticks:.0}")),
        Row::text("frames a second").with(format!("{frames:.0}")),
        cost("a tick costs".into(), Phase::ALL),
    ]);
    rows.extend(
        Phase::ALL
            .chunks(1)
            .map(|phase| cost(format!("  {}", phase[0].name()), phase)),
    );
    rows.push(Row::default());
    rows
}

/// Why a monster does what it does, unless it has gone.
fn reasons(game: &Game, id: MonsterId) -> Option<Vec<Row>> {
    let (world, monster) = (game.world(), game.world().monster(id)?);
    let name = |id: MonsterId| {
        let kind = &world.config().kinds[world.monster(id)?.kind.index()];
        Some(format!("{} {}", kind.name, id.number()))
    };
    let target = monster.target.and_then(|target| match target {
        Target::Player(player) if player == game.player() => Some("you".into()),
        Target::Player(player) => Some(format!("player {}", player.number())),
        Target::Monster(other) => name(other),
    });
    let place = |at: Vec2| {
        format!(
            "{:.1}, {:.1} ({:.1} away)",
            at.x,
            at.y,
            at.distance(monster.position)
        )
    };
    let facts = [
        (
            "faction",
            Some(world.config().kinds[monster.kind.index()].faction.clone()),
        ),
        (
            "speed",
            Some(format!("{:.1} tiles a second", monster.velocity.length())),
        ),
        ("target", target),
        ("last detected", monster.last_detected.map(place)),
        ("goal", monster.goal.map(place)),
    ];
    let mut rows = vec![
        Row::text(name(id)?).with(monster.state.name()),
        Row::default(),
    ];
    rows.extend(motive(&monster).lines().map(Row::text));
    rows.push(Row::default());
    rows.extend(
        facts
            .into_iter()
            .filter_map(|(name, fact)| Some(Row::text(name).with(fact?))),
    );
    Some(rows)
}

fn motive(monster: &MonsterInfo) -> &'static str {
    let is_told = monster.sense == Sense::Hearsay;
    match monster.state {
        _ if is_told => "One of its faction sees the target,\nand is telling it where.",
        _ if monster.is_waiting => {
            "It has chosen where to go, and waits\nfor the planner to find a route."
        }
        State::Patrol if monster.goal.is_none() => {
            "It has noticed nobody, and has nowhere\nto go just now."
        }
        State::Patrol => "It notices nobody, so it walks its\nroute to a waypoint.",
        State::Idle => "It notices nobody, and its kind does\nnot roam.",
        State::Chase => "It sees its target, so it closes in,\nand attacks when within reach.",
        State::Track => "It cannot see its target, so it runs\nto the newest crumb that it smells.",
        State::Search => {
            "It neither sees nor smells its target,\nso it runs to the last detected point."
        }
        State::Confused => {
            "The trail has ended. It looks around,\nand gives up if it finds nobody."
        }
        State::Watch => "It has noticed a threat that is not\nnear enough to flee, so it faces it.",
        State::Flee => "A threat is too near. If it must flee\nfor long, it will breathe fire.",
        State::Investigate => "It heard a noise, and walks there\nto look.",
        State::Swarm => "It senses nobody, but knows the way\nto the nearest player, and runs it.",
        _ => "It can neither sense nor act for now.",
    }
}
