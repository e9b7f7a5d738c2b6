//! Shifts the sprites' rows out over the graphics, eight pixels in a cycle. `graphics` explains `before` and `now`.

use super::graphics::{Ink, Pixels};
use super::registers::*;

/// The pixels at which a write to these registers takes effect.
const WIDTH_AND_PRIORITY_CHANGE: u8 = 6;
const PAIRING_CHANGES: u8 = 7;
/// Counted from the cycle after a sprite's first slot. While its row is replaced, a sprite repeats its last pixel.
const FREEZES: u8 = 3;
const VANISHES: u8 = 10;
const THAWS: u8 = 15;
/// The pixel from which the sprites that have just started may appear, in the cycle after the first slot.
const ARMING_CHANGES: u8 = 4;

/// Where the beam is.
#[derive(Clone, Copy)]
pub struct Beam {
    pub position: u16,
    /// The slot of the cycle before, or a larger number.
    pub slot: u8,
}

#[derive(Clone, Copy, Default)]
struct Shifter {
    /// The 24 pixels, the next in the highest of 32 bits.
    bits: u32,
    /// 0 is transparent, 2 the sprite's own colour, and 1 and 3 the shared ones.
    choice: u8,
    is_inside_wide_pixel: bool,
    is_inside_pair: bool,
}

#[derive(Clone, Default)]
pub struct Overlay {
    /// The sprites that start when the beam comes to their X, and those that have.
    pub armed: u8,
    pub running: u8,
    shifters: [Shifter; 8],
}

/// The sprites that have touched another, and those that have touched the foreground.
#[derive(Clone, Copy, Default)]
pub struct Hits {
    pub sprites: u8,
    pub background: u8,
}

impl Overlay {
    pub fn load(&mut self, number: usize, row: u32) {
        self.shifters[number].bits = row << 8;
    }

    /// Takes a whole row out at once.
    pub fn unload(&mut self, number: usize) -> u32 {
        std::mem::take(&mut self.shifters[number].bits) >> 8
    }

    /// The sprites that may have a pixel in this cycle.
    #[inline]
    pub fn involved(&self, beam: Beam, shown: u8, before: &Registers) -> u8 {
        let is_near = |number: &usize| before.sprite_x(*number) & !7 == beam.position;
        each(self.armed | shown).filter(is_near).fold(self.running, |involved, number| involved | 1 << number)
    }

    /// `shown` has the sprites that are armed from this line on.
    pub fn draw(&mut self, beam: Beam, shown: u8, registers: [&Registers; 2], pixels: &mut Pixels) -> Hits {
        let [before, now] = registers;
        let mut hits = Hits::default();
        let mut masks = [0; 8];
        let mut covered = 0;
        for number in each(self.involved(beam, shown, before)) {
            let bit = 1 << number;
            for (pixel, choice) in (0..8).zip(self.shift_out(number, beam, shown, registers)) {
                let place = 0x80 >> pixel;
                let priorities = if pixel < WIDTH_AND_PRIORITY_CHANGE { before } else { now };
                let hidden = if priorities.has(SPRITES_BEHIND, bit) { pixels.foreground } else { 0 };
                // A sprite that lies behind the foreground still hides the sprites after it.
                if choice != 0 && (covered | hidden) & place == 0 {
                    pixels.inks[usize::from(pixel)] = ink(number, choice);
                }
                masks[number] |= u8::from(choice != 0) * place;
            }
            for other in (0..number).filter(|other| masks[*other] & masks[number] != 0) {
                hits.sprites |= bit | 1 << other;
            }
            hits.background |= u8::from(masks[number] & pixels.foreground != 0) * bit;
            covered |= masks[number];
        }
        hits
    }

    fn shift_out(&mut self, number: usize, beam: Beam, shown: u8, [before, now]: [&Registers; 2]) -> [u8; 8] {
        let bit = 1 << number;
        let cycles_since_fetch = beam.slot.wrapping_sub(2 * number as u8).min(2);
        let shifter = &mut self.shifters[number];
        let mut is_running = self.running & bit != 0;
        let mut choices = [0; 8];
        for (pixel, choice) in (0..8).zip(&mut choices) {
            let from = |first: u8| if pixel < first { before } else { now };
            let since_fetch = cycles_since_fetch * 8 + pixel;
            let is_frozen = (FREEZES..THAWS).contains(&since_fetch);
            let armed = if beam.slot == 0 && pixel >= ARMING_CHANGES { shown } else { self.armed };
            is_running &= since_fetch != VANISHES;
            if pixel == PAIRING_CHANGES
                && (before.0[SPRITES_MULTICOLOUR] ^ now.0[SPRITES_MULTICOLOUR]) & bit != 0
            {
                shifter.is_inside_pair = true;
            }
            let is_reached = before.sprite_x(number) == beam.position + u16::from(pixel);
            if is_reached && armed & bit != 0 && !is_running && !is_frozen {
                is_running = true;
                shifter.is_inside_wide_pixel = false;
                shifter.is_inside_pair = false;
            }
            is_running &= shifter.bits != 0 || shifter.choice != 0;
            if is_running && !is_frozen {
                let is_wide = from(WIDTH_AND_PRIORITY_CHANGE).has(SPRITES_WIDE, bit);
                shifter.shift(from(PAIRING_CHANGES).has(SPRITES_MULTICOLOUR, bit), is_wide);
            }
            *choice = if is_running { shifter.choice } else { 0 };
        }
        self.running = self.running & !bit | (u8::from(is_running) * bit);
        choices
    }
}

impl Shifter {
    #[inline]
    fn shift(&mut self, takes_pairs: bool, is_wide: bool) {
        if !self.is_inside_wide_pixel {
            let pair = (self.bits >> 30) as u8;
            if !takes_pairs {
                self.choice = pair & 2;
            } else if !self.is_inside_pair {
                self.choice = pair;
            }
            self.is_inside_pair ^= takes_pairs;
            self.bits <<= 1;
        }
        self.is_inside_wide_pixel = is_wide && !self.is_inside_wide_pixel;
    }
}

fn ink(number: usize, choice: u8) -> Ink {
    (if choice == 2 { SPRITE_COLOURS + number } else { SPRITE_SHARED_COLOURS + usize::from(choice / 2) })
        as u8
}
