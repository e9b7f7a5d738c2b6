//! From the voices to the socket: the filter, the volume, and the C64's own output stage.
//!
//! Signals are in units of one voice's swing from lowest to highest.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

use super::registers::{BAND_PASS, HIGH_PASS, LOW_PASS, Registers, VOLUME};

/// The 6581's waveforms are not centred on this, the value at which the envelope makes no difference.
const WAVE_AT_REST: f32 = 0x380 as f32;
const WAVE_STEPS: f32 = 4096.0;
/// The mixer has a voltage even when no voice sounds. The volume scales it, which is how $D418 plays samples.
const MIXER_OFFSET: f64 = 1.0;
/// The corners of the capacitors between the chip and the socket.
const OUTPUT_LOW_PASS_HERTZ: f64 = 16_000.0;
const OUTPUT_HIGH_PASS_HERTZ: f64 = 16.0;
/// Keeps the filters' states away from the tiny numbers that processors are slow with.
const HUM: f64 = 1e-20;

/// What a voice puts out.
pub fn voice_signal(wave: u16, level: u8) -> f32 {
    (f32::from(wave) - WAVE_AT_REST) * f32::from(level) * (1.0 / WAVE_STEPS / f32::from(u8::MAX))
}

/// What goes into the mixer.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub direct: f32,
    pub filtered: f32,
    pub volume: f32,
}

/// Two integrators in a loop, as on the chip. They use the trapezoid rule, which is stable at any cutoff.
#[derive(Clone, Default)]
struct Filter {
    gain: f64,
    damping: f64,
    band_state: f64,
    low_state: f64,
    low_pass: bool,
    band_pass: bool,
    high_pass: bool,
}

impl Filter {
    fn run(&mut self, input: f64) -> f64 {
        let feedback = self.damping + self.gain;
        let high = (input + HUM - feedback * self.band_state - self.low_state) / (1.0 + self.gain * feedback);
        let band = self.band_state + self.gain * high;
        let low = self.low_state + self.gain * band;
        self.band_state = band + self.gain * high;
        self.low_state = low + self.gain * band;
        let outputs = [(self.low_pass, low), (self.band_pass, band), (self.high_pass, high)];
        outputs.into_iter().filter(|(is_chosen, _)| *is_chosen).map(|(_, output)| output).sum()
    }
}

/// A resistor and a capacitor.
#[derive(Clone)]
struct Smoother {
    share: f64,
    voltage: f64,
}

impl Smoother {
    fn new(hertz: f64, rate: f64) -> Self {
        Self { share: 1.0 - (-TAU * hertz / rate).exp(), voltage: 0.0 }
    }

    fn run(&mut self, input: f64) -> f64 {
        self.voltage += self.share * (input + HUM - self.voltage);
        self.voltage
    }
}

#[derive(Clone)]
pub struct Analogue {
    /// How often `run` is called in a second.
    rate: f64,
    filter: Filter,
    treble_cut: Smoother,
    average: Smoother,
}

impl Analogue {
    /// Starts with the capacitors charged for this volume, so that there is no click.
    pub fn new(rate: f64, registers: &Registers) -> Self {
        let mut analogue = Self {
            rate,
            filter: Filter::default(),
            treble_cut: Smoother::new(OUTPUT_LOW_PASS_HERTZ, rate),
            average: Smoother::new(OUTPUT_HIGH_PASS_HERTZ, rate),
        };
        let at_rest = MIXER_OFFSET * f64::from(registers.volume()) / f64::from(VOLUME);
        (analogue.treble_cut.voltage, analogue.average.voltage) = (at_rest, at_rest);
        analogue.set_filter(registers);
        analogue
    }

    pub fn set_filter(&mut self, registers: &Registers) {
        // From no peak at all to one of about 5 dB.
        let quality = FRAC_1_SQRT_2 + f64::from(registers.resonance()) / 15.0;
        self.filter.gain = (PI * registers.cutoff_hertz() / self.rate).tan();
        self.filter.damping = 1.0 / quality;
        self.filter.low_pass = registers.has_mode(LOW_PASS);
        self.filter.band_pass = registers.has_mode(BAND_PASS);
        self.filter.high_pass = registers.has_mode(HIGH_PASS);
    }

    pub fn run(&mut self, input: Input) -> f32 {
        // The filter inverts.
        let mix = MIXER_OFFSET + f64::from(input.direct) - self.filter.run(input.filtered.into());
        let output = self.treble_cut.run(mix * f64::from(input.volume) / f64::from(VOLUME));
        (output - self.average.run(output)) as f32
    }
}
