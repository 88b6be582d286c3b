//! Keys and the mouse.

use std::sync::mpsc::{Receiver, Sender, channel};

use clap::ValueEnum;
use glam::Vec2;
use minifb::{InputCallback, Key, MouseButton, MouseMode, Window};

use super::game::Game;
use crate::draw::{Colouring, Overlay};

/// The key of each overlay, in the order of their declaration.
const OVERLAY_KEYS: [Key; 10] = [
    Key::Key1,
    Key::Key2,
    Key::Key3,
    Key::Key4,
    Key::Key5,
    Key::Key6,
    Key::Key7,
    Key::Key8,
    Key::Key9,
    Key::Key0,
];
/// What the screen says of the other keys.
pub const KEYS: [(&str, &str); 12] = [
    ("WASD/arrows", "walk"),
    ("click/I", "why?"),
    ("drag", "pan"),
    ("wheel/+/-", "zoom"),
    ("Z", "whole map"),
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

/// Hears every press, even one that begins and ends within a slow frame.
struct Listener {
    presses: Sender<Key>,
    held: Vec<Key>,
}

impl InputCallback for Listener {
    /// Which keys bear these signs depends on the keyboard's layout.
    fn add_char(&mut self, code: u32) {
        let _ = match char::from_u32(code) {
            Some('+' | '=') => self.presses.send(Key::NumPadPlus),
            Some('-') => self.presses.send(Key::NumPadMinus),
            _ => return,
        };
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        // A held key repeats, which suits stepping and would make a toggle flicker.
        let is_repeat = self.held.contains(&key) && key != Key::T;
        self.held.retain(|held| *held != key);
        self.held.extend(is_down.then_some(key));
        if is_down && !is_repeat && ![Key::NumPadPlus, Key::NumPadMinus].contains(&key) {
            let _ = self.presses.send(key);
        }
    }
}

/// The left button, while it is held.
#[derive(Clone, Copy)]
enum Grip {
    Pressed(Vec2),
    Dragged(Vec2),
}

pub struct Input {
    presses: Receiver<Key>,
    grip: Option<Grip>,
}

impl Input {
    pub fn attach(window: &mut Window) -> Self {
        let (sender, presses) = channel();
        window.set_input_callback(Box::new(Listener {
            presses: sender,
            held: Vec::new(),
        }));
        Self {
            presses,
            grip: None,
        }
    }

    /// Does what the user has asked for since the last frame.
    pub fn apply(&mut self, window: &Window, game: &mut Game) {
        let held = |keys: [Key; 2]| f32::from(keys.iter().any(|key| window.is_key_down(*key)));
        game.way = Vec2::new(
            held([Key::D, Key::Right]) - held([Key::A, Key::Left]),
            held([Key::S, Key::Down]) - held([Key::W, Key::Up]),
        );
        let pointer = window
            .get_mouse_pos(MouseMode::Pass)
            .map_or(Vec2::NEG_ONE, Vec2::from);
        self.presses
            .try_iter()
            .for_each(|key| press(key, pointer, game));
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
        Key::Z => game.show_whole_map(),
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
            if let Some(index) = OVERLAY_KEYS.iter().position(|digit| *digit == key) {
                game.style.toggle(Overlay::value_variants()[index]);
            }
        }
    }
}
