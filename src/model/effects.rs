//! Knock-back and changes of speed, which a game puts on single monsters.

use fixedbitset::FixedBitSet;
use glam::Vec2;

use crate::limits;
use crate::model::motion::{FASTEST_PUSHED, PUSH_TICKS};

/// What a game has done to one monster's movement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// What its kind's speeds are multiplied by.
    pub scale: f32,
    /// What is added to its next step, in units.
    pub push: Vec2,
    /// For this many more ticks its last step says nothing of its own pace, as it has been pushed or
    /// has changed speed. On the last of them the push is already over.
    pub unsettled: u8,
}

impl Effect {
    pub const NONE: Self = Self {
        scale: 1.0,
        push: Vec2::ZERO,
        unsettled: 0,
    };

    /// With a push added to what is left of the last.
    pub fn pushed(self, push: Vec2) -> Self {
        Self {
            push: (self.push + push).clamp_length_max(FASTEST_PUSHED),
            unsettled: PUSH_TICKS + 1,
            ..self
        }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self {
            scale,
            unsettled: self.unsettled.max(u8::from(scale != self.scale)),
            ..self
        }
    }

    pub fn at_rest(self) -> Self {
        Self {
            scale: self.scale,
            ..Self::NONE
        }
    }

    /// Whether calls and ticks could have made it.
    pub fn is_sound(self) -> bool {
        let longest = if self.unsettled > 1 {
            FASTEST_PUSHED + 1.0
        } else {
            0.0
        };
        (0.0..=limits::SPEED_SCALE).contains(&self.scale)
            && self.push.length() <= longest
            && self.unsettled <= PUSH_TICKS + 1
    }

    /// How far the rest of its push would carry it, in units.
    pub fn carry(self) -> f32 {
        self.push.length() * f32::from(self.unsettled) / 2.0
    }

    /// A tick later. A push falls to nothing in equal steps.
    fn faded(self) -> Self {
        let left = f32::from(self.unsettled) - 1.0;
        Self {
            push: if left > 1.0 {
                self.push * ((left - 1.0) / left)
            } else {
                Vec2::ZERO
            },
            unsettled: self.unsettled.saturating_sub(1),
            ..self
        }
    }
}

/// Each monster's [`Effect`], by slot. It holds no memory until a game first sets one.
#[derive(Clone, Default)]
pub struct Effects {
    by_slot: Vec<Effect>,
    /// The slots whose effect is not [`Effect::NONE`], and how many they are.
    affected: FixedBitSet,
    count: usize,
    /// Those that [`Self::end_tick`] has to visit, as a list and as a set.
    fading: Vec<u32>,
    is_fading: FixedBitSet,
}

impl Effects {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn affected(&self) -> &FixedBitSet {
        &self.affected
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Effect {
        match self.affected.contains(slot) {
            true => self.by_slot[slot],
            false => Effect::NONE,
        }
    }

    pub fn set(&mut self, slot: usize, effect: Effect) {
        if effect == self.get(slot) {
            return;
        }
        if slot >= self.by_slot.len() {
            let len = (slot + 1).next_power_of_two();
            self.by_slot.resize(len, Effect::NONE);
            self.affected.grow(len);
            self.is_fading.grow(len);
        }
        let is_affected = effect != Effect::NONE;
        self.count += usize::from(is_affected);
        self.count -= usize::from(self.affected.contains(slot));
        self.affected.set(slot, is_affected);
        self.by_slot[slot] = effect;
        if effect.unsettled > 0 && !self.is_fading.put(slot) {
            self.fading.push(slot as u32);
        }
    }

    pub fn end_tick(&mut self) {
        let mut fading = std::mem::take(&mut self.fading);
        fading.retain(|&slot| {
            let slot = slot as usize;
            let effect = self.get(slot).faded();
            self.set(slot, effect);
            self.is_fading.set(slot, effect.unsettled > 0);
            effect.unsettled > 0
        });
        self.fading = fading;
    }
}
