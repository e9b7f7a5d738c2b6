//! The 6526's ports, timers and interrupt control.

mod timer;

use crate::chips::Line;
use timer::Timer;

pub const PORT_A: usize = 0;
pub const PORT_B: usize = 1;
pub const DIRECTION_A: usize = 2;
const TIMER_A_LOW: usize = 4;
const TIMER_B_HIGH: usize = 7;
const INTERRUPTS: usize = 13;
const CONTROL_A: usize = 14;
const CONTROL_B: usize = 15;

const SET_OR_ANY: u8 = 0x80;
const FIRST_TIMER_PIN: usize = 6;

#[derive(Clone)]
pub struct Cia {
    pub line: Line,
    /// The line cannot fall before this time.
    pub next_event: u64,
    time: u64,
    registers: [u8; 16],
    timers: [Timer; 2],
    raised: u8,
    enabled: u8,
    /// The line falls a cycle after its cause.
    is_about_to_interrupt: bool,
}

impl Cia {
    pub fn new() -> Self {
        Self {
            line: Line::HIGH,
            next_event: u64::MAX,
            time: 0,
            registers: [0; 16],
            timers: [false, true].map(Timer::new),
            raised: 0,
            enabled: 0,
            is_about_to_interrupt: false,
        }
    }

    pub fn can_interrupt(&self) -> bool {
        self.enabled != 0
    }

    pub fn advance_to(&mut self, time: u64) {
        while self.time < time {
            match self.quiet_cycles().min(time - self.time) {
                0 => self.tick(),
                cycles => {
                    self.timers.iter_mut().for_each(|timer| timer.skip_quiet(cycles));
                    self.time += cycles;
                }
            }
        }
        self.schedule();
    }

    /// Winds timer A on to just before its underflow, with no time passing.
    pub fn hasten_timer(&mut self, time: u64) {
        self.advance_to(time);
        self.timers[0].skip_quiet(self.timers[0].quiet_cycles());
        self.schedule();
    }

    fn tick(&mut self) {
        self.time += 1;
        if self.is_about_to_interrupt {
            self.line.set(true, self.time);
        }
        let a_underflows = self.timers[0].tick(false);
        let b_underflows = self.timers[1].tick(a_underflows);
        self.raised |= u8::from(a_underflows) | u8::from(b_underflows) << 1;
        self.is_about_to_interrupt = self.raised & self.enabled != 0 && !self.line.is_low();
    }

    fn quiet_cycles(&self) -> u64 {
        if self.is_about_to_interrupt || self.raised & self.enabled != 0 && !self.line.is_low() {
            return 0;
        }
        self.timers[0].quiet_cycles().min(self.timers[1].quiet_cycles())
    }

    fn schedule(&mut self) {
        let can_fall = self.is_about_to_interrupt || self.can_interrupt() && !self.line.is_low();
        self.next_event =
            if can_fall { (self.time + 1).saturating_add(self.quiet_cycles()) } else { u64::MAX };
    }

    /// The level that the chip puts on the pins of a port. Inputs float high.
    pub fn port(&self, port: usize) -> u8 {
        let mut pins = self.registers[port] | !self.registers[DIRECTION_A + port];
        for (pin, timer) in (FIRST_TIMER_PIN..).zip(&self.timers) {
            if let (PORT_B, Some(level)) = (port, timer.output()) {
                pins = pins & !(1 << pin) | u8::from(level) << pin;
            }
        }
        pins
    }

    /// What was last written to a port or to its direction register.
    pub fn stored(&self, register: usize) -> u8 {
        self.registers[register]
    }

    pub fn peek(&self, register: usize) -> u8 {
        match register {
            PORT_A | PORT_B => self.port(register),
            TIMER_A_LOW..=TIMER_B_HIGH => {
                self.timers[(register - TIMER_A_LOW) / 2].count.to_le_bytes()[register % 2]
            }
            INTERRUPTS => self.raised | if self.line.is_low() { SET_OR_ANY } else { 0 },
            CONTROL_A | CONTROL_B => self.timers[register - CONTROL_A].control,
            _ => self.registers[register],
        }
    }

    /// What a read does besides giving a value.
    pub fn note_read(&mut self, register: usize) {
        if register == INTERRUPTS {
            (self.raised, self.is_about_to_interrupt) = (0, false);
            self.line.set(false, self.time);
            self.schedule();
        }
    }

    pub fn write(&mut self, register: usize, value: u8) {
        match register {
            TIMER_A_LOW..=TIMER_B_HIGH => {
                self.timers[(register - TIMER_A_LOW) / 2].write_latch(register % 2, value);
            }
            INTERRUPTS if value & SET_OR_ANY != 0 => self.enabled |= value & !SET_OR_ANY,
            INTERRUPTS => self.enabled &= !value,
            CONTROL_A | CONTROL_B => self.timers[register - CONTROL_A].write_control(value),
            _ => self.registers[register] = value,
        }
        self.schedule();
    }
}
