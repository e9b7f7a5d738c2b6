//! The interrupt control of the old 6526, whose line falls a cycle after its cause.

use crate::chips::Line;

pub const TIMER_A: u8 = 0x01;
pub const TIMER_B: u8 = 0x02;
pub const ALARM: u8 = 0x04;
pub const SERIAL: u8 = 0x08;
const SOURCES: u8 = 0x1F;
/// In a write: enable the sources, and do not disable them. In a read: the chip has interrupted.
const SET_OR_ANY: u8 = 0x80;

/// Bits of the history of reads.
const THIS_CYCLE: u8 = 0x01;
const A_CYCLE_AGO: u8 = 0x02;
const TWO_CYCLES_AGO: u8 = 0x04;

#[derive(Clone, Default)]
pub struct Interrupts {
    raised: u8,
    enabled: u8,
    /// Bit 7 of the register. It is not the line: a read frees that at once, but this two cycles later.
    any: bool,
    will_set_any: bool,
    will_pull_line: bool,
    reads: u8,
}

impl Interrupts {
    pub fn can_interrupt(&self) -> bool {
        self.enabled != 0
    }

    /// The sources that would make the line fall.
    pub fn armed(&self, line: &Line) -> u8 {
        if line.is_low() { 0 } else { self.enabled }
    }

    /// Whether the line is on its way down.
    pub fn is_pending(&self, line: &Line) -> bool {
        self.will_pull_line || self.raised & self.armed(line) != 0
    }

    /// Whether cycles change nothing until a source is raised.
    pub fn is_settled(&self, line: &Line) -> bool {
        self.reads == 0 && !self.will_set_any && !self.is_pending(line)
    }

    pub fn raise(&mut self, sources: u8) {
        self.raised |= sources;
    }

    /// The cycle `time`, in which `sources` are raised.
    pub fn tick(&mut self, sources: u8, line: &mut Line, time: u64) {
        self.reads = self.reads << 1 & (A_CYCLE_AGO | TWO_CYCLES_AGO);
        self.any = self.will_set_any || self.any && self.reads & TWO_CYCLES_AGO == 0;
        if self.will_pull_line {
            line.set(true, time);
        }
        self.raised |= sources;
        self.will_pull_line = self.raised & self.armed(line) != 0;
        self.will_set_any = self.will_pull_line;
        if self.reads & A_CYCLE_AGO != 0 {
            // A fault of the old chip: the read is still clearing timer B's flag, though not its interrupt.
            self.raised &= !TIMER_B;
        }
    }

    pub fn peek(&self) -> u8 {
        self.raised | if self.any { SET_OR_ANY } else { 0 }
    }

    pub fn note_read(&mut self, line: &mut Line, time: u64) {
        self.raised = 0;
        self.will_pull_line = false;
        self.reads |= THIS_CYCLE;
        line.set(false, time);
    }

    pub fn write(&mut self, value: u8) {
        if value & SET_OR_ANY != 0 {
            self.enabled |= value & SOURCES;
        } else {
            self.enabled &= !value;
        }
        // Only the last write of an instruction such as `inc $dd0d` can call back an interrupt.
        if self.raised & self.enabled == 0 && self.reads & TWO_CYCLES_AGO != 0 {
            self.will_pull_line = false;
            self.will_set_any = false;
        }
    }
}
