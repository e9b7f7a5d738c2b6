//! A 6522 VIA: two ports, two timers, a shift register and their interrupts. It runs only when asked to.
//!
//! Left out is what a 1541 has no wires for: the inputs CA2, CB1 and CB2, and handshakes on CA2 and CB2.

mod shifter;
#[cfg(test)]
mod tests;
mod timers;

use shifter::{Clock, Shifter};
use timers::{Timer1, Timer2};

pub const PORT_B: u8 = 0x0;
pub const PORT_A: u8 = 0x1;
const DIRECTION_B: u8 = 0x2;
const DIRECTION_A: u8 = 0x3;
const TIMER_1_LOW: u8 = 0x4;
const TIMER_1_HIGH: u8 = 0x5;
const LATCH_1_LOW: u8 = 0x6;
const LATCH_1_HIGH: u8 = 0x7;
const TIMER_2_LOW: u8 = 0x8;
const TIMER_2_HIGH: u8 = 0x9;
const SHIFT: u8 = 0xA;
const AUXILIARY_CONTROL: u8 = 0xB;
const PERIPHERAL_CONTROL: u8 = 0xC;
const FLAGS: u8 = 0xD;
const ENABLED: u8 = 0xE;
/// Port A again, but using it leaves the flags alone.
const QUIET_PORT_A: u8 = 0xF;

const CA1_FLAG: u8 = 0x02;
const SHIFT_FLAG: u8 = 0x04;
const TIMER_2_FLAG: u8 = 0x20;
const TIMER_1_FLAG: u8 = 0x40;
/// Read from the flags: one is interrupting. Written to the enabled flags: set the others, don't clear them.
const TOP_BIT: u8 = 0x80;

const LATCHES_PORT_A: u8 = 0x01;
const TIMER_2_COUNTS_PULSES: u8 = 0x20;
const TIMER_1_RUNS_FREE: u8 = 0x40;
const TIMER_1_DRIVES_PB7: u8 = 0x80;
const PB7: u8 = 0x80;

const CA1_ACTS_ON_RISE: u8 = 0x01;
const CA2_MODE: u8 = 0x0E;
const CA2_LOW: u8 = 0x0C;
const CB2_MODE: u8 = 0xE0;
const CB2_LOW: u8 = 0xC0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Port {
    output: u8,
    direction: u8,
}

impl Port {
    /// Inputs float high.
    fn pins(self) -> u8 {
        self.output | !self.direction
    }
}

/// What the rest of the drive puts on the ports.
#[derive(Clone, Copy)]
pub struct Inputs {
    pub a: u8,
    pub b: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Via {
    now: u64,
    a: Port,
    b: Port,
    latched_a: u8,
    timer_1: Timer1,
    timer_2: Timer2,
    shifter: Shifter,
    auxiliary_control: u8,
    peripheral_control: u8,
    flags: u8,
    /// The flags that timers are raising in this cycle, which nothing can clear yet.
    rising_flags: u8,
    enabled: u8,
}

impl Via {
    pub fn new(now: u64) -> Self {
        Self {
            now,
            a: Port::default(),
            b: Port::default(),
            latched_a: 0,
            timer_1: Timer1::new(),
            timer_2: Timer2::new(),
            shifter: Shifter::default(),
            auxiliary_control: 0,
            peripheral_control: 0,
            flags: 0,
            rising_flags: 0,
            enabled: 0,
        }
    }

    pub fn advance_to(&mut self, time: u64) {
        if time <= self.now {
            return;
        }
        let cycles = time - std::mem::replace(&mut self.now, time);
        let timer_1 = self.timer_1.advance(cycles);
        let timer_2 = self.timer_2.advance(cycles);
        let edges = if self.shifter.clock() == Clock::Processor { cycles } else { timer_2.shifter_edges };
        let flag = |is_raised: bool, flag: u8| if is_raised { flag } else { 0 };
        self.flags |= flag(timer_1.is_some(), TIMER_1_FLAG)
            | flag(timer_2.interrupt.is_some(), TIMER_2_FLAG)
            | flag(self.shifter.advance(edges), SHIFT_FLAG);
        self.rising_flags =
            flag(timer_1 == Some(0), TIMER_1_FLAG) | flag(timer_2.interrupt == Some(0), TIMER_2_FLAG);
    }

    /// Left alone, the chip does not start to interrupt before this time.
    pub fn next_interrupt(&self) -> u64 {
        let awaited = self.enabled & !self.flags;
        let waits = [
            (TIMER_1_FLAG, self.timer_1.cycles_to_interrupt()),
            (TIMER_2_FLAG | SHIFT_FLAG, Some(self.timer_2.cycles_to_event())),
            (SHIFT_FLAG, self.shifter.cycles_to_interrupt()),
        ];
        let waits = waits.into_iter().filter_map(|(flags, cycles)| cycles.filter(|_| awaited & flags != 0));
        self.now.saturating_add(waits.min().unwrap_or(u64::MAX))
    }

    pub fn is_interrupting(&self) -> bool {
        self.flags & self.enabled != 0
    }

    pub fn pins_a(&self) -> u8 {
        self.a.pins()
    }

    pub fn pins_b(&self) -> u8 {
        self.with_timer_output(self.b.pins())
    }

    fn with_timer_output(&self, port_b: u8) -> u8 {
        match (self.auxiliary_control & TIMER_1_DRIVES_PB7 != 0, self.timer_1.output) {
            (true, true) => port_b | PB7,
            (true, false) => port_b & !PB7,
            (false, _) => port_b,
        }
    }

    pub fn ca2_is_high(&self) -> bool {
        self.peripheral_control & CA2_MODE != CA2_LOW
    }

    pub fn cb2_is_high(&self) -> bool {
        self.peripheral_control & CB2_MODE != CB2_LOW
    }

    /// CA1 rises or falls while port A has this input.
    pub fn edge_on_ca1(&mut self, rises: bool, input_a: u8) {
        if rises == (self.peripheral_control & CA1_ACTS_ON_RISE != 0) {
            self.flags |= CA1_FLAG;
            self.latched_a = self.pins_a() & input_a;
        }
    }

    /// Whether reading a register gives the same, and does nothing new, for as long as the inputs stay.
    pub fn is_steady(&self, register: u8) -> bool {
        match register {
            PORT_B => self.auxiliary_control & TIMER_1_DRIVES_PB7 == 0,
            PORT_A => self.flags & CA1_FLAG == 0,
            TIMER_1_LOW | TIMER_1_HIGH | TIMER_2_LOW | TIMER_2_HIGH | SHIFT | FLAGS => false,
            _ => true,
        }
    }

    /// Whether writing this would change nothing.
    pub fn already_has(&self, register: u8, value: u8) -> bool {
        register == PORT_B && self.b.output == value
    }

    fn clear(&mut self, flags: u8) {
        self.flags &= !flags | self.rising_flags;
    }

    pub fn read(&mut self, register: u8, inputs: Inputs) -> u8 {
        match register {
            PORT_A => self.clear(CA1_FLAG),
            TIMER_1_LOW => self.clear(TIMER_1_FLAG),
            TIMER_2_LOW => self.clear(TIMER_2_FLAG),
            SHIFT => self.start_shifting(),
            _ => {}
        }
        match register {
            PORT_B => self.with_timer_output(self.b.output & self.b.direction | inputs.b & !self.b.direction),
            PORT_A | QUIET_PORT_A if self.auxiliary_control & LATCHES_PORT_A != 0 => self.latched_a,
            PORT_A | QUIET_PORT_A => self.pins_a() & inputs.a,
            DIRECTION_B => self.b.direction,
            DIRECTION_A => self.a.direction,
            TIMER_1_LOW => self.timer_1.count.to_le_bytes()[0],
            TIMER_1_HIGH => self.timer_1.count.to_le_bytes()[1],
            LATCH_1_LOW => self.timer_1.latch.to_le_bytes()[0],
            LATCH_1_HIGH => self.timer_1.latch.to_le_bytes()[1],
            TIMER_2_LOW => self.timer_2.count.to_le_bytes()[0],
            TIMER_2_HIGH => self.timer_2.count.to_le_bytes()[1],
            SHIFT => self.shifter.value,
            AUXILIARY_CONTROL => self.auxiliary_control,
            PERIPHERAL_CONTROL => self.peripheral_control,
            FLAGS if self.is_interrupting() => self.flags | TOP_BIT,
            FLAGS => self.flags,
            ENABLED => self.enabled | TOP_BIT,
            _ => unreachable!("a VIA has 16 registers"),
        }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        let [latch_low, latch_high] = self.timer_1.latch.to_le_bytes();
        match register {
            PORT_B => self.b.output = value,
            PORT_A | QUIET_PORT_A => self.a.output = value,
            DIRECTION_B => self.b.direction = value,
            DIRECTION_A => self.a.direction = value,
            TIMER_1_LOW | LATCH_1_LOW => self.timer_1.latch = u16::from_le_bytes([value, latch_high]),
            TIMER_1_HIGH | LATCH_1_HIGH => self.timer_1.latch = u16::from_le_bytes([latch_low, value]),
            TIMER_2_LOW => self.timer_2.low_latch = value,
            TIMER_2_HIGH => self.timer_2.start(value),
            SHIFT => self.shifter.value = value,
            AUXILIARY_CONTROL => self.set_auxiliary_control(value),
            PERIPHERAL_CONTROL => self.peripheral_control = value,
            FLAGS => self.clear(value),
            _ if value & TOP_BIT != 0 => self.enabled |= value & !TOP_BIT,
            _ => self.enabled &= !value,
        }
        match register {
            PORT_A => self.clear(CA1_FLAG),
            TIMER_1_HIGH => {
                self.timer_1.start();
                self.flags &= !TIMER_1_FLAG;
            }
            LATCH_1_HIGH => self.clear(TIMER_1_FLAG),
            TIMER_2_HIGH => self.flags &= !TIMER_2_FLAG,
            SHIFT => self.start_shifting(),
            _ => {}
        }
    }

    fn start_shifting(&mut self) {
        self.clear(SHIFT_FLAG);
        self.shifter.start();
    }

    fn set_auxiliary_control(&mut self, value: u8) {
        self.timer_1.output |= value & !self.auxiliary_control & TIMER_1_DRIVES_PB7 != 0;
        self.auxiliary_control = value;
        self.timer_1.is_free_running = value & TIMER_1_RUNS_FREE != 0;
        self.timer_2.counts_pulses = value & TIMER_2_COUNTS_PULSES != 0;
        self.shifter.set_mode(value);
        self.timer_2.clocks_shifter = self.shifter.clock() == Clock::Timer2;
        if self.shifter.is_off() {
            self.clear(SHIFT_FLAG);
        }
    }
}
