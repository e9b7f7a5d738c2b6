//! The SID's registers and their bits, by the names of the data sheet.

pub const VOICES: usize = 3;
pub const PER_VOICE: usize = 7;

// From the start of each voice.
pub const FREQUENCY: usize = 0;
pub const PULSE_WIDTH: usize = 2;
pub const CONTROL: usize = 4;
pub const ATTACK_DECAY: usize = 5;
pub const SUSTAIN_RELEASE: usize = 6;

pub const CUTOFF_LOW: usize = 0x15;
pub const CUTOFF_HIGH: usize = 0x16;
pub const RESONANCE_ROUTING: usize = 0x17;
pub const MODE_VOLUME: usize = 0x18;
pub const WRITABLE: usize = 0x19;

pub const PADDLE_X: usize = 0x19;
pub const PADDLE_Y: usize = 0x1A;
pub const OSC3: usize = 0x1B;
pub const ENV3: usize = 0x1C;

// The bits of CONTROL.
pub const GATE: u8 = 0x01;
pub const SYNC: u8 = 0x02;
pub const RING: u8 = 0x04;
pub const TEST: u8 = 0x08;
pub const TRIANGLE: u8 = 0x10;
pub const SAWTOOTH: u8 = 0x20;
pub const PULSE: u8 = 0x40;
pub const NOISE: u8 = 0x80;
pub const WAVEFORMS: u8 = TRIANGLE | SAWTOOTH | PULSE | NOISE;

// The bits of MODE_VOLUME.
pub const VOLUME: u8 = 0x0F;
pub const LOW_PASS: u8 = 0x10;
pub const BAND_PASS: u8 = 0x20;
pub const HIGH_PASS: u8 = 0x40;
pub const VOICE_3_OFF: u8 = 0x80;

/// The data sheet's range for the cutoff, which it says is linear in between.
const LOWEST_CUTOFF_HERTZ: f64 = 30.0;
const HIGHEST_CUTOFF_HERTZ: f64 = 12_000.0;
const HIGHEST_CUTOFF: u16 = 0x7FF;

/// The way from a voice to the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Direct,
    Filtered,
    Off,
}

/// What was last written to each register.
#[derive(Clone, Copy, Default)]
pub struct Registers(pub [u8; WRITABLE]);

impl Registers {
    pub fn of_voice(&self, voice: usize, register: usize) -> u8 {
        self.0[voice * PER_VOICE + register]
    }

    fn word(&self, voice: usize, register: usize) -> u16 {
        u16::from_le_bytes([self.of_voice(voice, register), self.of_voice(voice, register + 1)])
    }

    pub fn frequency(&self, voice: usize) -> u16 {
        self.word(voice, FREQUENCY)
    }

    pub fn pulse_width(&self, voice: usize) -> u16 {
        self.word(voice, PULSE_WIDTH) & 0x0FFF
    }

    pub fn adsr(&self, voice: usize) -> Adsr {
        let first = self.of_voice(voice, ATTACK_DECAY);
        let second = self.of_voice(voice, SUSTAIN_RELEASE);
        Adsr { attack: first >> 4, decay: first & 15, sustain: second >> 4, release: second & 15 }
    }

    pub fn cutoff(&self) -> u16 {
        u16::from(self.0[CUTOFF_HIGH]) << 3 | u16::from(self.0[CUTOFF_LOW] & 7)
    }

    pub fn cutoff_hertz(&self) -> f64 {
        let share = f64::from(self.cutoff()) / f64::from(HIGHEST_CUTOFF);
        LOWEST_CUTOFF_HERTZ + share * (HIGHEST_CUTOFF_HERTZ - LOWEST_CUTOFF_HERTZ)
    }

    pub fn resonance(&self) -> u8 {
        self.0[RESONANCE_ROUTING] >> 4
    }

    pub fn volume(&self) -> u8 {
        self.0[MODE_VOLUME] & VOLUME
    }

    /// Whether any of these bits of `MODE_VOLUME` is set.
    pub fn has_mode(&self, bits: u8) -> bool {
        self.0[MODE_VOLUME] & bits != 0
    }

    pub fn route(&self, voice: usize) -> Route {
        if self.0[RESONANCE_ROUTING] >> voice & 1 != 0 {
            Route::Filtered
        } else if voice == VOICES - 1 && self.has_mode(VOICE_3_OFF) {
            Route::Off
        } else {
            Route::Direct
        }
    }
}

/// The four settings of an envelope, each from 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adsr {
    pub attack: u8,
    pub decay: u8,
    pub sustain: u8,
    pub release: u8,
}
