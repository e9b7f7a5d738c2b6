//! The serial bus between the computer and the first VIA.
//!
//! The two ends do not run in step. So the computer's changes wait here until the drive reaches their time,
//! and the drive's latest change is kept from the computer until it reaches that.

use std::collections::VecDeque;

use crate::serial::Lines;

// The pins of port B. Each is high while its line is pulled low.
const DATA_IN: u8 = 0x01;
const DATA_OUT: u8 = 0x02;
const CLOCK_IN: u8 = 0x04;
const CLOCK_OUT: u8 = 0x08;
const ACKNOWLEDGE: u8 = 0x10;
const ATTENTION_IN: u8 = 0x80;
const OUTPUTS: u8 = DATA_OUT | CLOCK_OUT | ACKNOWLEDGE;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cable {
    /// What the computer pulls, at the drive's time.
    computer: Lines,
    coming: VecDeque<(u64, Lines)>,
    outputs: u8,
    earlier_outputs: u8,
    outputs_changed_at: u64,
    /// How often the drive has changed its outputs.
    pub changes: u64,
}

fn pulled_by(computer: Lines, outputs: u8) -> Lines {
    // A gate answers ATN on DATA at once, until the program acknowledges it.
    let is_answering = computer.attention != (outputs & ACKNOWLEDGE != 0);
    Lines { attention: false, clock: outputs & CLOCK_OUT != 0, data: outputs & DATA_OUT != 0 || is_answering }
}

impl Cable {
    /// The drive comes on, with its pins floating high, while the computer pulls these lines.
    pub fn connect(&mut self, computer: Lines) {
        *self = Self { computer, outputs: OUTPUTS, changes: self.changes, ..Self::default() };
    }

    fn latest_of_computer(&self) -> Lines {
        self.coming.back().map_or(self.computer, |(_, lines)| *lines)
    }

    pub fn set_computer(&mut self, time: u64, lines: Lines) {
        if lines != self.latest_of_computer() {
            self.coming.push_back((time, lines));
        }
    }

    pub fn waiting_changes(&self) -> usize {
        self.coming.len()
    }

    pub fn next_change(&self) -> u64 {
        self.coming.front().map_or(u64::MAX, |(time, _)| *time)
    }

    /// Lets the computer's next change arrive. If that moves ATN, gives whether it is now pulled.
    pub fn change(&mut self) -> Option<bool> {
        let (_, lines) = self.coming.pop_front()?;
        let before = std::mem::replace(&mut self.computer, lines);
        (lines.attention != before.attention).then_some(lines.attention)
    }

    pub fn set_outputs(&mut self, time: u64, pins: u8) {
        if pins & OUTPUTS != self.outputs {
            self.earlier_outputs = std::mem::replace(&mut self.outputs, pins & OUTPUTS);
            self.outputs_changed_at = time;
            self.changes += 1;
        }
    }

    /// What the drive pulls at a time, beyond which it may be by one instruction.
    pub fn pulls(&self, time: u64) -> Lines {
        let outputs = if self.outputs_changed_at <= time { self.outputs } else { self.earlier_outputs };
        pulled_by(self.latest_of_computer(), outputs)
    }

    /// The two pins for the drive's number are low, which makes it 8.
    pub fn inputs(&self) -> u8 {
        let (computer, own) = (self.computer, pulled_by(self.computer, self.outputs));
        let pin = |is_pulled: bool, pin: u8| if is_pulled { pin } else { 0 };
        OUTPUTS
            | pin(computer.data || own.data, DATA_IN)
            | pin(computer.clock || own.clock, CLOCK_IN)
            | pin(computer.attention, ATTENTION_IN)
    }
}
