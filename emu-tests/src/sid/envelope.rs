//! One envelope: the loudness of a voice, from 0 to 255.
//!
//! A rate counter gives a pulse every so many cycles. In the attack each pulse steps the level. Otherwise the
//! pulses go through a divider that grows as the level falls, which makes the curve nearly exponential.
//! The gate and the pulses take some cycles to get through. Those cycles are run one by one, and all
//! others in strides.

use super::registers::Adsr;

/// The cycles between pulses, for each setting of attack, decay or release.
const PERIODS: [u64; 16] =
    [9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251];
/// The rate counter is only tested for equality. If it is already past a new period it goes all the way
/// round, which is known as the delay bug.
const COUNTER_ROUND: u64 = 0x7FFF;
/// How many cycles after its pulse a step has surely been taken.
const SETTLING: u64 = 3;
const PEAK: u8 = 0xFF;

// The gate as it was, in `Envelope::gates`.
const GATE_FOR_PHASE: u8 = 0b0010;
const GATE_FOR_DIRECTION: u8 = 0b0100;
const ALL_GATES: u8 = 0b1111;
/// Where a step enters `Envelope::steps`, to be taken two cycles later.
const NEW_STEP: u8 = 0b10;

/// The divider is set when the level gets to one of these, from either side.
fn divider_from(level: u8) -> Option<u8> {
    match level {
        PEAK | 0 => Some(1),
        93 => Some(2),
        54 => Some(4),
        26 => Some(8),
        14 => Some(16),
        6 => Some(30),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Envelope {
    pub settings: Adsr,
    pub gate: bool,
    time: u64,
    level: u8,
    /// The level a cycle ago, which is what ENV3 shows.
    previous_level: u8,
    /// The sustain a cycle ago, when it was compared with the level.
    previous_sustain: u8,
    /// The gate in each of the latest cycles, the newest in bit 0.
    gates: u8,
    is_attacking: bool,
    counts_up: bool,
    /// At zero the level stays, until the gate next opens.
    is_frozen: bool,
    /// The cycles since the last pulse, not counting its own.
    counter: u64,
    is_pulse_due: bool,
    is_pulse_in_divider: bool,
    divider: u8,
    divided_pulses: u8,
    /// The steps on their way, the next in bit 0.
    steps: u8,
}

impl Envelope {
    pub const SILENT: Self = Self {
        settings: Adsr { attack: 0, decay: 0, sustain: 0, release: 0 },
        gate: false,
        time: 0,
        level: 0,
        previous_level: 0,
        previous_sustain: 0,
        gates: 0,
        is_attacking: false,
        counts_up: false,
        is_frozen: true,
        counter: 0,
        is_pulse_due: false,
        is_pulse_in_divider: false,
        divider: 1,
        divided_pulses: 0,
        steps: 0,
    };

    pub fn output(&self) -> u8 {
        self.previous_level
    }

    /// The gate acts on this at once, so the first cycle of an attack runs at the rate of the decay.
    fn period(&self) -> u64 {
        let Adsr { attack, decay, release, .. } = self.settings;
        let rate = match (self.is_attacking, self.gate) {
            (true, _) => attack,
            (false, true) => decay,
            (false, false) => release,
        };
        PERIODS[usize::from(rate & 15)]
    }

    fn is_settled(&self) -> bool {
        let steady_gates = if self.gate { ALL_GATES } else { 0 };
        self.gates == steady_gates && self.steps == 0 && !self.is_pulse_due && !self.is_pulse_in_divider
    }

    #[inline]
    pub fn advance_to(&mut self, time: u64) {
        while self.time < time {
            if !self.is_settled() || !self.stride(time - self.time) {
                self.tick();
            }
        }
    }

    /// Runs as many of `cycles` as can be run at once, and tells whether there were any.
    #[inline]
    fn stride(&mut self, cycles: u64) -> bool {
        self.previous_sustain = self.settings.sustain;
        let period = self.period();
        let detour = if self.counter + 1 >= period { COUNTER_ROUND } else { 0 };
        let until_pulse = period + detour - self.counter;
        // The last cycle is left over, since in it ENV3 catches up.
        let taken = if cycles > until_pulse + SETTLING {
            let pulses = self.take_pulses(1 + (cycles - until_pulse - SETTLING - 1) / period);
            self.counter = SETTLING + 1;
            until_pulse + (pulses - 1) * period + SETTLING + 1
        } else {
            let quiet = cycles.min(until_pulse - 2);
            self.counter = (self.counter + quiet) % COUNTER_ROUND;
            quiet
        };
        self.time += taken;
        self.previous_level = if taken > 0 { self.level } else { self.previous_level };
        taken > 0
    }

    /// Gives the number of pulses used, which is less than `pulses` if the attack ends and the period changes.
    fn take_pulses(&mut self, pulses: u64) -> u64 {
        if self.is_attacking {
            self.divided_pulses = 0;
            let mut used = 0;
            while used < pulses && self.is_attacking && !self.is_frozen {
                self.step();
                used += 1;
            }
            return if self.is_attacking { pulses } else { used };
        }
        let mut counted = u64::from(self.divided_pulses) + pulses;
        while counted >= self.divider.into() && !self.is_held() {
            counted -= u64::from(self.divider);
            self.step();
        }
        self.divided_pulses = (counted % u64::from(self.divider)) as u8;
        pulses
    }

    pub fn tick(&mut self) {
        self.time += 1;
        self.previous_level = self.level;
        self.follow_gate();
        if self.steps & 1 != 0 && !self.is_held() {
            self.step();
        }
        self.steps >>= 1;
        self.previous_sustain = self.settings.sustain;

        let has_left_divider = std::mem::take(&mut self.is_pulse_in_divider);
        let has_pulse = std::mem::take(&mut self.is_pulse_due);
        if has_pulse && (self.is_attacking || self.divider == 1)
            || has_left_divider && (self.is_attacking || self.divided_pulses == self.divider)
        {
            self.steps |= NEW_STEP;
            self.divided_pulses = 0;
        } else if has_pulse {
            self.divided_pulses += 1;
            self.is_pulse_in_divider = true;
        }

        self.counter = if has_pulse { 0 } else { (self.counter + 1) % COUNTER_ROUND };
        self.is_pulse_due = self.counter == self.period() - 1;
    }

    fn follow_gate(&mut self) {
        self.gates = (self.gates << 1 | u8::from(self.gate)) & ALL_GATES;
        let edges = self.gates ^ self.gates >> 1;
        if edges & GATE_FOR_PHASE != 0 {
            self.is_attacking = self.gates & GATE_FOR_PHASE != 0;
        }
        if edges & GATE_FOR_DIRECTION != 0 {
            self.counts_up = self.gates & GATE_FOR_DIRECTION != 0;
            self.is_frozen &= !self.counts_up;
        }
    }

    /// The sustain level too is only tested for equality: a level that is below it goes on falling.
    fn is_held(&self) -> bool {
        let is_decaying = self.gates & GATE_FOR_PHASE != 0 && !self.counts_up;
        self.is_frozen || is_decaying && self.level == self.previous_sustain * 0x11
    }

    fn step(&mut self) {
        self.level = self.level.wrapping_add_signed(if self.counts_up { 1 } else { -1 });
        self.divider = divider_from(self.level).unwrap_or(self.divider);
        self.is_frozen = self.level == 0;
        if self.level == PEAK && self.counts_up {
            (self.is_attacking, self.counts_up) = (false, false);
        }
    }
}
