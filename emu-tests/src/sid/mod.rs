//! The SID, a 6581, as the processor sees it. Nothing in it runs until it is written to or read.

mod analogue;
mod combined;
mod envelope;
mod noise;
mod oscillator;
mod recorder;
mod registers;
mod sound;
#[cfg(test)]
mod tests;
mod view;
mod voices;

use recorder::Recorder;
use registers::{
    CONTROL, ENV3, GATE, MODE_VOLUME, OSC3, PADDLE_X, PADDLE_Y, PER_VOICE, VOICES, VOLUME, WRITABLE,
};
pub use sound::Sound;
pub use view::{Filter, UnknownWaveform, Voice, Waveform};
use voices::Voices;

use crate::{C64, ControlPort};

/// The one voice that can be read.
const VOICE_3: usize = 2;
/// About how long the chip keeps the last byte that went in or out on its data lines.
const ECHO_CYCLES: u64 = 0x1D00;
/// The bits of the first CIA's port A that connect the paddles of each control port.
const PADDLE_SWITCHES: [u8; 2] = [0x40, 0x80];
const NO_PADDLE: u8 = 0xFF;
/// This many changes of volume, each soon after the last, are a sample being played.
const SAMPLE_CHANGES: u8 = 8;
const SAMPLE_GAP_CYCLES: u64 = 5000;

#[derive(Clone)]
pub struct Sid {
    voices: Voices,
    /// What a register that cannot be read gives instead, and the time at which that has faded.
    echo: u8,
    echo_ends: u64,
    paddles: [Option<[u8; 2]>; 2],
    notes: [u64; VOICES],
    quick_volume_changes: u8,
    volume_changed_at: u64,
    recorder: Option<Box<Recorder>>,
}

impl Sid {
    pub fn new() -> Self {
        Self {
            voices: Voices::new(),
            echo: 0,
            echo_ends: 0,
            paddles: [None; 2],
            notes: [0; VOICES],
            quick_volume_changes: 0,
            volume_changed_at: 0,
            recorder: None,
        }
    }

    /// The chip after the power was cut at `time`. Paddles stay plugged in, and a recording goes on.
    pub fn after_power_cut(&mut self, time: u64) -> Self {
        let mut recorder = self.recorder.take();
        recorder.iter_mut().for_each(|recorder| recorder.restart(time));
        Self { paddles: self.paddles, recorder, ..Self::new() }
    }

    /// `port_a` is that of the first CIA, which chooses the paddles.
    pub fn read(&mut self, register: usize, time: u64, port_a: u8) -> u8 {
        self.echo = match register {
            PADDLE_X | PADDLE_Y => self.paddle(register - PADDLE_X, port_a),
            OSC3 => (self.voices.wave(VOICE_3, time) >> 4) as u8,
            ENV3 => self.voices.level(VOICE_3, time),
            _ => return if time < self.echo_ends { self.echo } else { 0 },
        };
        self.echo_ends = time + ECHO_CYCLES;
        self.echo
    }

    /// What [`read`](Self::read) would give.
    pub fn peek(&self, register: usize, time: u64, port_a: u8) -> u8 {
        Self { recorder: None, ..*self }.read(register, time, port_a)
    }

    pub fn written(&self, register: usize) -> Option<u8> {
        self.voices.registers.0.get(register).copied()
    }

    pub fn write(&mut self, register: usize, value: u8, time: u64) {
        (self.echo, self.echo_ends) = (value, time + ECHO_CYCLES);
        if register >= WRITABLE {
            return;
        }
        let changed = self.voices.registers.0[register] ^ value;
        if register == MODE_VOLUME && changed & VOLUME != 0 {
            self.note_volume_change(time);
        } else if register % PER_VOICE == CONTROL && changed & value & GATE != 0 {
            self.notes[register / PER_VOICE] += 1;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.write(register, value, time);
        }
        self.voices.write(register, value, time);
    }

    fn note_volume_change(&mut self, time: u64) {
        let is_soon = time < self.volume_changed_at + SAMPLE_GAP_CYCLES;
        self.quick_volume_changes = if is_soon { self.quick_volume_changes.saturating_add(1) } else { 1 };
        self.volume_changed_at = time;
    }

    fn is_playing_samples(&self, time: u64) -> bool {
        self.quick_volume_changes >= SAMPLE_CHANGES && time < self.volume_changed_at + SAMPLE_GAP_CYCLES
    }

    /// A paddle is a resistor, so two that are connected at once are in parallel.
    fn paddle(&self, axis: usize, port_a: u8) -> u8 {
        let switched_in = self.paddles.iter().zip(PADDLE_SWITCHES).filter(|(_, switch)| port_a & switch != 0);
        let resistances = switched_in.filter_map(|(pair, _)| pair.map(|pair| u16::from(pair[axis])));
        let together = resistances.reduce(|one, other| (one * other).checked_div(one + other).unwrap_or(0));
        together.map_or(NO_PADDLE, |resistance| resistance as u8)
    }
}

impl C64 {
    /// Plugs in a pair of paddles that read as these values at $D419 and $D41A, or with `None` unplugs them.
    /// Their buttons are the [`joystick`](Self::joystick)'s left and right.
    pub fn paddles(&mut self, port: ControlPort, positions: Option<[u8; 2]>) {
        self.cpu.memory.chips.sid.paddles[usize::from(port == ControlPort::Two)] = positions;
    }

    fn sid_time(&self) -> u64 {
        self.cpu.cycles
    }
}
