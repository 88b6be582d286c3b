//! Which keys are held, and which have been pressed.

use std::sync::mpsc::{Receiver, Sender, channel};

use glam::Vec2;
use minifb::{InputCallback, Key, Window};

use super::layout::Layout;

/// From 1 to 0, as they lie on the keyboard.
pub const DIGITS: [Key; 10] = [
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

enum Event {
    Down(Key),
    Up(Key),
    Typed(char),
}

/// Hears every press, even one that begins and ends within a slow frame.
struct Listener(Sender<Event>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        if let Some(sign) = char::from_u32(code) {
            let _ = self.0.send(Event::Typed(sign));
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let event = if is_down { Event::Down } else { Event::Up };
        let _ = self.0.send(event(key));
    }
}

pub struct Keyboard {
    events: Receiver<Event>,
    layout: Layout,
    held: Vec<Key>,
    had_focus: bool,
}

impl Keyboard {
    pub fn attach(window: &mut Window) -> Self {
        let (sender, events) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self {
            events,
            layout: Layout::find(),
            held: Vec::new(),
            had_focus: false,
        }
    }

    /// The presses since the last frame. A key that walks is given as its arrow.
    pub fn poll(&mut self, window: &Window) -> Vec<Key> {
        let mut presses = Vec::new();
        while let Ok(event) = self.events.try_recv() {
            presses.extend(self.hear(event));
        }
        // The releases will go to another window. Only the change counts, as keys also reach a
        // window that never says that it has the focus: on macOS, and with no window manager.
        if self.had_focus && !window.is_active() {
            self.held.clear();
        }
        self.had_focus = window.is_active();
        presses
    }

    /// The way that the held keys point.
    pub fn way(&self) -> Vec2 {
        let arrows = || self.held.iter().map(|key| self.layout.translate(*key));
        let held = |arrow| f32::from(arrows().any(|key| key == arrow));
        Vec2::new(
            held(Key::Right) - held(Key::Left),
            held(Key::Down) - held(Key::Up),
        )
    }

    fn hear(&mut self, event: Event) -> Option<Key> {
        match event {
            // Which keys bear these signs depends on the layout, so they count only as typed.
            Event::Typed('+' | '=') => Some(Key::NumPadPlus),
            Event::Typed('-') => Some(Key::NumPadMinus),
            Event::Down(Key::NumPadPlus | Key::NumPadMinus) => None,
            // AZERTY types its digits with Shift, on keys that X11 does not call digits.
            Event::Typed(sign) => {
                let digit = DIGITS["1234567890".find(sign)?];
                (!self.held.contains(&digit)).then_some(digit)
            }
            // A held key repeats, which suits stepping and would make a toggle flicker.
            Event::Down(key) if self.held.contains(&key) => (key == Key::T).then_some(key),
            Event::Down(key) => {
                self.held.push(key);
                Some(self.layout.translate(key))
            }
            Event::Up(key) => {
                self.held.retain(|held| *held != key);
                None
            }
        }
    }
}
