//! The part of the SID that a program can read back: the oscillator of voice 3, and the last byte written.

const FREQUENCY: usize = 0x0E;
const PULSE_WIDTH: usize = 0x10;
const CONTROL: usize = 0x12;
const PADDLE_X: usize = 0x19;
const PADDLE_Y: usize = 0x1A;
const OSCILLATOR: usize = 0x1B;
const ENVELOPE: usize = 0x1C;
/// About how long a 6581 keeps the last byte written to it on its data lines.
const ECHO_CYCLES: u64 = 0x1D00;

const TEST: u8 = 0x08;
const TRIANGLE: u8 = 0x10;
const SAWTOOTH: u8 = 0x20;
const PULSE: u8 = 0x40;
const NOISE: u8 = 0x80;

const PHASE_BITS: u32 = 24;
/// The noise register shifts whenever this bit of the phase rises.
const NOISE_CLOCK_BIT: u32 = 19;
const NOISE_PERIOD: u128 = (1 << 23) - 1;
const NOISE_AT_RESET: u32 = 0x7F_FFFE;
/// The bits of the noise register that make the output, from its highest.
const NOISE_TAPS: [u32; 8] = [20, 18, 14, 11, 9, 5, 2, 0];

#[derive(Clone)]
pub struct Sid {
    registers: [u8; 32],
    time: u64,
    phase: u32,
    noise: u32,
    /// What a register that cannot be read gives instead, and the time at which that has faded.
    echo: u8,
    echo_ends: u64,
}

impl Sid {
    pub fn new() -> Self {
        Self { registers: [0; 32], time: 0, phase: 0, noise: NOISE_AT_RESET, echo: 0, echo_ends: 0 }
    }

    fn word(&self, register: usize) -> u16 {
        u16::from_le_bytes([self.registers[register], self.registers[register + 1]])
    }

    pub fn advance_to(&mut self, time: u64) {
        let cycles = time - std::mem::replace(&mut self.time, time);
        if self.registers[CONTROL] & TEST != 0 {
            self.phase = 0;
            return;
        }
        let phase = u128::from(self.phase) + u128::from(cycles) * u128::from(self.word(FREQUENCY));
        let rises = |phase: u128| (phase + (1 << NOISE_CLOCK_BIT)) >> (NOISE_CLOCK_BIT + 1);
        for _ in 0..(rises(phase) - rises(self.phase.into())) % NOISE_PERIOD {
            self.noise = self.noise << 1 | (self.noise >> 22 ^ self.noise >> 17) & 1;
        }
        self.phase = (phase % (1 << PHASE_BITS)) as u32;
    }

    pub fn peek(&self, register: usize) -> u8 {
        match register {
            PADDLE_X | PADDLE_Y => 0xFF,
            OSCILLATOR => self.oscillator(),
            ENVELOPE => 0,
            _ if self.time < self.echo_ends => self.echo,
            _ => 0,
        }
    }

    pub fn written(&self, register: usize) -> Option<u8> {
        (register < PADDLE_X).then(|| self.registers[register])
    }

    fn oscillator(&self) -> u8 {
        let control = self.registers[CONTROL];
        let folded = if self.phase >> (PHASE_BITS - 1) != 0 { !self.phase } else { self.phase };
        let is_high = control & TEST != 0 || self.phase >> 12 >= u32::from(self.word(PULSE_WIDTH) & 0x0FFF);
        let noise = NOISE_TAPS.iter().fold(0, |bits, tap| bits << 1 | self.noise >> tap & 1);
        let waves = [
            (TRIANGLE, folded >> 15),
            (SAWTOOTH, self.phase >> 16),
            (PULSE, if is_high { 0xFF } else { 0 }),
            (NOISE, noise),
        ];
        let chosen = waves.into_iter().filter(|(wave, _)| control & wave != 0);
        chosen.map(|(_, level)| level as u8).reduce(|mix, level| mix & level).unwrap_or(0)
    }

    pub fn write(&mut self, register: usize, value: u8) {
        self.registers[register] = value;
        (self.echo, self.echo_ends) = (value, self.time + ECHO_CYCLES);
    }
}
