//! The 6510's own port at addresses 0 and 1, whose lowest three pins pick the memory banks.

/// As inputs, the bank lines and the cassette switch read 1, and the motor reads 0.
const PULLED_UP: u8 = 0x17;
/// These keep the level that they last had as outputs.
const FLOATING: u8 = 0xC8;
/// The two that lead nowhere lose that charge after about this long.
const UNCONNECTED: [u8; 2] = [0x40, 0x80];
const FADING_CYCLES: u64 = 350_000;

#[derive(Clone, Copy, Default)]
pub struct Port {
    direction: u8,
    output: u8,
    pins: u8,
    /// When each of the unconnected pins was last an output.
    driven_at: [u64; 2],
}

impl Port {
    pub fn write(&mut self, address: u16, value: u8, time: u64) {
        self.fade(time);
        for (pin, driven_at) in UNCONNECTED.into_iter().zip(&mut self.driven_at) {
            if self.direction & pin != 0 {
                *driven_at = time;
            }
        }
        *if address == 0 { &mut self.direction } else { &mut self.output } = value;
        self.pins = self.output & self.direction | (PULLED_UP | self.pins & FLOATING) & !self.direction;
    }

    pub fn fade(&mut self, time: u64) {
        for (pin, driven_at) in UNCONNECTED.into_iter().zip(self.driven_at) {
            if self.direction & pin == 0 && time > driven_at + FADING_CYCLES {
                self.pins &= !pin;
            }
        }
    }

    /// Whether no pin has a charge that will fade.
    pub fn is_steady(&self) -> bool {
        UNCONNECTED.into_iter().all(|pin| self.pins & pin & !self.direction == 0)
    }

    /// What addresses 0 and 1 read.
    pub fn values(&self) -> [u8; 2] {
        [self.direction, self.pins]
    }
}
