//! The key matrix and the joysticks, which share the ports of the first CIA.

use crate::cia::{Drive, PORT_A, PORT_B};
use crate::{C64, Key};

/// Where a joystick is pushed. Positions combine with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Joystick(u8);

impl Joystick {
    /// Let go.
    pub const CENTRE: Self = Self(0);
    /// Pushed away from the player.
    pub const UP: Self = Self(1);
    /// Pulled towards the player.
    pub const DOWN: Self = Self(2);
    /// Pushed left.
    pub const LEFT: Self = Self(4);
    /// Pushed right.
    pub const RIGHT: Self = Self(8);
    /// The button is down.
    pub const FIRE: Self = Self(16);
}

impl std::ops::BitOr for Joystick {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One of the two sockets for a joystick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlPort {
    /// Read at $DC01, on the rows of the keyboard. So it also types.
    One,
    /// Read at $DC00.
    Two,
}

#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub held: Key,
    /// By port of the CIA.
    joysticks: [Joystick; 2],
}

impl Controls {
    /// The levels on ports A and B, given what the CIA drives. A held key joins a column, which is a pin of
    /// port A, to a row, which is one of port B.
    pub fn pins(&self, drive: Drive) -> [u8; 2] {
        let mut low = [PORT_A, PORT_B].map(|port| !drive.levels[port] | self.joysticks[port].0);
        if self.held == Key::default() {
            return low.map(|lines| !lines);
        }
        let firm_rows = self.firm_rows(drive);
        loop {
            let before = low;
            for (column, rows) in self.held.rows_by_column().into_iter().enumerate() {
                if low[PORT_A] >> column & 1 != 0 || low[PORT_B] & rows != 0 {
                    low = [low[PORT_A] | 1 << column, low[PORT_B] | rows & !firm_rows];
                }
            }
            if low == before {
                return low.map(|lines| !lines);
            }
        }
    }

    /// A row that port B drives high is stronger than one low column, though not than two or than a joystick.
    fn firm_rows(&self, drive: Drive) -> u8 {
        let (mut pulled, mut overcome) = (0, 0);
        for (column, rows) in self.held.rows_by_column().into_iter().enumerate() {
            if self.joysticks[PORT_A].0 >> column & 1 != 0 {
                overcome |= rows;
            } else if drive.levels[PORT_A] >> column & 1 == 0 {
                overcome |= pulled & rows;
                pulled |= rows;
            }
        }
        drive.levels[PORT_B] & drive.outputs_of_b & !overcome
    }

    pub fn without_keys(&self) -> Self {
        Self { held: Key::default(), ..*self }
    }
}

impl C64 {
    /// Moves a joystick, which stays there.
    pub fn joystick(&mut self, port: ControlPort, position: Joystick) {
        self.cpu.memory.chips.controls.joysticks[usize::from(port == ControlPort::One)] = position;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUTS: u8 = 0x00;
    const OUTPUTS: u8 = 0xFF;

    fn pins(keys: &str, levels: [u8; 2], outputs_of_b: u8) -> [u8; 2] {
        let held = Key::parse_all(keys).unwrap()[0];
        Controls { held, ..Controls::default() }.pins(Drive { levels, outputs_of_b })
    }

    // A is in column 1 and row 2, S in column 1 and row 5, D in column 2 and row 2.

    #[test]
    fn a_row_that_is_driven_high_gives_way_only_to_two_columns() {
        assert_eq!(pins("a", [0, 0xFF], INPUTS), [0, !0x04]);
        assert_eq!(pins("a", [0, 0xFF], OUTPUTS), [0, 0xFF]);
        assert_eq!(pins("{a+d}", [0, 0xFF], OUTPUTS), [0, !0x04]);
    }

    #[test]
    fn a_scan_from_the_rows_has_no_ghost_key_if_the_other_rows_are_driven_high() {
        assert_eq!(pins("{a+s+d}", [0xFF, !0x20], 0x20)[PORT_A], !0x06);
        assert_eq!(pins("{a+s+d}", [0xFF, !0x20], OUTPUTS)[PORT_A], !0x02);
    }
}
