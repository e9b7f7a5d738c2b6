//! The three voices together. Each oscillator and envelope keeps its own time, and runs only when it is written
//! to or looked at.

use super::envelope::Envelope;
use super::oscillator::Oscillator;
use super::registers::{ATTACK_DECAY, CONTROL, GATE, PER_VOICE, Registers, SUSTAIN_RELEASE, VOICES};

/// The voice that syncs and ring-modulates this one.
fn neighbour(voice: usize) -> usize {
    (voice + VOICES - 1) % VOICES
}

#[derive(Clone, Copy)]
pub struct Voices {
    pub registers: Registers,
    oscillators: [Oscillator; VOICES],
    envelopes: [Envelope; VOICES],
    /// Some oscillator depends on another. Then all three have the same time.
    are_linked: bool,
}

impl Voices {
    pub fn new() -> Self {
        Self {
            registers: Registers::default(),
            oscillators: [Oscillator::AT_POWER_ON; VOICES],
            envelopes: [Envelope::SILENT; VOICES],
            are_linked: false,
        }
    }

    /// A voice's waveform at `time`, in twelve bits.
    #[inline]
    pub fn wave(&mut self, voice: usize, time: u64) -> u16 {
        self.run_oscillator(voice, time);
        self.oscillators[voice].output(self.neighbour_top(voice))
    }

    /// A voice's envelope at `time`.
    #[inline]
    pub fn level(&mut self, voice: usize, time: u64) -> u8 {
        self.envelopes[voice].advance_to(time);
        self.envelopes[voice].output()
    }

    pub fn write(&mut self, register: usize, value: u8, time: u64) {
        let is_same = std::mem::replace(&mut self.registers.0[register], value) == value;
        let voice = register / PER_VOICE;
        if is_same || voice >= VOICES {
            return;
        }
        match register % PER_VOICE {
            CONTROL => self.write_control(voice, value, time),
            ATTACK_DECAY | SUSTAIN_RELEASE => {
                self.envelopes[voice].advance_to(time);
                self.envelopes[voice].settings = self.registers.adsr(voice);
            }
            _ => {
                self.run_oscillator(voice, time);
                self.oscillators[voice].frequency = self.registers.frequency(voice);
                self.oscillators[voice].pulse_width = self.registers.pulse_width(voice);
            }
        }
    }

    fn write_control(&mut self, voice: usize, control: u8, time: u64) {
        self.envelopes[voice].advance_to(time);
        self.envelopes[voice].gate = control & GATE != 0;
        (0..VOICES).for_each(|any| self.run_oscillator(any, time));
        let neighbour_top = self.neighbour_top(voice);
        self.oscillators[voice].set_control(control, neighbour_top);
        self.are_linked = self.oscillators.iter().any(Oscillator::needs_neighbour);
    }

    fn neighbour_top(&self, voice: usize) -> bool {
        self.oscillators[neighbour(voice)].top_bit()
    }

    #[inline]
    fn run_oscillator(&mut self, voice: usize, time: u64) {
        while self.oscillators[voice].time < time {
            let oscillator = &mut self.oscillators[voice];
            if self.are_linked {
                self.stride_together(time);
            } else if oscillator.writes_back() {
                let cycles = oscillator.cycles_until_write_back().min(time - oscillator.time);
                oscillator.glide_to(oscillator.time + cycles);
                oscillator.write_back(false);
            } else {
                oscillator.glide_to(time);
            }
        }
    }

    /// Runs all three oscillators to the next sync or write-back, or to `time` if that is sooner.
    fn stride_together(&mut self, time: u64) {
        let start = self.oscillators[0].time;
        let mut cycles = time - start;
        for (voice, oscillator) in self.oscillators.iter().enumerate() {
            if cycles > 1 && oscillator.is_synced() {
                cycles = cycles.min(self.oscillators[neighbour(voice)].cycles_until_top());
            }
            cycles = cycles.min(oscillator.cycles_until_write_back());
        }
        self.oscillators.iter_mut().for_each(|oscillator| oscillator.glide_to(start + cycles));

        let is_told_to_restart: [bool; VOICES] = std::array::from_fn(|voice| {
            self.oscillators[voice].is_synced() && self.oscillators[neighbour(voice)].has_just_reached_top()
        });
        for voice in 0..VOICES {
            // The top bit of a neighbour that restarts in this cycle never gets to rise.
            if is_told_to_restart[voice] && !is_told_to_restart[neighbour(voice)] {
                self.oscillators[voice].restart();
            }
        }
        for voice in 0..VOICES {
            let neighbour_top = self.neighbour_top(voice);
            self.oscillators[voice].write_back(neighbour_top);
        }
    }
}
