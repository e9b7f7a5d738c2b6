//! Turns the SID's cycles into samples.
//!
//! The voices are taken in every cycle, and averaged into slices, four to a sample. The analogue parts run on
//! the slices. A sharp low-pass filter then removes what the samples cannot hold.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use super::analogue::{Analogue, Input, voice_signal};
use super::registers::{CUTOFF_LOW, Route, VOICES};
use super::sound::Sound;
use super::voices::Voices;

const SLICES_PER_SAMPLE: usize = 4;
const SLICE_RATE: u32 = Sound::SAMPLE_RATE * SLICES_PER_SAMPLE as u32;
const TAPS: usize = 128;
const PASSBAND_HERTZ: f32 = 20_000.0;
/// The swing of one voice, in steps of a sample. Three of them leave room for the resonance.
const VOICE_SWING: f32 = 12_000.0;

/// A sinc in a Blackman window.
static LOW_PASS: LazyLock<[f32; TAPS]> = LazyLock::new(|| {
    let weights: [f32; TAPS] = std::array::from_fn(|tap| {
        let offset = tap as f32 - (TAPS - 1) as f32 / 2.0;
        let angle = TAU * offset / TAPS as f32;
        let window = 0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos();
        window * (TAU * offset * PASSBAND_HERTZ / SLICE_RATE as f32).sin() / (PI * offset)
    });
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| weight / sum)
});

#[derive(Clone)]
pub struct Recorder {
    /// A copy of the chip's, so that recording cannot change what a program reads.
    voices: Voices,
    analogue: Analogue,
    time: u64,
    pub ends_at: u64,
    was_cut: bool,
    /// A cycle is `SLICE_RATE` units long, and a slice this many.
    cycles_per_second: u32,
    units_in_slice: u32,
    slice: Input,
    latest_slices: Vec<f32>,
    /// Whole seconds, which snapshots share.
    seconds: Vec<Arc<[i16]>>,
    samples: Vec<i16>,
}

impl Recorder {
    pub fn new(voices: Voices, time: u64, cycles_per_second: u64) -> Self {
        Self {
            voices,
            analogue: Analogue::new(SLICE_RATE.into(), &voices.registers),
            time,
            ends_at: time + Sound::MAX_SECONDS * cycles_per_second,
            was_cut: false,
            cycles_per_second: cycles_per_second as u32,
            units_in_slice: 0,
            slice: Input::default(),
            latest_slices: vec![0.0; TAPS - SLICES_PER_SAMPLE],
            seconds: Vec::new(),
            samples: Vec::new(),
        }
    }

    pub fn write(&mut self, register: usize, value: u8, time: u64) {
        self.advance_to(time);
        self.voices.write(register, value, time);
        if register >= CUTOFF_LOW {
            self.analogue.set_filter(&self.voices.registers);
        }
    }

    /// Goes on from `time` with a chip that has just been switched on, and whose own time starts at 0.
    pub fn restart(&mut self, time: u64) {
        self.advance_to(time);
        self.ends_at -= std::mem::take(&mut self.time);
        self.voices = Voices::new();
        self.analogue.set_filter(&self.voices.registers);
    }

    pub fn finish(mut self, time: u64) -> Sound {
        self.advance_to(time);
        let mut samples = self.seconds.concat();
        samples.extend(self.samples);
        Sound { samples, was_cut: self.was_cut }
    }

    fn advance_to(&mut self, time: u64) {
        self.was_cut |= time > self.ends_at;
        let routes: [Route; VOICES] = std::array::from_fn(|voice| self.voices.registers.route(voice));
        let volume = self.voices.registers.volume().into();
        while self.time < time.min(self.ends_at) {
            self.time += 1;
            let mut input = Input { volume, ..Input::default() };
            for (voice, route) in routes.into_iter().enumerate() {
                let level = self.voices.level(voice, self.time);
                if level > 0 && route != Route::Off {
                    let path = if route == Route::Filtered { &mut input.filtered } else { &mut input.direct };
                    *path += voice_signal(self.voices.wave(voice, self.time), level);
                }
            }
            self.add_cycle(input);
        }
    }

    fn add_cycle(&mut self, input: Input) {
        let room = self.cycles_per_second - self.units_in_slice;
        self.add_units(input, room.min(SLICE_RATE));
        if room <= SLICE_RATE {
            self.end_slice();
            self.add_units(input, SLICE_RATE - room);
        }
    }

    fn add_units(&mut self, input: Input, units: u32) {
        let share = units as f32 / self.cycles_per_second as f32;
        self.slice.direct += share * input.direct;
        self.slice.filtered += share * input.filtered;
        self.slice.volume += share * input.volume;
        self.units_in_slice += units;
    }

    fn end_slice(&mut self) {
        self.units_in_slice = 0;
        self.latest_slices.push(self.analogue.run(std::mem::take(&mut self.slice)));
        if self.latest_slices.len() < TAPS {
            return;
        }
        let sum: f32 = self.latest_slices.iter().zip(&*LOW_PASS).map(|(slice, weight)| slice * weight).sum();
        self.latest_slices.drain(..SLICES_PER_SAMPLE);
        // The cast clips.
        self.samples.push((sum * VOICE_SWING).round() as i16);
        if self.samples.len() == Sound::SAMPLE_RATE as usize {
            self.seconds.push(std::mem::take(&mut self.samples).into());
        }
    }
}
