//! What the SID is doing now, for tests to check.

use std::fmt;
use std::str::FromStr;

use super::oscillator::PHASE_BITS;
use super::registers::{
    Adsr, BAND_PASS, CONTROL, GATE, HIGH_PASS, LOW_PASS, NOISE, PULSE, Route, SAWTOOTH, TEST, TRIANGLE,
    WAVEFORMS,
};
use crate::C64;

const NAMES: [(&str, u8); 4] =
    [("triangle", TRIANGLE), ("sawtooth", SAWTOOTH), ("pulse", PULSE), ("noise", NOISE)];
const NO_NAME: &str = "none";

/// The waveforms that a voice has selected. As text it is `none`, or names joined with `+`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waveform {
    /// Bit 4 of the voice's control register.
    pub triangle: bool,
    /// Bit 5.
    pub sawtooth: bool,
    /// Bit 6.
    pub pulse: bool,
    /// Bit 7.
    pub noise: bool,
}

impl Waveform {
    fn from_control(control: u8) -> Self {
        let [triangle, sawtooth, pulse, noise] = NAMES.map(|(_, bit)| control & bit != 0);
        Self { triangle, sawtooth, pulse, noise }
    }
}

impl fmt::Display for Waveform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let chosen = NAMES.iter().zip([self.triangle, self.sawtooth, self.pulse, self.noise]);
        let names: Vec<&str> =
            chosen.filter_map(|((name, _), is_chosen)| is_chosen.then_some(*name)).collect();
        if names.is_empty() { formatter.pad(NO_NAME) } else { formatter.pad(&names.join("+")) }
    }
}

/// A name that is not a waveform's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a waveform: use none, or triangle, sawtooth, pulse and noise, joined with `+`")]
pub struct UnknownWaveform(String);

impl FromStr for Waveform {
    type Err = UnknownWaveform;

    fn from_str(text: &str) -> Result<Self, UnknownWaveform> {
        if text.trim().eq_ignore_ascii_case(NO_NAME) {
            return Ok(Self::default());
        }
        let add = |control: u8, word: &str| {
            let known = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            known.map(|(_, bit)| control | bit).ok_or_else(|| UnknownWaveform(word.to_owned()))
        };
        text.split('+').map(str::trim).try_fold(0, add).map(Self::from_control)
    }
}

/// One of the SID's three voices.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Voice {
    /// The frequency as written.
    pub frequency: u16,
    /// The pitch that it gives with this machine's clock.
    pub hertz: f64,
    /// From 0 to 4095.
    pub pulse_width: u16,
    /// What is selected.
    pub waveform: Waveform,
    /// Whether a note is being held.
    pub gate: bool,
    /// From 0, the quickest, to 15.
    pub attack: u8,
    /// From 0, the quickest, to 15.
    pub decay: u8,
    /// From 0, silent, to 15.
    pub sustain: u8,
    /// From 0, the quickest, to 15.
    pub release: u8,
    /// The envelope's level now.
    pub envelope: u8,
    /// How often the gate has been opened.
    pub notes: u64,
    /// Whether its wave is moving, its envelope and the volume are above 0, and it has a way to the output.
    pub is_audible: bool,
}

/// The settings of the SID's filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// The cutoff as written, from 0 to 2047.
    pub cutoff: u16,
    /// The cutoff by the data sheet.
    pub hertz: f64,
    /// From 0 to 15.
    pub resonance: u8,
    /// Whether what is below the cutoff is heard.
    pub low_pass: bool,
    /// Whether what is near it is heard.
    pub band_pass: bool,
    /// Whether what is above it is heard.
    pub high_pass: bool,
    /// Which voices go through the filter.
    pub voices: [bool; 3],
}

impl C64 {
    /// Voices 1 to 3, whichever bank is switched in.
    pub fn voices(&self) -> [Voice; 3] {
        std::array::from_fn(|voice| self.voice(voice))
    }

    fn voice(&self, voice: usize) -> Voice {
        let sid = &self.cpu.memory.chips.sid;
        let mut voices = sid.voices;
        let envelope = voices.level(voice, self.sid_time());
        let registers = voices.registers;
        let control = registers.of_voice(voice, CONTROL);
        let (frequency, pulse_width) = (registers.frequency(voice), registers.pulse_width(voice));
        let Adsr { attack, decay, sustain, release } = registers.adsr(voice);
        let is_flat = control & WAVEFORMS == 0 || control & WAVEFORMS == PULSE && pulse_width == 0;
        let is_moving = frequency > 0 && control & TEST == 0 && !is_flat;
        let has_way_out = match registers.route(voice) {
            Route::Direct => true,
            Route::Filtered => registers.has_mode(LOW_PASS | BAND_PASS | HIGH_PASS),
            Route::Off => false,
        };
        let phase_per_second = u64::from(frequency) * self.video().cycles_per_second();
        Voice {
            frequency,
            hertz: phase_per_second as f64 / f64::from(1 << PHASE_BITS),
            pulse_width,
            waveform: Waveform::from_control(control),
            gate: control & GATE != 0,
            attack,
            decay,
            sustain,
            release,
            envelope,
            notes: sid.notes[voice],
            is_audible: is_moving && has_way_out && envelope > 0 && registers.volume() > 0,
        }
    }

    /// The filter's settings.
    pub fn filter(&self) -> Filter {
        let registers = &self.cpu.memory.chips.sid.voices.registers;
        Filter {
            cutoff: registers.cutoff(),
            hertz: registers.cutoff_hertz(),
            resonance: registers.resonance(),
            low_pass: registers.has_mode(LOW_PASS),
            band_pass: registers.has_mode(BAND_PASS),
            high_pass: registers.has_mode(HIGH_PASS),
            voices: std::array::from_fn(|voice| registers.route(voice) == Route::Filtered),
        }
    }

    /// From 0 to 15.
    pub fn volume(&self) -> u8 {
        self.cpu.memory.chips.sid.voices.registers.volume()
    }

    /// Whether a voice is audible, or samples are being played by changing the volume.
    pub fn is_sounding(&self) -> bool {
        self.voices().iter().any(|voice| voice.is_audible)
            || self.cpu.memory.chips.sid.is_playing_samples(self.sid_time())
    }
}
