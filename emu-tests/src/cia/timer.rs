//! One timer of a 6526, after Wolfgang Lorenz's description of its delays.

const RUNNING: u8 = 0x01;
const DRIVES_PORT: u8 = 0x02;
const TOGGLES: u8 = 0x04;
const ONE_SHOT: u8 = 0x08;
const FORCE_LOAD: u8 = 0x10;
const COUNTS_PIN: u8 = 0x20;
/// In timer B only.
const COUNTS_OTHER: u8 = 0x40;

/// Orders on their way through the chip. Each moves one bit to the left in a cycle.
const COUNT: [u8; 4] = [0x01, 0x02, 0x04, 0x08];
const LOAD: [u8; 3] = [0x10, 0x20, 0x40];
const STOP_AT_ZERO: u8 = 0x80;
const FIRST_STAGES: u8 = COUNT[0] | LOAD[0] | STOP_AT_ZERO;

/// What a timer can count in one cycle, besides the cycle.
#[derive(Clone, Copy, Default)]
pub struct Pulses {
    pub pin_has_risen: bool,
    pub pin_is_high: bool,
    pub other_underflows: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Timer {
    pub count: u16,
    pub control: u8,
    latch: u16,
    can_cascade: bool,
    pipeline: u8,
    /// What enters the pipeline in every cycle.
    feed: u8,
    has_just_underflowed: bool,
    toggle: bool,
}

impl Timer {
    pub fn new(can_cascade: bool) -> Self {
        let (count, latch) = (u16::MAX, u16::MAX);
        let (has_just_underflowed, toggle) = (false, false);
        Self { count, control: 0, latch, can_cascade, pipeline: 0, feed: 0, has_just_underflowed, toggle }
    }

    fn cascades(&self) -> bool {
        self.can_cascade && self.control & COUNTS_OTHER != 0
    }

    pub fn counts_other(&self) -> bool {
        self.cascades() && self.control & RUNNING != 0
    }

    fn is_pulsed_by(&self, pulses: Pulses) -> bool {
        let heeds_pin = self.control & COUNTS_PIN != 0;
        if self.cascades() {
            pulses.other_underflows && (pulses.pin_is_high || !heeds_pin)
        } else {
            pulses.pin_has_risen && heeds_pin
        }
    }

    fn next_pipeline(&self) -> u8 {
        self.pipeline << 1 & !FIRST_STAGES | self.feed
    }

    /// One cycle. Gives whether the timer underflows.
    pub fn tick(&mut self, pulses: Pulses) -> bool {
        if self.is_pulsed_by(pulses) && self.control & RUNNING != 0 {
            self.pipeline |= COUNT[1];
        }
        self.count = self.count.wrapping_sub(u16::from(self.pipeline & COUNT[3] != 0));
        self.has_just_underflowed = self.count == 0 && self.pipeline & COUNT[2] != 0;
        if self.has_just_underflowed {
            if (self.pipeline | self.feed) & STOP_AT_ZERO != 0 {
                self.control &= !RUNNING;
                self.pipeline &= !(COUNT[0] | COUNT[1] | COUNT[2]);
                self.feed &= !COUNT[0];
            }
            self.toggle = !self.toggle;
            self.pipeline |= LOAD[1];
        }
        if self.pipeline & LOAD[1] != 0 {
            self.count = self.latch;
            self.pipeline &= !COUNT[2];
        }
        self.pipeline = self.next_pipeline();
        self.has_just_underflowed
    }

    /// For this many cycles, nothing happens but counting.
    pub fn quiet_cycles(&self) -> u64 {
        if self.has_just_underflowed || self.pipeline != self.next_pipeline() {
            0
        } else if self.pipeline & COUNT[3] != 0 {
            self.count.saturating_sub(1).into()
        } else {
            u64::MAX
        }
    }

    pub fn skip_quiet(&mut self, cycles: u64) {
        if self.pipeline & COUNT[3] != 0 {
            self.count -= cycles as u16;
        }
    }

    /// Runs with no pulses, in a time that does not grow with `cycles`. Gives whether the timer underflows.
    #[inline]
    pub fn run(&mut self, cycles: u64) -> bool {
        if cycles <= self.quiet_cycles() {
            self.skip_quiet(cycles);
            return false;
        }
        self.run_through_underflows(cycles)
    }

    fn run_through_underflows(&mut self, mut cycles: u64) -> bool {
        let mut last_underflow: Option<(Self, u64)> = None;
        loop {
            let quiet = self.quiet_cycles().min(cycles);
            self.skip_quiet(quiet);
            cycles -= quiet;
            if cycles == 0 {
                return last_underflow.is_some();
            }
            cycles -= 1;
            if !self.tick(Pulses::default()) {
                continue;
            }
            // Two underflows that leave the same state are a period apart, and so are all that follow.
            if let Some((earlier, cycles_then)) = last_underflow
                && *self == (Self { toggle: self.toggle, ..earlier })
            {
                let period = cycles_then - cycles;
                self.toggle ^= cycles / period % 2 == 1;
                cycles %= period;
            }
            last_underflow = Some((*self, cycles));
        }
    }

    /// The level that the timer puts on its pin of port B, if it drives that.
    pub fn output(&self) -> Option<bool> {
        let level = if self.control & TOGGLES != 0 { self.toggle } else { self.has_just_underflowed };
        (self.control & DRIVES_PORT != 0).then_some(level)
    }

    pub fn write_latch(&mut self, byte: usize, value: u8) {
        let mut latch = self.latch.to_le_bytes();
        latch[byte] = value;
        self.latch = u16::from_le_bytes(latch);
        if self.pipeline & LOAD[2] != 0 {
            self.count = self.latch;
        }
        if byte == 1 && self.control & RUNNING == 0 {
            self.pipeline |= LOAD[0];
        }
    }

    pub fn write_control(&mut self, value: u8) {
        self.toggle |= value & !self.control & RUNNING != 0;
        self.control = value & !FORCE_LOAD;
        let counts_cycles = value & (RUNNING | COUNTS_PIN) == RUNNING && !self.cascades();
        let orders = |is_given: bool, orders: u8| if is_given { orders } else { 0 };
        self.feed = orders(counts_cycles, COUNT[0]) | orders(value & ONE_SHOT != 0, STOP_AT_ZERO);
        self.pipeline &= !(COUNT[0] | COUNT[1]);
        self.pipeline |=
            orders(counts_cycles, COUNT[0] | COUNT[1]) | orders(value & FORCE_LOAD != 0, LOAD[0]);
    }
}
