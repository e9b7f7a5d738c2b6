//! The shift register of a 6522. Nothing in a 1541 drives its clock or data pins, so ones are shifted in.

const MODE_SHIFT: u8 = 2;
const SHIFTS_OUT: u8 = 0b100;
const FREE_RUNNING: u8 = 0b100;
/// A bit takes a falling and a rising edge of the clock.
const EDGES_PER_BYTE: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    /// The register is off, or waits for its pin.
    None,
    Timer2,
    Processor,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shifter {
    pub value: u8,
    mode: u8,
    edges_left: u64,
}

impl Shifter {
    pub fn set_mode(&mut self, auxiliary_control: u8) {
        self.mode = auxiliary_control >> MODE_SHIFT & 0b111;
    }

    pub fn is_off(&self) -> bool {
        self.mode == 0
    }

    pub fn clock(&self) -> Clock {
        match self.mode {
            0b001 | 0b101 | FREE_RUNNING => Clock::Timer2,
            0b010 | 0b110 => Clock::Processor,
            _ => Clock::None,
        }
    }

    /// Reading or writing the register starts a byte, unless one is under way.
    pub fn start(&mut self) {
        if self.edges_left == 0 && !self.is_off() {
            self.edges_left = EDGES_PER_BYTE;
        }
    }

    pub fn cycles_to_interrupt(&self) -> Option<u64> {
        (self.clock() == Clock::Processor && self.edges_left > 0).then_some(self.edges_left)
    }

    /// Gives whether a byte is finished, which interrupts.
    pub fn advance(&mut self, edges: u64) -> bool {
        if self.edges_left == 0 {
            return false;
        }
        let is_endless = self.mode == FREE_RUNNING;
        for _ in 0..if is_endless { edges % EDGES_PER_BYTE } else { edges.min(self.edges_left) } {
            let is_falling = self.edges_left.is_multiple_of(2);
            match (self.mode & SHIFTS_OUT != 0, is_falling) {
                (true, true) => self.value = self.value.rotate_left(1),
                (false, false) => self.value = self.value << 1 | 1,
                _ => {}
            }
            self.edges_left -= 1;
            if is_endless {
                self.start();
            }
        }
        self.edges_left == 0
    }
}
