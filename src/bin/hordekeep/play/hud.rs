//! Lays out the window: the view, the costs and the legend, the keys, and a monster's reasons.

use clap::ValueEnum;
use glam::{UVec2, Vec2};
use hordekeep::{Explanation, Phase};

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
    let explain = |monster| game.world().explain(monster, Some(game.player));
    if let Some(rows) = game.chosen.and_then(explain).map(reason_rows) {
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

fn reason_rows(reasons: Explanation) -> Vec<Row> {
    let title = Row::text(reasons.name).with(reasons.state.name());
    let mut rows = vec![title, Row::default()];
    rows.extend(
        panel::wrap(reasons.motive, REASONS_WIDTH)
            .into_iter()
            .map(Row::text),
    );
    rows.push(Row::default());
    let facts = reasons.facts.into_iter();
    rows.extend(facts.map(|(name, fact)| Row::text(name).with(fact)));
    rows
}
