//! The two timers of a 6522. Each can be moved on by any number of cycles at once.

/// A counter shows $FFFF for one cycle after 0, and only then starts again: a period is the latch plus this.
const RELOAD_CYCLES: u64 = 2;

/// Timer 1, which starts again from its latch even when it is to interrupt only once.
#[derive(Clone, Debug, PartialEq)]
pub struct Timer1 {
    pub count: u16,
    pub latch: u16,
    pub is_free_running: bool,
    /// The level for PB7.
    pub output: bool,
    loads_next: bool,
    /// The next underflow interrupts.
    is_armed: bool,
}

impl Timer1 {
    pub fn new() -> Self {
        let (count, latch) = (u16::MAX, u16::MAX);
        Self { count, latch, is_free_running: false, output: true, loads_next: false, is_armed: false }
    }

    pub fn start(&mut self) {
        (self.loads_next, self.is_armed, self.output) = (true, true, false);
    }

    fn period(&self) -> u64 {
        u64::from(self.latch) + RELOAD_CYCLES
    }

    fn cycles_to_underflow(&self) -> u64 {
        if self.loads_next { self.period() } else { u64::from(self.count) + 1 }
    }

    pub fn cycles_to_interrupt(&self) -> Option<u64> {
        self.is_armed.then(|| self.cycles_to_underflow())
    }

    /// Runs for one cycle or more. If the timer interrupts, gives the cycles since it last did.
    pub fn advance(&mut self, cycles: u64) -> Option<u64> {
        let Some(beyond) = cycles.checked_sub(self.cycles_to_underflow()) else {
            self.count = (self.cycles_to_underflow() - 1 - cycles) as u16;
            self.loads_next = false;
            return None;
        };
        let into_period = beyond % self.period();
        self.loads_next = into_period == 0;
        self.count = if self.loads_next { u16::MAX } else { (self.period() - 1 - into_period) as u16 };
        if !self.is_armed {
            return None;
        }
        let later_interrupts = if self.is_free_running { beyond / self.period() } else { 0 };
        self.output ^= later_interrupts.is_multiple_of(2);
        self.is_armed = self.is_free_running;
        Some(beyond - later_interrupts * self.period())
    }
}

/// Timer 2, which interrupts once and counts on.
#[derive(Clone, Debug, PartialEq)]
pub struct Timer2 {
    pub count: u16,
    pub low_latch: u8,
    /// It waits for pulses on PB6, and a 1541 gives it none.
    pub counts_pulses: bool,
    /// The low byte starts again from its latch, as the clock of the shift register.
    pub clocks_shifter: bool,
    /// The next cycle counts. This follows `counts_pulses` a cycle late.
    counts_next: bool,
    low_loads_next: bool,
    is_armed: bool,
}

/// What happened while timer 2 ran.
#[derive(Default)]
pub struct Underflows {
    /// If it interrupted, the cycles since then.
    pub interrupt: Option<u64>,
    pub shifter_edges: u64,
}

impl Timer2 {
    pub fn new() -> Self {
        Self {
            count: u16::MAX,
            low_latch: u8::MAX,
            counts_pulses: false,
            clocks_shifter: false,
            counts_next: true,
            low_loads_next: false,
            is_armed: false,
        }
    }

    pub fn start(&mut self, high: u8) {
        self.count = u16::from_le_bytes([self.low_latch, high]);
        (self.counts_next, self.low_loads_next, self.is_armed) = (false, false, true);
    }

    fn low(&self) -> u64 {
        u64::from(self.count as u8)
    }

    /// For this many cycles, nothing happens but counting.
    fn quiet_cycles(&self) -> u64 {
        match (self.counts_next, self.counts_pulses) {
            (false, true) => u64::MAX,
            (true, false) if self.low_loads_next => 0,
            (true, false) if self.clocks_shifter => self.low(),
            (true, false) if self.is_armed => self.count.into(),
            (true, false) => u64::MAX,
            _ => 0,
        }
    }

    /// The timer neither interrupts nor clocks the shift register sooner than this.
    pub fn cycles_to_event(&self) -> u64 {
        self.quiet_cycles().saturating_add(1)
    }

    pub fn advance(&mut self, mut cycles: u64) -> Underflows {
        let mut underflows = Underflows::default();
        loop {
            let quiet = self.quiet_cycles().min(cycles);
            if self.counts_next {
                self.count = self.count.wrapping_sub(quiet as u16);
            }
            if quiet == cycles {
                return underflows;
            }
            cycles -= quiet + 1;
            self.tick(&mut underflows, cycles);
        }
    }

    fn tick(&mut self, underflows: &mut Underflows, cycles_after: u64) {
        let counts = std::mem::replace(&mut self.counts_next, !self.counts_pulses);
        if std::mem::take(&mut self.low_loads_next) {
            self.count = self.count & 0xFF00 | u16::from(self.low_latch);
        } else if counts {
            self.low_loads_next = self.clocks_shifter && self.low() == 0;
            underflows.shifter_edges += u64::from(self.low_loads_next);
            if self.count == 0 && std::mem::take(&mut self.is_armed) {
                underflows.interrupt = Some(cycles_after);
            }
            self.count = self.count.wrapping_sub(1);
        }
    }
}
