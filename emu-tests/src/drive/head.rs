//! The head and its electronics, which turn flux into bytes and bytes into flux.
//!
//! A clock marks off bits at the rate of the zone, and each reversal of flux starts it afresh. So a track of
//! a nearby rate is read correctly, as on a real drive. Time passes here only while the disk turns.

use std::sync::Arc;

use super::track::{CYCLES_PER_TURN, TICKS_PER_CYCLE, Track, Zone};

/// Times are in these parts of a cycle.
const CYCLE: u64 = 1 << 16;
const TURN: u64 = CYCLES_PER_TURN * CYCLE;
const NEVER: u64 = u64::MAX;
/// Ten ones in a row are a sync mark.
const SYNC: u16 = 0x3FF;
/// The counter of zeros runs over after three, and gives a one.
const ZEROS_WRAP: u8 = 4;
/// After this many bits with no flux, the amplifier starts to find some in its own noise.
const SILENT_BITS: u8 = 5;
const NOISE_ODDS: u8 = 4;

/// What the processor has chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub zone: Zone,
    pub is_writing: bool,
    /// The byte that is to be written next.
    pub outgoing: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    now: u64,
    /// The bit of the track that came last, how long each takes, and when the next comes.
    cell: usize,
    cell_length: u64,
    next_cell: u64,
    silence: u8,
    noise: fastrand::Rng,
    next_shift: u64,
    shifts_since_flux: u8,
    incoming: u16,
    outgoing: u8,
    bits_of_byte: u8,
    byte_is_ready_at: u64,
}

impl Head {
    pub fn new(track: &Track) -> Self {
        let mut head = Self {
            now: 0,
            cell: 0,
            cell_length: 0,
            next_cell: 0,
            silence: 0,
            noise: fastrand::Rng::with_seed(0),
            next_shift: 0,
            shifts_since_flux: 0,
            incoming: 0,
            outgoing: 0,
            bits_of_byte: 0,
            byte_is_ready_at: NEVER,
        };
        head.settle_on(track);
        head
    }

    /// Goes on at the same angle of another track.
    pub fn settle_on(&mut self, track: &Track) {
        let angle = self.now % TURN;
        self.cell_length = TURN / track.bits() as u64;
        self.cell = ((angle / self.cell_length) as usize).min(track.bits() - 1);
        self.next_cell = (self.now - angle + (self.cell as u64 + 1) * self.cell_length).max(self.now);
    }

    pub fn sees_sync(&self) -> bool {
        self.incoming & SYNC == SYNC
    }

    pub fn latest_bits(&self) -> u8 {
        self.incoming as u8
    }

    /// Turns the disk. Gives the latest byte that became ready, if any did.
    #[inline]
    pub fn turn(
        &mut self,
        cycles: u64,
        track: &mut Arc<Track>,
        settings: Settings,
        can_write: bool,
    ) -> Option<u8> {
        self.now += cycles * CYCLE;
        let bit_length = settings.zone.ticks_per_bit() * CYCLE / TICKS_PER_CYCLE;
        let mut ready = None;
        loop {
            let next = self.next_cell.min(self.next_shift);
            if self.byte_is_ready_at <= next.min(self.now) {
                self.byte_is_ready_at = NEVER;
                self.outgoing = if settings.is_writing { settings.outgoing } else { self.latest_bits() };
                ready = Some(self.latest_bits());
            }
            if next > self.now {
                return ready;
            }
            if next == self.next_cell {
                // In writing, the clock is kept in step with the track, whose bits are as long.
                if self.enter_next_cell(track) || settings.is_writing {
                    (self.next_shift, self.shifts_since_flux) = (next + bit_length / 2, 0);
                }
            } else {
                if settings.is_writing && can_write {
                    Arc::make_mut(track).set_bit(self.cell, self.outgoing & 0x80 != 0);
                }
                self.shift(settings.is_writing, bit_length);
            }
        }
    }

    /// Gives whether the flux reverses.
    #[inline]
    fn enter_next_cell(&mut self, track: &Track) -> bool {
        self.cell += 1;
        if self.cell == track.bits() {
            self.cell = 0;
            self.next_cell = (self.next_cell + TURN / 2) / TURN * TURN;
        }
        self.next_cell += self.cell_length;
        self.silence = if track.bit(self.cell) { 0 } else { self.silence.saturating_add(1) };
        self.silence == 0 || self.silence > SILENT_BITS && self.noise.u8(..NOISE_ODDS) == 0
    }

    #[inline]
    fn shift(&mut self, is_writing: bool, bit_length: u64) {
        let bit = if is_writing { self.outgoing & 0x80 != 0 } else { self.shifts_since_flux == 0 };
        self.shifts_since_flux = (self.shifts_since_flux + 1) % ZEROS_WRAP;
        self.incoming = self.incoming << 1 | u16::from(bit);
        self.outgoing <<= 1;
        self.bits_of_byte = if self.sees_sync() && !is_writing { 0 } else { self.bits_of_byte + 1 };
        if self.bits_of_byte == 8 {
            (self.bits_of_byte, self.byte_is_ready_at) = (0, self.next_shift + bit_length / 2);
        }
        self.next_shift += bit_length;
    }
}
