//! The serial register. Nothing is plugged into the user port, so no byte comes in, and of a byte that goes
//! out only its timing shows: in the interrupt flag, and in the clock on the CNT pin, which timers can count.

/// The clock changes once for each underflow of timer A, and twice for each bit.
const EDGES_IN_A_BYTE: u8 = 16;

/// Delays, in cycles.
const WRITE_TO_SHIFTER: u8 = 2;
const UNDERFLOW_TO_EDGE: u8 = 2;
const LAST_BIT_TO_FLAG: u8 = 2;
const TURN_TO_FLAG: u8 = 3;

/// The clock has been high in this cycle and in the two before it.
const LONG_HIGH: u8 = 0b111;
const TWO_CYCLES_AGO: u8 = 0b100;

/// Things that will happen in the next few cycles. Bit 0 is the next cycle.
#[derive(Clone, Copy, Default)]
struct Soon(u8);

impl Soon {
    fn add(&mut self, cycles: u8) {
        self.0 |= 1 << (cycles - 1);
    }

    fn is_next(self) -> bool {
        self.0 & 1 != 0
    }

    /// Gives whether something happens in this cycle.
    fn tick(&mut self) -> bool {
        let is_due = self.is_next();
        self.0 >>= 1;
        is_due
    }
}

#[derive(Clone)]
pub struct Serial {
    pub data: u8,
    is_output: bool,
    edges_left: u8,
    /// A byte waits for the shifter.
    is_full: bool,
    /// The level of CNT, with this cycle in bit 0 and earlier ones above it.
    clock: u8,
    had_underflow: bool,
    /// Output was ended in the middle of a bit, which the chip finishes when output is next chosen.
    owes_flag: bool,
    writes: Soon,
    edges: Soon,
    flags: Soon,
}

impl Serial {
    pub fn new() -> Self {
        Self {
            data: 0,
            is_output: false,
            edges_left: 0,
            is_full: false,
            clock: LONG_HIGH,
            had_underflow: false,
            owes_flag: false,
            writes: Soon::default(),
            edges: Soon::default(),
            flags: Soon::default(),
        }
    }

    pub fn is_sending(&self) -> bool {
        self.edges_left != 0
    }

    /// Whether cycles change nothing until timer A underflows.
    pub fn is_settled(&self) -> bool {
        let is_clock_steady = matches!(self.clock, 0 | LONG_HIGH);
        self.writes.0 | self.edges.0 | self.flags.0 == 0 && is_clock_steady && !self.had_underflow
    }

    pub fn clock_is_high(&self) -> bool {
        self.clock & 1 != 0
    }

    pub fn clock_has_risen(&self) -> bool {
        self.clock & 0b11 == 0b01
    }

    /// One cycle. Gives whether the flag is raised.
    pub fn tick(&mut self, timer_underflows: bool) -> bool {
        let raises_flag = self.flags.tick();
        self.is_full |= self.writes.tick();
        if self.edges.tick() && self.is_sending() {
            self.edges_left -= 1;
            if self.edges_left == 1 {
                self.flags.add(LAST_BIT_TO_FLAG);
            }
        }
        if self.is_full && self.edges_left <= 1 {
            self.is_full = false;
            self.edges_left += EDGES_IN_A_BYTE;
        }
        let is_high = self.edges_left.is_multiple_of(2);
        self.clock = (self.clock << 1 | u8::from(is_high)) & LONG_HIGH;

        // A timer that underflows in every cycle gives one long pulse, and so one edge.
        let has_underflow = timer_underflows && self.is_sending();
        if has_underflow && !self.had_underflow {
            self.edges.add(UNDERFLOW_TO_EDGE);
        }
        self.had_underflow = has_underflow;
        raises_flag
    }

    pub fn write(&mut self, value: u8) {
        self.data = value;
        if self.is_output {
            self.writes.add(WRITE_TO_SHIFTER);
        }
    }

    pub fn set_direction(&mut self, is_output: bool) {
        if is_output == self.is_output {
            return;
        }
        if if is_output { self.owes_flag } else { self.is_within_byte() } {
            self.flags.add(TURN_TO_FLAG);
        }
        let owes_flag = !is_output && self.is_within_bit();
        *self = Self { data: self.data, is_output, owes_flag, flags: self.flags, ..Self::new() };
    }

    fn is_within_byte(&self) -> bool {
        let first_bit = EDGES_IN_A_BYTE - 1;
        (2..first_bit).contains(&self.edges_left)
            || self.edges_left == first_bit && self.clock & TWO_CYCLES_AGO == 0
    }

    fn is_within_bit(&self) -> bool {
        let was_low = self.clock | 1 != LONG_HIGH;
        let is_before_last_bit = self.edges_left == 2;
        was_low || self.edges.is_next() && !is_before_last_bit
    }
}
