//! One oscillator: its phase, and the twelve lines that its waveforms drive.

use super::combined;
use super::noise::Noise;
use super::registers::{NOISE, PULSE, RING, SAWTOOTH, SYNC, TEST, TRIANGLE, WAVEFORMS};

pub const PHASE_BITS: u32 = 24;
const WHOLE_PHASE: u32 = (1 << PHASE_BITS) - 1;
const TOP_BIT: u32 = 1 << (PHASE_BITS - 1);
/// All cells are high at power-on, and every second one is stored inverted.
const PHASE_AT_POWER_ON: u32 = 0x55_5555;
const ALL_LINES: u16 = 0xFFF;

/// The noise shifts `SHIFT_DELAY` cycles after this bit of the phase rises.
const NOISE_CLOCK: u64 = 1 << 19;
const SHIFT_DELAY: u64 = 2;
/// How long the test bit must be set before the noise has faded to ones. It varies with the chip and its
/// warmth: readings of real ones show no change after two frames, and all ones within a second.
const NOISE_FADE_CYCLES: u64 = 50_000;
/// The pulse charges the lines from the highest down. Lines that were low, and are this far from it, are
/// still low when the noise takes them in.
const SLOW_LINES: u16 = 0x07F;

/// With no waveform, the lines keep their charge for this long, and then lose it one by one.
const FLOAT_CYCLES: u64 = 180_000;
const FLOAT_CYCLES_PER_LINE: u64 = 1500;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Oscillator {
    pub time: u64,
    pub frequency: u16,
    pub pulse_width: u16,
    control: u8,
    phase: u32,
    /// The pulse lags a cycle behind.
    previous_phase: u32,
    noise: Noise,
    shift_at: u64,
    test_since: u64,
    floating_lines: u16,
    floating_since: u64,
}

impl Oscillator {
    pub const AT_POWER_ON: Self = Self {
        time: 0,
        frequency: 0,
        pulse_width: 0,
        control: 0,
        phase: PHASE_AT_POWER_ON,
        previous_phase: PHASE_AT_POWER_ON,
        noise: Noise::AT_RESET,
        shift_at: NEVER,
        test_since: 0,
        floating_lines: 0,
        floating_since: 0,
    };

    fn has(&self, bits: u8) -> bool {
        self.control & bits != 0
    }

    pub fn is_synced(&self) -> bool {
        self.has(SYNC)
    }

    pub fn needs_neighbour(&self) -> bool {
        self.has(SYNC | RING)
    }

    pub fn top_bit(&self) -> bool {
        self.phase & TOP_BIT != 0
    }

    /// The sawtooth's switch wires the top bit straight to its line, so another waveform clears that bit.
    fn phase_mask(&self) -> u32 {
        if self.has(SAWTOOTH) && self.has(WAVEFORMS & !SAWTOOTH) { TOP_BIT - 1 } else { WHOLE_PHASE }
    }

    /// Goes to a later time in one stride, in which there is no sync and nothing is written back to the noise.
    #[inline]
    pub fn glide_to(&mut self, time: u64) {
        let cycles = time - std::mem::replace(&mut self.time, time);
        if self.has(TEST) {
            if time - self.test_since >= NOISE_FADE_CYCLES {
                self.noise = Noise::FADED;
            }
            return;
        }
        let frequency = u64::from(self.frequency);
        let start = u64::from(self.phase);
        let end = start + cycles * frequency;
        self.phase = end as u32 & self.phase_mask();
        self.previous_phase = (end - frequency) as u32 & self.phase_mask();

        let rises_until = |phase: u64| (phase + NOISE_CLOCK) / (2 * NOISE_CLOCK);
        let mut shifts = rises_until(end) - rises_until(start);
        let has_risen = shifts > 0;
        if self.shift_at <= time {
            self.shift_at = NEVER;
            shifts += 1;
        }
        let past_rise = (end + NOISE_CLOCK) % (2 * NOISE_CLOCK);
        if has_risen && past_rise < SHIFT_DELAY * frequency {
            self.shift_at = time + SHIFT_DELAY - u64::from(past_rise >= frequency);
            shifts -= 1;
        }
        if shifts > 0 {
            self.noise.shift(shifts);
        }
    }

    /// How many cycles it takes until this bit of the phase rises.
    fn cycles_until_rise(&self, bit: u32) -> u64 {
        if self.has(TEST) || self.frequency == 0 {
            return NEVER;
        }
        let distance = (!self.phase).wrapping_add(bit) % (2 * bit) + 1;
        distance.div_ceil(self.frequency.into()).into()
    }

    pub fn cycles_until_top(&self) -> u64 {
        self.cycles_until_rise(TOP_BIT)
    }

    /// Whether the top bit rose in the last cycle of a glide, even if it was cleared at once.
    pub fn has_just_reached_top(&self) -> bool {
        !self.has(TEST) && (self.phase ^ TOP_BIT) & self.phase_mask() < self.frequency.into()
    }

    pub fn restart(&mut self) {
        self.phase = 0;
    }

    /// Whether another waveform can clear cells of the noise.
    #[inline]
    pub fn writes_back(&self) -> bool {
        let can_be_low = self.has(TRIANGLE | SAWTOOTH) || self.has(PULSE) && self.pulse_width > 0;
        self.has(NOISE) && can_be_low && !self.has(TEST) && !self.noise.is_empty()
    }

    /// The longest stride that misses no write-back.
    pub fn cycles_until_write_back(&self) -> u64 {
        if !self.writes_back() {
            NEVER
        } else if self.noise.lines() != 0 || self.shift_at != NEVER {
            1
        } else {
            self.cycles_until_rise(NOISE_CLOCK as u32)
        }
    }

    pub fn write_back(&mut self, neighbour_top: bool) {
        if self.writes_back() {
            self.noise.pull_down(self.driven_by(self.control, neighbour_top));
        }
    }

    pub fn set_control(&mut self, control: u8, neighbour_top: bool) {
        if self.has(WAVEFORMS) && control & WAVEFORMS == 0 {
            self.floating_lines = self.output(neighbour_top);
            self.floating_since = self.time;
        }
        match (self.has(TEST), control & TEST != 0) {
            (false, true) => self.begin_test(control, neighbour_top),
            (true, false) => self.end_test(control, neighbour_top),
            _ => {}
        }
        self.control = control;
        self.phase &= self.phase_mask();
        self.write_back(neighbour_top);
    }

    /// The test bit starts a shift, and holds it half done. The new waveforms act just before that.
    fn begin_test(&mut self, control: u8, neighbour_top: bool) {
        self.control = control;
        (self.phase, self.previous_phase) = (0, 0);
        self.shift_at = NEVER;
        self.test_since = self.time;
        if self.has(NOISE) {
            self.noise.pull_down(self.driven_by(control, neighbour_top));
        }
    }

    /// The shift ends while the switches change over, so only those that stay closed act on it.
    fn end_test(&mut self, control: u8, neighbour_top: bool) {
        let closed = self.control & control;
        if closed & NOISE != 0 {
            let were_low = !self.driven_by(self.control & !NOISE, neighbour_top);
            let still_low = if closed & PULSE != 0 { were_low & SLOW_LINES } else { 0 };
            self.noise.pull_down(self.driven_by(closed, neighbour_top) & !still_low);
        }
        self.noise.shift_under_test();
    }

    /// The lines that none of these waveforms drives low.
    #[inline]
    fn driven_by(&self, waveforms: u8, neighbour_top: bool) -> u16 {
        let mut lines = ALL_LINES;
        if waveforms & TRIANGLE != 0 {
            let is_falling = self.top_bit() != (self.has(RING) && !neighbour_top);
            let folded = if is_falling && waveforms & SAWTOOTH == 0 { !self.phase } else { self.phase };
            lines &= (folded >> 12 << 1) as u16;
        }
        if waveforms & SAWTOOTH != 0 {
            lines &= (self.phase >> 12) as u16;
        }
        if waveforms & PULSE != 0 && !self.has(TEST) && self.previous_phase >> 12 < self.pulse_width.into() {
            lines = 0;
        }
        if waveforms & NOISE != 0 {
            lines &= self.noise.lines();
        }
        lines
    }

    /// The twelve bits that go to the DAC.
    #[inline]
    pub fn output(&self, neighbour_top: bool) -> u16 {
        let waveforms = self.control & WAVEFORMS;
        if waveforms == 0 {
            let fading_for = (self.time - self.floating_since).saturating_sub(FLOAT_CYCLES);
            let lost = fading_for.div_ceil(FLOAT_CYCLES_PER_LINE).min(ALL_LINES.count_ones().into());
            return self.floating_lines & ALL_LINES >> lost;
        }
        let driven = self.driven_by(waveforms, neighbour_top);
        if waveforms.is_power_of_two() { driven } else { combined::settled(waveforms, driven) }
    }
}
