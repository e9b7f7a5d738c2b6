//! The old 6526: its registers, and how its parts drive each other. It is run only when someone looks, and
//! then cycle by cycle only around the moments at which one part acts on another.

mod interrupts;
mod serial;
#[cfg(test)]
mod tests;
mod time_of_day;
mod timer;

use crate::Video;
use crate::chips::Line;
use interrupts::{ALARM, Interrupts, SERIAL, TIMER_A, TIMER_B};
use serial::Serial;
use time_of_day::TimeOfDay;
use timer::{Pulses, Timer};

pub const PORT_A: usize = 0;
pub const PORT_B: usize = 1;
pub const DIRECTION_A: usize = 2;
const DIRECTION_B: usize = 3;
const TIMER_A_LOW: usize = 4;
const TIMER_B_HIGH: usize = 7;
const TENTHS: usize = 8;
const HOURS: usize = 11;
const SERIAL_DATA: usize = 12;
const INTERRUPTS: usize = 13;
const CONTROL_A: usize = 14;
const CONTROL_B: usize = 15;

/// In control register A.
const SERIAL_IS_OUTPUT: u8 = 0x40;
const MAINS_IS_50_HERTZ: u8 = 0x80;
/// In control register B.
const WRITES_SET_ALARM: u8 = 0x80;

const FIRST_TIMER_PIN: usize = 6;

/// What the chip does to the pins of its ports.
#[derive(Clone, Copy)]
pub struct Drive {
    /// By port. Inputs float high.
    pub levels: [u8; 2],
    pub outputs_of_b: u8,
}

#[derive(Clone)]
pub struct Cia {
    pub line: Line,
    /// The line cannot fall before this time.
    pub next_event: u64,
    time: u64,
    /// The two ports, and then their directions.
    ports: [u8; 4],
    timers: [Timer; 2],
    time_of_day: TimeOfDay,
    serial: Serial,
    interrupts: Interrupts,
}

impl Cia {
    pub fn new(video: Video) -> Self {
        Self {
            line: Line::HIGH,
            next_event: u64::MAX,
            time: 0,
            ports: [0; 4],
            timers: [false, true].map(Timer::new),
            time_of_day: TimeOfDay::new(video),
            serial: Serial::new(),
            interrupts: Interrupts::default(),
        }
    }

    pub fn can_interrupt(&self) -> bool {
        self.interrupts.can_interrupt()
    }

    pub fn advance_to(&mut self, time: u64) {
        while self.time < time {
            match self.independent_cycles().min(time - self.time) {
                0 => self.tick(),
                cycles => self.run_timers(cycles),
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
        let pin = Pulses {
            pin_has_risen: self.serial.clock_has_risen(),
            pin_is_high: self.serial.clock_is_high(),
            other_underflows: false,
        };
        let a_underflows = self.timers[0].tick(pin);
        let b_underflows = self.timers[1].tick(Pulses { other_underflows: a_underflows, ..pin });
        let has_sent = self.serial.tick(a_underflows);
        let rings = self.time == self.time_of_day.next_pulse
            && self.time_of_day.pulse(self.timers[0].control & MAINS_IS_50_HERTZ != 0);
        let sources = flag(a_underflows, TIMER_A)
            | flag(b_underflows, TIMER_B)
            | flag(rings, ALARM)
            | flag(has_sent, SERIAL);
        self.interrupts.tick(sources, &mut self.line, self.time);
    }

    fn run_timers(&mut self, cycles: u64) {
        let a_underflows = self.timers[0].run(cycles);
        let b_underflows = self.timers[1].run(cycles);
        self.interrupts.raise(flag(a_underflows, TIMER_A) | flag(b_underflows, TIMER_B));
        self.time += cycles;
    }

    /// For this many cycles no part acts on another, so each timer can run by itself.
    fn independent_cycles(&self) -> u64 {
        if !self.interrupts.is_settled(&self.line) || !self.serial.is_settled() {
            return 0;
        }
        let a_drives_others = self.timers[1].counts_other() || self.serial.is_sending();
        self.cycles_without(self.interrupts.armed(&self.line) | ALARM | flag(a_drives_others, TIMER_A))
    }

    /// For this many cycles, none of these timers underflows and, with `ALARM`, the mains gives no pulse.
    fn cycles_without(&self, sources: u8) -> u64 {
        let mut cycles = u64::MAX;
        if sources & TIMER_A != 0 {
            cycles = self.timers[0].quiet_cycles();
        }
        if sources & TIMER_B != 0 {
            cycles = cycles.min(self.timers[1].quiet_cycles());
        }
        if sources & ALARM != 0 && self.time_of_day.next_pulse != u64::MAX {
            cycles = cycles.min(self.time_of_day.next_pulse - self.time - 1);
        }
        cycles
    }

    fn schedule(&mut self) {
        let armed = self.interrupts.armed(&self.line);
        self.next_event = if self.interrupts.is_pending(&self.line) {
            self.time + 1
        } else if armed == 0 {
            u64::MAX
        } else {
            let a_leads_there =
                self.serial.is_sending() || armed & TIMER_B != 0 && self.timers[1].counts_other();
            let quiet = self.cycles_without(armed | flag(a_leads_there, TIMER_A));
            // The cause comes in the cycle after the quiet ones, and the line falls in the next.
            (self.time + 2).saturating_add(if self.serial.is_settled() { quiet } else { 0 })
        };
    }

    /// The level that the chip puts on the pins of a port. Inputs float high.
    pub fn port(&self, port: usize) -> u8 {
        let mut pins = self.ports[port] | !self.ports[DIRECTION_A + port];
        for (pin, timer) in (FIRST_TIMER_PIN..).zip(&self.timers) {
            if let (PORT_B, Some(level)) = (port, timer.output()) {
                pins = pins & !(1 << pin) | u8::from(level) << pin;
            }
        }
        pins
    }

    pub fn has_timer_on_port(&self) -> bool {
        self.timers.iter().any(|timer| timer.output().is_some())
    }

    pub fn drive(&self) -> Drive {
        Drive { levels: [PORT_A, PORT_B].map(|port| self.port(port)), outputs_of_b: self.ports[DIRECTION_B] }
    }

    /// What was last written to a port or to its direction register.
    pub fn stored(&self, register: usize) -> u8 {
        self.ports[register]
    }

    pub fn peek(&self, register: usize) -> u8 {
        match register {
            PORT_A | PORT_B => self.port(register),
            TIMER_A_LOW..=TIMER_B_HIGH => {
                self.timers[(register - TIMER_A_LOW) / 2].count.to_le_bytes()[register % 2]
            }
            TENTHS..=HOURS => self.time_of_day.peek(register - TENTHS),
            SERIAL_DATA => self.serial.data,
            INTERRUPTS => self.interrupts.peek(),
            CONTROL_A | CONTROL_B => self.timers[register - CONTROL_A].control,
            _ => self.ports[register],
        }
    }

    /// What a read does besides giving a value.
    pub fn note_read(&mut self, register: usize) {
        match register {
            TENTHS..=HOURS => self.time_of_day.note_read(register - TENTHS),
            INTERRUPTS => {
                self.interrupts.note_read(&mut self.line, self.time);
                self.schedule();
            }
            _ => {}
        }
    }

    pub fn write(&mut self, register: usize, value: u8) {
        match register {
            TIMER_A_LOW..=TIMER_B_HIGH => {
                self.timers[(register - TIMER_A_LOW) / 2].write_latch(register % 2, value);
            }
            TENTHS..=HOURS => {
                let is_for_alarm = self.timers[1].control & WRITES_SET_ALARM != 0;
                let rings = self.time_of_day.write(register - TENTHS, value, is_for_alarm, self.time);
                self.interrupts.raise(flag(rings, ALARM));
            }
            SERIAL_DATA => self.serial.write(value),
            INTERRUPTS => self.interrupts.write(value),
            CONTROL_A => {
                self.timers[0].write_control(value);
                self.serial.set_direction(value & SERIAL_IS_OUTPUT != 0);
            }
            CONTROL_B => self.timers[1].write_control(value),
            _ => self.ports[register] = value,
        }
        self.schedule();
    }
}

fn flag(is_raised: bool, source: u8) -> u8 {
    if is_raised { source } else { 0 }
}
