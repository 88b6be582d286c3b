//! What the keys and the mouse do.

use clap::ValueEnum;
use glam::Vec2;
use minifb::{Key, MouseButton, MouseMode, Window};

use super::game::Game;
use super::keyboard::{DIGITS, Keyboard};
use crate::draw::{Colouring, Overlay};

/// What the screen says of the keys, but for the digits, which toggle the overlays in order.
pub const KEYS: [(&str, &str); 12] = [
    ("WASD/arrows", "walk"),
    ("click/I", "why?"),
    ("drag", "pan"),
    ("wheel/+/-", "zoom"),
    ("Home", "whole map"),
    ("F", "follow me"),
    ("Space", "pause"),
    ("T", "one tick"),
    ("M", "+1,000 monsters"),
    ("N", "noise"),
    ("C", "colours"),
    ("Esc", "quit"),
];
const ZOOM_STEP: f32 = 1.25;
/// A press that moves further than this, in pixels, is a drag and no click.
const CLICK_SLACK: f32 = 4.0;

/// The left button, while it is held.
#[derive(Clone, Copy)]
enum Grip {
    Pressed(Vec2),
    Dragged(Vec2),
}

pub struct Input {
    keyboard: Keyboard,
    grip: Option<Grip>,
}

impl Input {
    pub fn attach(window: &mut Window) -> Self {
        Self {
            keyboard: Keyboard::attach(window),
            grip: None,
        }
    }

    /// Does what the user has asked for since the last frame.
    pub fn apply(&mut self, window: &Window, game: &mut Game) {
        let pointer = window
            .get_mouse_pos(MouseMode::Pass)
            .map_or(Vec2::NEG_ONE, Vec2::from);
        for key in self.keyboard.poll(window) {
            press(key, pointer, game);
        }
        game.way = self.keyboard.way();
        if let Some((_, turn)) = window.get_scroll_wheel().filter(|(_, turn)| *turn != 0.0) {
            game.zoom(ZOOM_STEP.powf(turn.clamp(-1.0, 1.0)), pointer);
        }
        let is_in_view =
            pointer.min_element() >= 0.0 && pointer.cmplt(game.camera.size.as_vec2()).all();
        self.grip = match (self.grip, window.get_mouse_down(MouseButton::Left)) {
            (None, true) => is_in_view.then_some(Grip::Pressed(pointer)),
            (Some(Grip::Pressed(at)), true) if at.distance(pointer) <= CLICK_SLACK => self.grip,
            (Some(Grip::Pressed(at) | Grip::Dragged(at)), true) => {
                game.pan(pointer - at);
                Some(Grip::Dragged(pointer))
            }
            (Some(Grip::Pressed(at)), false) => {
                game.pick(at);
                None
            }
            (_, false) => None,
        };
    }
}

fn press(key: Key, pointer: Vec2, game: &mut Game) {
    let middle = game.camera.size.as_vec2() / 2.0;
    match key {
        Key::Escape => game.last_tick = 0,
        Key::Space => game.is_paused ^= true,
        Key::I => game.pick(pointer),
        Key::T => game.step(),
        Key::NumPadPlus => game.zoom(ZOOM_STEP, middle),
        Key::NumPadMinus => game.zoom(ZOOM_STEP.recip(), middle),
        // On AZERTY, Z walks.
        Key::Home | Key::Z => game.show_whole_map(),
        Key::F => game.return_to_player(),
        Key::M => game.add_monsters(),
        Key::N => game.make_noise(),
        Key::C => {
            game.style.colouring = match game.style.colouring {
                Colouring::State => Colouring::Faction,
                Colouring::Faction => Colouring::State,
            }
        }
        _ => {
            if let Some(index) = DIGITS.iter().position(|digit| *digit == key) {
                game.style.toggle(Overlay::value_variants()[index]);
            }
        }
    }
}
